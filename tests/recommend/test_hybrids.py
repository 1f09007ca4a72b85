import numpy as np
import pytest

import deepvoting as dv
from deepvoting import recommend
from deepvoting.recommend.elections import Ballots
from deepvoting.rules import RULES


def rmse(town, method, **features):
    return recommend.evaluate(town.ratings, method, **features).results[method].rmse


@pytest.mark.parametrize("side", ["user", "item"])
def test_features_in_the_similarity_help(town, side):
    features = {f"{side}s": getattr(town, f"{side}s")}
    assert rmse(town, f"{side}:features=0.5", **features) < 0.9 * rmse(town, side, **features)


@pytest.mark.parametrize("side", ["users", "items"])
def test_features_in_the_probabilistic_model_help(town, side):
    features = {side: getattr(town, side)}
    assert rmse(town, "bayes_hybrid", **features) < 0.95 * rmse(town, "bayes_hybrid")


def test_a_blend_beats_its_members(town):
    features = {"users": town.users, "items": town.items}
    members = ["factorisation", "item", "user", "features"]
    assert rmse(town, "blend", **features) < min(rmse(town, m, **features) for m in members)


def test_a_blend_does_not_overshoot_where_a_few_more_ratings_reveal_much():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(300, 20)) @ rng.normal(size=(20, 200))
    is_seen = rng.random(truth.shape) < 0.4
    rows = np.c_[np.argwhere(is_seen), truth[is_seen]]
    alone, blend = recommend.evaluate(rows, ["factorisation", "blend"]).results.values()
    assert blend.rmse < 1.5 * alone.rmse < truth.std() / 5


def test_members_of_large_data_are_not_fitted_twice(town, monkeypatch, tmp_path):
    monkeypatch.setattr("deepvoting.recommend.dataset._MOST_VALIDATED_USERS", 10)
    model, pairs = recommend.fit(town.ratings, "blend"), town.ratings[:, :2]
    refitted = recommend.fit(town.ratings, "factorisation").method
    assert model.method.members[0].data is model.method.data
    assert 0 < abs(model.method.members[0].noise - refitted.noise) < 0.05
    model.save(tmp_path / "model")
    assert list(recommend.load(tmp_path / "model").predict(pairs).rows()) == list(
        model.predict(pairs).rows()
    )


def test_a_vote_gives_the_say_to_the_member_that_knows(town):
    vote = recommend.fit(
        town.ratings, "vote", members=["baseline", "content"], items=town.items
    ).method
    weights = dict(zip((member.name for member in vote.members), vote.weights, strict=True))
    assert weights["content"] > weights.get("baseline", 0)


@pytest.mark.parametrize("name", RULES)
def test_a_batch_is_ranked_as_each_election_alone(name, interpreted):
    rng, weights = np.random.default_rng(0), np.array([3, 2, 2])
    lists = np.array([[10 * rng.permutation(5)[:4] for _ in weights] for _ in range(4)])
    elected = Ballots.of(lists).elect(RULES[name], weights, pool=5, count=5)
    for ballots, items, scores in zip(lists.tolist(), *elected, strict=True):
        support = dict.fromkeys(range(0, 50, 10), 0)
        for weight, ballot in zip(weights, ballots, strict=True):
            for rank, item in enumerate(ballot):
                support[item] += weight / (rank + 10)
        pooled = [str(item) for item in sorted(support, key=lambda item: -round(support[item], 12))]
        profile = dv.Profile.from_rankings([list(map(str, b)) for b in ballots], weights, pooled)
        places = dict(zip(map(int, pooled), RULES[name].places(profile), strict=True))
        assert dict(zip(items, 5 - scores, strict=True)) == places


@pytest.mark.parametrize("name", RULES)
def test_short_and_blank_ballots_list_only_real_items(name, interpreted):
    lists = np.array([[[4, 2], [4, -1]], [[-1, -1], [-1, -1]], [[-1, -1], [7, -1]]])
    items, _ = Ballots.of(lists).elect(RULES[name], np.array([1, 1]), pool=4, count=3)
    assert [sorted(row) for row in items.tolist()] == [[-1, 2, 4], [-1, -1, -1], [-1, -1, 7]]
    assert (items[[0, 2], 0] >= 0).all()


def test_a_learned_rule_votes_and_travels_in_the_model(shop, tmp_path, interpreted):
    dv.rule("showup").save(rule := tmp_path / "rule.safetensors")
    model = recommend.fit(shop.ratings, "vote", rule=rule, members="ease", pool=2)
    model.save(tmp_path / "model")
    rule.unlink()
    lists = recommend.load(tmp_path / "model").top(count=6)
    assert list(lists.rows()) == list(model.top(count=6).rows())
    assert set(lists["score"][lists["rank"] > 2]) == {0}


def test_a_vote_by_a_function_is_not_saved_unless_registered(shop, tmp_path):
    model = recommend.fit(
        shop.ratings, "vote", rule=lambda p: p.candidates[0], members="ease", pool=2
    )
    with pytest.raises(dv.DeepVotingError, match="register"):
        model.save(tmp_path / "model")


def test_the_rule_decides_a_groups_list(interpreted):
    # Each has rated one item for each tag, so their profiles are their rankings of x, y and z.
    items = {"x": "p", "y": "q", "z": "r", "p": "p", "q": "q", "r": "r"}
    tastes = dict.fromkeys("abc", (5, 4, 1)) | dict.fromkeys("de", (1, 5, 4))
    rows = [(user, *cell) for user in tastes for cell in zip("pqr", tastes[user], strict=True)]
    model = recommend.fit(rows, "content", items=items)
    for rule, expected in {"borda": "yxz", "schulze": "xyz"}.items():
        assert "".join(model.top_for_group(list(tastes), rule=rule, pool=3)["item"]) == expected


def test_a_group_gets_nothing_that_any_member_has_rated(shop_model):
    unrated = [set(shop_model.top(user, count=99)["item"]) for user in ("c01", "c02")]
    assert set(shop_model.top_for_group(["c01", "c02"], 99)["item"]) == set.intersection(*unrated)
