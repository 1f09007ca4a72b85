"""From a teacher to a learned rule."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from deepvoting.cultures import Culture
from deepvoting.embeddings import Embedding, weighted_firsts
from deepvoting.errors import check_integer, check_seed
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.card import Card, Training
from deepvoting.learning.elections import Elections
from deepvoting.learning.evaluation import report_card
from deepvoting.learning.imitation import ImitationLoss, Lessons
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.training import Progress, Schedule, train
from deepvoting.limits import MAX_TRAINING_CANDIDATES
from deepvoting.profile import Profile
from deepvoting.rules import RULES, Rule

_L1_FROM = 0.85
_REPEATS = 1 / 3


def learn(
    teacher: Rule,
    *,
    embedding: Embedding | None,
    network: str,
    culture: Culture | None,
    candidates: Sequence[int] | None,
    voters: tuple[int, int] | None,
    steps: int | None,
    seed: int,
    progress: Progress | None,
) -> LearnedRule:
    """Train a network to imitate `teacher`. `deepvoting.learn` documents the arguments."""
    design = NETWORKS[network]
    embedding = embedding or default_embedding(teacher)
    elections, repeats = Elections.chosen(culture, voters), _REPEATS
    if embedding not in teacher.preserved_by:
        # Some errors may be beyond any network, and dwelling on those would bias its guesses.
        elections, repeats = replace(elections, easy=1.0), 0.0
    batch_sizes = _batch_sizes(design.batch_sizes, candidates)
    sizes = list(batch_sizes)
    steps = design.steps if steps is None else check_integer("steps", steps, 1, 10**9)
    training_rng, testing_rng = np.random.default_rng(check_seed(seed)).spawn(2)

    neutral = _ignores_order(teacher, elections.draw(sizes[0], 2_000, training_rng))
    student = design.network_class.untrained(sizes, embedding.pairwise, neutral, training_rng)
    lessons = Lessons(teacher, embedding, elections, batch_sizes, repeats, training_rng)
    schedule = Schedule(steps, design.learning_rate, design.steps_per_round, design.clip_norm)
    student = train(student, ImitationLoss(_L1_FROM), lessons, schedule, progress)

    card = Card(
        teacher=teacher.name,
        teacher_is_listed=RULES.get(teacher.name) is teacher,
        embedding=embedding.name,
        network=network,
        training=Training(
            elections.culture.name, sizes, [*elections.voters], elections.crowds, steps, int(seed)
        ),
        scores=[],
        made_by=f"deepvoting {version('deepvoting')}",
    )
    rule = LearnedRule(f"learned {teacher.name}", embedding, student, card, teacher)
    rule.card = replace(card, scores=report_card(rule, teacher, elections, sizes, testing_rng))
    return rule


def default_embedding(teacher: Rule) -> Embedding:
    """One that preserves the teacher, or else the one that preserves the most rules."""
    return teacher.preserved_by[0] if teacher.preserved_by else weighted_firsts


def _batch_sizes(default: dict[int, int], candidates: Sequence[int] | None) -> dict[int, int]:
    if candidates is None:
        return default
    sizes = {check_integer("candidates", m, 2, MAX_TRAINING_CANDIDATES) for m in candidates}
    check_integer("how many numbers of candidates to train on", len(sizes), 1, 12)
    return dict.fromkeys(sorted(sizes), sum(default.values()) // len(sizes))


def _ignores_order(teacher: Rule, batch: Profile) -> bool:
    """Whether listing the candidates backwards leaves each one's chances as they were."""
    backwards = Profile(batch.ranks[..., ::-1], batch.counts)
    return np.allclose(teacher(backwards)[:, ::-1], teacher(batch), atol=1e-6)
