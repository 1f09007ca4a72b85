"""A fitted method, with the simpler ones that answer where it cannot."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.recommend.dataset import Dataset, Histories
from deepvoting.recommend.features import Labels
from deepvoting.recommend.matrices import Shortlists, row_sizes, with_values
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.methods.baselines import FeatureBiases, Popular


@dataclass(frozen=True, eq=False)
class Model:
    """Works on numbers, and holds the words for them. Each answer comes with its basis."""

    method: Method
    users: Labels
    items: Labels
    histories: Histories  # One for each of `users`: those trained on, then those folded in.

    @property
    def data(self) -> Dataset:
        return self.method.data

    def predict(
        self, histories: Histories, rows: Integers, items: Integers
    ) -> tuple[Floats, Array]:
        """Ratings within the scale, pair by pair. An item never heard of is −1."""
        if self.data.scale is None:
            raise DeepVotingError("a model of purchases predicts no ratings; ask for top lists")
        result = np.full(len(rows), np.nan)
        if self.method.predicts:
            result[items >= 0] = self.method.predict(histories, rows[items >= 0], items[items >= 0])
        is_own = ~np.isnan(result)
        if (left := ~is_own & (items >= 0)).any():
            result[left] = self._biases.predict(histories, rows[left], items[left])
        if (items < 0).any():
            result[items < 0] = self._biases.user_levels(histories)[rows[items < 0]]
        basis = self._basis(histories, rows, items, is_own, "biases")
        return result.clip(*self.data.scale), basis

    def top(
        self, histories: Histories, allowed: Bools | None, count: int
    ) -> tuple[Shortlists, Array]:
        """The method's lists, filled up with what is popular."""
        items, scores = lists = self.method.top(histories, allowed, count)
        items[row_sizes(histories.ratings) + row_sizes(histories.features) == 0] = -1
        is_own = items >= 0
        if len(short := np.flatnonzero(~is_own[:, -1])):
            listed = Shortlists(items[short], scores[short]).as_matrix(self.data.item_count)
            some = histories[short]
            barred = with_values(some.ratings, 1) + with_values(listed, 1)
            more = self.popular.top(replace(some, ratings=barred), allowed, count)
            is_taken = np.arange(count) < (~is_own[short]).sum(axis=1, keepdims=True)
            items[~is_own], scores[~is_own] = more.columns[is_taken], more.scores[is_taken]
        rows = np.arange(len(items))[:, None]
        return lists, self._basis(histories, rows, items, is_own, "popularity")

    @cached_property
    def popular(self) -> Popular:
        return Popular().fit(self.data)

    @cached_property
    def _biases(self) -> FeatureBiases:
        return FeatureBiases().fit(self.data)

    def _basis(
        self, histories: Histories, rows: Integers, items: Integers, is_own: Bools, otherwise: str
    ) -> Array:
        """What each answer rests on. `is_own` marks the method's; `otherwise` is for the rest."""
        is_new_user = (row_sizes(histories.ratings) == 0)[rows]
        is_new_item = (self.data.raters == 0)[items] | (items < 0)
        by_user = is_new_user & (row_sizes(histories.features) > 0)[rows]
        by_item = is_new_item & (row_sizes(self.data.item_features) > 0)[items] & (items >= 0)
        if otherwise == "popularity":
            by_item &= is_own & (self.method.basis != "popularity")
        is_plain = self.method.basis in ("biases", "popularity")
        cases = [by_user | by_item, is_own & (is_plain | ~(is_new_user | is_new_item)), is_own]
        words = np.array(["features", self.method.basis, "biases", otherwise], object)
        return np.asarray(words[np.select(cases, [0, 1, 2], 3)])
