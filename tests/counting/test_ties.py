from itertools import permutations

import definitions
import pytest
from definitions import ballots_of

import deepvoting as dv
from deepvoting.counting import ties

CYCLE = dv.Profile.from_rankings(map(list, ["abc", "bca", "cab"]))


def every_irv_winner(election, standing, m, past=(), by_previous_round=False):
    if len(standing) == 1:
        return set(standing)
    votes = definitions.firsts(election, standing, m)
    rounds = [votes, *past] if by_previous_round else [votes]
    records = {a: [each[a] for each in rounds] for a in standing}
    return {
        winner
        for loser in standing
        if records[loser] == min(records.values())
        for winner in every_irv_winner(election, standing - {loser}, m, rounds, by_previous_round)
    }


def every_ranked_pairs_winner(election, m):
    """Zavist and Tideman: its rankings are the stacks, whose every pair has a chain as strong."""

    def is_stack(ranking):
        def chained(i, j, least):
            steps = (k for k in range(i + 1, j + 1) if margin(ranking[i], ranking[k]) >= least)
            return i == j or any(chained(k, j, least) for k in steps)

        return all(
            chained(i, j, margin(ranking[j], ranking[i])) for j in range(m) for i in range(j)
        )

    def margin(a, b):
        return definitions.margin(election, a, b)

    return {ranking[0] for ranking in permutations(range(m)) if is_stack(ranking)}


@pytest.mark.parametrize("options", [{}, {"short": 0.4, "ties": 0.2}])
def test_all_who_could_win_are_found(options):
    for one in dv.sample(candidates=5, voters=(2, 9), size=120, **options):
        election, everyone = ballots_of(one), set(range(5))
        results = dv.tally(one, ["irv", "ranked_pairs"]).results
        by_round = dv.tally(one, "irv", tie_break="previous-round").results["irv"]
        for outcome, expected in [
            (results["irv"], every_irv_winner(election, everyone, 5)),
            (by_round, every_irv_winner(election, everyone, 5, by_previous_round=True)),
            (results["ranked_pairs"], every_ranked_pairs_winner(election, 5)),
        ]:
            assert outcome.tried_all_ties
            assert set(map(one.position, outcome.could_win)) == expected
        assert [results[name].winners for name in results] == [
            dv.rule(n).winners(one) for n in results
        ]


@pytest.mark.parametrize("name", ["irv", "ranked_pairs"])
def test_an_order_acts_as_if_the_candidates_were_listed_so(name):
    order = list("cadb")
    for one in dv.sample(candidates=4, voters=(2, 6), size=60):
        outcome = dv.tally(one, name, tie_break=order).results[name]
        assert outcome.could_win == outcome.winners == dv.rule(name).winners(one.restrict(order))


def test_each_settled_tie_is_told():
    results = dv.tally(CYCLE, ["irv", "borda", "ranked_pairs"], tie_break="c, B, a").results
    assert [outcome.ties_settled for outcome in results.values()] == [
        ["Round 1: a, b and c tie for last; by the given order, a drops out."],
        ["a, b and c tie; by the given order, c wins."],
        [
            "3 pairs tie at a strength of 1; by the given order, "
            "these are locked in: b over c and c over a."
        ],
    ]


def test_a_lot_is_fair_and_follows_its_seed():
    winners = [
        dv.tally(CYCLE, "borda", tie_break=f"lot:{s}").results["borda"].winners[0]
        for s in [*range(300), 0]
    ]
    assert winners[0] == winners[-1]
    assert all(70 < winners.count(name) < 130 for name in "abc")


def test_an_open_tie_is_the_headline(cli, tmp_path):
    dv.write_ballots(CYCLE, tmp_path / "cycle.soc")
    _, output, _ = cli("tally", tmp_path / "cycle.soc", "-r", "irv", "--html", tmp_path / "p.html")
    assert "tie between a, b and c" in output
    assert "<h1>A tie between a, b and c</h1>" in (tmp_path / "p.html").read_text()


def test_a_search_that_runs_out_says_so(monkeypatch):
    monkeypatch.setattr(ties, "MOST_TRIES", 3)
    wheel = dv.Profile.from_orders([[(a + k) % 9 for k in range(9)] for a in range(9)])
    results = dv.tally(wheel, ["irv", "ranked_pairs"]).results
    assert [outcome.tried_all_ties for outcome in results.values()] == [False, False]


@pytest.mark.parametrize(
    ("choice", "cause"),
    [("a,b", "lacks c"), ("a,b,c,a", "repeats"), ("previous", "previous-round"), ("lot", "seed")],
)
def test_bad_tie_breaks(choice, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.tally(CYCLE, tie_break=choice)
