"""What the paper left open: IRV, Kemeny and welfare, each learned with the defaults."""

import numpy as np

import deepvoting as dv
from benchmarks.harness import MODELS, print_table
from benchmarks.timing import best_seconds
from benchmarks.training import learn_seconds
from deepvoting.experiments.outcomes import Trial
from deepvoting.learning.evaluation import agreement_on


def model(teacher):
    if not (path := MODELS / f"{teacher}.safetensors").exists():
        learn_seconds(teacher)
    return dv.rule(path)


def fresh(m, n, size):
    return dv.sample("impartial", candidates=m, voters=n, size=size, seed=2027)


def irv():
    learned = model("irv")
    for m, n, target in [(7, 29, "loss 0.001"), (11, 44, "99%"), (30, 1_000, "")]:
        loss, right = agreement_on(
            fresh(m, n, 20_000 if m < 30 else 1_000), learned, learned.teacher
        )
        yield m, f"{n:,}", f"{loss:.1e}", f"{right:.2%}", target


def irv_floor(batches=4_000):
    """The least rule loss of a guess at IRV from the tournament, with m=7 and n=29.

    Each of the 2**21 tournaments guesses its commonest winner. On the profiles that it counted,
    that table does better than any rule can expect to, which bounds the floor from below.
    """

    def cases(batch):
        wins = dv.embed(batch, "tournament")[:, *np.triu_indices(7, 1)]
        return (wins @ 2.0 ** np.arange(21)).astype(int), dv.rule("irv")(batch).argmax(axis=1)

    counts = np.zeros((2**21, 7), np.int32)
    for seed in range(batches):
        np.add.at(counts, cases(dv.sample(candidates=7, voters=29, size=50_000, seed=seed)), 1)
    yield f"the {counts.sum():,} that it counted", counts.max(axis=1).sum() / counts.sum()
    tests = {"fresh": fresh(7, 29, 500_000), "Table 2's": Trial(profiles=10_000).batch(seed=0)}
    for label, batch in tests.items():
        tournaments, winners = cases(batch)
        yield f"{label} {len(batch):,}", np.mean(counts[tournaments].argmax(axis=1) == winners)


def monotonicity():
    batch = dv.sample("impartial", candidates=7, voters=(8, 13), size=5_000, seed=2027)
    tuned = {
        f"weight {weight}": dv.tune(
            model("irv"), {"monotonicity": weight}, candidates=7, steps=500, progress=False
        )
        for weight in (0.3, 1, 3)
    }
    for label, rule in ({"irv": dv.rule("irv")} | tuned).items():
        loss, right = agreement_on(batch, rule, dv.rule("irv"))
        finding = dv.audit(rule, batch, axioms="monotonicity")["monotonicity"]
        yield label, f"{loss:.4f}", f"{right:.1%}", f"{finding.loss:.4f}"


def kemeny():
    learned, exact, guess = model("kemeny"), dv.rule("kemeny"), dv.rule("ranked_pairs")
    for m, size in [(7, 20_000), (12, 5_000), (16, 2_000), (20, 200)]:
        batch = fresh(m, 29, size)
        right = [f"{agreement_on(batch, rule, exact)[1]:.1%}" for rule in (learned, guess)]
        # A slice is a new profile, so that no run finds the embedding already made.
        seconds = [best_seconds(lambda r=r, b=batch: r(b[:]), 1) for r in (learned, exact)]
        yield m, f"{size:,}", *right, *(f"{each / size * 1e6:,.0f}" for each in seconds)


def welfare():
    for goal in ("welfare", "welfare:worst_off"):
        learned, *exact = model(goal).card.regrets
        best = min(exact, key=lambda each: each.regret)
        yield (
            f"`{goal}`",
            f"{learned.regret:.3%}",
            f"{best.regret:.3%} ({best.rule})",
            f"{learned.right_winner:.1%}",
            f"{max(each.right_winner for each in exact):.1%}",
        )


def run():
    print_table("Learned IRV", ["m", "n", "rule loss", "right winner", "target"], irv())
    losses = ((label, f"{2 / 7 * (1 - right):.4f}") for label, right in irv_floor())
    print_table("The best guess at IRV from the tournament", ["profiles", "rule loss"], losses)
    headings = ["rule", "rule loss", "same winner as IRV", "monotonicity loss"]
    print_table("Learned IRV, tuned for monotonicity", headings, monotonicity())
    headings = ["m", "profiles", "right winner", "Ranked Pairs", "learned, µs", "exact, µs"]
    print_table("Learned Kemeny", headings, kemeny())
    headings = ["goal", "regret", "best exact rule", "right winner", "best exact rule"]
    print_table("Welfare", headings, welfare())
