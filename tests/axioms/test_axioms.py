import math
from itertools import combinations, permutations

import definitions
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from definitions import ballots_of, rough_batch

import deepvoting as dv
from deepvoting.axioms import AXIOMS
from deepvoting.axioms.base import Search
from deepvoting.axioms.evaluator import losses, violations
from deepvoting.embeddings import EMBEDDINGS


def first_voter(batch):
    return batch.ranks[:, 0] == 0


def last_listed(batch):
    return np.eye(len(batch.candidates))[[-1] * len(batch)]


OWN_RULES = {f.__name__: dv.rule(f, batched=True) for f in (first_voter, last_listed)}

# Axiom: (rules known to satisfy it, rules known to fail it)
KNOWN = {
    "participation": ("plurality borda random_dictatorship", "irv schulze minimax copeland black"),
    "strategy_proofness": ("random_dictatorship first_voter", "borda plurality schulze"),
    "strategy_proofness_full": ("random_dictatorship", "borda irv"),
    "monotonicity": ("plurality borda minimax random_dictatorship", "irv"),
    "reinforcement": ("plurality borda random_dictatorship", "irv schulze copeland"),
    "clones": ("random_dictatorship", "plurality borda copeland"),
    "iia": ("first_voter", "borda schulze random_dictatorship"),
    "reversal_symmetry": ("borda copeland schulze", "plurality irv"),
    "neutrality": ("borda schulze leximin", "irv ranked_pairs last_listed"),
    "condorcet_winner": ("copeland schulze minimax black ranked_pairs leximin", "borda irv"),
    "condorcet_loser": ("borda irv schulze", "plurality"),
    "smith": ("copeland schulze ranked_pairs", "borda irv"),
    "majority": ("plurality irv schulze", "borda"),
    "pareto": ("plurality borda copeland random_dictatorship", "last_listed"),
}


def losses_of(rule, axiom, batch, **search):
    rule = OWN_RULES.get(rule) or dv.rule(rule)
    return losses(rule, [AXIOMS[axiom]], batch, Search(**search))[0]


@pytest.mark.parametrize("axiom", AXIOMS)
def test_axioms_from_both_sides(axiom):
    batch = dv.sample(candidates=5, voters=(1, 12), size=100 if "full" in axiom else 1_000)
    satisfying, failing = (names.split() for names in KNOWN[axiom])
    assert [rule for rule in satisfying if losses_of(rule, axiom, batch).max() > 1e-12] == []
    assert [rule for rule in failing if losses_of(rule, axiom, batch).max() < 0.01] == []


@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize(
    ("rule", "axioms"),
    [
        ("borda", "participation monotonicity reinforcement reversal_symmetry neutrality pareto"),
        ("random_dictatorship", "participation strategy_proofness monotonicity"),
        ("schulze", "condorcet_winner condorcet_loser smith majority pareto"),
    ],
)
def test_ties_gaps_and_blanks_make_no_false_violation(rule, axioms):
    batch = rough_batch(4, 5, 60, seed=0)
    batch = batch[batch.voters > 0]
    assert [axiom for axiom in axioms.split() if losses_of(rule, axiom, batch).max() > 1e-12] == []


@pytest.mark.parametrize("rule", ["schulze", "irv"])
def test_clone_independence_where_there_are_no_ties(rule):
    rng = np.random.default_rng(0)
    batch = dv.Profile.from_orders(rng.random((500, 60, 4)).argsort(), rng.integers(1, 10**9, 60))
    assert losses_of(rule, "clones", batch).max() == 0


@pytest.mark.parametrize(
    ("rule", "loss", "share"),
    [
        ("irv", 0.133, 0.133),
        ("copeland", 0.061, 0.128),
        ("black", 0.040, 0.051),
        ("minimax", 0.032, 0.109),
        ("schulze", 0.027, 0.090),
    ],
)
def test_participation_matches_independent_figures(rule, loss, share):
    found = losses_of(rule, "participation", dv.sample(candidates=7, voters=9, size=20_000))
    assert (found.mean(), (found > 1e-6).mean()) == pytest.approx((loss, share), rel=0.1)


def gain(p, q, ballot):
    return max(sum(q[b] - p[b] for b in range(len(p)) if ballot[b] <= rank) for rank in ballot)


def by_brute_force(axiom, rule, voters):
    """The loss of one election, given as a list of rank lists, with every edit counted afresh."""
    m = len(voters[0])

    def count(ballots):
        return rule(dv.Profile(ballots))

    p, found = count(voters), [0]
    for index, ballot in enumerate(voters):
        others = voters[:index] + voters[index + 1 :]
        if axiom == "participation" and others:
            found.append(gain(p, count(others), ballot))
        for report in map(list, permutations(range(m))) if axiom != "participation" else ():
            moved = [a for a in range(m) if report[a] != ballot[a]]
            is_swap = len(moved) == 2 and abs(ballot[moved[0]] - ballot[moved[1]]) == 1
            if not is_swap and axiom != "strategy_proofness_full":
                continue
            q = count([*others, report])
            if axiom.startswith("strategy_proofness"):
                found.append(gain(p, q, ballot))
            elif axiom == "monotonicity":
                found += [p[a] - q[a] for a in moved if report[a] < ballot[a]]
            elif axiom == "iia":
                pairs = (pair for pair in combinations(range(m), 2) if list(pair) != moved)
                found += [abs(p[a] * q[b] - p[b] * q[a]) for a, b in pairs]
    for size in range(1, len(voters)) if axiom == "reinforcement" else ():
        for group in combinations(range(len(voters)), size):
            parts = ([v for k, v in enumerate(voters) if (k in group) == side] for side in (0, 1))
            found.append((np.minimum(*map(count, parts)) - p).max())
    return max(found)


