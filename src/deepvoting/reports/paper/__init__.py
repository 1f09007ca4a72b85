"""The reproduction's report: the paper's tables beside ours, and its figures, in Markdown."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from deepvoting.experiments.results import Results
from deepvoting.files import write_atomically
from deepvoting.reports.paper import figures
from deepvoting.reports.paper.tables import Tables

# No text of a user's reaches this template, and Markdown has no escaping of HTML's kind.
_TEMPLATES = Environment(
    loader=PackageLoader("deepvoting.reports"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def write_report(results: Results, folder: Path, quick: bool) -> None:
    figures.embeddings(folder / "figure1.png")
    figures.training(results, folder / "figure2.png")
    figures.retraining(results, folder / "figure3.png")
    report = _TEMPLATES.get_template("paper.md").render(
        tables=Tables(results), quick=quick, failed=results.failed
    )
    write_atomically(folder / "report.md", report.encode())
