"""Merging lists of items by a voting rule, in a batch of elections."""

from dataclasses import dataclass

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.profile import Profile
from deepvoting.recommend.matrices import Shortlists
from deepvoting.rules import Rule

_FLATNESS = 10  # In the pooled order, rank r is worth 1 / (r + this).
_UNLISTED = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Ballots:
    """For each election, the items that any voter lists, and where each voter has them."""

    items: Integers  # Elections × slots, ending in −1.
    ranks: Integers  # Elections × voters × slots.

    @classmethod
    def of(cls, lists: Integers) -> Ballots:
        """From `(elections, voters, depth)` items, best first and ending in −1."""
        election, voter, rank = np.nonzero(lists >= 0)
        width = int(lists.max()) + 2
        pairs, which = np.unique(election * width + lists[lists >= 0], return_inverse=True)
        slots = np.arange(len(pairs)) - np.searchsorted(pairs, pairs // width * width)
        items = np.full((len(lists), slots.max(initial=0) + 1), -1, np.int32)
        items[pairs // width, slots] = pairs % width
        ranks = np.full((*lists.shape[:2], items.shape[1]), _UNLISTED, np.int32)
        ranks[election, voter, slots[which]] = rank
        return cls(items, ranks)

    def elect(self, rule: Rule, weights: Integers, pool: int, count: int) -> Shortlists:
        """Let `rule` rank the `pool` items with the most support. The others follow by support.

        Support also breaks the rule's ties. An item's score is `pool` less the number above it.
        """
        pool = rule.only_size or pool
        items, ranks = self._by_support(weights, max(pool, count))
        ranks = ranks[:, weights > 0, :pool]
        levels = np.where(ranks == _UNLISTED, pool, ranks.argsort(axis=2).argsort(axis=2))
        places = np.full(items.shape, pool)
        places[:, :pool] = rule.places(Profile(levels, weights[weights > 0]), top=count)
        order = np.lexsort((places, items < 0))[:, :count]
        items, places = (np.take_along_axis(each, order, axis=1) for each in (items, places))
        return Shortlists(items, np.where(items < 0, np.nan, pool - places).astype(np.float32))

    def _by_support(self, weights: Integers, length: int) -> tuple[Integers, Integers]:
        """Items and ranks, cut or padded to one length."""
        support = np.zeros(self.items.shape)
        for weight, ranks in zip(weights, self.ranks.swapaxes(0, 1), strict=True):
            support += np.where(ranks == _UNLISTED, 0, weight / (ranks + float(_FLATNESS)))
        order = np.argsort(-support.round(12), axis=1, kind="stable")[:, :length]
        items = np.take_along_axis(np.where(support > 0, self.items, -1), order, axis=1)
        ranks = np.take_along_axis(self.ranks, order[:, None], axis=2)
        padding = 0, length - items.shape[1]
        return (
            np.pad(items, [(0, 0), padding], constant_values=-1),
            np.pad(ranks, [(0, 0), (0, 0), padding], constant_values=_UNLISTED),
        )
