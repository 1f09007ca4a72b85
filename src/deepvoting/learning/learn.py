"""From a teacher to a learned rule."""

from dataclasses import replace

import numpy as np

from deepvoting.learning.elections import Elections, usual_culture
from deepvoting.learning.evaluation import report_card
from deepvoting.learning.imitation import ImitationLoss, Lessons
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.plans import Plan, Request
from deepvoting.learning.training import Progress, train
from deepvoting.profile import Profile
from deepvoting.rules import Rule, is_listed

_REPEATS = 1 / 3


def learn(teacher: Rule, request: Request, progress: Progress | None) -> LearnedRule:
    """Train a network to imitate `teacher`."""
    plan = Plan.of(request, teacher.preserved_by)
    elections = Elections().narrowed(request.culture or usual_culture(teacher), request.voters)
    repeats, loss = _REPEATS, ImitationLoss()
    if plan.embedding not in teacher.preserved_by:
        # Some errors may be beyond any network, and dwelling on those would bias its guesses.
        elections, repeats = replace(elections, easy=1.0), 0.0
        loss = ImitationLoss(l1_from=0.5, l1_weight=0.99)
    rng, testing_rng = np.random.default_rng(plan.seed).spawn(2)

    rule = blank_student(teacher, plan, elections, rng)
    lessons = Lessons(teacher, plan.embedding, elections, plan.batch_sizes, repeats, rng)
    rule.network = train(rule.network, loss, lessons, plan.schedule, progress)
    rule.card = replace(
        rule.card,
        training=elections.record(plan.sizes, plan.steps, plan.seed),
        scores=report_card(rule, teacher, elections, plan.sizes, testing_rng),
    )
    return rule


def blank_student(
    teacher: Rule, plan: Plan, elections: Elections, rng: np.random.Generator
) -> LearnedRule:
    """An untrained rule, which is neutral if the teacher seems to be."""
    neutral = _ignores_order(teacher, elections.draw(plan.sizes[0], 2_000, rng))
    rule = plan.student(teacher.name, neutral, rng)
    rule.teacher, rule.card = teacher, replace(rule.card, teacher_is_listed=is_listed(teacher))
    return rule


def _ignores_order(teacher: Rule, batch: Profile) -> bool:
    """Whether listing the candidates backwards leaves each one's chances as they were."""
    backwards = Profile(batch.ranks[..., ::-1], batch.counts)
    return np.allclose(teacher(backwards)[:, ::-1], teacher(batch), atol=1e-6)
