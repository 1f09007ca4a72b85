"""`deepvoting learn`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from deepvoting import api, catalog
from deepvoting.cli.options import (
    Cultures,
    Json,
    Plugins,
    Seed,
    Steps,
    TrainingSizes,
    Voters,
    voter_range,
)
from deepvoting.embeddings import EMBEDDINGS
from deepvoting.errors import DeepVotingError
from deepvoting.files import check_output
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.goals import GOALS, Examples
from deepvoting.reports.terminal import note, plain, show, show_json
from deepvoting.reports.training import card_report


def run(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL", help="The file to write.")],
    rule: Annotated[
        str | None,
        typer.Argument(help=f"A rule's name or a model file to imitate, or {' or '.join(GOALS)}."),
    ] = None,
    embedding: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(EMBEDDINGS)}. By default, one that preserves the teacher."),
    ] = None,
    network: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(NETWORKS)}. By default, the first to fit the embedding."),
    ] = None,
    examples: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE",
            help="Learn from past decisions: a table with a ballot `file` and a `winner` a row.",
        ),
    ] = None,
    cultures: Cultures = None,
    candidates: TrainingSizes = None,
    voters: Voters = None,
    steps: Steps = None,
    seed: Seed = 0,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Train a network to imitate a rule, and save it.

    By default it trains on a mixture of cultures and sizes, with short and tied ballots.
    """
    from deepvoting.reports.progress import progress_bar

    if bool(rule) == bool(examples):
        raise DeepVotingError("give either a rule to learn, or --examples TABLE")
    culture = catalog.culture(cultures) if cultures else None
    past = Examples.read(examples) if examples else None
    sources = past.files if past else culture.files if culture else []
    check_output(out, inputs=[rule or "", *(plugins or []), *sources])
    with progress_bar(f"learning {rule or 'from examples'}") as progress:
        learned = api.learn(
            past or str(rule),
            embedding=embedding,
            network=network,
            culture=culture,
            candidates=candidates or None,
            voters=voter_range(voters),
            steps=steps,
            seed=seed,
            progress=progress,
        )
    learned.save(out)
    if as_json:
        show_json(asdict(learned.card))
    else:
        show(card_report(learned.card))
    note(plain(f"Saved {out}. Count with it: deepvoting tally FILE --rule {out}"))
