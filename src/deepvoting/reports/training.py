"""A learned rule's card in the terminal."""

from rich.console import Group

from deepvoting.learning.card import Card
from deepvoting.reports.terminal import plain, table


def card_report(card: Card) -> Group:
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
    title = f"{card.teacher}, learned from {card.embedding} by the {card.network} network"
    return Group(plain(title, "bold"), "", rows)
