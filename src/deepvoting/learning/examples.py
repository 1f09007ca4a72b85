"""Learning from elections whose outcomes someone chose."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.embeddings import weighted_firsts, weighted_tournament
from deepvoting.errors import DeepVotingError
from deepvoting.learning.card import Score, Training
from deepvoting.learning.evaluation import agreement
from deepvoting.learning.goals import Examples
from deepvoting.learning.imitation import ImitationLoss, Lesson
from deepvoting.learning.learned_rule import LearnedRule
from deepvoting.learning.plans import Plan, Request
from deepvoting.learning.training import Epochs, Progress, train

_HELD_OUT = 0.2

# More passes than this would learn the examples by heart.
_PASSES = 30
_FEWEST_STEPS = 150


def learn_examples(examples: Examples, request: Request, progress: Progress | None) -> LearnedRule:
    """The rule is neutral: the order in which someone's candidates were listed says nothing."""
    if request.culture or request.candidates or request.voters:
        raise DeepVotingError("examples are the training data, so they take no culture or sizes")
    sizes = np.array([len(election.candidates) for election in examples.elections])
    has_positions = all(election.unranked == "last" for election in examples.elections)
    embedding = weighted_firsts if has_positions else weighted_tournament
    plan = Plan.of(replace(request, candidates=sorted(set(sizes.tolist()))), [embedding])
    rng = np.random.default_rng(plan.seed)
    order = rng.permutation(len(sizes))
    tested, taught = np.split(order, [math.ceil(_HELD_OUT * len(order))])
    rule = plan.student(examples.name, True, rng)

    def lesson(rows: Integers) -> Lesson:
        matrices = np.stack([plan.embedding(examples.elections[row]) for row in rows])
        lotteries = np.array([examples.lotteries[row] for row in rows], np.float32)
        return Lesson(rule.network.features(matrices, np.float32), lotteries)

    def score(rows: Integers) -> Score:
        elections = [examples.elections[row] for row in rows]
        truths = np.array([examples.lotteries[row] for row in rows])
        voters = int(np.median([election.voters for election in elections]))
        measured = agreement(np.array(list(map(rule, elections))), truths, truths > 0)
        return Score("held-out examples", int(sizes[rows[0]]), voters, len(rows), *measured)

    counts, batch_size = Counter(sizes[taught].tolist()), sum(plan.batch_sizes.values())
    parts = [lesson(taught[sizes[taught] == m]) for m in counts]
    seats = [math.ceil(batch_size * count / len(taught)) for count in counts.values()]
    enough = max(_FEWEST_STEPS, _PASSES * len(taught) // batch_size)
    plan = replace(plan, steps=request.steps or min(plan.steps, enough))
    passes = Epochs(parts, seats, rng)
    rule.network = train(rule.network, ImitationLoss(), passes, plan.schedule, progress)
    voters = [int(election.voters) for election in examples.elections]
    source = f"{len(taught):,} examples"
    rule.card = replace(
        rule.card,
        training=Training(
            source, plan.sizes, [min(voters), max(voters)], 0.0, plan.steps, plan.seed
        ),
        scores=[score(tested[sizes[tested] == m]) for m in np.unique(sizes[tested])],
    )
    return rule
