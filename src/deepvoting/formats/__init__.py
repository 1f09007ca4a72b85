"""Ballot files, from and to `Profile`."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, decoded, read_bytes, write_atomically
from deepvoting.formats import abif, blt, preflib, scores, sheets, table
from deepvoting.formats.election import Election, ReadOptions
from deepvoting.formats.lines import naming_file, quoted, text_of
from deepvoting.profile import Profile, check_profile


class Format(NamedTuple):
    name: str
    parse: Callable[[str, Path, ReadOptions], Election]
    render: Callable[[Election, Path], str]
    signature: str | None  # A pattern that gives the format away, in a file's first lines.
    holds_title: bool = True
    holds_seats: bool = False


_PREFLIB = Format(
    "PrefLib", preflib.parse, preflib.render, r"(?i)^# *ALTERNATIVE +NAME|\A\s*\d+\s*\n\s*[01],"
)
_TABLE = Format("table", sheets.parse, sheets.render, None, holds_title=False)

FORMATS = {
    **dict.fromkeys((f".{kind}" for kind in preflib.KINDS), _PREFLIB),
    ".abif": Format("ABIF", abif.parse, abif.render, r"^=\S+:|^\d+ *[:*] *[^\d\s{]"),
    ".blt": Format("BLT", blt.parse, blt.render, r"\A(#.*\n)*\d+ \d+[ ,]*\n", holds_seats=True),
    ".csv": _TABLE,
    ".tsv": _TABLE,
}


def read_election(source: PathLike | Any, **options: Any) -> Election:
    """Read ballots, with an account of how. `source` is a file or a pandas or polars frame.

    `options` are the fields of `ReadOptions`.
    """
    chosen = ReadOptions.of(options)
    if hasattr(source, "columns"):
        election = sheets.from_table(table.from_frame(source), chosen)
    else:
        content, path = read_bytes(source), Path(source)
        with naming_file(source):
            election = _parse(content, path, chosen)
        election = replace(election, source=path.name, sha256=hashlib.sha256(content).hexdigest())
    if (chosen.weights or chosen.lower_is_better or chosen.tolerance) and not (
        election.had_scores and election.read_as.startswith("a table")
    ):
        raise DeepVotingError("--weight, --lower-is-better and --tolerance need a table of scores")
    return replace(election, profile=chosen.applied_to(election.profile), options=chosen)


def read_scores(source: Any, candidates: Any = None, **options: Any) -> Profile:
    """`Profile.from_scores` documents this."""
    if options.get("lower_is_better") is True:
        options["lower_is_better"] = scores.EVERY_TASK
    if hasattr(source, "columns") or isinstance(source, str | os.PathLike):
        if not isinstance(candidates, str | None):
            raise DeepVotingError('a table names its candidates; say "rows" or "columns"')
        return read_ballots(source, cells="scores", candidates=candidates, **options)
    return scores.from_array(source, candidates, **options)


def read_ballots(source: PathLike | Any, **options: Any) -> Profile:
    """The profile in a PrefLib, ABIF, BLT, CSV, TSV or xlsx file, or in a data frame."""
    return read_election(source, **options).profile


def _parse(content: bytes, path: Path, options: ReadOptions) -> Election:
    if table.is_workbook(content):
        return sheets.from_table(table.from_workbook(content, options.sheet), options)
    text = text_of(content)
    signed = (
        f for f in FORMATS.values() if f.signature and re.search(f.signature, text[:5_000], re.M)
    )
    apparent, named = next(signed, None), FORMATS.get(path.suffix.lower())
    try:
        return (named or apparent or _TABLE).parse(text, path, options)
    except DeepVotingError:
        if named and apparent and named is not apparent:
            raise DeepVotingError(f"it looks like {apparent.name}; rename it to match") from None
        raise


def write_ballots(
    ballots: Profile | Election, path: PathLike, *, old_layout: bool = False
) -> list[str]:
    """Write one election in the format that the extension of `path` names.

    Ballots that the format cannot hold are refused. Returns what else it had no place for.
    """
    election, path = ballots if isinstance(ballots, Election) else Election(ballots), Path(path)
    check_profile(election.profile)
    election.profile.require_single("a ballot file")
    if election.profile.unranked == "unknown":
        raise DeepVotingError(
            f"{path}: a ballot file puts the unranked last, and here they are unknown"
        )
    if not (target := FORMATS.get(path.suffix.lower())):
        raise DeepVotingError(f"{path}: end the name in {', '.join(FORMATS)}")
    if old_layout and target is _PREFLIB:
        target = target._replace(render=preflib.render_old_layout, holds_title=False)
    election = replace(
        election, profile=election.profile.merged(), title=" ".join(election.title.split())
    )
    _check_names_read_back(election.profile.candidates, target, path)
    write_atomically(path, target.render(election, path).encode(errors="replace"))
    lost = {
        "the scores (their order is kept)": election.had_scores,
        "the title": election.title and not target.holds_title,
        f"the number of seats ({election.seats})": election.seats != 1 and not target.holds_seats,
        "the difference between a last tie and unranked candidates": preflib.loses_last_ties(
            election.profile, path
        ),
    }
    return [what for what, is_lost in lost.items() if is_lost]


def _check_names_read_back(names: tuple[str, ...], target: Format, path: Path) -> None:
    def reads_back(some: tuple[str, ...]) -> bool:
        trial = Election(Profile.from_orders([np.arange(len(some))] * 2, None, some))
        with suppress(DeepVotingError):
            text = decoded(target.render(trial, path).encode(errors="replace"))
            return target.parse(text, path, ReadOptions()).profile.candidates == some
        return False

    if not reads_back(names):
        odd = next((quoted(name) for name in names if not reads_back((name,))), None)
        what = f"the name {odd}" if odd else "names that differ only in case or spacing"
        raise DeepVotingError(f"{path}: this format cannot hold {what}")
