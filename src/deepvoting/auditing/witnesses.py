"""Witnesses: small elections that show a rule breaking an axiom, recounted from their ballots."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.axioms import Axiom
from deepvoting.axioms.base import TOLERANCE, Search, Story
from deepvoting.axioms.evaluator import losses, worst_cases
from deepvoting.files import PathLike
from deepvoting.formats import write_ballots
from deepvoting.profile import Profile
from deepvoting.rules import Rule

_TRIES_A_ROUND = 48
_ROUNDS_WITHOUT_GAIN = 3

# Shrinking tries elections about as large as the first, which past this would take too long.
_MOST_BALLOTS_TO_SHRINK = 200


@dataclass(frozen=True, eq=False, repr=False)
class Witness:
    """An election, its edits, and the rule's lottery for each. `str` tells it in words."""

    text: str
    profile: Profile
    edited: tuple[Profile, ...]
    lotteries: tuple[Floats, ...]
    violation: float

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Witness: {self.text}>"

    def save(self, path: PathLike) -> list[Path]:
        """Write the election to `path`, and each edit beside it, as NAME-edit1.toi and so on."""
        paths = self.paths(path)
        for profile, target in zip((self.profile, *self.edited), paths, strict=True):
            write_ballots(profile, target)
        return paths

    def paths(self, path: PathLike) -> list[Path]:
        first, numbers = Path(path), range(1, len(self.edited) + 1)
        return [first, *(first.with_stem(f"{first.stem}-edit{number}") for number in numbers)]

    def to_dict(self) -> dict[str, Any]:
        elections = [
            {**one.to_dict(), "lottery": dict(zip(one.candidates, p.tolist(), strict=True))}
            for one, p in zip((self.profile, *self.edited), self.lotteries, strict=True)
        ]
        return {"text": self.text, "violation": self.violation, "elections": elections}


def witness_in(rule: Rule, axiom: Axiom, election: Profile, search: Search) -> Witness | None:
    """The worst case of one election, if a count of its ballots confirms it."""
    batch = election.flat()
    for case, _ in worst_cases(rule, axiom, batch, search):
        edited = tuple(edit.rebuild(batch, case.election)[0].merged() for edit in case.edits)
        profiles = (election.merged(), *edited)
        lotteries = tuple(map(rule, profiles))
        size = float(axiom.violation(*(p[None] for p in lotteries), **case.facts)[0])
        if size > TOLERANCE:
            story = Story(profiles, lotteries, {name: f[0] for name, f in case.facts.items()})
            return Witness(axiom.explain(story), profiles[0], edited, lotteries, size)
    return None


def shrunk_witness(rule: Rule, axiom: Axiom, election: Profile, search: Search) -> Witness | None:
    """Send voters home for as long as the violation keeps over half of its size."""
    witness = witness_in(rule, axiom, election, search)
    if witness is None or len(witness.profile.counts) > _MOST_BALLOTS_TO_SHRINK:
        return witness
    enough, rng = max(TOLERANCE, 0.51 * witness.violation), np.random.default_rng(search.seed)
    failures = 0
    while failures < _ROUNDS_WITHOUT_GAIN and witness.profile.voters > 1:
        election = witness.profile
        counts = _fewer_voters(election.counts, rng, one_each=failures == 1)
        trials = Profile(np.tile(election.ranks, (len(counts), 1, 1)), counts, election.candidates)
        trials = trials[trials.voters > 0]
        promising = trials[losses(rule, [axiom], trials, search)[0] >= enough]
        smallest_first = promising[np.argsort(promising.voters, kind="stable")]
        found = (witness_in(rule, axiom, trial, search) for trial in smallest_first)
        smaller = next((one for one in found if one and one.violation >= enough), None)
        witness, failures = smaller or witness, 0 if smaller else failures + 1
    return witness


def _fewer_voters(counts: Integers, rng: np.random.Generator, one_each: bool) -> Integers:
    """Counts less each single voter, or less random groups, which also keep an odd total odd."""
    if one_each:
        return counts - np.eye(len(counts), dtype=np.int64)
    total = int(counts.sum())
    leaving = np.geomspace(min(2, total - 1), total - 1, _TRIES_A_ROUND).round().astype(np.int64)
    return (counts - rng.multinomial(leaving, counts / total)).clip(min=0).astype(np.int64)
