"""Who wants what, and who owns what."""

from collections import Counter
from collections.abc import Iterable, Mapping

from deepvoting.errors import DeepVotingError, unknown

NO_TIES = "give each item a place of its own"


class Market:
    """Each person's strict ranking of the items that they accept, and the item that they own.

    An item of one's own that is not ranked comes last.
    """

    def __init__(
        self, rankings: Mapping[str, Iterable[str]], owns: Mapping[str, str] | None = None
    ) -> None:
        if not isinstance(rankings, Mapping) or not rankings:
            raise DeepVotingError("expected a mapping from each person to their ranking")
        self.rankings = {
            person: strict_ranking(person, ranking) for person, ranking in rankings.items()
        }
        self.owns = dict(owns or {})
        self.owners: dict[str, str] = {}
        for person, item in self.owns.items():
            if person not in self.rankings:
                raise unknown("owner", person, map(str, self.rankings))
            if (other := self.owners.setdefault(item, person)) != person:
                raise DeepVotingError(f"{other!r} and {person!r} both own {item!r}")
            if item not in self.rankings[person]:
                self.rankings[person].append(item)


def strict_ranking(person: str, ranking: Iterable[str]) -> list[str]:
    if isinstance(ranking, str | set | frozenset) or not isinstance(ranking, Iterable):
        raise DeepVotingError(f"the ranking of {person!r} must be a list of items, best first")
    items = list(ranking)
    if any(issubclass(kind, list | tuple | set | frozenset) for kind in set(map(type, items))):
        raise DeepVotingError(f"{person!r} has a tie; {NO_TIES}")
    if len(set(items)) < len(items):
        raise DeepVotingError(f"{person!r} ranks {Counter(items).most_common(1)[0][0]!r} twice")
    return items
