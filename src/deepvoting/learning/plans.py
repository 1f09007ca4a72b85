"""From what a user asked for to the embedding, network, sizes and steps of a training."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Self

import numpy as np

from deepvoting.cultures import Culture, models
from deepvoting.embeddings import Embedding, subset_plurality, weighted_firsts
from deepvoting.errors import DeepVotingError, check_integer, check_seed
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.card import Card
from deepvoting.learning.elections import nearest_usual_size
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.schedules import Schedule
from deepvoting.limits import MAX_TRAINING_CANDIDATES


@dataclass(frozen=True)
class Request:
    """`deepvoting.learn` documents these. None leaves the choice to the plan."""

    embedding: Embedding | None = None
    network: str | None = None
    culture: Culture | None = None
    candidates: Sequence[int] | None = None
    voters: tuple[int, int] | None = None
    steps: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Plan:
    embedding: Embedding
    network: str
    batch_sizes: dict[int, int]  # From a number of candidates to its elections in each step.
    steps: int
    seed: int

    @classmethod
    def of(cls, request: Request, preferred: Sequence[Embedding]) -> Self:
        """By default, the first `preferred` embedding that the network can read."""
        choices = [*preferred, weighted_firsts, subset_plurality]
        fitting = [
            (embedding, name)
            for embedding in ([request.embedding] if request.embedding else choices)
            for name, design in NETWORKS.items()
            if request.network in (None, name) and design.by_subsets == embedding.by_subsets
        ]
        if not fitting:
            raise DeepVotingError(
                "the elimination network and subset_plurality go together; "
                "name only the network or only the embedding"
            )
        embedding, network = fitting[0]
        design = NETWORKS[network]
        batch_sizes = design.batch_sizes
        sizes = training_sizes(request.candidates, list(batch_sizes), design.most_candidates)
        if sizes != list(batch_sizes):
            batch_sizes = dict.fromkeys(sizes, max(1, sum(batch_sizes.values()) // len(sizes)))
        steps = design.steps if request.steps is None else request.steps
        check_integer("steps", steps, 1, 10**9)
        return cls(embedding, network, batch_sizes, int(steps), check_seed(request.seed))

    @property
    def sizes(self) -> list[int]:
        return list(self.batch_sizes)

    @property
    def usual_size(self) -> int:
        return nearest_usual_size(self.sizes)

    @property
    def schedule(self) -> Schedule:
        design = NETWORKS[self.network]
        return Schedule(self.steps, design.learning_rate, design.steps_per_round, design.clip_norm)

    def student(self, subject: str, neutral: bool, rng: np.random.Generator) -> LearnedRule:
        """An untrained rule."""
        m, embedding = self.sizes[0], self.embedding
        shape = embedding(models.impartial().sample(candidates=m, voters=3)).shape
        if not embedding.by_subsets and shape != (m, m):
            raise DeepVotingError(
                f"a network needs an m × m embedding, but for {m} candidates {embedding.name} "
                f"has shape {shape}"
            )
        kind = NETWORKS[self.network].network_class
        network = kind.untrained(self.sizes, embedding.pairwise, neutral, rng)
        made_by = f"deepvoting {version('deepvoting')}"
        card = Card(subject, False, embedding.name, self.network, made_by)
        return LearnedRule(f"learned {subject}", embedding, network, card)


def training_sizes(
    candidates: Sequence[int] | None, default: list[int], most: int = MAX_TRAINING_CANDIDATES
) -> list[int]:
    if candidates is None:
        return default
    sizes = {check_integer("candidates in training", m, 2, most) for m in candidates}
    check_integer("how many numbers of candidates to train on", len(sizes), 1, 20)
    return sorted(sizes)
