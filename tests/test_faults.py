"""Real processes that are killed, run out of room, or meet each other."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import deepvoting as dv
from deepvoting.rules import BASIC_RULES

EXAMPLES = Path(__file__).parent.parent / "examples"
COMMAND = [sys.executable, "-m", "deepvoting"]

# From the file that a command writes in the folder `out` to that command.
WRITERS = {
    "poll.soc": "sample --out out/poll.soc",
    "poll.abif": "convert lunch.toi out/poll.abif",
    "page.html": "tally lunch.toi -r irv --html out/page.html",
    "ranks.png": "tally lunch.toi -r borda --bootstrap 9 --plot out/ranks.png",
    "irv-participation.toi": "audit irv -a participation --size 50 --save-witnesses out",
    "rule": "learn borda --network mlp --candidates 3 --steps 1 --out out/rule",
    "shop": "recommend fit ratings.csv --method popular --out out/shop",
    "results.csv": "run study.toml --out out",
}

SABOTAGE = {
    "killed": "os.fsync = lambda descriptor: os.kill(os.getpid(), 9)",
    "full": "resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))",
}


def sabotaged(fault):
    code = f"import os, resource; from deepvoting.cli import main; {SABOTAGE[fault]}; main()"
    return [sys.executable, "-B", "-c", code]  # -B, or Python would leave cut-off bytecode.


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    shutil.copytree(Path(__file__).parent / "stored/study-1", tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.mark.parametrize("fault", ["killed", "full", "read-only"])
@pytest.mark.parametrize("name", WRITERS)
def test_a_fault_while_writing_loses_no_earlier_file(folder, name, fault):
    (earlier := folder / "out" / name).write_text("earlier")
    command = sabotaged(fault) if fault in SABOTAGE else COMMAND
    if fault == "read-only":
        (folder / "out").chmod(0o555)
        if os.geteuid() == 0:  # Root must first give up its right to ignore permissions.
            command = ["setpriv", "--bounding-set=-dac_override", *COMMAND]
    done = subprocess.run(
        [*command, *WRITERS[name].split()], cwd=folder, capture_output=True, text=True
    )
    (folder / "out").chmod(0o755)
    assert earlier.read_text() == "earlier"
    assert done.returncode == (-signal.SIGKILL if fault == "killed" else 2), done.stderr
    if fault != "killed":
        assert done.stderr.splitlines()[-1].startswith("error: cannot write out")
        assert not list(folder.glob("out/.*"))


@pytest.mark.parametrize(
    "command",
    [
        "sample empirical:files=lunch.toi --candidates 3 --out lunch.toi",
        "convert lunch.toi lunch.toi",
        "tally lunch.toi -r irv --html lunch.toi",
        "learn borda --culture empirical:files=lunch.toi --out lunch.toi",
        "tune borda -a pareto --culture empirical:files=lunch.toi --out lunch.toi",
        "recommend fit ratings.csv --out ratings.csv",
    ],
)
def test_no_output_replaces_an_input(folder, refused, monkeypatch, command):
    monkeypatch.chdir(folder)
    assert "also an input" in refused(*command.split())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_standard_output_is_reported(lunch, options):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "tally", lunch, *options], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (
        2,
        b"error: cannot write the output: No space left on device\n",
    )


def test_two_commands_share_a_cold_kernel_cache(tmp_path):
    command = [*COMMAND, "audit", "borda", "-a", "condorcet", "--size", "9000", "--json"]
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "stdout": subprocess.PIPE}
    first, second = (subprocess.Popen(command, **options) for _ in range(2))
    outputs = {first.communicate()[0], second.communicate()[0]}
    assert (first.returncode, second.returncode) == (0, 0)
    assert list(tmp_path.rglob("*.nbc"))
    assert outputs == {subprocess.run(command, check=True, **options).stdout}


def test_a_count_goes_on_when_the_kernel_cache_is_full(tmp_path):
    command = [*sabotaged("full"), "audit", "borda", "-a", "condorcet", "--size", "9000", "--json"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert b'"borda"' in subprocess.check_output(command, env=environment)
    assert not list(tmp_path.rglob("*.nbc"))


def count(name):
    return dv.rule(name)(dv.sample(candidates=7, voters=29, size=5_000))


def test_threads_get_the_results_of_one():
    names = [*(rule.name for rule in BASIC_RULES), "showup"] * 2
    with ThreadPoolExecutor(6) as threads:
        assert np.array_equal(list(threads.map(count, names)), list(map(count, names)))


def fork_and_count():
    """Run in a fresh process: JAX, which other tests load, cannot be forked."""
    names = [rule.name for rule in BASIC_RULES]
    expected = list(map(count, names))  # The parent has used its threads before it forks.
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as workers:
        assert np.array_equal(list(workers.map(count, names)), expected)


def test_forked_workers_count_with_the_exact_rules():
    subprocess.run([sys.executable, __file__], check=True, timeout=120)


if __name__ == "__main__":
    fork_and_count()
