"""A learned rule's card in the terminal."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from deepvoting.learning.card import Card
from deepvoting.reports.terminal import number, plain, table

if TYPE_CHECKING:
    from deepvoting.learning.sweep import Sweep


def card_report(card: Card) -> Group:
    title = f"{card.teacher}, learned from {card.embedding} by the {card.network} network"
    return Group(plain(title, "bold"), *(_regrets(card) if card.regrets else ["", _scores(card)]))


def _regrets(card: Card) -> list[RenderableType]:
    rows = table("rule", "regret", "right winner", numbers=("regret", "right winner"))
    for each in sorted(card.regrets, key=lambda each: each.regret):
        style = "bold" if each is card.regrets[0] else ""
        rows.add_row(
            plain(each.rule), f"{each.regret:.3%}", f"{each.right_winner:.2%}", style=style
        )
    meaning = "Regret: how much farther from the voters the winner is than the best candidate."
    return [plain(card.regrets_on), "", rows, "", meaning]


def _scores(card: Card) -> RenderableType:
    numbers = ("m", "n", "profiles", "rule loss", "right winner")
    rows = table("fresh profiles from", *numbers, numbers=numbers)
    for score in card.scores:
        rows.add_row(
            plain(score.culture),
            str(score.candidates),
            f"{score.voters:,}",
            f"{score.profiles:,}",
            f"{score.rule_loss:.6f}",
            f"{score.right_winner:.2%}",
        )
    return rows


def tuning_report(card: Card) -> Group:
    """Before and after the latest tuning, over all axioms, so that what got worse shows too."""
    tuning = card.tunings[-1]
    before, after = tuning.before, tuning.after
    rows = table("mean loss", "before", "after", "", numbers=("before", "after"))
    rows.add_row(
        plain(f"rule loss to {card.teacher}"), number(before.rule_loss), number(after.rule_loss)
    )
    for axiom, old in before.axiom_losses.items():
        new = after.axiom_losses[axiom]
        remarks = [f"tuned, weight {tuning.weights[axiom]:.3g}"] if axiom in tuning.weights else []
        remarks += ["kept"] if axiom in card.keeps else []
        remarks += ["worse"] if new > 1.05 * old + 1e-6 else []
        rows.add_row(plain(axiom), number(old), number(new), ", ".join(remarks))
    return Group(plain(tuning.tested_on, "bold"), "", rows)


def sweep_report(sweep: Sweep) -> Group:
    numbers = ("rule loss", f"{' + '.join(sweep.axioms)} loss")
    rows = table("rule", *numbers, numbers=numbers)
    for points in (sweep.tuned, sweep.mixtures, sweep.exact):
        for label, point in points.items():
            rows.add_row(plain(label), *map(number, point))
        rows.add_section()
    return Group(plain(sweep.tested_on, "bold"), "", rows)
