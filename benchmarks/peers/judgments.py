"""Seconds for jaggpy to read a scenario and list a rule's outcomes."""

import time
from functools import partial
from itertools import count

from jaggpy import bf_solver, classes, parser
from jaggpy.asp_solver import ASPSolver
from jaggpy.bf_solver import BFSolver
from jaggpy.classes import Scenario
from nnf import Aux, Var

# jaggpy names each auxiliary variable by four digits of a random UUID. On larger agendas two of
# them collide, and its outcomes are then wrong. Counting in those digits keeps them apart.
_numbers = count()
Var.aux = staticmethod(lambda: Var(Aux(int=next(_numbers) << 112)))

# It also makes local variables with `exec`, which no longer works from Python 3.13. Globals do.
for _module in (bf_solver, classes, parser):
    _module.exec = partial(exec, globals=vars(_module))


def outcomes(path, rule):
    """The seconds to read and to solve, and the outcomes. Only brute force has max-Hamming."""
    start = time.perf_counter()
    scenario = Scenario()
    scenario.load_from_file(path)
    if rule == "max_hamming":
        solver = BFSolver()  # It reads one digit of each label, so it fails past nine issues.
    else:
        solver = ASPSolver()  # It confuses the labels 1 and 10, but not labels of one length.
        scenario.agenda = {10_000 + label: issue for label, issue in scenario.agenda.items()}
    loaded = time.perf_counter()
    found = list(solver.all_outcomes(scenario, rule.replace("_", "")))
    end = time.perf_counter()
    rows = [[outcome.get(formula) for formula in scenario.agenda.values()] for outcome in found]
    return loaded - start, end - loaded, rows
