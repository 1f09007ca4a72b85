"""The options for reading ballots, which every command that takes a ballot file shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from deepvoting.cli.options import weighted

_TEXT: Any = str | None
_TEXTS: Any = list[str] | None

# The field of ReadOptions: its type, flag, placeholder and help.
_OPTIONS = {
    "withdrawn": (_TEXTS, "--withdrawn", "NAME", "A candidate to take off every ballot."),
    "duplicates": (
        _TEXT,
        "--duplicates",
        "first|last|keep",
        "Which rows count where a voter repeats.",
    ),
    "overvote": (
        _TEXT,
        "--overvote",
        "end|skip",
        "An overvote ends the ballot, or is passed over.",
    ),
    "equal_ranks": (_TEXT, "--equal-ranks", "tie|overvote", "What several marks at one rank are."),
    "skipped": (_TEXT, "--skipped", "pass|end|end-after-two", "What a skipped rank does."),
    "repeated": (
        _TEXT,
        "--repeated",
        "best|end",
        "A repeated candidate keeps their best rank, or ends the ballot.",
    ),
    "overvote_labels": (_TEXTS, "--overvote-label", "TEXT", "Another word for an overvote."),
    "skip_labels": (_TEXTS, "--skip-label", "TEXT", "Another word for a skipped rank."),
    "scores": (
        bool | None,
        "--scores/--ranks",
        None,
        "Whether numbers are scores (higher is better) or ranks.",
    ),
    "layout": (_TEXT, "--layout", "LAYOUT", "rank-columns, candidate-columns, one-cell or marks."),
    "question": (_TEXT, "--question", "TEXT", "Count the question whose header holds this."),
    "ignore": (_TEXTS, "--ignore", "COLUMN", "A column to leave out, by header or number."),
    "sheet": (_TEXT, "--sheet", "NAME", "The sheet of a workbook."),
    "candidates": (
        _TEXT,
        "--candidates",
        "rows|columns|HEADER",
        "Where a table of scores has its candidates.",
    ),
    "missing": (_TEXT, "--missing", "last|unknown", "What a missing score or rank means."),
    "lower_is_better": (
        _TEXTS,
        "--lower-is-better",
        "TASK",
        "A task whose best score is the lowest, or all.",
    ),
    "tolerance": (float | None, "--tolerance", "GAP", "Scores this near the best of a group tie."),
    "weights": (_TEXTS, "--weight", "TASK=WEIGHT", "How much a task counts; the others count 1."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options. It gets those that were set as its argument `reading`."""
    signature = inspect.signature(command)
    options = {name: each for name, each in _OPTIONS.items() if name not in signature.parameters}

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in options}
        reading = {name: value for name, value in given.items() if value not in (None, [])}
        if "scores" in reading:
            reading["cells"] = "scores" if reading.pop("scores") else "ranks"
        if "weights" in reading:
            reading["weights"] = dict(map(weighted, reading["weights"]))
        command(**arguments, reading=reading)

    parameters = [p for p in signature.parameters.values() if p.name != "reading"]
    for name, (kind, flag, metavar, text) in options.items():
        annotation = Annotated[kind, typer.Option(flag, metavar=metavar, help=text)]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
        )
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
