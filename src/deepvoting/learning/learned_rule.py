"""A trained network as a rule."""

import numpy as np

from deepvoting.arrays import Array, Bools, Floats
from deepvoting.embeddings import Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, write_atomically
from deepvoting.learning import inference, storage, walk
from deepvoting.learning.card import Card
from deepvoting.learning.elimination import Elimination
from deepvoting.learning.network import Network
from deepvoting.profile import Profile
from deepvoting.rules import EmbeddingRule, Rule, listed_rule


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
        self.only_size = network.only_size

    @classmethod
    def load(cls, path: PathLike) -> LearnedRule:
        embedding, network, card = storage.read(path)
        teacher = listed_rule(card.teacher) if card.teacher_is_listed else None
        return cls(str(path), embedding, network, card, teacher)

    def save(self, path: PathLike) -> None:
        """Write one safetensors file, which `deepvoting.rule` opens."""
        write_atomically(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        return storage.serialised(self.embedding, self.network, self.card)

    def winning(self, lotteries: Floats) -> Bools:
        """A network gives everyone some chance, so winners have at least half the best one."""
        is_winner: Bools = lotteries >= lotteries.max(axis=-1, keepdims=True) / 2
        return is_winner

    def merits(self, batch: Profile) -> Array | None:
        """A network for one size cannot count again without the winners, so its chances rank."""
        return self.decide_batch(batch).round(12) if self.only_size else None

    def decide_batch(self, batch: Profile) -> Floats:
        if isinstance(self.network, Elimination):
            return self._checked(walk.lotteries(self.network, batch))
        return super().decide_batch(batch)

    def _decide(self, matrices: Array) -> Floats:
        m = matrices.shape[-1]
        if self.only_size not in (None, m):
            raise DeepVotingError(
                f"{self.name} is an mlp for exactly {self.only_size} candidates, not {m}; "
                "the equivariant network takes any number"
            )
        # In double precision, rounding stays far below any difference that a user would read.
        return self._checked(
            inference.lotteries(self.network, matrices, self.card.keeps, np.float64)
        )

    def _checked(self, lotteries: Floats) -> Floats:
        if not np.isfinite(lotteries).all():
            raise DeepVotingError(f"{self.name} gave a probability that is not a number")
        return lotteries
