"""Running what a study still lacks."""

from collections.abc import Callable
from contextlib import closing

from deepvoting.errors import DeepVotingError, check_integer
from deepvoting.experiments.cells import Result
from deepvoting.experiments.results import Results
from deepvoting.experiments.store import Store
from deepvoting.experiments.study import Study
from deepvoting.experiments.workers import on_cluster, on_this_machine
from deepvoting.kernels import cores


def run_study(
    study: Study,
    store: Store,
    workers: int | None,
    cluster: str | None,
    progress: Callable[[int, int], None] | None,
) -> Results:
    if cluster and workers is not None:
        raise DeepVotingError("a cluster has its own workers; give their number to `dask worker`")
    workers = cores() if workers is None else check_integer("workers", workers, 1, 1_024)
    store.prepare()
    ends: dict[str, Result | str] = {c.key: r for c in study.cells if (r := store.load(c))}
    missing = [cell for cell in study.cells if cell.key not in ends]
    advance = progress or (lambda done, total: None)
    if missing:
        advance(len(ends), len(study.cells))
        with closing(
            on_cluster(missing, cluster)
            if cluster
            else on_this_machine(missing, min(workers, len(missing)))
        ) as finished:
            for cell, end in finished:
                if isinstance(end, Result):
                    store.save(cell, end)
                ends[cell.key] = end
                advance(len(ends), len(study.cells))
    in_order = [(cell, ends[cell.key]) for cell in study.cells]
    return Results(
        [(cell, end) for cell, end in in_order if isinstance(end, Result)],
        [(cell, end) for cell, end in in_order if isinstance(end, str)],
        reused=len(study.cells) - len(missing),
    )
