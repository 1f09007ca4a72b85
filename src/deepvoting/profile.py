"""The ballots of one election, or of a batch of elections."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from numbers import Integral
from string import ascii_lowercase
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Array, Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.kernels import CHUNK_ELEMENTS, spread
from deepvoting.ranks import (
    counts_from_weights,
    empty_ranks,
    group_sizes,
    ranks_from_levels,
    ranks_from_orders,
)

T = TypeVar("T")
Name: TypeAlias = str | int
Ranking: TypeAlias = Iterable[Name | Iterable[Name]]


class Profile:
    """Ranked ballots with a count for each. Immutable.

    `ranks` has shape `(..., ballots, m)`: lower is better, equal ranks are ties, and rank m marks
    an unranked candidate. `counts` has shape `(..., ballots)`; a count of 0 pads. Leading axes are
    a batch of elections, which indexing and iteration take apart.

    >>> profile = Profile.from_rankings([["a", "b"], [{"b", "c"}]], counts=[3, 2])
    >>> profile.ranks.tolist(), int(profile.voters)
    ([[0, 1, 3], [3, 0, 0]], 5)
    """

    __slots__ = ("_candidates", "_counts", "_derived", "_linear", "_ranks")

    def __init__(
        self,
        ranks: ArrayLike,
        counts: ArrayLike | None = None,
        candidates: Iterable[Name] | None = None,
    ) -> None:
        self._check_and_fill(ranks_from_levels(ranks), counts, candidates, linear=False)

    @classmethod
    def from_orders(
        cls,
        orders: ArrayLike,
        counts: ArrayLike | None = None,
        candidates: Iterable[Name] | None = None,
    ) -> Self:
        """From integers `(..., voters, m)`, each row listing all of 0 to m − 1, best first."""
        profile = cls.__new__(cls)
        profile._check_and_fill(ranks_from_orders(orders), counts, candidates, linear=True)
        return profile

    @classmethod
    def from_rankings(
        cls,
        rankings: Iterable[Ranking],
        counts: ArrayLike | None = None,
        candidates: Iterable[Name] | None = None,
    ) -> Self:
        """From lists of names, best first. An inner set, list or tuple is a tie.

        Without `candidates`, they are the names that occur, sorted.
        """
        ballots = [_tiers(ranking) for ranking in rankings]
        if candidates is None:
            named = {name for tiers in ballots for tier in tiers for name in tier}
            candidates = sorted(named, key=lambda name: (isinstance(name, str), name))
        names = _checked_names(candidates)
        column = {name: index for index, name in enumerate(names)}
        levels = empty_ranks((len(ballots), len(names)))
        levels.fill(len(names))
        for number, (row, tiers) in enumerate(zip(levels, ballots, strict=True), start=1):
            for level, tier in enumerate(tiers):
                for name in map(str, tier):
                    if name not in column:
                        raise unknown(f"candidate on ballot {number}:", name, names)
                    if row[column[name]] != len(names):
                        raise DeepVotingError(f"ballot {number} ranks {name!r} twice")
                    row[column[name]] = level
        return cls(levels, counts, names)

    @classmethod
    def _trusted(
        cls,
        ranks: Integers,
        counts: Integers,
        candidates: tuple[str, ...] | None = None,
        *,
        linear: bool = False,
    ) -> Self:
        """For the package's own arrays, already valid. `linear` promises no ties and no gaps."""
        profile = cls.__new__(cls)
        profile._fill(ranks, counts, candidates or default_names(ranks.shape[-1]), linear)
        return profile

    def _check_and_fill(
        self,
        ranks: Integers,
        counts: ArrayLike | None,
        candidates: Iterable[Name] | None,
        linear: bool,
    ) -> None:
        m = ranks.shape[-1]
        names = default_names(m) if candidates is None else _checked_names(candidates)
        if len(names) != m:
            raise DeepVotingError(f"got {len(names)} names for {m} candidates")
        self._fill(ranks, counts_from_weights(counts, ranks.shape[:-1]), names, linear)

    def _fill(
        self, ranks: Integers, counts: Integers, candidates: tuple[str, ...], linear: bool
    ) -> None:
        ranks.setflags(write=False)
        counts.setflags(write=False)
        self._ranks, self._counts, self._candidates = ranks, counts, candidates
        self._linear = linear
        self._derived: dict[Callable[[Profile], Any], Any] = {}

    @property
    def candidates(self) -> tuple[str, ...]:
        return self._candidates

    @property
    def ranks(self) -> Integers:
        return self._ranks

    @property
    def counts(self) -> Integers:
        return self._counts

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The leading axes: `()` for one election."""
        return self._ranks.shape[:-2]

    @property
    def voters(self) -> Integers:
        """How many voters rank at least one candidate, in each election."""
        if self._linear:
            return np.asarray(self._counts.sum(axis=-1))[()]
        ranks_someone = (self._ranks < len(self._candidates)).any(axis=-1)
        return np.asarray((self._counts * ranks_someone).sum(axis=-1))[()]

    @property
    def blank(self) -> Integers:
        """How many voters rank nobody, in each election."""
        return np.asarray(self._counts.sum(axis=-1) - self.voters)[()]

    @property
    def group_sizes(self) -> tuple[set[int], set[int]]:
        """The sizes of the ties that occur (1 for no tie), and of the unranked groups."""
        return ({1}, set()) if self._linear else self.derived(_group_sizes)

    @property
    def is_linear(self) -> bool:
        """Whether every ballot ranks all candidates, with no ties."""
        tied, unranked = self.group_sizes
        return tied <= {1} and not unranked

    def recounted(self, counts: ArrayLike) -> "Profile":
        """The same ballots with other counts."""
        counts = counts_from_weights(counts, self._counts.shape)
        return Profile._trusted(self._ranks, counts, self._candidates, linear=self._linear)

    def reranked(self, levels: ArrayLike, unranked: int | None = None) -> "Profile":
        """The same voters with other ballots: a lower level is better, up to `unranked` (m)."""
        ranks = ranks_from_levels(levels, unranked)
        if ranks.shape != self._ranks.shape:
            raise DeepVotingError(f"got ranks of shape {ranks.shape}, not {self._ranks.shape}")
        return Profile._trusted(ranks, self._counts, self._candidates)

    def restrict(self, candidates: Iterable[Name]) -> "Profile":
        """The same ballots over these candidates only (names or positions), in the order given."""
        columns = [self.position(candidate) for candidate in candidates]
        names = _checked_names(self._candidates[column] for column in columns)
        ranks = ranks_from_levels(self._ranks[..., columns], unranked=len(self._candidates))
        return Profile._trusted(ranks, self._counts, names, linear=self._linear)

    def position(self, candidate: Name) -> int:
        """Where a candidate, given by name or by position, stands in `candidates`."""
        if isinstance(candidate, Integral) and 0 <= int(candidate) < len(self._candidates):
            return int(candidate)
        if candidate not in self._candidates:
            raise unknown("candidate", candidate, self._candidates)
        return self._candidates.index(candidate)

    def merged(self) -> "Profile":
        """One election with equal ballots added up, the most common first."""
        self.require_single("merging ballots")
        present = self._counts > 0
        rows = np.ascontiguousarray(self._ranks[present])
        as_bytes = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize))).ravel()
        _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
        counts = np.bincount(which, self._counts[present], len(first)).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        return Profile._trusted(
            rows[first[order]], counts[order], self._candidates, linear=self._linear
        )

    def rankings(self) -> list[list[list[str]]]:
        """Each ballot of one election as tiers of names, best first, without the unranked."""
        self.require_single("listing rankings")
        return [
            [[self._candidates[candidate] for candidate in tier] for tier in tiers_of(row)]
            for row in self._ranks.tolist()
        ]

    def to_dict(self) -> dict[str, Any]:
        """One election as plain data: the arguments of `from_rankings`."""
        rankings, counts = self.rankings(), self._counts.tolist()
        return {"candidates": list(self._candidates), "rankings": rankings, "counts": counts}

    def require_single(self, job: str) -> None:
        if self.batch_shape:
            raise DeepVotingError(
                f"{job} takes one election, not a batch of shape {self.batch_shape}; index it"
            )

    def derived(self, compute: Callable[["Profile"], T]) -> T:
        """`compute(self)`, kept so that several rules on one profile share the work."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def flat(self) -> "Profile":
        """The same elections along exactly one batch axis, which is the form that kernels take."""
        return self if self._ranks.ndim == 3 else self.derived(_flatten)

    def map(self, compute: Callable[["Profile"], Array], *, threads: bool = True) -> Array:
        """Apply a function of flat batches piece by piece, and restore the leading axes."""
        flat = self.flat()
        elections, ballots, m = flat._ranks.shape
        elements_each = (ballots + m) * m
        if not threads or elections == 1 or elections * elements_each <= CHUNK_ELEMENTS:
            result = compute(flat)
        else:
            result = np.concatenate(
                spread(lambda part: compute(flat[part]), elections, elements_each)
            )
        if self._ranks.ndim == 2:
            return result[0, ...]
        return result.reshape(self.batch_shape + result.shape[1:])

    def __getitem__(self, index: Any) -> "Profile":
        axes = index if isinstance(index, tuple) else (index,)
        if not any(axis is ... for axis in axes):
            axes = (*axes, ...)
        ranks = self._ranks[(*axes, slice(None), slice(None))]
        counts = self._counts[(*axes, slice(None))]
        return Profile._trusted(ranks, counts, self._candidates, linear=self._linear)

    def __len__(self) -> int:
        if not self.batch_shape:
            raise TypeError("one election has no length; see its voters, counts and rankings()")
        return self.batch_shape[0]

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator["Profile"]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Profile)
            and self._candidates == other._candidates
            and np.array_equal(self._ranks, other._ranks)
            and np.array_equal(self._counts, other._counts)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile, (self._ranks, self._counts, self._candidates)

    def _repr_html_(self) -> str:
        from deepvoting.reports.page import profile_table

        return profile_table(self)

    def __repr__(self) -> str:
        size = f"{len(self._candidates)} candidates, {self._ranks.shape[-2]} ballots"
        if self.batch_shape:
            return f"<Profile batch {self.batch_shape}: {size}>"
        return f"<Profile: {size}, {self.voters} voters>"


