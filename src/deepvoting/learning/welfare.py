"""Learning to pick, from rankings alone, the candidate whom the voters' utilities favour."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.cultures import models
from deepvoting.embeddings import weighted_firsts
from deepvoting.errors import DeepVotingError
from deepvoting.learning.card import Regret
from deepvoting.learning.elections import Elections
from deepvoting.learning.goals import Welfare
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.network import Network
from deepvoting.learning.plans import Plan, Request
from deepvoting.learning.training import Progress, train
from deepvoting.profile import Profile
from deepvoting.rules import BASIC_RULES, EXACT_RULES, Rule

_ELECTIONS = Elections(models.spatial(), voters=(3, 60), crowds=0.0, easy=1.0)
_TESTED_PROFILES = 20_000

# Cross-entropy to the best candidate trains quickly. The regret itself then makes the rule decide.
_REGRET_FROM = 0.7
_REGRET_WEIGHT = 50.0


class _Stakes(NamedTuple):
    features: Array
    regrets: Array


def learn_welfare(goal: Welfare, request: Request, progress: Progress | None) -> LearnedRule:
    plan = Plan.of(request, [weighted_firsts])
    elections = _ELECTIONS.narrowed(request.culture or _ELECTIONS.culture, request.voters)
    if elections.culture.distances is None:
        raise DeepVotingError(
            f"welfare needs voters' utilities, and {elections.culture.name} has none; "
            "use one spatial culture, with complete ballots"
        )
    rng, testing_rng = np.random.default_rng(plan.seed).spawn(2)
    rule = plan.student(goal.name, True, rng)
    town = _Town(goal, plan, elections, rng)
    rule.network = train(rule.network, _loss, town, plan.schedule, progress)

    m, n = plan.usual_size, request.voters[1] if request.voters else 29
    batch, regrets = replace(
        town, elections=replace(elections, voters=(n, n)), rng=testing_rng
    ).draw(m, _TESTED_PROFILES)

    def judged(contender: Rule) -> Regret:
        lotteries = contender(batch)
        best = float((lotteries * (regrets == 0)).sum(axis=1).mean())
        return Regret(contender.name, float((lotteries * regrets).sum(axis=1).mean()), best)

    rule.card = replace(
        rule.card,
        training=elections.record(plan.sizes, plan.steps, plan.seed),
        regrets=list(map(judged, [rule, *(EXACT_RULES if m <= 12 else BASIC_RULES)])),
        regrets_on=f"{len(batch):,} profiles from {elections.culture.name}, m={m}, n={n}",
    )
    return rule


@dataclass
class _Town:
    """Fresh voters and candidates for every step."""

    goal: Welfare
    plan: Plan
    elections: Elections
    rng: np.random.Generator

    def draw(self, m: int, size: int) -> tuple[Profile, Floats]:
        """Ballots, and how much farther from the voters each candidate is than the best one."""
        assert self.elections.culture.distances
        distances = self.elections.culture.distances(self.rng, (size, self.elections.voters[1], m))
        counts = self.elections.turnouts(size, self.rng)
        felt = distances * counts[..., None]
        costs = felt.max(axis=1) if self.goal.worst_off else felt.sum(axis=1)
        batch = Profile.from_orders(distances.argsort(), counts)
        return batch, costs / costs.min(axis=1, keepdims=True) - 1

    def fresh(self, steps: int, network: Network) -> list[_Stakes]:
        parts = []
        for m, size in self.plan.batch_sizes.items():
            batch, regrets = self.draw(m, steps * size)
            features = network.features(self.plan.embedding(batch), np.float32)
            parts.append(
                _Stakes(*(a.reshape(steps, size, *a.shape[1:]) for a in (features, regrets)))
            )
        return parts

    def revised(self, fresh: list[_Stakes], last: list[_Stakes], details: None) -> list[_Stakes]:
        return fresh


def _loss(network: Network, batch: list[_Stakes], done: jax.Array) -> tuple[jax.Array, None]:
    losses = []
    for features, regrets in batch:
        log_guess = jax.nn.log_softmax(network(jnp.asarray(features)))
        surprise = -log_guess * (regrets == 0)
        regret = _REGRET_WEIGHT * jnp.exp(log_guess) * regrets.clip(max=1)
        losses.append(jnp.where(done < _REGRET_FROM, surprise, regret).sum(axis=1))
    return jnp.concatenate(losses).mean(), None
