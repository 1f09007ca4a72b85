"""Cold start, questions and explanations."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import deepvoting as dv
from deepvoting import recommend


@pytest.fixture(scope="module")
def model(town):
    return recommend.fit(town.ratings, users=town.users, items=town.items | {"new": "drama"})


def genres(lists):
    return {int(item) % 3 for item in lists["item"] if item != "new"}


def test_a_stranger_gets_what_is_popular(model, town):
    lists = model.top("stranger", count=1)
    assert lists["basis"].tolist() == ["popularity"]
    likes = np.bincount(town.ratings[town.ratings[:, 2] > 3, 1])
    assert likes[int(lists["item"][0])] >= np.sort(likes)[-5]


def test_a_new_user_is_served_by_their_features(model):
    known = model.fold_in(users={"gran": "old"})
    lists, predictions = known.top("gran", why=True), known.predict([("gran", 2), ("gran", 0)])
    assert (genres(lists), set(lists["why"])) == ({2}, {"popular with old"})
    assert {*lists["basis"], *predictions["basis"]} == {"features"}
    assert predictions["prediction"][0] > predictions["prediction"][1] + 0.5


def test_a_new_item_is_served_by_its_features(model):
    rows = model.predict([(user, "new") for user in range(240)])
    by_age = rows["prediction"].reshape(-1, 3).mean(axis=0)
    assert by_age[1] > max(by_age[0], by_age[2]) + 0.3
    lists = model.top(count=91)
    ranks = lists["rank"][lists["item"] == "new"].reshape(-1, 3).mean(axis=0)
    assert ranks[1] < min(ranks[0], ranks[2]) / 2
    assert genres({"item": model.similar("new")["similar"]}) == {1}


def test_a_bad_rating_is_not_a_like(model):
    assert genres(model.top_for_answers({1: 5, 4: 5}, count=5)) == {1}
    assert 1 not in genres(model.top_for_answers({1: 1, 4: 1}, count=5))


def test_answers_and_folding_in_agree(model):
    folded = model.fold_in([("new", 1, 5), ("new", 2, 1), ("new", "unheard of", 3)])
    assert list(folded.top("new").rows()) == list(model.top_for_answers({1: 5, 2: 1}).rows())
    assert "unheard of" in folded.notes[-1]


def test_purchases_folded_in_add_up(town):
    model = recommend.fit(town.ratings[:, :2], "ease")
    twice = model.fold_in([("new", 1)]).fold_in([("new", 1)])
    assert list(twice.top("new").rows()) == list(model.top_for_answers({1: 2}).rows())


def test_questions_are_about_known_and_unlike_items():
    # Two camps split on x and its twin, and two others on y. Hardly anyone knows z.
    rows = [(user, item, 1 + 4 * (user % 2)) for user in range(40) for item in ("x", "twin")]
    rows += [(user, "y", 1 + 4 * (user // 2 % 2)) for user in range(30)] + [(0, "z", 5)]
    assert recommend.fit(rows, "popular").questions(2)["item"].tolist() == ["twin", "y"]


def test_the_reasons_of_ease_add_up_to_its_score(town):
    model = recommend.fit(town.ratings, "ease", caution=0)
    [row] = model.top(0, count=1).rows()
    reasons = model.explain(0, row["item"])
    assert reasons["weight"].sum() == pytest.approx(row["score"], rel=1e-4)
    assert set(reasons["item"].astype(int)) <= set(town.ratings[town.ratings[:, 0] == 0, 1])


def test_the_reasons_of_neighbours_name_them(lecture):
    model = recommend.fit(lecture, "user", centre="mean", shrinkage=0)
    assert model.explain("Bob", "a")["user"].tolist() == ["Alice", "David", "Carol"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_go_in_and_come_out(frame, town):
    table = frame(dict(zip(["user", "item", "rating"], town.ratings.T, strict=True)))
    model = recommend.fit(table, "item")
    predictions = frame(model.predict(table))
    assert predictions["user"].to_list() == list(map(str, town.ratings[:, 0]))
    assert list(model.top().rows()) == list(recommend.fit(town.ratings, "item").top().rows())


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda model: model.top(count=0), "whole number"),
        (lambda model: model.top([]), "at least one user"),
        (lambda model: model.top(allow=["?"]), "none of the items"),
        (lambda model: model.top_for_answers({1: 9}), "outside the scale 1 to 5"),
        (lambda model: model.top_for_answers({"nw": 3}), "did you mean 'new'"),
        (lambda model: model.top_for_group(range(501)), "past the limit"),
        (lambda model: model.fold_in([("a", 1)]), "these are purchases"),
        (lambda model: model.fold_in(users={"a": "tall"}), "none of these users' features"),
        (lambda model: model.similar(), "either an item or a user"),
    ],
)
def test_refusals(model, ask, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        ask(model)
