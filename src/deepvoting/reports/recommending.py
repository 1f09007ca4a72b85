"""Recommenders' results as CSV, tables and a plot."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import cache
from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType

from deepvoting.errors import printable
from deepvoting.files import PathLike
from deepvoting.recommend import Columns, Evaluation, Recommender
from deepvoting.recommend.methods.ensembles import Auto, Ensemble
from deepvoting.reports.spreadsheet import csv_text
from deepvoting.reports.terminal import counted, plain, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

type Figures = dict[str, Sequence[float | None]]  # For each heading, one for each method.


def columns_csv(columns: Columns) -> str:
    shown: dict[str, Callable[[Any], str]] = {"O": cache(printable), "f": "{:.6g}".format, "i": str}
    cells = [map(shown[column.dtype.kind], column.tolist()) for column in columns.values()]
    return csv_text([list(columns)]) + csv_text(zip(*cells, strict=True))


def fit_lines(model: Recommender) -> Iterator[str]:
    method, scale = model.method, model.scale
    size = counted(method.data.ratings.nnz, "rating" if scale else "purchase")
    yield (
        f"Fitted {method.name} on {size}{' from {:g} to {:g}'.format(*scale) if scale else ''}: "
        f"{counted(len(model.users), 'user')} and {counted(len(model.items), 'item')}."
    )
    ensemble = method.predictor if isinstance(method, Auto) else method
    if isinstance(ensemble, Ensemble):
        weighed = zip(ensemble.members, ensemble.weights, strict=True)
        weights = ", ".join(
            f"{member.name} {round(float(weight), 2):g}" for member, weight in weighed
        )
        yield f"Weights in the {ensemble.name}: {weights}."


def evaluation_report(evaluation: Evaluation) -> RenderableType:
    labels, liked_from = list(evaluation.results), evaluation.liked_from
    hit = "a purchase" if liked_from is None else f"a rating of {liked_from:g} or more"
    parts: list[RenderableType] = [
        plain(_title(evaluation)),
        "",
        _table(labels, _overall(evaluation)),
        "",
    ]
    if bands := _by_history(evaluation):
        parts += [plain(f"nDCG@{evaluation.count} of newcomers"), "", _table(labels, bands), ""]
    return Group(*parts, plain(f"A hit in a list is {hit}.", "dim"))


def evaluation_csv(evaluation: Evaluation) -> str:
    figures = _overall(evaluation) | _by_history(evaluation)
    rounded = ([value and round(value, 6) for value in column] for column in figures.values())
    return csv_text([["method", *figures], *zip(evaluation.results, *rounded, strict=True)])


def evaluation_plot(evaluation: Evaluation, path: PathLike) -> None:
    """One panel for each figure, with the best method marked."""
    from deepvoting.reports.plots import plot

    rows = [row for row in (_overall(evaluation), _by_history(evaluation)) if row]
    labels, width = [printable(label)[:40] for label in evaluation.results], max(map(len, rows))
    with plot(path, 2.5 + 1.8 * width, len(rows) * (1.4 + 0.32 * len(labels))) as whole:
        figure = whole.figure
        whole.remove()
        grid = figure.subplots(len(rows), width, sharey=True, squeeze=False)
        for figures, panels in zip(rows, grid, strict=True):
            for axes, (name, values) in zip(panels, figures.items(), strict=False):
                _panel(axes, name if figures is rows[0] else f"nDCG, {name}", values)
            for axes in panels[len(figures) :]:
                axes.remove()
        grid[0, 0].set_yticks(range(len(labels)), labels)
        grid[0, 0].set_ylim(len(labels) - 0.4, -0.8)
        figure.suptitle(_title(evaluation), fontsize=10)


def _panel(axes: Axes, name: str, values: Sequence[float | None]) -> None:
    given = {row: value for row, value in enumerate(values) if value is not None}
    is_error = name in ("RMSE", "MAE")
    best = (min if is_error else max)(given.values())
    for row, value in given.items():
        axes.plot(value, row, "o", color="tab:red" if value == best else "tab:blue")
        axes.annotate(
            f"{value:.3f}",
            (value, row),
            (0, 5),
            textcoords="offset points",
            ha="center",
            fontsize=7,
        )
    axes.set_title(name, fontsize=9)
    axes.set_xlabel(f"{'lower' if is_error else 'higher'} is better", fontsize=8)
    axes.tick_params(axis="x", labelsize=8)
    axes.locator_params(axis="x", nbins=3)
    axes.margins(x=0.18)
    axes.grid(alpha=0.3)


def _title(evaluation: Evaluation) -> str:
    rows = f"{evaluation.training_rows:,} training and {evaluation.test_rows:,} test rows"
    return f"{rows}, split {evaluation.split}"


def _table(labels: list[str], figures: Figures) -> RenderableType:
    result = table("method", *figures, numbers=tuple(figures))
    for label, *row in zip(labels, *figures.values(), strict=True):
        result.add_row(plain(label), *("" if value is None else f"{value:.4f}" for value in row))
    return result


def _overall(evaluation: Evaluation) -> Figures:
    count = evaluation.count
    names = "RMSE", "MAE", f"nDCG@{count}", f"recall@{count}", "coverage"
    return _given(names, (astuple(each)[: len(names)] for each in evaluation.results.values()))


def _by_history(evaluation: Evaluation) -> Figures:
    bands = [each.ndcg_by_history for each in evaluation.results.values()]
    return _given((f"history of {band}" for band in bands[0]), (each.values() for each in bands))


def _given(names: Iterable[str], rows: Iterable[Iterable[float | None]]) -> Figures:
    """The columns that apply to any method."""
    columns = zip(names, zip(*rows, strict=True), strict=True)
    return {name: each for name, each in columns if any(value is not None for value in each)}
