"""Run the benchmarks named on the command line, or all, and print Markdown tables."""

import platform
import sys
from importlib import import_module

from deepvoting.kernels import cores

NAMES = [
    "everything",
    "counting",
    "ranking",
    "reading",
    "sampling",
    "training",
    "accuracy",
    "auditing",
    "tuning",
    "showup",
    "beyond",
    "studies",
    "judgments",
    "recommending",
]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"unknown benchmark {unknown.pop()!r}; choose from: {', '.join(NAMES)}")
print(f"{platform.platform()}, {cores()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or NAMES:
    import_module(f"benchmarks.{name}").run()
