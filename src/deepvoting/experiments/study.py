"""From a TOML file to the cells of its grids."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from os.path import isfile
from pathlib import Path
from typing import Any

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.experiments.cells import Cell, Surroundings, arguments_of, digest
from deepvoting.experiments.tasks import TASKS
from deepvoting.files import PathLike, decoded, read_bytes
from deepvoting.formats.lines import naming_file
from deepvoting.limits import MAX_STUDY_CELLS


@dataclass(frozen=True)
class Study:
    cells: list[Cell]
    inputs: list[Path]


def read_study(path: PathLike, overrides: Mapping[str, Mapping[str, Any]] = {}) -> Study:
    """`overrides` replace, for each task, those of its settings that the study gives."""
    content, folder = read_bytes(path), Path(path).resolve().parent
    with naming_file(path):
        try:
            shared = tomllib.loads(decoded(content))
        except tomllib.TOMLDecodeError as error:
            raise DeepVotingError(f"this is not TOML: {error}") from None
        plugins, files = (list(map(str, _listed(shared.pop(k, [])))) for k in ("plugins", "files"))
        grids = _listed(shared.pop("grid", {}))
        if not all(isinstance(grid, dict) for grid in grids):
            raise DeepVotingError("start each grid with the line [[grid]]")
        sources = {plugin: read_bytes(folder / plugin) for plugin in plugins}
        surroundings = Surroundings(str(folder), sources)
        digest_of = cache(lambda file: digest(read_bytes(file)))
        cells: dict[str, Cell] = {}
        with surroundings.entered():
            for task, settings in _points([shared | grid for grid in grids]):
                settings |= {k: v for k, v in overrides.get(task, {}).items() if settings.get(k)}
                used = [*files, *_files_of(settings, arguments_of(task, settings))]
                cell = Cell(task, settings, surroundings, {f: digest_of(f) for f in used})
                cells.setdefault(cell.key, cell)
    inputs = {*plugins, *(file for cell in cells.values() for file in cell.files)}
    return Study(list(cells.values()), [Path(path), *(folder / name for name in inputs)])


def _points(grids: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A setting that is a list is an axis, except for the tests, which every cell takes whole."""
    axes = [
        {name: [_listed(v)] if name == "tests" else _listed(v) for name, v in grid.items()}
        for grid in grids
    ]
    for name in (name for each in axes for name, values in each.items() if values in ([], [[]])):
        raise DeepVotingError(f"{name} is an empty list")
    size = sum(math.prod(map(len, each.values())) for each in axes)
    if not 0 < size <= MAX_STUDY_CELLS:
        raise DeepVotingError(f"a study has 1 to {MAX_STUDY_CELLS:,} cells, not {size:,}")
    for each in axes:
        for values in product(*each.values()):
            settings = dict(zip(each, values, strict=True))
            if "task" not in settings:
                raise DeepVotingError('say what to do, as in task = "learn" or task = "audit"')
            if (task := str(settings.pop("task")).casefold()) not in TASKS:
                raise unknown("task", task, TASKS)
            yield task, settings


def _files_of(settings: dict[str, Any], arguments: dict[str, Any]) -> list[str]:
    cultures = [arguments.get("culture"), *(test.culture for test in arguments.get("tests", []))]
    ballots = [str(file) for culture in cultures if culture for file in culture.files]
    return [*ballots, *filter(isfile, [settings["rule"]])]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
