"""The methods against the lecture's examples, and against their formulas written out plainly."""

import math
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepvoting import recommend
from deepvoting.recommend.matrices import best

AS_IN_THE_LECTURE = {"centre": "mean", "shrinkage": 0, "damping": 0}


def random_rows(seed, users=9, items=8):
    rng = np.random.default_rng(seed)
    pairs = np.argwhere(rng.random((users, items)) < 0.6).tolist()
    return [(f"u{user}", f"i{item}", rng.integers(100) / 10) for user, item in pairs]


def predicted(model, user, item):
    return model.predict([(user, item)])["prediction"][0]


def by_the_lecture(rows, user, item, predictor, threshold=0, neighbours=100, shrinkage=0):
    rated = {u: {i: r for v, i, r in rows if v == u} for u, _, _ in rows}
    means = {u: mean(own.values()) for u, own in rated.items()}

    def similarity(other):
        shared = rated[user].keys() & rated[other].keys()
        x, y = ([rated[u][i] - means[u] for i in shared] for u in (user, other))
        norms = math.hypot(*x) * math.hypot(*y)
        return np.dot(x, y) / norms * len(x) / (len(x) + shrinkage) if norms > 1e-9 else 0

    near = [u for u in sorted(rated) if u != user and similarity(u) > threshold + 1e-6]
    near.sort(key=lambda u: -round(similarity(u), 9))
    weights = {u: similarity(u) for u in near[:neighbours] if item in rated[u]}
    if not weights:
        return None
    if predictor == "mean":
        return mean(rated[u][item] for u in weights)
    centres = means if predictor == "centred" else dict.fromkeys(means, 0)
    shifts = sum(weight * (rated[u][item] - centres[u]) for u, weight in weights.items())
    return centres[user] + shifts / sum(weights.values())


def test_bob_and_carol(lecture, kernel_mode):
    similar = recommend.fit(lecture, "user", **AS_IN_THE_LECTURE).similar(user="Bob")
    assert dict(zip(similar["similar"], similar["similarity"], strict=True))[
        "Carol"
    ] == pytest.approx(0.8, abs=1e-6)


def test_the_three_predictors_by_hand(lecture):
    # Alice, Carol and David gave the item 8, 4 and 6, and have means of 27 / 4, 16 / 3 and 7.
    alice, carol, david = math.sqrt(8 / 633), 0.8, 1 / math.sqrt(26)
    total = alice + carol + david
    for predictor, expected in {
        "mean": 6,
        "weighted": (8 * alice + 4 * carol + 6 * david) / total,
        "centred": 28 / 3 + (5 / 4 * alice - 4 / 3 * carol - david) / total,
    }.items():
        model = recommend.fit(lecture, "user", predictor=predictor, **AS_IN_THE_LECTURE)
        assert predicted(model, "Bob", "a") == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("predictor", ["mean", "weighted", "centred"])
@pytest.mark.parametrize("choice", [{}, {"threshold": 0.4}, {"neighbours": 2, "shrinkage": 3}])
@pytest.mark.parametrize("side", ["user", "item"])
def test_neighbours_follow_the_formulas(side, choice, predictor):
    for rows in map(random_rows, range(3)):
        model = recommend.fit(rows, side, predictor=predictor, **AS_IN_THE_LECTURE | choice)
        pairs = {(u, i) for u in model.users for i in model.items} - {row[:2] for row in rows}
        for user, item, prediction, basis in zip(
            *model.predict(sorted(pairs)).values(), strict=True
        ):
            job = (
                (rows, user, item)
                if side == "user"
                else ([(i, u, r) for u, i, r in rows], item, user)
            )
            if (expected := by_the_lecture(*job, predictor, **choice)) is None:
                assert basis == "biases"
            else:
                assert prediction == pytest.approx(np.clip(expected, *model.scale), abs=1e-3)


