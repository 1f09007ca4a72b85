"""Training against eager PyTorch. Leaves the default models in build/models."""

import sys
import time

from benchmarks.harness import COMMAND, MODELS, call, peer, print_table, process_seconds, ratio
from benchmarks.timing import keep_to_one_core

TEACHERS = [
    "plurality",
    "borda",
    "copeland",
    "minimax",
    "black",
    "leximin",
    "schulze",
    "ranked_pairs",
]
PAPERS_STEPS = 1_500_000


def step_seconds(steps=2_000):
    """A step of the paper's recipe (batch 32, L1 loss, Adam) through our training loop."""
    keep_to_one_core()  # Before JAX starts its threads.
    import jax
    import numpy as np

    from deepvoting.learning.mlp import Mlp
    from deepvoting.learning.schedules import Schedule
    from deepvoting.learning.training import train

    rng = np.random.default_rng(0)
    inputs = rng.random((steps, 32, 49), np.float32)
    targets = np.eye(7, dtype=np.float32)[rng.integers(7, size=(steps, 32))]

    class FixedData:
        def fresh(self, steps, network):
            return inputs, targets

        def revised(self, fresh, last, details):
            return fresh

    def l1(network, batch, done):
        return abs(jax.nn.softmax(network(batch[0])) - batch[1]).mean(), None

    ends = []
    network = Mlp(candidates=7, pairwise=True, rng=rng)
    schedule = Schedule(4 * steps, 1e-3, steps, unroll=2)
    train(network, l1, FixedData(), schedule, lambda *_: ends.append(time.perf_counter()))
    return min(np.diff(ends)) / steps


def learn_seconds(teacher):
    MODELS.mkdir(parents=True, exist_ok=True)
    return process_seconds(COMMAND, "learn", teacher, "--out", MODELS / f"{teacher}.safetensors")


def rows():
    theirs, ours = (
        peer("training", "step_seconds"),
        call(sys.executable, "training", "step_seconds"),
    )
    step = "a step of the paper's MLP, one core"
    yield step, f"{theirs * 1e6:.0f} µs", f"{ours * 1e6:.0f} µs", *ratio(theirs, ours, 5)
    paper = theirs * PAPERS_STEPS
    for teacher in TEACHERS:
        ours = learn_seconds(teacher)
        yield f"`learn {teacher}`", f"{paper:.0f} s", f"{ours:.1f} s", *ratio(paper, ours, 20)


def run():
    print_table("Training", ["work", "eager PyTorch", "deepvoting", "speed-up", "target"], rows())
