"""The default learned rules against their teachers, on fresh profiles."""

from itertools import product

import numpy as np

import deepvoting as dv
from benchmarks.harness import MODELS, REAL_BALLOTS, print_table
from benchmarks.training import TEACHERS, learn_seconds
from deepvoting.cultures import CULTURES
from deepvoting.learning.evaluation import rule_loss

LOSS_TARGETS = {"leximin": 0.001, "schulze": 0.004, "ranked_pairs": 0.008}
WINNER_TARGETS = {"schulze": 0.98, "ranked_pairs": 0.95}
VOTERS = [3, 4, 10, 29, 200, 10_000]
PROFILES = 1_000


def cultures():
    yield from (name for name in CULTURES if name != "empirical")
    yield from ["impartial:short=0.8", "plackett_luce:short=0.5,ties=0.2"]
    if REAL_BALLOTS.exists():
        yield f"empirical:files={REAL_BALLOTS / 'san_francisco_2011_mayor.toi'}"


def right_winners(model, batch):
    return model.teacher(batch)[np.arange(len(batch)), model(batch).argmax(axis=1)] > 0


def worst_cells(models, cells):
    """For each model, its lowest share of right winners in any cell, and that cell."""
    worst = dict.fromkeys(models, (2.0, ""))
    for seed, (culture, m, n) in enumerate(cells):
        batch = dv.sample(culture, candidates=m, voters=n, size=PROFILES, seed=seed)
        for name, model in models.items():
            share = right_winners(model, batch).mean()
            where = f" ({culture.partition(':files')[0]}, m={m}, n={n:,})" if share < 1 else ""
            worst[name] = min(worst[name], (share, where))
    return worst


def rows(models, batch):
    worst = worst_cells(models, product(cultures(), range(3, 13), VOTERS))
    larger = worst_cells(models, [("impartial", 30, 100)])
    for name, model in models.items():
        loss, (share, where) = rule_loss(model(batch), model.teacher(batch)), worst[name]
        most, least = LOSS_TARGETS.get(name, 0.0002), WINNER_TARGETS.get(name, 0.99)
        yield (
            name,
            f"{loss:.1e}",
            f"{most:g}" + ("" if loss <= most else " MISSED"),
            f"{share:.1%}{where}",
            f"{least:.0%}" + ("" if share >= least else " MISSED"),
            f"{larger[name][0]:.1%}",
        )


def run():
    for name in TEACHERS:
        if not (MODELS / f"{name}.safetensors").exists():
            learn_seconds(name)
    models = {name: dv.rule(MODELS / f"{name}.safetensors") for name in TEACHERS}
    batch = dv.sample("impartial", candidates=7, voters=29, size=50_000, seed=2027)
    headings = ["teacher", "rule loss", "target", "right winner, worst cell", "target", "at m=30"]
    print_table("Learned rules", headings, rows(models, batch))

    batch = batch[(dv.rule("schulze")(batch) != dv.rule("minimax")(batch)).any(axis=1)]
    guess = models["schulze"](batch)
    gaps = [abs(guess - dv.rule(name)(batch)).sum(axis=1) for name in ("schulze", "minimax")]
    print(
        f"\nOf the {len(batch):,} profiles where Schulze and Minimax differ, the learned Schulze "
        f"is nearer to Schulze on {(gaps[0] < gaps[1]).mean():.1%} (target 80%)."
    )
