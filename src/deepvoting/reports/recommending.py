"""Recommenders' results as CSV, tables and a plot."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType

from deepvoting.errors import printable
from deepvoting.files import PathLike
from deepvoting.recommend import Columns, Evaluation, Recommender
from deepvoting.recommend.evaluation import Quality
from deepvoting.recommend.methods.ensembles import Auto, Ensemble
from deepvoting.reports.spreadsheet import csv_text
from deepvoting.reports.terminal import counted, plain, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    figures = _figures(evaluation)
    result = table("method", *figures, numbers=tuple(figures))
    for label, *row in zip(evaluation.results, *figures.values(), strict=True):
        result.add_row(plain(label), *("" if value is None else f"{value:.4f}" for value in row))
    liked_from = evaluation.liked_from
    hit = "a purchase" if liked_from is None else f"a rating of {liked_from:g} or more"
    return Group(
        plain(_title(evaluation)), "", result, "", plain(f"A hit in a list is {hit}.", "dim")
    )


def evaluation_csv(evaluation: Evaluation) -> str:
    figures = _figures(evaluation)
    rounded = ([value and round(value, 6) for value in column] for column in figures.values())
    return csv_text([["method", *figures], *zip(evaluation.results, *rounded, strict=True)])


def evaluation_plot(evaluation: Evaluation, path: PathLike) -> None:
    """One panel for each figure, with the best method marked."""
    from deepvoting.reports.plots import plot

    figures, labels = _figures(evaluation), [printable(label)[:40] for label in evaluation.results]
    with plot(path, 2 + 1.9 * len(figures), 1.5 + 0.32 * len(labels)) as whole:
        figure = whole.figure
        whole.remove()
        panels = figure.subplots(1, len(figures), sharey=True, squeeze=False)[0]
        for axes, (name, values) in zip(panels, figures.items(), strict=True):
            _panel(axes, name, values)
        panels[0].set_yticks(range(len(labels)), labels)
        panels[0].set_ylim(len(labels) - 0.4, -0.8)
        figure.suptitle(_title(evaluation), fontsize=10)


def _panel(axes: "Axes", name: str, values: list[float | None]) -> None:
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


def _figures(evaluation: Evaluation) -> dict[str, list[float | None]]:
    """The columns that apply to any method."""

    def named(quality: Quality) -> dict[str, float | None]:
        return {
            "RMSE": quality.rmse,
            "MAE": quality.mae,
            f"nDCG@{evaluation.count}": quality.ndcg,
            f"recall@{evaluation.count}": quality.recall,
            "coverage": quality.coverage,
        } | {f"nDCG, history {band}": ndcg for band, ndcg in quality.ndcg_by_history.items()}

    rows = list(map(named, evaluation.results.values()))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {name: each for name, each in columns.items() if any(v is not None for v in each)}
