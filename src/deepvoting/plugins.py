"""A user's own file of rules, embeddings, cultures and axioms."""

import sys
import traceback
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path

from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike


def run_plugin(source: bytes, path: PathLike) -> None:
    """Run a user's file, which registers things. Its text is enough, so it can travel."""
    name = f"deepvoting_plugin_{Path(path).stem}"
    plugin = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    plugin.__file__ = str(path)
    sys.modules[name] = plugin  # Dataclasses look their module up.
    try:
        exec(compile(source, path, "exec"), vars(plugin))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise DeepVotingError(f"{where}: {type(error).__name__}: {error}") from error
