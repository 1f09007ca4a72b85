"""Biased matrix factorisation."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.kernels import kernel, kernel_helper, spread
from deepvoting.recommend.dataset import Dataset, Histories
from deepvoting.recommend.limits import MAX_LEARNED, check_size
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    parts,
    row_sums,
    transposed,
    with_values,
)
from deepvoting.recommend.methods.base import Method, Reasons, between, learned

_BIAS_VARIANCE = 0.15  # Like all here, in units of the ratings' variance.
_LEAST_NOISE = 0.02
_FOLD_IN_SWEEPS = 8
_FACTORS_TRIED = (3, 6, 12, 32)
_TRIED_UP_TO = 10**6  # Ratings.


class Beliefs(NamedTuple):
    """What is known of the users, or of the items. Column 0 is the bias, the others factors."""

    means: Scores
    variances: Scores
    priors: Scores  # The means before any rating is seen.

    @classmethod
    def blank(cls, rows: int, columns: int) -> Beliefs:
        return cls(*np.zeros((3, rows, columns), np.float32))


@dataclass(eq=False)
class Factorisation(Method):
    """A rating is the mean + the user's bias + the item's bias + the product of their factors.

    It is fitted by alternating least squares in its variational form (Lim and Teh, 2007): each
    number carries its uncertainty, which holds it back where ratings are few. The noise is
    estimated along the way, so no penalty needs tuning to a data set or a scale. `signal` is the
    share of the ratings' variance that the factors are at first allowed.

    Idle factors drown the others where ratings are few. So with `factors` at 0, their number is
    chosen on a validation split, or is 32 beyond a million ratings.
    """

    name = "factorisation"

    factors: int = between(0, 1_000, default=0)
    rounds: int = between(1, 10_000, default=20)
    signal: float = between(1e-6, 1e3, default=0.5)
    features: int = between(0, 1_000, default=50)
    item_means: Scores = learned("items", "columns")
    item_variances: Scores = learned("items", "columns")
    penalties: Scores = learned("columns")
    noise: float = learned()

    def tuned(self, data: Dataset, seed: int) -> Self:
        if self.factors or data.ratings.nnz > _TRIED_UP_TO:
            return replace(self, factors=self.factors or _FACTORS_TRIED[-1])
        rest, held = data.held_out(0.15, seed)

        def squared_error(method: Method) -> float:
            predictions = method.fit(rest, seed).predict(rest.histories, held.users, held.items)
            return float(np.nansum((predictions - held.values) ** 2))

        return min((replace(self, factors=each) for each in _FACTORS_TRIED), key=squared_error)

    def learn(self, seed: int) -> None:
        data, columns = self.data, 1 + self.factors
        size = max(data.user_count, data.item_count) * columns
        check_size("factors in all", size, MAX_LEARNED, "take fewer factors")
        by_user = self._standardised(data.ratings)
        by_item = transposed(by_user)
        users = Beliefs.blank(data.user_count, columns)
        items = Beliefs.blank(data.item_count, columns)
        items.means[:, 1:] = np.random.default_rng(seed).normal(0, 0.1, items.means[:, 1:].shape)
        spreads = np.full(columns, np.sqrt(self.signal / self.factors), np.float32)
        spreads[0], self.noise = _BIAS_VARIANCE, 0.5
        traits = self._traits()
        regression = np.linalg.solve(traits.T @ traits + np.eye(traits.shape[1]), traits.T)
        for _ in range(self.rounds):
            self.penalties = self.noise / spreads
            self._improve(users, by_user, items)
            self.noise = max(self._improve(items, by_item, users) / by_item.nnz, _LEAST_NOISE)
            items.priors[:] = traits @ (regression.astype(np.float32) @ items.means)
        self.item_means, self.item_variances = items.means, items.variances

    def estimate(self, histories: Histories) -> Scores:
        users, items = self._folded_in(histories), self.item_means
        result = users[:, 1:] @ items[:, 1:].T
        result += users[:, :1]
        result += items[:, 0]
        return self._only_where_rated(self._on_the_scale(result), histories)

    def estimate_at(self, histories: Histories, rows: Integers, items: Integers) -> Array:
        p, q = self._folded_in(histories)[rows], self.item_means[items]
        result = self._on_the_scale(p[:, 0] + q[:, 0] + np.vecdot(p[:, 1:], q[:, 1:]))
        return self._only_if_rated(result, histories, rows, items)

    def reasons(self, history: Histories, item: int) -> Reasons:
        """The user's factors are linear in their ratings, so each rating has its own share."""
        ratings, bias = self._standardised(history.ratings), self._folded_in(history)[0, 0]
        rated = self.item_means[ratings.indices]
        doubts = (self.penalties + self.item_variances[ratings.indices].sum(axis=0))[1:]
        precision = rated[:, 1:].T @ rated[:, 1:] + np.diag(doubts)
        pull = rated[:, 1:] @ np.linalg.solve(precision, self.item_means[item, 1:])
        return Reasons("items", ratings.indices, pull * (ratings.data - bias - rated[:, 0]))

    def _traits(self) -> Scores:
        """What an item's prior is regressed on: how often it was rated, and common features."""
        raters, features = self.data.raters, self.data.item_features
        common = np.argsort(-row_sums(features.T), kind="stable")[: self.features]
        traits = np.c_[np.ones(len(raters)), np.log1p(raters), features[:, common].toarray()]
        return np.asarray(traits * (raters > 0)[:, None], np.float32)

    def _folded_in(self, histories: Histories) -> Scores:
        users = Beliefs.blank(len(histories), len(self.penalties))
        ratings = parts(self._standardised(histories.ratings))
        items = self.item_means, self.item_variances
        _descend(*ratings, *users, *items, self.penalties, self.noise, _FOLD_IN_SWEEPS)
        return users.means

    def _improve(self, rows: Beliefs, ratings: Sparse, columns: Beliefs) -> float:
        """One sweep over one side. Returns the expected sum of squared errors."""

        def work(block: slice) -> float:
            cells = ratings.indptr[block.start : block.stop + 1], ratings.indices, ratings.data
            own = rows.means[block], rows.variances[block], rows.priors[block]
            return _descend.compiled(
                *cells, *own, columns.means, columns.variances, self.penalties, self.noise, 1
            )

        return sum(
            spread(work, ratings.shape[0], rows.means.shape[1] * ratings.nnz // len(rows.means))
        )

    def _standardised(self, ratings: Sparse) -> Sparse:
        return with_values(ratings, (ratings.data - self.data.mean) / self.data.deviation)

    def _on_the_scale(self, standardised: Scores) -> Scores:
        standardised *= self.data.deviation
        standardised += self.data.mean
        return standardised


@kernel
def _descend(
    starts: Integers,
    others: Integers,
    ratings: Scores,
    means: Scores,
    variances: Scores,
    priors: Scores,
    other_means: Scores,
    other_variances: Scores,
    penalties: Scores,
    noise: float,
    sweeps: int,
) -> float:
    """Coordinate descent on each row's ridge regression, in time linear in the factors."""
    width, squared_error = len(penalties), 0.0
    squares, doubts = np.empty(width, np.float32), np.empty(width, np.float32)
    for row in range(len(means)):
        start, count, own = starts[row], starts[row + 1] - starts[row], means[row]
        design, errors = np.empty((count, width), np.float32), np.empty(count, np.float32)
        squares[:], doubts[:] = 0, 0
        for t in range(count):
            other, doubt = other_means[others[start + t]], other_variances[others[start + t]]
            errors[t] = ratings[start + t] - other[0]
            for f in range(width):
                design[t, f] = other[f]
                squares[f] += other[f] * other[f]
                doubts[f] += doubt[f]
        squared_error += float(doubts[0])
        design[:, 0], squares[0], doubts[0] = 1, count, 0
        design = np.ascontiguousarray(design.T)
        for f in range(width):
            _subtract(errors, own[f], design[f])
        for _ in range(sweeps):
            for f in range(width):
                penalty = penalties[f] + doubts[f]
                pull = np.dot(design[f], errors) + penalties[f] * priors[row, f] - penalty * own[f]
                step = pull / (squares[f] + penalty)
                own[f] += step
                _subtract(errors, step, design[f])
        squared_error += float(np.dot(errors, errors))
        for f in range(width):
            variances[row, f] = noise / (squares[f] + doubts[f] + penalties[f])
            squared_error += variances[row, f] * (squares[f] + doubts[f]) + own[f] ** 2 * doubts[f]
    return squared_error


@kernel_helper
def _subtract(errors: Scores, times: float, line: Scores) -> None:
    for t in range(len(errors)):
        errors[t] -= times * line[t]
