from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT, needs

from deepvoting import recommend
from deepvoting.kernels import Kernel


@pytest.fixture(scope="session")
def movielens():
    return needs(ROOT.parent / "shared/data/movielens", "MovieLens in ../shared")


@pytest.fixture(scope="session")
def shop():
    """The example's files."""
    examples = ROOT / "examples"
    return SimpleNamespace(ratings=examples / "ratings.csv", items=examples / "products.csv")


@pytest.fixture(scope="session")
def shop_model(shop):
    return recommend.fit(shop.ratings, items=shop.items)


@pytest.fixture(scope="session")
def lecture():
    """The lecture's matrix, as rows."""
    matrix = {
        "Alice": [8, 6, 4, 9],
        "Bob": [None, 8, 10, 10],
        "Carol": [4, 4, 8, None],
        "David": [6, None, 10, 5],
    }
    cells = (
        (user, *cell) for user, row in matrix.items() for cell in zip("abcd", row, strict=True)
    )
    return [cell for cell in cells if cell[2] is not None]


@pytest.fixture(scope="session")
def town():
    """Ratings from 1 to 5, where people of each age choose and like one genre."""
    rng = np.random.default_rng(0)
    age, genre = np.arange(240) % 3, np.arange(90) % 3
    suits = age[:, None] == genre
    users, items = np.nonzero(rng.random(suits.shape) < np.where(suits, 0.2, 0.05))
    values = np.rint(np.where(suits[users, items], 4.3, 2) + rng.normal(0, 0.6, len(users)))
    return SimpleNamespace(
        ratings=np.column_stack([users, items, values.clip(1, 5)]).astype(int),
        users={user: ["young", "grown", "old"][k] for user, k in enumerate(age)},
        items={item: ["action", "drama", "western"][k] for item, k in enumerate(genre)},
    )


@pytest.fixture
def interpreted(monkeypatch):
    """For kernels that would take far longer to compile than to run on a small case."""
    monkeypatch.setattr(Kernel, "__call__", lambda self, *args: self.source(*args))


@pytest.fixture
def saved(tmp_path):
    """Write some text to a file, and return its path."""

    def save(text, name="table.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save
