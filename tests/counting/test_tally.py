from collections import Counter

import pytest

import deepvoting as dv

CYCLE = dv.Profile.from_rankings(map(list, ["abc", "bca", "cab"]))


def test_a_cycle_splits_the_lottery():
    result = dv.tally(CYCLE, "schulze")
    assert result.condorcet_winner is None
    assert result.results["schulze"].lottery == dict.fromkeys("abc", 1 / 3)
    assert result.results["schulze"].drawn is None


def test_draws_follow_the_lottery():
    def skewed(profile):
        return [0.8, 0, 0.2]

    drawn = Counter(dv.tally(CYCLE, skewed, draw=s).results["skewed"].drawn for s in range(1000))
    assert drawn.keys() == {"a", "c"}
    assert 750 < drawn["a"] < 850


def test_equal_lotteries_draw_the_same_winner_and_whole_ones_need_no_draw():
    results = dv.tally(CYCLE, ["borda", "schulze", "irv"], draw=5).results
    assert results["borda"].drawn == results["schulze"].drawn is not None
    assert results["irv"].drawn is None


def test_rules_with_one_name_are_all_reported():
    results = dv.tally(CYCLE, [lambda profile: "a", lambda profile: "b"]).results
    assert [outcome.winners for outcome in results.values()] == [["a"], ["b"]]


def test_a_learned_rule_brings_its_teacher_once(learned_schulze, lunch):
    results = dv.tally(dv.read_ballots(lunch), [learned_schulze, "schulze"]).results
    assert list(results) == ["learned schulze", "schulze"]
    assert results["learned schulze"].agrees_with_teacher


def test_blank_ballots_elect_nobody():
    with pytest.raises(dv.DeepVotingError, match="nothing to count"):
        dv.tally(dv.Profile([[2, 2]]))
