import json
import re

import pytest

import deepvoting as dv


def test_one_rule_gets_figures_and_witnesses(cli):
    status, output, _ = cli("audit", "irv", "--candidates", 4, "--size", 300)
    assert status == 0
    assert re.search(r"participation +0\.\d+ +[\d.]+%", output)
    assert '"none" means none found in 300' in output
    assert "stays home" in output
    assert "holds" not in output.replace("Brackets hold", "")


def test_several_rules_get_a_table_and_a_heat_map(cli, tmp_path):
    _, output, _ = cli("audit", "borda", "irv", "--all", "--plot", tmp_path / "map.svg")
    assert re.search(r"participation +holds +[\d.]+%", output)
    assert "all 923 profiles" in (tmp_path / "map.svg").read_text()


def test_json_and_saved_witnesses_agree(cli, lunch, tmp_path):
    settings = [
        "--ballots",
        lunch,
        "-a",
        "condorcet",
        "--save-witnesses",
        tmp_path / "new",
        "--json",
    ]
    finding = json.loads(cli("audit", "irv", *settings)[1])["results"]["irv"]["condorcet_winner"]
    assert (finding["holds"], finding["loss"], finding["rate_interval"]) == (False, 1, None)
    (election,) = finding["witnesses"][0]["elections"]
    assert election.pop("lottery")["Curry"] == 1
    saved = dv.read_ballots(tmp_path / "new/irv-condorcet_winner.toi")
    assert saved == dv.Profile.from_rankings(**election)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("audit irv --all --candidates 6", "the limit is"),
        ("audit irv --all --culture urn", "choose one"),
        ("audit irv -a smoth", "did you mean 'smith'"),
        ("audit irv --plot map.gif", ".png"),
        ("tune irv -a smith", "--out MODEL"),
        ("tune irv -a smith=much -o m", "must be a number"),
    ],
)
def test_bad_input_gets_one_line(refused, command, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in refused(*command.split())
