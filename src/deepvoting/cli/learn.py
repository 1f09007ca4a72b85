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
from deepvoting.files import check_output
from deepvoting.learning.architectures import NETWORKS
from deepvoting.reports.terminal import note, plain, show, show_json
from deepvoting.reports.training import card_report


def run(
    rule: Annotated[str, typer.Argument(help="The teacher: a rule's name or a model file.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL", help="The file to write.")],
    embedding: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(EMBEDDINGS)}. By default, one that preserves the teacher."),
    ] = None,
    network: Annotated[str, typer.Option(help=f"{' or '.join(NETWORKS)}.")] = "equivariant",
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

    culture = catalog.culture(cultures) if cultures else None
    check_output(out, inputs=[rule, *(plugins or []), *(culture.files if culture else [])])
    with progress_bar(f"learning {rule}") as progress:
        learned = api.learn(
            rule,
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
