import pytest

PLUGIN = '''
import os
import time
from pathlib import Path

import deepvoting as dv


def moody(batch):
    """Plurality, unless files beside this one say otherwise."""
    signals = Path(__file__).parent
    (signals / f"worker-{os.getpid()}").touch()
    while (signals / "hold").exists() and batch.voters.max() > 7:
        (signals / f"held-{os.getpid()}").touch()
        time.sleep(0.02)
    if (signals / "fail").exists():
        raise RuntimeError("not today")
    if (signals / "crash").exists():
        os._exit(1)
    return dv.rule("plurality")(batch)


dv.register(dv.rule(moody, batched=True))
'''

STUDY = """
plugins = ["mine.py"]
task = "audit"
rule = ["irv", "moody"]
axiom = "strategy-proofness"
candidates = 4
voters = [5, 9]
profiles = 50
seed = [0, 1]
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"
