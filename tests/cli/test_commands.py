import json
import os
import re
import subprocess
import sys

import pytest

import deepvoting as dv
from deepvoting import api, catalog
from deepvoting.rules import RULES

QUICK_MLP = ["--network", "mlp", "--candidates", 5, "--steps", 1]


def test_burlington_has_three_winners(cli, real_ballots, learned_schulze, tmp_path):
    learned_schulze.save(model := tmp_path / "schulze.safetensors")
    ballots = real_ballots / "burlington_2009_mayor.toi"
    status, output, _ = cli("tally", ballots, "-r", "plurality", "-r", "irv", "-r", model, "--json")
    result = json.loads(output)
    assert (status, result["voters"], result["condorcet_winner"]) == (0, 8980, "Andy Montroll")
    assert {rule: outcome["winners"] for rule, outcome in result["results"].items()} == {
        "plurality": ["Kurt Wright"],
        "irv": ["Bob Kiss"],
        str(model): ["Andy Montroll"],
        "schulze": ["Andy Montroll"],
    }


def test_tally_shows_the_rules_side_by_side(cli, lunch):
    _, output, _ = cli("tally", lunch)
    for row in ("plurality +Steak", "irv +Curry", "leximin +Pizza", "Condorcet winner: Pizza"):
        assert re.search(row, output)


def test_tally_draws_and_keeps_names_as_text(cli, tmp_path):
    names = ["[bold]A[/bold] :smile:", "B\x1b[2J"]
    dv.write_ballots(dv.Profile([[0, 1], [1, 0]], None, names), tmp_path / "tie.soc")
    _, output, _ = cli("tally", tmp_path / "tie.soc", "-r", "borda")
    assert r"tie between [bold]A[/bold] :smile: and B\x1b[2J" in output
    assert "--draw SEED" in output
    _, output, _ = cli("tally", tmp_path / "tie.soc", "-r", "borda", "--draw", 1, "--json")
    assert json.loads(output)["results"]["borda"]["drawn"] in names


def test_an_untrained_model_is_said_to_disagree(cli, lunch, tmp_path):
    status, output, notes = cli("learn", "borda", *QUICK_MLP, "--out", tmp_path / "model")
    assert status == 0
    assert "rule loss" in output
    assert "100%" in notes
    assert "DISAGREES with its teacher, borda" in cli("tally", lunch, "-r", tmp_path / "model")[1]


def test_learn_takes_a_culture_and_sizes(cli, tmp_path):
    settings = ["--culture", "urn:alpha=0.5", "--voters", "8..13", "--embedding", "rank-frequency"]
    _, output, _ = cli("learn", "borda", *QUICK_MLP, *settings, "-o", tmp_path / "m", "--json")
    card = json.loads(output)
    assert card["embedding"] == "rank_frequency"
    assert (card["training"]["culture"], card["training"]["voters"]) == ("urn:alpha=0.5", [8, 13])


def test_an_interrupted_run_leaves_the_old_model(cli, tmp_path, monkeypatch):
    def interrupted(*arguments, **settings):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "learn", interrupted)
    (tmp_path / "model").write_bytes(b"old")
    assert cli("learn", "borda", "--out", tmp_path / "model")[0] == 130
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_sample_prints_or_writes_the_librarys_election(cli, tmp_path):
    arguments = ["sample", "mallows:phi=0.5", "--candidates", 4, "--short", 0.5, "--seed", 3]
    expected = dv.sample("mallows", phi=0.5, short=0.5, candidates=4, voters=29, seed=3).merged()
    (tmp_path / "printed.soi").write_text(cli(*arguments)[1])
    _, output, _ = cli(*arguments, "--out", tmp_path / "written.soi", "--json")
    assert dv.read_ballots(tmp_path / "printed.soi") == expected
    assert dv.read_ballots(tmp_path / "written.soi") == expected
    assert dv.Profile.from_rankings(**json.loads(output)) == expected


def test_list_names_everything(cli):
    _, output, _ = cli("list")
    assert all(name in output for entries in catalog.contents().values() for name in entries)
    assert list(json.loads(cli("list", "network", "--json")[1])) == ["networks"]


def test_a_plugin_adds_a_rule(cli, lunch, tmp_path, request):
    request.addfinalizer(lambda: RULES.pop("last"))
    (tmp_path / "mine.py").write_text(
        "import deepvoting as dv\n"
        "def last(profile): return profile.candidates[-1]\n"
        "dv.register(dv.rule(last))\n"
    )
    assert "Sushi" in cli("tally", lunch, "-r", "last", "--plugin", tmp_path / "mine.py")[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tally absent.toi", "cannot read absent.toi"),
        ("tally .", "cannot read ."),
        ("tally lunch.toi -r shulze", "did you mean 'schulze'"),
        ("tally lunch.toi -r lunch.toi", "not a model file"),
        ("tally lunch.toi -r mlp.safetensors", "exactly 4 candidates, not 5"),
        ("tally lunch.toi --draw -1", "seed"),
        ("tally lunch.toi --plugin absent.py", "cannot read absent.py"),
        ("tally mlp.safetensors", "not UTF-8"),
        ("tally", "Missing argument"),
        ("taly", "'tally'"),
        ("learn bord --out m", "did you mean 'borda'"),
        ("learn borda --out absent/m", "cannot write absent/m"),
        ("learn borda --out m --steps 0", "steps"),
        ("learn mlp.safetensors --out mlp.safetensors", "also an input"),
        ("sample empirical:files=lunch.toi --candidates 3 --out lunch.toi", "also an input"),
        ("sample --candidates 1001", "1 to 1,000"),
        ("sample --voters many", "8..13"),
        ("list rulez", "did you mean"),
    ],
)
def test_bad_input_gets_one_line(
    refused, lunch, learned_mlp, tmp_path, monkeypatch, command, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lunch.toi").write_bytes(lunch.read_bytes())
    learned_mlp.save("mlp.safetensors")
    assert cause in refused(*command.split())


def test_a_name_that_the_terminal_cannot_encode_is_spelled_out(lunch):
    command = [
        sys.executable,
        "-m",
        "deepvoting",
        "tally",
        lunch.with_name("form.csv"),
        "--explain",
    ]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert rb"Z\xfcrich" in output


def test_convert_and_fit_speak_json_too(cli, lunch, tmp_path):
    converted = json.loads(cli("convert", lunch, tmp_path / "lunch.abif", "--json")[1])
    assert converted["saved"] == str(tmp_path / "lunch.abif")
    (tmp_path / "r.csv").write_text("user,item,rating\nann,tea,1\nbo,tea,4\nbo,jam,5\n")
    fit = ["recommend", "fit", tmp_path / "r.csv", "-m", "baseline", "-o", tmp_path / "m", "--json"]
    assert json.loads(cli(*fit)[1]) == {
        "method": "baseline",
        "users": 2,
        "items": 2,
        "scale": [1, 5],
    }
