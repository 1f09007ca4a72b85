"""What is known of items or users apart from ratings."""

from dataclasses import dataclass, field

from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.ids import Ids
from deepvoting.recommend.matrices import Sparse, empty


@dataclass(frozen=True, eq=False)
class Labels:
    """The words for one side of a model: its ids, their titles, and the names of its features.

    `cuts` are the bounds at which each column of plain numbers was cut into tags.
    """

    ids: Ids
    titles: dict[str, str] = field(default_factory=dict)
    features: Ids = field(default_factory=lambda: Ids([]))
    cuts: dict[str, list[float]] = field(default_factory=dict)

    def title(self, number: int) -> str:
        text: str = self.ids.texts[number]
        return self.titles.get(text, text)


@dataclass(frozen=True, eq=False)
class Features:
    """For each id, the degree from 0 to 1 to which it has each feature."""

    labels: Labels
    degrees: Sparse
    notes: tuple[str, ...] = ()

    @classmethod
    def none(cls) -> Features:
        return cls(Labels(Ids([])), empty(0, 0))

    def numbered(self, ids: Ids, features: Ids) -> Sparse:
        """The degrees under other numberings, without what those lack."""
        own = Cells.of(self.degrees)
        rows, columns = ids.find(self.labels.ids), features.find(self.labels.features)
        cells = Cells(rows[own.users], columns[own.items], own.values)
        known = cells.where((cells.users >= 0) & (cells.items >= 0))
        return known.as_matrix((len(ids), len(features)))
