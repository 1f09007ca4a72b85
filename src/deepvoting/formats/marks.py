"""From marks on ballot papers to a profile: the one place where ballots are repaired."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Bools, Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.election import Account, Election, ReadOptions
from deepvoting.formats.names import key
from deepvoting.limits import MAX_CANDIDATES, MAX_FILE_RANKS
from deepvoting.profile import Profile
from deepvoting.ranks import counts_from_weights, ranks_from_levels

OVERVOTE = -1


class Marks(NamedTuple):
    """Each mark's row, its place on the ballot from 0, and its candidate or `OVERVOTE`."""

    row: Integers
    place: Integers
    candidate: Integers

    @classmethod
    def of(cls, ballots: Iterable[Sequence[Iterable[int]]]) -> Marks:
        """From ballots as lists of places, each holding the candidates marked there."""
        triples = (
            number
            for row, places in enumerate(ballots)
            for place, candidates in enumerate(places)
            for candidate in candidates
            for number in (row, place, candidate)
        )
        return cls(*np.fromiter(triples, np.int32).reshape(-1, 3).T)


def repaired(
    marks: Sequence[Marks], counts: ArrayLike, names: Sequence[str], options: ReadOptions
) -> Election:
    """Apply the options' treatment of skipped ranks, repeated candidates and overvotes."""
    rows, m = np.shape(counts)[0], len(names)
    places = 1 + max((int(part.place.max(initial=0)) for part in marks), default=0)
    check_dimensions(rows, m, places)
    best = np.full((rows, m), places, np.int16)
    filled = np.zeros((rows, places), np.int16)
    is_overvote, is_repeat = np.zeros((2, rows, places), np.bool_)
    for part in marks:
        row, place, candidate = (column[part.candidate != OVERVOTE] for column in part)
        np.minimum.at(best.reshape(-1), row * m + candidate, place.astype(np.int16))
        np.add.at(filled.reshape(-1), row * places + place, np.int16(1))
    for row, place, candidate in marks:
        over = candidate == OVERVOTE
        is_overvote[row[over], place[over]] = True
        again = ~over & (place > best[row, candidate])
        is_repeat[row[again], place[again]] = True

    is_skip = _skipped(filled, is_overvote)
    if options.equal_ranks == "overvote":
        is_overvote |= filled > 1
    ends = (is_overvote & (options.overvote == "end")) | (is_repeat & (options.repeated == "end"))
    if options.skipped == "end":
        ends |= is_skip
    elif options.skipped == "end_after_two":
        ends[:, 1:] |= is_skip[:, 1:] & is_skip[:, :-1]
    has_ended = np.logical_or.accumulate(ends, axis=1)
    if (is_void := has_ended | is_overvote).any():
        best.fill(places)  # A candidate marked in a void place may still count at a later one.
        for part in marks:
            counts_here = (part.candidate != OVERVOTE) & ~is_void[part.row, part.place]
            row, place, candidate = (column[counts_here] for column in part)
            np.minimum.at(best.reshape(-1), row * m + candidate, place.astype(np.int16))

    ranks = ranks_from_levels(best, unranked=places)
    whole = counts_from_weights(counts, (rows,))
    profile = Profile._trusted(
        ranks, whole, tuple(names), weighted=not np.array_equal(whole, counts)
    )
    faults = {
        "a skipped rank": is_skip,
        "a repeated candidate": is_repeat,
        "an overvote": is_overvote,
    }
    election = accounted(
        profile, options, {what: np.asarray(at.any(axis=1)) for what, at in faults.items()}
    )
    if not profile.is_weighted:
        return election
    scaled = "Decimal counts are scaled up to whole numbers, and so are the voters."
    return replace(election, notes=(*election.notes, scaled))


def accounted(profile: Profile, options: ReadOptions, faults: dict[str, Bools]) -> Election:
    """Take out the withdrawn candidates, and say what became of each row."""
    election = Election(profile)
    if options.withdrawn:
        positions = {key(name): index for index, name in enumerate(profile.candidates)}
        for name in options.withdrawn:
            if key(name) not in positions:
                raise unknown("withdrawn candidate", name, profile.candidates)
        gone = sorted({positions[key(name)] for name in options.withdrawn})
        if len(gone) == len(profile.candidates):
            raise DeepVotingError("every candidate is withdrawn")
        ranks_one = (profile.ranks[:, gone] < len(profile.candidates)).any(axis=1)
        faults = faults | {"a withdrawn candidate": np.asarray(ranks_one)}
        note = f"Withdrawn: {', '.join(profile.candidates[index] for index in gone)}."
        profile = profile.restrict(a for a in range(len(profile.candidates)) if a not in gone)
        election = Election(profile, notes=(note,))
    is_blank = (profile.ranks == len(profile.candidates)).all(axis=1) | (profile.counts == 0)
    is_repaired = np.logical_or.reduce([np.zeros_like(is_blank), *faults.values()]) & ~is_blank
    blank, mended = int(is_blank.sum()), int(is_repaired.sum())
    repairs = {what: int(rows.sum()) for what, rows in faults.items() if rows.any()}
    return replace(
        election, account=Account(len(is_blank) - blank - mended, mended, blank, 0, repairs)
    )


def check_dimensions(rows: int, m: int, places: int = 1) -> None:
    if m == 0:
        raise DeepVotingError("no ballot names a candidate")
    if max(m, places) > MAX_CANDIDATES:
        raise DeepVotingError(
            f"{max(m, places):,} candidates or ranks are past the limit of {MAX_CANDIDATES:,}"
        )
    if rows * max(m, places) > MAX_FILE_RANKS:
        raise DeepVotingError(
            f"{rows:,} rows × {max(m, places):,} candidates are past the limit of "
            f"{MAX_FILE_RANKS:,}; merge equal ballots, with a count for each"
        )


def _skipped(filled: Integers, is_overvote: Bools) -> Bools:
    """Empty places before a used one. After a tie, as in 1, 1, 3, a gap is no skip."""
    place = np.arange(filled.shape[1], dtype=np.int16)
    is_used = (filled > 0) | is_overvote
    is_followed = np.logical_or.accumulate(is_used[:, ::-1], axis=1)[:, ::-1]
    is_spanned = np.maximum.accumulate(place + filled, axis=1) > place
    return np.asarray(is_followed & ~is_used & ~is_spanned)
