"""ABIF, the Aggregated Ballot Information Format.

Lines are metadata in braces, candidates as `=TOKEN:[Name]`, or ballots as `12: A > B = [C c]`.
A candidate may carry a score, as in `A/5`. Commas order nobody, so there the scores do.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from deepvoting.ballots import ballot_texts
from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Election, ReadOptions
from deepvoting.formats.lines import NUMBER, Line, LineError, filled_lines, quoted
from deepvoting.formats.marks import Marks, check_dimensions, repaired
from deepvoting.formats.names import key, roster, tidy

_NAME = r'\[[^\]]*+\]|"[^"]*+"|[^\s\[\]"#>=,/:]++(?:\ ++[^\s\[\]"#>=,/:]++)*+'
_DECLARATION = re.compile(rf"=\s*+({_NAME})\s*+:\s*+({_NAME})\s*+(?:#.*)?")
_COUNT = re.compile(rf"(-?{NUMBER})\s*+[:*]\s*+")
_ENTRY = re.compile(
    rf"({_NAME})\s*+(?:/\s*+(-?{NUMBER}(?:\.{NUMBER})?))?\s*+(?:([>=,])\s*+|(?=#|$))"
)
_TITLE = re.compile(r'\{\s*+"?title"?\s*+:\s*+("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")')


def parse(text: str, path: Path, options: ReadOptions) -> Election:
    declared: dict[str, str] = {}  # From the key of a token, or of a name, to the name.
    counts, ballots, title, had_scores = [], [], "", False
    for line in filled_lines(text):
        if line.text.startswith("="):
            _declare(line, declared)
        elif heading := _TITLE.match(line.text):
            title = json.loads(heading[1], strict=False)
        elif not line.text.startswith(("#", "{")):
            count, tiers, is_scored = _ballot(line)
            counts.append(count)
            ballots.append(tiers)
            had_scores |= is_scored
    if not ballots:
        raise DeepVotingError("it holds no ballots")

    tokens = {token for tiers in ballots for tier in tiers for token in tier}
    undeclared = roster((token, 1) for token in tokens if key(token) not in declared)
    names = [*dict.fromkeys(declared.values()), *undeclared.values()]
    check_dimensions(len(ballots), len(names))
    position = {name: index for index, name in enumerate(names)}
    column = {
        token: position[declared.get(key(token)) or undeclared[key(token)]] for token in tokens
    }
    marks = Marks.of([[column[token] for token in tier] for tier in tiers] for tiers in ballots)
    election = repaired([marks], counts, names, options)
    notes = [*election.notes]
    if declared and undeclared:
        notes.append(f"On ballots but not declared: {', '.join(undeclared.values())}.")
    read_as = "ABIF, with scores taken as rankings" if had_scores else "ABIF"
    return replace(election, read_as=read_as, title=title, had_scores=had_scores, notes=(*notes,))


def _declare(line: Line, declared: dict[str, str]) -> None:
    if not (match := _DECLARATION.fullmatch(line.text)):
        raise LineError(line, f"expected a candidate like '=A:[Ada Lee]', not {quoted(line.text)}")
    token, name = match.groups()
    if token.startswith("[") and not name.startswith("["):
        token, name = name, token
    token, name = _bare(line, token), _bare(line, name)
    if key(token) in declared or key(name) in declared:
        raise LineError(line, f"{quoted(name)}, or its token, is declared twice")
    declared[key(token)] = declared[key(name)] = name


def _bare(line: Line, name: str) -> str:
    if not (name := tidy(name[1:-1] if name[0] in '["' else name)):
        raise LineError(line, "a candidate's name is empty")
    return name


def _ballot(line: Line) -> tuple[int, list[list[str]], bool]:
    malformed = f"expected a ballot like '12: A > B = C', not {quoted(line.text)}"
    if not (count := _COUNT.match(line.text)):
        raise LineError(line, malformed)
    if count[1].startswith("-"):
        raise LineError(line, f"the count {count[1]} is negative")
    entries, position = [], count.end()
    while position < len(line.text) and line.text[position] != "#":
        if not (entry := _ENTRY.match(line.text, position)):
            raise LineError(line, malformed)
        entries.append((_bare(line, entry[1]), entry[2], entry[3]))
        position = entry.end()

    levels: dict[float, list[str]] = {}
    by_score, level = any(joint == "," for _, _, joint in entries[:-1]), 0
    for name, score, joint in entries:
        if by_score and score is None:
            raise LineError(line, f"commas give no order, and {quoted(name)} has no score; use >")
        levels.setdefault(-float(score) if by_score else level, []).append(name)
        level += joint == ">"
    is_scored = any(score is not None for _, score, _ in entries)
    return int(count[1]), [levels[level] for level in sorted(levels)], is_scored


def render(election: Election, path: Path) -> str:
    profile = election.profile
    names = [f'"{name}"' if "]" in name else f"[{name}]" for name in profile.candidates]
    taken, prefix = set(map(key, profile.candidates)), "c"
    while any(f"{prefix}{number}" in taken for number in range(1, len(names) + 1)):
        prefix += "c"
    lines = [json.dumps({"title": election.title}, ensure_ascii=False)] if election.title else []
    lines += [f"={prefix}{number}:{name}" for number, name in enumerate(names, start=1)]
    labels = [f"{prefix}{number}" for number in range(1, len(names) + 1)]
    ballots = ballot_texts(profile.ranks, labels, ">", "=")
    lines += map("{}:{}".format, profile.counts.tolist(), ballots, strict=True)
    return "\n".join([*lines, ""])
