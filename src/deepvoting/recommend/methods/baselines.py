"""The simple methods that others build on, and that answer when others cannot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.linalg import lsqr

from deepvoting.arrays import Array, Integers
from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    per_cell,
    product,
    ratio,
    row_sizes,
    row_sums,
    rows_divided,
    transposed,
    with_values,
)
from deepvoting.recommend.methods.base import Method, Reasons, between, learned

_ROUNDS = 6


@dataclass(eq=False)
class Baseline(Method):
    """The mean rating, plus a bias for the user and one for the item.

    A bias is shrunk as if it had `damping` more ratings at the mean.
    """

    name = "baseline"
    basis = "biases"

    damping: float = between(0, 1e6, default=5.0)
    item_levels: Scores = learned("items")  # The mean plus the item's bias.

    def learn(self, seed: int) -> None:
        data = self.data
        rated, centred = with_values(data.ratings, 1), data.ratings.data - data.mean
        centred = with_values(data.ratings, centred)
        user_totals, item_totals = row_sums(centred), row_sums(centred.T)
        users = np.zeros(data.user_count, np.float32)
        for _ in range(_ROUNDS):
            items = ratio(item_totals - rated.T @ users, data.raters + self.damping, 0)
            users = ratio(user_totals - rated @ items, row_sizes(rated) + self.damping, 0)
        self.item_levels = items + np.float32(data.mean)

    def user_biases(self, ratings: Sparse) -> Scores:
        excess = with_values(ratings, ratings.data - self.item_levels[ratings.indices])
        return ratio(row_sums(excess), row_sizes(ratings) + self.damping, 0)

    def residuals(self, ratings: Sparse) -> Sparse:
        expected = per_cell(ratings, self.user_biases(ratings)) + self.item_levels[ratings.indices]
        return with_values(ratings, ratings.data - expected)

    def estimate(self, histories: Histories) -> Scores:
        return self.user_biases(histories.ratings)[:, None] + self.item_levels

    def estimate_at(self, histories: Histories, rows: Integers, items: Integers) -> Array:
        return np.asarray(self.user_biases(histories.ratings)[rows] + self.item_levels[items])


@dataclass(eq=False)
class FeatureBiases(Method):
    """The baseline, plus a bias for each feature: overall, for this user, and for this item.

    It answers for a new item by what the user made of its features, and for a new user by what
    those with the same features made of the item.
    """

    name = "features"
    basis = "features"

    damping: float = between(1e-3, 1e6, default=5.0)
    baseline: Baseline = learned()
    item_offsets: Scores = learned("items")
    user_effects: Scores = learned("user features")
    appeal: Sparse = learned("user features", "items")

    def learn(self, seed: int) -> None:
        data = self.data
        self.baseline = Baseline(self.damping).fit(data)
        biases = self.baseline.item_levels - data.mean
        effects = self._effects(data.item_features, biases, data.raters)
        self.item_offsets = self._unsettled(data.raters) * (data.item_features @ effects)
        biases = self.baseline.user_biases(data.ratings)
        self.user_effects = self._effects(data.user_features, biases, row_sizes(data.ratings))
        residuals = transposed(self.baseline.residuals(data.ratings))
        self.appeal = transposed(self._tastes(residuals, data.user_features))

    def estimate(self, histories: Histories) -> Scores:
        ratings, features = histories.ratings, histories.features
        by_item = self.baseline.item_levels + self.item_offsets - np.float32(self.data.mean)
        result = self.user_levels(histories)[:, None] + by_item
        tastes = self._tastes(self.baseline.residuals(ratings), self.data.item_features)
        result += product(tastes, self._item_shares)
        result += product(shares(features), self.appeal)
        return result

    def user_levels(self, histories: Histories) -> Scores:
        """What each user would give to an item of which nothing is known."""
        offsets = self._unsettled(row_sizes(histories.ratings)) * (
            histories.features @ self.user_effects
        )
        return np.asarray(self.data.mean + self.baseline.user_biases(histories.ratings) + offsets)

    def reasons(self, history: Histories, item: int) -> Reasons:
        features = self.data.item_features
        tastes = self._tastes(self.baseline.residuals(history.ratings), features).toarray()[0]
        own = features[[item]]
        return Reasons("item features", own.indices, own.data * tastes[own.indices])

    def _unsettled(self, counts: Integers) -> Scores:
        """The part of a bias that shrinking took away, and that features may fill."""
        return (self.damping / (counts + self.damping)).astype(np.float32)

    def _effects(self, features: Sparse, biases: Array, counts: Integers) -> Scores:
        """A ridge regression of the biases, as they were before shrinking, on the features."""
        trust = np.sqrt(1 - self._unsettled(counts))
        weighted = with_values(features, features.data * per_cell(features, trust))
        if not weighted.data.any():
            return np.zeros(features.shape[1], np.float32)
        targets = ratio(biases, trust, 0) / self.data.deviation
        effects = lsqr(weighted.astype(float), targets, damp=np.sqrt(self.damping))[0]
        return np.asarray(effects * self.data.deviation, np.float32)

    def _tastes(self, residuals: Sparse, features: Sparse) -> Sparse:
        """Each row's shrunk mean residual over the columns that have each feature."""
        counts = with_values(residuals, 1) @ features
        return (residuals @ features).multiply(
            with_values(counts, 1 / (counts.data + self.damping))
        )

    @cached_property
    def _item_shares(self) -> Sparse:
        return transposed(shares(self.data.item_features))


@dataclass(eq=False)
class Popular(Method):
    """What is liked most: by everyone, or by the users who share the user's features.

    Each feature's users are joined by `damping` average ones.
    """

    name = "popular"
    basis = "popularity"
    predicts = False
    takes_purchases = True

    damping: float = between(1e-3, 1e12, default=20.0)
    by_feature: Sparse = learned("user features", "items")
    feature_users: Scores = learned("user features")

    def learn(self, seed: int) -> None:
        data = self.data
        likes, is_active = data.likes(data.ratings), row_sizes(data.ratings) > 0
        self.by_feature = transposed(data.user_features) @ likes
        self.feature_users = data.user_features.T @ is_active.astype(np.float32)

    def score(self, histories: Histories) -> Scores:
        weights = shares(histories.features)
        if not weights.nnz:
            return np.tile(self.data.popularity, (len(histories), 1))
        weights.data /= self.feature_users[weights.indices] + self.damping
        rest = 1 - weights @ self.feature_users
        return np.asarray(product(weights, self.by_feature) + rest[:, None] * self.data.popularity)

    def reasons(self, history: Histories, item: int) -> Reasons:
        own = history.features.indices
        likes = self.by_feature[own][:, [item]].toarray()[:, 0]
        return Reasons(
            "user features", own, likes - self.feature_users[own] * self.data.popularity[item]
        )


def shares(features: Sparse) -> Sparse:
    """Each row's features as weights that add up to 1."""
    return rows_divided(features, row_sums(features))
