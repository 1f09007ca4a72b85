import math
from dataclasses import replace

import numpy as np
import pytest

from deepvoting import recommend
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.metrics import list_quality

STAR_WARS, THE_THIRD_FILM = [260, 1196], "1210"


def test_the_figures_are_those_of_a_plain_count(town):
    training, test = recommend.read_ratings(town.ratings).split(seed=3)
    model, errors, gains, recalls, listed = recommend.fit(training, "item"), [], [], [], set()
    for number, user in enumerate(test.users):
        own = test.cells.where(test.cells.users == number)
        items = test.items.texts[own.items]
        errors += list(model.predict([(user, item) for item in items])["prediction"] - own.values)
        listed.update(top := model.top(user, count=3)["item"])
        if liked := set(items[own.values >= 4]):
            gained = sum(1 / math.log2(k + 2) for k, item in enumerate(top) if item in liked)
            gains.append(gained / sum(1 / math.log2(k + 2) for k in range(min(3, len(liked)))))
            recalls.append(len(liked & set(top)) / len(liked))
    result = recommend.evaluate(town.ratings, "item", count=3, seed=3).results["item"]
    expected = (
        np.mean(np.square(errors)) ** 0.5,
        np.mean(np.abs(errors)),
        np.mean(gains),
        np.mean(recalls),
    )
    assert (result.rmse, result.mae, result.ndcg, result.recall) == pytest.approx(expected)
    assert result.coverage == len(listed) / len(model.items)


def test_no_test_rating_reaches_training_or_tuning(town, monkeypatch):
    table, seen, fit = town.ratings.copy(), [], Method.fit
    table[np.random.default_rng(0).permutation(len(table))[int(0.8 * len(table)) :], 2] = 0

    def spy(method, data, seed=0):
        seen.extend([data.ratings.data.min(), data.scale[0]])
        return fit(method, data, seed)

    monkeypatch.setattr(Method, "fit", spy)
    recommend.evaluate(table, ["auto", "vote"], by_history=True)
    assert set(seen) == {1}


def test_a_split_by_time_tests_on_the_latest():
    rows = [("a", f"i{day}", 3, f"{day}/1/2024") for day in (20, 3, 31, 12, 9)]
    _, test = recommend.read_ratings(rows).split(0.4, by_time=True)
    assert list(test.items) == ["i20", "i31"]


def test_the_default_holds_on_another_scale(town):
    table = town.ratings * [1, 1, 5] - [0, 0, 15]
    results = recommend.evaluate(table, ["popular", "baseline", "auto"], by_history=True).results
    assert results["auto"].rmse < 0.9 * results["baseline"].rmse
    for band, ndcg in results["popular"].ndcg_by_history.items():
        assert results["auto"].ndcg_by_history[band] >= ndcg


def test_the_split_is_the_published_one(movielens):
    training, test = recommend.read_ratings(movielens / "ratings.csv").split(seed=42)
    assert (len(training), len(test), len(training.items)) == (80_003, 20_001, 8_425)
    assert training.cells.values.mean() == pytest.approx(3.545436, abs=1e-6)


def test_the_targets_on_movielens(movielens):
    results = recommend.evaluate(movielens / "ratings.csv", ["item", "auto"], seed=42).results
    assert results["item"].rmse <= 0.880
    assert results["auto"].rmse <= 0.868
    assert results["auto"].ndcg >= 0.305


def test_plain_ease_scores_as_published(movielens):
    """The peers' figure for EASE on ones, with a penalty of 300."""
    training, test = recommend.read_ratings(movielens / "ratings.csv").split(seed=42)
    plain = dict.fromkeys(["dropout", "caution", "novelty", "prior", "levelling"], 0)
    ones = replace(training, cells=training.cells._replace(values=np.ones(len(training))))
    model = recommend.fit(ones, "ease", penalty=300, **plain)
    lists, cells = model.items.find(model.top()["item"]), test.numbered(model.users, model.items)
    ndcg, _ = list_quality(lists.reshape(-1, 10), cells.where(cells.values >= 4), 10)
    assert ndcg == pytest.approx(0.2788, abs=1e-4)


def test_short_histories_do_no_worse_than_popularity(movielens):
    job = recommend.evaluate(
        movielens / "ratings.csv", ["popular", "ease"], by_history=True, seed=42
    )
    popular, ease = (each.ndcg_by_history for each in job.results.values())
    assert all(ease[band] >= popular[band] for band in ("1", "2 to 4", "5 or more"))


def test_hating_star_wars_is_not_loving_it(movielens):
    model = recommend.fit(movielens / "ratings.csv", "ease")
    loved, hated = (model.top_for_answers(dict.fromkeys(STAR_WARS, r))["item"] for r in (5, 0.5))
    assert loved[0] == THE_THIRD_FILM
    assert THE_THIRD_FILM not in hated
    assert len(set(loved) & set(hated)) <= 3
    assert model.method.data.raters[model.items.find(hated)].min() > 50
