"""How near one rule is to another, on fresh profiles."""

import numpy as np

from deepvoting.arrays import Bools, Floats
from deepvoting.cultures import Culture, models
from deepvoting.learning.card import Score
from deepvoting.learning.elections import DEFAULT_CULTURE, Elections, nearest_usual_size
from deepvoting.profile import Profile
from deepvoting.rules import Rule


def rule_loss(lotteries: Floats, reference: Floats) -> float:
    """The paper's loss: the absolute difference, averaged over candidates and elections."""
    return float(np.abs(lotteries - reference).mean())


def agreement(guesses: Floats, truths: Floats, winners: Bools) -> tuple[float, float]:
    """The rule loss, and how often the likeliest candidate is one of the true winners."""
    right = winners[np.arange(len(guesses)), guesses.argmax(axis=1)]
    return rule_loss(guesses, truths), float(right.mean())


def agreement_on(batch: Profile, rule: Rule, teacher: Rule) -> tuple[float, float]:
    truths = teacher(batch)
    return agreement(rule(batch), truths, teacher.winning(truths))


def score(
    rule: Rule, teacher: Rule, culture: Culture, m: int, voters: int, profiles: int, seed: int
) -> Score:
    batch = culture.sample(candidates=m, voters=voters, size=profiles, seed=seed)
    return Score(culture.name, m, voters, profiles, *agreement_on(batch, rule, teacher))


def report_card(
    rule: Rule, teacher: Rule, elections: Elections, sizes: list[int], rng: np.random.Generator
) -> list[Score]:
    """Scores at the paper's setting or the user's, and beyond what training saw."""
    usual, largest = nearest_usual_size(sizes), max(sizes)
    voters = 29 if elections.crowds else elections.voters[1]
    # A user's teacher may be defined only on ballots like those that they chose to train on.
    is_default = elections.culture.name == DEFAULT_CULTURE.name
    culture = models.impartial() if is_default else elections.culture
    trials = [
        (culture, usual, voters, 5_000),
        (culture, usual, 4, 1_000),
        (culture, usual, 1_000, 1_000),
        (culture, largest, voters, 1_000),
        (models.plackett_luce(), usual, voters, 1_000),
    ]
    if is_default:
        trials.append((culture.roughened(short=0.5, ties=0.1), usual, voters, 1_000))
    distinct: dict[tuple[Culture, int, int], int] = {}
    for source, m, n, profiles in trials:
        distinct.setdefault((source, m, n), profiles)
    return [
        score(rule, teacher, *trial, profiles, seed=int(rng.integers(2**63)))
        for trial, profiles in distinct.items()
    ]
