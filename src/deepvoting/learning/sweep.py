"""The trade-off between rule loss and axiom loss, over a range of weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from deepvoting.axioms import Axiom
from deepvoting.learning.training import Progress
from deepvoting.learning.tune import Settings, Tuner, filled_in
from deepvoting.rules import BASIC_RULES, Rule
from deepvoting.rules.lotteries import blend, random_dictatorship
from deepvoting.rules.positional import borda

# From a label to (rule loss, the sum of the axioms' losses).
type Points = dict[str, tuple[float, float]]

FACTORS = (0.1, 0.3, 1, 3, 10)

_STEPS = 1_500


@dataclass(frozen=True)
class Sweep:
    teacher: str
    axioms: list[str]
    tested_on: str
    tuned: Points
    mixtures: Points  # The teacher with more and more of Borda.
    exact: Points


def sweep(
    start: Rule,
    weights: Mapping[Axiom, float | None],
    settings: Settings,
    progress: Progress | None,
) -> Sweep:
    """Tune once for each of `FACTORS` times the weights. All points share one set of profiles."""
    axioms = list(weights)
    tuner = Tuner(start, axioms, settings, _STEPS)
    teacher = tuner.syllabus.teacher

    def point(rule: Rule) -> tuple[float, float]:
        standing = tuner.standing(rule, axioms)
        return standing.rule_loss, sum(standing.axiom_losses.values())

    def advance(finished: int, done: int, steps: int, loss: float) -> None:
        if progress:
            progress(finished * steps + done, len(FACTORS) * steps, loss)

    tuned = {}
    for finished, factor in enumerate(FACTORS):
        scaled = {axiom: factor * weight for axiom, weight in filled_in(weights, 1.0).items()}
        rule, _ = tuner.tuned(scaled, None, partial(advance, finished))
        tuned["w=" + "/".join(f"{weight:g}" for weight in scaled.values())] = point(rule)
    shares = [] if teacher is borda else np.linspace(0, 1, 9).tolist()
    return Sweep(
        teacher.name,
        [axiom.name for axiom in axioms],
        tuner.tested_on,
        tuned,
        {f"{share:.0%} borda": point(blend(teacher, borda, share)) for share in shares},
        {rule.name: point(rule) for rule in (*BASIC_RULES, random_dictatorship)},
    )
