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
from deepvoting.counting.ranking import Bootstrap, never_compared, resample, tiers
from deepvoting.counting.ties import TieBreak
from deepvoting.errors import DeepVotingError, check_seed
from deepvoting.files import PathLike
from deepvoting.formats.election import Election
from deepvoting.profile import Profile, check_profile
from deepvoting.rules import BASIC_RULES, Rule
from deepvoting.rules.majority import condorcet_winners
from deepvoting.rules.pairwise import PairwiseRule
from deepvoting.rules.paths import schulze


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

    @property
    def official(self) -> Outcome:
        return next(iter(self.results.values()))

    @property
    def never_compared(self) -> list[tuple[str, str]]:
        return self.election.profile.derived(never_compared)

    def head_to_head(self) -> Section:
        return head_to_head(self.election.profile)

    def explanation(self, rule: str) -> list[Section]:
        return explanation(self.rules[rule], self.election.profile, self.tie_break)

    def paradoxes(self, name: str) -> list[str]:
        """What an audit of this election finds for one rule, in sentences."""
        profile, rule = self.election.profile, self.rules[name]
        if profile.unranked == "unknown":
            return ["An audit needs whole ballots, and here the missing candidates are unknown."]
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
        if self.official.ranking:
            whole["ranking"] = self.official.ranking
        if self.election.profile.unranked == "unknown":
            whole["never_compared"] = self.never_compared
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
    ranking: bool = False,
    bootstrap: int | None = None,
    seed: int = 0,
) -> Tally:
    """Count one election under `rules` (by default the nine basic ones) and their teachers.

    `tie_break` is an order of the candidates, "listed", "previous-round" or "lot:SEED". `draw` is
    a seed, with which a winner is drawn from each split lottery. `ranking` adds each rule's tiers,
    and `bootstrap` those and that many rounds of resampling the voters.

    >>> profile = Profile.from_rankings([["a", "b"], ["b"], ["c", "b"]], counts=[4, 3, 2])
    >>> result = tally(profile, ["plurality", "schulze"])
    >>> result.results["plurality"].winners, result.condorcet_winner
    (['a'], 'b')
    """
    election = _one_election(ballots)
    profile, ranking = election.profile, ranking or bootstrap is not None
    chosen = catalog.rules(rules) or ([schulze] if bootstrap else usual_rules(profile, ranking))
    settle = TieBreak.chosen(tie_break, profile)
    named = catalog.labelled(each for rule in chosen for each in (rule, rule.teacher) if each)
    results = {key: outcome(rule, profile, settle) for rule, key in named.items()}
    if draw is not None:
        # One ticket serves all rules, so that equal lotteries draw the same winner.
        ticket = np.random.default_rng(check_seed(draw)).random()
        results = {key: result.with_draw(ticket) for key, result in results.items()}
    for rule, key in named.items():
        if ranking:
            results[key] = replace(results[key], ranking=tiers(rule, profile, settle))
        if bootstrap is not None:
            results[key] = replace(results[key], bootstrap=resample(rule, profile, bootstrap, seed))
        if rule.teacher in named:
            teacher = named[rule.teacher]
            agrees = results[key].winners == results[teacher].winners
            results[key] = replace(results[key], teacher=teacher, agrees_with_teacher=agrees)
    return Tally(election, settle, draw, {key: rule for rule, key in named.items()}, results)


def rank(
    ballots: Profile | Election,
    rule: catalog.RuleLike = "schulze",
    *,
    tie_break: str | Sequence[str] | None = None,
) -> list[list[str]]:
    """One election's candidates in tiers, best first. For a batch, see `Rule.places`.

    >>> rank(Profile.from_rankings([["a", "b", "c"], ["a", "c", "b"]]), "borda")
    [['a'], ['b', 'c']]
    """
    profile = _one_election(ballots).profile
    return tiers(catalog.rule(rule), profile, TieBreak.chosen(tie_break, profile))


def bootstrap(
    ballots: Profile | Election,
    rule: catalog.RuleLike = "schulze",
    rounds: int = 1_000,
    *,
    seed: int = 0,
) -> Bootstrap:
    """Each candidate's chance of winning, and an interval for their rank."""
    return resample(catalog.rule(rule), _one_election(ballots).profile, rounds, seed)


def usual_rules(profile: Profile, ranking: bool = False) -> list[Rule]:
    """The basic rules that can count this profile. For a ranking, Schulze is the official one."""
    able = [r for r in BASIC_RULES if profile.unranked == "last" or isinstance(r, PairwiseRule)]
    return [schulze, *able] if ranking else able


def _one_election(ballots: Profile | Election) -> Election:
    election = ballots if isinstance(ballots, Election) else Election(ballots)
    check_profile(election.profile)
    election.profile.require_single("a tally")
    if election.profile.voters == 0:
        raise DeepVotingError("no ballot ranks a candidate, so there is nothing to count")
    return election
