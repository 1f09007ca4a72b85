"""The textbook definitions, written plainly and slowly, with exact fractions.

An election is a list of (count, ranks), where rank m is unranked.
"""

from fractions import Fraction
from itertools import permutations

import numpy as np

import deepvoting as dv


def ballots_of(profile):
    return list(zip(profile.counts.tolist(), profile.ranks.tolist(), strict=True))


def rough_batch(m, ballots, size, seed):
    """Elections with ties, short and blank ballots, and counts that include 0."""
    rng = np.random.default_rng(seed)
    levels = rng.integers(0, m + 1, (size, ballots, m))
    strict = rng.random((size, ballots, m)).argsort()
    ranks = np.where(rng.random((size, ballots, 1)) < 0.5, strict, levels)
    return dv.Profile(ranks, rng.integers(0, 4, (size, ballots)))


def best(scores):
    return [a for a, score in enumerate(scores) if score == max(scores)]


def wins(election, a, b):
    return sum(count for count, ranks in election if ranks[a] < ranks[b])


def margin(election, a, b):
    return wins(election, a, b) - wins(election, b, a)


def winning_votes(election, a, b):
    lead = margin(election, a, b)
    return wins(election, a, b) if lead > 0 else -wins(election, b, a) if lead < 0 else 0


def firsts(election, standing, m):
    votes = dict.fromkeys(standing, Fraction(0))
    for count, ranks in election:
        top = min(ranks[a] for a in standing)
        favourites = [a for a in standing if ranks[a] == top < m]
        for a in favourites:
            votes[a] += Fraction(count, len(favourites))
    return votes


def position_shares(election, a, m):
    shares = [Fraction(0)] * m
    for count, ranks in election:
        above, level = sum(rank < ranks[a] for rank in ranks), ranks.count(ranks[a])
        for position in range(above, above + level):
            shares[position] += Fraction(count, level)
    return shares


def rivals(a, m):
    return [b for b in range(m) if b != a]


def condorcet(election, m):
    return [a for a in range(m) if all(margin(election, a, b) > 0 for b in rivals(a, m))]


def plurality(election, m):
    return best(list(firsts(election, range(m), m).values()))


def borda(election, m):
    rows = [position_shares(election, a, m) for a in range(m)]
    return best([sum(share * (m - 1 - k) for k, share in enumerate(row)) for row in rows])


def copeland(election, m):
    results = [[margin(election, a, b) for b in rivals(a, m)] for a in range(m)]
    return best([sum(x > 0 for x in row) + Fraction(row.count(0), 2) for row in results])


def black(election, m):
    return condorcet(election, m) or borda(election, m)


def minimax(election, m, strength=margin):
    results = [[strength(election, a, b) for b in rivals(a, m)] for a in range(m)]
    return best([min(row, default=0) for row in results])


def leximin(election, m):
    return best([sorted(margin(election, a, b) for b in rivals(a, m)) for a in range(m)])


def schulze(election, m, strength=margin):
    link = [[strength(election, a, b) for b in range(m)] for a in range(m)]
    strongest = [[0] * m for _ in range(m)]
    for length in range(2, m + 1):
        for path in permutations(range(m), length):
            weakest = min(link[path[k]][path[k + 1]] for k in range(length - 1))
            strongest[path[0]][path[-1]] = max(strongest[path[0]][path[-1]], weakest)
    return [a for a in range(m) if all(strongest[a][b] >= strongest[b][a] for b in range(m))]


def ranked_pairs(election, m, strength=margin):
    """Of all rankings, keep those that honour each pair in turn, where any still can."""
    rankings = list(permutations(range(m)))
    for a, b in sorted(permutations(range(m), 2), key=lambda pair: -strength(election, *pair)):
        rankings = [r for r in rankings if r.index(a) < r.index(b)] or rankings
    return [rankings[0][0]]


def irv(election, m):
    standing = list(range(m))
    while len(standing) > 1:
        votes = firsts(election, standing, m)
        standing.remove(max(a for a in standing if votes[a] == min(votes.values())))
    return standing


def random_dictatorship(election, m):
    votes = firsts(election, range(m), m)
    return [a for a in votes if votes[a] > 0] or list(votes)


def winners(rule, election, m):
    if rule.endswith("_wv"):
        return globals()[rule.removesuffix("_wv")](election, m, winning_votes)
    return globals()[rule](election, m)
