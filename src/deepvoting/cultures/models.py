"""The statistical models of voters. NumPy draws the random numbers; kernels make them ballots."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.cultures.base import Culture, mixture
from deepvoting.errors import DeepVotingError, check_integer, check_number
from deepvoting.kernels import kernel

# Up to this many candidates, comparing all pairs is quicker than sorting.
_FEW_CANDIDATES = 32


def impartial() -> Culture:
    """Every ranking is equally likely."""
    return Culture("impartial", _draw_impartial)


def impartial_anonymous() -> Culture:
    """Every multiset of rankings is equally likely."""

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        _draw_urn(rng, ranks, alpha=1 / math.factorial(ranks.shape[-1]))

    return Culture("impartial_anonymous", draw)


def urn(alpha: float = 0.1) -> Culture:
    """Voters copy each other: each ranking drawn goes back with alpha × m! copies."""
    alpha = check_number("alpha", alpha, 0, 1e9)
    return Culture(f"urn:alpha={alpha:g}", lambda rng, ranks: _draw_urn(rng, ranks, alpha))


def mallows(phi: float = 0.8) -> Culture:
    """Each swap away from the order a, b, c, ... makes a ranking phi times as likely."""
    phi = check_number("phi", phi, 0, 1)
    return Culture(f"mallows:phi={phi:g}", lambda rng, ranks: _draw_mallows(rng, ranks, phi))


def normalised_mallows(phi: float = 0.8) -> Culture:
    """Like mallows, with phi times the swaps of impartial culture at any size."""
    phi = check_number("phi", phi, 0, 1)

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        _draw_mallows(rng, ranks, _plain_phi(phi, ranks.shape[-1]))

    return Culture(f"normalised_mallows:phi={phi:g}", draw)


def plackett_luce(strengths: Sequence[float] = (), concentration: float = 4.0) -> Culture:
    """Each place is won in proportion to strength: given, or Dirichlet in each election."""
    concentration = check_number("concentration", concentration, 0.1, 1e9)
    given = [check_number("a strength", value, 1e-100, 1e100) for value in np.ravel(strengths)]

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        elections, _, m = ranks.shape
        if given and len(given) != m:
            raise DeepVotingError(f"plackett_luce has {len(given)} strengths for {m} candidates")
        # A race: each candidate finishes after an exponential time, the stronger ones sooner.
        times = rng.standard_exponential(ranks.shape)
        times /= given or rng.standard_gamma(concentration, (elections, 1, m))
        _rank_by(times, ranks)

    if given:
        return Culture(f"plackett_luce:strengths={','.join(f'{s:g}' for s in given)}", draw)
    return Culture(f"plackett_luce:concentration={concentration:g}", draw)


def spatial(dimensions: int = 2, shape: str = "cube") -> Culture:
    """Voters prefer the nearer candidates; all are points, uniform in a cube or gaussian."""
    dimensions = check_integer("dimensions", dimensions, 1, 1_000)
    if shape not in ("cube", "gaussian"):
        raise DeepVotingError(f"shape must be cube or gaussian, not {shape!r}")

    def squares(rng: np.random.Generator, size: tuple[int, ...]) -> Floats:
        elections, n, m = size
        coordinates = rng.random if shape == "cube" else rng.standard_normal
        total = np.zeros(size)
        for _ in range(dimensions):
            _add_squared_gaps(coordinates((elections, n)), coordinates((elections, m)), total)
        return total

    return Culture(
        f"spatial:dimensions={dimensions},shape={shape}",
        lambda rng, ranks: _rank_by(squares(rng, ranks.shape), ranks),
        distances=lambda rng, size: np.sqrt(squares(rng, size)),
    )


def single_peaked_walsh() -> Culture:
    """Every ranking that is single-peaked on the axis a, b, c, ... is equally likely."""

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        _peel_ends(_rows(rng.random(ranks.shape)), _rows(ranks))

    return Culture("single_peaked_walsh", draw)


def single_peaked_conitzer() -> Culture:
    """Single-peaked on the axis a, b, c, ..., with every peak equally likely."""

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        _grow_from_peak(_rows(rng.random(ranks.shape)), _rows(ranks))

    return Culture("single_peaked_conitzer", draw)


def mixed_complete() -> Culture:
    # Plackett-Luce and Conitzer's culture stay out, so that they test what was learned.
    parts = [
        (impartial(), 12),
        (urn(), 2),
        (normalised_mallows(), 2),
        (spatial(dimensions=3), 2),
        (single_peaked_walsh(), 1),
    ]
    return replace(mixture(parts), name="mixed, with complete ballots")


def mixed() -> Culture:
    """What rules train on: five cultures, with short or tied ballots in two elections of five."""
    complete = mixed_complete()
    short, tied = complete.roughened(short=0.7), complete.roughened(short=0.3, ties=0.2)
    return replace(mixture([(complete, 3), (short, 1), (tied, 1)]), name="mixed")


def _rows(array: Array) -> Array:
    return array.reshape(-1, array.shape[-1])


def _draw_impartial(rng: np.random.Generator, ranks: Integers) -> None:
    _shuffle(_rows(rng.random(ranks.shape)), _rows(ranks))


def _draw_urn(rng: np.random.Generator, ranks: Integers, alpha: float) -> None:
    _draw_impartial(rng, ranks)
    _copy_earlier_voters(rng.random(ranks.shape[:2]), alpha, ranks)


def _draw_mallows(rng: np.random.Generator, ranks: Integers, phi: float) -> None:
    m = ranks.shape[-1]
    cumulative = np.cumsum(phi ** np.arange(m))
    insert = _insert_in_turn.compiled if ranks.size * m > 10**6 else _insert_in_turn
    insert(_rows(rng.random(ranks.shape)), cumulative, _rows(ranks))


@cache
def _plain_phi(share: float, m: int) -> float:
    """The phi at which the expected swaps are `share` of impartial culture's, by bisection."""
    jumps = np.arange(m)
    low, high = 0.0, 1.0
    for _ in range(50):
        phi = (low + high) / 2
        swaps = (np.cumsum(jumps * phi**jumps) / np.cumsum(phi**jumps)).sum()
        low, high = (phi, high) if swaps < share * m * (m - 1) / 4 else (low, phi)
    return low


