"""Which items to ask a new user about."""

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.recommend.dataset import Dataset
from deepvoting.recommend.matrices import row_norms, rows_divided

MAX_QUESTIONS = 200

_CONSIDERED = 500
_NOISE = 0.1  # In an answer, as a share of the mean variance.


def informative_items(data: Dataset, count: int) -> Integers:
    """Among the most rated items, each next one tells most about the others, given those before.

    Users' likings are taken as jointly normal, with 0 for an item not rated. An answer about item j
    then lowers the total variance by Σᵢ cov(i, j)² / var(j). That favours items which many know,
    on which they differ, and which are unlike those already asked.
    """
    known = np.argsort(-data.raters, kind="stable")[
        : min(_CONSIDERED, np.count_nonzero(data.raters))
    ]
    liking = data.liking(data.ratings[:, known])
    liking = rows_divided(liking, row_norms(liking)).astype(float)  # Each user has one say.
    totals = liking.sum(axis=0)
    covariance = (liking.T @ liking).toarray() - np.outer(totals, totals) / data.user_count
    noise = _NOISE * covariance.diagonal().mean() + 1e-9
    asked: list[int] = []
    for _ in range(min(count, len(known))):
        gains = (covariance**2).sum(axis=0) / (covariance.diagonal() + noise)
        gains[asked] = -1
        asked.append(item := int(gains.argmax()))
        covariance -= np.outer(covariance[item], covariance[item]) / (
            covariance[item, item] + noise
        )
    return known[asked]
