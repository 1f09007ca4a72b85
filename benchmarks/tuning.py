"""A default `tune` for participation, against mixing the teacher with Borda."""

import deepvoting as dv
from benchmarks.harness import COMMAND, MODELS, print_table, process_seconds, ratio
from deepvoting.learning.evaluation import rule_loss
from deepvoting.rules.lotteries import blend

TEACHERS = ["copeland", "schulze", "minimax", "irv", "black", "ranked_pairs"]


def participation(rule, batch):
    return dv.audit(rule, batch, axioms="participation")["participation"].loss


def comparison(tuned):
    batch = dv.sample("impartial", candidates=7, voters=(8, 13), size=30_000, seed=2027)
    teacher, borda = tuned.teacher, dv.rule("borda")
    share = rule_loss(tuned(batch), teacher(batch)) / rule_loss(borda(batch), teacher(batch))
    rules = teacher, blend(teacher, borda, share), tuned
    before, mixed, after = (participation(rule, batch) for rule in rules)
    spent = f"{share:.2f}" + ("" if 0.25 <= share <= 0.5 else " OUTSIDE")
    return spent, f"{before:.4f}", f"{mixed:.4f}", f"{after:.4f}", *ratio(mixed, after, 2)


def rows():
    MODELS.mkdir(parents=True, exist_ok=True)
    for name in TEACHERS:
        model = MODELS / f"tuned_{name}.safetensors"
        seconds = process_seconds(COMMAND, "tune", name, "--axiom", "participation", "--out", model)
        yield name, *comparison(dv.rule(model)), f"{seconds:.0f}"


def run():
    headings = ["teacher", "share of the way to Borda", "teacher's loss", "mixture's", "tuned"]
    headings += ["lower by", "target", "seconds"]
    print_table("Participation loss after a default tune, m=7, n=8..13", headings, rows())
