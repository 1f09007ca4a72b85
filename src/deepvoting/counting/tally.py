"""Counting one election under several rules."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from deepvoting import catalog
from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit
from deepvoting.auditing.coalitions import MOVES, coalitions
from deepvoting.axioms.exclusions import condorcet_loser, condorcet_winner, majority, pareto
from deepvoting.counting.explanations import Section, explanation, head_to_head
from deepvoting.counting.outcomes import Outcome, outcome
from deepvoting.counting.ties import TieBreak
from deepvoting.errors import DeepVotingError, check_seed
from deepvoting.files import PathLike
from deepvoting.formats.election import Election
from deepvoting.profile import Profile, check_profile
from deepvoting.rules import BASIC_RULES, Rule
from deepvoting.rules.pairwise import condorcet_winners


@dataclass(frozen=True, repr=False)
class Tally:
    """Each rule's `Outcome`, under its name. The first rule is the official one."""

    election: Election
    tie_break: TieBreak
    draw: int | None
    rules: dict[str, Rule]
    results: dict[str, Outcome]

    @property
    def candidates(self) -> list[str]:
        return list(self.election.profile.candidates)

    @property
    def voters(self) -> int:
        return int(self.election.profile.voters)

    @property
    def blank(self) -> int:
        return int(self.election.profile.blank)

    @property
    def condorcet_winner(self) -> str | None:
        champion = int(condorcet_winners(self.election.profile))
        return self.candidates[champion] if champion >= 0 else None

    def head_to_head(self) -> Section:
        return head_to_head(self.election.profile)

    def explanation(self, rule: str) -> list[Section]:
        return explanation(self.rules[rule], self.election.profile, self.tie_break)

    def paradoxes(self, name: str) -> list[str]:
        """What an audit of this election finds for one rule, in sentences."""
        profile, rule = self.election.profile, self.rules[name]
        if (order := self.tie_break.order) and rule.teacher is None:
            profile = profile.restrict(order)  # Rules favour the candidate listed earlier.
        axioms = [condorcet_winner, condorcet_loser, majority, pareto]
        findings = audit([rule], sources.given(profile), axioms)[rule].values()
        groups = (found for axiom in MOVES for found in coalitions(rule, axiom, profile.merged()))
        return [witness.text for witness in (*(f.witness for f in findings), *groups) if witness]

    def to_dict(self, *, explain: bool = False, compare: bool = False) -> dict[str, Any]:
        results = {name: asdict(result) for name, result in self.results.items()}
        whole = {
            "candidates": self.candidates,
            "voters": self.voters,
            "blank": self.blank,
            "condorcet_winner": self.condorcet_winner,
            "tie_break": self.tie_break.description or None,
            "results": results,
        }
        if self.election.read_as:
            whole["reading"] = self.election.to_dict()
        if explain:
            whole["head_to_head"] = asdict(self.head_to_head())
            for name, result in results.items():
                result["explanation"] = [asdict(section) for section in self.explanation(name)]
        if compare:
            official = next(iter(results))
            results[official]["paradoxes"] = self.paradoxes(official)
        return whole

    def save_html(self, path: PathLike) -> None:
        """Write a page for the members, which compares the rules if there are several."""
        from deepvoting.reports.page import write_page

        write_page(self, path)

    def _repr_html_(self) -> str:
        from deepvoting.reports.page import tally_table

        return tally_table(self)

    def __repr__(self) -> str:
        winners = (f"{name}: {', '.join(one.could_win)}" for name, one in self.results.items())
        return f"<Tally {'; '.join(winners)}>"


def tally(
    ballots: Profile | Election,
    rules: catalog.RuleLike | Iterable[catalog.RuleLike] = (),
    *,
    tie_break: str | Sequence[str] | None = None,
    draw: int | None = None,
) -> Tally:
    """Count one election under `rules` (by default the nine basic ones) and their teachers.

    `tie_break` is an order of the candidates, "listed", "previous-round" or "lot:SEED". `draw` is
    a seed, with which a winner is drawn from each split lottery.

    >>> profile = Profile.from_rankings([["a", "b"], ["b"], ["c", "b"]], counts=[4, 3, 2])
    >>> result = tally(profile, ["plurality", "schulze"])
    >>> result.results["plurality"].winners, result.condorcet_winner
    (['a'], 'b')
    """
    election = ballots if isinstance(ballots, Election) else Election(ballots)
    check_profile(profile := election.profile)
    profile.require_single("a tally")
    if profile.voters == 0:
        raise DeepVotingError("no ballot ranks a candidate, so there is nothing to count")
    chosen, settle = catalog.rules(rules) or BASIC_RULES, TieBreak.chosen(tie_break, profile)
    named = catalog.labelled(each for rule in chosen for each in (rule, rule.teacher) if each)
    results = {key: outcome(rule, profile, settle) for rule, key in named.items()}
    if draw is not None:
        # One ticket serves all rules, so that equal lotteries draw the same winner.
        ticket = np.random.default_rng(check_seed(draw)).random()
        results = {key: result.with_draw(ticket) for key, result in results.items()}
    for rule, key in named.items():
        if rule.teacher in named:
            teacher = named[rule.teacher]
            agrees = results[key].winners == results[teacher].winners
            results[key] = replace(results[key], teacher=teacher, agrees_with_teacher=agrees)
    return Tally(election, settle, draw, {key: rule for rule, key in named.items()}, results)
