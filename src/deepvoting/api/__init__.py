"""The library's verbs. They take names, and hand objects to the layers below."""

from deepvoting.api.auditing import audit
from deepvoting.api.experiments import preserves, reproduce, run_study
from deepvoting.api.profiles import embed, sample
from deepvoting.api.training import learn, sweep, tune

__all__ = [
    "audit",
    "embed",
    "learn",
    "preserves",
    "reproduce",
    "run_study",
    "sample",
    "sweep",
    "tune",
]
