"""Giving each person at most one item: serial dictatorship and top trading cycles.

>>> rankings = {"Ada": ["attic", "den"], "Ben": ["attic"], "Cyd": ["attic", "den"]}
>>> serial_dictatorship(Market(rankings), order=["Cyd", "Ben", "Ada"]).items
{'Ada': 'den', 'Ben': None, 'Cyd': 'attic'}
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError, check_seed, unknown
from deepvoting.files import PathLike
from deepvoting.formats.lines import LineError, naming_file, quoted
from deepvoting.formats.names import key, tidy
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.table import Table, read_table

RULES = ("serial_dictatorship", "top_trading_cycles")

_PERSON = ("person", "name", "student", "agent")
_OWN = ("own", "owns")
_BOOKKEEPING = re.compile(f"{words.BOOKKEEPING.pattern}|{words.IDENTITY.pattern}")
_TITLE_ROWS = 50
_STRICT = "give each item a place of its own"


class Market:
    """Each person's strict ranking of the items that they accept, and the item that they own.

    An item of one's own that is not ranked comes last.
    """

    def __init__(
        self, rankings: Mapping[str, Iterable[str]], owns: Mapping[str, str] | None = None
    ) -> None:
        if not isinstance(rankings, Mapping) or not rankings:
            raise DeepVotingError("expected a mapping from each person to their ranking")
        self.rankings = {person: _strict(person, ranking) for person, ranking in rankings.items()}
        self.owns = dict(owns or {})
        self.owners: dict[str, str] = {}
        for person, item in self.owns.items():
            if person not in self.rankings:
                raise unknown("owner", person, map(str, self.rankings))
            if (other := self.owners.setdefault(item, person)) != person:
                raise DeepVotingError(f"{other!r} and {person!r} both own {item!r}")
            if item not in self.rankings[person]:
                self.rankings[person].append(item)


@dataclass(frozen=True)
class Allocation:
    """Each person's item, or None, with the order of choosing or the cycles that traded."""

    rule: str
    market: Market = field(repr=False)
    items: dict[str, str | None]
    order: list[str] = field(default_factory=list)
    cycles: list[list[str]] = field(default_factory=list)  # Each gets the next one's item.

    def choice(self, person: str) -> int | None:
        """Where the person's item stands in their ranking, from 1."""
        item = self.items[person]
        return None if item is None else self.market.rankings[person].index(item) + 1

    def to_dict(self) -> dict[str, Any]:
        how = {"order": self.order} if self.order else {"cycles": self.cycles}
        return {"rule": self.rule, "allocation": self.items, **how}


def allocate(
    market: Market,
    rule: str | None = None,
    *,
    order: Iterable[str] | None = None,
    seed: int | None = None,
) -> Allocation:
    """Run a rule by name: by default top trading cycles if people own items, else the other."""
    name = key(rule).replace("-", "_") if rule else RULES[bool(market.owns)]
    if name in ("serial_dictatorship", "sd"):
        return serial_dictatorship(market, order, seed=seed)
    if name not in ("top_trading_cycles", "ttc"):
        raise unknown("rule", rule, RULES)
    if order is not None or seed is not None:
        raise DeepVotingError("an order or a seed is only for --rule serial-dictatorship")
    return top_trading_cycles(market)


def serial_dictatorship(
    market: Market, order: Iterable[str] | None = None, *, seed: int | None = None
) -> Allocation:
    """People take their best remaining item in turn: in `order`, by lot, or else as listed."""
    turns = list(market.rankings)
    if order is not None and seed is not None:
        raise DeepVotingError("give an order or a seed, not both")
    if order is not None:
        turns = _everyone_once(order, turns)
    elif seed is not None:
        turns.sort(key=lambda person: key(str(person)))  # So that the order of rows cannot matter.
        turns = [turns[k] for k in np.random.default_rng(check_seed(seed)).permutation(len(turns))]
    items: dict[str, str | None] = dict.fromkeys(market.rankings)
    taken: set[str | None] = set()
    for person in turns:
        items[person] = next((item for item in market.rankings[person] if item not in taken), None)
        taken.add(items[person])
    return Allocation("serial_dictatorship", market, items, order=turns)


