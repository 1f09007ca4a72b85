"""The shipped rule's participation loss against Leximin's, on the same fresh profiles."""

import deepvoting as dv
from benchmarks.harness import REAL_BALLOTS, print_table, ratio
from deepvoting.cultures import CULTURES

# Candidates, voters, profiles (enough for 300 violations of Leximin), target
SIZES = [(7, (8, 13), 200_000, 10), (7, 29, 40_000, 4), (5, 20, 150_000, 2), (10, 20, 25_000, 2)]


def findings(culture, m, voters, size, rule="showup"):
    settings = {"candidates": m, "voters": voters, "size": size, "seed": 2027}
    both = dv.audit(["leximin", rule], culture, axioms="participation", **settings)
    return [each["participation"] for each in both.values()]


def impartial_rows(rule="showup"):
    for m, voters, size, target in SIZES:
        leximin, showup = findings("impartial", m, voters, size, rule)
        losses = f"{leximin.loss:.5f}", f"{showup.loss:.5f}"
        n = "..".join(map(str, voters)) if isinstance(voters, tuple) else voters
        yield (
            m,
            n,
            f"{size:,}",
            leximin.violations,
            *losses,
            *ratio(leximin.loss, showup.loss, target),
        )


def culture_rows(rule="showup"):
    cultures = [name for name in CULTURES if name not in ("impartial", "empirical", "mixed")]
    cultures += ["impartial:short=0.8", "impartial:short=0.3,ties=0.2"]
    if REAL_BALLOTS.exists():
        cultures.append(f"empirical:files={REAL_BALLOTS / 'dublin_west_2002.soi'}")
    for culture in cultures:
        cells = [culture.partition(":files")[0]]
        # Violations are rare in the spatial culture, so it needs more profiles.
        sizes = (200_000, 100_000) if culture == "spatial" else (20_000, 6_000)
        for voters, size in zip([(8, 13), (28, 29)], sizes, strict=True):
            leximin, showup = findings(culture, 7, voters, size, rule)
            missed = " MISSED" if showup.loss > leximin.loss + 1e-4 else ""
            cells += [f"{leximin.loss:.5f}", f"{showup.loss:.5f}{missed}"]
        yield cells


def run():
    headings = [
        "m",
        "n",
        "profiles",
        "Leximin's violations",
        "Leximin",
        "showup",
        "lower by",
        "target",
    ]
    print_table("Participation loss under impartial culture", headings, impartial_rows())
    headings = ["culture", "n=8..13: Leximin", "showup", "n=28..29: Leximin", "showup"]
    print_table("Other cultures, m=7 (target: at most 0.0001 above)", headings, culture_rows())
