"""Naive Bayes classifiers, whose classes are the ratings."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.recommend.dataset import Cells, Histories
from deepvoting.recommend.limits import MAX_LEARNED, check_size
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    product,
    ratio,
    row_sizes,
    sparse,
    transposed,
)
from deepvoting.recommend.methods.base import Method, Reasons, between, learned, one_of

_MOST_CLASSES = 11
_NEVER = np.float32(1e-30)  # For a chance of 0, so that some class is always left.


class Evidence(NamedTuple):
    """log Pr(r) Pr(features | r) = `constants + slopes @ features`, for each row and class r."""

    constants: Scores  # Rows × classes.
    slopes: Scores  # Rows × classes × features.

    def logs(self, features: Sparse) -> Scores:
        """`(rows, classes, columns)`, given the features of each column."""
        rows, classes, width = self.slopes.shape
        logs = self.slopes.reshape(rows * classes, width) @ features.T
        logs = np.ascontiguousarray(logs).reshape(rows, classes, -1)
        logs += self.constants[..., None]
        return logs


@dataclass(eq=False)
class Bayes(Method):
    """For each user, Pr(r | item) ∝ Pr(r) Π Pr(feature | r), counted from their own ratings.

    Every count is joined by `smoothing` imagined ratings, and 0 gives plain maximum likelihood.
    The prediction is the `mean` or the `mode` of that distribution. More than 11 different ratings
    are first rounded to 11.
    """

    name = "bayes"
    basis = "features"

    smoothing: float = between(0, 1e6, default=20.0)
    predictor: str = one_of("mean", "mode")
    classes: Scores = learned("classes")

    def learn(self, seed: int) -> None:
        self._require_features(of_items=True)
        self.classes = _classes(self.data.ratings.data)

    def estimate(self, histories: Histories) -> Scores:
        logs = self._logs(histories)
        if self.predictor == "mode":
            result = self.classes[logs.argmax(axis=1)]
        else:
            logs -= logs.max(axis=1, keepdims=True)
            # Chances that are lost in rounding anyway would be slow as subnormal numbers.
            chances = np.exp(logs.clip(min=-40, out=logs), out=logs)
            result = self.classes @ chances / chances.sum(axis=1)
        result[self._knows_nothing_of(histories)] = np.nan
        return np.asarray(result)

    def reasons(self, history: Histories, item: int) -> Reasons:
        """A feature speaks for an item as far as it is likelier under the higher ratings."""
        own = self.data.item_features[[item]]
        slopes = self._evidence(history.ratings, self.data.item_features).slopes[0][:, own.indices]
        leanings = (self.classes - self.classes.mean()) @ slopes
        return Reasons("item features", own.indices, own.data * leanings)

    @property
    def width(self) -> int:
        return 4 * len(self.classes) * super().width

    def _logs(self, histories: Histories) -> Scores:
        features = self.data.item_features
        return self._evidence(histories.ratings, features).logs(features)

    def _knows_nothing_of(self, histories: Histories) -> Array:
        return np.asarray(row_sizes(histories.ratings) == 0)

    def _evidence(self, ratings: Sparse, features: Sparse) -> Evidence:
        """One classifier for each row of `ratings`, from the features of the columns it rated."""
        cells, shape = Cells.of(ratings), (ratings.shape[0], len(self.classes))
        groups = cells.users * shape[1] + self._class_of(cells.values)
        members = sparse(
            groups, cells.items, np.ones(len(groups)), (np.prod(shape), ratings.shape[1])
        )
        counts = row_sizes(members).reshape(*shape, 1).astype(np.float32)
        having = product(members, features).reshape(*shape, -1)
        total = counts.sum(axis=1, keepdims=True)
        usual = (having.sum(axis=1, keepdims=True) + 0.5) / (total + 1)
        chances = ratio(having + self.smoothing * usual, counts + self.smoothing, 0)
        present, absent = np.log(chances.clip(min=_NEVER)), np.log((1 - chances).clip(min=_NEVER))
        priors = counts[..., 0] + self.smoothing * self._shares
        priors = np.where(total[:, 0] > 0, priors, self._shares)
        constants = np.log(priors, out=np.full(shape, -1e30, np.float32), where=priors > 0)
        return Evidence(constants + absent.sum(axis=2), present - absent)

    def _class_of(self, values: Array) -> Integers:
        return np.searchsorted((self.classes[1:] + self.classes[:-1]) / 2, values)

    @cached_property
    def _shares(self) -> Scores:
        counts = np.bincount(self._class_of(self.data.ratings.data), minlength=len(self.classes))
        return np.asarray(counts / counts.sum(), np.float32)


@dataclass(eq=False)
class HybridBayes(Bayes):
    """Naive Bayes on the user, the item and the features of both, as far as there are any.

    Pr(r | user, item) ∝ Pr(r | user) Π Pr(item's feature | r, user)
                       × Pr(r | item) Π Pr(user's feature | r, item) / Pr(r)
    """

    name = "bayes_hybrid"
    basis = "ratings"

    def learn(self, seed: int) -> None:
        data = self.data
        self.classes = _classes(data.ratings.data)
        size = data.item_count * len(self.classes) * data.user_features.shape[1]
        check_size("chances", 6 * size, MAX_LEARNED, "give users fewer features")

    def _logs(self, histories: Histories) -> Scores:
        logs, (constants, slopes) = super()._logs(histories), self._of_items
        logs += (histories.features @ slopes).reshape(logs.shape)
        logs += constants
        return logs

    def _knows_nothing_of(self, histories: Histories) -> Array:
        return np.asarray(
            super()._knows_nothing_of(histories) & (row_sizes(histories.features) == 0)
        )

    @cached_property
    def _of_items(self) -> tuple[Scores, Scores]:
        """The items' own classifiers, laid out as a user's logs are."""
        constants, slopes = self._evidence(transposed(self.data.ratings), self.data.user_features)
        constants = constants - np.log(self._shares.clip(min=_NEVER))
        return constants.T.copy(), slopes.T.reshape(slopes.shape[2], constants.size)


def _classes(values: Scores) -> Scores:
    distinct = np.unique(values)
    if len(distinct) <= _MOST_CLASSES:
        return distinct
    middles = (np.arange(_MOST_CLASSES) + 0.5) / _MOST_CLASSES
    return np.unique(np.quantile(values, middles, method="nearest"))
