"""The textbook definitions, written plainly and slowly, with exact fractions.

An election is a list of (count, ranks), where rank m is unranked.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations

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


def irv(election, m, standing=None):
    standing = standing or list(range(m))
    while len(standing) > 1:
        standing = without_weakest(firsts(election, standing, m))
    return standing


def anti_plurality(election, m):
    return best([-position_shares(election, a, m)[-1] for a in range(m)])


def bucklin(election, m):
    cast = [(count, ranks) for count, ranks in election if min(ranks) < m]
    for depth in range(1, m + 1):
        support = [sum(position_shares(cast, a, m)[:depth]) for a in range(m)]
        if 2 * max(support) > sum(count for count, _ in cast):
            break
    return best(support)


def without_weakest(votes):
    weakest = max(a for a in votes if votes[a] == min(votes.values()))
    return [a for a in votes if a != weakest]


def plurality_with_runoff(election, m):
    votes = firsts(election, range(m), m)
    return irv(election, m, sorted(sorted(votes, key=lambda a: -votes[a])[:2]))


def coombs(election, m):
    upside_down = [(count, [-rank for rank in ranks]) for count, ranks in election]
    standing = list(range(m))
    while len(standing) > 1:
        votes = firsts(election, standing, m)
        if majority := [a for a in standing if 2 * votes[a] > sum(votes.values())]:
            return majority
        standing = without_weakest({a: -n for a, n in firsts(upside_down, standing, m).items()})
    return standing


def borda_among(election, standing):
    """A point for each rival ranked lower, and half for each ranked level."""
    return {
        a: sum(
            count * Fraction((ranks[a] < ranks[b]) + (ranks[a] <= ranks[b]), 2)
            for count, ranks in election
            for b in standing
        )
        for a in standing
    }


def baldwin(election, m):
    standing = list(range(m))
    while len(standing) > 1:
        standing = without_weakest(borda_among(election, standing))
    return standing


def nanson(election, m):
    standing = list(range(m))
    for _ in range(m):
        points = borda_among(election, standing)
        standing = [a for a in standing if points[a] * len(points) >= sum(points.values())]
    return standing


def smith_set(election, m):
    groups = (group for size in range(1, m + 1) for group in combinations(range(m), size))
    return next(
        list(group)
        for group in groups
        if all(margin(election, a, b) > 0 for a in group for b in range(m) if b not in group)
    )


def smith_irv(election, m):
    return irv(election, m, smith_set(election, m))


def benham(election, m):
    standing = list(range(m))
    while True:
        for a in standing:
            if all(margin(election, a, b) > 0 for b in standing if b != a):
                return [a]
        standing = without_weakest(firsts(election, standing, m))


def uncovered_set(election, m):
    above = [{b for b in range(m) if margin(election, b, a) > 0} for a in range(m)]
    return [a for a in range(m) if not any(above[b] <= above[a] for b in above[a])]


def split_cycle(election, m, standing=None):
    standing = standing or range(m)
    defeats = {pair: margin(election, *pair) for pair in permutations(standing, 2)}
    stand = {pair for pair, size in defeats.items() if size > 0}
    for length in range(3, len(standing) + 1):
        for cycle in permutations(standing, length):
            links = list(zip(cycle, cycle[1:] + cycle[:1], strict=True))
            if (weakest := min(map(defeats.get, links))) > 0:
                stand -= {link for link in links if defeats[link] == weakest}
    return [a for a in standing if all(loser != a for _, loser in stand)]


def stable_voting(election, m):
    @cache
    def among(standing):
        matches = [
            (margin(election, a, b), a)
            for a in split_cycle(election, m, standing)
            for b in standing
            if b != a and a in among(tuple(c for c in standing if c != b))
        ]
        return sorted({a for size, a in matches if size == max(matches)[0]}) or list(standing)

    return among(tuple(range(m)))


def river(election, m):
    beaten_by = {}

    def source(a):
        return source(beaten_by[a]) if a in beaten_by else a

    for a, b in sorted(permutations(range(m), 2), key=lambda pair: -margin(election, *pair)):
        if b not in beaten_by and source(a) != b:
            beaten_by[b] = a
    return [source(0)]


def kemeny_rankings(election, m):
    against = {(a, b): wins(election, b, a) for a, b in permutations(range(m), 2)}
    rankings = list(permutations(range(m)))
    return [
        rankings[k] for k in best([-sum(map(against.get, combinations(r, 2))) for r in rankings])
    ]


def kemeny(election, m):
    return sorted({ranking[0] for ranking in kemeny_rankings(election, m)})


def random_dictatorship(election, m):
    votes = firsts(election, range(m), m)
    return [a for a in votes if votes[a] > 0] or list(votes)


def winners(rule, election, m):
    if rule.endswith("_wv"):
        return globals()[rule.removesuffix("_wv")](election, m, winning_votes)
    return globals()[rule](election, m)
