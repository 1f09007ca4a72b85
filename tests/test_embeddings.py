import definitions
import numpy as np
import pytest
from definitions import ballots_of, rough_batch

import deepvoting as dv
from deepvoting.embeddings import EMBEDDINGS


def by_definition(name, election, m):
    if name == "subset_plurality":
        subsets = ([a for a in range(m) if s >> a & 1] for s in range(1, 2**m))
        firsts = (definitions.firsts(election, subset, m) for subset in subsets)
        return [[0] * m, *([each.get(a, 0) for a in range(m)] for each in firsts)]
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


def test_all_subsets_are_written_out_only_for_few_candidates():
    with pytest.raises(dv.DeepVotingError, match="at most 16 candidates, not 17"):
        dv.embed(dv.sample(candidates=17, voters=1), "subset_plurality")


def test_a_function_of_one_election_is_an_embedding():
    batch = dv.sample(candidates=3, voters=(1, 4), size=9)
    mean_ranks = dv.embed(batch, lambda one: one.ranks.mean(axis=0))
    assert mean_ranks == pytest.approx(
        (batch.ranks * batch.counts[..., None]).sum(axis=1) / batch.voters[:, None]
    )
    with pytest.raises(dv.DeepVotingError, match="in one shape"):
        dv.embed(batch, lambda one: one.ranks)
