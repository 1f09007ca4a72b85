"""A study's results as one tidy table, and as means over seeds."""

import statistics
from dataclasses import dataclass
from typing import Any

from deepvoting.experiments.cells import Cell, Result
from deepvoting.experiments.outcomes import Row


@dataclass(frozen=True, repr=False)
class Results:
    """`rows` and `means` are lists of dicts, which pandas and polars take as they are."""

    finished: list[tuple[Cell, Result]]
    failed: list[tuple[Cell, str]]
    reused: int

    @property
    def rows(self) -> list[Row]:
        """One measurement a row, with its settings and the versions that made it."""
        return _aligned(
            [
                (
                    _settings(cell),
                    _conditions(row),
                    {"measure": row["measure"], "value": row["value"]},
                    {"seconds": round(result.seconds, 3), "cell": cell.key},
                    {f"{name}_version": version for name, version in result.versions.items()},
                )
                for cell, result in self.finished
                for row in result.outcome.rows
            ]
        )

    @property
    def means(self) -> list[Row]:
        """Each measure's mean over seeds, with Student's 95% interval if there are several."""
        groups: dict[str, tuple[tuple[Row, ...], list[float]]] = {}
        for cell, result in self.finished:
            settings = {name: value for name, value in _settings(cell).items() if name != "seed"}
            for row in result.outcome.rows:
                label = settings, _conditions(row), {"measure": row["measure"]}
                key = repr([sorted(part.items()) for part in label])
                groups.setdefault(key, (label, []))[1].append(row["value"])
        return _aligned([(*label, _summary(values)) for label, values in groups.values()])

    def __repr__(self) -> str:
        return f"<Results: {len(self.finished)} cells finished, {len(self.failed)} failed>"


def _settings(cell: Cell) -> Row:
    plain = {name: _plain(value) for name, value in cell.settings.items() if name != "tests"}
    return {"task": cell.task} | plain | {"seed": cell.settings.get("seed", 0)}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return " + ".join(f"{weight} {name}" for name, weight in value.items())
    return " + ".join(map(str, value)) if isinstance(value, list) else value


def _conditions(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in ("measure", "value")}


def _summary(values: list[float]) -> Row:
    mean, seeds = statistics.fmean(values), len(values)
    if seeds == 1:
        return {"mean": mean, "low": None, "high": None, "seeds": 1}
    from scipy.special import stdtrit

    error = float(stdtrit(seeds - 1, 0.975)) * statistics.stdev(values) / seeds**0.5
    # Every measure is a loss or a share, so it lies between 0 and 1.
    return {
        "mean": mean,
        "low": max(0.0, mean - error),
        "high": min(1.0, mean + error),
        "seeds": seeds,
    }


def _aligned(rows: list[tuple[Row, ...]]) -> list[Row]:
    """Join the parts of each row, so that all have the same columns, part by part."""
    blank = dict.fromkeys(name for parts in zip(*rows, strict=True) for p in parts for name in p)
    return [blank | {name: value for part in row for name, value in part.items()} for row in rows]
