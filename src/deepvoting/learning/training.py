"""The one training loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import jax
import numpy as np

from deepvoting.errors import DeepVotingError
from deepvoting.learning.network import Network
from deepvoting.learning.schedules import Schedule

# (network, one step's batch, the share of training done) -> (loss, details for the curriculum)
type Objective = Callable[[Network, Any, jax.Array], tuple[jax.Array, Any]]

# (steps done, steps in all, the mean loss of the latest round)
type Progress = Callable[[int, int, float], None]


class DivergenceError(DeepVotingError):
    """The loss is not a number, or is past the schedule's ceiling."""


class Curriculum(Protocol):
    """Supplies training data a round at a time: arrays with one row for each step."""

    def fresh(self, steps: int, network: Network) -> Any:
        """New data for a round. This runs while the round before it trains, from `network`."""

    def revised(self, fresh: Any, last: Any, details: Any) -> Any:
        """The next round's data, given the last round's and its objective's details."""


@dataclass
class Epochs:
    """Fixed sets of examples, shuffled anew for each pass. A step has a batch from each set."""

    sets: Sequence[Any]  # Each is a tuple of arrays, with a row for each example.
    batch_sizes: Sequence[int]
    rng: np.random.Generator

    def fresh(self, steps: int, network: Network) -> list[Any]:
        return [self._dealt(*each, steps) for each in zip(self.sets, self.batch_sizes, strict=True)]

    def _dealt(self, examples: Any, batch_size: int, steps: int) -> Any:
        size, needed = len(jax.tree.leaves(examples)[0]), steps * batch_size
        order = np.concatenate([self.rng.permutation(size) for _ in range(-(-needed // size))])
        rows = order[:needed].reshape(steps, batch_size)
        return jax.tree.map(lambda array: array.take(rows, axis=0), examples)

    def revised(self, fresh: Any, last: Any, details: Any) -> Any:
        return fresh


def train(
    network: Network,
    objective: Objective,
    curriculum: Curriculum,
    schedule: Schedule,
    progress: Progress | None = None,
) -> Network:
    """Minimise `objective`. The steps are rounded up to whole rounds, each one compiled call."""
    length = min(schedule.steps_per_round, schedule.steps)
    steps = -(-schedule.steps // length) * length
    direction = schedule.direction

    def step(carry: tuple[Network, Any], inputs: Any) -> tuple[tuple[Network, Any], Any]:
        (network, state), (batch, done, rate) = carry, inputs
        results, gradient = jax.value_and_grad(objective, has_aux=True)(network, batch, done)
        updates, state = direction.update(gradient, state)
        network = jax.tree.map(lambda weights, update: weights - rate * update, network, updates)
        return (network, state), results

    @jax.jit
    def run_round(carry: tuple[Network, Any], *inputs: Any) -> Any:
        return jax.lax.scan(step, carry, inputs, unroll=schedule.unroll)

    carry = network, jax.jit(direction.init)(network)
    batches = curriculum.fresh(length, network)
    for done in range(length, steps + 1, length):
        coming = np.arange(done - length, done)
        rates = schedule.learning_rate * schedule.pace(coming, steps, network)
        carry, (losses, details) = run_round(carry, batches, coming / steps, rates)
        if done < steps:
            fresh = curriculum.fresh(length, network)
            batches = curriculum.revised(fresh, batches, jax.device_get(details))
        loss = float(np.asarray(losses).mean())
        if not abs(loss) < schedule.ceiling:
            raise DivergenceError(f"training stopped by step {done:,}: the loss is {loss}")
        network = carry[0]
        if progress:
            progress(done, steps, loss)
    return network
