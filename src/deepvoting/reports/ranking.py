"""Rankings as tables, CSV and a plot."""

from collections.abc import Iterator

from rich.console import RenderableType

from deepvoting.counting.explanations import Section
from deepvoting.counting.ranking import CONFIDENCE, ranks_of
from deepvoting.counting.tally import Tally
from deepvoting.files import PathLike
from deepvoting.reports.sections import section_parts
from deepvoting.reports.spreadsheet import csv_text


def ranking_parts(tally: Tally) -> list[RenderableType]:
    """The rules' rankings side by side, and then each rule's bootstrap."""
    ranks = {name: ranks_of(outcome.ranking or []) for name, outcome in tally.results.items()}
    parts: list[RenderableType] = []
    if len(ranks) > 1 or not tally.official.bootstrap:
        first = next(iter(ranks.values()))
        rows = [[name, *(str(each[name]) for each in ranks.values())] for name in first]
        text = "Tied candidates share a rank."
        parts += section_parts(Section("Ranking", text, ["candidate", *ranks], rows))
    for rule, outcome in tally.results.items():
        if drawn := outcome.bootstrap:
            rows = [
                [
                    name,
                    str(rank),
                    "{} to {}".format(*drawn.rank_interval[name]),
                    _percent(drawn.win_chance[name]),
                ]
                for name, rank in ranks[rule].items()
            ]
            text = f"The voters were drawn anew {drawn.rounds:,} times, with seed {drawn.seed}."
            headings = ["candidate", "rank", f"{CONFIDENCE:.0%} interval", "wins"]
            parts += section_parts(Section(f"{rule}: Ranking", text, headings, rows))
    return parts


def ranking_csv(tally: Tally) -> str:
    def rows() -> Iterator[list[object]]:
        extra = ["win_chance", "rank_low", "rank_high"] if tally.official.bootstrap else []
        yield ["rule", "rank", "candidate", *extra]
        for rule, outcome in tally.results.items():
            for name, rank in ranks_of(outcome.ranking or []).items():
                drawn = outcome.bootstrap
                sureness = (
                    [round(drawn.win_chance[name], 6), *drawn.rank_interval[name]] if drawn else []
                )
                yield [rule, rank, name, *sureness]

    return csv_text(rows())


def interval_plot(tally: Tally, path: PathLike) -> None:
    """The official rule's ranks with their intervals, and the chances of winning."""
    from matplotlib.ticker import MaxNLocator

    from deepvoting.reports.plots import plot

    ranks, drawn = ranks_of(tally.official.ranking or []), tally.official.bootstrap
    assert drawn
    rows = range(len(ranks))
    with plot(path, 8, 1.3 + 0.22 * len(ranks)) as axes:
        lows, highs = zip(*(drawn.rank_interval[name] for name in ranks), strict=True)
        axes.hlines(rows, lows, highs, color="tab:blue", alpha=0.35, lw=6, capstyle="round")
        axes.plot(list(ranks.values()), rows, "o", color="tab:blue", ms=5)
        axes.set_yticks(rows, [name[:40] for name in ranks], fontsize=8)
        axes.set_ylim(len(ranks) - 0.4, -0.6)
        chances = axes.secondary_yaxis("right", ylabel="chance of winning")
        chances.set_yticks(rows, [_percent(drawn.win_chance[name]) for name in ranks], fontsize=8)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.tick_params(labeltop=len(ranks) > 30)
        axes.set_xlabel(f"rank, with its {CONFIDENCE:.0%} interval")
        axes.set_title(
            f"{next(iter(tally.results))}, {drawn.rounds:,} bootstrap rounds", fontsize=10
        )
        axes.grid(alpha=0.3)


def _percent(chance: float) -> str:
    return f"{chance:.1%}" if chance >= 0.0005 else "0"
