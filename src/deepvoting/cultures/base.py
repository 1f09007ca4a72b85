"""What every culture is, and the ways of combining and roughening them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.errors import DeepVotingError, check_integer, check_number, check_seed
from deepvoting.kernels import kernel, spread
from deepvoting.limits import MAX_CANDIDATES, MAX_RANKS, MAX_SAMPLED_RANKS
from deepvoting.profile import Profile
from deepvoting.ranks import empty_ranks, unit_counts

type Draw = Callable[[np.random.Generator, Integers], None]


@dataclass(frozen=True)
class Culture:
    """A distribution over elections.

    `draw(rng, ranks)` fills `ranks`, of shape `(elections, voters, m)`. A `linear` culture draws
    complete ballots without ties. `files` are the ballot files that it was made from. If
    voters rank by distance, `distances(rng, shape)` draws those: their utilities, negated.
    """

    name: str
    draw: Draw
    linear: bool = True
    files: tuple[Path, ...] = ()
    distances: Callable[[np.random.Generator, tuple[int, ...]], Floats] | None = None

    def sample(
        self,
        *,
        candidates: int,
        voters: int | tuple[int, int],
        size: int | None = None,
        seed: int = 0,
    ) -> Profile:
        """Draw one election, or a batch of `size`. A pair `voters` is a range, ends included."""
        m = check_integer("candidates", candidates, 1, MAX_CANDIDATES)
        fewest, most = voters if isinstance(voters, tuple) else (voters, voters)
        n = check_integer(f"voters (for {m} candidates)", most, 1, MAX_SAMPLED_RANKS // m)
        check_integer("the fewest voters", fewest, 1, n)
        elections = 1 if size is None else check_integer("size", size, 0, MAX_RANKS)
        check_seed(seed)
        ranks = empty_ranks((elections, n, m))

        def draw_part(part: slice) -> None:
            self.draw(np.random.default_rng([seed, 0, part.start]), ranks[part])

        spread(draw_part, elections, n * m)
        counts = unit_counts((elections, n))
        if fewest < n:
            turnout = np.random.default_rng([seed, 1]).integers(fewest, n + 1, (elections, 1))
            counts = (np.arange(n) < turnout).astype(np.int64)
        batch = Profile._trusted(ranks, counts, linear=self.linear)
        return batch[0] if size is None else batch

    def roughened(self, *, short: float = 0.0, ties: float = 0.0) -> Culture:
        """This culture with ballots as real voters fill them in.

        With chance `short` a ballot stops early, after 1 to m − 1 places, each equally likely.
        With chance `ties` a place is merged with the one above it.
        """
        short, ties = check_number("short", short, 0, 1), check_number("ties", ties, 0, 1)
        if short == ties == 0:
            return self

        def draw(rng: np.random.Generator, ranks: Integers) -> None:
            self.draw(rng, ranks)
            ballots = ranks.reshape(-1, ranks.shape[-1])
            _roughen(rng.random(ballots.shape), short, ties, ballots)

        options = [f"{key}={value:g}" for key, value in (("short", short), ("ties", ties)) if value]
        has_options = ":" in self.name and not self.name.endswith(")")
        name = self.name + ("," if has_options else ":") + ",".join(options)
        return Culture(name, draw, linear=False, files=self.files)


def mixture(parts: Iterable[tuple[Culture, float]]) -> Culture:
    """Each election comes from one of these cultures, with a chance in proportion to its weight."""
    parts = [(culture, check_number("a weight", weight, 0, 1e15)) for culture, weight in parts]
    total = sum(weight for _, weight in parts)
    if total == 0:
        raise DeepVotingError("a mixture needs a culture with a weight above 0")
    if len(parts) == 1:
        return parts[0][0]

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        source = rng.choice(len(parts), len(ranks), p=[weight / total for _, weight in parts])
        for index, (culture, _) in enumerate(parts):
            drawn = ranks[source == index]
            culture.draw(rng, drawn)
            ranks[source == index] = drawn

    name = " + ".join(f"{weight / total:.2g} {culture.name}" for culture, weight in parts)
    files = tuple(file for culture, _ in parts for file in culture.files)
    return Culture(f"({name})", draw, all(culture.linear for culture, _ in parts), files)


@kernel
def _roughen(noise: Floats, short: float, ties: float, ranks: Integers) -> None:
    ballots, m = ranks.shape
    used = np.zeros(m + 1, np.bool_)
    new_rank = np.empty(m + 1, np.int64)
    new_rank[m] = m
    for ballot in range(ballots):
        # The top place has none above it to merge with, so its random number sets the length.
        is_short = noise[ballot, 0] < short
        length = 1 + int(noise[ballot, 0] / short * (m - 1)) if is_short else m
        for a in range(m):
            used[ranks[ballot, a]] = True
        tier = 0
        for place in range(m):
            if used[place] and noise[ballot, place] >= ties:
                tier = place
            new_rank[place] = tier if place < length else m
            used[place] = False
        for a in range(m):
            ranks[ballot, a] = new_rank[ranks[ballot, a]]
