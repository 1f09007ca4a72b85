"""Ballots in words: candidates' names, and rankings as tiers of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from numbers import Integral
from string import ascii_lowercase

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.ranks import empty_ranks

type Name = str | int
type Ranking = Iterable[Name | Iterable[Name]]


@cache
def default_names(m: int) -> tuple[str, ...]:
    """Letters while they last, else numbered names that sort in their order."""
    if m <= len(ascii_lowercase):
        return tuple(ascii_lowercase[:m])
    return tuple(f"c{number:0{len(str(m))}}" for number in range(1, m + 1))


def tiers_of(ranks: Sequence[int]) -> list[list[int]]:
    """One ballot's ranked candidates, in tiers, best first."""
    tiers: dict[int, list[int]] = {}
    for candidate, rank in enumerate(ranks):
        if rank < len(ranks):
            tiers.setdefault(rank, []).append(candidate)
    return [tiers[rank] for rank in sorted(tiers)]


def ballot_text(tiers: Iterable[Iterable[str]]) -> str:
    """A ballot as `a > b = c`."""
    return " > ".join(" = ".join(tier) for tier in tiers) or "(blank)"


def ballot_texts(
    ranks: Integers,
    labels: Sequence[str],
    between: str,
    within: str,
    brackets: Sequence[str] = ("", ""),
    with_unranked: bool = False,
) -> list[str]:
    """Many ballots for a file, with signs `between` tiers, and `within` and around ties."""
    order = ranks.argsort(axis=1, kind="stable")
    places = np.take_along_axis(ranks, order, axis=1)
    ties = np.pad(places[:, 1:] == places[:, :-1], ((0, 0), (1, 1)))
    opening, closing = brackets
    # By whether a label ties with the one before it and the one after it; then the unranked.
    forms = [(between, ""), (between + opening, ""), (within, closing), (within, "")]
    words = np.array(
        [[a + label + z for label in labels] for a, z in forms] + [[""] * len(labels)], object
    )
    is_shown = with_unranked | (places < len(labels))
    form = np.where(is_shown, 2 * ties[:, :-1].astype(np.int8) + ties[:, 1:], len(forms))
    return ["".join(row)[len(between) :] for row in words[form, order].tolist()]


def levels_from_rankings(
    rankings: Iterable[Ranking], candidates: Iterable[Name] | None
) -> tuple[Integers, tuple[str, ...]]:
    """Each candidate's tier on each ballot, and their names: by default those that occur."""
    ballots = [_tiers(ranking) for ranking in rankings]
    if candidates is None:
        named = {name for tiers in ballots for tier in tiers for name in tier}
        candidates = sorted(named, key=lambda name: (isinstance(name, str), name))
    names = checked_names(candidates)
    column = {name: index for index, name in enumerate(names)}
    levels = empty_ranks((len(ballots), len(names)))
    levels.fill(len(names))
    for number, (row, tiers) in enumerate(zip(levels, ballots, strict=True), start=1):
        for level, tier in enumerate(tiers):
            for name in map(str, tier):
                if name not in column:
                    raise unknown(f"candidate on ballot {number}:", name, names)
                if row[column[name]] != len(names):
                    raise DeepVotingError(f"ballot {number} ranks {name!r} twice")
                row[column[name]] = level
    return levels, names


def _tiers(ranking: Ranking) -> list[list[Name]]:
    if isinstance(ranking, str | set | frozenset | dict) or not isinstance(ranking, Iterable):
        raise DeepVotingError(f"a ranking is a list of names, best first, not {ranking!r}")
    tiers = [
        list(tier) if isinstance(tier, Iterable) and not isinstance(tier, str) else [tier]
        for tier in ranking
    ]
    for tier in tiers:
        for name in tier:
            if not isinstance(name, str | Integral):
                raise DeepVotingError(f"a candidate's name is text or an integer, not {name!r}")
    return [tier for tier in tiers if tier]


def checked_names(candidates: Iterable[Name]) -> tuple[str, ...]:
    names = tuple(map(str, candidates))
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise DeepVotingError(f"two candidates are named {repeated[0]!r}")
    return names
