"""Numbered lines of text, and the error that points at one."""

from typing import NamedTuple

from deepvoting.errors import DeepVotingError
from deepvoting.limits import MAX_CANDIDATES

NUMBER = r"[0-9]{1,30}"


class Line(NamedTuple):
    number: int
    text: str


class LineError(DeepVotingError):
    """A fault at a known line. The reader puts the file's name in front."""

    def __init__(self, line: Line | int, cause: str) -> None:
        super().__init__(f"line {line.number if isinstance(line, Line) else line}: {cause}")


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
