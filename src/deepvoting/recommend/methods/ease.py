"""EASE (Steck, 2019), kept in factored form so that no items × items matrix is ever held."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from deepvoting.arrays import Floats
from deepvoting.kernels import CHUNK_ELEMENTS, spread
from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.limits import MAX_LEARNED, check_size
from deepvoting.recommend.matrices import (
    Scores,
    Sparse,
    per_cell,
    row_norms,
    row_sizes,
    transposed,
)
from deepvoting.recommend.methods.base import Method, Reasons, between, learned

_POWER_STEPS = 2
_STRIP = 32  # Columns multiplied at once, few enough for the other operand to stay in the cache.


@dataclass(eq=False)
class Ease(Method):
    """Regress each item on all others, and score by the user's history.

    With X the users' likes and G = XᵀX, P = (G + penalty + dropout × diag G)⁻¹, and item i speaks
    for item j with the weight −P[i, j] / P[j, j]. A history counts by its liking, so a bad rating
    speaks against similar items.

    A history is trusted more the longer it is, and by half at `caution` times the usual length.
    What is added to G is divided by the trust. So far as it is trusted, scores are divided by the
    item's number of raters to the power `novelty`. So far as not, `prior` × popularity is added.

    Beyond `factors` users or items, G keeps its diagonal and is otherwise replaced by that many
    leading components. At 0 it takes 1,024 of them, or down to 256 as the data grow.
    """

    name = "ease"
    predicts = False
    takes_purchases = True

    penalty: float = between(1e-3, 1e12, default=300.0)
    dropout: float = between(0, 1e6, default=1.5)
    caution: float = between(0, 1e3, default=0.3)
    novelty: float = between(0, 1, default=0.22)
    prior: float = between(0, 1e6, default=0.08)
    levelling: float = between(0, 1, default=0.2)  # A user's row of X is divided by length ** this.
    factors: int = between(0, 10_000, default=0)
    loadings: Scores = learned("items", "rank")  # P is a diagonal minus F (1 + Λ)⁻¹ Fᵀ: this is F,
    spectrum: Scores = learned("rank")  # and this is Λ.
    precisions: Scores = learned("items")  # The diagonal of P.

    def learn(self, seed: int) -> None:
        likes = self.data.likes(self.data.ratings)
        likes.data /= per_cell(likes, self._relative_lengths(likes)) ** self.levelling
        root, diagonal = self._root_of_gram(likes, seed), row_norms(likes.T) ** 2
        left_out = (diagonal - np.vecdot(root, root)).clip(min=0)
        ridge = (self.penalty + self.dropout * diagonal + left_out).astype(np.float32)
        # Woodbury's identity inverts ridge + root rootᵀ at the cost of one small matrix.
        root /= np.sqrt(ridge)[:, None]
        spectrum, rotation = linalg.eigh((root.T @ root).astype(float))
        self.spectrum = spectrum.clip(min=0).astype(np.float32)
        self.loadings = root @ rotation.astype(np.float32) / np.sqrt(ridge)[:, None]
        explained = np.vecdot(self.loadings, self.loadings / (1 + self.spectrum))
        self.precisions = np.maximum(
            1 / ridge - explained, 1 / (ridge + diagonal), dtype=np.float32
        )

    def score(self, histories: Histories) -> Scores:
        liking, trust = self.data.liking(histories.ratings), self._trust(histories)
        filters = 1 / (1 + trust * self.spectrum)
        scores = (liking @ self.loadings * filters) @ self.loadings.T
        scores *= self._gains(trust, slice(None))
        # All popular items go together, and one dislike must not speak against them all.
        lost = -(liking.minimum(0) @ self.loadings * filters) @ self._popular_taste
        scores += (1 - trust) * (self.prior + lost[:, None]) * self.data.popularity
        return self._only_where_rated(scores, histories)

    def reasons(self, history: Histories, item: int) -> Reasons:
        liking, [trust] = self.data.liking(history.ratings), self._trust(history)
        target = self.loadings[item] / (1 + trust * self.spectrum) * self._gains(trust, item)
        shares = liking.data * (self.loadings[liking.indices] @ target)
        return Reasons("items", liking.indices, shares)

    def _trust(self, histories: Histories) -> Scores:
        """A column with a number from 0 to 1 for each user."""
        doubt = (self.caution / self._relative_lengths(histories.ratings)) ** 1.5
        return np.asarray(1 / (1 + doubt[:, None]), np.float32)

    def _gains(self, trust: Scores, items: slice | int) -> Scores:
        plain = 1 / self.precisions[items]
        return np.asarray(plain + trust * (plain * self._rarity[items] - plain))

    @cached_property
    def _popular_taste(self) -> Scores:
        """For each component, the slope of its scores on popularity."""
        popularity = self.data.popularity
        return np.asarray(popularity / self.precisions @ self.loadings / (popularity @ popularity))

    @cached_property
    def _rarity(self) -> Scores:
        """1 for the item of a usual rating, and more for one with fewer raters."""
        raters = self.data.raters
        usual = np.average(raters, weights=raters)
        return np.asarray(((usual + 5) / (raters + 5)) ** self.novelty, np.float32)

    def _relative_lengths(self, ratings: Sparse) -> Floats:
        return np.asarray(row_sizes(ratings).clip(min=1) / self._usual_length)

    @cached_property
    def _usual_length(self) -> float:
        ratings = self.data.ratings
        return float(ratings.nnz / np.count_nonzero(row_sizes(ratings)))

    def _root_of_gram(self, likes: Sparse, seed: int) -> Scores:
        """A matrix R of few columns with R Rᵀ = G, or as near as that many allow."""
        users, items = likes.shape
        affordable = np.clip(min(2e9 / likes.nnz, 2e7 / items), 256, 1_024)
        rank = min(users, items, self.factors or int(affordable))
        is_exact = rank == min(users, items)
        check_size("factors in all", rank * items, MAX_LEARNED, "take fewer factors")
        if is_exact and users <= items:
            return np.asarray(transposed(likes).toarray())
        if is_exact:
            values, vectors = linalg.eigh((likes.T @ likes).toarray().astype(float))
            return np.asarray(vectors * np.sqrt(values.clip(min=0)), np.float32)
        # Subspace iteration, ending in Nyström's approximation G Q (Qᵀ G Q)⁻¹ Qᵀ G.
        image = np.random.default_rng(seed).standard_normal((items, rank), np.float32)
        for step in range(1 + _POWER_STEPS):
            basis = linalg.qr(image, mode="economic", check_finite=False)[0] if step else image
            image = _gram_times(likes, basis)
        values, vectors = linalg.eigh((basis.T @ image).astype(float))
        kept = values > 1e-6 * values.max()
        return np.asarray(image @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32))


def _gram_times(likes: Sparse, dense: Scores) -> Scores:
    def work(strip: slice) -> Scores:
        return np.asarray(likes.T @ (likes @ np.ascontiguousarray(dense[:, strip])))

    return np.hstack(spread(work, dense.shape[1], CHUNK_ELEMENTS // _STRIP))
