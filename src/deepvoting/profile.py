"""The ballots of one election, or of a batch of elections."""

import math
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Array, Integers
from deepvoting.ballots import (
    Name,
    Ranking,
    checked_names,
    default_names,
    levels_from_rankings,
    tiers_of,
)
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.kernels import CHUNK_ELEMENTS, spread
from deepvoting.ranks import (
    counts_from_weights,
    group_sizes,
    ranks_from_levels,
    ranks_from_orders,
)


class _Traits(NamedTuple):
    linear: bool = False  # A promise of no ties and no gaps.
    unknown: bool = False  # A ballot says nothing of those whom it leaves unranked.
    weighted: bool = False  # Each ballot is one voter's, and its count is their weight.


class Profile:
    """Ranked ballots with a count for each. Immutable.

    `ranks` has shape `(..., ballots, m)`: lower is better, equal ranks are ties, and rank m marks
    an unranked candidate. `counts` has shape `(..., ballots)`; a count of 0 pads. Leading axes are
    a batch of elections, which indexing and iteration take apart.

    >>> profile = Profile.from_rankings([["a", "b"], [{"b", "c"}]], counts=[3, 2])
    >>> profile.ranks.tolist(), int(profile.voters)
    ([[0, 1, 3], [3, 0, 0]], 5)
    """

    __slots__ = ("_candidates", "_counts", "_derived", "_ranks", "_traits")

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
        levels, names = levels_from_rankings(rankings, candidates)
        return cls(levels, counts, names)

    @staticmethod
    def from_scores(scores: Any, candidates: Any = None, **options: Any) -> Profile:
        """From a table of scores: a file, a data frame or an array `(..., voters, m)`.

        `candidates` is "rows" or "columns", or for an array their names. The options are
        `missing`, `lower_is_better`, `tolerance`, `weights` and `ignore`, as in `read_ballots`.

        >>> Profile.from_scores([[0.9, 0.5, 0.7]], ["x", "y", "z"]).rankings()
        [[['x'], ['z'], ['y']]]
        """
        from deepvoting.formats import read_scores

        return read_scores(scores, candidates, **options)

    @classmethod
    def _trusted(
        cls,
        ranks: Integers,
        counts: Integers,
        candidates: tuple[str, ...] | None = None,
        **traits: bool,
    ) -> Self:
        """For the package's own arrays, already valid."""
        profile = cls.__new__(cls)
        profile._fill(
            ranks, counts, candidates or default_names(ranks.shape[-1]), _Traits(**traits)
        )
        return profile

    def _like(
        self, ranks: Integers, counts: Integers, candidates: tuple[str, ...] = (), **traits: bool
    ) -> Profile:
        """Other valid arrays that are meant as these are, but for `traits`."""
        profile = Profile.__new__(Profile)
        changed = self._traits._replace(**traits) if traits else self._traits
        profile._fill(ranks, counts, candidates or self._candidates, changed)
        return profile

    def _check_and_fill(
        self,
        ranks: Integers,
        counts: ArrayLike | None,
        candidates: Iterable[Name] | None,
        linear: bool,
    ) -> None:
        m = ranks.shape[-1]
        names = default_names(m) if candidates is None else checked_names(candidates)
        if len(names) != m:
            raise DeepVotingError(f"got {len(names)} names for {m} candidates")
        whole = counts_from_weights(counts, ranks.shape[:-1])
        is_scaled = counts is not None and bool(np.any(whole != counts))
        self._fill(ranks, whole, names, _Traits(linear, weighted=is_scaled))

    def _fill(
        self, ranks: Integers, counts: Integers, candidates: tuple[str, ...], traits: _Traits
    ) -> None:
        ranks.setflags(write=False)
        counts.setflags(write=False)
        self._ranks, self._counts, self._candidates = ranks, counts, candidates
        self._traits = traits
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
        if self._traits.linear:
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
        return ({1}, set()) if self._traits.linear else self.derived(_group_sizes)

    @property
    def is_linear(self) -> bool:
        """Whether every ballot ranks all candidates, with no ties."""
        tied, unranked = self.group_sizes
        return tied <= {1} and not unranked

    @property
    def unranked(self) -> Literal["last", "unknown"]:
        """Whether unranked candidates tie below the ranked ones, or are compared with nobody."""
        return "unknown" if self._traits.unknown else "last"

    @property
    def is_weighted(self) -> bool:
        """Whether a count is the weight of one voter, and not a number of voters."""
        return self._traits.weighted

    def with_unranked(self, unranked: Literal["last", "unknown"]) -> Profile:
        """The same ballots, read this way. Where none leaves anyone out, it makes no difference."""
        if unranked not in ("last", "unknown"):
            raise unknown("choice for unranked:", unranked, ["last", "unknown"])
        is_unknown = unranked == "unknown" and bool(self.group_sizes[1])
        return self._like(self._ranks, self._counts, unknown=is_unknown)

    def require_positions(self, job: str) -> None:
        if self._traits.unknown:
            raise DeepVotingError(
                f"{job} needs every candidate's position on each ballot, but those who are "
                "missing are unknown here; use a pairwise rule such as schulze, or --missing last"
            )

    def recounted(self, counts: ArrayLike) -> Profile:
        """The same ballots with other counts."""
        counts = counts_from_weights(counts, self._counts.shape)
        return self._like(self._ranks, counts)

    def reranked(self, levels: ArrayLike, unranked: int | None = None) -> Profile:
        """The same voters with other ballots: a lower level is better, up to `unranked` (m)."""
        ranks = ranks_from_levels(levels, unranked)
        if ranks.shape != self._ranks.shape:
            raise DeepVotingError(f"got ranks of shape {ranks.shape}, not {self._ranks.shape}")
        return self._like(ranks, self._counts, linear=False)

    def restrict(self, candidates: Iterable[Name]) -> Profile:
        """The same ballots over these candidates only (names or positions), in the order given."""
        columns = [self.position(candidate) for candidate in candidates]
        names = checked_names(self._candidates[column] for column in columns)
        ranks = ranks_from_levels(self._ranks[..., columns], unranked=len(self._candidates))
        return self._like(ranks, self._counts, names)

    def among(self, columns: Integers) -> Profile:
        """Each election over its own candidates, given by position as `(..., k)`, unnamed."""
        levels = np.take_along_axis(self._ranks, columns[..., None, :], axis=-1)
        if columns.shape[-1] < len(self._candidates):
            levels = ranks_from_levels(levels, unranked=len(self._candidates))
        return self._like(levels, self._counts, default_names(columns.shape[-1]))

    def position(self, candidate: Name) -> int:
        """Where a candidate, given by name or by position, stands in `candidates`."""
        if isinstance(candidate, Integral) and 0 <= int(candidate) < len(self._candidates):
            return int(candidate)
        if candidate not in self._candidates:
            raise unknown("candidate", candidate, self._candidates)
        return self._candidates.index(candidate)

    def merged(self) -> Profile:
        """One election with equal ballots added up, the most common first."""
        self.require_single("merging ballots")
        present = self._counts > 0
        rows = np.ascontiguousarray(self._ranks[present])
        as_bytes = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize))).ravel()
        _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
        counts = np.bincount(which, self._counts[present], len(first)).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        return self._like(rows[first[order]], counts[order])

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

    def derived[T](self, compute: Callable[[Profile], T]) -> T:
        """`compute(self)`, kept so that several rules on one profile share the work."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def flat(self) -> Profile:
        """The same elections along exactly one batch axis, which is the form that kernels take."""
        return self if self._ranks.ndim == 3 else self.derived(_flatten)

    def map(self, compute: Callable[[Profile], Array], *, threads: bool = True) -> Array:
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

    def __getitem__(self, index: Any) -> Profile:
        axes = index if isinstance(index, tuple) else (index,)
        if not any(axis is ... for axis in axes):
            axes = (*axes, ...)
        ranks = self._ranks[(*axes, slice(None), slice(None))]
        counts = self._counts[(*axes, slice(None))]
        return self._like(ranks, counts)

    def __len__(self) -> int:
        if not self.batch_shape:
            raise TypeError("one election has no length; see its voters, counts and rankings()")
        return self.batch_shape[0]

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Profile]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Profile)
            and (self._candidates, self.unranked) == (other._candidates, other.unranked)
            and np.array_equal(self._ranks, other._ranks)
            and np.array_equal(self._counts, other._counts)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile, (self._ranks, self._counts, self._candidates), self._traits

    def __setstate__(self, traits: _Traits) -> None:
        self._traits = traits

    def _repr_html_(self) -> str:
        from deepvoting.reports.page import profile_table

        return profile_table(self)

    def __repr__(self) -> str:
        size = f"{len(self._candidates)} candidates, {self._ranks.shape[-2]} ballots"
        if self.batch_shape:
            return f"<Profile batch {self.batch_shape}: {size}>"
        return f"<Profile: {size}, {self.voters} voters>"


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
    return profile._like(ranks, counts)


def _group_sizes(profile: Profile) -> tuple[set[int], set[int]]:
    return group_sizes(profile.ranks)
