"""`deepvoting preserve`."""

from typing import Annotated

import typer

from deepvoting import api
from deepvoting.cli.options import Json, Plugins
from deepvoting.embeddings import EMBEDDINGS
from deepvoting.reports.terminal import show, show_json


def run(
    rule: Annotated[str, typer.Argument(help="A rule's name or a model file.")],
    embedding: Annotated[str, typer.Argument(help=f"{', '.join(EMBEDDINGS)}, or your own.")],
    candidates: Annotated[int | None, typer.Option(help="The most candidates to try [6].")] = None,
    voters: Annotated[int | None, typer.Option(help="The most voters to try.")] = None,
    seconds: Annotated[float, typer.Option(help="How long to search.")] = 20,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Ask whether an embedding holds all that a rule needs.

    The answer is yes with the reason, no with two profiles, or unknown with how far it searched.
    """
    from deepvoting.reports.preservation import preservation_report

    answer = api.preserves(rule, embedding, candidates=candidates, voters=voters, seconds=seconds)
    if as_json:
        show_json(answer.to_dict())
    else:
        show(preservation_report(answer))
