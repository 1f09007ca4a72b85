import definitions
import numpy as np
import pytest
from definitions import ballots_of, rough_batch
from hypothesis import given
from hypothesis import strategies as st

import deepvoting as dv
from deepvoting.rules import BASIC_RULES, RULES

every_rule = pytest.mark.parametrize("name", list(RULES))


def winners_of(lotteries):
    return [np.flatnonzero(lottery).tolist() for lottery in lotteries]


@pytest.mark.parametrize("name", [name for name in RULES if name != "maximal_lottery"])
@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize(("m", "ballots"), [(1, 2), (2, 2), (3, 1), (3, 4), (4, 5), (5, 8)])
def test_rules_match_their_definitions(name, m, ballots):
    linear = dv.sample(candidates=m, voters=ballots, size=30, seed=m)
    for batch in (rough_batch(m, ballots, 60, seed=m), linear):
        lotteries = dv.rule(name)(batch)
        expected = [definitions.winners(name, ballots_of(one), m) for one in batch]
        assert winners_of(lotteries) == expected
        if name != "random_dictatorship":
            assert lotteries.max(axis=1).tolist() == [1 / len(winners) for winners in expected]


def test_random_dictatorship_follows_first_places():
    profile = dv.Profile.from_rankings([["a"], [{"a", "b"}], ["c"], []], [2, 1, 1, 5])
    assert dv.rule("random_dictatorship")(profile).tolist() == [0.625, 0.125, 0.25]


def test_condorcet_winners_match_the_definition():
    batch = rough_batch(4, 6, 300, seed=0)
    expected = [(definitions.condorcet(ballots_of(one), 4) or [-1])[0] for one in batch]
    assert dv.condorcet_winners(batch).tolist() == expected


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, [rule.name for rule in BASIC_RULES]),
        ({}, ["anti_plurality", "bucklin", "coombs", "baldwin", "nanson", "benham", "smith_set"]),
        ({}, ["uncovered_set", "split_cycle", "stable_voting", "scoring:5,3,1/2"]),
        (
            {"short": 0.5, "ties": 0.2},
            ["copeland", "schulze", "minimax", "ranked_pairs", "leximin"],
        ),
    ],
)
def test_rules_match_pref_voting(peer, options, names):
    sizes = [(3, 4), (4, 5), (5, 10), (7, 28), (7, 29), (9, 6)]
    batches = [dv.sample(candidates=m, voters=n, size=350, seed=n, **options) for m, n in sizes]
    elections = [ranks for batch in batches for ranks in batch.ranks.tolist()]
    theirs = peer("pref_voting_winners.py", {"elections": elections, "rules": names})
    for name in names:
        assert [w for batch in batches for w in winners_of(dv.rule(name)(batch))] == theirs[name]


@every_rule
@given(seed=st.integers(0, 10**6), factor=st.sampled_from([1, 7, 10**13]))
def test_only_the_proportions_of_ballots_matter(name, seed, factor):
    batch = rough_batch(6, 9, 5, seed)
    order = np.random.default_rng(seed).permutation(9)
    scaled = dv.Profile(batch.ranks[:, order], batch.counts[:, order] * factor)
    assert dv.rule(name)(scaled) == pytest.approx(dv.rule(name)(batch), abs=1e-15)


@every_rule
def test_one_vote_decides_among_trillions(name):
    profile = dv.Profile.from_orders([[0, 1], [1, 0]], [4 * 10**14, 4 * 10**14 + 1])
    lottery = dv.rule(name)(profile)
    assert lottery[1] > lottery[0]


@every_rule
def test_batch_shapes_and_threads_change_nothing(name):
    flat, rule = rough_batch(7, 20, 6_000, seed=1), dv.rule(name)
    nested = dv.Profile(flat.ranks.reshape(2, -1, 20, 7), flat.counts.reshape(2, -1, 20))
    assert np.array_equal(rule(nested).reshape(-1, 7)[::97], [rule(one) for one in flat[::97]])
    assert rule(flat[:0]).shape == (0, 7)


@every_rule
def test_the_listed_embeddings_preserve_the_rule(name):
    batch, rule = dv.sample(candidates=3, voters=(1, 5), size=20_000, ties=0.2), dv.rule(name)
    lotteries = rule(batch)
    for embedding in rule.preserved_by:
        _, first, which = np.unique(embedding(batch), True, True, axis=0)
        assert np.array_equal(lotteries[first][which], lotteries)


@every_rule
def test_many_candidates(name):
    orders = np.random.default_rng(0).random((5, 300)).argsort()
    profile = dv.Profile.from_orders(orders, [100_000, 1, 1, 1, 1])
    lottery = dv.rule(name)(profile)
    assert lottery[orders[0, 0]] == lottery.max() > (0 if name == "anti_plurality" else 0.9999)


def test_split_votes_tie_exactly():
    # In floats, ten tenths fall short of one.
    others = [f"x{k}" for k in range(90)]
    rankings = [["b"], *([["a", *others[k : k + 9]]] for k in range(0, 90, 9))]
    profile = dv.Profile.from_rankings(rankings)
    assert dv.rule("plurality").winners(profile) == ["a", "b"]
    assert dv.rule("irv").winners(profile) == ["a"]


@pytest.mark.parametrize("name", ["plurality", "irv", "coombs", "bucklin", "anti_plurality"])
def test_ties_whose_common_multiple_overflows(name):
    m, rng = 50, np.random.default_rng(0)
    rows = [rng.permutation([0] * size + [1] * (m - size)) for size in range(1, m + 1)]
    profile = dv.Profile(rows, rng.integers(1, 10**9, m))
    assert winners_of([dv.rule(name)(profile)]) == [
        definitions.winners(name, ballots_of(profile), m)
    ]


@pytest.mark.parametrize(
    ("ballots", "winner"), [("abc abc bac cba cba", "a"), ("abc acb bac bca cba", "b")]
)
def test_irv_differs_on_one_weighted_tournament(ballots, winner):
    profile = dv.Profile.from_rankings(map(list, ballots.split()))
    assert dv.embed(profile, "weighted_tournament").tolist() == [[0, 2, 3], [3, 0, 3], [2, 2, 0]]
    assert dv.rule("irv").winners(profile) == [winner]


def test_a_rule_takes_only_a_profile():
    with pytest.raises(dv.DeepVotingError, match=r"Profile\.from_orders"):
        dv.rule("borda")(np.array([[0, 1]]))
