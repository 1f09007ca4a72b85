"""What methods learn from and answer for: matrices over numbered users and items."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from deepvoting.arrays import Bools, Floats, Integers
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    empty,
    per_cell,
    row_sizes,
    row_sums,
    sparse,
    with_values,
)

_MOST_VALIDATED_USERS = 3_000


@dataclass(frozen=True, eq=False)
class Histories:
    """All that a method is told about some users. So a new user is served like an old one."""

    ratings: Sparse  # Users × items.
    features: Sparse  # Users × user features.
    known: Integers  # Each user's row in the training data, or −1.

    @classmethod
    def of(cls, ratings: Sparse, features: Sparse, trained: int) -> Histories:
        """Users of whom the first `trained` are those of the training data."""
        rows = np.arange(ratings.shape[0])
        return cls(ratings, features, np.where(rows < trained, rows, -1))

    def __len__(self) -> int:
        return len(self.known)

    def __getitem__(self, rows: slice | Integers) -> Histories:
        return Histories(self.ratings[rows], self.features[rows], self.known[rows])

    def padded(self, length: int) -> Histories:
        """These users, and after them new ones of whom nothing is known."""
        more = length - len(self)
        ratings, features = (
            vstack([matrix, empty(more, matrix.shape[1])], format="csr")
            for matrix in (self.ratings, self.features)
        )
        return Histories(ratings, features, np.append(self.known, np.full(more, -1)))


class Cells(NamedTuple):
    """Ratings as three columns."""

    users: Integers
    items: Integers
    values: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> Cells:
        users = per_cell(matrix, np.arange(matrix.shape[0], dtype=np.int32))
        return cls(users, matrix.indices, matrix.data)

    def where(self, chosen: Bools | Integers) -> Cells:
        return Cells(self.users[chosen], self.items[chosen], self.values[chosen])

    def as_matrix(self, shape: tuple[int, int]) -> Sparse:
        return sparse(*self, shape)


@dataclass(frozen=True, eq=False)
class Dataset:
    """The training data. With no `scale`, the values are quantities bought."""

    ratings: Sparse
    user_features: Sparse
    item_features: Sparse
    scale: tuple[float, float] | None

    @property
    def user_count(self) -> int:
        return int(self.ratings.shape[0])

    @property
    def item_count(self) -> int:
        return int(self.ratings.shape[1])

    def features(self, of_items: bool) -> Sparse:
        return self.item_features if of_items else self.user_features

    @cached_property
    def histories(self) -> Histories:
        return Histories.of(self.ratings, self.user_features, self.user_count)

    @cached_property
    def mean(self) -> float:
        return float(self.ratings.data.mean(dtype=np.float64))

    @cached_property
    def deviation(self) -> float:
        """The standard deviation of the ratings, or 1 if they are all alike."""
        return float(self.ratings.data.std(dtype=np.float64)) or 1.0

    @cached_property
    def raters(self) -> Integers:
        """How many users rated each item."""
        return np.bincount(self.ratings.indices, minlength=self.item_count)

    @cached_property
    def popularity(self) -> Scores:
        """Each item's likes, as a mean over the users who rated anything."""
        active = np.count_nonzero(row_sizes(self.ratings))
        return (row_sums(self.likes(self.ratings).T) / active).astype(np.float32)

    @cached_property
    def liked_from(self) -> float:
        """The least value that counts as a hit in a list: 4 of 5 stars, or any purchase."""
        if self.scale is None:
            return 0.0
        low, high = self.scale
        return high - (high - low) / 4

    def liking(self, ratings: Sparse) -> Sparse:
        """How much each rating speaks for its item: −1 at the bottom, 1 at the mean, up to 2."""
        if self.scale is None:
            return with_values(ratings, np.log2(1 + ratings.data))
        if (room := self.mean - self.scale[0]) <= 1e-6 * abs(self.mean):
            return with_values(ratings, 1)
        return with_values(ratings, (1 + 2 * (ratings.data - self.mean) / room).clip(max=2))

    def likes(self, ratings: Sparse) -> Sparse:
        """`liking`, with dislikes at 0."""
        return with_values(ratings, self.liking(ratings).data.clip(min=0))

    def held_out(self, share: float, seed: int) -> tuple[Dataset, Cells]:
        """Set a share of the ratings aside for validation, from a bounded number of users."""
        rng, cells = np.random.default_rng(seed), Cells.of(self.ratings)
        validated = rng.permutation(self.user_count) < _MOST_VALIDATED_USERS
        held = validated[cells.users] & (rng.random(len(cells.users), np.float32) < share)
        held[0] = False  # Something must be left to learn from.
        rest = cells.where(~held).as_matrix(self.ratings.shape)
        return replace(self, ratings=rest), cells.where(held)