def _rank_by(costs: Floats, ranks: Integers) -> None:
    """Rank the lowest cost first."""
    m = ranks.shape[-1]
    if m <= _FEW_CANDIDATES:
        _count_cheaper(_rows(costs), _rows(ranks))
    else:
        np.put_along_axis(ranks, costs.argsort(), np.arange(m), axis=-1)


@kernel
def _count_cheaper(costs: Floats, ranks: Integers) -> None:
    ballots, m = ranks.shape
    for ballot in range(ballots):
        for a in range(m):
            cheaper = 0
            for b in range(a):
                before = int(costs[ballot, b] <= costs[ballot, a])
                cheaper += before
                ranks[ballot, b] += 1 - before
            ranks[ballot, a] = cheaper


@kernel
def _shuffle(noise: Floats, ranks: Integers) -> None:
    """Fisher and Yates's shuffle, inside out."""
    ballots, m = ranks.shape
    for ballot in range(ballots):
        for a in range(m):
            other = int(noise[ballot, a] * (a + 1))
            ranks[ballot, a] = ranks[ballot, other]
            ranks[ballot, other] = a


@kernel
def _copy_earlier_voters(noise: Floats, alpha: float, ranks: Integers) -> None:
    """The urn holds fresh rankings of total weight 1, and weight alpha for each earlier voter."""
    elections, n, m = ranks.shape
    for election in range(elections):
        for voter in range(n):
            past_the_fresh = noise[election, voter] * (1 + voter * alpha) - 1
            if past_the_fresh > 0:
                earlier = min(int(past_the_fresh / alpha), voter - 1)
                for a in range(m):
                    ranks[election, voter, a] = ranks[election, earlier, a]


@kernel
def _insert_in_turn(noise: Floats, cumulative: Floats, ranks: Integers) -> None:
    """Repeated insertion: each candidate jumps k of the earlier ones with weight phi**k."""
    ballots, m = ranks.shape
    for ballot in range(ballots):
        for a in range(m):
            threshold = noise[ballot, a] * cumulative[a]
            place = a
            for jumps in range(a):
                place -= int(cumulative[jumps] <= threshold)
            for b in range(a):
                ranks[ballot, b] += int(ranks[ballot, b] >= place)
            ranks[ballot, a] = place


@kernel
def _add_squared_gaps(voters: Floats, candidates: Floats, distances: Floats) -> None:
    elections, n, m = distances.shape
    for election in range(elections):
        for voter in range(n):
            for a in range(m):
                gap = voters[election, voter] - candidates[election, a]
                distances[election, voter, a] += gap * gap


@kernel
def _peel_ends(noise: Floats, ranks: Integers) -> None:
    """From the last place up, take either end of what is left of the axis."""
    ballots, m = ranks.shape
    for ballot in range(ballots):
        left = 0
        for place in range(m - 1, -1, -1):
            take_left = int(noise[ballot, place] < 0.5)
            ranks[ballot, left + place * (1 - take_left)] = place
            left += take_left


@kernel
def _grow_from_peak(noise: Floats, ranks: Integers) -> None:
    """From the first place down, take either neighbour of the stretch ranked so far."""
    ballots, m = ranks.shape
    for ballot in range(ballots):
        left = int(noise[ballot, 0] * m)
        ranks[ballot, left] = 0
        for place in range(1, m):
            go_left = int((left > 0) & ((left + place == m) | (noise[ballot, place] < 0.5)))
            left -= go_left
            ranks[ballot, left + place * (1 - go_left)] = place
