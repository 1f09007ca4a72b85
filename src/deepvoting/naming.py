"""Names, options and ranges as users type them."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from deepvoting.errors import DeepVotingError, unknown


def span(voters: int | str | tuple[int, int]) -> tuple[int, int]:
    """A number of voters, or a range such as `(8, 13)` or `"8..13"`, as a range."""
    if isinstance(voters, str):
        if not (
            match := re.fullmatch(r"([0-9]{1,20})(?:(?:\.\.|-)([0-9]{1,20}))?", voters.strip())
        ):
            raise DeepVotingError(f"voters must be a number or a range like 8..13, not {voters!r}")
        return int(match[1]), int(match[2] or match[1])
    return (voters[0], voters[1]) if isinstance(voters, tuple | list) else (voters, voters)


def name_key(name: object) -> str:
    return str(name).strip().casefold().replace("-", "_").replace(" ", "_")


def spelled(
    kind: str, name: object, table: Collection[str], aliases: Mapping[str, str] = {}
) -> str:
    """The table's spelling of `name`. Letter case, and - or a space for _, do not matter."""
    spellings = {name_key(listed): listed for listed in table} | dict(aliases)
    if name_key(name) not in spellings:
        raise unknown(kind, name, [*table, *aliases])
    return spellings[name_key(name)]


def split_options(text: str) -> tuple[str, dict[str, Any]]:
    """Read `name:key=value,key=value,value`. A value with no key makes a list with the last."""
    name, _, rest = text.partition(":")
    lists: dict[str, list[Any]] = {}
    key = ""
    for item in filter(None, rest.split(",")):
        written_key, _, value = item.rpartition("=")
        if not (key := name_key(written_key) or key):
            raise DeepVotingError(f"write options as {name}:option=value, not {text!r}")
        lists.setdefault(key, []).append(value.strip() if key == "files" else _number(value))
    return name, {key: values if len(values) > 1 else values[0] for key, values in lists.items()}


def _number(text: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text.strip()
