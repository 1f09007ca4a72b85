"""What a cell of a study can do. A task's parameters are the settings that it takes.

Each imports JAX only when it runs, so that reading a study stays quick.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit as audit_rules
from deepvoting.axioms import Axiom
from deepvoting.cultures import Culture
from deepvoting.embeddings import Embedding
from deepvoting.errors import check_integer
from deepvoting.experiments.outcomes import Outcome, Trial
from deepvoting.rules import Rule

_USUAL = Trial()


def learn(
    *,
    rule: Rule,
    embedding: Embedding | None = None,
    network: str | None = None,
    culture: Culture | None = None,
    candidates: int | None = None,
    voters: tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    tests: Sequence[Trial] = (),
) -> Outcome:
    from deepvoting.learning.learn import learn
    from deepvoting.learning.plans import Request

    losses: list[float] = []
    sizes = None if candidates is None else [candidates]
    request = Request(embedding, network, culture, sizes, voters, steps, seed)
    learned = learn(rule, request, lambda done, steps, loss: losses.append(loss))
    rows = [row for test in tests for row in test.rows(learned, rule, seed)]
    return Outcome(rows, {"training_loss": losses}, learned.to_bytes())


def tune(
    *,
    rule: Rule,
    axiom: Axiom,
    weight: float | None = None,
    keep: Sequence[Axiom] = (),
    culture: Culture | None = None,
    candidates: int | None = None,
    voters: tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    tests: Sequence[Trial] = (),
) -> Outcome:
    from deepvoting.learning.tune import Settings, tune

    losses: list[float] = []
    sizes = None if candidates is None else [candidates]
    settings = Settings(keep, culture, sizes, voters, steps, seed)
    tuned = tune(rule, {axiom: weight}, settings, lambda done, steps, loss: losses.append(loss))
    rows = [row for test in tests for row in test.rows(tuned, rule.teacher or rule, seed, [axiom])]
    return Outcome(rows, {"training_loss": losses}, tuned.to_bytes())


def audit(
    *,
    rule: Rule,
    axiom: Axiom,
    culture: Culture = _USUAL.culture,
    candidates: int = 7,
    voters: tuple[int, int] = (9, 9),
    profiles: int = 1_000,
    seed: int = 0,
) -> Outcome:
    source = sources.sampled(culture, candidates, voters, profiles, seed)
    finding = audit_rules([rule], source, [axiom], seed)[rule][axiom.name]
    values = {"axiom_loss": finding.loss, "violation_rate": finding.rate}
    return Outcome([{"measure": name, "value": value} for name, value in values.items()])


def paper(
    *,
    rule: Rule,
    embedding: Embedding,
    profiles: int = 48_000,
    epochs: int = 1_000,
    retraining_epochs: int = 0,
    seed: int = 0,
    tests: Sequence[Trial] = (),
) -> Outcome:
    from deepvoting.experiments.paper.recipe import follow

    check_integer("profiles", profiles, 32, 10**7)
    return follow(rule, embedding, profiles, epochs, retraining_epochs, seed, tests)


def floor(
    *, rule: Rule, profiles: int = 500_000, seed: int = 0, tests: Sequence[Trial] = ()
) -> Outcome:
    from deepvoting.experiments.paper.floors import best_guess

    rows = []
    for test in tests:
        guess = best_guess(rule, replace(test, profiles=profiles).batch(seed + 1))
        rows += test.rows(guess, rule, seed)
    return Outcome(rows)


TASKS: dict[str, Callable[..., Outcome]] = {
    task.__name__: task for task in (learn, tune, audit, paper, floor)
}
