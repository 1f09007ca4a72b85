import csv
import json
from itertools import permutations

import definitions
import numpy as np
import pytest
from definitions import ballots_of, rough_batch

import deepvoting as dv
from deepvoting.rules import RULES


def by_removal(rule, election):
    tiers, left = [], list(election.candidates)
    while left:
        tiers.append(rule.winners(election.restrict(left)))
        left = [name for name in left if name not in tiers[-1]]
    return tiers


def places_of(tiers, names):
    above = {name: sum(map(len, tiers[:k])) for k, tier in enumerate(tiers) for name in tier}
    return [above[name] for name in names]


@pytest.mark.parametrize("name", list(RULES))
def test_the_first_tier_is_the_winners(name):
    batch, rule = rough_batch(6, 7, 200, seed=2), dv.rule(name)
    places = rule.places(batch)
    assert np.array_equal(places == 0, rule(batch) > 0)
    assert np.array_equal(rule.places(batch, top=2).clip(max=2), places.clip(max=2))
    for election, expected in zip(batch[:10], places.tolist(), strict=False):
        assert places_of(dv.rank(election, rule), batch.candidates) == expected
        if rule.merits(batch) is None:
            assert dv.rank(election, rule) == by_removal(rule, election)


def test_rules_with_an_order_of_their_own_rank_by_it(lunch):
    profile = dv.Profile.from_rankings(map(list, ["abc", "bca", "cba"]), [4, 3, 2])
    assert dv.rank(profile, "plurality") == [["a"], ["b"], ["c"]]
    assert dv.rank(profile, "irv") == [["b"], ["a"], ["c"]]
    assert dv.rank(profile, "schulze") == [["b"], ["c"], ["a"]]
    for election in rough_batch(5, 6, 50, seed=1):
        rows = [
            sorted(definitions.margin(ballots_of(election), a, b) for b in range(5))
            for a in range(5)
        ]
        above = [sum(other > row for other in rows) for row in rows]
        assert dv.rule("leximin").places(election).tolist() == above


def test_schulze_ranks_wikipedias_example():
    ballots = ["ACBED", "ADECB", "BEDAC", "CABED", "CAEBD", "CBADE", "DCEBA", "EBADC"]
    profile = dv.Profile.from_rankings(map(list, ballots), [5, 5, 8, 3, 7, 2, 7, 8])
    assert dv.rank(profile) == [["E"], ["A"], ["C"], ["B"], ["D"]]


def test_a_function_sees_the_names_of_those_left():
    batch = dv.Profile.from_orders([[[0, 1, 2]]] * 2, candidates=["ox", "zebra", "emu"])
    assert dv.rule(lambda p: max(p.candidates, key=len)).places(batch).tolist() == [[2, 0, 1]] * 2


def test_learned_rules_rank(learned_schulze, learned_mlp):
    profile = dv.Profile.from_rankings(map(list, ["dbca", "dbac", "bdca"]))
    assert dv.rank(profile, learned_schulze) == [["d"], ["b"], ["c"], ["a"]]
    assert dv.rank(profile, learned_mlp)[0] == ["d"]


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.meets_tie])
def test_a_tally_finds_all_who_win_under_some_listing(name):
    rule = dv.rule(name)
    for election in dv.sample(candidates=4, voters=(2, 6), size=25, seed=4):
        listings = [election.restrict(order) for order in permutations(range(4))]
        possible = {rule.winners(listing)[0] for listing in listings}
        assert possible <= set(dv.tally(election, rule).official.could_win)
        order = listings[-1].candidates
        settled = dv.tally(election, rule, tie_break=order, ranking=True).official
        assert settled.could_win == settled.ranking[0] == rule.winners(listings[-1])


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if not rule.meets_tie])
def test_the_other_rules_ignore_the_listing(name):
    batch, rule = rough_batch(5, 4, 300, seed=5), dv.rule(name)
    assert np.array_equal(rule.places(batch.restrict("edcba"))[:, ::-1], rule.places(batch))


def test_a_bootstrap_matches_the_binomial():
    profile = dv.Profile.from_rankings([["a", "b"], ["b", "a"], []], [3, 2, 50])
    drawn = dv.bootstrap(profile, "plurality", 20_000)
    assert drawn.win_chance["a"] == pytest.approx(0.68256, abs=0.01)
    assert drawn.rank_interval == {"a": (1, 2), "b": (1, 2)}
    assert drawn == dv.bootstrap(profile, "plurality", 20_000) != dv.bootstrap(profile, seed=1)
    sure = dv.bootstrap(profile.recounted([3_000, 2_000, 0]))
    assert (sure.win_chance["a"], sure.rank_interval) == (1, {"a": (1, 1), "b": (2, 2)})


def test_a_weighted_task_is_drawn_as_one():
    profile = dv.Profile.from_scores([[1, 0], [0, 1]], weights=[1.001, 1])
    assert dv.bootstrap(profile, rounds=10_000).win_chance["a"] == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("name", ["irv", "ranked_pairs", "baldwin"])
def test_the_listing_does_not_tilt_a_bootstrap(name):
    twins = dv.Profile.from_rankings([[{"a", "b"}, "c"]], [5])
    chances = dv.bootstrap(twins, name, 4_000).win_chance
    assert list(chances.values()) == pytest.approx([0.5, 0.5, 0], abs=0.03)


def test_the_command_ranks_as_a_table_json_and_csv(cli, lunch, tmp_path):
    expected = dv.rank(dv.read_ballots(lunch))
    result = json.loads(cli("tally", lunch, "--ranking", "--json")[1])
    assert result["ranking"] == result["results"]["schulze"]["ranking"] == expected
    assert "Tied candidates share a rank" in cli("tally", lunch, "--ranking")[1]
    _, output, _ = cli("tally", lunch, "--bootstrap", 200, "--csv", "--plot", tmp_path / "p.svg")
    rows = list(csv.DictReader(output.splitlines()))
    assert [[row["candidate"]] for row in rows] == expected
    assert sum(float(row["win_chance"]) for row in rows) == pytest.approx(1, abs=1e-5)
    assert "Pizza" in (tmp_path / "p.svg").read_text()


def test_a_name_stays_text_in_csv(cli, tmp_path):
    (tmp_path / "s.csv").write_text("model,t\n=1+1,2\n-5,1\n")
    _, output, _ = cli("tally", tmp_path / "s.csv", "--candidates", "rows", "-r", "borda", "--csv")
    assert output.splitlines()[1:] == ["borda,1,'=1+1", "borda,2,-5"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--bootstrap", 0], "rounds must be"),
        (["--plot", "p.png"], "--bootstrap"),
        (["--csv", "--json"], "choose one"),
    ],
)
def test_bad_requests(refused, lunch, options, cause):
    assert cause in refused("tally", lunch, *options)
