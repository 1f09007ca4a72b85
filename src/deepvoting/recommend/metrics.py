"""How good lists are."""

from typing import NamedTuple

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.matrices import Shortlists


class ListQuality(NamedTuple):
    """Means over the users who like anything."""

    ndcg: float
    recall: float


def list_quality(lists: Integers, liked: Cells, count: int) -> ListQuality:
    """Judge `lists` of up to `count` items. A liked item that no list could hold is −1.

    A hit at rank r gains 1 / log₂(r + 1), and nDCG is the share of the most that could be gained.
    """
    wanted = np.bincount(liked.users, minlength=len(lists))
    ranks = np.broadcast_to(np.arange(1, lists.shape[1] + 1, dtype=np.float32), lists.shape)
    width = 2 + max(lists.max(), liked.items.max())  # The last column, which −1 names, is empty.
    found = Shortlists(lists, ranks).as_matrix(width)[liked.users, liked.items].astype(int)
    gains = 1 / np.log2(np.arange(2, min(count, max(wanted.max(), lists.shape[1])) + 2))
    gained = np.append(0, gains)[found] / gains.cumsum()[wanted.clip(max=count)[liked.users] - 1]
    recalled, users = (found > 0) / wanted[liked.users], np.count_nonzero(wanted)
    return ListQuality(float(gained.sum() / users), float(recalled.sum() / users))
