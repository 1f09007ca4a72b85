"""The same work on a GPU and on the processor beside it. Without a GPU there is nothing to do."""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import deepvoting as dv
from benchmarks.harness import call, print_table
from benchmarks.timing import best_seconds

RECIPE = "task = 'paper'\nembedding = 'weighted_tournament'\nepochs = 100"


def learning(teacher):
    seconds, rule = timed(lambda: dv.learn(teacher, progress=False))
    batch = dv.sample("impartial", candidates=7, voters=29, size=20_000, seed=2027)
    return seconds, abs(rule(batch) - rule.teacher(batch)).mean()


def tuning(teacher):
    seconds, rule = timed(lambda: dv.tune(teacher, "participation", progress=False))
    batch = dv.sample("impartial", candidates=7, voters=(8, 13), size=10_000, seed=2027)
    return seconds, dv.audit(rule, batch, axioms="participation")["participation"].loss


def counting(name):
    batch = dv.sample("impartial", candidates=7, voters=29, size=100_000, seed=2027)
    rule = dv.rule(name)
    return best_seconds(lambda: rule(batch), 1), abs(rule(batch) - dv.rule("black")(batch)).mean()


def recipe(teacher):
    with TemporaryDirectory() as folder:
        (study := Path(folder, "study.toml")).write_text(f"{RECIPE}\nrule = '{teacher}'")
        seconds, results = timed(lambda: dv.run_study(study, folder, progress=False))
    return seconds, next(row["value"] for row in results.rows if row["measure"] == "rule_loss")


JOBS = {
    "`learn schulze`": ("learning", "schulze"),
    "`learn irv`": ("learning", "irv"),
    "`tune copeland`, for participation": ("tuning", "copeland"),
    "100 epochs of the paper's recipe": ("recipe", "schulze"),
    "`showup` on 100,000 elections": ("counting", "showup"),
}


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def on_platform(platform, job, name):
    os.environ["JAX_PLATFORMS"] = platform  # Before JAX is imported.
    return globals()[job](name)


def gpu_name():
    import jax

    return jax.devices()[0].device_kind if jax.default_backend() == "gpu" else None


def rows():
    for label, job in JOBS.items():
        pairs = [call(sys.executable, "gpu", "on_platform", each, *job) for each in ("cpu", "cuda")]
        seconds, losses = zip(*pairs, strict=True)
        yield label, *(f"{each:.1f}" for each in seconds), *(f"{each:.1e}" for each in losses)


def run():
    if not (name := call(sys.executable, "gpu", "gpu_name")):
        print("\nJAX has no GPU here.")
        return
    print_table(name, ["work", "CPU, s", "GPU, s", "CPU, loss", "GPU, loss"], rows())
