"""Counting one election under several rules."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from deepvoting import catalog
from deepvoting.errors import DeepVotingError, check_seed
from deepvoting.profile import Profile, check_profile
from deepvoting.rules import BASIC_RULES, Rule
from deepvoting.rules.pairwise import condorcet_winners

# A lottery is split when its likeliest candidate has less than this, or has to share the win.
_DECISIVE = 0.99


@dataclass(frozen=True)
class Outcome:
    """What one rule made of an election."""

    lottery: dict[str, float]
    winners: list[str]
    drawn: str | None = None  # The winner of the draw, if there was one.
    teacher: str | None = None  # For a learned rule, its teacher's key among the results.
    agrees_with_teacher: bool | None = None

    @property
    def is_split(self) -> bool:
        return len(self.winners) > 1 or max(self.lottery.values()) < _DECISIVE


@dataclass(frozen=True)
class Tally:
    candidates: list[str]
    voters: int
    blank: int
    condorcet_winner: str | None
    results: dict[str, Outcome]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def tally(
    profile: Profile,
    rules: catalog.RuleLike | Iterable[catalog.RuleLike] = (),
    *,
    draw: int | None = None,
) -> Tally:
    """Count one election under `rules` (by default the nine basic ones) and their teachers.

    `draw` is a seed. With it, a winner is drawn from each split lottery.

    >>> profile = Profile.from_rankings([["a", "b"], ["b"], ["c", "b"]], counts=[4, 3, 2])
    >>> result = tally(profile, ["plurality", "schulze"])
    >>> result.results["plurality"].winners, result.condorcet_winner
    (['a'], 'b')
    """
    check_profile(profile)
    profile.require_single("a tally")
    if profile.voters == 0:
        raise DeepVotingError("no ballot ranks a candidate, so there is nothing to count")
    named = _with_teachers(catalog.rules(rules) or BASIC_RULES)
    # One ticket serves all rules, so that equal lotteries draw the same winner.
    ticket = None if draw is None else np.random.default_rng(check_seed(draw)).random()
    results = {key: _outcome(rule, profile, ticket) for rule, key in named.items()}
    for rule, key in named.items():
        if rule.teacher in named:
            teacher = named[rule.teacher]
            agrees = results[key].winners == results[teacher].winners
            results[key] = replace(results[key], teacher=teacher, agrees_with_teacher=agrees)
    champion = int(condorcet_winners(profile))
    return Tally(
        list(profile.candidates),
        int(profile.voters),
        int(profile.blank),
        profile.candidates[champion] if champion >= 0 else None,
        results,
    )


def _with_teachers(rules: Iterable[Rule]) -> dict[Rule, str]:
    return catalog.labelled(each for rule in rules for each in (rule, rule.teacher) if each)


def _outcome(rule: Rule, profile: Profile, ticket: float | None) -> Outcome:
    lottery, names = rule(profile), profile.candidates
    outcome = Outcome(
        dict(zip(names, lottery.tolist(), strict=True)),
        [names[index] for index in np.flatnonzero(rule.winning(lottery))],
    )
    if ticket is None or not outcome.is_split:
        return outcome
    bounds = lottery.cumsum()
    return replace(outcome, drawn=names[bounds.searchsorted(ticket * bounds[-1], side="right")])
