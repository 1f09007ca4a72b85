import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

import deepvoting as dv
from deepvoting.axioms import AXIOMS
from deepvoting.cli import main
from deepvoting.cultures import CULTURES
from deepvoting.embeddings import EMBEDDINGS
from deepvoting.kernels import Kernel
from deepvoting.rules import RULES

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests run the compiled kernels, except under the `kernel_mode` fixture.
Kernel.interpreter_budget = -1


@pytest.fixture(autouse=True)
def _forget_what_a_test_registers():
    with ExitStack() as stack:
        for table in (RULES, EMBEDDINGS, AXIOMS, CULTURES):
            stack.enter_context(mock.patch.dict(table))
        yield


def needs(path, what):
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return path


@pytest.fixture(scope="session")
def real_ballots():
    return needs(ROOT.parent / "shared/data/ballots", "the real elections in ../shared")


@pytest.fixture(scope="session")
def lunch():
    return ROOT / "examples/lunch.toi"


@pytest.fixture(scope="session")
def peer():
    """Run a script of tests/peers in the peers' environment, with JSON in and out."""
    python = needs(ROOT / ".venv-peers/bin/python", "the peers' environment: run `make peers`")

    def run(script, job):
        command = [python, ROOT / "tests/peers" / script]
        return json.loads(subprocess.check_output(command, input=json.dumps(job), text=True))

    return run


@pytest.fixture(params=["compiled", "interpreted"])
def kernel_mode(request, monkeypatch):
    if request.param == "interpreted":
        monkeypatch.setattr(Kernel, "__call__", lambda self, *args: self.source(*args))


@pytest.fixture(scope="session")
def learned_schulze():
    return dv.learn("schulze", steps=1_000, progress=False)


@pytest.fixture(scope="session")
def learned_mlp():
    return dv.learn("borda", network="mlp", candidates=4, steps=4_000, progress=False)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process. Returns its status, output and notes."""
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def refused(cli):
    """Run a command that must fail with one line and status 2. Returns that line."""

    def run(*arguments):
        status, output, error = cli(*arguments)
        assert (status, output, error.count("\n")) == (2, "", 1), error
        return error

    return run
