from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from definitions import rough_batch

import deepvoting as dv
from deepvoting.embeddings import subset_plurality
from deepvoting.learning import walk
from deepvoting.learning.evaluation import score
from deepvoting.learning.plans import Plan, Request


@pytest.fixture(scope="module")
def learned_irv():
    return dv.learn("irv", candidates=5, steps=300, progress=False)


def untrained(neutral):
    return Plan.of(Request(subset_plurality), []).student("none", neutral, np.random.default_rng(1))


@pytest.mark.parametrize(
    ("culture", "m", "n"),
    [("impartial", 7, 29), ("impartial", 11, 44), ("conitzer:short=0.5,ties=0.2", 7, 8)],
)
def test_irv_is_learned_for_sizes_that_training_never_saw(learned_irv, culture, m, n):
    result = score(learned_irv, dv.rule("irv"), dv.culture(culture), m, n, 1_000, seed=9)
    assert result.right_winner >= 0.99
    assert result.rule_loss <= 0.001


def test_it_counts_san_francisco_along_one_path(real_ballots, monkeypatch):
    election = dv.read_ballots(real_ballots / "san_francisco_2011_mayor.toi")
    fully_trained = dv.rule(Path(__file__).parent.parent / "stored/rule-1.safetensors")
    subsets, count = [], walk.firsts_among

    def counting(batch, elections, standing):
        subsets.extend(standing)
        return count(batch, elections, standing)

    monkeypatch.setattr(walk, "firsts_among", counting)
    assert fully_trained.winners(election) == dv.rule("irv").winners(election)
    assert len(subsets) == len(election.candidates)


def test_both_ways_of_counting_add_up_all_orders_of_elimination():
    rule, batch = untrained(neutral=False), rough_batch(4, 7, 3, seed=0)
    for election, votes in zip(batch, dv.embed(batch, "subset_plurality"), strict=True):
        wins, expected = dv.embed(election, "weighted_tournament"), np.zeros(4)
        for *losers, winner in permutations(range(4)):
            subset, chance = 15, 1.0
            for loser in losers:
                standing = (subset >> np.arange(4) & 1).astype(bool)
                facts = standing, votes[subset], votes[15], (wins - wins.T).astype(float)
                chance *= float(
                    walk._drop_chances(rule.network, *(f[None] for f in facts))[0, loser]
                )
                subset -= 1 << loser
            expected[winner] += chance
        assert expected.max() < 0.9
        assert rule(election) == pytest.approx(expected, abs=2e-3)
        assert rule.decide(votes[None])[0] == pytest.approx(expected, abs=1e-5)


def test_a_neutral_one_ignores_the_order_of_candidates():
    rule, batch, order = untrained(neutral=True), rough_batch(4, 7, 50, seed=0), [2, 0, 3, 1]
    assert rule(batch.restrict(order)) == pytest.approx(rule(batch)[:, order], abs=1e-9)


def test_one_in_doubt_still_follows_few_paths():
    lottery = untrained(neutral=True)(dv.sample(candidates=30, voters=9))
    assert lottery.sum() == pytest.approx(1)


def test_it_inherits_the_audit(learned_irv):
    ours, exact = dv.audit([learned_irv, "irv"], axioms="monotonicity", size=300).values()
    assert ours["monotonicity"].loss == pytest.approx(exact["monotonicity"].loss, abs=0.005)
    assert exact["monotonicity"].loss > 0.02
