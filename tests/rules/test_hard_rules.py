"""Rules with a limit, an option or a lottery of their own."""

import signal
import subprocess
import sys
import time
from fractions import Fraction

import definitions
import numpy as np
import pytest
from definitions import ballots_of, rough_batch
from scipy.optimize import linprog

import deepvoting as dv
from deepvoting.rules import games, paths
from deepvoting.rules.majority import margins_of


def from_letters(text):
    counts, rankings = zip(*(each.split(":") for each in text.split()), strict=True)
    return dv.Profile.from_rankings(map(list, rankings), list(map(int, counts)))


def test_the_published_maximal_lottery():
    ballots = "3:adbc 3:adcb 4:bcad 5:dbca"
    rule = dv.rule("maximal_lottery")
    assert rule(from_letters(ballots)) == pytest.approx([7 / 15, 5 / 15, 0, 3 / 15], abs=1e-14)
    assert rule(from_letters(ballots + " 6:bdac")).tolist() == [0, 0, 0, 1]


@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize(("m", "ballots"), [(1, 1), (3, 2), (5, 4), (7, 6), (12, 5)])
def test_a_maximal_lottery_is_the_most_even_of_those_that_lose_to_nobody(m, ballots):
    batch = rough_batch(m, ballots, 30, seed=m)
    lotteries = dv.rule("maximal_lottery")(batch)
    for lottery, margins in zip(
        lotteries, margins_of(dv.embed(batch, "weighted_tournament")), strict=True
    ):
        assert (lottery @ margins).min() > -1e-12
        assert lottery.sum() == pytest.approx(1)
        # It is the shortest if no other solution reaches less far in its direction.
        nearest = linprog(lottery, -margins.T, np.zeros(m), np.ones((1, m)), [1])
        assert nearest.fun == pytest.approx(lottery @ lottery, abs=1e-8)


def test_maximal_lotteries_do_not_depend_on_the_listing():
    batch, rule = dv.sample(candidates=7, voters=4, size=2_000), dv.rule("maximal_lottery")
    assert abs(rule(batch.restrict(range(6, -1, -1)))[:, ::-1] - rule(batch)).max() < 1e-12


def test_a_maximal_lottery_keeps_a_tiny_chance():
    margins = np.array([[0, 10**14, -1], [-(10**14), 0, 1], [1, -1, 0]])
    total = 10**14 + 2
    assert games.most_even_optimum(margins).tolist() == [1 / total, 1 / total, 10**14 / total]


@pytest.mark.parametrize("points", [[1], [3, 2, 1], [0, 1, -2], ["1/3", 0.1, 0, 0, 7], [10**18, 1]])
def test_any_scoring_vector(points):
    batch, exact = rough_batch(4, 6, 100, seed=3), [Fraction(str(each)) for each in points]
    for election, lottery in zip(batch, dv.scoring_rule(points)(batch), strict=True):
        shares = [definitions.position_shares(ballots_of(election), a, 4) for a in range(4)]
        totals = [sum(map(Fraction.__mul__, row, exact, strict=False)) for row in shares]
        assert np.flatnonzero(lottery).tolist() == definitions.best(totals)


@pytest.mark.parametrize("name", ["scoring:", "scoring:a,b", "scoring:1/0", "scoring:nan"])
def test_a_scoring_rule_needs_numbers(name):
    with pytest.raises(dv.DeepVotingError, match="scoring:3,2,1"):
        dv.rule(name)


def test_kemeny_ranks_as_its_one_best_ranking_does():
    checked = 0
    for election in dv.sample(candidates=6, voters=9, size=40):
        if len(best := definitions.kemeny_rankings(ballots_of(election), 6)) == 1:
            assert dv.rank(election, "kemeny") == [[election.candidates[a]] for a in best[0]]
            checked += 1
    assert checked > 5


def test_kemeny_takes_many_candidates_in_small_parts():
    cycles = [[3 * k + (a + turn) % 3 for k in range(20) for a in range(3)] for turn in range(3)]
    places = dv.rule("kemeny").places(dv.Profile.from_orders(cycles, [4, 3, 2]))
    assert places.tolist() == list(range(60))


def test_kemeny_refuses_a_large_cycle():
    cycle = dv.Profile.from_orders([np.roll(np.arange(26), turn) for turn in range(26)])
    with pytest.raises(dv.DeepVotingError, match=r"at most 25 .* here are 26"):
        dv.rule("kemeny")(cycle)


def test_stable_voting_gives_no_answer_past_its_limits(monkeypatch):
    def cycle(m):
        return dv.Profile.from_orders([np.roll(np.arange(m), turn) for turn in range(m)])

    assert dv.rule("stable_voting")(cycle(9)) == pytest.approx([1 / 9] * 9)
    with pytest.raises(dv.DeepVotingError, match="at most 62"):
        dv.rule("stable_voting")(cycle(63))
    monkeypatch.setattr(paths, "MAX_STABLE_SUBSETS", 5)
    with pytest.raises(dv.DeepVotingError, match="limit of 5 subsets"):
        dv.rule("stable_voting")(cycle(9))


def test_a_long_count_in_threads_answers_ctrl_c():
    script = (
        "import signal, deepvoting as dv; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "batch = dv.sample(candidates=22, voters=2, size=20_000);"
        "dv.rule('kemeny')(batch[:2]); print(flush=True); dv.rule('kemeny')(batch)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()
