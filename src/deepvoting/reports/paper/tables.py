"""The paper's tables beside ours, as Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from deepvoting import catalog
from deepvoting.experiments.outcomes import Row
from deepvoting.experiments.paper import published
from deepvoting.experiments.preservation import Preservation, preserves
from deepvoting.experiments.results import Results
from deepvoting.reports.preservation import VERDICTS

_VOTERS = {"table2": 29, "table3": 199, "table6": 9}
_MUCH_WORSE = 1.25

# The default network's aims: where the embedding preserves the rule, and where it does not.
_GAIN, _GOOD_ENOUGH, _ALLOWANCE = 10, 0.0002, 1.05


class Tables:
    def __init__(self, results: Results) -> None:
        self._paper = published()
        self._values = {_place(row): row["value"] for row in results.rows}
        self._answers = {
            (rule, name): preserves(catalog.rule(rule), catalog.embedding(name), None, None, 60)
            for rule, row in self._paper["table1"].items()
            for name in row
        }

    def preservation(self) -> str:
        rows = (
            [rule, *(self._verdict(rule, name, theirs) for name, theirs in row.items())]
            for rule, row in self._paper["table1"].items()
        )
        return _markdown(["rule", *self._paper["table1"]["irv"]], rows)

    def witnesses(self) -> str:
        rows = ([*pair, *_witness(answer)] for pair, answer in self._answers.items() if not answer)
        return _markdown(["rule", "embedding", "one profile", "the other"], rows)

    def rule_losses(self, table: str) -> str:
        def cell(rule: str, name: str, theirs: float) -> str:
            ours = self._values.get(("paper", rule, name, "trained", _VOTERS[table], "rule_loss"))
            mark = "**" if ours and ours > _MUCH_WORSE * theirs else ""
            return f"{mark}{_loss(ours)}{mark} ({_loss(theirs)})"

        rows = (
            [rule, *(cell(rule, *each) for each in row.items())]
            for rule, row in self._paper[table].items()
        )
        return _markdown(["rule", *self._paper[table]["irv"]], rows)

    def participation_before(self) -> str:
        rows = (
            [rule, name, *self._participation(rule, name, "before", 1_000), _loss(theirs)]
            for rule, name, theirs in self._pairs("table4")
        )
        return _markdown(["rule", "embedding", *_PARTICIPATION], rows)

    def participation_after(self) -> str:
        rows = []
        for rule, name, (theirs, their_rule_loss) in self._pairs("table5"):
            rule_loss = self._values.get(("paper", rule, name, "retrained", 9, "rule_loss"))
            ours = self._participation(rule, name, "retrained", 160)
            rows.append([rule, name, *ours, *map(_loss, (theirs, rule_loss, their_rule_loss))])
        return _markdown(["rule", "embedding", *_PARTICIPATION, "rule loss", "paper"], rows)

    def default_network(self) -> str:
        def cell(table: str, rule: str, name: str) -> str:
            theirs, voters = self._paper[table][rule][name], _VOTERS[table]
            ours = self._values.get(("learn", rule, name, None, voters, "rule_loss"))
            floor = self._values.get(("floor", rule, None, None, voters, "rule_loss"), 0)
            aim = _ALLOWANCE * max(theirs, floor if name == "tournament" else 0)
            if self._answers[rule, name]:
                aim = max(theirs / _GAIN, _GOOD_ENOUGH)
            mark = "**" if ours and ours > aim else ""
            return f"{mark}{_loss(ours)}{mark} ({_loss(aim)})"

        rows = (
            [rule, name, VERDICTS[self._answers[rule, name].preserved]]
            + [cell(table, rule, name) for table in _VOTERS]
            for rule, name, _ in self._pairs("table2")
        )
        headings = [f"{voters} voters" for voters in _VOTERS.values()]
        return _markdown(["rule", "embedding", "preserved", *headings], rows)

    def floors(self) -> str:
        def cell(table: str, rule: str) -> str:
            floor = self._values.get(("floor", rule, None, None, _VOTERS[table], "rule_loss"))
            return f"{_loss(floor)} ({_loss(self._paper[table][rule]['tournament'])})"

        rules = dict.fromkeys(key[1] for key in self._values if key[0] == "floor")
        rows = ([rule, *(cell(table, rule) for table in _VOTERS)] for rule in rules)
        return _markdown(["rule", *(f"{voters} voters" for voters in _VOTERS.values())], rows)

    def _pairs(self, table: str) -> Iterator[tuple[str, str, Any]]:
        return ((r, *each) for r, row in self._paper[table].items() for each in row.items())

    def _verdict(self, rule: str, name: str, theirs: str) -> str:
        ours = VERDICTS[self._answers[rule, name].preserved]
        return ours if ours == theirs else f"**{ours}** ({theirs})"

    def _participation(self, rule: str, name: str, stage: str, profiles: int) -> list[str]:
        return [
            _loss(self._values.get(key))
            for measure in ("participation_loss", "participation_as_printed_loss")
            for key in (
                ("paper", rule, name, stage, 9, measure),
                ("paper", rule, name, "exact", 9, measure, profiles),
            )
        ]


_PARTICIPATION = ["corrected", "exact rule", "as printed", "exact rule", "paper"]


def _place(row: Row) -> tuple[Any, ...]:
    """An exact rule is measured twice with 9 voters, so its place has the number of profiles."""
    names = ["task", "rule", "embedding", "stage", "test_voters", "measure"]
    return tuple(map(row.get, [*names, "test_profiles"] if row.get("stage") == "exact" else names))


def _witness(answer: Preservation) -> Iterator[str]:
    """Each profile as its ballots, best first, and its winners."""
    for one, lottery in zip(answer.witness or (), answer.lotteries or (), strict=True):
        names = np.array(one.candidates)
        ballots = sorted(map("".join, names[one.ranks.argsort().repeat(one.counts, axis=0)]))
        yield f"`{' '.join(ballots)}` → {', '.join(names[lottery > 0])}"


def _loss(value: float | None) -> str:
    if value is None:
        return "failed"
    return "0" if value < 1e-12 else f"{value:.3f}" if value >= 0.01 else f"{value:.6f}"


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(headings), *lines[1:]])