def test_the_lectures_profile_and_cosine():
    items = {
        "x": "animation|adventure|comedy|bluesky",
        "y": "adventure|family|comedy|disney",
        "z": "animation|adventure|family|disney",
        "new": "animation|adventure|family",
    }
    rows = [("me", "x", 9), ("me", "y", 8), ("me", "z", 7)]
    model = recommend.fit(rows, "content", items=items, scale=(0, 10))
    [profile] = model.method.profiles(model.method.data.ratings)
    # Features are in alphabetical order.
    assert profile == pytest.approx([0.8, 0.8, 0.9, 0.85, 0.75, 0.75])
    assert model.top("me")["score"] == pytest.approx([0.68], abs=0.005)
    assert list(model.explain("me", "new")["item_feature"])[-1] == "family"


@pytest.mark.parametrize("smoothing", [0, 2])
def test_naive_bayes_follows_the_formula(smoothing):
    rng = np.random.default_rng(1)
    features, values = rng.random((60, 3)) < 0.5, rng.integers(1, 4, 50)
    items = [("item", "f", "g", "h"), *([k, *row] for k, row in enumerate(features.astype(int)))]
    rows, pairs = [("me", *row) for row in enumerate(values)], [("me", k) for k in range(50, 60)]
    joint = np.empty((10, 3))
    for r in (1, 2, 3):
        having, usual = features[:50][values == r], (features[:50].sum(axis=0) + 0.5) / 51
        chances = (having.sum(axis=0) + smoothing * usual) / (len(having) + smoothing)
        joint[:, r - 1] = len(having) * np.where(features[50:], chances, 1 - chances).prod(axis=1)
    expected = {"mode": 1 + joint.argmax(axis=1), "mean": joint @ [1, 2, 3] / joint.sum(axis=1)}
    for predictor in expected:
        model = recommend.fit(rows, "bayes", items=items, smoothing=smoothing, predictor=predictor)
        assert model.predict(pairs)["prediction"] == pytest.approx(expected[predictor], abs=1e-4)


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
def test_ease_is_stecks_closed_form(shape):
    bought = np.random.default_rng(0).random(shape) < 0.4
    plain = dict.fromkeys(["dropout", "caution", "novelty", "prior", "levelling"], 0)
    lists = recommend.fit(np.argwhere(bought), "ease", penalty=3, **plain).top(count=30)
    precision = np.linalg.inv(bought.T @ bought.astype(float) + 3 * np.eye(shape[1]))
    scores = bought @ (np.eye(shape[1]) - precision / precision.diagonal())
    expected = scores[lists["user"].astype(int), lists["item"].astype(int)]
    assert lists["score"] == pytest.approx(expected, abs=1e-4)


def test_ease_with_few_factors_lists_as_well_as_the_exact_one(town):
    exact, rough = recommend.evaluate(town.ratings, ["ease", "ease:factors=10"]).results.values()
    assert exact.ndcg != rough.ndcg > 0.95 * exact.ndcg


def test_factorisation_recovers_a_matrix_of_low_rank():
    rng = np.random.default_rng(0)
    truth = 50 + 10 * rng.normal(size=(200, 3)) @ rng.normal(size=(3, 100))
    is_seen = rng.random(truth.shape) < 0.25
    rows = np.c_[np.argwhere(is_seen), (truth + rng.normal(0, 2, truth.shape))[is_seen]]
    model = recommend.fit(rows, "factorisation", scale=(-200, 300))
    errors = model.predict(np.argwhere(~is_seen))["prediction"] - truth[~is_seen]
    assert errors.std() < 2 < truth.std() / 5


@pytest.mark.parametrize("name", ["user", "item", "factorisation", "auto"])
def test_the_unit_of_ratings_does_not_matter(name, town):
    stars, points = (recommend.fit(town.ratings * [1, 1, k] - [0, 0, k - 1], name) for k in (1, 25))
    pairs = town.ratings[:50, :2][:, ::-1] % 90
    expected = 25 * stars.predict(pairs)["prediction"] - 24
    assert points.predict(pairs)["prediction"] == pytest.approx(expected, abs=0.1)


@settings(max_examples=60)
@given(st.lists(st.sampled_from([math.nan, -1.0, 0.0, 0.5, 2.0]), min_size=1), st.integers(1, 9))
def test_the_best_scores_are_those_of_a_stable_sort(scores, count):
    order = sorted((k for k, s in enumerate(scores) if not math.isnan(s)), key=lambda k: -scores[k])
    [columns], _ = best(np.array([scores], np.float32), count)
    assert columns.tolist() == [*order, *[-1] * count][:count]
