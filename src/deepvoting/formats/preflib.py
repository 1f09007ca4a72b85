"""PrefLib's ordinal formats (soc, soi, toc, toi), in the current layout and the one before 2022.

A ballot is a count and candidate numbers, best first, with ties in braces: `12: 3,{1,4},2`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from deepvoting.ballots import ballot_texts
from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Election, ReadOptions
from deepvoting.formats.lines import NUMBER, Line, LineError, check_size, filled_lines
from deepvoting.formats.marks import accounted, check_dimensions
from deepvoting.limits import MAX_VOTERS
from deepvoting.profile import Profile
from deepvoting.ranks import empty_ranks

KINDS = ("soc", "soi", "toc", "toi")

_COUNT = re.compile(NUMBER)
_TIER = re.compile(rf"{NUMBER}|\{{[^}}]*\}}")
_TIE = rf"\{{\s*+(?:{NUMBER}\s*+(?:,\s*+{NUMBER}\s*+)*+)?\}}"
_ORDER = re.compile(rf"\s*+(?:(?:{NUMBER}|{_TIE})\s*+(?:,\s*+|$))*+")
_BALLOT = re.compile(rf"(-?{NUMBER})\s*:(.*)")
_OLD_BALLOT = re.compile(rf"(-?{NUMBER})\s*(?:,|$)(.*)")
_NAME_KEY = re.compile(rf"ALTERNATIVE NAME ({NUMBER})")
_OLD_NAME = re.compile(rf"({NUMBER})\s*,(.*)")
_OLD_TOTALS = re.compile(rf"{NUMBER}\s*,\s*({NUMBER})\s*,\s*{NUMBER}")


@dataclass
class _Header:
    names: dict[int, str] = field(default_factory=dict)
    kind: str = ""
    title: str = ""
    old_layout: bool = False
    voters: tuple[Line, int] | None = None

    def declare(self, line: Line, number: int, name: str) -> None:
        name = name.strip()
        name = (name[1:-1] if _is_quoted(name) else name) or str(number)
        if number in self.names:
            raise LineError(line, f"candidate {number} is declared twice")
        if name in self.names.values():
            raise LineError(line, f"two candidates are named {name!r}; rename one")
        check_size(line, len(self.names) + 1)
        self.names[number] = name


def parse(text: str, path: Path, options: ReadOptions) -> Election:
    lines = filled_lines(text)
    header = _current_header([line for line in lines if line.text.startswith("#")])
    body = [line for line in lines if not line.text.startswith("#")]
    if body and not header.names:
        header, body = _old_header(body)
    if not body:
        raise DeepVotingError("it holds no ballots")
    header.kind = header.kind or path.suffix[1:].lower()
    read_as = "PrefLib's old layout" if header.old_layout else "PrefLib"
    return replace(
        accounted(_profile(header, body), options, {}), read_as=read_as, title=header.title
    )


def _current_header(comments: list[Line]) -> _Header:
    header, size = _Header(), None
    for line in comments:
        key, _, value = line.text[1:].partition(":")
        key, value = " ".join(key.upper().split()), value.strip()
        if name := _NAME_KEY.fullmatch(key):
            header.declare(line, int(name[1]), value)
        elif key == "TITLE":
            header.title = value
        elif key == "DATA TYPE" and value:
            header.kind = value.lower()
            if header.kind not in KINDS:
                raise LineError(line, f"data type {value!r} is none of {', '.join(KINDS)}")
        elif key == "NUMBER ALTERNATIVES" and value:
            size = line, check_size(line, _whole_number(line, value))
        elif key == "NUMBER VOTERS" and value:
            header.voters = line, _whole_number(line, value)
    if size and size[1] != len(header.names):
        raise LineError(
            size[0],
            f"the header says {size[1]} candidates, but has {len(header.names)} lines "
            "like '# ALTERNATIVE NAME 1: Ada'",
        )
    return header


def _old_header(lines: list[Line]) -> tuple[_Header, list[Line]]:
    if not re.fullmatch(NUMBER, lines[0].text):
        raise LineError(
            lines[0],
            "a PrefLib file starts by naming its candidates, with lines like "
            f"'# ALTERNATIVE NAME 1: Ada', not with {lines[0].text[:40]!r}",
        )
    m = check_size(lines[0], int(lines[0].text))
    if len(lines) < m + 2:
        raise LineError(lines[-1], f"the file ends within its header of {m} candidates")
    header = _Header(old_layout=True)
    for line in lines[1 : m + 1]:
        if not (name := _OLD_NAME.fullmatch(line.text)):
            raise LineError(line, "expected a candidate, like '1,Ada'")
        header.declare(line, int(name[1]), name[2])
    if not (totals := _OLD_TOTALS.fullmatch(lines[m + 1].text)):
        raise LineError(lines[m + 1], "expected three totals: voters, sum of counts, orders")
    header.voters = lines[m + 1], int(totals[1])
    return header, lines[m + 2 :]


def _profile(header: _Header, body: list[Line]) -> Profile:
    column = {number: index for index, number in enumerate(sorted(header.names))}
    check_dimensions(len(body), len(column))
    levels = empty_ranks((len(body), len(column)))
    counts, total = [], 0
    by_text = {} if header.old_layout else {str(number): k for number, k in column.items()}
    for index, line in enumerate(body):
        count, levels[index] = _plain_ballot(line, by_text) or _ballot(line, column, header)
        counts.append(count)
        total += count
        if total > MAX_VOTERS:
            raise LineError(line, f"the counts are past the limit of {MAX_VOTERS:,} voters")
    if header.voters and header.voters[1] != total:
        raise LineError(
            header.voters[0],
            f"the header says {header.voters[1]} voters, but the ballots add up to {total}; "
            "the file is cut off, or this line needs updating",
        )
    return Profile(levels, counts, [header.names[number] for number in column])


def _plain_ballot(line: Line, column: dict[str, int]) -> tuple[int, list[int]] | None:
    """A ballot like `12: 3,1,4`, as nearly all are. `_ballot` reads or refuses any other."""
    count, _, order = line.text.partition(": ")
    m, numbers = len(column), order.split(",")
    levels = [m] * m
    try:
        for level, number in enumerate(numbers):
            levels[column[number]] = level
    except KeyError:
        return None
    is_sound = len(numbers) == len(set(numbers)) and _COUNT.fullmatch(count)
    return (int(count), levels) if is_sound else None


def _ballot(line: Line, column: dict[int, int], header: _Header) -> tuple[int, list[int]]:
    ballot = (_OLD_BALLOT if header.old_layout else _BALLOT).fullmatch(line.text)
    if not ballot or not _ORDER.fullmatch(ballot[2]):
        example = "12,3,{1,4},2" if header.old_layout else "12: 3,{1,4},2"
        raise LineError(line, f"expected a ballot like {example!r}, not {line.text[:40]!r}")
    if ballot[1].startswith("-"):
        raise LineError(line, f"the count {ballot[1]} is negative")
    m = len(column)
    tiers = [found for tier in _TIER.findall(ballot[2]) if (found := re.findall(NUMBER, tier))]
    levels = [m] * m
    for level, tier in enumerate(tiers):
        for number in map(int, tier):
            if number not in column:
                raise LineError(line, f"candidate {number} is not declared in the header")
            if levels[column[number]] != m:
                raise LineError(line, f"candidate {number} is ranked twice")
            levels[column[number]] = level
    if header.kind == "toc" and tiers and len(tiers[-1]) > 1 and m not in levels:
        # A toc file writes a ballot's unranked candidates out as a last tie.
        levels = [m if level == len(tiers) - 1 else level for level in levels]
    return int(ballot[1]), levels


def _is_quoted(name: str) -> bool:
    """Whether quotes wrap the whole name, which in `"Ace" or "Bee"` they do not."""
    return len(name) > 1 and name[0] == name[-1] == '"' and '"' not in name.strip('"')


def _whole_number(line: Line, text: str) -> int:
    if not re.fullmatch(NUMBER, text):
        raise LineError(line, f"expected a whole number, not {text[:40]!r}")
    return int(text)


def narrowest_kind(profile: Profile) -> str:
    """The strictest of the four kinds that holds these ballots as they are."""
    tied, unranked = profile.group_sizes
    if tied - {1}:
        return "toi"
    return "soi" if unranked else "soc"


def loses_last_ties(profile: Profile, path: Path) -> bool:
    """Whether a toc file would read a complete ballot's last tie as unranked candidates."""
    last = profile.ranks.max(axis=1)
    return path.suffix.lower() == ".toc" and bool((last < len(profile.candidates) - 1).any())