@cache
def default_names(m: int) -> tuple[str, ...]:
    """Letters while they last, else numbered names that sort in their order."""
    if m <= len(ascii_lowercase):
        return tuple(ascii_lowercase[:m])
    return tuple(f"c{number:0{len(str(m))}}" for number in range(1, m + 1))


def tiers_of(ranks: Sequence[int]) -> list[list[int]]:
    """One ballot's ranked candidates, in tiers, best first."""
    tiers: dict[int, list[int]] = {}
    for candidate, rank in enumerate(ranks):
        if rank < len(ranks):
            tiers.setdefault(rank, []).append(candidate)
    return [tiers[rank] for rank in sorted(tiers)]


def ballot_text(tiers: Iterable[Iterable[str]]) -> str:
    """A ballot as `a > b = c`."""
    return " > ".join(" = ".join(tier) for tier in tiers) or "(blank)"


def check_profile(profile: object) -> None:
    if not isinstance(profile, Profile):
        raise DeepVotingError(
            f"expected a Profile, not {type(profile).__name__}; make one with read_ballots, "
            "Profile.from_rankings or Profile.from_orders"
        )


def _flatten(profile: Profile) -> Profile:
    ranks, counts = profile._ranks[None], profile._counts[None]
    if ranks.ndim > 3:
        shape = (math.prod(ranks.shape[:-2]), *ranks.shape[-2:])
        ranks, counts = ranks.reshape(shape), counts.reshape(shape[:2])
    return Profile._trusted(ranks, counts, profile._candidates, linear=profile._linear)


def _group_sizes(profile: Profile) -> tuple[set[int], set[int]]:
    return group_sizes(profile.ranks)


def _tiers(ranking: Ranking) -> list[list[Name]]:
    if isinstance(ranking, str | set | frozenset | dict) or not isinstance(ranking, Iterable):
        raise DeepVotingError(f"a ranking is a list of names, best first, not {ranking!r}")
    tiers = [
        list(tier) if isinstance(tier, Iterable) and not isinstance(tier, str) else [tier]
        for tier in ranking
    ]
    for tier in tiers:
        for name in tier:
            if not isinstance(name, str | Integral):
                raise DeepVotingError(f"a candidate's name is text or an integer, not {name!r}")
    return [tier for tier in tiers if tier]


def _checked_names(candidates: Iterable[Name]) -> tuple[str, ...]:
    names = tuple(map(str, candidates))
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise DeepVotingError(f"two candidates are named {repeated[0]!r}")
    return names
