"""Elections resampled from real ones."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.cultures.base import Culture
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.formats import read_ballots
from deepvoting.profile import Profile
from deepvoting.ranks import ranks_from_levels


def empirical(files: PathLike | Profile | Sequence[PathLike | Profile] = ()) -> Culture:
    """Resamples the candidates and voters of ballot files.

    Each election takes one of the files that have enough candidates, a random few of those in a
    random order, and voters drawn with replacement. A voter who ranked none of the few is blank.
    """
    given = [files] if isinstance(files, str | os.PathLike | Profile) else list(files)
    if not given:
        raise DeepVotingError("empirical needs ballots to resample, as in empirical:files=a.toi")
    sources = [(f if isinstance(f, Profile) else read_ballots(f)).merged() for f in given]
    if not all(source.voters for source in sources):
        raise DeepVotingError("empirical cannot resample an election without voters")

    def draw(rng: np.random.Generator, ranks: Integers) -> None:
        elections, n, m = ranks.shape
        usable = [source for source in sources if len(source.candidates) >= m]
        if not usable:
            most = max(len(source.candidates) for source in sources)
            raise DeepVotingError(f"empirical has ballots over {most} candidates, not {m}")
        chosen = rng.integers(len(usable), size=elections)
        for index, source in enumerate(usable):
            ranks[chosen == index] = _resample(source, rng, int((chosen == index).sum()), n, m)

    paths = tuple(Path(f) for f in given if not isinstance(f, Profile))
    name = f"empirical:files={','.join(path.name for path in paths)}" if paths else "empirical"
    return Culture(name, draw, linear=False, files=paths)


def _resample(
    source: Profile, rng: np.random.Generator, elections: int, n: int, m: int
) -> Integers:
    everyone = len(source.candidates)
    candidates = rng.random((elections, 1, everyone)).argsort()[..., :m]
    last_voter = source.counts.cumsum()
    voters = rng.integers(last_voter[-1], size=(elections, n, 1))
    ballots = last_voter.searchsorted(voters, side="right")
    return ranks_from_levels(source.ranks[ballots, candidates], unranked=everyone)
