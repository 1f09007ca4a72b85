"""A progress bar on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from deepvoting.errors import printable
from deepvoting.reports.terminal import console


@contextmanager
def progress_bar(title: str, *, fleeting: bool = False) -> Iterator[Callable[..., None]]:
    """Yields a function of the work done, the work in all and, in training, the loss.

    A `fleeting` bar shows only in a terminal, and clears itself.
    """
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[status]}"),
        console=console(stderr=True),
        refresh_per_second=2,
        transient=fleeting,
    )
    task = bar.add_task(printable(title), total=None, status="")

    def advance(done: int, total: int, loss: float | None = None) -> None:
        if bar.console.is_terminal or not fleeting:
            bar.start()  # Not before, so that a refusal of the settings stands alone.
        status = "" if loss is None else f"loss {loss:.2g}"
        bar.update(task, completed=done, total=total, status=status)

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
