"""Every feature through Python and the command line, at three sizes and in odd shapes."""

import shlex
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import numpy as np

import deepvoting as dv
from benchmarks import judgments, recommending
from benchmarks.harness import COMMAND, call, peer, print_table, ratio, seconds_and_megabytes
from benchmarks.ratings import made_up
from benchmarks.reading import write_record
from benchmarks.timing import peak_megabytes, random_orders
from benchmarks.training import PAPERS_STEPS
from deepvoting.kernels import Kernel
from deepvoting.rules import BASIC_RULES

# A first run shorter than this is repeated, to leave out loading and compiling.
WARM_UP_SECONDS = 15


class Job(NamedTuple):
    feature: str
    size: str
    code: str
    commands: tuple[str, ...] = ()
    rival: Callable[[], tuple[str, float]] | None = None


# From a label to the candidates, the voters and how rough their ballots are.
ELECTIONS = {
    "7 candidates, 100 voters": (7, 100, {}),
    "10 candidates, 10,000 voters": (10, 10_000, {}),
    "10 candidates, 100,000 voters": (10, 100_000, {}),
    "3 candidates, 10,000 voters": (3, 10_000, {}),
    "200 candidates, 100 voters": (200, 100, {}),
    "7 candidates, 2 voters": (7, 2, {}),
    "20 candidates, 10,000 voters, mostly short": (20, 10_000, {"short": 0.95}),
    "10 candidates, 10,000 voters, many ties": (10, 10_000, {"ties": 0.6}),
}


def counting(folder):
    for number, (size, (m, n, rough)) in enumerate(ELECTIONS.items()):
        path = str(folder / f"{number}.toi")
        dv.write_ballots(dv.sample(candidates=m, voters=n, seed=1, **rough), path)
        rival = partial(pref_voting, "files", "seconds", "tally", path)
        yield Job("tally", size, f"dv.tally(dv.read_ballots({path!r}))", (f"tally {path}",), rival)
        if number in (0, 1, 2, 4):
            code = f"dv.rule('showup')(dv.read_ballots({path!r}))"
            yield Job("a learned rule", size, code, (f"tally {path} -r showup",))
        if number in (0, 1, 2):
            code = f"dv.write_ballots(dv.read_ballots({path!r}), {path + '.abif'!r})"
            rival = partial(pref_voting, "files", "seconds", "convert", path)
            yield Job("convert", size, code, (f"convert {path} {path}.abif",), rival)
        if number in (0, 1, 4, 7):
            code = f"dv.tally(dv.read_election({path!r}), ['irv']).save_html({path + '.html'!r})"
            yield Job("a page", size, code, (f"tally {path} -r irv --html {path}.html",))
    for voters in (1_000, 100_000, 1_000_000):
        write_record(path := folder / f"{voters}.csv", voters)
        code = f"dv.rule('irv')(dv.read_ballots('{path}'))"
        yield Job("a CSV of ballots", f"{voters:,} voters", code, (f"tally {path} -r irv",))


def batches(folder):
    names = [rule.name for rule in BASIC_RULES[:8]]
    for size, m, n in [(100, 7, 29), (10**4, 7, 29), (10**5, 7, 29), (10**4, 3, 2), (20, 200, 29)]:
        np.save(path := folder / "orders.npy", random_orders(size, n, m))
        code = f"b = dv.Profile.from_orders(np.load('{path}')); [dv.rule(r)(b) for r in {names}]"

        def rival(size=size, m=m, n=n):
            name, seconds = peer("counting", "fastest", names, 1 if m > 50 else 100, n, m)
            return name, seconds * size

        yield Job("eight rules on a batch", f"{size:,} of m={m}, n={n}", code, (), rival)
    for m, n in [(7, 100), (7, 10_000), (7, 100_000), (200, 100)]:
        code = f"dv.sample('mallows', candidates={m}, voters={n})"
        command = f"sample mallows --candidates {m} --voters {n} --out {folder}/sample.soc"

        def rival(m=m, n=n):
            return "prefsampling", peer("sampling", "seconds", "mallows", 2, m, [0.8]) / 2 * n

        yield Job("sample", f"m={m}, n={n:,}", code, (command,), rival)


def rankings(folder):
    for models, tasks in [(20, 10), (200, 50), (200, 500)]:
        rows = (
            f"model {number}," + ",".join(f"{score:.4f}" for score in scores)
            for number, scores in enumerate(np.random.default_rng(1).random((models, tasks)))
        )
        header = ",".join(["model", *(f"task {number}" for number in range(tasks))])
        (path := folder / "scores.csv").write_text("\n".join([header, *rows]))
        code = f"dv.rank(dv.Profile.from_scores('{path}', 'rows'), 'schulze')"
        command = f"tally {path} --scores --candidates rows -r schulze --ranking"
        rival = partial(pref_voting, "ranking", "ranking_seconds", "schulze", tasks, models)
        yield Job("a ranking", f"{models} models, {tasks} tasks", code, (command,), rival)


