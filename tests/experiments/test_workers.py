"""Real processes: a Dask scheduler with two workers on loopback, and a driver to kill."""

import csv
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import deepvoting as dv

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    contact = tmp_path_factory.mktemp("dask") / "scheduler.json"
    dask, local = [sys.executable, "-m", "dask"], ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--scheduler-file", contact]
    ports = ["--dashboard-address", "127.0.0.1:0"]
    processes = [
        subprocess.Popen([*dask, "scheduler", "--port", "0", *ports, *local], **QUIET),
        subprocess.Popen(
            [*dask, "worker", "--nworkers", "2", "--nthreads", "1", *ports, *local], **QUIET
        ),
    ]
    try:
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        yield json.loads(contact.read_text())["address"]
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def values(folder):
    rows = csv.DictReader((folder / "results.csv").read_text().splitlines())
    return [(row["cell"], row["measure"], row["value"]) for row in rows]


def held_workers(folder):
    return [int(path.name.removeprefix("held-")) for path in folder.glob("held-*")]


def is_alive(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("victim", ["worker", "driver"])
@pytest.mark.parametrize("place", ["cluster", "local"])
def test_a_kill_midway_changes_no_result(study, request, place, victim):
    folder = study.parent
    dv.run_study(study, folder / "calm", workers=1, progress=False)
    where = ["--cluster", request.getfixturevalue("address")] if place == "cluster" else []
    command = [sys.executable, "-m", "deepvoting", "run", study, "--out", folder / "rough", *where]
    (folder / "hold").touch()
    driver = subprocess.Popen(command, **QUIET)
    wait_for(lambda: held_workers(folder) and list(folder.glob("rough/cells/*.json")))
    os.kill(driver.pid if victim == "driver" else held_workers(folder)[0], signal.SIGKILL)
    if (place, victim) == ("local", "driver"):
        wait_for(lambda: not any(map(is_alive, held_workers(folder))))
    (folder / "hold").unlink()
    if victim == "driver":
        driver.wait()
        assert 0 < len(list(folder.glob("rough/cells/*.json"))) < 8
        driver = subprocess.Popen(command, **QUIET)
    assert driver.wait(120) == 0
    assert values(folder / "rough") == values(folder / "calm")


def test_ctrl_c_stops_the_workers(study):
    (study.parent / "hold").touch()
    command = [sys.executable, "-m", "deepvoting", "run", study, "--out", study.parent / "out"]
    driver = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_for(lambda: held_workers(study.parent))
    os.killpg(driver.pid, signal.SIGINT)
    assert "Traceback" not in driver.communicate(timeout=30)[1]
    assert driver.returncode == 130
    assert not any(map(is_alive, held_workers(study.parent)))


def test_training_on_a_cluster_equals_training_here(tmp_path, address):
    study = tmp_path / "study.toml"
    study.write_text('task = "learn"\nrule = "schulze"\ncandidates = 4\nsteps = 50\n')
    dv.run_study(study, tmp_path / "here", progress=False)
    dv.run_study(study, tmp_path / "there", cluster=address, progress=False)
    assert values(tmp_path / "here") == values(tmp_path / "there")
