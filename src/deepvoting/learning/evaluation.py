"""How near one rule is to another, on fresh profiles."""

import numpy as np

from deepvoting.arrays import Floats
from deepvoting.cultures import Culture, models
from deepvoting.learning.card import Score
from deepvoting.learning.elections import DEFAULT_CULTURE, Elections
from deepvoting.rules import Rule


def rule_loss(lotteries: Floats, reference: Floats) -> float:
    """The paper's loss: the absolute difference, averaged over candidates and elections."""
    return float(np.abs(lotteries - reference).mean())


def score(
    rule: Rule, teacher: Rule, culture: Culture, m: int, voters: int, profiles: int, seed: int
) -> Score:
    batch = culture.sample(candidates=m, voters=voters, size=profiles, seed=seed)
    guesses, truths = rule(batch), teacher(batch)
    right = teacher.winning(truths)[np.arange(profiles), guesses.argmax(axis=1)]
    return Score(culture.name, m, voters, profiles, rule_loss(guesses, truths), float(right.mean()))


def report_card(
    rule: Rule, teacher: Rule, elections: Elections, sizes: list[int], rng: np.random.Generator
) -> list[Score]:
    """Scores at the paper's setting or the user's, and beyond what training saw."""
    usual, largest = min(sizes, key=lambda m: abs(m - 7)), max(sizes)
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
