"""A rule, an embedding and an axiom of your own, and then learning, tuning and auditing with them.

Run this file, or lend its three things to a command:

    deepvoting audit second_chance --axiom not_hated --plugin researcher.py
"""

import numpy as np

import deepvoting as dv


def second_chance(election):
    """The most first and second places."""
    points = dv.embed(election, "rank_frequency")[:, :2].sum(axis=1).round(9)
    return [
        name for name, best in zip(election.candidates, points == points.max(), strict=True) if best
    ]


def reach(election):
    """How many voters put a in position k or higher."""
    return dv.embed(election, "rank_frequency").cumsum(axis=1)


def cases(batch, search):
    lasts = dv.embed(batch, "rank_frequency")[..., -1]
    yield dv.Cases(np.arange(len(batch)), facts={"hated": lasts > batch.voters[:, None] / 3})


def violation(p, *, hated):
    return (p * hated).sum(axis=-1)


dv.register(dv.rule(second_chance))
dv.register(dv.embedding(reach, pairwise=False))
dv.register(dv.Axiom("not_hated", "no third of the voters rank the winner last", cases, violation))

if __name__ == "__main__":
    brief = {"candidates": 5, "voters": (5, 15), "culture": "impartial", "steps": 150}
    learned = dv.learn("second_chance", embedding="reach", **brief)
    tuned = dv.tune(learned, {"not_hated": 5.0}, **brief)

    rules = ["second_chance", learned, tuned]
    for name, findings in dv.audit(rules, axioms="not_hated", candidates=5).items():
        print(f"{name}: loss {findings['not_hated'].loss:.4f}")
    print(dv.preserves("second_chance", "weighted_tournament").reason)
