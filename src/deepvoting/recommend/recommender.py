"""A fitted recommender as people use it: by ids, with tables in and out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from deepvoting import catalog
from deepvoting.arrays import Array, Bools, Integers
from deepvoting.errors import DeepVotingError, check_integer, unknown
from deepvoting.files import PathLike
from deepvoting.formats.lines import some_quoted
from deepvoting.limits import MAX_CANDIDATES
from deepvoting.recommend import explanations, fitting, registry, storage
from deepvoting.recommend.columns import Columns
from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.elections import Ballots
from deepvoting.recommend.features import Labels
from deepvoting.recommend.ids import Ids, id_texts
from deepvoting.recommend.limits import MAX_GROUP, MAX_ITEMS, MAX_LISTED, check_size
from deepvoting.recommend.matrices import Shortlists, empty, sparse
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.model import Model
from deepvoting.recommend.questions import MAX_QUESTIONS, informative_items
from deepvoting.recommend.reading.features import read_features
from deepvoting.recommend.reading.lists import read_answers, read_items, read_pairs
from deepvoting.recommend.reading.ratings import read_ratings
from deepvoting.recommend.reading.sources import Source
from deepvoting.recommend.similarity import Index, Measure

_GROUP_DEPTH = 500  # How many items each member of a group ranks.


def fit(
    ratings: Source,
    method: registry.MethodLike = "auto",
    *,
    items: Source = None,
    users: Source = None,
    scale: Sequence[float] | None = None,
    seed: int = 0,
    **settings: Any,
) -> Recommender:
    """Learn from a table of ratings or purchases: a file, a frame, or rows of Python values.

    `items` and `users` are tables of titles and features. `scale` is the lowest and the highest
    possible rating, by default those that occur. Other keywords are the method's settings.

    >>> model = fit([("ann", "tea"), ("ann", "jam"), ("bo", "tea"), ("cy", "ale")])
    >>> model.top("bo", count=1)["item"].tolist()
    ['jam']
    """
    chosen, table = registry.method(method, **settings), read_ratings(ratings)
    by_user = read_features(users, "user", table.users)
    by_item = read_features(items, "item", table.items)
    model = fitting.fitted(chosen, table, by_user, by_item, scale, seed)
    return Recommender(model, (*table.notes, *by_item.notes, *by_user.notes))


def load(path: PathLike) -> Recommender:
    """Open a file that `Recommender.save` wrote."""
    return Recommender(storage.read(path))


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """Made by `fit` or `load`. `notes` say how its tables were read.

    Users and items that it has no ratings for get answers too. The column `basis` says what each
    answer rests on: `ratings`, `features`, `biases` or `popularity`.
    """

    _model: Model
    notes: tuple[str, ...] = ()

    @property
    def method(self) -> Method:
        return self._model.method

    @property
    def users(self) -> Ids:
        return self._model.users.ids

    @property
    def items(self) -> Ids:
        return self._model.items.ids

    @property
    def scale(self) -> tuple[float, float] | None:
        """The lowest and the highest rating, or None for purchases."""
        return self._model.data.scale

    def predict(self, pairs: Source) -> Columns:
        """The ratings that users would give, for a table or a list of `(user, item)`."""
        users, items = read_pairs(pairs)
        numbers = self.items.find(items.texts)[items.which]
        predictions, basis = self._model.predict(self._histories(users.texts), users.which, numbers)
        user, item = (np.array(each.texts, object)[each.which] for each in (users, items))
        return Columns(user=user, item=item, prediction=predictions, basis=basis)

    def top(
        self,
        users: object = None,
        count: int = 10,
        *,
        allow: Source = None,
        exclude: Source = None,
        why: bool = False,
    ) -> Columns:
        """The best items that each user has not rated: for one user, for several, or for all.

        `allow` and `exclude` are collections of items, or files that list them.
        """
        if users is None:
            names, histories = self.users, self._model.histories
        else:
            names = Ids(dict.fromkeys(id_texts(users)))
            histories = self._histories(list(names))
        return self._top(names.texts, histories, count, self._allowed(allow, exclude), why)

    def top_for_answers(
        self,
        answers: Source,
        count: int = 10,
        *,
        allow: Source = None,
        exclude: Source = None,
        why: bool = False,
    ) -> Columns:
        """The list of someone new, from a mapping or a table of items and their ratings."""
        answered = read_answers(answers, self.items)
        given = {_number(self._model.items, "item", name): v for name, v in answered.items()}
        fitting.check_values(np.array(list(given.values())), self.scale)
        given = {item: value for item, value in given.items() if value or self.scale}
        ratings = sparse([0] * len(given), list(given), list(given.values()), (1, len(self.items)))
        history = Histories.of(ratings, empty(1, len(self._model.users.features)), trained=0)
        allowed = self._allowed(allow, exclude)
        return self._top(np.array(["new"], object), history, count, allowed, why)

    def top_for_group(
        self,
        users: object,
        count: int = 10,
        *,
        rule: catalog.RuleLike = "borda",
        pool: int = 20,
        allow: Source = None,
        exclude: Source = None,
    ) -> Columns:
        """One list for several users, of items that none has rated, by a vote on their rankings.

        The rule ranks the `pool` items with the most support.
        """
        names, count = list(dict.fromkeys(id_texts(users))), self._count(count)
        check_size("users in a group", len(names), MAX_GROUP)
        histories, allowed = self._histories(names), self._allowed(allow, exclude)
        allowed[histories.ratings.indices] = False
        depth = self._count(max(_GROUP_DEPTH, count))
        check_size("ranks", len(names) * depth, MAX_LISTED, "list fewer items")
        lists, _ = self._model.top(histories, allowed, depth)
        pool = check_integer("the pool", pool, 2, MAX_CANDIDATES)
        votes = np.ones(len(names), int)
        elected = Ballots.of(lists.columns[None]).elect(catalog.rule(rule), votes, pool, count)
        return _listed(np.array([" + ".join(names)], object), elected, self._model.items)

    def similar(self, item: object = None, count: int = 10, *, user: object = None) -> Columns:
        """The items most like an item, or the users most like a `user`, by the method's measure."""
        if (item is None) == (user is None):
            raise DeepVotingError("name either an item or a user")
        of_items, model = user is None, self._model
        side, labels = ("item", model.items) if of_items else ("user", model.users)
        own = np.array([_number(labels, side, item if of_items else user)])
        rows = self.method.compared(model.histories.ratings, of_items)
        features = model.data.item_features if of_items else model.histories.features
        measure = self.method.measure(of_items) if rows[own].nnz else Measure(features=1)
        count = check_integer("the count", count, 1, MAX_ITEMS)
        nearest = Index(measure, rows, features).nearest(rows[own], features[own], own, count)
        return _listed(labels.ids.texts[own], nearest, labels, (side, "similar", "similarity"))

    def explain(self, user: object, item: object) -> Columns:
        """The items, users or features behind this item's place on the user's list."""
        history = self._histories(id_texts([user]))
        number = _number(self._model.items, "item", item)
        reasons = explanations.reasons_for(self._model, history, number)
        return explanations.as_columns(self._model, reasons)

    def questions(self, count: int = 10) -> Columns:
        """The items whose ratings would tell most about someone new, the best first."""
        count = check_integer("the number of questions", count, 1, MAX_QUESTIONS)
        items = informative_items(self._model.data, count)
        return Columns({"item": self.items.texts[items], **_titles(self._model.items, items)})

    def fold_in(self, ratings: Source = None, *, users: Source = None) -> Recommender:
        """A recommender that also knows these ratings and users' features, without refitting."""
        model, notes = self._model, []
        if ratings is not None:
            table = read_ratings(ratings)
            model, notes = fitting.with_ratings(model, table), list(table.notes)
            if strange := [item for item in table.items if item not in self.items]:
                notes.append(f"Left out items that the model lacks: {some_quoted(strange)}.")
        if users is not None:
            described = read_features(users, "user", model.users.ids, model.users.cuts)
            model = fitting.with_features(model, described)
        return Recommender(model, tuple(notes))

    def save(self, path: PathLike) -> None:
        """Write one safetensors file. It holds the training ratings too."""
        storage.write(path, self._model)

    def __repr__(self) -> str:
        size = f"{len(self.users):,} users, {len(self.items):,} items"
        return f"<Recommender {self.method.name}: {size}>"

    def _histories(self, users: list[str]) -> Histories:
        if not users:
            raise DeepVotingError("name at least one user")
        rows = self.users.find(users)
        found = self._model.histories[rows[rows >= 0]]
        places = np.where(rows >= 0, (rows >= 0).cumsum() - 1, len(found))
        return found.padded(len(found) + 1)[places]

    def _count(self, count: int) -> int:
        return min(check_integer("the count", count, 1, MAX_ITEMS), len(self.items))

    def _allowed(self, allow: Source, exclude: Source) -> Bools:
        allowed = np.full(len(self.items), allow is None)
        for source, is_allowed in ((allow, True), (exclude, False)):
            if source is not None:
                numbers = self.items.find(texts := read_items(source, self.items))
                if is_allowed and texts and numbers.max() < 0:
                    raise DeepVotingError(f"the model knows none of the items {some_quoted(texts)}")
                allowed[numbers[numbers >= 0]] = is_allowed
        return allowed

    def _top(
        self, names: Array, histories: Histories, count: int, allowed: Bools, why: bool
    ) -> Columns:
        count, model = self._count(count), self._model
        check_size("rows", len(names) * count, MAX_LISTED, "list fewer users or items at a time")
        lists, basis = model.top(histories, allowed, count)
        is_listed = lists.columns >= 0
        result = _listed(names, lists, model.items)
        result["basis"] = basis[is_listed]
        if why:
            sentences = explanations.sentences(model, histories, lists.columns)
            result["why"] = np.array(sentences, object)
        return result


