"""Giving each person at most one item: serial dictatorship and top trading cycles.

>>> rankings = {"Ada": ["attic", "den"], "Ben": ["attic"], "Cyd": ["attic", "den"]}
>>> serial_dictatorship(Market(rankings), order=["Cyd", "Ben", "Ada"]).items
{'Ada': 'den', 'Ben': None, 'Cyd': 'attic'}
"""

from deepvoting.allocation.market import Market
from deepvoting.allocation.reading import read_market
from deepvoting.allocation.rules import (
    RULES,
    Allocation,
    allocate,
    serial_dictatorship,
    top_trading_cycles,
)

__all__ = [
    "RULES",
    "Allocation",
    "Market",
    "allocate",
    "read_market",
    "serial_dictatorship",
    "top_trading_cycles",
]
