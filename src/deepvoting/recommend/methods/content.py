"""Content-based filtering by a profile of the user's tastes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    product,
    ratio,
    row_norms,
    row_sizes,
    with_values,
)
from deepvoting.recommend.methods.base import Method, Reasons
from deepvoting.recommend.similarity import Measure


@dataclass(eq=False)
class Content(Method):
    """List by the cosine between the item's features and the user's profile.

    The profile holds, for each feature, the user's mean rating of the items that have it, as a
    share of the top rating. For purchases it holds the share of them that have the feature.
    A prediction is the mean of the profile over the item's features.
    """

    name = "content"
    basis = "features"
    takes_purchases = True

    def learn(self, seed: int) -> None:
        self._require_features(of_items=True)

    def profiles(self, ratings: Sparse) -> Scores:
        """`(users, features)`, with NaN for a feature that none of the user's items has."""
        features = self.data.item_features
        counts = product(with_values(ratings, 1), features)
        if self.data.scale is None:
            return ratio(counts, row_sizes(ratings)[:, None])
        zero, span = self._range
        return ratio(product(with_values(ratings, (ratings.data - zero) / span), features), counts)

    def estimate(self, histories: Histories) -> Scores:
        profiles, (zero, span) = self.profiles(histories.ratings), self._range
        is_known = np.isfinite(profiles).astype(np.float32)
        features = self.data.item_features.T
        return zero + span * ratio(np.nan_to_num(profiles) @ features, is_known @ features)

    def score(self, histories: Histories) -> Scores:
        profiles = np.nan_to_num(self.profiles(histories.ratings))
        profiles = ratio(profiles, np.linalg.norm(profiles, axis=1, keepdims=True))
        return ratio(profiles @ self.data.item_features.T, self._item_norms)

    def reasons(self, history: Histories, item: int) -> Reasons:
        own, profile = self.data.item_features[[item]], self.profiles(history.ratings)[0]
        return Reasons("item features", own.indices, own.data * np.nan_to_num(profile[own.indices]))

    def measure(self, of_items: bool) -> Measure:
        return Measure(features=float(of_items))

    @property
    def _range(self) -> tuple[float, float]:
        """The rating that counts as 0, and how far above it the top one is."""
        low, high = self.data.scale or (0, 1)
        return min(low, 0), high - min(low, 0) or 1

    @cached_property
    def _item_norms(self) -> Scores:
        return row_norms(self.data.item_features).astype(np.float32)
