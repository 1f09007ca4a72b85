import json
import math
from itertools import combinations_with_replacement, permutations

import definitions
import numpy as np
import pytest

import deepvoting as dv
from deepvoting.embeddings import EMBEDDINGS
from deepvoting.experiments.paper import published
from deepvoting.experiments.preservation import search
from deepvoting.rules import EXACT_RULES, BallotRule
from deepvoting.subsets import members

SETTLED = {"borda": "yes", "black": "yes", "irv": "no"}
TABLE_1 = [
    (rule, embedding, (SETTLED[rule] if verdict == "?" else verdict) == "yes")
    for rule, row in published()["table1"].items()
    for embedding, verdict in row.items()
]


def winners(rule, orders):
    election = definitions.ballots_of(dv.Profile.from_orders(orders))
    return definitions.winners(rule, election, len(orders[0]))


@pytest.mark.parametrize(("rule", "embedding", "preserved"), TABLE_1)
def test_table_1(cli, rule, embedding, preserved):
    answer = json.loads(cli("preserve", rule, embedding, "--json")[1])
    assert answer["preserved"] is preserved
    if not preserved:
        first, second = answer["witness"]
        embedded = [dv.embed(dv.Profile.from_orders(each), embedding) for each in (first, second)]
        assert np.array_equal(*embedded)
        assert winners(rule, first) != winners(rule, second)
        assert len(second[0]) <= 4
        assert len(first) <= len(second) <= 5


def test_no_witness_is_smaller():
    answer = dv.preserves("minimax", "tournament")
    m, n = len(answer.witness[1].candidates), int(answer.witness[1].voters)
    for fewer_m, fewer_n in ((m - 1, n), (m, n - 1)):
        outcomes = {}
        for size in range(1, fewer_n + 1):
            for orders in combinations_with_replacement(permutations(range(fewer_m)), size):
                key = dv.embed(dv.Profile.from_orders(orders), "tournament").tobytes()
                outcomes.setdefault(key, set()).add(tuple(winners("minimax", orders)))
        assert max(map(len, outcomes.values())) == 1


@pytest.mark.parametrize("rule", EXACT_RULES, ids=lambda rule: rule.name)
def test_no_yes_has_a_witness(rule):
    answers = {e: dv.preserves(rule, e, candidates=2, voters=1) for e in EMBEDDINGS.values()}
    for embedding in (embedding for embedding, answer in answers.items() if answer):
        assert search(rule, embedding, [3, 4], 3, math.inf).preserved is None


def test_subset_plurality_gives_the_other_embeddings():
    batch = dv.sample(candidates=5, voters=9, size=20)
    subsets, bit = dv.embed(batch, "subset_plurality"), 2 ** np.arange(5)
    rows = np.where(np.eye(5), 31, bit[:, None] | bit)
    assert np.array_equal(
        subsets[:, rows, np.arange(5)[:, None]], dv.embed(batch, "weighted_firsts")
    )
    by_size = np.stack(
        [subsets[:, members(5).sum(axis=1) == k + 1].sum(axis=1) for k in range(5)], 2
    )
    ways = [[math.comb(4 - position, k) for k in range(5)] for position in range(5)]
    assert by_size @ np.linalg.inv(ways) == pytest.approx(dv.embed(batch, "rank_frequency"))


def test_a_search_that_finds_nothing_is_no_yes():
    def my_borda(election):
        return dv.rule("borda")(election)

    answer = dv.preserves(my_borda, "weighted_tournament", candidates=3, voters=4)
    assert (answer.preserved, bool(answer), answer.searched) == (None, False, {2: 4, 3: 4})
    assert f"{14 + 209} profiles" in answer.reason
    assert "time ran out" in dv.preserves(my_borda, "weighted_tournament", seconds=0).reason


def test_a_false_claim_is_not_believed():
    liar = BallotRule("plurality", dv.rule("irv").decide_batch, "", (EMBEDDINGS["rank_frequency"],))
    assert dv.preserves(liar, "rank_frequency").preserved is False


def test_an_embedding_of_ones_own():
    answer = dv.preserves("plurality", lambda election: election.counts @ election.ranks)
    assert answer.preserved is False
    assert dv.preserves("irv", "weighted_firsts").to_dict()["searched"][2]["voters"] == 3


def test_a_learned_rule_is_preserved_by_what_it_reads(learned_schulze):
    assert dv.preserves(learned_schulze, "weighted_firsts")
    assert dv.preserves(learned_schulze, "tournament").preserved is False
