"""Searches that leave a solver with exactly the optimal models, ready to be listed."""

from collections import Counter
from collections.abc import Callable, Mapping

from deepvoting.judgments.solver import Solver

# Smaller cores than this are seldom worth the calls that it takes to shrink them.
_SMALL_CORE = 3


def keep_best(solver: Solver, wishes: Mapping[int, int]) -> int:
    """Keep the models that lose the least weight of the literals wished for. Returns that weight.

    This is the OLL algorithm for MaxSAT. A core is a set of wishes of which one must fail: its
    lightest weight is paid, and moved to a new wish that no second one fails. Once all wishes can
    hold, they describe the optimal models. python-sat's RC2 does the same on a solver of its own,
    which cannot always be interrupted.
    """
    weights, loss = Counter(wishes), 0
    bounds: dict[int, tuple[list[int], int]] = {}  # The wishes that bound a number of failures.
    postponed: list[tuple[list[int], int, int]] = []  # Cores stay small while these wait.
    threshold = max(weights.values(), default=0)  # The heaviest wishes come first.
    while True:
        if not solver.allows([wish for wish, w in weights.most_common() if w >= threshold]):
            core = _shrunk(solver, sorted(solver.core(), key=weights.__getitem__))
            paid = weights[core[0]]
            loss += paid
            postponed.append(([-wish for wish in core], 1, paid))
            for wish in core:
                weights[wish] -= paid
                if not weights[wish]:
                    del weights[wish]
                if wish in bounds:
                    failures, bound = bounds[wish]
                    postponed.append((failures, bound + 1, paid))
        elif postponed:
            for failures, bound, weight in postponed:
                if bound < len(failures):
                    wish = solver.at_most(failures, bound)
                    weights[wish], bounds[wish] = weight, (failures, bound)
            postponed.clear()
        elif lighter := [weight for weight in weights.values() if weight < threshold]:
            threshold = max(lighter) // 2
        else:
            solver.insist(weights)
            return loss


def _shrunk(solver: Solver, core: list[int]) -> list[int]:
    for wish in core.copy():
        rest = [other for other in core if other != wish]
        if len(core) > _SMALL_CORE and solver.briefly_refutes(rest):
            core = rest
    return core


def least_bound(within: Callable[[int], Solver], low: int) -> tuple[Solver, int]:
    """The least bound from `low` up whose solver has a model, by doubling and then halving."""
    high, step = low, 1
    while not (best := within(high)).allows():
        low, high, step = high + 1, high + step, 2 * step
    while low < high:
        middle = (low + high) // 2
        if (solver := within(middle)).allows():
            best, high = solver, middle
        else:
            low = middle + 1
    return best, high
