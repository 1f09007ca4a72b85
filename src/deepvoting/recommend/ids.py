"""The ids of users and items. They are text: `007` is not `7`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.formats.table import Column, as_text


class Ids:
    """Distinct ids, numbered from 0."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts: Array = np.array(list(texts), object)

    @classmethod
    def sorted(cls, *groups: Iterable[str]) -> Ids:
        """Numbers by size and then words, so that the order of a table's rows never matters."""
        return cls(sorted(set().union(*groups), key=_natural))

    @classmethod
    def of(cls, column: Column) -> tuple[Ids, Integers]:
        """A column's ids, and each row's number among them."""
        ids = cls.sorted(column.texts)
        return ids, ids.find(column.texts)[column.which]

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __contains__(self, text: object) -> bool:
        return text in self._numbers

    def find(self, texts: Iterable[str]) -> Integers:
        """The number of each id, or −1 where it is unknown."""
        return np.fromiter(map(self._numbers.get, texts, repeat(-1)), np.int32)

    def extended(self, texts: Iterable[str]) -> Ids:
        """These ids under their old numbers, and after them the new ones."""
        return Ids(dict.fromkeys([*self, *texts]))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {text: number for number, text in enumerate(self)}


def id_texts(ids: object) -> list[str]:
    """One id from Python or several, as text. The integer 7 is the id `7`."""
    several = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    return [as_text(each).strip() for each in several]


def _natural(text: str) -> tuple[bool, int, str]:
    return (False, len(text), text) if text.isdecimal() else (True, 0, text)
