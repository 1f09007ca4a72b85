"""`deepvoting sample`."""

from pathlib import Path
from typing import Annotated

import typer

from deepvoting import catalog
from deepvoting.cli.options import CULTURE_HELP, Json, Plugins, Seed, Voters, voter_range
from deepvoting.files import check_output
from deepvoting.formats import preflib, write_ballots
from deepvoting.formats.election import Election
from deepvoting.reports.terminal import counted, note, plain, show_json


def run(
    cultures: Annotated[list[str] | None, typer.Argument(help=CULTURE_HELP)] = None,
    candidates: Annotated[int, typer.Option(help="The number of candidates.")] = 7,
    voters: Voters = "29",
    short: Annotated[float, typer.Option(help="The chance that a ballot stops early.")] = 0,
    ties: Annotated[float, typer.Option(help="The chance that a place ties the one above.")] = 0,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Write this ballot file, not the screen."),
    ] = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Draw a random election, by default from impartial culture."""
    culture = catalog.culture(cultures or "impartial", short=short, ties=ties)
    if out:
        check_output(out, inputs=[*culture.files, *(plugins or [])])
    turnout = voter_range(voters) or 0
    profile = culture.sample(candidates=candidates, voters=turnout, seed=seed).merged()
    if out:
        write_ballots(profile, out)
        note(plain(f"Wrote {counted(int(profile.counts.sum()), 'ballot')} to {out}."))
    if as_json:
        show_json(profile.to_dict())
    elif not out:
        print(
            preflib.render(Election(profile), Path(f"sample.{preflib.narrowest_kind(profile)}")),
            end="",
        )
