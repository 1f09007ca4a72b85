import csv
import json
import shutil
import sys
from pathlib import Path

import polars
import pytest
import scipy.stats

import deepvoting as dv
from deepvoting.experiments.study import read_study

STORED = Path(__file__).parent.parent / "stored"


def run(study, **options):
    return dv.run_study(study, study.parent / "out", progress=False, **options)


def test_a_study_is_a_tidy_table_of_the_librarys_own_results(cli, study):
    out = study.parent / "out"
    status, output, notes = cli("run", study, "--out", out)
    assert (status, "8 cells finished, 0 of them earlier" in notes) == (0, True)
    assert "95% interval" in output
    rows = list(csv.DictReader((out / "results.csv").read_text().splitlines()))
    assert len(rows) == 16
    for row in rows:
        rule = {"moody": "plurality"}.get(row["rule"], row["rule"])
        settings = {"voters": int(row["voters"]), "seed": int(row["seed"])}
        (finding,) = dv.audit(rule, axioms=row["axiom"], candidates=4, size=50, **settings).values()
        assert float(row["value"]) == (finding.loss if "loss" in row["measure"] else finding.rate)
        assert row["deepvoting_version"]
    assert sorted(path.name for path in out.glob("*.png")) == [
        "audit_axiom_loss.png",
        "audit_violation_rate.png",
    ]

    again = json.loads(cli("run", study, "--out", out, "--parquet", "--json")[1])
    assert polars.read_parquet(out / "results.parquet").to_dicts() == again["results"]
    mean, values = again["means"][2], [float(rows[k]["value"]) for k in (4, 6)]
    low, high = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert (mean["low"], mean["high"]) == pytest.approx((max(low, 0), min(high, 1)))
    assert low < high


def test_a_rerun_does_only_what_is_missing_and_failures_stop_nothing(cli, study):
    (study.parent / "fail").touch()
    status, _, notes = cli("run", study, "--out", study.parent / "out", "--workers", 1)
    assert (status, notes.count("RuntimeError('not today')")) == (1, 4)
    (study.parent / "fail").unlink()
    results = run(study, workers=1)
    assert (results.reused, len(results.finished), results.failed) == (4, 8, [])


def test_a_cell_that_kills_its_worker_fails_alone(study):
    study.write_text(study.read_text().replace("[5, 9]", "5").replace("[0, 1]", "0"))
    (study.parent / "crash").touch()
    results = run(study)
    assert [cell.settings["rule"] for cell, _ in results.finished] == ["irv"]
    assert "worker died" in results.failed[0][1]


@pytest.mark.parametrize("file", ["study.toml", "mine.py", "ballots.toi", "extra.txt", "model.bin"])
def test_no_change_reuses_an_old_result(study, lunch, file):
    folder = study.parent
    shutil.copy(lunch, folder / "ballots.toi")
    shutil.copy(STORED / "rule-1.safetensors", folder / "model.bin")
    (folder / "extra.txt").write_text("5")
    text = study.read_text().replace('["irv", "moody"]', '"model.bin"')
    study.write_text(text + 'culture = "empirical:files=ballots.toi"\nfiles = "extra.txt"\n')
    before = {cell.key for cell in read_study(study).cells}
    assert before == {cell.key for cell in read_study(study).cells}
    old, new = {
        "study.toml": (b"= 50", b"= 51"),
        "mine.py": (b"not today", b"not now"),
        "ballots.toi": (b"Pizza", b"Pasta"),
        "extra.txt": (b"5", b"6"),
        "model.bin": (b"0.1.0", b"0.1.1"),
    }[file]
    (folder / file).write_bytes((folder / file).read_bytes().replace(old, new))
    assert not before & {cell.key for cell in read_study(study).cells}


def test_training_cells_keep_their_rules(tmp_path):
    (tmp_path / "study.toml").write_text(
        'rule = "borda"\ncandidates = 3\nsteps = 20\ntests = [{ voters = "4..6", profiles = 99 }]\n'
        '[[grid]]\ntask = "learn"\nnetwork = "mlp"\n[[grid]]\ntask = "tune"\naxiom = "pareto"\n'
    )
    results = run(tmp_path / "study.toml")
    assert [row["measure"] for row in results.rows][-2:] == ["right_winner", "pareto_loss"]
    assert {(row["test_candidates"], row["test_voters"]) for row in results.rows} == {(3, "4..6")}
    stored = dv.rule(tmp_path / "out/cells" / f"{results.rows[0]['cell']}.safetensors")
    same = dv.learn("borda", network="mlp", candidates=3, steps=20, progress=False)
    batch = dv.sample(candidates=3, voters=5, size=9)
    assert stored(batch) == pytest.approx(same(batch), abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= 50", "=", "not TOML"),
        ('"irv"', '"irw"', "did you mean 'irv'"),
        ("profiles", "profile", "did you mean 'profiles'"),
        ('"audit"', '"audt"', "did you mean 'audit'"),
        ('task = "audit"', "", "say what to do"),
        ('axiom = "strategy-proofness"', "", "needs the setting 'axiom'"),
        ("[5, 9]", "[]", "voters is an empty list"),
        ("[5, 9]", "2.5", "a number or a range"),
        ("= 4", '= "four"', "candidates must be a whole number"),
        ('"irv"', "7", "unknown rule 7"),
        ("mine.py", "lost.py", "cannot read"),
        ("[0, 1]", str(list(range(30_000))), "not 120,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_study_is_refused_before_anything_runs(refused, study, old, new, cause):
    study.write_text(study.read_text().replace(old, new))
    assert cause in refused("run", study, "--out", study.parent / "out")
    assert not (study.parent / "out").exists()


def test_a_broken_plugin_is_named_with_its_line(refused, study):
    (study.parent / "mine.py").write_text("import deepvoting\n\n1 / 0\n")
    assert "mine.py, line 3: ZeroDivisionError" in refused("run", study)


@pytest.mark.parametrize(
    ("module", "options", "extra"),
    [
        ("distributed", ["--cluster", "127.0.0.1:1"], "cluster"),
        ("polars", ["--parquet"], "parquet"),
    ],
)
def test_a_missing_extra_names_its_command(cli, study, monkeypatch, module, options, extra):
    monkeypatch.setitem(sys.modules, module, None)
    status, _, notes = cli("run", study, "--out", study.parent / "out", *options)
    assert (status, f"pip install 'deepvoting[{extra}]'" in notes) == (2, True)


def test_results_of_format_1_still_open(tmp_path):
    shutil.copytree(STORED / "study-1", tmp_path, dirs_exist_ok=True)
    results = run(tmp_path / "study.toml")
    stored = json.loads(next((tmp_path / "out/cells").iterdir()).read_text())
    assert results.reused == 1
    assert [row["value"] for row in results.rows] == [row["value"] for row in stored["rows"]]


@pytest.mark.parametrize(("text", "cause"), [("{", "is damaged"), ('{"version": 2}', "upgrade")])
def test_a_stored_result_that_cannot_be_read_is_not_overwritten(tmp_path, text, cause):
    shutil.copytree(STORED / "study-1", tmp_path, dirs_exist_ok=True)
    (stored := next((tmp_path / "out/cells").iterdir())).write_text(text)
    with pytest.raises(dv.DeepVotingError, match=cause):
        run(tmp_path / "study.toml")
    assert stored.read_text() == text
