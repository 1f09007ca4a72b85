"""What every method is: settings, what it learns, and scores for users' histories."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.errors import DeepVotingError, check_integer, check_number, unknown
from deepvoting.recommend.dataset import Cells, Dataset, Histories
from deepvoting.recommend.matrices import (
    Scores,
    Shortlists,
    Sparse,
    best,
    in_blocks,
    joined,
    ratio,
    row_sizes,
    serial_blas,
    transposed,
)
from deepvoting.recommend.similarity import Measure


def learned(*axes: str) -> Any:
    """A field that `learn` fills and a model file stores. `axes` name an array's dimensions."""
    return field(init=False, repr=False, metadata={"axes": axes})


def between(low: float, high: float, *, default: float) -> Any:
    """A setting that is a number, a whole one if `default` is."""
    check: Any = check_integer if isinstance(default, int) else check_number
    return field(default=default, metadata={"check": partial(check, low=low, high=high)})


def one_of(*choices: str) -> Any:
    """A setting that is a word, by default the first."""

    def check(name: str, value: object) -> str:
        if (word := str(value).casefold()) not in choices:
            raise unknown(name, value, choices)
        return word

    return field(default=choices[0], metadata={"check": check})


class Reasons(NamedTuple):
    """How much each of some items, users or features adds to one score."""

    kind: Literal["items", "users", "item features", "user features"]
    which: Integers
    weights: Array


@dataclass(eq=False)
class Method:
    """A way to recommend. A subclass is a dataclass that writes `learn`, and `estimate` or `score`.

    A method answers NaN where it has nothing to go by, and the recommender then falls back.
    """

    name: ClassVar[str]
    basis: ClassVar[str] = "ratings"  # What its answers for known users and items rest on.
    predicts: ClassVar[bool] = True  # Else it only lists.
    takes_purchases: ClassVar[bool] = False

    data: Dataset = field(init=False, repr=False)

    def __post_init__(self) -> None:
        for name, setting in self.__dataclass_fields__.items():
            if check := setting.metadata.get("check"):
                setattr(self, name, check(name, getattr(self, name)))

    def fit(self, data: Dataset, seed: int = 0) -> Self:
        """A fitted copy."""
        if data.scale is None and not self.takes_purchases:
            raise DeepVotingError(f"{self.name} needs ratings; for purchases, try auto or ease")
        fitted = self.tuned(data, seed)
        fitted.data = data
        with serial_blas():
            fitted.learn(seed)
        return fitted

    def tuned(self, data: Dataset, seed: int) -> Self:
        """An unfitted copy, with any settings chosen that were left to the data."""
        return replace(self)

    def moved_to(self, data: Dataset) -> Self:
        """A copy that keeps what it has learned, for data that hardly differ."""

        def moved(value: object) -> object:
            if isinstance(value, tuple):
                return tuple(map(moved, value))
            return value.moved_to(data) if isinstance(value, Method) else value

        copy = replace(self)
        for name in (each.name for each in fields(self)):
            setattr(copy, name, moved(getattr(self, name)))
        copy.data = data
        return copy

    def learn(self, seed: int) -> None:
        """Fill the learned fields from `self.data`."""

    def estimate(self, histories: Histories) -> Scores:
        """The predicted ratings `(users, items)` of a block of users."""
        return np.full(histories.ratings.shape, np.nan, np.float32)

    def estimate_at(self, histories: Histories, rows: Integers, items: Integers) -> Array:
        """Some cells of `estimate`, for a method that has a shorter way to them."""
        return self.estimate(histories)[rows, items]

    def score(self, histories: Histories) -> Scores:
        """What a block of users' lists are sorted by."""
        return self.estimate(histories)

    def reasons(self, history: Histories, item: int) -> Reasons | None:
        """What lies behind one user's score for `item`."""
        return None

    def measure(self, of_items: bool) -> Measure:
        """How this method compares two items, or two users."""
        return Measure()

    def compared(self, ratings: Sparse, of_items: bool) -> Sparse:
        """The rows that `measure` compares: one for each item, or for each user."""
        likes = self.data.likes(ratings)
        return transposed(likes) if of_items else likes

    def predict(self, histories: Histories, rows: Integers, items: Integers) -> Floats:
        """The ratings that the users in `rows` would give to `items`, pair by pair."""
        order = np.argsort(rows, kind="stable")
        users, starts, ranks = np.unique(rows[order], return_index=True, return_inverse=True)
        starts, result = np.append(starts, len(rows)), np.empty(len(rows))

        def work(block: slice) -> None:
            run = slice(starts[block.start], starts[block.stop])
            pairs = ranks[run] - block.start, items[order[run]]
            result[order[run]] = self.estimate_at(histories[users[block]], *pairs)

        if len(users):
            in_blocks(work, len(users), self.width)
        return result

    def top(self, histories: Histories, allowed: Bools | None, count: int) -> Shortlists:
        """The best of the allowed items that each user has not rated."""

        def work(block: slice) -> Shortlists:
            some = histories[block]
            scores = self.score(some)
            rated = Cells.of(some.ratings)
            scores[rated.users, rated.items] = np.nan
            self._score_new_items(scores)
            scores[rated.users, rated.items] = (
                np.nan
            )  # A user who was folded in may have a new one.
            if allowed is not None:
                scores[:, np.flatnonzero(~allowed)] = np.nan
            return best(scores, count)

        return joined(in_blocks(work, len(histories), self.width))

    @property
    def width(self) -> int:
        """The most numbers that scoring holds for one user."""
        return max(self.data.item_count, self.data.item_features.shape[1])

    def _require_features(self, of_items: bool) -> None:
        if not self.data.features(of_items).nnz:
            side = "items" if of_items else "users"
            raise DeepVotingError(f"{self.name} needs features of the {side}; give --{side} FILE")

    def _only_where_rated(self, scores: Scores, histories: Histories) -> Scores:
        """Blank the scores of users and items that have no rating."""
        scores[row_sizes(histories.ratings) == 0] = np.nan
        scores[:, np.flatnonzero(self.data.raters == 0)] = np.nan
        return scores

    def _only_if_rated(
        self, values: Array, histories: Histories, rows: Integers, items: Integers
    ) -> Array:
        """The same for single cells."""
        is_rated = (row_sizes(histories.ratings)[rows] > 0) & (self.data.raters[items] > 0)
        return np.where(is_rated, values, np.nan)

    def _score_new_items(self, scores: Scores) -> None:
        """A new item that has no score gets the mean of the other candidates with its features."""
        new, members, shares = self._new_items
        if len(new) and (unscored := np.isnan(scores[:, new])).any():
            scored = ~np.isnan(scores)
            totals, counts = np.where(scored, scores, 0) @ members, scored @ members
            means = ratio(ratio(totals, counts, 0) @ shares, (counts > 0) @ shares)
            scores[:, new] = np.where(unscored, means, scores[:, new])

    @cached_property
    def _new_items(self) -> tuple[Integers, Sparse, Sparse]:
        """The described items without a rating, and their features on all items and on them."""
        features = self.data.item_features
        new = np.flatnonzero((self.data.raters == 0) & (row_sizes(features) > 0))
        members = features[:, np.unique(features[new].indices)]
        return new, members, members[new].T
