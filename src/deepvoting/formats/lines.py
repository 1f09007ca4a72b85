"""Numbered lines of text, and the error that points at one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from deepvoting.errors import DeepVotingError
from deepvoting.files import decoded
from deepvoting.limits import MAX_CANDIDATES

NUMBER = r"[0-9]{1,30}"

_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a gzip archive",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as xlsx",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
}


class Line(NamedTuple):
    number: int
    text: str


class LineError(DeepVotingError):
    """A fault at a known line. The reader puts the file's name in front."""

    def __init__(self, line: Line | int, cause: str) -> None:
        super().__init__(f"line {line.number if isinstance(line, Line) else line}: {cause}")


@contextmanager
def naming_file(source: object) -> Iterator[None]:
    """Put the name of `source`, if it is a file, in front of an error about its content."""
    try:
        yield
    except DeepVotingError as error:
        if not isinstance(source, str | os.PathLike):
            raise
        joint = "," if str(error).startswith("line ") else ":"
        raise DeepVotingError(f"{source}{joint} {error}") from None


def text_of(content: bytes) -> str:
    for start, kind in _OTHER_FILES.items():
        if content.startswith(start):
            raise DeepVotingError(f"it is not text or an xlsx workbook, but {kind}")
    if not (text := decoded(content)).strip():
        raise DeepVotingError("it is empty")
    return text


def filled_lines(text: str) -> list[Line]:
    numbered = enumerate(map(str.strip, text.split("\n")), start=1)
    return [Line(number, text) for number, text in numbered if text]


def check_size(line: Line | int, m: int) -> int:
    if not 1 <= m <= MAX_CANDIDATES:
        raise LineError(line, f"a file has 1 to {MAX_CANDIDATES:,} candidates, not {m:,}")
    return m


def quoted(text: str) -> str:
    """The start of a user's text, for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def some_quoted(names: list[str]) -> str:
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return ", ".join(map(quoted, names[:8])) + more
