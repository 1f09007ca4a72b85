import pickle

import numpy as np
import pytest
from definitions import rough_batch
from hypothesis import given
from hypothesis import strategies as st

import deepvoting as dv
from deepvoting import Profile

pytestmark = pytest.mark.usefixtures("kernel_mode")


def test_rankings_become_ranks_with_ties_and_gaps():
    profile = Profile.from_rankings([["c", {"a", "b"}], ["b"], []], [3, 2, 4], "abcd")
    assert profile.ranks.tolist() == [[1, 1, 0, 4], [4, 0, 4, 4], [4, 4, 4, 4]]
    assert (profile.voters, profile.blank) == (5, 4)
    assert profile.rankings() == [[["c"], ["a", "b"]], [["b"]], []]


def test_undeclared_candidates_are_sorted():
    assert Profile.from_rankings([["z", "b"], ["a"]]).candidates == ("a", "b", "z")
    assert Profile.from_rankings([[10, 2]]).candidates == ("2", "10")


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.uint64, ">i4"])
def test_orders_are_inverted(dtype):
    assert Profile.from_orders(np.array([[2, 0, 1]], dtype)).ranks.tolist() == [[1, 2, 0]]


def test_ranks_past_one_byte():
    assert Profile.from_orders([range(299, -1, -1)]).ranks.tolist() == [list(range(299, -1, -1))]


def test_ranks_count_the_candidates_above():
    assert Profile([[0, 0, 1, 4], [3, 1, 1, 2]]).ranks.tolist() == [[0, 0, 2, 4], [3, 0, 0, 2]]


def test_a_profile_cannot_change():
    ranks, counts = np.array([[0, 1]], np.int8), np.array([2])
    profile = Profile(ranks, counts)
    ranks[0, 0] = counts[0] = 1
    assert (profile.ranks.tolist(), profile.counts.tolist()) == ([[0, 1]], [2])
    with pytest.raises(ValueError, match="read-only"):
        profile.ranks[0, 0] = 1
    with pytest.raises(AttributeError):
        profile.counts = counts


@pytest.mark.parametrize(
    ("weights", "counts"),
    [([0.1, 0.25], [2, 5]), ([1 / 3, 1], [1, 3]), ([2.0, 4.0], [2, 4]), ([1e-9, 1], [1, 10**9])],
)
def test_decimal_weights_are_scaled(weights, counts):
    assert Profile([[0, 1], [1, 0]], weights).counts.tolist() == counts


def test_batches_index_and_iterate():
    orders = np.random.default_rng(0).random((2, 3, 5, 4)).argsort()
    batch = Profile.from_orders(orders, counts=[1, 2, 3, 4, 5])
    assert batch.batch_shape == (2, 3)
    assert batch.voters.tolist() == [[15] * 3] * 2
    assert batch[1, 2] == batch[..., 2][1] == Profile.from_orders(orders[1, 2], range(1, 6))
    assert [part.batch_shape for part in batch] == [(3,), (3,)]
    assert pickle.loads(pickle.dumps(batch)) == batch
    with pytest.raises(IndexError):
        batch[0, 0, 0]


def test_merging_adds_equal_ballots_and_drops_padding():
    merged = Profile([[0, 1], [1, 0], [0, 1], [0, 0]], [1, 2, 3, 0]).merged()
    assert merged == Profile([[0, 1], [1, 0]], [4, 2])


@given(seed=st.integers(0, 99), keep=st.lists(st.integers(0, 4), min_size=1, unique=True))
def check_restricting_keeps_pairwise_counts(seed, keep):
    batch = rough_batch(5, 4, 2, seed)
    smaller = batch.restrict([batch.candidates[a] for a in keep])
    wins = dv.embed(batch, "weighted_tournament")
    assert (dv.embed(smaller, "weighted_tournament") == wins[:, keep][:, :, keep]).all()
    assert ((smaller.ranks == len(keep)) == (batch.ranks[..., keep] == 5)).all()


def test_restricting_keeps_pairwise_counts():
    check_restricting_keeps_pairwise_counts()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Profile.from_orders([[0, 1], [1, 1]]), r"order at \[1\] must list each"),
        (lambda: Profile.from_orders([[0, 2]]), "each of 0 to 1"),
        (lambda: Profile.from_orders([[0, -1]]), "each of 0 to 1"),
        (lambda: Profile.from_orders([[0, 257]]), "each of 0 to 1"),
        (lambda: Profile.from_orders([[0.0, 1.0]]), "integers"),
        (lambda: Profile.from_orders([0, 1]), "shape"),
        (lambda: Profile.from_orders([[0, 1], [0]]), "one length"),
        (lambda: Profile.from_orders([range(1001)]), "1 to 1,000"),
        (lambda: Profile.from_orders(np.broadcast_to([0, 1], (10**6, 10**6, 2))), "limit"),
        (lambda: Profile([[0, 3]]), "ranks must be from 0"),
        (lambda: Profile([[0, 1]], [-1]), "0 or more"),
        (lambda: Profile([[0, 1]], [np.nan]), "0 or more"),
        (lambda: Profile([[0, 1]], [10**30]), "limit"),
        (lambda: Profile([[0, 1]], [1, 2]), "one for each ballot"),
        (lambda: Profile([[0, 1]], ["1"]), "numbers"),
        (lambda: Profile([[0, 1]] * 2, [np.pi, 1e6]), "round them"),
        (lambda: Profile([[0, 1]], None, ["a"]), "1 names for 2"),
        (lambda: Profile([[0, 1]], None, ["a", "a"]), "two candidates are named"),
        (lambda: Profile.from_rankings([["a", "a"]]), "ballot 1 ranks 'a' twice"),
        (lambda: Profile.from_rankings([["a", "b", "a", "b"]]), "ballot 1 ranks 'a' twice"),
        (lambda: Profile.from_rankings([["Ana"]], None, ["Anna"]), "did you mean 'Anna'"),
        (lambda: Profile.from_rankings(["Anna"]), "list of names"),
        (lambda: Profile.from_rankings([[None]]), "text or an integer"),
        (lambda: Profile.from_rankings([]), "number of candidates"),
        (lambda: Profile([[0, 1]]).restrict(["z"]), "unknown candidate"),
        (lambda: Profile([[[0, 1]]]).merged(), "one election"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        make()
