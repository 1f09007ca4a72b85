"""jaggpy's `.jagg` files.

In order: the variables; the number of issues; `label, formula` for each; the constraints
`In, formula` on judges and `Out, formula` on outcomes; `voters, ballots`; and for each ballot
`count, label;label`, which accepts those issues and rejects the rest.
"""

import re
from collections import deque
from collections.abc import Sequence

import numpy as np

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.lines import NUMBER, Line, LineError, quoted
from deepvoting.formats.names import key, tidy
from deepvoting.judgments.agenda import Agenda, Statement, check_issue_count
from deepvoting.judgments.formulas import Formula, variables_in
from deepvoting.judgments.panel import Panel, check_size
from deepvoting.judgments.syntax import parse

_CONSTRAINT = re.compile(r"\s*(in|out)\s*(?:,|$)", re.IGNORECASE)


def panel_in(text: str, constraints: Sequence[Statement], seconds: float) -> Panel:
    """The panel in a file's text. `constraints` bind both its judges and its outcomes."""
    scenario = _Scenario(text)
    issues = scenario.issues()
    for_judges, for_outcomes = scenario.constraints()
    for constraint in constraints:
        scenario.check_declared(constraint.formula)
    agenda = Agenda(
        issues.values(), [*for_outcomes, *constraints], for_judges=[*for_judges, *constraints]
    )
    totals, match = scenario.take(rf"({NUMBER})\s*,\s*({NUMBER})\s*$", "'voters, ballots'")
    voters, ballots = map(int, match.groups())
    if ballots != len(lines := list(scenario.lines)):
        raise LineError(totals, f"it promises {ballots} lines of ballots, but {len(lines)} follow")
    check_size(ballots, len(issues))
    positions = {label: position for position, label in enumerate(issues)}
    votes, counts = np.full((ballots, len(issues)), -1, np.int8), []
    for row in votes:
        line, match = scenario.take(rf"({NUMBER})\s*(?:,(.*))?$", "a ballot, such as '3, 1;2'")
        counts.append(int(match[1]))
        for label in filter(None, map(str.strip, (match[2] or "").split(";"))):
            if label not in positions:
                raise LineError(line, f"no issue has the label {quoted(label)}")
            row[positions[label]] = 1
    if sum(counts) != voters:
        raise LineError(totals, f"it promises {voters} voters, but the ballots have {sum(counts)}")

    def blame(row: int, fault: str) -> DeepVotingError:
        return LineError(lines[row], f"this ballot {fault}")

    return Panel.from_votes(agenda, votes, counts, blame, seconds)


class _Scenario:
    """The lines not yet read, and the declared variables."""

    def __init__(self, text: str) -> None:
        numbered = enumerate((line.partition("#")[0] for line in text.split("\n")), start=1)
        self.lines = deque(Line(number, line) for number, line in numbered if line.strip())
        self._parsed: dict[str, Formula] = {}  # `Out` mostly repeats `In`.
        self._variables: dict[str, str] = {}
        line, _ = self.take(r"\w[\w\s,]*$", "the variables, such as 'x1, x2'")
        for name in line.text.replace(",", " ").split():
            if self._variables.setdefault(key(name), name) != name:
                raise LineError(line, f"{quoted(name)} differs from another variable only in case")

    def take(self, pattern: str, what: str) -> tuple[Line, re.Match[str]]:
        if not self.lines:
            raise DeepVotingError(f"it ends too early; expected {what}")
        line = self.lines.popleft()
        if not (match := re.match(rf"\s*{pattern}", line.text)):
            raise LineError(line, f"expected {what}, not {quoted(line.text.strip())}")
        return line, match

    def issues(self) -> dict[str, Statement]:
        """By label. Each is named by its formula, and by its label too if that is a repeat."""
        _, size = self.take(rf"({NUMBER})\s*$", "the number of issues")
        check_issue_count(int(size[1]))
        issues: dict[str, Statement] = {}
        taken = set()
        for _ in range(int(size[1])):
            line, label = self.take(rf"({NUMBER})\s*,", "an issue, such as '1, x1'")
            if label[1] in issues:
                raise LineError(line, f"two issues have the label {label[1]}")
            issue = self._statement(line, label.end())
            if issue.variable in taken:
                issue = issue._replace(name=f"{issue.name} #{label[1]}")
            taken.add(issue.variable)
            issues[label[1]] = issue
        return issues

    def constraints(self) -> tuple[list[Statement], list[Statement]]:
        found: dict[str, list[Statement]] = {"in": [], "out": []}
        while self.lines and (kind := _CONSTRAINT.match(self.lines[0].text)):
            line = self.lines.popleft()
            if line.text[kind.end() :].strip():
                found[kind[1].lower()].append(self._statement(line, kind.end()))
        return found["in"], found["out"]

    def check_declared(self, formula: Formula) -> None:
        for name in variables_in(formula):
            if name not in self._variables:
                raise unknown("variable", name, self._variables.values())

    def _statement(self, line: Line, start: int) -> Statement:
        text = tidy(line.text[start:])
        if text not in self._parsed:
            try:
                self._parsed[text] = parse(line.text, "jagg", start)
                self.check_declared(self._parsed[text])
            except DeepVotingError as error:
                raise LineError(line, str(error)) from None
        return Statement(text, self._parsed[text])
