"""What reading a ballot file takes, and what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin, get_type_hints

from deepvoting.errors import DeepVotingError, check_number, unknown
from deepvoting.limits import MAX_VOTERS
from deepvoting.profile import Profile

Layout = Literal["rank_columns", "candidate_columns", "one_cell", "marks"]


@dataclass(frozen=True)
class ReadOptions:
    """How to treat ballots, and how to read a table that could mean two things."""

    overvote: Literal["end", "skip"] = "end"
    equal_ranks: Literal["tie", "overvote"] = "tie"
    skipped: Literal["pass", "end", "end_after_two"] = "pass"
    repeated: Literal["best", "end"] = "best"
    overvote_labels: Sequence[str] = ()
    skip_labels: Sequence[str] = ()
    withdrawn: Sequence[str] = ()
    duplicates: Literal["stop", "first", "last", "keep"] = "stop"
    cells: Literal["auto", "ranks", "scores"] = "auto"
    layout: Literal["auto", Layout] = "auto"
    question: str = ""
    ignore: Sequence[str] = ()
    sheet: str = ""
    missing: Literal["auto", "last", "unknown"] = "auto"
    candidates: str = ""
    lower_is_better: Sequence[str] = ()
    tolerance: float = 0
    weights: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> ReadOptions:
        known = [option.name for option in fields(cls)]
        for name in options.keys() - known:
            raise unknown("option", name, known)
        return cls(**{name: value for name, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        for name, kind in _KINDS.items():
            value = getattr(self, name)
            if get_origin(kind) is Literal:
                if (choice := str(value).lower().replace("-", "_")) not in get_args(kind):
                    raise unknown(f"choice for {name}:", value, get_args(kind))
                object.__setattr__(self, name, choice)
            elif get_origin(kind) is Sequence:
                items = [value] if isinstance(value, str | int) else value
                object.__setattr__(self, name, [str(item) for item in items])
        check_number("the tolerance", self.tolerance, 0, 1e300)
        if not isinstance(self.weights, Mapping):
            raise DeepVotingError("weights must map the names of tasks to numbers")
        for task, weight in self.weights.items():
            check_number(f"the weight of {task}", weight, 0, MAX_VOTERS)
        if self.cells == "auto" and any([self.candidates, self.lower_is_better, self.tolerance]):
            object.__setattr__(self, "cells", "scores")

    def applied_to(self, profile: Profile) -> Profile:
        return profile if self.missing == "auto" else profile.with_unranked(self.missing)

    def stated(self) -> dict[str, Any]:
        """What a recount needs: the treatments, and any other option that was set."""
        return {name: value for name, value in vars(self).items() if value and value != "auto"}


_KINDS = get_type_hints(ReadOptions)


@dataclass(frozen=True)
class Account:
    """What became of each row of ballots. Every row is in exactly one of the four numbers."""

    counted: int  # As it was cast.
    repaired: int = 0  # Counted, after one of the `repairs`.
    blank: int = 0
    duplicates: int = 0  # Left out, for another row of the same voter.
    repairs: dict[str, int] = field(default_factory=dict)  # A row may need several.

    @property
    def rows(self) -> int:
        return self.counted + self.repaired + self.blank + self.duplicates


@dataclass(frozen=True)
class Election:
    """A profile, with how it was read and what else its file said."""

    profile: Profile
    read_as: str = ""
    account: Account = Account(0)
    notes: tuple[str, ...] = ()
    title: str = ""
    seats: int = 1
    had_scores: bool = False
    source: str = ""
    sha256: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)

    def how_read(self) -> list[str]:
        """The reading, in sentences. They name no voter, and no column that is not a ballot's."""
        account = self.account
        fates = [f"{account.counted:,} counted as cast", f"{account.repaired:,} repaired"]
        fates += [f"{account.blank:,} blank"]
        fates += [f"{account.duplicates:,} left out as duplicates"] if account.duplicates else []
        lines = [f"Read as {self.read_as}. Rows: {account.rows:,} in all; {', '.join(fates)}."]
        if account.repairs:
            repairs = (f"{what}: {rows:,}" for what, rows in account.repairs.items())
            lines.append(f"Rows with {'; with '.join(repairs)}.")
        return [*lines, *self.notes]

    @property
    def warning(self) -> str | None:
        if self.seats == 1:
            return None
        return (
            f"This file is for {self.seats} seats, and deepvoting fills one. This is not the "
            "official count, and the top of a ranking is not a proportional committee."
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "read_as": self.read_as,
            "rows": self.account.rows,
            **vars(self.account),
            "notes": [*self.notes, *filter(None, [self.warning])],
            "title": self.title,
            "seats": self.seats,
            "sha256": self.sha256,
            "options": self.options.stated(),
        }
