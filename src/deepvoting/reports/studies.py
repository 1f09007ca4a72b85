"""A study's results: tables on disk and in the terminal, and a plot for each measure."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from rich.console import Group, RenderableType

from deepvoting.errors import needing
from deepvoting.experiments.outcomes import Row
from deepvoting.experiments.results import Results
from deepvoting.files import check_output, make_folder, write_atomically
from deepvoting.reports.spreadsheet import csv_text
from deepvoting.reports.terminal import number, plain, table

_SUMMARY = ("measure", "mean", "low", "high", "seeds")
_MOST_ROWS = 60
_MOST_LINES = 10


class Tables:
    """`results` and `means`, checked now so that no long run ends in a refusal."""

    def __init__(self, folder: Path, parquet: bool, inputs: Iterable[Path]) -> None:
        self._as_bytes, suffix = (_parquet, "parquet") if parquet else (_csv, "csv")
        self._paths = [folder / f"{name}.{suffix}" for name in ("results", "means")]
        self._as_bytes([])
        make_folder(folder)
        for path in self._paths:
            check_output(path, inputs)

    def write(self, results: Results) -> None:
        if results.finished:
            for path, rows in zip(self._paths, (results.rows, results.means), strict=True):
                write_atomically(path, self._as_bytes(rows))


def _csv(rows: list[Row]) -> bytes:
    return csv_text([*rows[:1], *(row.values() for row in rows)]).encode()


def _parquet(rows: list[Row]) -> bytes:
    with needing("parquet"):
        import polars
    content = io.BytesIO()
    polars.DataFrame(rows, infer_schema_length=None, strict=False).write_parquet(content)
    return content.getvalue()


def means_report(means: list[Row]) -> Group:
    parts: list[RenderableType] = []
    for (task, measure), rows in _by_measure(means).items():
        varied = _varied(rows)
        seeds = ["95% interval", "seeds"] if any(row["seeds"] > 1 for row in rows) else []
        shown = table(*varied, measure, *seeds, numbers=(measure, *seeds))
        for row in rows[:_MOST_ROWS]:
            interval = f"{number(row['low'])} to {number(row['high'])}" if row["seeds"] > 1 else ""
            summary = [number(row["mean"]), interval, str(row["seeds"])][: 1 + len(seeds)]
            shown.add_row(*(plain(_text(row[name])) for name in varied), *summary)
        parts += [plain(_title(task, rows), "bold"), "", shown, ""]
        if len(rows) > _MOST_ROWS:
            parts += [f"The table of means has {len(rows) - _MOST_ROWS:,} more rows.", ""]
    return Group(*parts[:-1])


def plot_study(results: Results, folder: Path) -> None:
    """Lines along a numeric setting if there is one, and else a dot for each setting."""
    from deepvoting.reports.plots import plot

    for (task, measure), rows in _by_measure(results.means).items():
        varied = _varied(rows)
        numeric = (name for name in varied if all(isinstance(r[name], int | float) for r in rows))
        along = max(numeric, key=lambda name: len({row[name] for row in rows}), default=None)
        lines: dict[str, list[Row]] = {}
        for row in rows:
            lines.setdefault(_label(row, [n for n in varied if n != along]), []).append(row)
        path = folder / (re.sub(r"\W+", "_", f"{task}_{measure}") + ".png")
        if along and len(lines) <= _MOST_LINES:
            with plot(path, 8, 4.8) as axes:
                for label, line in lines.items():
                    line.sort(key=lambda row: row[along])
                    places = [row[along] for row in line]
                    axes.errorbar(places, *_bars(line), marker="o", ms=4, capsize=3, label=label)
                if len(lines) > 1:
                    axes.figure.legend(loc="outside right center", fontsize=8)
                axes.set(xlabel=along, ylabel=measure)
                axes.set_title(_title(task, rows), fontsize=9, wrap=True)
                axes.grid(alpha=0.3)
            continue
        shown = rows[:_MOST_ROWS]
        with plot(path, 8, 1.5 + 0.24 * len(shown)) as axes:
            means, errors = _bars(shown)
            axes.errorbar(means, range(len(shown)), xerr=errors, fmt="o", ms=4, capsize=3)
            axes.set_yticks(range(len(shown)), [_label(row, varied) for row in shown], fontsize=8)
            cut = f" (the first {len(shown)} of {len(rows):,})" if len(rows) > len(shown) else ""
            axes.set(xlabel=measure + cut, ylim=(len(shown) - 0.5, -0.5))
            axes.figure.suptitle(_title(task, rows), fontsize=9, wrap=True)
            axes.grid(alpha=0.3)


def _bars(rows: list[Row]) -> tuple[list[float], list[list[float]]]:
    ends = [
        [abs(r[end] - r["mean"]) if r["seeds"] > 1 else 0 for r in rows] for end in ("low", "high")
    ]
    return [row["mean"] for row in rows], ends


def _by_measure(means: list[Row]) -> dict[tuple[str, str], list[Row]]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in means:
        groups.setdefault((row["task"], row["measure"]), []).append(row)
    return groups


def _varied(rows: list[Row]) -> list[str]:
    """The settings that tell these rows apart. A test's that repeat the cell's are left out."""
    columns = {name: [row[name] for row in rows] for name in rows[0] if name not in _SUMMARY}
    return [
        name
        for name, values in columns.items()
        if len(set(values)) > 1
        and not (name.startswith("test_") and values == columns.get(name.removeprefix("test_")))
    ]


def _title(task: str, rows: list[Row]) -> str:
    """What all these rows have in common."""
    first = {n: v for n, v in rows[0].items() if n not in ("task", *_SUMMARY) and v is not None}
    shared = [f"{n}={v}" for n, v in first.items() if all(row[n] == v for row in rows)]
    return f"{task}: {', '.join(shared)}" if shared else task


def _label(row: Row, names: list[str]) -> str:
    values = {name: row[name] for name in names if row[name] is not None}
    return ", ".join(v if isinstance(v, str) else f"{n}={v}" for n, v in values.items())[:70]


def _text(value: object) -> str:
    return "" if value is None else str(value)
