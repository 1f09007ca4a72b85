"""Collaborative filtering by the nearest users, or the nearest items."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import ClassVar, Literal

import numpy as np

from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.limits import MAX_LEARNED, check_size
from deepvoting.recommend.matrices import (
    Scores,
    Shortlists,
    Sparse,
    in_blocks,
    joined,
    per_cell,
    product,
    ratio,
    row_sizes,
    row_sums,
    transposed,
    with_values,
)
from deepvoting.recommend.methods.base import Method, Reasons, between, learned, one_of
from deepvoting.recommend.methods.baselines import Baseline
from deepvoting.recommend.similarity import Index, Measure

type Term = Literal["one", "rating", "deviation", "liking"]


@dataclass(eq=False)
class Neighbours(Method, ABC):
    """Take the `neighbours` nearest rows above `threshold`, and of those the ones with a rating.

    With similarities s, their ratings r, and c for what a rating is centred on:

    mean:     Σ r / Σ 1
    weighted: Σ s r / Σ s
    centred:  c + Σ s (r − c) / (Σ s + damping)

    Under the cosine, and for purchases, lists are sorted by Σ s × liking.
    """

    takes_purchases = True
    of_items: ClassVar[bool]

    similarity: str = one_of("pearson", "cosine")
    predictor: str = one_of("centred", "weighted", "mean")
    centre: str = one_of("baseline", "mean")
    neighbours: int = between(1, 10**6, default=100)
    threshold: float = between(0, 1, default=0.0)  # Negative weights would make Σ s vanish.
    shrinkage: float = between(0, 1e6, default=100.0)
    damping: float = between(0, 1e6, default=0.2)
    features: float = between(0, 1, default=0.0)
    baseline: Baseline | None = learned()

    def learn(self, seed: int) -> None:
        data = self.data
        if self.features:
            self._require_features(self.of_items)
        self.baseline = Baseline().fit(data) if data.scale and self.centre == "baseline" else None

    def measure(self, of_items: bool) -> Measure:
        return Measure(self._kind, self.shrinkage, self.features * (of_items == self.of_items))

    def compared(self, ratings: Sparse, of_items: bool) -> Sparse:
        if self._kind == "cosine":
            return super().compared(ratings, of_items)
        deviations = self._deviations(ratings, of_items)
        deviations.data /= self.data.deviation
        deviations.data[abs(deviations.data) < 1e-5] = 0  # Rounding is no opinion.
        return transposed(deviations) if of_items else deviations

    def estimate(self, histories: Histories) -> Scores:
        weights = self._weights(histories)
        if self.predictor == "mean":
            weights = with_values(weights, 1)
        total_weight = self._pooled(weights, self._terms(histories, "one"))
        if self.predictor != "centred":
            return ratio(self._pooled(weights, self._terms(histories, "rating")), total_weight)
        result = self._pooled(weights, self._terms(histories, "deviation"))
        result /= np.where(total_weight > 0, total_weight + self.damping, np.nan)
        by_user, by_item = self._centres(histories.ratings, self.of_items)
        result += by_user[:, None]
        result += by_item
        return result

    def score(self, histories: Histories) -> Scores:
        if self._kind == "pearson":
            return self.estimate(histories)
        support = self._pooled(self._weights(histories), self._terms(histories, "liking"))
        return np.where(support == 0, np.nan, support)

    @property
    def _kind(self) -> str:
        return self.similarity if self.data.scale else "cosine"

    @property
    def _listed_by(self) -> Term:
        return "deviation" if self._kind == "pearson" else "liking"

    @abstractmethod
    def _weights(self, histories: Histories) -> Sparse:
        """The similarities of the neighbours that bear on these users."""

    @abstractmethod
    def _terms(self, histories: Histories, term: Term) -> Sparse:
        """The ratings that bear on these users, each turned into `term`."""

    @abstractmethod
    def _pooled(self, weights: Sparse, terms: Sparse) -> Scores:
        """Σ weight × term over the neighbours, for each user and item."""

    def _as(self, term: Term, ratings: Sparse) -> Sparse:
        if term == "deviation":
            return self._deviations(ratings, self.of_items)
        if term == "liking":
            return self.data.liking(ratings)
        return with_values(ratings, 1) if term == "one" else ratings

    def _centres(self, ratings: Sparse, of_items: bool) -> tuple[Scores, Scores]:
        """What a rating is centred on, as the sum of a user's part and an item's."""
        users, items = ratings.shape
        if self.baseline:
            return self.baseline.user_biases(ratings), self.baseline.item_levels
        if of_items:
            return np.zeros(users, np.float32), self._item_means
        means = ratio(row_sums(ratings), row_sizes(ratings), self.data.mean)
        return means, np.zeros(items, np.float32)

    def _deviations(self, ratings: Sparse, of_items: bool) -> Sparse:
        by_user, by_item = self._centres(ratings, of_items)
        centres = per_cell(ratings, by_user) + by_item[ratings.indices]
        return with_values(ratings, ratings.data - centres)

    @cached_property
    def _item_means(self) -> Scores:
        return ratio(row_sums(self.data.ratings.T), self.data.raters, self.data.mean)


@dataclass(eq=False)
class UserBased(Neighbours):
    """By the ratings of the users who are most like the user."""

    name = "user"
    of_items = False

    def reasons(self, history: Histories, item: int) -> Reasons:
        nearest = self._weights(history)
        terms = self._terms(history, self._listed_by)[nearest.indices][:, [item]].toarray()[:, 0]
        return Reasons("users", nearest.indices, nearest.data * terms)

    def _weights(self, histories: Histories) -> Sparse:
        rows = self.compared(histories.ratings, of_items=False), histories.features
        nearest = self._index.nearest(*rows, histories.known, self.neighbours, self.threshold)
        return nearest.as_matrix(self.data.user_count)

    def _terms(self, histories: Histories, term: Term) -> Sparse:
        return self._training_terms(term)

    def _pooled(self, weights: Sparse, terms: Sparse) -> Scores:
        return product(weights, terms)

    @cached_property
    def _index(self) -> Index:
        rows = self.compared(self.data.ratings, of_items=False)
        return Index(self.measure(self.of_items), rows, self.data.user_features)

    @cached_property
    def _training_terms(self) -> Callable[[Term], Sparse]:
        return cache(partial(self._as, ratings=self.data.ratings))

    @property
    def width(self) -> int:
        return max(super().width, self.data.user_count)


@dataclass(eq=False)
class ItemBased(Neighbours):
    """By the user's ratings of the items that are most like the item."""

    name = "item"
    of_items = True

    neighbour_of: Sparse = learned("items", "items")  # Row i: the items that have i as neighbour.

    def learn(self, seed: int) -> None:
        super().learn(seed)
        items, features = self.data.item_count, self.data.item_features
        pairs = items * min(items, self.neighbours)
        check_size("similarities", pairs, MAX_LEARNED, "take fewer neighbours")
        rows = self.compared(self.data.ratings, of_items=True)
        index, selves = Index(self.measure(self.of_items), rows, features), np.arange(items)

        def nearest(block: slice) -> Shortlists:
            asked = rows[block], features[block], selves[block]
            return index.nearest(*asked, self.neighbours, self.threshold)

        self.neighbour_of = transposed(joined(in_blocks(nearest, items, items)).as_matrix(items))

    def reasons(self, history: Histories, item: int) -> Reasons:
        terms = self._terms(history, self._listed_by)
        similarities = self.neighbour_of[terms.indices][:, [item]].toarray()[:, 0]
        return Reasons("items", terms.indices, similarities * terms.data)

    def _weights(self, histories: Histories) -> Sparse:
        return self.neighbour_of

    def _terms(self, histories: Histories, term: Term) -> Sparse:
        return self._as(term, histories.ratings)

    def _pooled(self, weights: Sparse, terms: Sparse) -> Scores:
        return product(terms, weights)
