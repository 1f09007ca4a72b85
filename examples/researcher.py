"""A rule, an embedding and an axiom of your own, and then learning, tuning and auditing with them.

Run this file, or lend its three things to a command:

    deepvoting audit second_chance --axiom not_hated --plugin researcher.py
"""

import numpy as np

import deepvoting as dv


def second_chance(batch):
    """The most first and second places."""
    points = dv.embed(batch, "rank_frequency")[..., :2].sum(axis=-1).round(9)
    wins = points == points.max(axis=-1, keepdims=True)
    return wins / wins.sum(axis=-1, keepdims=True)


def reach(batch):
    """How many voters put a in position k or higher."""
    return dv.embed(batch, "rank_frequency").cumsum(axis=-1)


def cases(batch, search):
    lasts = dv.embed(batch, "rank_frequency")[..., -1]
    yield dv.Cases(np.arange(len(batch)), facts={"hated": lasts > batch.voters[:, None] / 3})


def violation(p, *, hated):
    return (p * hated).sum(axis=-1)


# Without `batched`, a function gets one election at a time: simpler, and slower.
dv.register(dv.rule(second_chance, batched=True))
dv.register(dv.embedding(reach, pairwise=False, batched=True))
dv.register(dv.Axiom("not_hated", "no third of the voters rank the winner last", cases, violation))

if __name__ == "__main__":
    brief = {"candidates": 5, "voters": (5, 15), "culture": "impartial", "steps": 100}
    learned = dv.learn("second_chance", embedding="reach", **brief)
    tuned = dv.tune(learned, {"not_hated": 5.0}, **brief)

    rules = ["second_chance", learned, tuned]
    for name, findings in dv.audit(rules, axioms="not_hated", candidates=5).items():
        print(f"{name}: loss {findings['not_hated'].loss:.4f}")
    print(
        "Does the weighted tournament preserve it?",
        dv.preserves(rules[0], "weighted_tournament").preserved,
    )
