"""The largest input that a recommender takes, beyond the limits on any file or table."""

from deepvoting.errors import DeepVotingError

MAX_USERS = 10**7
MAX_ITEMS = 10**6
MAX_FEATURES = 20_000
MAX_GROUP = 500

# The size of a rating or a quantity. They are held with seven digits.
MAX_RATING = 10**9

# Numbers in one array that a method learns, such as items × factors.
MAX_LEARNED = 3 * 10**8

# Users × the length of their lists, in one call.
MAX_LISTED = 3 * 10**7


def check_size(what: str, size: int, limit: int, advice: str = "") -> None:
    if size > limit:
        advice = advice and f"; {advice}"
        raise DeepVotingError(f"{size:,} {what} are past the limit of {limit:,}{advice}")
