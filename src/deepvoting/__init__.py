"""Count ranked ballots, and learn voting rules as small neural networks."""

from deepvoting.api import audit, embed, learn, sample, sweep, tune
from deepvoting.axioms import Axiom
from deepvoting.catalog import culture, register, rule
from deepvoting.cultures import Culture
from deepvoting.embeddings import Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.formats import read_ballots, write_ballots
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.pairwise import condorcet_winners
from deepvoting.tallying import Tally, tally

__all__ = [
    "Axiom",
    "Culture",
    "DeepVotingError",
    "Embedding",
    "Profile",
    "Rule",
    "Tally",
    "audit",
    "condorcet_winners",
    "culture",
    "embed",
    "learn",
    "read_ballots",
    "register",
    "rule",
    "sample",
    "sweep",
    "tally",
    "tune",
    "write_ballots",
]
