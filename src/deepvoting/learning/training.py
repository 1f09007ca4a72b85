"""The one training loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

from deepvoting.errors import DeepVotingError
from deepvoting.learning.network import Network

# (network, one step's batch, the share of training done) -> (loss, details for the curriculum)
Objective: TypeAlias = Callable[[Network, Any, jax.Array], tuple[jax.Array, Any]]

# (steps done, steps in all, the mean loss of the latest round)
Progress: TypeAlias = Callable[[int, int, float], None]


class DivergenceError(DeepVotingError):
    """The loss is not a number, or is past the schedule's ceiling."""


class Curriculum(Protocol):
    """Supplies training data a round at a time: arrays with one row for each step."""

    def fresh(self, steps: int, network: Network) -> Any:
        """New data for a round. This runs while the round before it trains, from `network`."""

    def revised(self, fresh: Any, last: Any, details: Any) -> Any:
        """The next round's data, given the last round's and its objective's details."""


@dataclass(frozen=True)
class Schedule:
    """Adam, with a rate that warms up and then falls in a straight line to 0."""

    steps: int
    learning_rate: float
    steps_per_round: int
    clip_norm: float | None = None
    ceiling: float = float("inf")

    def optimizer(self, steps: int) -> Any:
        warm_up = min(100, steps // 2)
        rate = optax.join_schedules(
            [
                optax.linear_schedule(0, self.learning_rate, warm_up),
                optax.linear_schedule(self.learning_rate, 0, steps - warm_up),
            ],
            [warm_up],
        )
        adam = optax.adam(rate, b2=0.99)
        if self.clip_norm is None:
            return adam
        return optax.flatten(optax.chain(optax.clip_by_global_norm(self.clip_norm), adam))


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
    optimizer = schedule.optimizer(steps)

    def step(carry: tuple[Network, Any], inputs: Any) -> tuple[tuple[Network, Any], Any]:
        network, state = carry
        results, gradient = jax.value_and_grad(objective, has_aux=True)(network, *inputs)
        updates, state = optimizer.update(gradient, state, network)
        return (optax.apply_updates(network, updates), state), results

    @jax.jit
    def run_round(carry: tuple[Network, Any], batches: Any, done: int) -> Any:
        return jax.lax.scan(step, carry, (batches, (done + jnp.arange(length)) / steps))

    carry = network, jax.jit(optimizer.init)(network)
    batches = curriculum.fresh(length, network)
    for done in range(length, steps + 1, length):
        carry, (losses, details) = run_round(carry, batches, done - length)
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
