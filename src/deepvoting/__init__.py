"""Count ranked ballots, and learn voting rules as small neural networks."""

from deepvoting.api import audit, embed, learn, sample, sweep, tune
from deepvoting.axioms import Axiom
from deepvoting.catalog import culture, register, rule
from deepvoting.counting.tally import Tally, bootstrap, rank, tally
from deepvoting.cultures import Culture
from deepvoting.embeddings import Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.formats import read_ballots, read_election, write_ballots
from deepvoting.interop import from_pref_voting, to_pref_voting
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.majority import condorcet_winners
from deepvoting.rules.positional import scoring_rule

__all__ = [
    "Axiom",
    "Culture",
    "DeepVotingError",
    "Embedding",
    "Profile",
    "Rule",
    "Tally",
    "audit",
    "bootstrap",
    "condorcet_winners",
    "culture",
    "embed",
    "from_pref_voting",
    "learn",
    "rank",
    "read_ballots",
    "read_election",
    "register",
    "rule",
    "sample",
    "scoring_rule",
    "sweep",
    "tally",
    "to_pref_voting",
    "tune",
    "write_ballots",
]
