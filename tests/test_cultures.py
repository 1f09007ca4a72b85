"""Each culture against the frequencies that its definition gives, by a chi-squared test."""

import math
from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pytest
from scipy import stats

import deepvoting as dv
from deepvoting import kernels
from deepvoting.cultures import CULTURES

ORDERS = list(permutations(range(4)))


def assert_frequencies(outcomes, weights):
    seen = Counter(outcomes)
    weights = {outcome: weight for outcome, weight in weights.items() if weight > 0}
    assert seen.keys() <= weights.keys()
    expected = np.array(list(weights.values()), float)
    expected *= seen.total() / expected.sum()
    assert stats.chisquare([seen[outcome] for outcome in weights], expected).pvalue > 1e-3


def lone_orders(culture, m=4, **options):
    batch = dv.sample(culture, candidates=m, voters=1, size=50_000, **options)
    return map(tuple, batch.ranks[:, 0].argsort().tolist())


def swaps(order):
    return sum(a > b for a, b in combinations(order, 2))


def is_single_peaked(order):
    return all(max(order[:k]) - min(order[:k]) == k - 1 for k in range(1, len(order) + 1))


def test_impartial():
    assert_frequencies(lone_orders("impartial"), dict.fromkeys(ORDERS, 1))


@pytest.mark.parametrize(
    ("m", "n", "chance"),
    [(3, 3, 17 / 18), (3, 5, 67 / 72), (4, 3, 8 / 9), (5, 3, 21 / 25), (7, 3, 33569 / 44100)],
)
def test_impartial_has_the_published_chance_of_a_condorcet_winner(m, n, chance):
    found = dv.condorcet_winners(dv.sample(candidates=m, voters=n, size=200_000)) >= 0
    assert stats.binomtest(found.sum(), len(found), chance).pvalue > 1e-3


def test_impartial_anonymous():
    batch = dv.sample("impartial_anonymous", candidates=3, voters=3, size=50_000)
    multisets = [tuple(sorted(map(tuple, election))) for election in batch.ranks.tolist()]
    every = combinations_with_replacement(permutations(range(3)), 3)
    assert_frequencies(multisets, dict.fromkeys(every, 1))


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_urn(alpha):
    batch = dv.sample("urn", alpha=alpha, candidates=3, voters=3, size=50_000)
    weights = {
        votes: math.prod(1 + alpha * 6 * votes[:k].count(votes[k]) for k in range(3))
        for votes in product(permutations(range(3)), repeat=3)
    }
    assert_frequencies([tuple(map(tuple, one)) for one in batch.ranks.tolist()], weights)


@pytest.mark.parametrize("phi", [0.3, 0.8, 1])
def test_mallows(phi):
    assert_frequencies(lone_orders("mallows", phi=phi), {o: phi ** swaps(o) for o in ORDERS})


@pytest.mark.parametrize("name", ["mallows", "normalised_mallows"])
def test_mallows_without_noise_is_unanimous(name):
    assert set(lone_orders(name, phi=0)) == {(0, 1, 2, 3)}


@pytest.mark.parametrize("m", [3, 10, 40])
def test_normalised_mallows_scales_the_expected_swaps(m):
    profile = dv.sample("normalised_mallows", phi=0.4, candidates=m, voters=100_000)
    mean_swaps = np.tril(dv.embed(profile, "weighted_tournament")).sum() / 100_000
    assert mean_swaps == pytest.approx(0.4 * m * (m - 1) / 4, rel=0.015)


def test_plackett_luce():
    strength = [4, 3, 2, 1]
    weights = {
        o: math.prod(strength[a] / sum(strength[b] for b in o[k:]) for k, a in enumerate(o))
        for o in ORDERS
    }
    assert_frequencies(lone_orders("plackett_luce:strengths=4,3,2,1"), weights)


@pytest.mark.parametrize("m", [3, 40])
def test_plackett_luce_draws_dirichlet_strengths(m):
    batch = dv.sample("plackett_luce", concentration=2, candidates=m, voters=2, size=50_000)
    firsts = batch.ranks.argmin(axis=-1)
    agree = (firsts[:, 0] == firsts[:, 1]).sum()
    assert stats.binomtest(agree, 50_000, (2 + 1) / (2 * m + 1)).pvalue > 1e-3


def test_spatial_on_a_line():
    # Two voters disagree when the candidates' midpoint x parts them: E[2x(1 - x)] = 5/12.
    ranks = dv.sample("spatial", dimensions=1, candidates=2, voters=2, size=50_000).ranks
    assert_frequencies((ranks[:, 0, 0] != ranks[:, 1, 0]).tolist(), {True: 5, False: 7})
    line = dv.sample("spatial", dimensions=1, candidates=6, voters=9, size=2_000)
    assert (dv.condorcet_winners(line) >= 0).all()  # The median voter theorem.


