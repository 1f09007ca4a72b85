"""`deepvoting tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from deepvoting import api, catalog
from deepvoting.axioms import AXIOMS
from deepvoting.axioms.exclusions import BY_WINS
from deepvoting.cli.options import (
    Cultures,
    Json,
    Plugins,
    Seed,
    Steps,
    TrainingSizes,
    Voters,
    voter_range,
    weighted,
)
from deepvoting.errors import DeepVotingError
from deepvoting.files import check_output
from deepvoting.reports.terminal import note, plain, show, show_json
from deepvoting.reports.training import sweep_report, tuning_report


def run(
    rule: Annotated[str, typer.Argument(help="Where to start: a model file or a rule's name.")],
    axioms: Annotated[
        list[str],
        typer.Option(
            "--axiom",
            "-a",
            metavar="NAME[=WEIGHT]",
            help=f"Repeat it for several: {', '.join(AXIOMS)}. Without weights, tuning finds one "
            "that keeps the rule nearer to its teacher than to Borda.",
        ),
    ],
    keep: Annotated[
        list[str] | None,
        typer.Option(help=f"An axiom to hold by construction: {', '.join(BY_WINS)}."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="MODEL", help="The file to write.")
    ] = None,
    sweep: Annotated[
        Path | None,
        typer.Option(metavar="PLOT", help="Tune at five weights, and plot the trade-off here."),
    ] = None,
    cultures: Cultures = None,
    candidates: TrainingSizes = None,
    voters: Voters = None,
    steps: Steps = None,
    seed: Seed = 0,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Train a rule to break axioms less, while staying near its teacher."""
    from deepvoting.reports.progress import progress_bar

    if bool(out) == bool(sweep):
        raise DeepVotingError("give either --out MODEL, or --sweep PLOT to explore the weights")
    culture = catalog.culture(cultures) if cultures else None
    inputs: list[str | Path] = [rule, *(plugins or []), *(culture.files if culture else [])]
    settings: dict[str, Any] = {
        "axioms": dict(map(weighted, axioms)),
        "keep": keep or (),
        "culture": culture,
        "candidates": candidates or None,
        "voters": voter_range(voters),
        "steps": steps,
        "seed": seed,
    }
    if sweep:
        from deepvoting.reports import plots

        plots.check_plot(sweep, inputs)
        with progress_bar("tuning at five weights") as progress:
            points = api.sweep(rule, **settings, progress=progress)
        plots.trade_off(points, sweep)
        result, report = asdict(points), sweep_report(points)
    elif out:
        check_output(out, inputs)
        with progress_bar("tuning") as progress:
            tuned = api.tune(rule, **settings, progress=progress)
        tuned.save(out)
        result, report = asdict(tuned.card), tuning_report(tuned.card)
    if as_json:
        show_json(result)
    else:
        show(report)
    note(plain(f"Saved {out or sweep}."))
