"""Methods made of other methods: a blend of predictions, a vote on lists, and the default."""

from collections.abc import Callable
from dataclasses import dataclass
from math import gcd

import numpy as np
from scipy.optimize import nnls

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import chunks
from deepvoting.limits import MAX_CANDIDATES
from deepvoting.recommend.dataset import Cells, Histories
from deepvoting.recommend.elections import Ballots
from deepvoting.recommend.matrices import Scores, Shortlists, joined
from deepvoting.recommend.methods.base import Method, Reasons, between, learned
from deepvoting.recommend.methods.baselines import Baseline, FeatureBiases, Popular
from deepvoting.recommend.methods.ease import Ease
from deepvoting.recommend.methods.factorisation import Factorisation
from deepvoting.recommend.methods.neighbours import ItemBased, UserBased
from deepvoting.recommend.metrics import list_quality
from deepvoting.rules import RULES, Rule

_NEGLIGIBLE = 0.02  # Of large data, validation takes less than this share.
_PULL_TO_EQUAL = 5.0  # So that a few validation ratings do not swing a blend's weights.
_VOTES = 8  # Shared out among the members of a vote.
_JUDGED = 10  # The length of the lists by which they are shared out.


@dataclass(eq=False)
class Ensemble(Method):
    """Weighs its members on a share of the training ratings, then fits them on all."""

    members: tuple[Method, ...] = ()
    validation: float = between(0.01, 0.9, default=0.15)
    weights: Scores = learned("members")

    def reasons(self, history: Histories, item: int) -> Reasons | None:
        """Those of the weightiest member that has any."""
        by_weight = np.argsort(-self.weights, kind="stable")
        return next(filter(None, (self.members[k].reasons(history, item) for k in by_weight)), None)

    @property
    def width(self) -> int:
        return max(member.width for member in self.members)

    def _tried(self, seed: int) -> tuple[list[Method], Histories, Cells]:
        """The members fitted without some ratings, the histories without them, and those."""
        rest, held = self.data.held_out(self.validation, seed)
        tried = [member.tuned(self.data, seed).fit(rest, seed) for member in self.members]
        return tried, rest.histories, held

    def _enrol(self, tried: list[Method], weights: Array, seed: int) -> None:
        kept, data = np.flatnonzero(weights) if weights.any() else np.arange(1), self.data
        missed = data.ratings.nnz - tried[0].data.ratings.nnz
        is_worth_refitting = missed > _NEGLIGIBLE * data.ratings.nnz
        self.members = tuple(
            tried[k].fit(data, seed) if is_worth_refitting else tried[k].moved_to(data)
            for k in kept
        )
        self.weights = weights[kept].astype(np.float32)


@dataclass(eq=False)
class Blend(Ensemble):
    """The baseline, plus a weighted sum of how far each member's prediction is from it.

    The weights, from 0 to 1, come from a least squares fit to the validation ratings.
    """

    name = "blend"

    members: tuple[Method, ...] = (Factorisation(), ItemBased(), UserBased(), FeatureBiases())
    baseline: Baseline = learned()

    def learn(self, seed: int) -> None:
        for member in self.members:
            if not member.predicts:
                raise DeepVotingError(f"{member.name} only lists, so it can vote but not blend")
        tried, histories, held = self._tried(seed)
        base, *others = (
            method.predict(histories, held.users, held.items)
            for method in (Baseline().fit(tried[0].data), *tried)
        )
        shifts = np.nan_to_num(np.transpose(others) - base[:, None]) / self.data.deviation
        pull = np.sqrt(_PULL_TO_EQUAL) * np.eye(len(others))
        wanted = np.append((held.values - base) / self.data.deviation, pull.mean(axis=1))
        weights, _ = nnls(np.vstack([shifts, pull]), wanted)
        if (adds := (abs(shifts) > 1e-4).any(axis=0)).any():
            weights *= adds  # As `features` does not, where there are none.
        # A member that needs more than 1 gets bolder with all ratings, and would then overshoot.
        weights = weights.clip(max=1)
        self.baseline = Baseline().fit(self.data)
        self._enrol(tried, weights, seed)

    def estimate(self, histories: Histories) -> Scores:
        return self._only_where_rated(self._blended(lambda m: m.estimate(histories)), histories)

    def estimate_at(self, histories: Histories, rows: Integers, items: Integers) -> Array:
        result = self._blended(lambda method: method.estimate_at(histories, rows, items))
        return self._only_if_rated(result, histories, rows, items)

    def _blended(self, ask: Callable[[Method], Array]) -> Scores:
        base = ask(self.baseline)
        result = base.copy()
        for member, weight in zip(self.members, self.weights, strict=True):
            shift = weight * (ask(member) - base)
            np.add(result, shift, out=result, where=~np.isnan(shift))
        return result


