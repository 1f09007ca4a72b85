"""The rules that choose among the complete and consistent outcomes.

Each returns a solver whose models are exactly its best outcomes, and their score if it has one.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.judgments.optimum import keep_best, least_bound
from deepvoting.judgments.panel import Panel, claims_in
from deepvoting.judgments.solver import Deadline, Solver
from deepvoting.judgments.sums import sum_at_most

type Best = tuple[Solver, int | None]

_JUDGES_TO_PAIR = 300


def kemeny(panel: Panel, deadline: Deadline) -> Best:
    """The fewest disagreements with the judges in all."""
    solver = Solver.of(panel.agenda.encoding, deadline)
    unavoidable = sum(np.minimum(panel.yes, panel.no).tolist())
    return solver, unavoidable + keep_best(solver, _majority_margins(panel))


def slater(panel: Panel, deadline: Deadline) -> Best:
    """The fewest majorities overruled. A tied issue may go either way."""
    solver = Solver.of(panel.agenda.encoding, deadline)
    return solver, keep_best(solver, dict.fromkeys(_majority_margins(panel), 1))


def leximax(panel: Panel, deadline: Deadline) -> Best:
    """The most of the largest majorities kept, then the most of the next largest, and so on."""
    solver, margins = Solver.of(panel.agenda.encoding, deadline), _majority_margins(panel)
    for _, claims in groupby(margins, key=margins.__getitem__):
        keep_best(solver, dict.fromkeys(claims, 1))
    return solver, None


def ranked_agenda(panel: Panel, deadline: Deadline) -> Best:
    """Claims by falling support, each kept if it stays consistent. Ties go by column order."""
    solver = Solver.of(panel.agenda.encoding, deadline)
    tied_issues = (np.flatnonzero(panel.margins == 0) + 1).tolist()
    for claim in [*_majority_margins(panel), *tied_issues]:
        solver.insist([claim if solver.allows([claim]) else -claim])
    return solver, None


def max_hamming(panel: Panel, deadline: Deadline) -> Best:
    """The fewest disagreements with the judge who disagrees most."""
    pairs = list(_opposed_pairs(panel))

    def within(radius: int) -> Solver:
        solver = Solver.of(panel.agenda.encoding, deadline)
        for votes in panel.votes:
            solver.insist([solver.at_most(claims_in(-votes), radius)])
        # This follows from the above, but a solver cannot add two bounds up by itself.
        for apart, shared in pairs:
            solver.insist([solver.at_most(claims_in(-shared), radius - (apart + 1) // 2)])
        return solver

    return least_bound(within, max((apart + 1) // 2 for apart, _ in pairs))


def young(panel: Panel, deadline: Deadline) -> Best:
    """The fewest judges removed, so that no majority of the rest opposes the outcome."""

    def within(removals: int) -> Solver:
        solver = Solver.of(panel.agenda.encoding, deadline)
        groups = [
            (row, size, solver.new_variable())
            for row, count in enumerate(panel.counts.tolist())
            for size in _group_sizes(min(count, removals))
        ]
        solver.insist([sum_at_most(solver, [(size, gone) for _, size, gone in groups], removals)])
        for claim, margin, votes in _sides(panel):
            if margin < -removals:
                solver.insist([-claim])
            elif margin < removals:
                side = votes.tolist()
                lost = [(side[row] * size, gone) for row, size, gone in groups if side[row]]
                solver.add([-claim, sum_at_most(solver, lost, margin)])
                if margin < 0:  # Implied, and it prunes: few removals are left for supporters.
                    supporters = [(size, gone) for size, gone in lost if size > 0]
                    solver.add([-claim, sum_at_most(solver, supporters, (removals + margin) // 2)])
        return solver

    return least_bound(within, _least_margin_overruled(panel, deadline))


def _majority_margins(panel: Panel) -> dict[int, int]:
    """The majority's claims with their margins: the largest first, and then by column."""
    margins = {claim: abs(int(panel.margins[abs(claim) - 1])) for claim in claims_in(panel.margins)}
    return dict(sorted(margins.items(), key=lambda item: -item[1]))


def _sides(panel: Panel) -> Iterator[tuple[int, int, Integers]]:
    """Every claim, with its margin and each row's vote on it."""
    for issue, margin in enumerate(panel.margins.tolist()):
        yield issue + 1, margin, panel.votes[:, issue]
        yield -issue - 1, -margin, -panel.votes[:, issue]


def _least_margin_overruled(panel: Panel, deadline: Deadline) -> int:
    """Every consistent outcome overrules a majority with at least this margin."""
    solver, margins = Solver.of(panel.agenda.encoding, deadline), _majority_margins(panel)

    def suffices(level: int) -> bool:
        return solver.allows([claim for claim, margin in margins.items() if margin > level])

    levels = sorted({0, *margins.values()})
    return levels[bisect_left(levels, True, key=suffices)]


def _group_sizes(judges: int) -> list[int]:
    """Sizes 1, 2, 4, ... and a rest, some of which add up to any number up to `judges`."""
    powers = [2**place for place in range(judges.bit_length() - 1)]
    return [*powers, judges - sum(powers)] if judges else []


def _opposed_pairs(panel: Panel) -> Iterator[tuple[int, Integers]]:
    """For the least typical judges, each with the one farthest away: on how many issues the two
    are opposed, and the votes that they share."""
    typicality = (panel.votes * np.sign(panel.margins).astype(np.int8)).sum(axis=1)
    votes = panel.votes[typicality.argsort(kind="stable")[:_JUDGES_TO_PAIR]]
    farthest = (votes.astype(np.float32) @ votes.T).argmin(axis=1)
    for one, other in zip(votes, votes[farthest], strict=True):
        yield int((one * other < 0).sum()), one * (one == other)