def research(folder):
    for size, m, n in [(100, 7, 29), (1_000, 7, 29), (10_000, 7, 29), (1_000, 3, 2), (20, 200, 29)]:
        sizes = {"candidates": m, "voters": n, "size": size}
        code = f"dv.audit('schulze', axioms='participation', **{sizes})"
        command = "audit schulze -a participation " + " ".join(
            f"--{k} {v}" for k, v in sizes.items()
        )

        def rival(size=size):
            return "pref_voting", size * peer("auditing", "seconds", "schulze", "participation")

        yield Job("audit", f"{size:,} of m={m}, n={n}", code, (command,), rival if m == 7 else None)
    for voters in (2, 4, 6):
        code = f"dv.preserves('coombs', 'subset_plurality', candidates=4, voters={voters})"
        command = f"preserve coombs subset_plurality --candidates 4 --voters {voters}"
        yield Job("preserve", f"up to 4 candidates, {voters} voters", code, (command,))
    for cells in (4, 40, 400):
        grid = f'task = "audit"\nrule = "irv"\naxiom = "participation"\nseed = {[*range(cells)]}'
        (path := folder / f"{cells}.toml").write_text(grid)
        code = f"dv.run_study('{path}', mkdtemp(dir='{folder}'), progress=False)"
        yield Job("a study", f"{cells} audits", code, (f"run {path} --out {path}.out",))


def training(folder):
    """Time is linear in the steps. The benchmark `tuning` has the default tuning, of 3,000."""
    for steps in (60, 600, 6_000):
        code = f"dv.learn('schulze', steps={steps}, progress=False)"
        command = f"learn schulze --steps {steps} --out {folder}/model"

        def rival():
            return "the paper in PyTorch", PAPERS_STEPS * peer("training", "step_seconds")

        yield Job("learn", f"{steps:,} steps", code, (command,), rival if steps == 6_000 else None)
    for steps in (30, 300):
        code = f"dv.tune('schulze', 'participation', steps={steps}, progress=False)"
        command = f"tune schulze -a participation --steps {steps} --out {folder}/model"
        yield Job("tune", f"{steps:,} steps", code, (command,))


def panels(folder):
    for issues, judges in [(9, 3), (30, 15), (300, 15), (30, 2)]:
        agenda = judgments.random_agenda(issues, judges, seed=1)
        path = judgments.write_scenario(folder / "panel.jagg", *agenda)
        code = f"dv.judgments.aggregate(dv.judgments.read_panel('{path}'), 'kemeny')"

        def rival(path=path):
            times = judgments.jaggpy(path, "kemeny", 20)
            return ("jaggpy", sum(times[:2])) if times else ("jaggpy, stopped", 20)

        size = f"{issues} issues, {judges} judges"
        yield Job("judge", size, code, (f"judge {path} -r kemeny",), rival)
    for people in (100, 1_000, 10_000):
        wishes = (np.random.default_rng(k).choice(people, 10, replace=False) for k in range(people))
        rows = (",".join(map(str, [f"person {k}", k, *each])) for k, each in enumerate(wishes))
        header = ",".join(["person", "own", *(f"choice {k + 1}" for k in range(10))])
        (path := folder / "market.csv").write_text("\n".join([header, *rows]))
        code = f"dv.allocation.allocate(dv.allocation.read_market('{path}'))"
        yield Job("allocate", f"{people:,} people", code, (f"allocate {path}",))


def shops(folder):
    for users, items, ratings in [(200, 300, 5_000), (2_000, 2_000, 10**5), (20_000, 4_000, 10**6)]:
        table, path = made_up(users, items, ratings)[0].astype(int), folder / "ratings.csv"
        np.savetxt(path, table, "%d", ",", header="user,item,rating", comments="")
        np.save(folder / "ratings.npy", table)

        def rival():
            job = "peers.recommending", "listing", "item", f"{folder}/ratings.npy"
            return "LensKit", sum(call(recommending.PEER_PYTHON, *job)[:2])

        for method in ("item", "auto"):
            code = f"dv.recommend.fit('{path}', '{method}').top()"
            fit = f"recommend fit {path} --method {method} --out {folder}/shop"
            commands, size = (fit, f"recommend top {folder}/shop"), f"{len(table):,} ratings"
            yield Job(
                f"recommend, {method}", size, code, commands, rival if method == "item" else None
            )


def pref_voting(*job):
    return "pref_voting", peer(*job)


def timed(code):
    """Seconds and peak megabytes. It runs in a process of its own."""

    def once():
        start = time.perf_counter()
        exec(code, {"dv": dv, "np": np, "mkdtemp": mkdtemp})
        return time.perf_counter() - start

    Kernel.interpreter_budget = -1  # As in a long session, which is how the peers are timed.
    times = [once()]
    while len(times) < 4 and sum(times) < WARM_UP_SECONDS / len(times) ** 2:
        times.append(once())
    return min(times), peak_megabytes()


def rows(jobs):
    for job in jobs:
        ours, peak = call(sys.executable, "everything", "timed", job.code)
        costs = [seconds_and_megabytes(COMMAND, *shlex.split(each)) for each in job.commands]
        whole = (
            [f"{sum(c[0] for c in costs):.2f}", f"{max(c[1] for c in costs):,.0f}"]
            if costs
            else ["", ""]
        )
        name, theirs = job.rival() if job.rival else ("", 0)
        against = [f"{theirs:.3g} ({name})", ratio(theirs, ours, 2)[0]] if name else ["", ""]
        yield job.feature, job.size, f"{ours:.3g}", f"{peak:,.0f}", *whole, *against


def run(groups=(counting, batches, rankings, research, panels, shops, training)):
    headings = ["feature", "size", "Python", "MB", "command", "MB", "fastest peer", "speed-up"]
    with TemporaryDirectory() as folder:
        jobs = (job for group in groups for job in group(Path(folder)))
        print_table("Everything, in seconds", headings, rows(jobs))
        print(f"\n`deepvoting --help` takes {seconds_and_megabytes(COMMAND, '--help')[0]:.2f} s.")
