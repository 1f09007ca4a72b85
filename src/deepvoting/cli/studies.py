"""`deepvoting run`, and `deepvoting reproduce`, which runs the paper's study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deepvoting import api
from deepvoting.cli.options import Json
from deepvoting.reports.terminal import counted, note, plain, show, show_json

if TYPE_CHECKING:
    from deepvoting.experiments.results import Results

SOME_CELLS_FAILED = 1

Workers = Annotated[int | None, typer.Option(help="How many processes. By default, one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
]
Parquet = Annotated[bool, typer.Option("--parquet", help="Write the tables as Parquet, not CSV.")]
_OUT = typer.Option("--out", "-o", metavar="FOLDER", help="Where results go, and are found again.")


def run(
    study: Annotated[Path, typer.Argument(help="A TOML file with a grid of settings.")],
    out: Annotated[Path | None, _OUT] = None,
    workers: Workers = None,
    cluster: Cluster = None,
    parquet: Parquet = False,
    as_json: Json = False,
) -> None:
    """Run a grid of trainings or audits. A rerun does only what is missing.

    By default the results of STUDY.toml go to the folder STUDY-results.
    """
    from deepvoting.reports.studies import means_report

    out = out or Path(f"{study.stem}-results")
    results = api.run_study(study, out, workers=workers, cluster=cluster, parquet=parquet)
    if not as_json and results.finished:
        show(means_report(results.means))
    _finish(results, as_json, f"Tables and plots are in {out}.")


def reproduce(
    out: Annotated[Path, _OUT],
    quick: Annotated[bool, typer.Option("--quick", help="The same code, run small.")] = False,
    workers: Workers = None,
    cluster: Cluster = None,
    parquet: Parquet = False,
    as_json: Json = False,
) -> None:
    """Rerun every table and figure of the DeepVoting paper."""
    results = api.reproduce(out, quick=quick, workers=workers, cluster=cluster, parquet=parquet)
    _finish(results, as_json, f"The report is {out / 'report.md'}.")


def _finish(results: Results, as_json: bool, where: str) -> None:
    if as_json:
        failed = [{"cell": str(cell), "error": error} for cell, error in results.failed]
        show_json({"results": results.rows, "means": results.means, "failed": failed})
    for cell, error in results.failed:
        note(plain(f"failed: {cell}: {error}"))
    finished = counted(len(results.finished), "cell")
    note(plain(f"{finished} finished, {results.reused:,} of them earlier. {where}"))
    if results.failed:
        note(plain(f"{counted(len(results.failed), 'cell')} failed. A rerun tries again."))
        raise typer.Exit(SOME_CELLS_FAILED)
