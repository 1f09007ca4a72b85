"""Where cells run: in processes on this machine, or on a Dask cluster."""

import ctypes
import os
import platform
import signal
import time
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, as_completed
from queue import SimpleQueue
from threading import Thread
from typing import Any

from deepvoting.errors import DeepVotingError, needing
from deepvoting.experiments.cells import Cell, Result, run

# Each cell as it ends, with its result or why it failed.
type Finished = Generator[tuple[Cell, Result | str]]

_ATTEMPTS = 3
_KILLED = "its worker died each time; it may need more memory"

# A small network trains no faster on several threads, and workers must be able to share a GPU.
_ENVIRONMENT = {"PJRT_NPROC": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}

# glibc's M_TRIM_THRESHOLD and M_MMAP_THRESHOLD, at the most that it would choose by itself.
_MALLOC_OPTIONS = {-1: 64 * 2**20, -3: 32 * 2**20}


def on_this_machine(cells: Sequence[Cell], workers: int) -> Finished:
    """Each worker is a pool of its own, so that its death costs only the cell that it held."""
    from loky import ProcessPoolExecutor

    idle: SimpleQueue[Any] = SimpleQueue()
    started: list[Any] = []
    is_over = False

    def start() -> Any:
        started.append(
            ProcessPoolExecutor(1, initializer=_enlist, initargs=(os.getpid(),), env=_ENVIRONMENT)
        )
        return started[-1]

    def work(cell: Cell) -> tuple[Cell, Result | str]:
        worker = idle.get()
        try:
            for _ in range(_ATTEMPTS):
                try:
                    return cell, worker.submit(run, cell).result()
                except BrokenExecutor:
                    if is_over:
                        raise
                    worker = start()
            return cell, _KILLED
        finally:
            idle.put(worker)

    for _ in range(workers):
        idle.put(start())
    with ThreadPoolExecutor(workers) as threads:
        try:
            for future in as_completed([threads.submit(work, cell) for cell in cells]):
                yield future.result()
        finally:
            is_over = True
            threads.shutdown(wait=False, cancel_futures=True)
            for worker in started:
                worker.shutdown(kill_workers=True)


def on_cluster(cells: Sequence[Cell], address: str) -> Finished:
    with needing("cluster"):
        import distributed
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except OSError, ValueError:
        raise DeepVotingError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from None
    with client:
        futures = {client.submit(_run_under_dask, cell, pure=False): cell for cell in cells}
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                yield futures[future], future.result()
            except distributed.KilledWorker:
                yield futures[future], _KILLED
            except Exception as error:  # The cluster's own: `run` catches those of the cell.
                yield futures[future], f"the cluster could not run it: {error!r}"


def _run_under_dask(cell: Cell) -> Result | str:
    """Dask has malloc hand every freed array back to the system, which halves training's speed."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    return run(cell)


def _enlist(driver: int) -> None:
    """Leave Ctrl-C to the driver, and never outlive it."""

    def watch() -> None:
        while os.getppid() == driver:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
