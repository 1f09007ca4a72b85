"""The one error that bad input raises, and helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral, Real


class DeepVotingError(ValueError):
    """Bad input. The message is one line that names the cause."""


def unknown(kind: str, name: object, known: Iterable[str]) -> DeepVotingError:
    """The error for a name that is not among `known`, suggesting the nearest one."""
    names = {choice.casefold(): choice for choice in known}
    if nearest := get_close_matches(str(name).casefold(), names, n=1):
        return DeepVotingError(f"unknown {kind} {name!r}; did you mean {names[nearest[0]]!r}?")
    choices = ", ".join(list(names.values())[:30]) + (", ..." if len(names) > 30 else "")
    return DeepVotingError(f"unknown {kind} {name!r}; choose from: {choices}")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a name cannot steer the terminal."""
    return "".join(c if c.isprintable() or c in "\xa0\u200c\u200d" else repr(c)[1:-1] for c in text)


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the import of something that only one of the package's extras installs."""
    try:
        yield
    except ImportError as error:
        raise DeepVotingError(
            f"this needs {error.name}; install it with: pip install 'deepvoting[{extra}]'"
        ) from None


def check_integer(what: str, value: object, low: int, high: int) -> int:
    """Return `value` if it is a whole number from `low` to `high`."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise DeepVotingError(f"{what} must be a whole number from {low} to {high:,}, not {value}")
    return int(value)


def check_number(what: str, value: object, low: float, high: float) -> float:
    """Return `value` if it is a number from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise DeepVotingError(f"{what} must be a number from {low:g} to {high:g}, not {value}")
    return float(value)


def check_seed(seed: object) -> int:
    return check_integer("the seed", seed, 0, 2**63 - 1)
