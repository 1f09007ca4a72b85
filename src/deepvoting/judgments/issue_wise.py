"""The rules that count votes issue by issue. Their claims may leave some issues open."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, Self

from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import quoted
from deepvoting.judgments.agenda import Agenda, as_list
from deepvoting.judgments.panel import Panel, claims_in
from deepvoting.judgments.solver import Solver

type Percent = float | Fraction | str
type Quota = Percent | Mapping[str, Percent] | Iterable[str]

_DEFAULT_QUOTA = 50
_PERCENT = re.compile(r"([0-9]{0,20}[.,]?[0-9]{1,20}) ?%?")
_SHARE = re.compile(r"[0-9]{1,20}/[1-9][0-9]{0,20}")


class Terms(NamedTuple):
    """What these rules need beyond the votes: a quota for each issue, and issues' positions."""

    quotas: list[Fraction]
    premises: set[int]
    conclusions: set[int]

    @classmethod
    def of(
        cls,
        agenda: Agenda,
        quota: Quota | None,
        premises: Iterable[str] | None,
        conclusions: Iterable[str] | None,
    ) -> Self:
        everything = set(range(len(agenda.names)))
        given, drawn = (
            None if names is None else set(map(agenda.position, as_list(names)))
            for names in (premises, conclusions)
        )
        if given is None:
            given = set(agenda.plain_variables) if drawn is None else everything - drawn
        if drawn is None:
            drawn = everything - given
        if both := given & drawn:
            name = quoted(agenda.names[min(both)])
            raise DeepVotingError(f"{name} cannot be both a premise and a conclusion")
        return cls(_quotas(agenda, _DEFAULT_QUOTA if quota is None else quota), given, drawn)


def majority(panel: Panel, terms: Terms, logic: Solver) -> list[int]:
    """The majority on each issue. A tie is left open."""
    return claims_in(panel.margins)


def quota(panel: Panel, terms: Terms, logic: Solver) -> list[int]:
    """Accept an issue as written if at least its quota do, and reject it otherwise."""
    tallies = zip(panel.yes.tolist(), panel.no.tolist(), terms.quotas, strict=True)
    return [
        issue if 100 * yes >= percent * (yes + no) else -issue
        for issue, (yes, no, percent) in enumerate(tallies, start=1)
        if yes + no
    ]


def premise(panel: Panel, terms: Terms, logic: Solver) -> list[int]:
    """The majority on the premises, and whatever follows from that for the other issues."""
    premises = _majority_on(panel, terms.premises)
    if not logic.allows(premises):
        return premises
    # Only what holds in one model can hold in all of them.
    candidates = [claim for claim in logic.claims() if abs(claim) - 1 not in terms.premises]
    return premises + [claim for claim in candidates if not logic.allows([*premises, -claim])]


def conclusion(panel: Panel, terms: Terms, logic: Solver) -> list[int]:
    """The majority on the conclusions. The premises are left open."""
    return _majority_on(panel, terms.conclusions)


def _majority_on(panel: Panel, positions: set[int]) -> list[int]:
    return [claim for claim in claims_in(panel.margins) if abs(claim) - 1 in positions]


def _quotas(agenda: Agenda, quota: Quota) -> list[Fraction]:
    """From a number, a mapping of issues to numbers, or texts such as `60` and `liable=2/3`."""
    entries: Iterable[tuple[str, object]]
    if isinstance(quota, Mapping):
        entries = quota.items()
    elif isinstance(quota, Iterable):
        entries = [str(text).rpartition("=")[::2] for text in as_list(quota)]
    else:
        entries = [("", quota)]
    percents: dict[int | None, Fraction] = {}
    for name, value in entries:
        if (position := agenda.position(name) if name else None) in percents:
            whom = quoted(name) if name else "all issues"
            raise DeepVotingError(f"there are two quotas for {whom}; give one for each ISSUE=K")
        percents[position] = _percent(value)
    for_the_rest = percents.get(None, Fraction(_DEFAULT_QUOTA))
    return [percents.get(position, for_the_rest) for position in range(len(agenda.names))]


def _percent(value: object) -> Fraction:
    text, percent = str(value).strip(), Fraction(-1)
    if isinstance(value, Fraction):
        percent = value
    elif _SHARE.fullmatch(text):
        percent = 100 * Fraction(text)
    elif number := _PERCENT.fullmatch(text):
        percent = Fraction(number[1].replace(",", "."))
        if isinstance(value, float):  # So that 200 / 3 is two thirds, and not a little more.
            percent = percent.limit_denominator(10**6)
    if not 0 <= percent <= 100:
        raise DeepVotingError(
            f"a quota is a percentage from 0 to 100, or a share such as 2/3, not {quoted(text)}"
        )
    return percent
