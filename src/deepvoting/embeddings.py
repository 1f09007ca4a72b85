"""Embeddings: m × m summaries of a profile, whose size does not grow with the voters."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import ParamSpec

import numpy as np

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import CHUNK_ELEMENTS, Kernel, kernel, spread
from deepvoting.limits import MAX_EMBEDDED
from deepvoting.profile import Profile, check_profile

P = ParamSpec("P")

# Ballots that the pairwise count compares at once. A constant, so that the loop is vectorised.
_TILE = 32


@dataclass(frozen=True)
class Embedding:
    """A function from a profile to an m × m matrix with a row for each candidate.

    `compute` takes a profile with one batch axis. The columns are candidates too if `pairwise`,
    and positions otherwise. An `additive` embedding is a sum of one term for each ballot, and
    may have a quick `add_terms(matrices, ballots, times)`, which adds one to each matrix in place.
    In a `restrictable` one, the cells among some candidates do not depend on the others.
    """

    name: str
    compute: Callable[[Profile], Array]
    summary: str = ""
    pairwise: bool = True
    additive: bool = False
    restrictable: bool = False
    add_terms: Callable[[Array, Integers, int], None] | None = None

    def __call__(self, profile: Profile) -> Array:
        check_profile(profile)
        size = math.prod(profile.batch_shape) * len(profile.candidates) ** 2
        if size > MAX_EMBEDDED:
            raise DeepVotingError(
                f"this batch embeds as {size:,} numbers, past the limit of {MAX_EMBEDDED:,}; "
                "embed it in slices"
            )
        return profile.map(self.compute)


class SplitVotes:
    """Exact arithmetic for votes that ties split: a whole vote is `scale` units.

    `shares[k]` is what each of k tied candidates gets. Totals are 64-bit integers where those
    cannot overflow, and Python integers otherwise.
    """

    def __init__(self, batch: Profile, tie_sizes: Iterable[int]) -> None:
        self.scale = math.lcm(*tie_sizes)
        fits = self.scale == 1 or self.scale * int(batch.counts.sum(-1).max(initial=1)) < 2**63
        self.shares = _shares(self.scale, len(batch.candidates), fits)

    def runner(self, count: Kernel[P, None]) -> Callable[P, None]:
        """The form of a kernel that can add up these shares."""
        return count.source if self.shares.dtype == object else count

    def as_votes(self, units: Array) -> Floats:
        return np.asarray(units / self.scale, np.float64)


@lru_cache
def _shares(scale: int, m: int, fits: bool) -> Array:
    return np.array([0, *(scale // k for k in range(1, m + 1))], np.int64 if fits else object)


def pairwise_wins(batch: Profile) -> Integers:
    """W[a, b] is the number of voters who strictly prefer a to b."""
    m = len(batch.candidates)
    count = _count_pairs if batch.unranked == "last" else _count_known_pairs
    return _sum_over_ballots(count, batch, (m, m))


def majorities(batch: Profile) -> Floats:
    """T[a, b] is 1 if more voters prefer a to b than b to a, 0 if fewer, and else 1/2."""
    wins = batch.derived(pairwise_wins)
    result: Floats = (np.sign(wins - wins.swapaxes(1, 2)) + 1) / 2
    return result


def first_places(batch: Profile) -> tuple[Array, SplitVotes]:
    """Each candidate's first places, in exact units. A tie at the top splits the vote."""
    batch.require_positions("a count of first places")
    votes = SplitVotes(batch, batch.group_sizes[0])
    shape = (len(batch.candidates),)
    return _sum_over_ballots(votes.runner(_count_firsts), batch, shape, votes.shares), votes


def wins_and_firsts(batch: Profile) -> Floats:
    """The weighted tournament, with first places on its otherwise empty diagonal."""
    matrix = batch.derived(pairwise_wins).astype(np.float64)
    totals, votes = first_places(batch)
    diagonal = np.arange(matrix.shape[-1])
    matrix[:, diagonal, diagonal] = votes.as_votes(totals)
    return matrix


def position_counts(batch: Profile) -> Floats:
    """R[a, k] is the number of voters who put a in position k.

    Candidates who are tied or unranked share the positions that they span.
    """
    units, votes = position_units(batch)
    return votes.as_votes(units)


def position_units(batch: Profile) -> tuple[Array, SplitVotes]:
    """`position_counts` in exact units."""
    batch.require_positions("a count of positions")
    m = len(batch.candidates)
    tied, unranked = batch.group_sizes
    votes = SplitVotes(batch, tied | unranked)
    steps = _sum_over_ballots(votes.runner(_count_spans), batch, (m, m + 1), votes.shares)
    return steps.cumsum(axis=-1)[..., :m], votes


