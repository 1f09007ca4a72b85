"""Why a rule chose as it did, as tables filled by the code that decided."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.counting import ties
from deepvoting.counting.outcomes import until_majority
from deepvoting.counting.ranking import ranks_of, tiers
from deepvoting.counting.ties import TieBreak
from deepvoting.embeddings import first_places, weighted_tournament
from deepvoting.profile import Profile
from deepvoting.rules import RULES, Rule, is_listed, pairwise
from deepvoting.rules.elimination import Round
from deepvoting.rules.locking import locked_order
from deepvoting.rules.majority import condorcet_winners
from deepvoting.rules.pairwise import PairwiseRule
from deepvoting.rules.paths import strongest_paths

_MOST_PAIRS = 30


@dataclass(frozen=True)
class Section:
    """A table of text with a sentence on how to read it."""

    title: str
    text: str
    headings: list[str]
    rows: list[list[str]]
    is_matrix: bool = False  # Its columns are the candidates of its rows, by number.

    def part(self, columns: Sequence[int]) -> Section:
        """The labels and these columns, for a table too wide to show at once."""
        rows = [[row[k] for k in (0, *columns)] for row in self.rows]
        filled = [row for row in rows if self.is_matrix or any(row[1:])]
        return replace(self, headings=[self.headings[k] for k in (0, *columns)], rows=filled)


type Explainer = Callable[[Rule, Profile, TieBreak], list[Section]]


def explanation(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    name = rule.name.removesuffix("_wv") if RULES.get(rule.name) is rule else ""
    return _EXPLAINERS.get(name, _chances)(rule, profile, tie_break)


def strongest_first(profile: Profile) -> list[int]:
    """The candidates by head-to-head wins, and then by Borda."""
    margins = _margins(pairwise.copeland, profile)
    return [int(a) for a in np.lexsort((-margins.sum(axis=1), -np.sign(margins).sum(axis=1)))]


def head_to_head(profile: Profile) -> Section:
    text = "Voters who prefer the row's candidate to the column's. A star marks the pair's winner."
    return _matrix("Head to head", text, profile, weighted_tournament(profile))


def votes_text(votes: Fraction | float) -> str:
    return f"{int(votes):,}" if votes == int(votes) else f"{float(votes):,.2f}"


def _matrix(title: str, text: str, profile: Profile, values: Array) -> Section:
    order = strongest_first(profile)
    rows = [
        [
            f"{number}. {profile.candidates[a]}",
            *(
                f"{values[a, b]:,}{'*' * int(values[a, b] > values[b, a])}" if a != b else ""
                for b in order
            ),
        ]
        for number, a in enumerate(order, start=1)
    ]
    return Section(title, text, ["", *map(str, range(1, len(order) + 1))], rows, is_matrix=True)


def _standings(
    title: str, text: str, profile: Profile, heading: str, scores: Sequence[Fraction | float]
) -> Section:
    best_first = sorted(range(len(scores)), key=lambda a: -scores[a])
    rows = [[profile.candidates[a], votes_text(scores[a])] for a in best_first]
    return Section(title, text, ["candidate", heading], rows)


def _margins(rule: Rule, profile: Profile) -> Integers:
    assert isinstance(rule, PairwiseRule)
    return rule.margins_in(profile)


def _chances(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    text = "This rule gives each candidate a chance."
    if not is_listed(rule) or np.ptp((lottery := rule(profile))[lottery > 0]) > 0:
        return [_standings("Chances", text, profile, "%", (100 * rule(profile)).round(2).tolist())]
    rows = [[name, str(rank)] for name, rank in ranks_of(tiers(rule, profile, tie_break)).items()]
    return [Section("Ranking", f"The rule: {rule.summary}.", ["candidate", "rank"], rows)]


def _plurality(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    totals, votes = first_places(profile.flat())
    firsts = [Fraction(int(total), votes.scale) for total in totals[0]]
    text = "The most first places win. A tie at the top of a ballot splits its vote."
    return [_standings("First places", text, profile, "votes", firsts)]


def _borda(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    if profile.unranked == "unknown":
        sums, text = _margins(rule, profile).sum(axis=1).tolist(), "The largest sum wins."
        return [_standings("Sums of head-to-head margins", text, profile, "sum", sums)]
    pairs = int(profile.voters) * (len(profile.candidates) - 1)
    points = [Fraction(pairs + lead, 2) for lead in _margins(rule, profile).sum(axis=1).tolist()]
    text = "A ballot gives a point for each rival ranked lower, and half for each ranked level."
    return [_standings("Borda points", text, profile, "points", points)]


def _copeland(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    rivals = len(profile.candidates) - 1
    scores = pairwise.copeland.scores(profile.flat())[0].tolist()
    points = [Fraction(rivals + score, 2) for score in scores]
    text = "The most head-to-head wins win. A draw counts half."
    return [_standings("Head-to-head wins", text, profile, "wins", points)]


def _black(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    if condorcet_winners(profile) < 0:
        return _borda(rule, profile, tie_break)
    return _copeland(rule, profile, tie_break)


def _worst_results(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    margins, names = _margins(rule, profile), profile.candidates
    depth = len(names) if rule is pairwise.leximin else 1
    results = [sorted(np.delete(row, a).tolist())[:depth] for a, row in enumerate(margins)]
    rows = [
        [names[a], ", ".join(f"{result:+,}" for result in results[a][:5])]
        for a in sorted(range(len(names)), key=results.__getitem__, reverse=True)
    ]
    text = "Each candidate's worst head-to-head result; a minus is a defeat. The best one wins."
    text += " The next worst results break ties." if depth > 1 else ""
    return [Section("Worst results", text, ["candidate", "worst"], rows)]


def _schulze(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    text = (
        "The strongest chain of victories from the row's candidate to the column's, which is as "
        "strong as its weakest link. A star marks the stronger direction. The unbeaten win."
    )
    paths = strongest_paths(_margins(rule, profile)[None])[0]
    return [_matrix("Strongest paths", text, profile, paths)]


def _ranked_pairs(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    margins, names = _margins(rule, profile), profile.candidates
    place = {a: k for k, a in enumerate(locked_order(margins, tie_break.order))}
    pairs = [pair for level in ties.equal_margins(margins) for pair in level]
    text = "Victories are locked in from the largest down, unless they would close a cycle."
    if len(pairs) > _MOST_PAIRS:
        pairs = [pair for pair in pairs if min(place[a] for a in pair) == 0]
        text += " These are the winner's pairs."
    rows = [
        [
            f"{names[a]} over {names[b]}",
            f"{margins[a, b]:,}",
            "locked" if place[a] < place[b] else "skipped",
        ]
        for a, b in pairs
    ]
    return [Section("Pairs", text, ["victory", "strength", "fate"], rows)]


def shown_rounds(profile: Profile, tie_break: TieBreak) -> list[Round]:
    return until_majority(ties.settled_rounds(profile, tie_break))


def longest_standing_first(rounds: list[Round]) -> list[int]:
    final = rounds[-1].votes
    return [*sorted(final, key=lambda a: -final[a]), *(each.loser for each in rounds[-2::-1])]


def _irv(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[Section]:
    rounds, names, voters = (
        shown_rounds(profile, tie_break),
        profile.candidates,
        int(profile.voters),
    )
    if not rounds:
        return []
    last_out_first = longest_standing_first(rounds)
    tallies = [[each.votes.get(a) for each in rounds] for a in last_out_first]
    tallies.append([voters - sum(each.votes.values(), Fraction()) for each in rounds])
    labels = [*(names[a] for a in last_out_first), "(exhausted)"]
    rows = [[label, *_with_transfers(row)] for label, row in zip(labels, tallies, strict=True)]
    text = (
        "In each round the candidate with the fewest votes drops out, and their votes pass (+) to "
        "each ballot's next choice. A ballot with no choice left is exhausted."
    )
    return [
        Section(
            "Rounds", text, ["candidate", *(f"round {k + 1}" for k in range(len(rounds)))], rows
        )
    ]


def _with_transfers(tallies: Sequence[Fraction | int | None]) -> list[str]:
    cells = []
    for before, now in zip([None, *tallies], tallies, strict=False):
        if now is None:
            cells.append("" if before is None else "out")
        else:
            gain = 0 if before is None else now - before
            cells.append(votes_text(now) + (f" (+{votes_text(gain)})" if gain else ""))
    return cells


_EXPLAINERS: dict[str, Explainer] = {
    "plurality": _plurality,
    "borda": _borda,
    "copeland": _copeland,
    "black": _black,
    "minimax": _worst_results,
    "leximin": _worst_results,
    "schulze": _schulze,
    "ranked_pairs": _ranked_pairs,
    "irv": _irv,
}
