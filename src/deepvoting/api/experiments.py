"""Preservation, studies, and the paper."""

from __future__ import annotations  # For `inspect.signature`: some types are not imported.

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from deepvoting import catalog
from deepvoting.files import PathLike

if TYPE_CHECKING:
    from deepvoting.experiments.preservation import Preservation
    from deepvoting.experiments.results import Results
    from deepvoting.experiments.study import Study

type Progress = bool | Callable[[int, int], None]


def preserves(
    rule: catalog.RuleLike,
    embedding: catalog.EmbeddingLike,
    *,
    candidates: int | None = None,
    voters: int | None = None,
    seconds: float = 20,
) -> Preservation:
    """Whether profiles with the same embedding always get the same lottery from the rule.

    `preserved` is True by a known construction, False with a `witness`, and else None. The search
    stops at the most `candidates` and `voters`, or after `seconds`.

    >>> preserves("borda", "weighted_tournament").preserved
    True
    >>> [int(one.voters) for one in preserves("plurality", "weighted_tournament").witness]
    [2, 2]
    """
    from deepvoting.experiments import preservation

    subjects = catalog.rule(rule), catalog.embedding(embedding)
    return preservation.preserves(*subjects, candidates, voters, seconds)


def run_study(
    study: PathLike,
    out: PathLike,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    parquet: bool = False,
    progress: Progress = True,
) -> Results:
    """Run the cells of a TOML file that the folder `out` lacks, and write tables and plots there.

    They run in `workers` processes, or on the Dask scheduler at the address `cluster`. A cell that
    fails is in the result's `failed`, and the others finish. `progress` is whether to show a bar,
    or a function of the cells done and the cells in all.
    """
    from deepvoting.experiments.study import read_study
    from deepvoting.reports.studies import plot_study

    results = _run(read_study(study), Path(out), workers, cluster, parquet, progress)
    plot_study(results, Path(out))
    return results


def reproduce(
    out: PathLike,
    *,
    quick: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    parquet: bool = False,
    progress: Progress = True,
) -> Results:
    """Run the paper's study as `run_study` does, and write its tables and figures as report.md."""
    from deepvoting.experiments.paper import paper_study
    from deepvoting.reports.paper import write_report

    results = _run(paper_study(quick), Path(out), workers, cluster, parquet, progress)
    write_report(results, Path(out), quick)
    return results


def _run(
    study: Study,
    out: Path,
    workers: int | None,
    cluster: str | None,
    parquet: bool,
    progress: Progress,
) -> Results:
    from deepvoting.experiments.running import run_study
    from deepvoting.experiments.store import Store
    from deepvoting.reports.progress import progress_bar
    from deepvoting.reports.studies import Tables

    tables = Tables(out, parquet, study.inputs)
    with progress_bar("cells") as bar:
        advance = bar if progress is True else progress or None
        results = run_study(study, Store(out), workers, cluster, advance)
    tables.write(results)
    return results
