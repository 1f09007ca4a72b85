"""Learning and tuning. JAX is imported only once the arguments are found good."""

from __future__ import annotations  # For `inspect.signature`: some types are not imported.

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from deepvoting import catalog
from deepvoting.axioms import Axiom
from deepvoting.learning.goals import Examples, Welfare
from deepvoting.naming import span
from deepvoting.reports.terminal import note
from deepvoting.reports.training import card_report, sweep_report, tuning_report

if TYPE_CHECKING:
    from deepvoting.learning.learned_rule import LearnedRule
    from deepvoting.learning.sweep import Sweep
    from deepvoting.learning.training import Progress
    from deepvoting.learning.tune import Settings

type Weights = Axiom | str | Iterable[Axiom | str] | Mapping[Axiom | str, float | None]


def learn(
    teacher: catalog.RuleLike | Examples,
    *,
    embedding: catalog.EmbeddingLike | None = None,
    network: str | None = None,
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: bool | Progress = True,
) -> LearnedRule:
    """Train a network to imitate `teacher`, and score it on fresh profiles.

    In place of a rule, `teacher` may be `Examples`, or the goal "welfare" or "welfare:worst_off".

    By default the embedding is one that preserves the teacher, and training mixes cultures and
    sizes, with short and tied ballots. `culture`, `candidates` (the numbers to train on) and
    `voters` (a number or a range) narrow that. The scores are in the result's `card`.

    A progress bar and the scores go to standard error, unless `progress` is False or a function
    to call instead, with the steps done, the steps in all and the latest loss.
    """
    goal = teacher if isinstance(teacher, Examples) else catalog.goal(teacher)
    settings = {
        "embedding": None if embedding is None else catalog.embedding(embedding),
        "network": None if network is None else catalog.network(network),
        **_training_settings(culture, candidates, voters, steps, seed),
    }
    from deepvoting.learning.examples import learn_examples
    from deepvoting.learning.learn import learn as learn_rule
    from deepvoting.learning.plans import Request
    from deepvoting.learning.welfare import learn_welfare

    trainers: dict[type, Callable[..., LearnedRule]] = {
        Examples: learn_examples,
        Welfare: learn_welfare,
    }
    work = partial(trainers.get(type(goal), learn_rule), goal, Request(**settings))
    return _shown(work, progress, f"learning {goal.name}", lambda done: card_report(done.card))


def tune(
    rule: catalog.RuleLike,
    axioms: Weights,
    *,
    keep: Axiom | str | Iterable[Axiom | str] = (),
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: bool | Progress = True,
) -> LearnedRule:
    """A new rule that minimises rule loss to the teacher plus weighted axiom losses.

    `rule` is a learned rule, or any other as the teacher. `axioms` maps names to weights. Given
    only names, tuning finds the weight at which the rule loss is about 0.4 of the teacher's
    distance to Borda. The axioms in `keep` hold by construction. The rest is as in `learn`, and
    the card's `tunings` hold the losses before and after.
    """
    start = catalog.rule(rule)
    arguments = _tuning_arguments(axioms, keep, culture, candidates, voters, steps, seed)
    from deepvoting.learning.tune import tune as tune_rule

    work = partial(tune_rule, start, *arguments)
    return _shown(work, progress, f"tuning {start.name}", lambda done: tuning_report(done.card))


def sweep(
    rule: catalog.RuleLike,
    axioms: Weights,
    *,
    progress: bool | Progress = True,
    **settings: Any,
) -> Sweep:
    """Rule loss and axiom loss after tuning at 0.1 to 10 times the weights. See `tune`."""
    start, arguments = catalog.rule(rule), _tuning_arguments(axioms, **settings)
    from deepvoting.learning.sweep import sweep as sweep_weights

    work = partial(sweep_weights, start, *arguments)
    return _shown(work, progress, f"tuning {start.name}", sweep_report)


def _training_settings(
    culture: catalog.CultureLike | None,
    candidates: int | Sequence[int] | None,
    voters: int | tuple[int, int] | None,
    steps: int | None,
    seed: int,
) -> dict[str, Any]:
    return {
        "culture": None if culture is None else catalog.culture(culture),
        "candidates": candidates if isinstance(candidates, Sequence | None) else [candidates],
        "voters": None if voters is None else span(voters),
        "steps": steps,
        "seed": seed,
    }


def _tuning_arguments(
    axioms: Weights,
    keep: Axiom | str | Iterable[Axiom | str] = (),
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> tuple[dict[Axiom, float | None], Settings]:
    weights: dict[Axiom, float | None] = dict.fromkeys(catalog.axioms(axioms))
    if isinstance(axioms, Mapping):
        weights = {catalog.axiom(name): weight for name, weight in axioms.items()}
    kept, rest = catalog.axioms(keep), _training_settings(culture, candidates, voters, steps, seed)
    from deepvoting.learning.tune import Settings

    return weights, Settings(kept, **rest)


def _shown[T](
    work: Callable[..., T], progress: bool | Progress, title: str, report: Callable[[T], Any]
) -> T:
    """Do the work. If `progress` is True, show a bar and then the report on standard error."""
    if progress is not True:
        return work(progress=progress or None)
    from deepvoting.reports.progress import progress_bar

    with progress_bar(title) as advance:
        result = work(progress=advance)
    note(report(result))
    return result
