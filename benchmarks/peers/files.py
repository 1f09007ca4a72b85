"""pref_voting's seconds for a job on a PrefLib file, once it has compiled on a small one."""

import io
import runpy
import sys
import time
from contextlib import redirect_stdout

from pref_voting.io.readers import preflib_to_profile
from pref_voting.io.writers import write_abif


def _tally(path):
    sys.argv[1:] = [path]
    runpy.run_module("benchmarks.peers.tally_script")


def _convert(path):
    write_abif(preflib_to_profile(path), f"{path}.abif")


def seconds(job, path):
    work = {"tally": _tally, "convert": _convert}[job]
    with redirect_stdout(io.StringIO()):
        _tally("examples/lunch.toi")
        start = time.perf_counter()
        work(path)
    return time.perf_counter() - start
