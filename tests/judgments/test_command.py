import json
import os
import signal
import subprocess
import sys
from itertools import combinations, count
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import ROOT

from deepvoting.judgments import RULES, Panel, aggregate, clashes, solver

COURT = ROOT / "examples/court.csv"


@pytest.fixture
def hard(tmp_path):
    """A majority seats 15 pigeons in 14 holes. No solver of this kind soon proves it impossible."""
    pigeons, holes = range(15), range(14)
    seated = [" | ".join(f"s{p}_{h}" for h in holes) for p in pigeons]
    apart = [f"~(s{p}_{h} & s{q}_{h})" for h in holes for p, q in combinations(pigeons, 2)]
    everyone = " & ".join(f"({formula})" for formula in seated + apart)
    lines = ["a, b, " + ", ".join(f"s{p}_{h}" for p in pigeons for h in holes), "2", "1, a", "2, b"]
    lines += ["In, ", f"Out, a -> {everyone}", "1, 1", "1, 1;2"]
    (tmp_path / "hard.jagg").write_text("\n".join(lines))
    return tmp_path / "hard.jagg"


def test_json_has_every_rule(cli):
    status, output, _ = cli("judge", COURT, "--quota", "100", "--json")
    result = json.loads(output)
    assert (status, tuple(result["results"]), result["paradox_possible"]) == (0, RULES, True)
    majority, conclusion = result["results"]["majority"], result["results"]["conclusion"]
    assert majority["outcomes"] == [majority["clash"]] == [{"p": True, "q": True, "liable": False}]
    assert (majority["consistent"], conclusion["consistent"]) == (False, True)
    assert conclusion["outcomes"] == [{"p": None, "q": None, "liable": False}]


def test_a_clerk_gets_the_reason_and_a_consistent_verdict(cli):
    _, output, _ = cli("judge", ROOT / "examples/grant-panel.csv")
    rows = [" ".join(line.split()) for line in output.splitlines()]
    assert "majority (!) yes yes yes no yes no" in rows
    assert "kemeny yes yes yes no yes yes" in rows
    assert "cannot all hold: yes to 'original', yes to 'feasible', yes to" in output
    assert "can have an inconsistent majority" in output


def test_a_safe_agenda_the_cap_a_stray_variable_and_odd_names(cli, tmp_path):
    (path := tmp_path / "p.csv").write_text("[red]\x1b[2J = a,b,c\nY,Y,Y\nN,N,N\n")
    _, output, notes = cli(
        "judge", path, "-r", "kemeny", "--max-outcomes", 6, "--constraint", "b|z"
    )
    assert "[red]\\x1b[2J" in output
    assert "More than 6 outcomes tie" in output
    assert "This agenda is safe" in output
    assert "No issue asks about 'z'," in notes


@pytest.mark.parametrize(("width", "bands"), [(80, 1), (50, 2), (30, 6)])
def test_the_table_fits_the_terminal_and_breaks_no_word(cli, monkeypatch, width, bands):
    monkeypatch.setenv("COLUMNS", str(width))
    output = cli("judge", ROOT / "examples/grant-panel.csv")[1]
    assert max(map(len, output.splitlines())) <= width
    assert output.count("ranked_agenda") == bands
    assert {"co-funded", "affordable", "budget"} <= set(output.split())


def test_the_clerks_journey_ends_in_a_consistent_verdict():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.check_output(
        ["sh", "panel.sh"], cwd=ROOT / "examples", env=os.environ | {"PATH": path}, text=True
    )
    first, *_, last = output.split("grant-panel.csv: ")[1:]
    assert "Inconsistent" in first
    assert "premise yes yes yes no yes yes" in " ".join(last.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--quota", "101"], "from 0 to 100"),
        (["--quota", "-1"], "from 0 to 100"),
        (["--quota", "nan"], "from 0 to 100"),
        (["--quota", "libel=60"], "unknown issue 'libel'"),
        (["--quota", "60", "--quota", "70"], "two quotas for all issues"),
        (["--rule", "kemmeny"], "did you mean 'kemeny'"),
        (["--premise", "p", "--conclusion", "p"], "both a premise and a conclusion"),
        (["--constraint", "p |"], "column 4 of 'p |'"),
        (["--time-limit", "0"], "the time limit"),
        (["--max-outcomes", "0"], "the number of outcomes"),
    ],
)
def test_bad_options_are_refused(refused, options, message):
    assert message in refused("judge", COURT, *options)


def test_a_rule_out_of_time_shows_no_outcome(cli, refused, hard, monkeypatch):
    # A second passes with each look at the clock, so the machine's speed does not matter.
    monkeypatch.setattr(solver, "time", SimpleNamespace(monotonic=count().__next__))
    assert "kemeny did not finish" in refused("judge", hard, "-r", "kemeny", "--time-limit", 30)
    result = json.loads(cli("judge", hard, "--time-limit", 30, "--json")[1])
    assert list(result["results"]) == ["conclusion"]
    assert len(result["out_of_time"]) == 8


def test_time_that_runs_out_among_ties_keeps_the_proved_outcomes(monkeypatch):
    listing = solver.Solver.all_claims

    def only_one(self):
        yield next(listing(self))
        raise solver.OutOfTimeError

    monkeypatch.setattr(solver.Solver, "all_claims", only_one)
    verdict = aggregate(Panel(["p", "q"], ["YY", "YN"]), "kemeny")
    assert ([outcome["p"] for outcome in verdict.outcomes], verdict.cut_short) == ([True], "time")


def test_a_clash_is_not_called_smallest_without_proof(cli, monkeypatch):
    class Expired(solver.Deadline):
        def check(self):
            raise solver.OutOfTimeError

    monkeypatch.setattr(clashes, "Deadline", Expired)
    output = cli("judge", ROOT / "examples/grant-panel.csv", "-r", "majority")[1]
    assert "no time to rule out a smaller clash" in " ".join(output.split())


def test_ctrl_c_ends_a_search(hard):
    code = f"""
import os, signal, threading
from deepvoting.cli import main
from deepvoting.judgments import read_panel
signal.signal(signal.SIGINT, signal.default_int_handler)
read_panel({str(hard)!r})
threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
main(["judge", {str(hard)!r}, "--rule", "kemeny", "--time-limit", "600"])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (128 + signal.SIGINT, "", "")


def test_the_command_line_loads_no_parser_or_solver():
    code = "import sys, deepvoting.cli; print({'lark', 'pysat', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
