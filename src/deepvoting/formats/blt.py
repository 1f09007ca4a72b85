"""BLT, the format of STV programs and of Scotland's council elections.

The numbers of candidates and seats; ballots such as `12 3 1=4 - 2 0`, with a weight first, `=`
for a tie and `-` for a skipped rank; a lone 0; the candidates' names; and a title.
"""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from deepvoting.ballots import tiers_of
from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Election, ReadOptions
from deepvoting.formats.lines import NUMBER, Line, LineError, check_size, filled_lines, quoted
from deepvoting.formats.marks import Marks, repaired
from deepvoting.formats.names import tidy

_SIZES = re.compile(rf"({NUMBER})\s+({NUMBER})")
_WITHDRAWN = re.compile(rf"(?:-{NUMBER}\s*+)++")
_BALLOT = re.compile(
    rf"(?:\([^)]*\)\s*)?({NUMBER}(?:\.{NUMBER})?)((?:\s++(?:-|{NUMBER}(?:={NUMBER})*+))*+)"
)
_FIELD = r'"((?:[^"]|"")*+)"'
_WITH_PARTY = re.compile(r'([^"]*[^"\s])\s*"([^"]*)"')


def parse(text: str, path: Path, options: ReadOptions) -> Election:
    lines = [
        Line(number, text.rstrip(", \t"))
        for number, text in filled_lines(text)
        if not text.startswith("#") and text.strip(", \t")
    ]
    if not lines or not (sizes := _SIZES.fullmatch(_without_comment(lines[0]))):
        raise LineError(
            lines[0] if lines else 1, "a BLT file starts with its candidates and seats, as '5 1'"
        )
    m, seats = check_size(lines[0], int(sizes[1])), int(sizes[2])
    end = next((k for k, line in enumerate(lines) if _without_comment(line) == "0"), None)
    if end is None:
        raise LineError(lines[-1], "the file ends before the lone 0 that closes the ballots")
    if len(lines) - end - 1 not in (m, m + 1):
        raise LineError(
            lines[end], f"expected {m} names and a title after this line, each on its own"
        )
    names, title = _names(lines[end + 1 : end + 1 + m]), lines[end + 1 + m :]

    body, withdrawn = lines[1:end], list(options.withdrawn)
    while body and _WITHDRAWN.fullmatch(_without_comment(body[0])):
        line = body.pop(0)
        numbers = re.findall(NUMBER, _without_comment(line))
        withdrawn += [names[_candidate(line, number, m)] for number in numbers]
    if not body:
        raise DeepVotingError("it holds no ballots")
    weights, ballots = zip(*(_ballot(line, m) for line in body), strict=True)
    election = repaired([Marks.of(ballots)], weights, names, replace(options, withdrawn=withdrawn))
    heading = " ".join(_fields(title[0].text)) if title else ""
    return replace(election, read_as="BLT", title=heading, seats=max(1, seats))


def _without_comment(line: Line) -> str:
    return line.text.partition("#")[0].strip()


def _ballot(line: Line, m: int) -> tuple[int | Fraction, list[list[int]]]:
    ballot = _BALLOT.fullmatch(_without_comment(line))
    if not ballot or ballot[2].split()[-1:] != ["0"]:
        raise LineError(
            line, f"expected a weight, candidates' numbers and a 0, not {quoted(line.text)}"
        )
    places = [
        [] if place == "-" else [_candidate(line, number, m) for number in place.split("=")]
        for place in ballot[2].split()[:-1]
    ]
    return Fraction(ballot[1]) if "." in ballot[1] else int(ballot[1]), places


def _candidate(line: Line, number: str, m: int) -> int:
    if not 1 <= int(number) <= m:
        raise LineError(line, f"there is no candidate {number}, only 1 to {m}")
    return int(number) - 1


def _fields(text: str) -> list[str]:
    """The quoted fields of a line, or else the whole of it."""
    if fields := re.fullmatch(rf"{_FIELD}(?:[\s,]*+{_FIELD})?\s*+(?:#.*)?", text):
        return [field.replace('""', '"') for field in fields.groups() if field is not None]
    return [text]


def _names(lines: list[Line]) -> list[str]:
    """Drop a separately quoted party, unless what is left would not tell candidates apart."""
    parts = []
    for line in lines:
        fields = _fields(line.text)
        nested = _WITH_PARTY.fullmatch(fields[0]) if line.text.endswith('"""') else None
        parts.append([tidy(part) for part in (nested.groups() if nested else fields)])
    names = [part[0] for part in parts]
    if len(set(names)) < len(names):
        names = [part[0] + "".join(f" ({rest})" for rest in part[1:]) for part in parts]
    for index, (line, name) in enumerate(zip(lines, names, strict=True)):
        if not name or name in names[:index]:
            raise LineError(line, f"each candidate needs a name of their own, not {quoted(name)}")
    return names


def render(election: Election, path: Path) -> str:
    profile = election.profile
    lines = [f"{len(profile.candidates)} {election.seats}"]
    for ranks, count in zip(profile.ranks.tolist(), profile.counts.tolist(), strict=True):
        places = ("=".join(str(a + 1) for a in tier) for tier in tiers_of(ranks))
        lines.append(" ".join([str(count), *places, "0"]))
    texts = (*profile.candidates, election.title or path.stem)
    # A space after a closing quote keeps a nickname from being read as a party.
    padded = (text + " " * text.endswith('"') for text in texts)
    return "\n".join([*lines, "0", *('"' + text.replace('"', '""') + '"' for text in padded), ""])
