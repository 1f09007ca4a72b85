"""Running rules on a panel, and what they decide."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

from deepvoting.errors import DeepVotingError, check_integer, unknown
from deepvoting.judgments import distances, issue_wise
from deepvoting.judgments.agenda import as_list
from deepvoting.judgments.clashes import admits_paradox, smallest_clash
from deepvoting.judgments.issue_wise import Quota, Terms
from deepvoting.judgments.limits import DEFAULT_OUTCOMES, DEFAULT_SECONDS, MAX_OUTCOMES
from deepvoting.judgments.panel import Panel
from deepvoting.judgments.solver import Deadline, OutOfTimeError, Solver

type Outcome = dict[str, bool | None]

_ISSUE_WISE = {
    "majority": issue_wise.majority,
    "quota": issue_wise.quota,
    "premise": issue_wise.premise,
    "conclusion": issue_wise.conclusion,
}
_DISTANCE_BASED = {
    "kemeny": distances.kemeny,
    "slater": distances.slater,
    "max_hamming": distances.max_hamming,
    "young": distances.young,
    "leximax": distances.leximax,
    "ranked_agenda": distances.ranked_agenda,
}
RULES = (*_ISSUE_WISE, *_DISTANCE_BASED)


@dataclass(frozen=True)
class Verdict:
    """One rule's tied outcomes, each with True, False or None (left open) for every issue."""

    outcomes: list[Outcome]
    score: int | None = None  # What the rule keeps as low as it can.
    cut_short: Literal["cap", "time"] | None = None  # Why tied outcomes may be missing.
    clash: dict[str, bool] = field(default_factory=dict)  # Claims that cannot all hold.
    clash_is_smallest: bool = True  # False if there was no time to prove it.

    @property
    def consistent(self) -> bool:
        return not self.clash

    def to_dict(self) -> dict[str, Any]:
        result = {"outcomes": self.outcomes, "consistent": self.consistent}
        result |= {"score": self.score, "cut_short": self.cut_short}
        clash = {"clash": self.clash, "clash_is_smallest": self.clash_is_smallest}
        return result if self.consistent else result | clash


@dataclass(frozen=True)
class Hearing:
    """Several rules' verdicts on one panel. The rules that are `out_of_time` have none."""

    panel: Panel
    terms: Terms
    results: dict[str, Verdict]
    out_of_time: list[str]

    @cached_property
    def paradox_possible(self) -> bool | None:
        """Whether some panel's majority is inconsistent here, or None if that is slow to decide."""
        if "majority" in self.results and not self.results["majority"].consistent:
            return True
        return admits_paradox(self.panel.agenda.judges_encoding, self.panel.agenda.encoding)

    def to_dict(self) -> dict[str, Any]:
        names = self.panel.agenda.names
        return {
            "issues": list(names),
            "judges": self.panel.judges,
            "support": dict(zip(names, self.panel.yes.tolist(), strict=True)),
            "results": {rule: verdict.to_dict() for rule, verdict in self.results.items()},
            "out_of_time": self.out_of_time,
            "paradox_possible": self.paradox_possible,
            "notes": list(self.panel.notes),
        }


def judge(
    panel: Panel,
    rules: Iterable[str] | None = None,
    *,
    quota: Quota | None = None,
    premises: Iterable[str] | None = None,
    conclusions: Iterable[str] | None = None,
    max_outcomes: int = DEFAULT_OUTCOMES,
    time_limit: float = DEFAULT_SECONDS,
) -> Hearing:
    """The verdicts of `rules`: by default of all, with `quota` among them only if one is given.

    Each rule has `time_limit` seconds. One that was asked for by name and proves no outcome in
    that time raises `OutOfTimeError`; any other is listed under `out_of_time`.

    >>> panel = Panel(["p", "q", "liable = p & q"], ["YYY", "YNN", "NYN"])
    >>> judge(panel).results["majority"].clash
    {'p': True, 'q': True, 'liable': False}
    """
    if not isinstance(panel, Panel):
        raise DeepVotingError(
            f"expected a Panel, not {type(panel).__name__}; make one with read_panel, Panel or "
            "Panel.from_profile"
        )
    cap = check_integer("the number of outcomes", max_outcomes, 1, MAX_OUTCOMES)
    terms = Terms.of(panel.agenda, quota, premises, conclusions)
    named = dict.fromkeys(map(_rule_name, as_list(rules or ())))
    results, out_of_time = {}, []
    for rule in named or [rule for rule in RULES if rule != "quota" or quota is not None]:
        deadline = Deadline(time_limit, rule)
        try:
            if rule in _ISSUE_WISE:
                results[rule] = _counted(panel, rule, terms, deadline)
            else:
                results[rule] = _searched(panel, rule, cap, deadline)
        except OutOfTimeError:
            if named:
                raise
            out_of_time.append(rule)
    return Hearing(panel, terms, results, out_of_time)


def aggregate(panel: Panel, rule: str, **options: Any) -> Verdict:
    """One rule's verdict. The options are those of `judge`."""
    return judge(panel, [rule], **options).results[_rule_name(rule)]


def _rule_name(name: str) -> str:
    letters = str(name).casefold().replace("-", "").replace("_", "").removesuffix("based")
    for rule in RULES:
        if letters == rule.replace("_", ""):
            return rule
    raise unknown("rule", name, RULES)


def _counted(panel: Panel, rule: str, terms: Terms, deadline: Deadline) -> Verdict:
    agenda = panel.agenda
    logic = Solver.of(agenda.encoding, deadline)
    claims = _ISSUE_WISE[rule](panel, terms, logic)
    outcome: Outcome = {**dict.fromkeys(agenda.names), **agenda.answers(claims)}
    if logic.allows(claims):
        return Verdict([outcome])
    at_least = _fewest_that_could_clash(panel, claims)
    clash, is_smallest = smallest_clash(agenda.encoding, logic.core(), claims, at_least)
    return Verdict([outcome], clash=agenda.answers(clash), clash_is_smallest=is_smallest)


def _fewest_that_could_clash(panel: Panel, claims: list[int]) -> int:
    """Fewer claims than this have a judge who holds them all, and so they are consistent."""
    if panel.agenda.judges_encoding is not panel.agenda.encoding:
        return 1
    supports = sorted(int((panel.yes if c > 0 else panel.no)[abs(c) - 1]) for c in claims)
    judges_lost = list(accumulate(panel.judges - support for support in supports))
    return bisect_left(judges_lost, panel.judges) + 1


def _searched(panel: Panel, rule: str, cap: int, deadline: Deadline) -> Verdict:
    best, score = _DISTANCE_BASED[rule](panel, deadline)
    found: list[list[int]] = []
    cut_short: Literal["cap", "time"] | None = None
    try:
        for claims in best.all_claims():
            if len(found) == cap:
                cut_short = "cap"
                break
            found.append(claims)
    except OutOfTimeError:
        if not found:
            raise
        cut_short = "time"
    outcomes: list[Outcome] = [{**panel.agenda.answers(c)} for c in sorted(found, reverse=True)]
    return Verdict(outcomes, score, cut_short)
