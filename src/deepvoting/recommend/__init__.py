"""Recommend items from ratings or purchases, and let recommenders vote."""

from deepvoting.recommend.columns import Columns
from deepvoting.recommend.evaluation import Evaluation, evaluate
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.ratings import Ratings
from deepvoting.recommend.reading.ratings import read_ratings
from deepvoting.recommend.recommender import Recommender, fit, load
from deepvoting.recommend.registry import METHODS, method

__all__ = [
    "METHODS",
    "Columns",
    "Evaluation",
    "Method",
    "Ratings",
    "Recommender",
    "evaluate",
    "fit",
    "load",
    "method",
    "read_ratings",
]
