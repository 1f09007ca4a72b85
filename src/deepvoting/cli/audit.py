"""`deepvoting audit`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from deepvoting import api, catalog
from deepvoting.axioms import AXIOMS
from deepvoting.cli.options import Cultures, Json, Plugins, Seed, Voters, voter_range
from deepvoting.cli.reading import with_reading_options
from deepvoting.errors import DeepVotingError
from deepvoting.files import check_output, make_folder
from deepvoting.formats import read_election
from deepvoting.reports.audit import Findings, audit_report
from deepvoting.reports.terminal import counted, note, plain, show, show_json


@with_reading_options
def run(
    rules: Annotated[list[str], typer.Argument(help="Rules' names or model files.")],
    axioms: Annotated[
        list[str] | None,
        typer.Option(
            "--axiom",
            "-a",
            help=f"Repeat it for several: {', '.join(AXIOMS)}. By default, all but the last.",
        ),
    ] = None,
    ballots: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Audit this election, and its coalitions.")
    ] = None,
    every: Annotated[
        bool,
        typer.Option(
            "--all", help="Audit all profiles of up to --voters (default 3 candidates, 6 voters)."
        ),
    ] = False,
    cultures: Cultures = None,
    candidates: Annotated[int | None, typer.Option(help="The number of candidates [7].")] = None,
    voters: Voters = None,
    size: Annotated[int | None, typer.Option(help="How many profiles to sample [1000].")] = None,
    seed: Seed = 0,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a heat map.")] = None,
    save_witnesses: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write the witnesses as ballot files.")
    ] = None,
    as_json: Json = False,
    plugins: Plugins = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Measure how often rules break axioms, and show where.

    By default it samples elections of 7 candidates and 9 voters from impartial culture.
    """
    from deepvoting.reports.progress import progress_bar

    if sum(map(bool, (ballots, every, cultures))) > 1:
        raise DeepVotingError("choose one of --ballots, --all and --culture")
    culture = catalog.culture(cultures or "impartial")
    inputs: list[str | Path] = [*rules, *culture.files, *(plugins or []), ballots or ""]
    if plot:
        from deepvoting.reports import plots

        plots.check_plot(plot, inputs)
    if save_witnesses:
        make_folder(save_witnesses)
    election = read_election(ballots, **reading) if ballots else None
    for line in election.how_read() if election else ():
        note(plain(line, "dim"))
    with progress_bar("auditing", fleeting=True) as progress:
        findings = api.audit(
            rules,
            election or ("all" if every else culture),
            axioms=axioms or None,
            candidates=candidates,
            voters=voter_range(voters),
            size=size,
            seed=seed,
            progress=progress,
        )
    if as_json:
        results = {r: {a: f.to_dict() for a, f in each.items()} for r, each in findings.items()}
        source = next(f.source for each in findings.values() for f in each.values())
        show_json({"profiles": source.description, "results": results})
    else:
        show(audit_report(findings))
    if plot:
        plots.heat_map(findings, plot)
    if save_witnesses:
        _save_witnesses(findings, save_witnesses, inputs)


def _save_witnesses(findings: Findings, folder: Path, inputs: list[str | Path]) -> None:
    saved = 0
    for rule, each in findings.items():
        for axiom, finding in each.items():
            for number, witness in enumerate(finding.witnesses, start=1):
                stem = re.sub(r"\W+", "_", rule).strip("_") + "-" + re.sub(r"\W+", "_", axiom)
                path = folder / f"{stem}{'' if number == 1 else f'-{number}'}.toi"
                for target in witness.paths(path):
                    check_output(target, inputs)
                saved += len(witness.save(path))
    note(plain(f"Wrote {counted(saved, 'ballot file')} to {folder}."))
