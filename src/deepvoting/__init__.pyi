from . import allocation, judgments, recommend
from .api import audit, embed, learn, preserves, reproduce, run_study, sample, sweep, tune
from .axioms import Axiom
from .axioms.base import Cases
from .axioms.edits import Rewrite, VoterEdit
from .catalog import culture, embedding, register, rule
from .counting.tally import Tally, bootstrap, rank, tally
from .cultures import Culture
from .embeddings import Embedding
from .errors import DeepVotingError
from .formats import read_ballots, read_election, write_ballots
from .interop import from_pref_voting, to_pref_voting
from .learning.goals import Examples
from .profile import Profile
from .rules import Rule
from .rules.majority import condorcet_winners
from .rules.positional import scoring_rule

__all__ = [
    "Axiom",
    "Cases",
    "Culture",
    "DeepVotingError",
    "Embedding",
    "Examples",
    "Profile",
    "Rewrite",
    "Rule",
    "Tally",
    "VoterEdit",
    "allocation",
    "audit",
    "bootstrap",
    "condorcet_winners",
    "culture",
    "embed",
    "embedding",
    "from_pref_voting",
    "judgments",
    "learn",
    "preserves",
    "rank",
    "read_ballots",
    "read_election",
    "recommend",
    "register",
    "reproduce",
    "rule",
    "run_study",
    "sample",
    "scoring_rule",
    "sweep",
    "tally",
    "to_pref_voting",
    "tune",
    "write_ballots",
]
