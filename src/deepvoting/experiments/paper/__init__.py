"""The DeepVoting paper as a study: its recipe, its published figures, and their floors."""

import tomllib
from pathlib import Path
from typing import Any

from deepvoting.experiments.study import Study, read_study

_HERE = Path(__file__).parent

_FEW_TESTS = [{"voters": voters, "profiles": 1_000} for voters in (29, 199, 9)]
_QUICK: dict[str, dict[str, Any]] = {
    "paper": {"profiles": 3_200, "epochs": 20, "retraining_epochs": 10, "tests": _FEW_TESTS},
    "learn": {"steps": 200, "tests": _FEW_TESTS},
    "floor": {"profiles": 50_000, "tests": _FEW_TESTS},
}


def paper_study(quick: bool) -> Study:
    return read_study(_HERE / "study.toml", _QUICK if quick else {})


def published() -> dict[str, Any]:
    """The paper's tables, as `[table][rule][embedding]`."""
    tables = tomllib.loads((_HERE / "published.toml").read_text(encoding="utf-8"))
    columns = tables.pop("columns")
    return {
        name: {
            rule: row if isinstance(row, dict) else dict(zip(columns, row, strict=True))
            for rule, row in table.items()
        }
        for name, table in tables.items()
    }
