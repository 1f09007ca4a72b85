"""The data for tuning: fresh examples of the teacher, and mined cases of each axiom."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import jax
import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.axioms import Axiom
from deepvoting.embeddings import Embedding
from deepvoting.learning import inference
from deepvoting.learning.elections import Elections
from deepvoting.learning.evaluation import rule_loss
from deepvoting.learning.mining import Mine
from deepvoting.learning.network import Network
from deepvoting.learning.tradeoff import Inputs, Step, Term
from deepvoting.profile import Profile
from deepvoting.rules import EmbeddingRule, Rule

# For seven candidates. Larger elections get fewer, and axioms share theirs.
_EXAMPLES_A_STEP = 72
_CASES_A_STEP = 48
_EDITS_A_STEP = 500

# The shares of a budget that count as meeting it.
_LEAST_SPENT, _MOST_SPENT = 0.6, 1.2


@dataclass(frozen=True)
class Syllabus:
    """What a tuning is about, whatever its weights."""

    teacher: Rule
    embedding: Embedding
    keeps: list[str]
    elections: Elections
    sizes: list[int]

    def rule_of(self, network: Network) -> EmbeddingRule:
        """The network as a rule, in the single precision of training."""
        decide = partial(inference.lotteries, network, keeps=self.keeps, dtype=np.float32)
        return EmbeddingRule("the network in training", self.embedding, decide)


@dataclass
class Budget:
    """Scales the axioms' weights so that the rule loss on `probe` comes to `limit`."""

    limit: float
    probe: Profile
    lotteries: Floats
    scale: float = 1.0

    def spent_by(self, rule: Rule) -> float:
        return max(rule_loss(rule(self.probe), self.lotteries), 1e-9) / self.limit

    def adjust(self, spent: float) -> None:
        room = np.clip(-np.log(spent), -0.5, 0.5)
        self.scale = float(np.clip(self.scale * np.exp(0.25 * room), 0.02, 300))


class Drills:
    def __init__(
        self,
        syllabus: Syllabus,
        weights: Mapping[Axiom, float],
        budget: Budget | None,
        rng: np.random.Generator,
    ) -> None:
        self.syllabus, self.budget, self.rng = syllabus, budget, rng
        self._weights: Floats = np.array(list(weights.values()))
        self._mines = [
            [Mine(axiom, m, syllabus.elections, rng) for m in syllabus.sizes] for axiom in weights
        ]
        self._rounds = 0
        self._last_on_budget: tuple[int, Network, Floats] | None = None

    @property
    def weights(self) -> Floats:
        return self._weights * (self.budget.scale if self.budget else 1.0)

    def fresh(self, steps: int, network: Network) -> Step:
        rule = self.syllabus.rule_of(network)
        if self.budget:
            self.budget.adjust(self._check_budget(self.budget, network))
        taught = [self._examples(network, m, steps) for m in self.syllabus.sizes]
        broken = [[self._cases(network, rule, one, steps) for one in each] for each in self._mines]
        whole = Step(taught, broken, np.tile(self.weights, steps))
        by_step: Step = jax.tree.map(lambda a: a.reshape(steps, -1, *a.shape[1:]), whole)
        return by_step

    def revised(self, fresh: Step, last: Step, details: None) -> Step:
        return fresh

    def settled(self, network: Network) -> tuple[Network, Floats]:
        """The network to keep once training has ended on this one, and its weights.

        Where rule loss is steep in the weights it swings around the budget to the very end. So
        this is the last network of the second half that met the budget, if any did.
        """
        if self.budget:
            self._check_budget(self.budget, network)
        if self._last_on_budget and 2 * self._last_on_budget[0] > self._rounds:
            return self._last_on_budget[1:]
        return network, self.weights

    def _check_budget(self, budget: Budget, network: Network) -> float:
        self._rounds += 1
        spent = budget.spent_by(self.syllabus.rule_of(network))
        if _LEAST_SPENT <= spent <= _MOST_SPENT:
            self._last_on_budget = self._rounds, network, self.weights
        return spent

    def _examples(self, network: Network, m: int, steps: int) -> Term:
        """Elections that the kept axioms leave open, weighted by how common those are."""
        syllabus, drawn_for_each = self.syllabus, 3 if self.syllabus.keeps else 1
        size = steps * _scaled(_EXAMPLES_A_STEP / drawn_for_each, m)
        batch = syllabus.elections.draw(m, size * drawn_for_each, self.rng)
        matrices = syllabus.embedding(batch)
        is_open = inference.allowed(matrices, syllabus.keeps).sum(axis=1) > 1
        rows = np.resize(np.flatnonzero(is_open), size)
        return Term(
            [self._inputs(network, matrices[rows])],
            {"lotteries": syllabus.teacher(batch[rows])},
            np.full(size, is_open.mean() / len(syllabus.sizes)),
        )

    def _cases(self, network: Network, rule: EmbeddingRule, mine: Mine, steps: int) -> Term:
        mine.dig(rule, steps * _scaled(_EDITS_A_STEP / len(self._mines), mine.m))
        finds = mine.draw(steps * _scaled(_CASES_A_STEP / len(self._mines), mine.m))
        inputs = [self._inputs(network, matrices) for matrices in finds.matrices]
        return Term(inputs, finds.facts, finds.weights / len(self.syllabus.sizes))

    def _inputs(self, network: Network, matrices: Array) -> Inputs:
        allowed = inference.allowed(matrices, self.syllabus.keeps)
        return Inputs(network.features(matrices, np.float32), allowed)


def _scaled(count: float, m: int) -> int:
    """Work goes mostly to seven candidates: fewer are easier, and more are dearer."""
    return max(8, round(count * min(m / 7, 7 / m) ** 2))
