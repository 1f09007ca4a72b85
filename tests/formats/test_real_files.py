import json

import pytest

import deepvoting as dv
from deepvoting.counting.explanations import shown_rounds
from deepvoting.counting.ties import TieBreak


@pytest.fixture(scope="module")
def expected(real_ballots):
    results = json.loads((real_ballots / "expected.json").read_text())
    assert len(results) == 18
    return results


def test_every_file_gives_the_independent_results(real_ballots, expected):
    for name, truth in expected.items():
        profile = dv.read_ballots(real_ballots / name)
        result = dv.tally(profile, truth["winners"]).to_dict()
        assert sorted(result["candidates"]) == sorted(truth["candidates"]), name
        for key in ("voters", "blank", "condorcet_winner"):
            assert result[key] == truth[key], name
        wins = dv.embed(profile.restrict(truth["candidates"]), "weighted_tournament")
        assert wins.tolist() == truth["pairwise"], name
        assert {rule: r["could_win"] for rule, r in result["results"].items()} == truth["winners"]


@pytest.mark.parametrize("extension", ["toi", "abif", "blt", "csv", "tsv"])
def test_every_file_converts_with_no_ballot_changed(real_ballots, expected, extension, tmp_path):
    for name in expected:
        election = dv.read_election(real_ballots / name)
        dv.write_ballots(election, tmp_path / f"copy.{extension}")
        assert dv.read_ballots(tmp_path / f"copy.{extension}") == election.profile.merged(), name


def test_minneapolis_gives_the_citys_count_when_overvotes_are_passed_over(real_ballots):
    profile = dv.read_ballots(real_ballots / "minneapolis_2013_ward5.csv", overvote="skip")
    final = shown_rounds(profile, TieBreak())[-1].votes
    assert profile.voters == 3499
    assert {profile.candidates[a]: votes for a, votes in final.items()} == {
        "BLONG YANG": 1842,
        "IAN ALEXANDER": 1394,
    }


def test_portland_gives_rctabs_count_when_equal_marks_are_overvotes(real_ballots):
    file = real_ballots / "clear_ballot_portland_auditor_test.csv"
    profile = dv.read_ballots(file, equal_ranks="overvote")
    assert dv.embed(profile, "weighted_firsts").diagonal().tolist() == [71, 9, 1]


def test_several_seats_get_a_plain_warning(real_ballots, cli):
    _, output, _ = cli("tally", real_ballots / "argyll_bute_2022_ward2.blt")
    assert "3 seats" in output
    assert "not the official count" in output
