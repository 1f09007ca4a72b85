import numpy as np
import pytest

import deepvoting as dv

PROFILE = dv.Profile.from_rankings([["a", "b", "c"]])


@pytest.mark.parametrize(
    ("outcome", "lottery"),
    [
        ([0.25, 0.75, 0], [0.25, 0.75, 0]),
        ({"c": 0.5, "a": 0.5}, [0.5, 0, 0.5]),
        ("b", [0, 1, 0]),
        ({"a", "b"}, [0.5, 0.5, 0]),
        (np.array(["c"]), [0, 0, 1]),
    ],
)
def test_a_function_may_answer_in_several_ways(outcome, lottery):
    assert dv.rule(lambda profile: outcome)(PROFILE).tolist() == lottery


@pytest.mark.parametrize(
    "outcome", [None, 1, [], [1, 0], [1, 1, 0], [2, -1, 0], [np.nan, 0, 1], "z", {"a": "b"}]
)
def test_any_other_answer_names_the_function(outcome):
    def my_rule(profile):
        return outcome

    with pytest.raises(dv.DeepVotingError, match="my_rule"):
        dv.rule(my_rule)(PROFILE)


def test_a_function_sees_single_elections_without_padding():
    def last_voter_decides(profile):
        return profile.rankings()[-1][0]

    batch = dv.sample(candidates=4, voters=(1, 5), size=50)
    last_ballots = batch.ranks[np.arange(50), batch.voters - 1]
    assert np.array_equal(dv.rule(last_voter_decides)(batch), last_ballots == 0)


def test_a_batched_function_sees_the_batch():
    batch = dv.sample(candidates=4, voters=3, size=50)
    dictator = dv.rule(lambda profiles: profiles.ranks[:, 0] == 0, batched=True)
    assert np.array_equal(dictator(batch), batch.ranks[:, 0] == 0)
    assert np.array_equal(dictator(batch[7]), batch.ranks[7, 0] == 0)
