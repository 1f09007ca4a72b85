"""From a rule to one that breaks chosen axioms less."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import jax
import numpy as np

from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit, check_expressible, usual_axioms
from deepvoting.axioms import Axiom
from deepvoting.axioms.exclusions import BY_WINS
from deepvoting.cultures import Culture, models
from deepvoting.embeddings import Embedding, tournament, weighted_firsts, weighted_tournament
from deepvoting.errors import DeepVotingError, check_integer, check_number, check_seed
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.card import Standing, Tuning
from deepvoting.learning.drills import Budget, Drills, Syllabus
from deepvoting.learning.elections import Elections, nearest_usual_size, usual_culture
from deepvoting.learning.evaluation import report_card, rule_loss
from deepvoting.learning.imitation import ImitationLoss, Lessons
from deepvoting.learning.learn import blank_student
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.network import Network
from deepvoting.learning.plans import Plan, Request, training_sizes
from deepvoting.learning.schedules import Schedule
from deepvoting.learning.tradeoff import TradeOffLoss
from deepvoting.learning.training import DivergenceError, Progress, train
from deepvoting.profile import Profile
from deepvoting.rules import BallotRule, Rule
from deepvoting.rules.lotteries import blend
from deepvoting.rules.positional import borda

DEFAULT_STEPS = 3_000

_SIZES = [4, 7, 10]
_ELECTIONS = Elections(voters=(3, 36), crowds=0.1, easy=1.0)
_TESTED_PROFILES = 2_000
_SOFT_SPREAD = 5.0  # Between the largest and smallest logits, when tuning starts.

# A sound loss is below 1. Near the even lottery the logits can run away, and then tuning starts
# again at the next rate.
_LOSS_CEILING = 10.0
_LEARNING_RATES = (2.5e-3, 6e-4, 1.5e-4)

# Without weights, tuning spends this share of the teacher's distance to Borda as rule loss.
_BUDGET_SHARE = 0.415
_SMALLEST_BUDGET = 0.001
_WEIGHT_WITHOUT_BUDGET = 0.5

_EVEN = BallotRule("even", lambda b: np.full((len(b), len(b.candidates)), 1 / len(b.candidates)))


@dataclass(frozen=True)
class Settings:
    """`deepvoting.tune` documents these."""

    keep: Sequence[Axiom]
    culture: Culture | None
    candidates: Sequence[int] | None
    voters: tuple[int, int] | None
    steps: int | None
    seed: int


class Tuner:
    """Tunes one starting rule, for any number of choices of weights."""

    def __init__(
        self, start: Rule, axioms: Sequence[Axiom], settings: Settings, steps: int
    ) -> None:
        if not axioms:
            raise DeepVotingError("name at least one axiom to tune for")
        for axiom in axioms:
            check_expressible(axiom, start)
        self.steps = check_integer(
            "steps", steps if settings.steps is None else settings.steps, 1, 10**9
        )
        self.seed = check_seed(settings.seed)
        self.rng, testing_rng = np.random.default_rng(self.seed).spawn(2)

        learned = start if isinstance(start, LearnedRule) else None
        teacher = start.teacher or start
        plan = Plan.of(Request(network="equivariant"), teacher.preserved_by)
        embedding = learned.embedding if learned else plan.embedding
        keeps = _keeps(
            [*(learned.card.keeps if learned else []), *(a.name for a in settings.keep)], embedding
        )
        elections = _ELECTIONS.narrowed(settings.culture or usual_culture(teacher), settings.voters)
        most = NETWORKS[learned.card.network if learned else plan.network].most_candidates
        usual = [start.only_size] if start.only_size else [m for m in _SIZES if m <= most]
        sizes = training_sizes(settings.candidates, usual, most)
        if start.only_size and sizes != [start.only_size]:
            raise DeepVotingError(f"{start.name} takes exactly {start.only_size} candidates")
        self.syllabus = Syllabus(teacher, embedding, keeps, elections, sizes)
        plan = replace(plan, batch_sizes=dict.fromkeys(sizes, 1))
        self.student = learned or blank_student(teacher, plan, elections, self.rng)

        # The paper's setting for participation, unless the user chose their own.
        self._usual_size = nearest_usual_size(sizes)
        self._setting = (settings.culture or models.impartial(), settings.voters or (8, 13))
        self.test_batch, self.tested_on = self._sample(_TESTED_PROFILES, testing_rng)
        self._soft: Network | None = None

    def tuned(
        self, weights: Mapping[Axiom, float], budget: Budget | None, progress: Progress | None
    ) -> tuple[LearnedRule, dict[str, float]]:
        """The tuned rule, and the weights that training ended on."""
        for weight in weights.values():
            check_number("an axiom's weight", weight, 0, 1e6)
        drills = Drills(self.syllabus, weights, budget, self.rng)
        if self._soft is None:
            self._soft = self._softened()
        for rate in _LEARNING_RATES:
            schedule = Schedule(self.steps, rate, 25, clip_norm=0.01, ceiling=_LOSS_CEILING)
            try:
                network = train(
                    self._soft, TradeOffLoss(tuple(weights)), drills, schedule, progress
                )
                break
            except DivergenceError:
                if rate == _LEARNING_RATES[-1]:
                    raise
                drills = Drills(self.syllabus, weights, budget, self.rng)
        network, ended_on = drills.settled(network)
        card = replace(self.student.card, keeps=self.syllabus.keeps)
        if self.student.teacher is None:  # Its teacher is not at hand, so it stood in for that.
            card = replace(card, teacher=self.student.name, teacher_is_listed=False)
        rule = LearnedRule(
            f"tuned {card.teacher}", self.syllabus.embedding, network, card, self.syllabus.teacher
        )
        return rule, {a.name: w for a, w in zip(weights, ended_on.tolist(), strict=True)}

    def default_budget(self) -> Budget | None:
        """None for a teacher like Borda, or where the embedding alone may cost it all."""
        if self.syllabus.embedding not in self.syllabus.teacher.preserved_by:
            return None
        probe, _ = self._sample(6_000, self.rng)
        lotteries = self.syllabus.teacher(probe)
        limit = _BUDGET_SHARE * rule_loss(borda(probe), lotteries)
        return Budget(limit, probe, lotteries) if limit >= _SMALLEST_BUDGET else None

    def standing(self, rule: Rule, axioms: Sequence[Axiom] | None = None) -> Standing:
        findings = audit([rule], sources.given(self.test_batch), axioms)[rule]
        distance = rule_loss(rule(self.test_batch), self.syllabus.teacher(self.test_batch))
        return Standing(distance, {name: finding.loss for name, finding in findings.items()})

    def _sample(self, size: int, rng: np.random.Generator) -> tuple[Profile, str]:
        (culture, voters), m, seed = self._setting, self._usual_size, int(rng.integers(2**63))
        batch = culture.sample(candidates=m, voters=voters, size=size, seed=seed)
        return batch, sources.sampled(culture, m, voters, size, seed).description

    def _softened(self) -> Network:
        """Imitate the teacher with a tenth of the even lottery mixed in, which leaves gradients."""
        syllabus = self.syllabus
        teacher, sizes = blend(syllabus.teacher, _EVEN, 0.1), {self._usual_size: 64}
        lessons = Lessons(teacher, syllabus.embedding, syllabus.elections, sizes, 0, self.rng)
        schedule = Schedule(min(1_500, self.steps), 7e-3, steps_per_round=50, clip_norm=1.0)
        network, matrices = self.student.network, syllabus.embedding(self._sample(64, self.rng)[0])
        logits = jax.jit(operator.call)(network, network.features(matrices, np.float32))
        network = network.cooled(
            min(1, _SOFT_SPREAD / (1e-9 + float(np.ptp(logits, axis=1).mean())))
        )
        return train(network, ImitationLoss(l1_from=1.0), lessons, schedule)


def tune(
    start: Rule,
    weights: Mapping[Axiom, float | None],
    settings: Settings,
    progress: Progress | None,
) -> LearnedRule:
    tuner = Tuner(start, list(weights), settings, DEFAULT_STEPS)
    syllabus, is_weighted = tuner.syllabus, any(w is not None for w in weights.values())
    budget = None if is_weighted else tuner.default_budget()
    unstated = 1.0 if is_weighted or budget else _WEIGHT_WITHOUT_BUDGET
    rule, final_weights = tuner.tuned(filled_in(weights, unstated), budget, progress)

    shown = [*weights, *usual_axioms(start)]
    training = syllabus.elections.record(syllabus.sizes, tuner.steps, tuner.seed)
    before, after = tuner.standing(start, shown), tuner.standing(rule, shown)
    rule.card = replace(
        rule.card,
        scores=report_card(rule, syllabus.teacher, syllabus.elections, syllabus.sizes, tuner.rng),
        tunings=[
            *rule.card.tunings,
            Tuning(final_weights, training, tuner.tested_on, before, after),
        ],
    )
    return rule


def filled_in(weights: Mapping[Axiom, float | None], unstated: float) -> dict[Axiom, float]:
    return {axiom: unstated if weight is None else weight for axiom, weight in weights.items()}


def _keeps(names: list[str], embedding: Embedding) -> list[str]:
    for name in names:
        if name not in BY_WINS:
            raise DeepVotingError(
                f"{name} cannot be kept by construction, only {', '.join(BY_WINS)}; tune for it"
            )
        shows_it = (
            weighted_tournament,
            weighted_firsts,
            *([] if name == "pareto" else [tournament]),
        )
        if embedding not in shows_it:
            raise DeepVotingError(
                f"{name} cannot be kept, because {embedding.name} does not show it; "
                "start from a rule over weighted_tournament"
            )
    return list(dict.fromkeys(names))
