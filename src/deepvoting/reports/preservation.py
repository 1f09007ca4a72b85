"""The answer to whether an embedding preserves a rule, in words."""

from rich.console import Group, RenderableType

from deepvoting.axioms.base import Story
from deepvoting.ballots import ballot_text
from deepvoting.experiments.preservation import Preservation
from deepvoting.reports.terminal import counted, plain, table

VERDICTS = {True: "yes", False: "no", None: "unknown"}


def preservation_report(answer: Preservation) -> Group:
    parts: list[RenderableType] = [plain(f"{VERDICTS[answer.preserved]}: {answer.reason}.")]
    if answer.witness and answer.lotteries:
        rows, story = table("ballots", "outcome"), Story(answer.witness, answer.lotteries, {})
        for index, one in enumerate(answer.witness):
            ballots = zip(one.counts, one.rankings(), strict=True)
            lines = (f"{count} × {ballot_text(tiers)}" for count, tiers in ballots)
            rows.add_row("\n".join(lines), story.result(index), end_section=True)
        parts += ["", rows]
    elif answer.searched:
        parts.append("It went through every profile of")
        parts += [
            f"  {m} candidates and up to {counted(n, 'voter')}" for m, n in answer.searched.items()
        ]
    return Group(*parts)
