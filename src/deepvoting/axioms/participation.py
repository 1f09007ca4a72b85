"""No voter gains by staying home. A rule that breaks this has the no-show paradox."""

from collections.abc import Iterator

from deepvoting.axioms.base import Axiom, Cases, Search
from deepvoting.axioms.edits import VoterEdit, cast_ballots
from deepvoting.axioms.voters import prefix_gain, tell_gain
from deepvoting.profile import Profile


def _abstentions(batch: Profile, search: Search) -> Iterator[Cases]:
    has_others = batch.voters > 1
    for election, ballot in cast_ballots(batch, edits_each=1):
        cases = Cases(election, (VoterEdit(ballot),), {"ballot": batch.ranks[election, ballot]})
        yield cases[has_others[election]]


participation = Axiom(
    "participation",
    "no voter gains by staying home",
    _abstentions,
    prefix_gain,
    lambda story: tell_gain(story, "stays home"),
    lambda m, counts, exhaustive: len(counts),
)
