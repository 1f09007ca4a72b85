"""One cell of a study: plain settings that travel to a worker, and how it runs there."""

import hashlib
import inspect
import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

from deepvoting import catalog
from deepvoting.errors import DeepVotingError, check_integer, check_number, check_seed, unknown
from deepvoting.experiments.outcomes import Outcome, Trial
from deepvoting.experiments.tasks import TASKS
from deepvoting.files import read_bytes
from deepvoting.limits import MAX_CANDIDATES
from deepvoting.naming import span
from deepvoting.plugins import run_plugin

# The working folder and the catalog belong to the process, whose threads may each run a cell.
_naming = Lock()


@dataclass(frozen=True)
class Surroundings:
    """What the names in a study depend on. Paths start from the study's `folder`."""

    folder: str
    plugins: Mapping[str, bytes]

    @contextmanager
    def entered(self) -> Iterator[None]:
        # A worker on another machine may lack the folder, and needs it only for data files.
        with _naming, chdir(self.folder) if Path(self.folder).is_dir() else nullcontext():
            for path, source in self.plugins.items():
                run_plugin(source, Path(self.folder, path))
            yield


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float
    versions: dict[str, str]


@dataclass(frozen=True)
class Cell:
    task: str
    settings: Mapping[str, Any]
    surroundings: Surroundings
    files: Mapping[str, str] = field(default_factory=dict)  # From a data file to its digest.

    @cached_property
    def key(self) -> str:
        """Changes with anything that the result depends on."""
        plugins = [digest(source) for source in self.surroundings.plugins.values()]
        described = [self.task, self.settings, plugins, self.files]
        return digest(json.dumps(described, sort_keys=True).encode())[:24]

    def __str__(self) -> str:
        shown = (f"{name}={value}" for name, value in self.settings.items() if name != "tests")
        return " ".join([self.task, *shown])


def run(cell: Cell) -> Result | str:
    """The cell's result, or why it failed."""
    try:
        with cell.surroundings.entered():
            for path, expected in cell.files.items():
                if digest(read_bytes(path)) != expected:
                    raise DeepVotingError(f"{path} is not the file that the study started with")
            arguments = arguments_of(cell.task, cell.settings)
        start = time.perf_counter()
        outcome = TASKS[cell.task](**arguments)
        seconds = time.perf_counter() - start
        json.dumps([outcome.rows, outcome.curves], allow_nan=False)
    except Exception as error:  # A plugin can raise anything, and the other cells must go on.
        return str(error) if isinstance(error, DeepVotingError) else repr(error)
    return Result(
        outcome, seconds, {name: version(name) for name in ("deepvoting", "numpy", "jax")}
    )


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def arguments_of(task: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Check a cell's settings, and turn their names into objects."""
    parameters = inspect.signature(TASKS[task]).parameters
    for name in settings.keys() - parameters.keys():
        raise unknown(f"setting of {task}:", name, parameters)
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in settings:
            raise DeepVotingError(f"{task} needs the setting {name!r}")
    arguments = {name: _READERS[name](settings[name]) for name in settings if name != "tests"}
    if "tests" in parameters:
        inherited = {name: arguments[name] for name in _SIZE if name in arguments}
        arguments["tests"] = [_trial(test, inherited) for test in settings.get("tests", [{}])]
    return arguments


def _trial(test: object, inherited: dict[str, Any]) -> Trial:
    if not isinstance(test, dict):
        raise DeepVotingError("write tests as tables: tests = [{ voters = 29 }, { voters = 199 }]")
    known = [each.name for each in fields(Trial)]
    for name in test.keys() - known:
        raise unknown("setting of a test:", name, known)
    return Trial(**inherited | {name: _READERS[name](value) for name, value in test.items()})


def _voters(value: Any) -> tuple[int, int]:
    fewest, most = span(value if isinstance(value, int) else str(value))
    return check_integer(
        "the fewest voters", fewest, 1, check_integer("voters", most, 1, 10**9)
    ), most


_SIZE = ("culture", "candidates", "voters")

_READERS: dict[str, Callable[[Any], Any]] = {
    "rule": catalog.rule,
    "embedding": catalog.embedding,
    "network": catalog.network,
    "culture": catalog.culture,
    "axiom": catalog.axiom,
    "keep": catalog.axioms,
    "voters": _voters,
    "seed": check_seed,
    "weight": partial(check_number, "weight", low=0, high=1e6),
    "candidates": partial(check_integer, "candidates", low=1, high=MAX_CANDIDATES),
    "retraining_epochs": partial(check_integer, "retraining_epochs", low=0, high=10**9),
    **{n: partial(check_integer, n, low=1, high=10**9) for n in ("steps", "profiles", "epochs")},
}