def _sum_over_ballots(
    count: Callable[..., None], batch: Profile, shape: tuple[int, ...], *shares: Array
) -> Array:
    """Run a kernel that adds up ballots. Threads share the ballots of a huge election."""

    ranks, counts = batch.ranks, batch.counts

    def subtotal(ranks: Integers, counts: Integers) -> Array:
        total = np.zeros((len(ranks), *shape), shares[0].dtype if shares else np.int64)
        count(ranks, counts, *shares, total)
        return total

    if ranks.size <= CHUNK_ELEMENTS:
        return subtotal(ranks, counts)
    parts = spread(lambda part: subtotal(ranks[:, part], counts[:, part]), ranks.shape[1], 2)
    return reduce(np.add, parts)


@kernel
def _count_pairs(ranks: Integers, counts: Integers, wins: Integers) -> None:
    elections, ballots, m = ranks.shape
    tile = np.zeros((m, _TILE), ranks.dtype)
    weight = np.zeros(_TILE, np.int64)
    for election in range(elections):
        for start in range(0, ballots, _TILE):
            for lane in range(_TILE):
                weight[lane] = 0
            for lane in range(min(_TILE, ballots - start)):
                ballot = np.uint64(start + lane)  # Unsigned indices skip the wraparound check.
                weight[lane] = counts[election, ballot]
                for a in range(m):
                    tile[a, lane] = ranks[election, ballot, a]
            for a in range(m):
                for b in range(a):
                    for_a = for_b = 0
                    for lane in range(_TILE):
                        for_a += weight[lane] if tile[a, lane] < tile[b, lane] else 0
                        for_b += weight[lane] if tile[a, lane] > tile[b, lane] else 0
                    wins[election, a, b] += for_a
                    wins[election, b, a] += for_b


@kernel
def _count_known_pairs(ranks: Integers, counts: Integers, wins: Integers) -> None:
    """Only where both are ranked, which in a log of battles is one pair a ballot."""
    elections, ballots, m = ranks.shape
    known, place = np.empty(m, np.uint32), np.empty(m, np.int64)
    for election in range(elections):
        for ballot in range(ballots):
            count, size = counts[election, ballot], 0
            for a in range(m if count else 0):
                if ranks[election, ballot, a] < m:
                    known[size], place[size] = a, ranks[election, ballot, a]
                    size += 1
            for i in range(size):
                for k in range(size):
                    wins[election, known[i], known[k]] += count * int(place[i] < place[k])


@kernel
def _add_pairs(wins: Integers, ballots: Integers, times: int) -> None:
    elections, m = ballots.shape
    for election in range(elections):
        for a in range(m):
            for b in range(a):
                lead = int(ballots[election, b]) - int(ballots[election, a])
                wins[election, a, b] += times * int(lead > 0)
                wins[election, b, a] += times * int(lead < 0)


@kernel
def _count_firsts(ranks: Integers, counts: Integers, shares: Array, totals: Array) -> None:
    elections, ballots, m = ranks.shape
    for election in range(elections):
        for ballot in range(ballots):
            tied = leader = 0
            for a in range(m):
                is_first = int(ranks[election, ballot, a] == 0)
                tied += is_first
                leader += is_first * a
            share = int(counts[election, ballot]) * shares[tied]
            if tied == 1:
                totals[election, leader] += share
            else:
                for a in range(m):
                    if ranks[election, ballot, a] == 0:
                        totals[election, a] += share


@kernel
def _count_spans(ranks: Integers, counts: Integers, shares: Array, steps: Array) -> None:
    """Add each share where its span of positions starts, and take it off where the span ends."""
    elections, ballots, m = ranks.shape
    size = np.zeros(m + 1, np.int64)
    for election in range(elections):
        for ballot in range(ballots):
            for rank in range(m + 1):
                size[rank] = 0
            for a in range(m):
                size[ranks[election, ballot, a]] += 1
            for a in range(m):
                rank = int(ranks[election, ballot, a])
                start = min(rank, m - size[m])
                share = int(counts[election, ballot]) * shares[size[rank]]
                steps[election, a, start] += share
                steps[election, a, start + size[rank]] -= share


tournament = Embedding("tournament", majorities, "who beats whom head to head", restrictable=True)
weighted_tournament = Embedding(
    "weighted_tournament",
    pairwise_wins,
    "how many voters prefer a to b",
    additive=True,
    restrictable=True,
    add_terms=_add_pairs,
)
rank_frequency = Embedding(
    "rank_frequency",
    position_counts,
    "how many voters put a in each position",
    pairwise=False,
    additive=True,
)
weighted_firsts = Embedding(
    "weighted_firsts",
    wins_and_firsts,
    "the weighted tournament, with first places on the diagonal",
    additive=True,
)

EMBEDDINGS = {
    embedding.name: embedding
    for embedding in (tournament, weighted_tournament, rank_frequency, weighted_firsts)
}
