"""From a teacher to a learned rule."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from deepvoting.cultures import Culture
from deepvoting.embeddings import Embedding, weighted_firsts
from deepvoting.errors import check_integer, check_seed
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.card import Card
from deepvoting.learning.elections import Elections
from deepvoting.learning.evaluation import report_card
from deepvoting.learning.imitation import ImitationLoss, Lessons
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.training import Progress, Schedule, train
from deepvoting.limits import MAX_TRAINING_CANDIDATES
from deepvoting.profile import Profile
from deepvoting.rules import Rule, is_listed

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
    elections, repeats = Elections().narrowed(teacher, culture, voters), _REPEATS
    if embedding not in teacher.preserved_by:
        # Some errors may be beyond any network, and dwelling on those would bias its guesses.
        elections, repeats = replace(elections, easy=1.0), 0.0
    sizes, batch_sizes = training_sizes(candidates, list(design.batch_sizes)), design.batch_sizes
    if sizes != list(batch_sizes):
        batch_sizes = dict.fromkeys(sizes, sum(batch_sizes.values()) // len(sizes))
    steps = design.steps if steps is None else check_integer("steps", steps, 1, 10**9)
    training_rng, testing_rng = np.random.default_rng(check_seed(seed)).spawn(2)

    rule = blank_student(teacher, embedding, network, elections, sizes, training_rng)
    lessons = Lessons(teacher, embedding, elections, batch_sizes, repeats, training_rng)
    schedule = Schedule(steps, design.learning_rate, design.steps_per_round, design.clip_norm)
    rule.network = train(rule.network, ImitationLoss(_L1_FROM), lessons, schedule, progress)
    rule.card = replace(
        rule.card,
        training=elections.record(sizes, steps, int(seed)),
        scores=report_card(rule, teacher, elections, sizes, testing_rng),
    )
    return rule


def blank_student(
    teacher: Rule,
    embedding: Embedding,
    network: str,
    elections: Elections,
    sizes: list[int],
    rng: np.random.Generator,
) -> LearnedRule:
    """An untrained rule, which is neutral if the teacher seems to be."""
    neutral = _ignores_order(teacher, elections.draw(sizes[0], 2_000, rng))
    student = NETWORKS[network].network_class.untrained(sizes, embedding.pairwise, neutral, rng)
    card = Card(
        teacher=teacher.name,
        teacher_is_listed=is_listed(teacher),
        embedding=embedding.name,
        network=network,
        made_by=f"deepvoting {version('deepvoting')}",
    )
    return LearnedRule(f"learned {teacher.name}", embedding, student, card, teacher)


def default_embedding(teacher: Rule) -> Embedding:
    """One that preserves the teacher, or else the one that preserves the most rules."""
    return teacher.preserved_by[0] if teacher.preserved_by else weighted_firsts


def training_sizes(candidates: Sequence[int] | None, default: list[int]) -> list[int]:
    if candidates is None:
        return default
    sizes = {check_integer("candidates", m, 2, MAX_TRAINING_CANDIDATES) for m in candidates}
    check_integer("how many numbers of candidates to train on", len(sizes), 1, 12)
    return sorted(sizes)


def _ignores_order(teacher: Rule, batch: Profile) -> bool:
    """Whether listing the candidates backwards leaves each one's chances as they were."""
    backwards = Profile(batch.ranks[..., ::-1], batch.counts)
    return np.allclose(teacher(backwards)[:, ::-1], teacher(batch), atol=1e-6)
