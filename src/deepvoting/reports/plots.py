"""Plots, written as PNG, SVG or PDF."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, check_output, write_atomically
from deepvoting.reports.audit import Findings, axiom_names, cell

if TYPE_CHECKING:
    from deepvoting.learning.sweep import Sweep


def check_plot(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise DeepVotingError(f"{path}: end a plot's name in .png, .svg or .pdf")
    check_output(path, inputs)


@contextmanager
def figure(path: PathLike, width: float, height: float) -> Iterator[Figure]:
    check_plot(path)
    with matplotlib.rc_context({"text.parse_math": False}):  # A name may hold dollar signs.
        yield (sheet := Figure((width, height), dpi=130, layout="constrained"))
        image = BytesIO()
        sheet.savefig(image, format=Path(path).suffix[1:].lower())
    write_atomically(path, image.getvalue())


@contextmanager
def plot(path: PathLike, width: float, height: float) -> Iterator[Axes]:
    with figure(path, width, height) as sheet:
        yield sheet.subplots()


def heat_map(findings: Findings, path: PathLike) -> None:
    """The share of profiles on which each rule breaks each axiom."""
    axioms = axiom_names(findings)
    grid = [[each.get(axiom) for axiom in axioms] for each in findings.values()]
    rates = np.array([[max(f.rate, bool(f.coalitions)) if f else 0 for f in row] for row in grid])
    source = next(finding.source for row in grid for finding in row if finding)
    with plot(path, max(7, 3 + 0.75 * len(axioms)), 2.4 + 0.4 * len(grid)) as axes:
        colours = matplotlib.colormaps["YlOrRd"].with_extremes(bad="#eef2f5")
        image = axes.imshow(rates, colours, LogNorm(1e-3, 1), aspect="auto")
        for (row, column), rate in np.ndenumerate(rates):
            text, colour = cell(grid[row][column]), "white" if rate > 0.1 else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)
        axes.set_xticks(range(len(axioms)), axioms, rotation=35, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(grid)), list(findings))
        note = f' ("none": none found in {source.size:,})' if source.kind == "sample" else ""
        axes.set_title(source.description + note, fontsize=10)
        axes.figure.colorbar(
            image, format=PercentFormatter(1, 1), label="profiles with a violation"
        )


def trade_off(sweep: Sweep, path: PathLike) -> None:
    """Rule loss against axiom loss: tuned rules, the teacher mixed with Borda, and exact rules."""
    with plot(path, 7.5, 5) as axes:
        for points, label, style in [
            (sweep.mixtures, f"{sweep.teacher} mixed with borda", {"ls": "--", "color": "grey"}),
            (sweep.exact, "exact rules", {"ls": "", "marker": "s", "color": "black", "ms": 4}),
            (sweep.tuned, "tuned", {"marker": "o", "color": "tab:red"}),
        ]:
            if points:
                axes.plot(*zip(*points.values(), strict=True), label=label, **style)  # type: ignore[arg-type]
        _label(axes, sweep.exact, "black", above=True)
        _label(axes, sweep.tuned, "tab:red", above=False)
        axes.margins(0.08)
        axes.set_xlim(right=1.25 * axes.dataLim.x1 or None)  # Room for the last label.
        axes.set_xlabel(f"rule loss: distance from {sweep.teacher}")
        axes.set_ylabel(f"{' + '.join(sweep.axioms)} loss")
        axes.set_title(sweep.tested_on, fontsize=10)
        axes.grid(alpha=0.3)
        axes.legend()


def _label(axes: Axes, points: dict[str, tuple[float, float]], colour: str, above: bool) -> None:
    """Name each point. Points too near to tell apart share one label."""
    nearness = 0.04 * np.ptp(axes.dataLim.get_points(), axis=0)
    groups: dict[tuple[float, float], list[str]] = {}
    for name, point in points.items():
        near = (other for other in groups if (abs(np.subtract(other, point)) <= nearness).all())
        groups.setdefault(next(near, point), []).append(name)
    for point, names in groups.items():
        axes.annotate(
            (", " if above else "\n").join(names),
            point,
            (5, 4) if above else (3, -5),
            textcoords="offset points",
            va="baseline" if above else "top",
            color=colour,
            fontsize=8,
        )
