"""A tally in the terminal."""

from rich.console import Group

from deepvoting.reports.terminal import counted, plain, table
from deepvoting.tallying import Outcome, Tally

_WORTH_SHOWING = 0.005


def tally_report(tally: Tally, source: str) -> Group:
    size = f"{counted(tally.voters, 'voter')}, {counted(len(tally.candidates), 'candidate')}"
    if tally.blank:
        size += f", {counted(tally.blank, 'blank ballot')}"
    has_draw = any(outcome.drawn for outcome in tally.results.values())
    rows = table("rule", "winner", *(["drawn"] if has_draw else []))
    for name, outcome in tally.results.items():
        drawn = [plain(outcome.drawn or "")] if has_draw else []
        rows.add_row(plain(name), plain(_winners(outcome)), *drawn)

    champion = tally.condorcet_winner
    remarks = [
        f"Condorcet winner: {champion} (beats every rival head to head)"
        if champion
        else "No Condorcet winner: nobody beats every rival head to head."
    ]
    for name, outcome in tally.results.items():
        if outcome.teacher:
            verb = "agrees with" if outcome.agrees_with_teacher else "DISAGREES with"
            remarks.append(f"{name} {verb} its teacher, {outcome.teacher}.")
    if not has_draw and any(outcome.is_split for outcome in tally.results.values()):
        remarks.append("Where a lottery is split, --draw SEED draws one winner.")
    return Group(plain(f"{source}: {size}", "bold"), "", rows, "", *map(plain, remarks))


def _winners(outcome: Outcome) -> str:
    if not outcome.is_split:
        return outcome.winners[0]
    likeliest_first = sorted(outcome.lottery.items(), key=lambda item: -round(item[1], 3))
    return ", ".join(
        f"{name} ({chance:.1%})"
        for name, chance in likeliest_first
        if chance >= _WORTH_SHOWING or name in outcome.winners
    )
