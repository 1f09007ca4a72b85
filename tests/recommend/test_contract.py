"""What holds for every method."""

import numpy as np
import pytest

import deepvoting as dv
from deepvoting import kernels, recommend

NAMES = [*recommend.METHODS, "user:similarity=cosine", "item:features=0.3", "bayes:smoothing=0"]

ODD_TABLES = {
    "one rating": [("a", "x", 3)],
    "all alike": [(user, item, 4) for user, item in zip("aabbc", "xyyzx", strict=True)],
    "nothing shared": [("a", "x", 1), ("b", "y", 5), ("c", "z", 2)],
    "zero and below": [("a", "x", 0), ("a", "y", -2), ("b", "x", 0), ("b", "z", -1), ("c", "y", 0)],
    "huge": [("a", "x", 1e9), ("a", "y", -1e9), ("b", "x", 9e8), ("b", "z", 0), ("c", "y", 1)],
}


@pytest.fixture(scope="module", params=NAMES)
def fit(request, town):
    features = {"items": town.items | {"unrated": "drama"}, "users": town.users | {"idle": "old"}}
    return lambda ratings=town.ratings: recommend.fit(ratings, request.param, **features)


@pytest.fixture(scope="module")
def model(fit):
    return fit()


def answers(model):
    pairs = [(user, item) for user in (5, 0, "idle", "?") for item in (7, 1, "unrated", "?")]
    return list(model.predict(pairs).rows()), list(model.top(count=5).rows())


def test_predictions_are_within_the_scale_and_in_the_order_asked(model):
    rows, _ = answers(model)
    assert [(row["user"], row["item"]) for row in rows[3:5]] == [("5", "?"), ("0", "7")]
    assert all(1 <= row["prediction"] <= 5 for row in rows)
    assert rows[-1]["basis"] == "biases"
    assert rows[2]["basis"] == rows[8]["basis"] == "features"


def test_lists_are_full_and_hold_each_unrated_item_once(model, town):
    lists = model.top(count=10**6)
    listed = list(zip(lists["user"], lists["item"], strict=True))
    rated = {(str(user), str(item)) for user, item, _ in town.ratings}
    everything = {(user, item) for user in model.users for item in model.items}
    assert len(listed) == len(set(listed))
    assert set(listed) == everything - rated
    assert np.isfinite(lists["score"]).all()


def test_lists_heed_allow_and_exclude(model):
    lists = model.top([0, "?"], allow=["unrated", 88, 89, "no such item"], exclude=[89])
    assert set(lists["item"]) == {"88", "unrated"}


def test_a_stranger_gets_what_is_popular(model):
    assert set(model.top("?", count=100)["basis"]) == {"popularity"}


def test_every_item_listed_has_a_reason(model):
    assert all(model.top([0, "idle", "?"], count=100, why=True)["why"])


def test_a_saved_model_answers_the_same(model, tmp_path):
    model.save(tmp_path / "model")
    assert answers(recommend.load(tmp_path / "model")) == answers(model)


def test_neither_threads_nor_the_order_of_rows_matter(fit, model, town, monkeypatch):
    expected = answers(model)
    monkeypatch.setattr(kernels, "cores", lambda: 1)
    assert answers(fit(town.ratings[::-1])) == expected


def test_ratings_folded_in_count_as_those_trained_on(model, town):
    own = town.ratings[town.ratings[:, 0] == 0]
    spoiled = model.fold_in([(0, item, 1) for _, item, _ in own] + [("newcomer", 3, 5)])
    assert list(spoiled.fold_in(own).top(0).rows()) == list(model.top(0).rows())
    assert "3" not in spoiled.top("newcomer", count=100)["item"]
    assert "newcomer" not in model.users


@pytest.mark.parametrize("name", NAMES)
def test_odd_tables_get_finite_answers(name):
    tags = {"x": "p|q", "y": "q", "z": "r"}
    for rows in ODD_TABLES.values():
        model = recommend.fit(rows, name, items=tags)
        predictions = model.predict([(user, item) for user in "abc" for item in "xyz"])[
            "prediction"
        ]
        assert (predictions == predictions.clip(*model.scale)).all()
        assert np.isfinite(model.top(why=True)["score"]).all()


@pytest.mark.parametrize("name", recommend.METHODS)
def test_purchases_are_listed_or_refused(name, town):
    bought = town.ratings[town.ratings[:, 2] > 3, :2]
    if not recommend.METHODS[name].takes_purchases:
        with pytest.raises(dv.DeepVotingError, match="needs ratings"):
            recommend.fit(bought, name, items=town.items)
        return
    model = recommend.fit(bought, name, items=town.items, users=town.users)
    lists = model.top(count=3, why=True)
    assert np.mean(lists["user"].astype(int) % 3 == lists["item"].astype(int) % 3) > 0.9
    with pytest.raises(dv.DeepVotingError, match="predicts no ratings"):
        model.predict([(0, 0)])
