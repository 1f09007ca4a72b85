"""A trained network as a rule."""

import jax
import numpy as np

from deepvoting.arrays import Array, Bools, Floats
from deepvoting.embeddings import Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.learning import storage
from deepvoting.learning.card import Card
from deepvoting.learning.network import Network
from deepvoting.rules import RULES, EmbeddingRule, Rule

# Cells of embeddings in one call of a network. A fixed size is compiled once, and fits the cache.
_BLOCK_CELLS = 4096


class LearnedRule(EmbeddingRule):
    """An embedding, a network over it, and a card that says how it was trained."""

    def __init__(
        self,
        name: str,
        embedding: Embedding,
        network: Network,
        card: Card,
        teacher: Rule | None = None,
    ) -> None:
        super().__init__(name, embedding, self._decide, f"learned from {card.teacher}")
        self.network, self.card, self.teacher = network, card, teacher

    @classmethod
    def load(cls, path: PathLike) -> "LearnedRule":
        embedding, network, card = storage.read(path)
        teacher = RULES.get(card.teacher) if card.teacher_is_listed else None
        return cls(str(path), embedding, network, card, teacher)

    def save(self, path: PathLike) -> None:
        """Write one safetensors file, which `deepvoting.rule` opens."""
        storage.write(path, self.embedding, self.network, self.card)

    def winning(self, lotteries: Floats) -> Bools:
        """A network gives everyone some chance, so winners have at least half the best one."""
        is_winner: Bools = lotteries >= lotteries.max(axis=-1, keepdims=True) / 2
        return is_winner

    def _decide(self, matrices: Array) -> Floats:
        elections, m, _ = matrices.shape
        if self.network.only_size not in (None, m):
            raise DeepVotingError(
                f"{self.name} is an mlp for exactly {self.network.only_size} candidates, not {m}; "
                "the equivariant network takes any number"
            )
        size = 1 if elections == 1 else max(1, _BLOCK_CELLS // m**2)
        lotteries = np.empty((elections, m))
        # In double precision, rounding stays far below any difference that a user would read.
        with jax.enable_x64(True):
            for start in range(0, elections, size):
                block = matrices.take(np.arange(start, start + size), axis=0, mode="clip")
                result = _lotteries(self.network, self.network.features(block, np.float64))
                lotteries[start : start + size] = np.asarray(result)[: elections - start]
        if not np.isfinite(lotteries).all():
            raise DeepVotingError(f"{self.name} gave a probability that is not a number")
        return lotteries


@jax.jit
def _lotteries(network: Network, features: jax.Array) -> jax.Array:
    return jax.nn.softmax(jax.tree.map(lambda w: w.astype(features.dtype), network)(features))
