import definitions
import numpy as np
import pytest
from definitions import ballots_of, rough_batch

import deepvoting as dv
from deepvoting.embeddings import EMBEDDINGS


def by_definition(name, election, m):
    if name == "rank_frequency":
        return [definitions.position_shares(election, a, m) for a in range(m)]
    wins = np.array([[definitions.wins(election, a, b) for b in range(m)] for a in range(m)], float)
    if name == "tournament":
        return (wins > wins.T) + (wins == wins.T) / 2
    if name == "weighted_firsts":
        np.fill_diagonal(wins, list(definitions.firsts(election, range(m), m).values()))
    return wins


@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize("name", EMBEDDINGS)
@pytest.mark.parametrize(("m", "ballots"), [(1, 2), (3, 1), (5, 9), (6, 70)])
def test_embeddings_match_their_definitions(name, m, ballots):
    batch = rough_batch(m, ballots, 10, seed=m)
    expected = np.array([by_definition(name, ballots_of(one), m) for one in batch], float)
    assert np.array_equal(dv.embed(batch, name), expected)


@pytest.mark.parametrize("name", [name for name, e in EMBEDDINGS.items() if e.additive])
def test_additive_embeddings_add_up_over_a_huge_election(name):
    profile = dv.sample(candidates=3, voters=700_000, short=0.3, ties=0.3)
    assert np.array_equal(dv.embed(profile, name), dv.embed(profile.merged(), name))


def test_shares_whose_common_multiple_overflows_stay_exact():
    m = 60
    profile = dv.Profile([[0] * size + [m] * (m - size) for size in range(1, m + 1)])
    for name in ("rank_frequency", "weighted_firsts"):
        expected = np.array(by_definition(name, ballots_of(profile), m), float)
        assert np.array_equal(dv.embed(profile, name), expected)


def test_the_caller_may_change_an_embedding():
    profile = dv.Profile.from_orders([[0, 1]])
    dv.embed(profile, "weighted_tournament")[1, 0] = 9
    assert dv.rule("borda")(profile).tolist() == [1, 0]


def test_an_embedding_too_large_for_memory_is_refused():
    with pytest.raises(dv.DeepVotingError, match="in slices"):
        dv.embed(dv.sample(candidates=1000, voters=1, size=1001), "tournament")
