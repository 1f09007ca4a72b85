"""What the axioms about one voter share: the smallest change of a ballot, and what it gains."""

from collections.abc import Iterator, Sequence

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.axioms.base import Cases, Search, Story, Tensor, listed
from deepvoting.axioms.edits import VoterEdit, cast_ballots
from deepvoting.kernels import kernel
from deepvoting.profile import Profile


def raises(batch: Profile, search: Search) -> Iterator[Cases]:
    """One voter raises one candidate by a place: out of their tie, or else past the tier above.

    On a complete ballot without ties, these are the swaps of neighbours.
    """
    m = len(batch.candidates)
    for election, ballot in cast_ballots(batch, edits_each=m):
        true = batch.ranks[election, ballot]
        reported = np.empty((true.size, m), true.dtype)
        source, raised = np.empty((2, true.size), np.int64)
        found = _raise_each(true, source, raised, reported)
        source, raised, reported = source[:found], raised[:found], reported[:found]
        facts = {"ballot": true.take(source, axis=0), "reported": reported, "raised": raised}
        yield Cases(election[source], (VoterEdit(ballot[source], reported),), facts)


def raises_breadth(m: int, counts: Sequence[int], exhaustive: bool) -> int:
    return len(counts) * m


def prefix_gain(p: Tensor, q: Tensor, *, ballot: Tensor, **_: Tensor) -> Tensor:
    """The most that q gives above p to a prefix of the voter's true ballot."""
    return _prefix_gains(p, q, ballot).max(axis=-1)


def _prefix_gains(p: Tensor, q: Tensor, ballot: Tensor) -> Tensor:
    at_least_as_good = ballot[..., None, :] <= ballot[..., :, None]
    return (at_least_as_good * (q - p)[..., None, :]).sum(axis=-1)


def tell_gain(story: Story, action: str) -> str:
    ballot, (p, q) = story.facts["ballot"], story.lotteries
    start = (
        f"As cast, {story.result()}. If one voter who ranks {story.ballot(ballot)} {action}, "
        f"{story.result(1)}"
    )
    if min(p.max(), q.max()) > 0.995 and p.argmax() != q.argmax():
        return f"{start}, and they prefer {story.names[q.argmax()]} to {story.names[p.argmax()]}."
    gains = _prefix_gains(p, q, ballot)
    last = ballot[gains >= gains.max() * (1 - 1e-9)].min()
    favourites = [story.names[a] for a in np.argsort(ballot, kind="stable") if ballot[a] <= last]
    return (
        f"{start}: the chance of {listed(favourites, 'or')}, whom they like best, "
        f"rises by {gains.max():.2g}."
    )


@kernel
def _raise_each(ballots: Integers, source: Integers, raised: Integers, reported: Integers) -> int:
    count, m = ballots.shape
    found = 0
    for row in range(count):
        for a in range(m):
            rank = int(ballots[row, a])
            tied, above, next_above = 0, 0, -1
            for b in range(m):
                other = int(ballots[row, b])
                tied += int(other == rank)
                above += int(other < rank)
                next_above = max(next_above, other if other < rank else -1)
            passed = rank if tied > 1 else next_above
            if passed < 0:
                continue
            for b in range(m):
                other = int(ballots[row, b])
                reported[found, b] = other + int((other == passed) & (other < m))
            reported[found, a] = above if tied > 1 else passed
            source[found], raised[found] = row, a
            found += 1
    return found