@pytest.mark.parametrize("dimensions", [1, 2, 5])
def test_gaussian_spatial(dimensions):
    # Each voter's side of the bisector is a normal variable, and two correlate by 1/3.
    options = {"dimensions": dimensions, "shape": "gaussian"}
    ranks = dv.sample("spatial", candidates=2, voters=2, size=50_000, **options).ranks
    apart = math.acos(1 / 3) / math.pi
    assert_frequencies((ranks[:, 0, 0] != ranks[:, 1, 0]).tolist(), {True: apart, False: 1 - apart})


def test_walsh():
    assert_frequencies(lone_orders("walsh"), {o: is_single_peaked(o) for o in ORDERS})


def test_conitzer():
    def chance(order):
        tosses = sum(min(order[:k]) > 0 and max(order[:k]) < 3 for k in range(1, 4))
        return is_single_peaked(order) / 2**tosses

    assert_frequencies(lone_orders("conitzer"), {o: chance(o) for o in ORDERS})


@pytest.mark.parametrize(
    "parts", [{"mallows:phi=0": 3, "impartial": 1}, ["mallows:phi=0,weight=3", "impartial"]]
)
def test_mixture(parts):
    assert_frequencies(lone_orders(parts), {o: 1 / 24 + 3 * (swaps(o) == 0) for o in ORDERS})


def test_empirical_resamples_voters_and_candidates():
    source = dv.Profile.from_rankings([["a", "b"], [{"b", "c"}]], counts=[3, 1])
    weights = Counter()
    for pair in permutations("abc", 2):
        for ranks, count in zip(source.restrict(pair).ranks.tolist(), [3, 1], strict=True):
            weights[tuple(ranks)] += count
    too_small = dv.Profile.from_rankings([["x"]])
    batch = dv.sample("empirical", files=[source, too_small], candidates=2, voters=9, size=9_000)
    assert_frequencies(map(tuple, batch.ranks[:, 0].tolist()), weights)


def test_short_ballots():
    ranks = dv.sample(candidates=4, voters=50_000, short=0.6).ranks
    assert_frequencies((ranks < 4).sum(axis=1).tolist(), {1: 0.2, 2: 0.2, 3: 0.2, 4: 0.4})


def test_tied_ballots():
    ranks = dv.sample("mallows:phi=0,ties=0.25", candidates=3, voters=50_000).ranks
    weights = {(0, 1, 2): 9, (0, 0, 2): 3, (0, 1, 1): 3, (0, 0, 0): 1}
    assert_frequencies(map(tuple, ranks.tolist()), weights)


def test_a_range_of_voters():
    voters = dv.sample(candidates=3, voters=(8, 13), size=9_000).voters
    assert_frequencies(voters.tolist(), dict.fromkeys(range(8, 14), 1))


@pytest.fixture(params=CULTURES)
def culture(request, lunch):
    return dv.culture(f"empirical:files={lunch}" if request.param == "empirical" else request.param)


@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize("m", [1, 2, 5])
def test_every_culture_draws_valid_ballots(culture, m):
    for source in (culture, culture.roughened(short=0.5, ties=0.5)):
        batch = source.sample(candidates=m, voters=6, size=20)
        assert batch == dv.Profile(batch.ranks)
        assert not source.linear or (np.sort(batch.ranks) == np.arange(m)).all()


def test_the_seed_alone_decides(culture, monkeypatch):
    def draw(seed, size=8_000):
        return culture.sample(candidates=5, voters=30, size=size, seed=seed)

    threaded, compiled = draw(1), draw(1, size=2)
    monkeypatch.setattr(kernels, "cores", lambda: 1)
    assert draw(1) == threaded != draw(2)
    monkeypatch.setattr(kernels.Kernel, "__call__", lambda self, *args: self.source(*args))
    assert draw(1, size=2) == compiled


@pytest.mark.parametrize(
    ("culture", "settings", "cause"),
    [
        ("malows", {}, "did you mean 'mallows'"),
        ("mallows:phi=2", {}, "phi must be a number from 0 to 1"),
        ("mallows:phi=nan", {}, "phi must be"),
        ("mallows:0.5", {}, "option=value"),
        ("mallows", {"pi": 0.5}, "did you mean 'phi'"),
        ("spatial:shape=ball", {}, "cube or gaussian"),
        ("plackett_luce:strengths=1,2", {}, "2 strengths for 3"),
        ("empirical", {}, "needs ballots"),
        ("empirical", {"files": dv.Profile([[0, 1]])}, "over 2 candidates, not 3"),
        ({"impartial": 0}, {}, "weight above 0"),
        ("impartial", {"short": 2}, "short must be"),
        ("impartial", {"candidates": 1001}, "1 to 1,000"),
        ("impartial", {"voters": 0}, "voters"),
        ("impartial", {"voters": 10**12}, "voters"),
        ("impartial", {"size": 10**9}, "smaller batches"),
        ("impartial", {"seed": -1}, "seed"),
    ],
)
def test_bad_settings_name_their_cause(culture, settings, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.sample(culture, **{"candidates": 3, "voters": 3} | settings)
