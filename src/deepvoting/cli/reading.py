"""The options for reading ballots, which every command that takes a ballot file shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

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
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options. It gets those that were set as its argument `reading`."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        reading = {name: value for name, value in given.items() if value not in (None, [])}
        if "scores" in reading:
            reading["cells"] = "scores" if reading.pop("scores") else "ranks"
        command(**arguments, reading=reading)

    signature = inspect.signature(command)
    parameters = [p for p in signature.parameters.values() if p.name != "reading"]
    for name, (kind, flag, metavar, text) in _OPTIONS.items():
        annotation = Annotated[kind, typer.Option(flag, metavar=metavar, help=text)]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
        )
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
