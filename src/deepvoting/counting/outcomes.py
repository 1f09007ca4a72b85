"""What one rule makes of one election, with its ties settled or laid open."""

from dataclasses import dataclass, field, replace

import numpy as np

from deepvoting.arrays import Floats
from deepvoting.axioms.base import listed
from deepvoting.counting import ties
from deepvoting.counting.ranking import Bootstrap
from deepvoting.counting.ties import Search, TieBreak
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.elimination import Round, irv
from deepvoting.rules.locking import locked_order, ranked_pairs, ranked_pairs_wv
from deepvoting.rules.pairwise import PairwiseRule

# A lottery is split when its likeliest candidate has less than this, or has to share the win.
_DECISIVE = 0.99


@dataclass(frozen=True)
class Outcome:
    """`winners` and `lottery` are the rule's own, after any tie-break that was asked for.

    `could_win` adds those who win if the ties still open are broken another way.
    """

    lottery: dict[str, float]
    winners: list[str]
    could_win: list[str]
    tried_all_ties: bool = True
    ties_settled: list[str] = field(default_factory=list)
    drawn: str | None = None  # The winner of the draw, if there was one.
    teacher: str | None = None  # For a learned rule, its teacher's key among the results.
    agrees_with_teacher: bool | None = None
    ranking: list[list[str]] | None = None  # Tiers, best first, if they were asked for.
    bootstrap: Bootstrap | None = None

    @property
    def is_split(self) -> bool:
        return len(self.winners) > 1 or max(self.lottery.values()) < _DECISIVE

    def with_draw(self, ticket: float) -> Outcome:
        """Draw from a split lottery, with a ticket from 0 up to 1."""
        if not self.is_split:
            return self
        bounds = np.cumsum(list(self.lottery.values()))
        return replace(
            self, drawn=list(self.lottery)[bounds.searchsorted(ticket * bounds[-1], "right")]
        )


def outcome(rule: Rule, profile: Profile, tie_break: TieBreak) -> Outcome:
    if rule is irv:
        return _runoff(profile, tie_break)
    if isinstance(rule, PairwiseRule) and rule in (ranked_pairs, ranked_pairs_wv):
        return _ranked_pairs(rule, profile, tie_break)
    if rule.meets_tie and rule.meets_tie(profile):
        return _by_listing(rule, profile, tie_break)
    lottery, names = rule(profile), profile.candidates
    winners = np.flatnonzero(rule.winning(lottery)).tolist()
    # A tie-break settles a tie, and leaves alone a lottery whose chances differ.
    if tie_break.order and len(winners) > 1 and np.ptp(lottery[winners]) < 0.01:
        first = min(winners, key=tie_break.order.index)
        tied = listed([names[a] for a in winners])
        tie = f"{tied} tie; by {tie_break.description}, {names[first]} wins."
        return _resolute(profile, first, Search(0), [tie])
    chosen = [names[a] for a in winners]
    return Outcome(_by_name(profile, lottery), chosen, chosen)


def _by_listing(rule: Rule, profile: Profile, tie_break: TieBreak) -> Outcome:
    """For a rule that met a tie along the way, and settled it for the candidate listed earlier."""
    order = tie_break.order or list(range(len(profile.candidates)))
    winner, search = (
        order[rule(profile.restrict(order)).argmax()],
        ties.listed_winners(rule, profile),
    )
    if not tie_break.order:
        return _resolute(profile, winner, search, [])
    settled = f"A tie along the way is settled by {tie_break.description}."
    return _resolute(profile, winner, Search(0), [settled] if len(search.winners) > 1 else [])


def _runoff(profile: Profile, tie_break: TieBreak) -> Outcome:
    names, rounds = profile.candidates, ties.settled_rounds(profile, tie_break)
    (winner,) = set(range(len(names))) - {each.loser for each in rounds}
    settled = [
        f"Round {index + 1}: {listed([names[a] for a in each.weakest])} tie for last; "
        f"by {tie_break.description}, {names[each.loser]} drops out."
        for index, each in enumerate(until_majority(rounds))
        if len(each.weakest) > 1 == len(ties.still_tied(each, rounds[:index], tie_break))
        and not each.has_majority
    ]
    return _resolute(profile, winner, ties.irv_winners(profile, rounds, tie_break), settled)


def until_majority(rounds: list[Round]) -> list[Round]:
    """The rounds up to the first in which someone has most of the votes still in play."""
    last = next((index for index, each in enumerate(rounds) if each.has_majority), len(rounds))
    return rounds[: last + 1]


def _ranked_pairs(rule: PairwiseRule, profile: Profile, tie_break: TieBreak) -> Outcome:
    names, margins = profile.candidates, rule.margins_in(profile)
    search = ties.ranked_pairs_winners(margins)
    ranking = locked_order(margins, tie_break.order)
    if not tie_break.order:
        return _resolute(profile, ranking[0], search, [])
    settled = []
    for pairs in ties.equal_margins(margins) if len(search.winners) > 1 else ():
        kept = [
            f"{names[a]} over {names[b]}" for a, b in pairs if ranking.index(a) < ranking.index(b)
        ]
        if 0 < len(kept) < len(pairs):
            settled.append(
                f"{len(pairs)} pairs tie at a strength of {margins[pairs[0]]:,}; by "
                f"{tie_break.description}, these are locked in: {listed(kept)}."
            )
    return _resolute(profile, ranking[0], Search(0), settled)


def _resolute(profile: Profile, winner: int, search: Search, settled: list[str]) -> Outcome:
    names = profile.candidates
    lottery = _by_name(profile, np.eye(1, len(names), winner)[0])
    could_win = [names[a] for a in sorted({winner, *search.winners})]
    return Outcome(lottery, [names[winner]], could_win, search.is_complete, settled)


def _by_name(profile: Profile, lottery: Floats) -> dict[str, float]:
    return dict(zip(profile.candidates, lottery.tolist(), strict=True))
