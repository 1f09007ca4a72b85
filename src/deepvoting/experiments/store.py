"""A study's folder: one JSON file for each finished cell, and the rules that cells trained."""

import json
from dataclasses import dataclass
from pathlib import Path

from deepvoting.errors import DeepVotingError
from deepvoting.experiments.cells import Cell, Result
from deepvoting.experiments.outcomes import Outcome
from deepvoting.files import check_output, make_folder, read_bytes, write_atomically

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Store:
    folder: Path

    def prepare(self) -> None:
        make_folder(self.folder / "cells")
        check_output(self.folder / "cells" / "probe")

    def save(self, cell: Cell, result: Result) -> None:
        outcome, path = result.outcome, self._path(cell)
        if outcome.model is not None:  # First, since the JSON file is what says "finished".
            write_atomically(path.with_suffix(".safetensors"), outcome.model)
        record = {
            "version": FORMAT_VERSION,
            "task": cell.task,
            "settings": cell.settings,
            "rows": outcome.rows,
            "curves": outcome.curves,
            "seconds": result.seconds,
            "versions": result.versions,
        }
        write_atomically(path, json.dumps(record).encode())

    def load(self, cell: Cell) -> Result | None:
        if not (path := self._path(cell)).exists():
            return None
        content = read_bytes(path)
        try:
            record = json.loads(content)
            if record["version"] == FORMAT_VERSION:
                outcome = Outcome(record["rows"], record["curves"])
                return Result(outcome, record["seconds"], record["versions"])
        except KeyError, TypeError, ValueError:
            raise DeepVotingError(f"{path} is damaged; delete it to run its cell again") from None
        raise DeepVotingError(f"{path} has result format {record['version']}; upgrade deepvoting")

    def _path(self, cell: Cell) -> Path:
        return self.folder / "cells" / f"{cell.key}.json"
