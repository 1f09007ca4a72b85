"""The `deepvoting` command. A subcommand is imported only when it is run, so help is at once."""

import io
import os
import sys
from pkgutil import resolve_name
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from deepvoting.errors import DeepVotingError, printable, unknown

BAD_INPUT = 2

# From a command to where it is in this package, and what it is for.
COMMANDS = {
    "tally": ("tally:run", "Count an election, or rank a table of scores."),
    "learn": ("learn:run", "Train a network to be a voting rule."),
    "audit": ("audit:run", "Measure how often rules break axioms."),
    "tune": ("tune:run", "Train a rule to break axioms less."),
    "preserve": ("preserve:run", "Ask whether an embedding holds all that a rule needs."),
    "run": ("studies:run", "Run a grid of trainings or audits."),
    "reproduce": ("studies:reproduce", "Rerun the DeepVoting paper."),
    "judge": ("judge:run", "Aggregate a panel's yes/no judgments."),
    "allocate": ("allocate:run", "Give items to people by their rankings."),
    "recommend": ("recommend:app", "Recommend items from ratings or purchases."),
    "sample": ("sample:run", "Draw a random election."),
    "convert": ("convert:run", "Write a ballot file in another format."),
    "list": ("listing:run", "Show the rules, embeddings, cultures and axioms."),
}

_STYLE: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


class _Commands(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            raise unknown("command", cmd_name, COMMANDS)
        found = resolve_name(f"{__name__}.{COMMANDS[cmd_name][0]}")
        if isinstance(found, typer.Typer):
            return typer.main.get_group(found)
        alone = typer.Typer(**_STYLE)
        alone.command(cmd_name)(found)
        return typer.main.get_command(alone)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


app = typer.Typer(cls=_Commands, **_STYLE)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Collective decisions: count ballots, learn and audit voting rules, judge and recommend."""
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
        status = app(arguments, prog_name="deepvoting", standalone_mode=False)
        sys.stdout.flush()
    except DeepVotingError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(f"{error.format_message()} See --help.")
    except MemoryError:
        _refuse("there is not enough memory for this; try a smaller input")
    except OSError as error:  # Files name their own errors, so this is mostly standard output's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would flush again.
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _refuse(f"cannot write {error.filename or 'the output'}: {error.strerror or error}")
    sys.exit(status)


def _refuse(cause: str) -> NoReturn:
    print(f"error: {printable(cause)}", file=sys.stderr)
    sys.exit(BAD_INPUT)