def top_trading_cycles(market: Market) -> Allocation:
    """Everyone points at the owner of their best remaining item, and each cycle trades."""
    _check_all_is_owned(market)
    wishes = {person: iter(ranking) for person, ranking in market.rankings.items()}
    best = {person: next(wishes[person]) for person in wishes}
    cycles, traded = [], set[str]()
    for start in market.rankings:
        path = [] if start in traded else [start]  # Each points at the next.
        places = {start: 0}
        while path:
            while (owner := market.owners[best[path[-1]]]) in traded:
                best[path[-1]] = next(wishes[path[-1]])
            if owner in places:
                cycles.append(path[places[owner] :])
                traded.update(cycles[-1])
                del path[places[owner] :]
            else:
                places[owner] = len(path)
                path.append(owner)
    return Allocation("top_trading_cycles", market, {**best}, cycles=cycles)


def _strict(person: str, ranking: Iterable[str]) -> list[str]:
    if isinstance(ranking, str | set | frozenset) or not isinstance(ranking, Iterable):
        raise DeepVotingError(f"the ranking of {person!r} must be a list of items, best first")
    items = list(ranking)
    if any(issubclass(kind, list | tuple | set | frozenset) for kind in set(map(type, items))):
        raise DeepVotingError(f"{person!r} has a tie; {_STRICT}")
    if len(set(items)) < len(items):
        raise DeepVotingError(f"{person!r} ranks {Counter(items).most_common(1)[0][0]!r} twice")
    return items


def _everyone_once(order: Iterable[str], people: list[str]) -> list[str]:
    """Names in a list, or in one text with commas or, if a name holds one, semicolons."""
    names = order.split(";" if ";" in order else ",") if isinstance(order, str) else order
    known = {key(str(person)): person for person in people}
    turns: Counter[str] = Counter()
    for name in names:
        if name not in people and key(str(name)) not in known:
            raise unknown("person in the order:", name, map(str, people))
        turns[name if name in people else known[key(str(name))]] += 1
    for person in people:
        if turns[person] != 1:
            fault = "repeats" if turns[person] else "leaves out"
            raise DeepVotingError(f"the order {fault} {person!r}; name everyone once")
    return list(turns)


def _check_all_is_owned(market: Market) -> None:
    owned = set(market.owners)
    for person in market.rankings:
        if person not in market.owns:
            raise DeepVotingError(
                f"{person!r} owns nothing; to trade, everyone needs an item under 'own'"
            )
    for person, ranking in market.rankings.items():
        if not owned.issuperset(ranking):
            item = next(item for item in ranking if item not in owned)
            raise DeepVotingError(f"{person!r} ranks {item!r}, which nobody owns; correct its name")


def read_market(source: PathLike | Any, *, sheet: str = "") -> Market:
    """From a CSV, TSV or xlsx file or a data frame, with a row for each `person`.

    A ranking stands in columns `1st`, `2nd`, ..., in one column as `a > b`, or as ranks under a
    column for each item. A column `own` is optional.
    """
    table = read_table(source, sheet)
    with naming_file(source):
        return _market_in(_body(table))


def _body(table: Table) -> Table:
    for index in range(min(len(table), _TITLE_ROWS)):
        if _column(table.row(index), _PERSON) is not None:
            if index + 1 == len(table):
                raise DeepVotingError("it has a header, but no people")
            return table.under_header(index)
    raise DeepVotingError("it needs a header with a column 'person', as in 'person,1st,2nd'")


