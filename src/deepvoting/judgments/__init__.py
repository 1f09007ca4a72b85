"""Judgment aggregation: a collective verdict on yes/no questions that logic links.

>>> panel = Panel(["p", "q", "liable = p & q"], ["YYY", "YNN", "NYN"])
>>> aggregate(panel, "premise").outcomes
[{'p': True, 'q': True, 'liable': True}]
"""

from deepvoting.judgments.agenda import Agenda
from deepvoting.judgments.panel import Panel
from deepvoting.judgments.reading import read_panel
from deepvoting.judgments.solver import OutOfTimeError
from deepvoting.judgments.verdicts import RULES, Hearing, Verdict, aggregate, judge

__all__ = [
    "RULES",
    "Agenda",
    "Hearing",
    "OutOfTimeError",
    "Panel",
    "Verdict",
    "aggregate",
    "judge",
    "read_panel",
]
