"""How the inner loops run: as Python while the work is tiny, else compiled and threaded.

A kernel is a serial function over arrays, written in the part of Python that numba compiles.
It must give the same result either way, so it wraps an array element in `int` wherever a small
NumPy integer could overflow.
"""

import os
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import update_wrapper
from threading import Event, Lock, local
from typing import Any, ClassVar

import numpy as np

# Array elements in one thread's piece of work: about a millisecond, and within the cache.
CHUNK_ELEMENTS = 2**19

_compiling = Lock()
_worker = local()
_unregistered_helpers: list[Callable[..., Any]] = []


class Kernel[**P, T]:
    """A function that numba compiles, and caches on disk, once that is worth the wait.

    Loading numba takes longer than counting a town's election in plain Python. So a process
    interprets its kernels until they have been given `interpreter_budget` array elements in all.
    """

    interpreter_budget: ClassVar[float] = 50_000

    def __init__(self, source: Callable[P, T]) -> None:
        update_wrapper(self, source)
        self.source = source
        self._compiled: Callable[P, T] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._compiled is not None:
            return self._compiled(*args, **kwargs)
        Kernel.interpreter_budget -= sum(a.size for a in args if isinstance(a, np.ndarray))
        return (self.source if Kernel.interpreter_budget >= 0 else self.compiled)(*args, **kwargs)

    @property
    def compiled(self) -> Callable[P, T]:
        """For work that is far larger than its arrays."""
        with _compiling:
            self._compiled = self._compiled or _compile(self.source)
        return self._compiled


def kernel[**P, T](source: Callable[P, T]) -> Kernel[P, T]:
    return Kernel(source)


def kernel_helper[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Let kernels call `function`. Keep it in their file: numba's cache watches that file only."""
    _unregistered_helpers.append(function)
    return function


def _compile[**P, T](source: Callable[P, T]) -> Callable[P, T]:
    import numba
    from numba.extending import register_jitable

    while _unregistered_helpers:
        register_jitable(inline="always")(_unregistered_helpers.pop())
    compiled: Callable[P, T]
    try:
        compiled = numba.njit(source, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        compiled = numba.njit(source, nogil=True, error_model="numpy")

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return compiled(*args, **kwargs)
        except OSError:  # The cache's disk is full. numba has compiled the kernel all the same.
            return compiled(*args, **kwargs)

    return run


def cores() -> int:
    """How many cores this process may use."""
    return os.process_cpu_count() or 1


def chunks(length: int, elements_each: int) -> list[slice]:
    """Cut `range(length)` into pieces of work. The cuts do not depend on the number of cores."""
    step = max(1, CHUNK_ELEMENTS // max(1, elements_each))
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def spread[T](
    work: Callable[[slice], T], length: int, elements_each: int, *, threads: bool = True
) -> list[T]:
    """Run `work` on each piece of `range(length)`, in threads if there are several pieces."""
    if length <= 1 or length * elements_each <= CHUNK_ELEMENTS:
        return [work(slice(0, length))]
    if not threads:
        return list(map(work, chunks(length, elements_each)))
    # A pool for each call costs little, and leaves no threads behind for a fork to lose.
    abandoned = Event()
    with ThreadPoolExecutor(cores(), initializer=_enlist, initargs=(abandoned,)) as pool:
        try:
            return list(pool.map(work, chunks(length, elements_each)))
        finally:
            abandoned.set()


def checkpoint() -> None:
    """Long work calls this now and then, since Ctrl-C reaches only the main thread."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError


def _enlist(abandoned: Event) -> None:
    _worker.abandoned = abandoned