@dataclass(eq=False)
class Vote(Ensemble):
    """The members are voters, their lists of `depth` items are ballots, and `rule` ranks.

    Eight votes are handed out one by one, each to the member with whom the validation lists get
    best. The best share-out met on the way stands.
    """

    name = "vote"
    predicts = False
    takes_purchases = True

    members: tuple[Method, ...] = (
        Ease(),
        UserBased(similarity="cosine"),
        ItemBased(similarity="cosine"),
        Popular(),
    )
    rule: Rule = RULES["borda"]
    pool: int = between(2, MAX_CANDIDATES, default=20)
    depth: int = between(1, 1_000, default=50)

    def learn(self, seed: int) -> None:
        tried, histories, held = self._tried(seed)
        liked = held.where(held.values >= self.data.liked_from)
        if not len(liked.users):
            return self._enrol(tried, np.ones(len(tried)), seed)
        users, rows = np.unique(liked.users, return_inverse=True)
        lists = [member.top(histories[users], None, self.depth).columns for member in tried]
        ballots, liked = Ballots.of(np.stack(lists, axis=1)), liked._replace(users=rows)

        def merit(votes: Integers) -> float:
            elected = ballots.elect(self.rule, votes, self.pool, _JUDGED)
            return list_quality(elected.columns, liked, _JUDGED).ndcg

        return self._enrol(tried, _shared_out(len(tried), merit), seed)

    def top(self, histories: Histories, allowed: Bools | None, count: int) -> Shortlists:
        depth, votes = max(self.depth, count), self.weights.astype(int)

        def elected(batch: slice) -> Shortlists:
            lists = [
                member.top(histories[batch], allowed, depth).columns for member in self.members
            ]
            return Ballots.of(np.stack(lists, axis=1)).elect(self.rule, votes, self.pool, count)

        return joined(list(map(elected, chunks(len(histories), len(votes) * depth))))


def _shared_out(members: int, merit: Callable[[Integers], float]) -> Integers:
    merits: dict[tuple[int, ...], float] = {}

    def judged(votes: Integers) -> float:
        lowest = tuple((votes // gcd(*votes)).tolist())
        if lowest not in merits:
            merits[lowest] = merit(np.array(lowest))
        return merits[lowest]

    votes = np.zeros(members, int)
    for _ in range(_VOTES):
        votes = max(votes + np.eye(members, dtype=int), key=judged)
    return np.array(max(merits, key=merits.__getitem__))


@dataclass(eq=False)
class Auto(Method):
    """A blend predicts and EASE lists, since the best rated items are seldom the ones chosen."""

    name = "auto"
    takes_purchases = True

    predictor: Blend | None = learned()
    lister: Ease = learned()

    def learn(self, seed: int) -> None:
        self.predictor = Blend().fit(self.data, seed) if self.data.scale else None
        self.lister = Ease().fit(self.data, seed)

    def predict(self, histories: Histories, rows: Integers, items: Integers) -> Floats:
        return (self.predictor or self.lister).predict(histories, rows, items)

    def estimate(self, histories: Histories) -> Scores:
        return (self.predictor or self.lister).estimate(histories)

    def score(self, histories: Histories) -> Scores:
        return self.lister.score(histories)

    def reasons(self, history: Histories, item: int) -> Reasons:
        return self.lister.reasons(history, item)