@pytest.mark.parametrize("axiom", [*list(KNOWN)[:5], "iia"])
def test_losses_match_brute_force(axiom):
    def erratic(profile):  # Breaks everything, by a different amount in each election.
        seed = dv.embed(profile, "weighted_tournament").ravel()
        return np.random.default_rng(seed).dirichlet(np.ones(4))

    rule, batch = dv.rule(erratic), dv.sample("urn", candidates=4, voters=5, size=4)
    for one in batch:
        expected = by_brute_force(axiom, rule, one.ranks.tolist())
        assert losses_of(rule, axiom, one.merged().flat())[0] == pytest.approx(expected)
        assert losses_of(rule, axiom, one.flat())[0] == pytest.approx(expected)


def test_participation_with_ties_matches_brute_force():
    batch = dv.sample(candidates=5, voters=8, size=150, short=0.4, ties=0.2)
    expected = [by_brute_force("participation", dv.rule("irv"), v) for v in batch.ranks.tolist()]
    assert losses_of("irv", "participation", batch).tolist() == expected
    assert max(expected) == 1


@pytest.mark.usefixtures("kernel_mode")
def test_the_smith_set_matches_its_definition():
    batch = rough_batch(5, 6, 100, seed=0)
    (cases,) = AXIOMS["smith"].cases(batch, Search())
    for election, ruled_out in zip(map(ballots_of, batch), cases.facts["ruled_out"], strict=True):
        smith = next(
            group
            for size in range(1, 6)
            for group in combinations(range(5), size)
            if all(
                definitions.margin(election, a, b) > 0
                for a in group
                for b in {*range(5)} - {*group}
            )
        )
        assert tuple(np.flatnonzero(~ruled_out)) == smith


@pytest.mark.parametrize("axiom", ["participation", "monotonicity"])
@pytest.mark.parametrize("embedding", [e for e in EMBEDDINGS.values() if e.additive])
def test_a_difference_equals_a_recount(axiom, embedding):
    batch = rough_batch(4, 80, 3, seed=0)
    for cases in AXIOMS[axiom].cases(batch, Search()):
        (edit,) = cases.edits
        rebuilt = edit.rebuild(batch, cases.election)
        assert edit.is_cheap_for(embedding, batch)
        assert rebuilt == dv.Profile(rebuilt.ranks, rebuilt.counts)
        assert np.array_equal(
            edit.embed(embedding, batch, cases.election), embedding(rebuilt).round(9)
        )


@pytest.mark.usefixtures("kernel_mode")
@pytest.mark.parametrize("axiom", ["monotonicity", "iia", "strategy_proofness_full"])
def test_the_recounts_that_irv_skips_change_nothing(axiom):
    recounted = dv.rule(dv.rule("irv").decide, batched=True)
    wider_gaps = dv.sample(candidates=4, voters=21, size=12, short=0.3, ties=0.3)
    linear = dv.sample(candidates=4, voters=8, size=40)
    for batch in (rough_batch(4, 6, 40, seed=1), linear, wider_gaps):
        quick, slow = (
            np.concatenate(
                [found[2] for found in violations(rule, [AXIOMS[axiom]], batch, Search())]
            )
            for rule in (dv.rule("irv"), recounted)
        )
        assert np.array_equal(quick, slow)
        assert slow.any()


def test_an_exhaustive_search_takes_every_split():
    batch = dv.Profile([[[0, 1], [1, 0], [0, 0]]], [9, 4, 2])
    parts = [
        tuple(counts)
        for cases in AXIOMS["reinforcement"].cases(batch, Search(exhaustive=True))
        for counts in cases.edits[0].elections.counts.tolist()
    ]
    assert len(parts) == len(set(parts)) == math.prod([10, 5, 3]) - 2


@pytest.mark.parametrize("name", AXIOMS)
def test_jax_computes_and_differentiates_the_same_violation(name):
    axiom, rng = AXIOMS[name], np.random.default_rng(0)
    batch = dv.sample("urn:alpha=0.5", candidates=4, voters=5, size=30)
    cases = next(axiom.cases(batch, Search()))
    sizes = [4, *(len(edit.rebuild(batch, cases.election).candidates) for edit in cases.edits)]
    lotteries = [rng.dirichlet(np.ones(m), len(cases)) for m in sizes]

    def total(lotteries, facts):
        return axiom.violation(*lotteries, **facts).sum()

    value, slopes = jax.jit(jax.value_and_grad(total))(lotteries, dict(cases.facts))
    assert value == pytest.approx(total(lotteries, cases.facts), abs=1e-3)
    assert 0 < jnp.abs(slopes[0]).sum() < np.inf
