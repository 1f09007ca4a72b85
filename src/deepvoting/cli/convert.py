"""`deepvoting convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deepvoting.cli.options import BallotFile, Json
from deepvoting.cli.reading import with_reading_options
from deepvoting.files import check_output
from deepvoting.formats import FORMATS, read_election, write_ballots
from deepvoting.reports.terminal import note, plain, show_json


@with_reading_options
def run(
    file: BallotFile,
    out: Annotated[Path, typer.Argument(help=f"The file to write: {', '.join(FORMATS)}.")],
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Write a ballot file in another format, with equal ballots merged and faults repaired."""
    check_output(out, inputs=[file])
    election = read_election(file, **reading)
    lost = write_ballots(election, out)
    remarks = [f"{out} cannot hold {what}." for what in lost]
    for line in (*election.how_read(), *remarks, f"Saved {out}."):
        note(plain(line))
    if as_json:
        show_json({"saved": str(out), "lost": list(lost)})