def render(election: Election, path: Path) -> str:
    names, orders = _names(election.profile), _orders(election.profile, path)
    fields = {
        "FILE NAME": " ".join(path.name.split()),
        "TITLE": election.title or " ".join(path.stem.split()),
        "DESCRIPTION": "",
        "DATA TYPE": path.suffix[1:].lower(),
        "MODIFICATION TYPE": "",
        "RELATES TO": "",
        "RELATED FILES": "",
        "PUBLICATION DATE": "",
        "MODIFICATION DATE": "",
        "NUMBER ALTERNATIVES": len(names),
        "NUMBER VOTERS": orders.total(),
        "NUMBER UNIQUE ORDERS": len(orders),
        **{f"ALTERNATIVE NAME {number}": name for number, name in names},
    }
    header = (f"# {key}: {value}" for key, value in fields.items())
    return "\n".join([*header, *(f"{count}: {order}" for order, count in orders.items()), ""])


def render_old_layout(election: Election, path: Path) -> str:
    names, orders = _names(election.profile), _orders(election.profile, path)
    header = [str(len(names)), *(f"{number},{name}" for number, name in names)]
    header.append(f"{orders.total()},{orders.total()},{len(orders)}")
    return "\n".join([*header, *(f"{count},{order}" for order, count in orders.items()), ""])


def _names(profile: Profile) -> list[tuple[int, str]]:
    written = (f'"{name}"' if _is_quoted(name) else name for name in profile.candidates)
    return list(enumerate(written, start=1))


def _orders(profile: Profile, path: Path) -> Counter[str]:
    kind, needed = path.suffix[1:].lower(), narrowest_kind(profile)
    if kind.startswith("s") and needed not in ("soc", kind):
        what = "ties" if needed == "toi" else "short ballots"
        raise DeepVotingError(f"{path}: a {kind} file cannot hold {what}; write .{needed} instead")
    orders: Counter[str] = Counter()
    labels = [str(number) for number, _ in _names(profile)]
    texts = ballot_texts(profile.ranks, labels, ",", ",", "{}", with_unranked=kind == "toc")
    for text, count in zip(texts, profile.counts.tolist(), strict=True):
        orders[text] += count
    return orders
