"""The `deepvoting` command."""

import io
import sys
from typing import Annotated, NoReturn

import typer

from deepvoting.cli import audit, convert, learn, listing, recommend, sample, tally, tune
from deepvoting.errors import DeepVotingError
from deepvoting.reports.terminal import printable

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("tally")(tally.run)
app.command("learn")(learn.run)
app.command("audit")(audit.run)
app.command("tune")(tune.run)
app.add_typer(recommend.app, name="recommend")
app.command("sample")(sample.run)
app.command("convert")(convert.run)
app.command("list")(listing.run)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Count ranked ballots, and learn voting rules as small neural networks."""
    if version:
        from importlib import metadata

        print(f"deepvoting {metadata.version('deepvoting')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: list[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may be past what the terminal encodes.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(arguments, prog_name="deepvoting", standalone_mode=False))
    except DeepVotingError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(f"{error.format_message()} See --help.")


def _refuse(cause: str) -> NoReturn:
    print(f"error: {printable(cause)}", file=sys.stderr)
    sys.exit(BAD_INPUT)
