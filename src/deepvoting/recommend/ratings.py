"""A table of ratings or purchases, and ways to split it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from deepvoting.arrays import Bools, Floats, Integers
from deepvoting.errors import DeepVotingError, check_number, check_seed
from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.ids import Ids


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """One row for each pair of a user and an item, in the order of the file.

    `cells` holds numbers into `users` and `items`. For `purchases`, the values are quantities.
    """

    users: Ids
    items: Ids
    cells: Cells
    purchases: bool = False
    repeats: int = 0  # Rows that repeated a pair.
    notes: tuple[str, ...] = ()  # How the table was read.
    times: Callable[[], Floats] | None = None  # Read on demand, since few jobs need them.

    def __len__(self) -> int:
        return len(self.cells.values)

    def __getitem__(self, rows: Bools | Integers) -> Ratings:
        """Some rows, with no trace of the users and items of the others."""
        cells, times = self.cells.where(rows), self.times
        users, items = _present(self.users, cells.users), _present(self.items, cells.items)
        kept = Cells(users[1], items[1], cells.values)
        return Ratings(
            users[0], items[0], kept, self.purchases, times=times and (lambda: times()[rows])
        )

    def __repr__(self) -> str:
        kind = "purchases" if self.purchases else "ratings"
        return f"<{len(self):,} {kind} by {len(self.users):,} users of {len(self.items):,} items>"

    def split(
        self, test: float = 0.2, *, by_time: bool = False, seed: int = 0
    ) -> tuple[Ratings, Ratings]:
        """Training and test rows. The share `test` is drawn at random, or is the latest."""
        cut = int((1 - check_number("the test share", test, 0, 1)) * len(self) + 1e-9)
        if not 0 < cut < len(self):
            raise DeepVotingError(f"a test share of {test:g} of {len(self):,} rows leaves no split")
        order = np.random.default_rng(check_seed(seed)).permutation(len(self))
        if by_time:
            if self.times is None:
                raise DeepVotingError("a split by time needs a column of times")
            order = order[np.argsort(self.times()[order], kind="stable")]
        return self[order[:cut]], self[order[cut:]]

    def numbered(self, users: Ids, items: Ids) -> Cells:
        """The rows under other numberings, with −1 for an id that they lack."""
        cells = self.cells
        return Cells(
            users.find(self.users)[cells.users], items.find(self.items)[cells.items], cells.values
        )

    def without_repeats(self) -> Ratings:
        """Of repeated ratings the latest counts, by time or else by row. Purchases add up."""
        pairs = self.cells.users.astype(np.int64) * len(self.items) + self.cells.items
        if not (np.diff(np.sort(pairs)) == 0).any():
            return self
        order = np.lexsort((self.times(), pairs) if self.times else (pairs,))
        is_last = np.append(np.diff(pairs[order]) != 0, True)
        values = self.cells.values.copy()
        if self.purchases:
            starts = np.flatnonzero(np.roll(is_last, 1))
            values[order[is_last]] = np.add.reduceat(values[order], starts)
        merged = replace(self, cells=self.cells._replace(values=values))[np.sort(order[is_last])]
        repeats = len(self) - len(merged)
        fate = "were added up" if self.purchases else "were replaced by the latest"
        note = f"Repeats of a user and item: {repeats:,}. They {fate}."
        return replace(merged, repeats=repeats, notes=(*self.notes, note))


def _present(ids: Ids, numbers: Integers) -> tuple[Ids, Integers]:
    is_present = np.bincount(numbers, minlength=len(ids)) > 0
    return Ids(ids.texts[is_present]), (is_present.cumsum(dtype=np.int32) - 1)[numbers]
