"""`deepvoting list`."""

from typing import Annotated

import typer

from deepvoting import catalog
from deepvoting.cli.options import Json, Plugins
from deepvoting.reports.contents import contents_report
from deepvoting.reports.terminal import show, show_json


def run(
    kind: Annotated[
        str | None, typer.Argument(help=f"Only one of: {', '.join(catalog.contents())}.")
    ] = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Show the rules, embeddings, cultures, axioms and networks."""
    contents = catalog.contents(kind)
    if as_json:
        show_json(contents)
    else:
        show(contents_report(contents))
