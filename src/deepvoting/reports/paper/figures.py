"""The paper's figures. Its appendices' curves are further panels of Figures 2 and 3."""

from pathlib import Path

import numpy as np

from deepvoting.embeddings import rank_frequency, tournament, weighted_tournament
from deepvoting.experiments.paper import published
from deepvoting.experiments.results import Results
from deepvoting.profile import Profile
from deepvoting.reports.plots import figure

_EMBEDDINGS = (rank_frequency, weighted_tournament, tournament)
_BALLOTS = ["abcd", "abcd", "bcda", "cadb", "dbac"]


def embeddings(path: Path) -> None:
    profile = Profile.from_rankings(map(list, _BALLOTS))
    with figure(path, 10, 2.8) as sheet:
        ballots, *panels = sheet.subplots(1, 4)
        lines = "\n".join(" > ".join(ballot) for ballot in _BALLOTS)
        ballots.text(0.5, 0.5, lines, ha="center", va="center", family="monospace", linespacing=2)
        ballots.set_title("profile")
        ballots.set_axis_off()
        for axes, embedding in zip(panels, _EMBEDDINGS, strict=True):
            matrix = embedding(profile)
            axes.imshow(matrix, "Blues", vmax=1.6 * matrix.max())
            for (row, column), value in np.ndenumerate(matrix):
                axes.text(column, row, f"{value:g}", ha="center", va="center")
            axes.set_yticks(range(4), profile.candidates)
            positions = ["1st", "2nd", "3rd", "4th"]
            axes.set_xticks(range(4), profile.candidates if embedding.pairwise else positions)
            axes.set_title(embedding.name)


def training(results: Results, path: Path) -> None:
    curves, rules = _curves(results), list(published()["table2"])
    with figure(path, 11, 5.4) as sheet:
        *panels, spare = sheet.subplots(2, 4, sharey=True).flat
        for axes, rule in zip(panels, rules, strict=True):
            for embedding in _EMBEDDINGS:
                losses = curves.get((rule, embedding.name), {}).get("rule_loss", [])
                axes.plot(losses, lw=1, label=embedding.name)
            axes.set_title(rule, fontsize=10)
            axes.grid(alpha=0.3)
        spare.set_axis_off()
        spare.legend(*panels[0].get_legend_handles_labels(), loc="center")
        sheet.supxlabel("epoch", fontsize=10)
        sheet.supylabel("rule loss on the validation set", fontsize=10)


def retraining(results: Results, path: Path) -> None:
    curves = _curves(results)
    pairs = [(rule, name) for rule, row in published()["table5"].items() for name in row]
    with figure(path, 11, 6.6) as sheet:
        panels = list(sheet.subplots(3, 5, sharey=True).flat)
        for axes, pair in zip(panels, pairs, strict=False):
            axiom, rule = (
                np.array(curves.get(pair, {}).get(f"retraining_{name}_loss", []))
                for name in ("participation", "rule")
            )
            for label, losses in {
                "participation": axiom,
                "rule": rule,
                "sum": axiom + rule,
            }.items():
                axes.plot(losses, lw=1, label=label)
            axes.set_title(", ".join(pair), fontsize=9)
            axes.grid(alpha=0.3)
        for spare in panels[len(pairs) :]:
            spare.set_axis_off()
        panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center")
        sheet.supxlabel("epoch of retraining", fontsize=10)
        sheet.supylabel("loss on the validation set", fontsize=10)


def _curves(results: Results) -> dict[tuple[str, str], dict[str, list[float]]]:
    return {
        (cell.settings["rule"], cell.settings["embedding"]): result.outcome.curves
        for cell, result in results.finished
        if cell.task == "paper"
    }
