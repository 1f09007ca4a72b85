"""Whether an embedding preserves a rule: do profiles that share it always share the outcome?

As in the paper, the question is about complete ballots without ties.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.auditing.sources import every_profile
from deepvoting.axioms.base import TOLERANCE
from deepvoting.embeddings import (
    Embedding,
    rank_frequency,
    subset_plurality,
    tournament,
    weighted_firsts,
    weighted_tournament,
)
from deepvoting.errors import check_integer, check_number
from deepvoting.profile import Profile
from deepvoting.rules import EXACT_RULES, EmbeddingRule, Rule
from deepvoting.rules.positional import SCORING_PREFIX

# Profiles of one number of candidates that a search remembers, at about 150 bytes each.
_MOST_PROFILES = 1_000_000
_CHEAP = 150_000
_USUAL_CANDIDATES, _MOST_CANDIDATES, _MOST_VOTERS = 6, 9, 100

# What can be computed from each embedding, and how.
_DETERMINES: dict[Embedding, dict[Embedding, str]] = {
    weighted_tournament: {tournament: "the signs of its margins"},
    weighted_firsts: {weighted_tournament: "its cells off the diagonal"},
    subset_plurality: {
        weighted_firsts: "its rows for the pairs and for everyone",
        rank_frequency: "its sums over the subsets of each size, by a triangular system",
    },
}

# Constructions that the rule's own definition does not make plain.
_CONSTRUCTIONS = {
    ("borda", weighted_tournament): "a Borda score is the sum of a candidate's row",
    ("black", weighted_tournament): "it shows the Condorcet winner, and row sums are Borda scores",
    ("borda", rank_frequency): "a Borda score is a weighted sum of a candidate's row",
    ("plurality", rank_frequency): "its first column holds the first places",
    ("plurality", weighted_firsts): "its diagonal holds the first places",
    ("irv", subset_plurality): "each round reads the row of those still standing",
}


@dataclass(frozen=True)
class Preservation:
    """`preserved` is None where neither a construction nor a witness is known."""

    preserved: bool | None
    reason: str
    witness: tuple[Profile, Profile] | None = None
    lotteries: tuple[Floats, Floats] | None = None
    searched: dict[int, int] = field(default_factory=dict)  # From candidates to the most voters.

    def __bool__(self) -> bool:
        """True only for a yes."""
        return self.preserved is True

    def to_dict(self) -> dict[str, Any]:
        orders = [one.ranks.argsort().repeat(one.counts, axis=0) for one in self.witness or ()]
        return {
            "preserved": self.preserved,
            "reason": self.reason,
            "witness": [each.tolist() for each in orders] or None,
            "lotteries": [lottery.tolist() for lottery in self.lotteries or ()] or None,
            "searched": [{"candidates": m, "voters": n} for m, n in self.searched.items()],
        }


def preserves(
    rule: Rule, embedding: Embedding, candidates: int | None, voters: int | None, seconds: float
) -> Preservation:
    check_number("seconds", seconds, 0, 1e7)
    most_m = _USUAL_CANDIDATES if candidates is None else candidates
    most_n = _MOST_VOTERS if voters is None else voters
    check_integer("candidates", most_m, 2, _MOST_CANDIDATES)
    check_integer("voters", most_n, 1, _MOST_VOTERS)
    if reason := _construction(rule, embedding):
        return Preservation(True, reason)
    sizes = [rule.only_size] if rule.only_size else list(range(2, most_m + 1))
    return search(rule, embedding, sizes, most_n, time.monotonic() + seconds)


def _construction(rule: Rule, embedding: Embedding) -> str | None:
    # Only the built-in rules' claims are tested. Any other must be built on its embedding.
    is_tested = rule in EXACT_RULES or rule.name.startswith(SCORING_PREFIX)
    known = rule.preserved_by if is_tested else ()
    own = rule.embedding if isinstance(rule, EmbeddingRule) else None
    if text := is_tested and _CONSTRUCTIONS.get((rule.name, embedding)):
        return f"{embedding.name} is enough, since {text}"
    for part, how in _DETERMINES.get(embedding, {}).items():
        if embedding is not own and (rest := _construction(rule, part)):
            return f"{embedding.name} gives {part.name} ({how}), and {rest}"
    if embedding is own or embedding in known:
        return f"{rule.name} is a function of {embedding.name} by its definition"
    return None


def search(
    rule: Rule, embedding: Embedding, sizes: list[int], most_voters: int, deadline: float
) -> Preservation:
    """Go through all anonymous profiles by rising candidates + voters, with costly sizes last.

    So no witness is smaller in both ways than the one that it finds.
    """
    seen = {m: _Seen(m) for m in sizes}
    searched: dict[int, int] = {}
    totals = {
        (m, n): total
        for m in sizes
        for n in range(1, most_voters + 1)
        if (total := math.comb(math.factorial(m) + n, n)) <= _MOST_PROFILES
    }
    count = 0
    for m, n in sorted(totals, key=lambda size: (totals[size] > _CHEAP, sum(size), size)):
        for block in every_profile(m, (n, n)).blocks():
            if pair := seen[m].add(block, embedding(block), rule(block)):
                witness = pair[0].merged(), pair[1].merged()
                reason = f"these two smallest profiles share their {embedding.name}"
                return Preservation(
                    False, reason, witness, (rule(pair[0]), rule(pair[1])), searched
                )
            count += len(block)
            if time.monotonic() > deadline:
                return _unknown(count, searched, "before time ran out")
        searched = dict(sorted((searched | {m: n}).items()))
    return _unknown(count, searched, "within the search's bounds")


def _unknown(count: int, searched: dict[int, int], end: str) -> Preservation:
    reason = f"no construction is known, and none of {count:,} profiles {end} gave a witness"
    return Preservation(None, reason, searched=searched)


class _Seen:
    """The first profile to have had each embedding, among those of m candidates."""

    def __init__(self, m: int) -> None:
        self._first: dict[bytes, int] = {}
        self._blocks: list[Profile] = []
        self._lotteries = np.empty((_MOST_PROFILES, m))  # Memory is taken only as it is filled.
        self._count = 0

    def add(
        self, block: Profile, embedded: Array, lotteries: Floats
    ) -> tuple[Profile, Profile] | None:
        """An earlier profile and one of these, if they share an embedding and not a lottery."""
        start, self._count = self._count, self._count + len(block)
        self._blocks.append(block)
        self._lotteries[start : self._count] = lotteries
        firsts = [self._first.setdefault(key, k) for k, key in enumerate(_keys(embedded), start)]
        differs = abs(self._lotteries[firsts] - lotteries).max(axis=1) > TOLERANCE
        if not differs.any():
            return None
        return self._profile(firsts[differs.argmax()]), block[differs.argmax()]

    def _profile(self, number: int) -> Profile:
        starts = np.cumsum([0, *map(len, self._blocks)])
        block = int(starts.searchsorted(number, "right")) - 1
        return self._blocks[block][number - starts[block]]


def _keys(embedded: Array) -> Iterator[bytes]:
    """Equal for equal arrays. Adding 0 makes −0 and 0 the same bytes."""
    rows = np.ascontiguousarray(embedded.reshape(len(embedded), -1), np.float64).round(12) + 0.0
    return (blake2b(row, digest_size=16).digest() for row in rows)
