"""The elections that an audit looks at, a block at a time so that memory stays flat."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice, permutations
from typing import Literal

import numpy as np

from deepvoting.cultures import Culture
from deepvoting.errors import DeepVotingError, check_integer
from deepvoting.limits import MAX_CANDIDATES, MAX_ENUMERATED, MAX_RANKS
from deepvoting.profile import Profile
from deepvoting.ranks import unit_counts


@dataclass(frozen=True)
class Source:
    kind: Literal["sample", "election", "all"]
    description: str
    size: int
    candidates: int
    typical_counts: list[int]  # Of one of the larger elections, to estimate the work.
    blocks: Callable[[], Iterator[Profile]]


def given(profile: Profile, name: str | None = None) -> Source:
    """One election, or a batch that stands for a sample."""
    profile.require_positions("an audit")
    m = len(profile.candidates)
    if not profile.batch_shape:
        profile = profile.merged()
        about = f"{name or 'one election'}, {_size(m, int(profile.voters), int(profile.voters))}"
        counts = profile.counts.tolist()
        return Source("election", about, 1, m, counts, lambda: iter([profile.flat()]))
    batch = profile.flat()
    if not len(batch):
        raise DeepVotingError("the batch holds no elections")
    step = _block_size(batch.ranks.shape[1], m)

    def blocks() -> Iterator[Profile]:
        return (batch[start : start + step] for start in range(0, len(batch), step))

    about = f"{len(batch):,} given profiles, {m} candidates"
    return Source("sample", about, len(batch), m, batch.counts[0].tolist(), blocks)


def sampled(culture: Culture, m: int, voters: tuple[int, int], size: int, seed: int) -> Source:
    culture.sample(candidates=m, voters=voters, size=0, seed=seed)  # Checks the settings.
    check_integer("size", size, 1, MAX_RANKS)
    step = _block_size(voters[1], m)

    def blocks() -> Iterator[Profile]:
        rng = np.random.default_rng(seed)
        for start in range(0, size, step):
            part, part_seed = min(step, size - start), int(rng.integers(2**63))
            yield culture.sample(candidates=m, voters=voters, size=part, seed=part_seed)

    about = f"{size:,} profiles from {culture.name}, {_size(m, *voters)}"
    return Source("sample", about, size, m, [1] * voters[1], blocks)


def every_profile(m: int, voters: tuple[int, int]) -> Source:
    """All anonymous profiles of complete rankings without ties, the fewest voters first."""
    check_integer("candidates", m, 1, MAX_CANDIDATES)
    most = check_integer("voters", voters[1], 1, 1_000)
    fewest, kinds = check_integer("the fewest voters", voters[0], 1, most), math.factorial(m)

    def size_up_to(n: int) -> int:
        return math.comb(n + kinds, n) - math.comb(fewest - 1 + kinds, fewest - 1)

    if kinds > MAX_ENUMERATED or size_up_to(most) > MAX_ENUMERATED:
        # Past the limit on rankings alone, the exact number would be slow even to write down.
        many = f"over {MAX_ENUMERATED:,}" if kinds > MAX_ENUMERATED else rough(size_up_to(most))
        fits = [n for n in range(fewest, most) if kinds <= MAX_ENUMERATED >= size_up_to(n)]
        advice = f"at most {fits[-1]} voters" if fits else "fewer candidates or voters"
        raise DeepVotingError(
            f"there are {many} profiles of {_size(m, fewest, most)}, and the limit is "
            f"{MAX_ENUMERATED:,}; ask for {advice}, or audit a sample"
        )

    def blocks() -> Iterator[Profile]:
        rankings = Profile.from_orders(list(permutations(range(m)))).ranks
        for n in range(fewest, most + 1):
            multisets = combinations_with_replacement(range(kinds), n)
            while len(chosen := np.array(list(islice(multisets, _block_size(n, m))))):
                if n < kinds:
                    ranks, counts = rankings[chosen], unit_counts(chosen.shape)
                else:  # One ballot of each kind, with its count, has fewer edits.
                    ranks = np.tile(rankings, (len(chosen), 1, 1))
                    counts = (chosen[..., None] == np.arange(kinds)).sum(axis=1)
                yield Profile._trusted(ranks, counts, linear=True)

    ballots, size = min(most, kinds), size_up_to(most)
    about = f"all {size:,} profiles of {_size(m, fewest, most)}"
    return Source("all", about, size, m, [max(1, most // ballots)] * ballots, blocks)


def rough(number: int) -> str:
    """A count in full, or its order of magnitude if it is huge."""
    return f"{number:,}" if number < 10**15 else f"about 10^{round(math.log10(number))}"


def _block_size(ballots: int, m: int) -> int:
    return max(1, min(4_096, 2**20 // ((ballots + m) * m)))


def _size(m: int, fewest: int, most: int) -> str:
    voters = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return f"{m} candidates and {voters} voters"
