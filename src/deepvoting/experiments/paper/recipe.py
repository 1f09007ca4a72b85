"""The paper's own training and retraining, with the errata that docs/paper.md lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.axioms.base import Search, Tensor
from deepvoting.axioms.participation import participation
from deepvoting.cultures import models
from deepvoting.embeddings import Embedding
from deepvoting.experiments.outcomes import Outcome, Row, Trial
from deepvoting.learning.elections import Elections
from deepvoting.learning.imitation import Lesson
from deepvoting.learning.learn import blank_student
from deepvoting.learning.network import Network
from deepvoting.learning.plans import Plan, Request
from deepvoting.learning.schedules import Plateau, Schedule
from deepvoting.learning.training import Epochs, Objective, train
from deepvoting.profile import Profile
from deepvoting.rules import Rule

_M = 7
_TRAINING = Elections(models.impartial(), voters=(29, 29), crowds=0.0, easy=1.0)
_RETRAINING = replace(_TRAINING, voters=(9, 9))
_BATCH = 32
_RATE, _LEAST_RATE, _PATIENCE = 1e-3, 1e-6, 10
_VALIDATION_PROFILES = 2_000  # The paper gives no number for this one.
_RETRAINING_PROFILES, _RETRAINING_VALIDATION_PROFILES = 900, 100

_TABLE_4 = Trial(voters=(9, 9), profiles=1_000)
_TABLE_5 = Trial(voters=(9, 9), profiles=160)


def _gain_by_voting(p: Tensor, q: Tensor, **facts: Tensor) -> Tensor:
    return participation.violation(q, p, **facts)


# Definition 13 has the two lotteries swapped.
as_printed = replace(participation, name="participation_as_printed", violation=_gain_by_voting)


class _Abstentions(NamedTuple):
    """Elections, and each again without each of its voters."""

    cast: Lesson
    features: Array
    ballots: Array


def follow(
    teacher: Rule,
    embedding: Embedding,
    profiles: int,
    epochs: int,
    retraining_epochs: int,
    seed: int,
    tests: Sequence[Trial],
) -> Outcome:
    """Train the paper's network, and then retrain it for participation if given epochs for that."""
    rng, retraining_rng = np.random.default_rng(seed).spawn(2)
    rule = blank_student(teacher, Plan.of(Request(embedding, "mlp"), []), _TRAINING, rng)

    def examples(batch: Profile) -> Lesson:
        features = rule.network.features(embedding(batch), np.float32)
        return Lesson(features, teacher(batch).astype(np.float32))

    def abstentions(size: int) -> _Abstentions:
        batch = _RETRAINING.draw(_M, size, retraining_rng)
        (cases,) = participation.cases(batch, Search())
        matrices = cases.edits[0].embed(embedding, batch, cases.election)
        features = rule.network.features(matrices, np.float32).reshape(size, -1, _M, _M)
        return _Abstentions(examples(batch), features, cases.facts["ballot"].reshape(size, -1, _M))

    def judged(stage: str, subject: Rule, trial: Trial) -> list[Row]:
        rows = trial.rows(subject, teacher, seed, [participation, as_printed])
        return [{"stage": stage} | row for row in rows]

    held_out, data = (
        examples(_TRAINING.draw(_M, size, rng)) for size in (_VALIDATION_PROFILES, profiles)
    )
    rule.network, curves = _fit(rule.network, _imitation, data, held_out, epochs, rng)
    record = _TRAINING.record([_M], epochs * (profiles // _BATCH), seed)
    rule.card = replace(rule.card, training=record)
    model = rule.to_bytes()
    rows = [{"stage": "trained"} | row for test in tests for row in test.rows(rule, teacher, seed)]
    rows += judged("before", rule, _TABLE_4) + judged("exact", teacher, _TABLE_4)
    if retraining_epochs:
        pairs, checks = map(abstentions, (_RETRAINING_PROFILES, _RETRAINING_VALIDATION_PROFILES))
        rule.network, more = _fit(
            rule.network, _combined, pairs, checks, retraining_epochs, retraining_rng
        )
        curves |= {f"retraining_{name}": curve for name, curve in more.items()}
        rows += judged("retrained", rule, _TABLE_5) + judged("exact", teacher, _TABLE_5)
    return Outcome(rows, curves, model)


def _fit(
    network: Network,
    objective: Objective,
    data: Lesson | _Abstentions,
    held_out: Lesson | _Abstentions,
    epochs: int,
    rng: np.random.Generator,
) -> tuple[Network, dict[str, list[float]]]:
    """The trained network, and each held-out loss before the first epoch and after every one."""
    curves: dict[str, list[float]] = {}
    measure, held_out = jax.jit(objective), jax.device_put(held_out)

    def validate(network: Network) -> float:
        total, parts = jax.device_get(measure(network, [held_out], 0.0))
        for name, loss in (parts or {"rule_loss": total}).items():
            curves.setdefault(name, []).append(float(loss))
        return float(total)

    passes = Epochs([data], [_BATCH], rng)
    steps, pace = len(data.features) // _BATCH, Plateau(validate, _PATIENCE, _LEAST_RATE / _RATE)
    schedule = Schedule(
        epochs * steps, _RATE, steps, pace=pace, second_moment_decay=0.999, unroll=2
    )
    network = train(network, objective, passes, schedule)
    validate(network)
    return network, curves


def _imitation(network: Network, batches: list[Lesson], done: jax.Array) -> tuple[jax.Array, None]:
    (batch,) = batches
    return abs(_lotteries(network, batch.features) - batch.lotteries).mean(), None


def _combined(
    network: Network, batches: list[_Abstentions], done: jax.Array
) -> tuple[jax.Array, dict[str, jax.Array]]:
    (batch,) = batches
    p, q = _lotteries(network, batch.cast.features), _lotteries(network, batch.features)
    gains = participation.violation(p[:, None], q, ballot=batch.ballots)
    rule_loss, axiom_loss = abs(p - batch.cast.lotteries).mean(), gains.max(axis=1).clip(0).mean()
    return rule_loss + axiom_loss, {"rule_loss": rule_loss, "participation_loss": axiom_loss}


def _lotteries(network: Network, features: Array) -> jax.Array:
    logits = network(jnp.reshape(features, (-1, _M, _M)))
    return jax.nn.softmax(logits).reshape(features.shape[:-1])
