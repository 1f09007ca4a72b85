"""Rules that weigh a defeat against the strongest path of defeats back."""

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import checkpoint, kernel, kernel_helper
from deepvoting.limits import MAX_STABLE_CANDIDATES, MAX_STABLE_SUBSETS
from deepvoting.rules.pairwise import PairwiseRule


@kernel_helper
def _widen(path: Integers) -> None:
    """Floyd and Warshall's algorithm. A path is as strong as its weakest defeat."""
    m = len(path)
    for via in range(m):
        for a in range(m):
            first_leg = path[a, via]
            if first_leg > 0:
                for b in range(m):
                    path[a, b] = max(path[a, b], min(first_leg, path[via, b]))


@kernel
def _widen_each(paths: Integers) -> None:
    for election in range(len(paths)):
        _widen(paths[election])


def strongest_paths(margins: Integers) -> Integers:
    """In each election, the strength of the strongest path from a to b, or 0."""
    paths = np.maximum(margins, 0)
    _widen_each(paths)
    return paths


def _schulze(margins: Integers, scores: Integers) -> None:
    """a is above b if its path to b is stronger than the path back."""
    _count_tiers_above(strongest_paths(margins), scores)


@kernel
def _count_tiers_above(paths: Integers, scores: Integers) -> None:
    """Less the length of the longest chain of rivals above each candidate."""
    elections, m = scores.shape
    waiting, queue = np.empty(m, np.int64), np.empty(m + 1, np.int64)
    for election in range(elections):
        found = 0
        for a in range(m):
            waiting[a] = 0
            for b in range(m):
                waiting[a] += int(paths[election, b, a] > paths[election, a, b])
            queue[found] = a
            found += int(waiting[a] == 0)
        for turn in range(m):
            a = queue[turn]
            for b in range(m):
                if paths[election, a, b] > paths[election, b, a]:
                    scores[election, b] = scores[election, a] - 1
                    waiting[b] -= 1
                    queue[found] = b
                    found += int(waiting[b] == 0)


def _split_cycle(margins: Integers, scores: Integers) -> None:
    """1 for the undefeated. A defeat stands unless it is the weakest in some cycle."""
    scores += (strongest_paths(margins) + margins >= 0).all(axis=2)


def _stable_voting(margins: Integers, scores: Integers) -> None:
    """Of the pairs (a, b) in which Split Cycle leaves a undefeated and a wins without b, those
    with the largest margin name the winners.
    """
    _split_cycle(margins, scores)
    m = scores.shape[1]
    for election in np.flatnonzero(scores.sum(axis=1) > 1):
        if m > MAX_STABLE_CANDIDATES:
            raise DeepVotingError(
                f"stable_voting settles ties of split_cycle among at most {MAX_STABLE_CANDIDATES} "
                f"candidates, not {m}; use split_cycle"
            )
        checkpoint()
        search = _stable_winners.compiled if m > 8 else _stable_winners
        if not (winners := search(margins[election], MAX_STABLE_SUBSETS)):
            raise DeepVotingError(
                f"stable_voting is past its limit of {MAX_STABLE_SUBSETS:,} subsets of candidates "
                "here, with no answer; use split_cycle"
            )
        scores[election] = winners >> np.arange(m) & 1


@kernel
def _stable_winners(margins: Integers, most_subsets: int) -> int:
    """Sets of candidates are bit masks. Returns the winners, or 0 if it gives up."""
    m = len(margins)
    solved, path = {0: 0}, np.empty((m, m), np.int64)
    # The recursion's frames: who stands, who is undefeated, and the margin now being tried.
    fields, hopefuls, levels = np.empty((3, m), np.int64)
    depth, fields[0], hopefuls[0] = 0, (1 << m) - 1, 0
    while depth >= 0 and len(solved) <= most_subsets:
        field = int(fields[depth])
        if not hopefuls[depth]:
            hopefuls[depth], levels[depth] = _undefeated(margins, field, path), 2**62
        undefeated, level = int(hopefuls[depth]), levels[depth]
        winners = 0 if undefeated & (undefeated - 1) else undefeated
        unsolved, next_level = 0, -(2**62)
        for a in range(0 if winners else m):
            for b in range(m if undefeated >> a & 1 else 0):
                if a == b or not field >> b & 1:
                    continue
                if margins[a, b] < level:
                    next_level = max(next_level, margins[a, b])
                elif margins[a, b] == level and field ^ 1 << b in solved:
                    winners |= solved[field ^ 1 << b] & 1 << a
                elif margins[a, b] == level:
                    unsolved = field ^ 1 << b
        if unsolved:
            depth += 1
            fields[depth], hopefuls[depth] = unsolved, 0
        elif winners:
            solved[field] = winners
            depth -= 1
        else:
            levels[depth] = next_level
    return solved[(1 << m) - 1] if depth < 0 else 0


@kernel_helper
def _undefeated(margins: Integers, field: int, path: Integers) -> int:
    m = len(margins)
    for a in range(m):
        for b in range(m):
            path[a, b] = max(margins[a, b], 0) * (field >> a & field >> b & 1)
    _widen(path)
    undefeated = field
    for a in range(m):
        for b in range(m):
            if field >> b & 1 and margins[b, a] > path[a, b]:
                undefeated &= ~(1 << a)
    return undefeated


schulze = PairwiseRule(
    "schulze", _schulze, "unbeaten along strongest paths of defeats", condorcet=True, rank=True
)
split_cycle = PairwiseRule(
    "split_cycle",
    _split_cycle,
    "undefeated once each cycle loses its weakest defeats",
    condorcet=True,
)
stable_voting = PairwiseRule(
    "stable_voting",
    _stable_voting,
    "split_cycle, with ties settled by who would win without a rival",
    condorcet=True,
)