def _listed(
    names: Array,
    lists: Shortlists,
    labels: Labels,
    headings: tuple[str, str, str] = ("user", "item", "score"),
) -> Columns:
    rows, places = np.nonzero(lists.columns >= 0)
    numbers, (owner, entry, score) = lists.columns[rows, places], headings
    return Columns(
        {
            owner: names[rows],
            entry: labels.ids.texts[numbers],
            "rank": places + 1,
            score: lists.scores[rows, places].astype(float),
            **_titles(labels, numbers),
        }
    )


def _titles(labels: Labels, numbers: Integers) -> dict[str, Array]:
    if not labels.titles:
        return {}
    distinct, which = np.unique(numbers, return_inverse=True)
    return {"title": np.array(list(map(labels.title, distinct)), object)[which]}


def _number(labels: Labels, side: str, name: object) -> int:
    """Find one user or item by its id, or else by its title."""
    [text] = id_texts([name])
    if text not in labels.ids:
        ids = [id for id, title in labels.titles.items() if title.casefold() == text.casefold()]
        if len(ids) > 1:
            raise DeepVotingError(f"{text!r} is the title of {some_quoted(ids)}; give the id")
        if not ids:
            raise unknown(side, text, [*labels.titles.values(), *labels.ids])
        [text] = ids
    return int(labels.ids.find([text])[0])
