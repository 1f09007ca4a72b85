"""Serial dictatorship and top trading cycles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from deepvoting.allocation.market import Market
from deepvoting.errors import DeepVotingError, check_seed, unknown
from deepvoting.formats.names import key
from deepvoting.naming import spelled

RULES = ("serial_dictatorship", "top_trading_cycles")
_ALIASES = {"sd": RULES[0], "ttc": RULES[1]}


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
    name = spelled("rule", rule, RULES, _ALIASES) if rule else RULES[bool(market.owns)]
    if name == "serial_dictatorship":
        return serial_dictatorship(market, order, seed=seed)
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
                f"{person!r} owns nothing; give everyone an item under 'own', or use "
                "--rule serial-dictatorship"
            )
    for person, ranking in market.rankings.items():
        if not owned.issuperset(ranking):
            item = next(item for item in ranking if item not in owned)
            raise DeepVotingError(f"{person!r} ranks {item!r}, which nobody owns; correct its name")
