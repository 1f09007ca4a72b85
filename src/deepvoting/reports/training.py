"""Training in the terminal: its progress, and the card that it ends with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Group
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from deepvoting.learning.card import Card
from deepvoting.reports.terminal import console, plain, printable, table


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int, float], None]]:
    """Yields the function that training calls with steps done, steps in all, and the loss."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[status]}"),
        console=console(stderr=True),
        refresh_per_second=2,
    )
    task = bar.add_task(printable(title), total=None, status="")

    def advance(done: int, steps: int, loss: float) -> None:
        bar.start()  # Not before, so that a refusal of the settings stands alone.
        bar.update(task, completed=done, total=steps, status=f"training loss {loss:.4f}")

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def card_report(card: Card) -> Group:
    numbers = ("m", "n", "profiles", "rule loss", "right winner")
    rows = table("fresh profiles from", *numbers, numbers=numbers)
    for score in card.scores:
        rows.add_row(
            plain(score.culture),
            str(score.candidates),
            f"{score.voters:,}",
            f"{score.profiles:,}",
            f"{score.rule_loss:.6f}",
            f"{score.right_winner:.2%}",
        )
    title = f"{card.teacher}, learned from {card.embedding} by the {card.network} network"
    return Group(plain(title, "bold"), "", rows)
