"""Ways to split the voters of an election in two."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.axioms.base import Search
from deepvoting.axioms.edits import pieces
from deepvoting.profile import Profile


def splits(batch: Profile, search: Search, most: int) -> Iterator[tuple[Integers, Integers]]:
    """Elections, and for each the counts of one part. A part may be empty.

    An election gets every split if the search is exhaustive or there are no more than `most`,
    and otherwise `most` random ones. Those do not depend on its place in the batch, so that a
    violation can be found again in the election alone.
    """
    _, ballots, m = batch.ranks.shape
    shares = np.random.default_rng(search.seed).random((most, ballots))
    choices = batch.counts + 1
    ways = np.exp2(np.log2(choices).sum(axis=1).clip(max=52)).round().astype(np.int64)
    is_complete = (ways <= most) | search.exhaustive
    taken = np.where(is_complete, ways, most)
    ends = taken.cumsum()
    total = int(taken.sum())
    for part in pieces(total, 2 * ballots * (m + 8)):
        number = np.arange(*part.indices(total))
        election = ends.searchsorted(number, side="right")
        within, radix = number - (ends - taken)[election], choices[election]
        counts = (shares[within % most] * radix).astype(np.int64)
        # Read a split's number as digits: how many voters of each ballot are in the part.
        listed = is_complete[election]
        place_values = radix[listed].cumprod(axis=1) // radix[listed]
        counts[listed] = within[listed, None] // place_values % radix[listed]
        yield election, counts


def split_count(counts: Sequence[int], exhaustive: bool, most: int) -> int:
    return math.prod(count + 1 for count in counts) if exhaustive else most
