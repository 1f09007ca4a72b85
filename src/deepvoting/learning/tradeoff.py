"""The loss that tuning minimises: rule loss plus weighted axiom losses."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.axioms import Axiom
from deepvoting.learning.inference import masked_softmax
from deepvoting.learning.network import Network

# The first pull towards doubt, as a share of the axioms' weight, and how evenly it is spread.
_DOUBT = 0.01
_EVENNESS = 3.0


class Inputs(NamedTuple):
    features: Array
    allowed: Array


class Term(NamedTuple):
    """Weighted cases with one number of candidates: the network's inputs, and the loss's facts."""

    inputs: list[Inputs]
    facts: dict[str, Array]
    weights: Array


class Step(NamedTuple):
    taught: list[Term]  # One for each size, with the teacher's lotteries as facts.
    broken: list[list[Term]]  # For each axiom, one for each size.
    axiom_weights: Array


@dataclass(frozen=True)
class TradeOffLoss:
    """A network that is sure of its answers has no gradient left, and learns nothing from near
    misses. So cross-entropy to a nearly even lottery keeps it in doubt at first, and fades away.
    """

    axioms: tuple[Axiom, ...]

    def __call__(self, network: Network, step: Step, done: jax.Array) -> tuple[jax.Array, None]:
        terms = [*step.taught, *(term for each in step.broken for term in each)]
        logits = iter(_run_together(network, [part for term in terms for part in term.inputs]))
        doubt = _DOUBT * step.axiom_weights.sum() * (1 - done) ** 2
        loss = jnp.zeros(())
        for term in step.taught:
            scores, allowed, taught = next(logits), term.inputs[0].allowed, term.facts["lotteries"]
            distance = abs(masked_softmax(scores, allowed) - taught)
            target = allowed * (taught + _EVENNESS / scores.shape[1])
            surprise = -target * jax.nn.log_softmax(jnp.where(allowed, scores, -1e30))
            loss += (term.weights * (distance + doubt * surprise).mean(axis=1)).mean()
        for index, axiom in enumerate(self.axioms):
            for term in step.broken[index]:
                lotteries = [masked_softmax(next(logits), part.allowed) for part in term.inputs]
                violation = jax.nn.relu(axiom.violation(*lotteries, **term.facts))
                loss += step.axiom_weights[index] * (term.weights * violation).mean()
        # Dividing by the weights keeps gradients of one size, whatever the trade-off.
        return loss / (1 + step.axiom_weights.sum()), None


def _run_together(network: Network, inputs: list[Inputs]) -> list[jax.Array]:
    """The logits of each input, from one call for each shape, since each call is compiled."""
    logits: dict[int, jax.Array] = {}
    for shape in dict.fromkeys(part.features.shape[1:] for part in inputs):
        alike = {k: p.features for k, p in enumerate(inputs) if p.features.shape[1:] == shape}
        ends = np.cumsum([len(features) for features in alike.values()])
        results = jnp.split(network(jnp.concatenate(list(alike.values()))), ends[:-1])
        logits |= zip(alike, results, strict=True)
    return [logits[index] for index in range(len(inputs))]
