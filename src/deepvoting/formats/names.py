"""Telling when two spellings are one name."""

import unicodedata
from collections import Counter
from collections.abc import Iterable


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(text: str) -> str:
    """Equal for spellings that differ in case, spacing, width, a final stop or an accent's code."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold().removesuffix(".")


def roster(spellings: Iterable[tuple[str, int]]) -> dict[str, str]:
    """From each name's key to its commonest spelling, sorted so that row order cannot matter."""
    uses: Counter[str] = Counter()
    for spelling, times in spellings:
        uses[tidy(spelling)] += times
    names: dict[str, str] = {}
    for spelling in sorted(uses, key=lambda name: (key(name), -uses[name], name)):
        names.setdefault(key(spelling), spelling)
    return names
