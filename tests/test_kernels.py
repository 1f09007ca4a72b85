import os
import shutil
import subprocess
import sys
from pathlib import Path

import deepvoting as dv
from deepvoting.kernels import CHUNK_ELEMENTS, spread

HEAVY = "{'jax', 'numba', 'scipy', 'matplotlib'}"
COUNT = "dv.rule('schulze')(dv.sample(candidates=5, voters=9, size=20_000)).sum().round()"


def run_python(code, **options):
    command = [sys.executable, "-c", f"import sys, deepvoting as dv\n{code}"]
    return subprocess.check_output(command, text=True, **options).strip()


def test_pieces_cover_the_range_in_order():
    pieces = spread(lambda part: list(range(11))[part], 11, CHUNK_ELEMENTS // 3)
    assert pieces == [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10]]


def test_a_small_tally_imports_nothing_heavy(lunch):
    code = f"import deepvoting.cli.tally; dv.tally(dv.read_ballots({str(lunch)!r}))"
    assert run_python(f"{code}; print({HEAVY} & sys.modules.keys())") == "set()"


def test_help_imports_nothing_that_it_does_not_need():
    code = "from deepvoting.cli import app; app(['--help'], standalone_mode=False)"
    assert run_python(f"{code}; print('numpy' in sys.modules)").endswith("False")


def test_a_large_count_compiles_and_imports_no_jax():
    code = f"print({COUNT}, 'numba' in sys.modules, 'jax' in sys.modules)"
    assert run_python(code) == "20000.0 True False"


def test_kernels_run_with_nowhere_to_cache(tmp_path):
    # A file in a folder's place stops even root, whom permissions do not.
    package = tmp_path / "deepvoting"
    shutil.copytree(Path(dv.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for marker in package.rglob("__init__.py"):
        marker.with_name("__pycache__").touch()
    blocked = str(package / "__pycache__")
    environment = os.environ | {"HOME": blocked, "XDG_CACHE_HOME": blocked, "NUMBA_CACHE_DIR": ""}
    output = run_python(f"print({COUNT}, dv.__file__)", cwd=tmp_path, env=environment)
    assert output == f"20000.0 {package / '__init__.py'}"