def _column(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = list(map(key, header))
    return next((keys.index(name) for name in names if name in keys), None)


def _market_in(table: Table) -> Market:
    spellings = dict.fromkeys(words.SKIPS, "")

    @cache
    def item(text: str) -> str:
        return spellings.setdefault(key(text), tidy(text))

    who, own = _column(table.header, _PERSON), _column(table.header, _OWN)
    read = _layout(table, [k for k in range(len(table.header)) if k not in (who, own)])
    rankings, owns, lines = {}, {}, dict[str, int]()
    for line, cells in zip(table.lines.tolist(), table.cells, strict=True):
        try:
            if not (person := tidy(table.texts[cells[who]])):
                raise DeepVotingError("this row names no person")
            if lines.setdefault(key(person), line) != line:
                raise DeepVotingError(f"{person!r} is also on line {lines[key(person)]}; keep one")
            if own is not None and (owned := item(table.texts[cells[own]])):
                owns[person] = owned
            rankings[person] = _strict(person, filter(None, map(item, read(cells))))
        except DeepVotingError as error:
            raise LineError(line, str(error)) from None
    ties = {name for name in spellings.values() if _is_tie(name, spellings)}
    for person, ranking in rankings.items() if ties else ():
        if tie := next(filter(ties.__contains__, ranking), None):
            raise LineError(lines[key(person)], f"{quoted(tie)} is a tie; {_STRICT}")
    return Market(rankings, owns)


def _is_tie(name: str, known: Container[str]) -> bool:
    """Several names in a place are a tie only if each also stands alone, unlike "Flat 2, left"."""
    pieces = re.split("[;|,/~]", name.strip("{}"))
    return "=" in name or (len(pieces) > 1 and all(key(piece) in known for piece in pieces))


def _layout(table: Table, others: list[int]) -> Callable[[Integers], Iterable[str]]:
    """How to get from a row's cells to its ranking."""
    texts, header, is_used = table.texts, table.header, table.cells.max(axis=0)
    for k in others:
        if is_used[k] and not header[k]:
            line = table.lines[table.cells[:, k].nonzero()[0][0]]
            raise LineError(int(line), f"column {k + 1} has no header; name it or empty it")
    rank = cache(lambda code: words.rank_in_cell(texts[code]))

    def holds_ranks(k: int) -> bool:
        return all(0 < (rank(code) or 0) <= len(others) for code in table.cells[:, k] if code)

    def is_bookkeeping(k: int) -> bool:
        return bool(_BOOKKEEPING.fullmatch(key(header[k]))) and (k == 0 or not holds_ranks(k))

    columns = [k for k in others if header[k] and not is_bookkeeping(k)]
    places = {found[1]: k for k in columns if (found := words.rank_in_header(header[k]))}
    if not columns:
        raise DeepVotingError("it has no rankings; add columns such as '1st' and '2nd'")
    if sorted(places) == list(range(1, len(columns) + 1)):
        if header[columns[-1]].isdigit() and all(map(holds_ranks, columns)):
            raise DeepVotingError(
                "the numbers in the header could be ranks or items; write '1st' or 'room 1'"
            )
        in_order = np.array([places[place] for place in sorted(places)])
        return lambda cells: map(texts.__getitem__, cells[in_order].tolist())
    if len(columns) == 1 and not holds_ranks(columns[0]):
        cells_text = "".join(table.column(columns[0]).texts)
        sign = next((sign for sign in ">;" if sign in cells_text), ",")
        return lambda cells: texts[cells[columns[0]]].split(sign)

    def by_rank(cells: Integers) -> list[str]:
        ranked: dict[int, str] = {}
        for k, code in zip(columns, cells[columns].tolist(), strict=True):
            if (place := rank(code)) in ranked:
                raise DeepVotingError(f"{ranked[place]!r} and {header[k]!r} tie; {_STRICT}")
            if place:
                ranked[place] = header[k]
            elif code and key(texts[code]) not in words.SKIPS:
                raise DeepVotingError(
                    f"{quoted(texts[code])} under {quoted(header[k])} is not a rank; the columns "
                    "must be 1st, 2nd, ... with items, or items with ranks from 1"
                )
        return [ranked[place] for place in sorted(ranked)]

    return by_rank
