import json

import pytest

import deepvoting as dv
from deepvoting.rules import RULES

# Schulze's own example, as in Wikipedia's article on his method.
BALLOTS = {
    "acbed": 5,
    "adecb": 5,
    "bedac": 8,
    "cabed": 3,
    "caebd": 7,
    "cbade": 2,
    "dceba": 7,
    "ebadc": 8,
}
EXAMPLE = dv.Profile.from_rankings(map(list, BALLOTS), list(BALLOTS.values()))


def rows(profile, rule):
    (section,) = dv.tally(profile, rule).explanation(rule)
    return section.rows


def test_schulzes_published_paths():
    paths = {row[0][-1]: row[1:] for row in rows(EXAMPLE, "schulze_wv")}
    assert dict(zip(paths, paths["e"], strict=True)) == {
        "e": "",
        "a": "25*",
        "b": "28*",
        "c": "28*",
        "d": "31*",
    }
    assert dict(zip(paths, paths["d"], strict=True)) == {
        "d": "",
        "a": "25",
        "b": "28",
        "c": "28",
        "e": "24",
    }


def test_rounds_show_transfers_and_exhausted_ballots():
    profile = dv.Profile.from_rankings(
        [["a"], ["b"], ["c", "b"], ["c"], [{"a", "c"}]], [4, 4, 1, 1, 1]
    )
    assert rows(profile, "irv") == [
        ["a", "4.50", "5 (+0.50)"],
        ["b", "4", "5 (+1)"],
        ["c", "2.50", "out"],
        ["(exhausted)", "0", "1 (+1)"],
    ]


def test_scores():
    profile = dv.Profile.from_rankings([["a", "b", "c"], ["c"]], [2, 1])
    assert rows(profile, "borda") == [["a", "4.50"], ["b", "2.50"], ["c", "2"]]
    assert rows(profile, "plurality") == [["a", "2"], ["c", "1"], ["b", "0"]]
    assert rows(profile, "minimax") == [["a", "+1"], ["c", "-1"], ["b", "-2"]]


def test_ranked_pairs_skips_the_pair_that_closes_a_cycle():
    profile = dv.Profile.from_rankings(map(list, ["abc", "bca", "cab"]), [4, 3, 2])
    assert rows(profile, "ranked_pairs") == [
        ["b over c", "5", "locked"],
        ["a over b", "3", "locked"],
        ["c over a", "1", "skipped"],
    ]


@pytest.mark.parametrize("m", [1, 2, 12])
def test_every_rule_explains_any_size(cli, tmp_path, m):
    dv.write_ballots(dv.sample(candidates=m, voters=6, short=0.3), file := tmp_path / "p.toi")
    for name in RULES:
        status, output, _ = cli(
            "tally", file, "-r", name, "--explain", "--html", tmp_path / "p.html"
        )
        assert (status, "Head to head" in output) == (0, True)
    result = json.loads(cli("tally", file, "-r", "borda", "--explain", "--compare", "--json")[1])
    assert len(result["results"]["borda"]["explanation"][0]["rows"]) == m
