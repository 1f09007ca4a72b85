import json
import random
import re
from collections import Counter
from itertools import combinations, permutations, product

import pandas as pd
import pytest
from conftest import ROOT

from deepvoting import DeepVotingError
from deepvoting.allocation import Market, read_market, serial_dictatorship, top_trading_cycles

OFFICES = ROOT / "examples/offices.csv"
BY_PLACE = "person,own,1st,2nd\nAda,x,y,z\nBen,y,x,\nCyd,z,y,x\n"


def random_rankings(rng, people, items):
    return {f"p{k}": rng.sample(items, rng.randint(0, len(items))) for k in range(people)}


def place(ranking, item):
    """Lower is better. Nothing comes after the acceptable items, and before the rest."""
    return ranking.index(item) if item in ranking else len(ranking) + (item is not None)


def improves(rankings, proposal, items):
    gains = [place(rankings[p], items[p]) - place(rankings[p], new) for p, new in proposal.items()]
    return min(gains) >= 0 and max(gains) > 0


@pytest.mark.parametrize("seed", range(40))
def test_serial_dictatorship_is_pareto_efficient_and_serves_people_in_turn(seed):
    rng = random.Random(seed)
    items = list("wxyz")[: rng.randint(1, 4)]
    rankings = random_rankings(rng, rng.randint(1, 4), items)
    result = serial_dictatorship(Market(rankings), seed=seed)
    matchings = [
        dict(zip(rankings, shares, strict=True))
        for shares in product([*items, None], repeat=len(rankings))
        if all(shares.count(item) <= 1 for item in items)
    ]
    assert not any(improves(rankings, other, result.items) for other in matchings)
    assert result.items == min(
        matchings, key=lambda other: [place(rankings[p], other[p]) for p in result.order]
    )


@pytest.mark.parametrize("seed", range(60))
def test_top_trading_cycles_is_in_the_core_and_so_pareto_efficient(seed):
    rng = random.Random(seed)
    items = list("uvwxyz")[: rng.randint(1, 6)]
    stated = random_rankings(rng, len(items), items)
    owns = dict(zip(stated, rng.sample(items, len(items)), strict=True))
    rankings = {person: [*ranking, owns[person]] for person, ranking in stated.items()}
    result = top_trading_cycles(Market(stated, owns))
    assert sorted(result.items.values()) == items
    for size in range(1, len(items) + 1):  # The last coalition is everyone.
        for group in combinations(owns, size):
            for shares in permutations(owns[person] for person in group):
                assert not improves(rankings, dict(zip(group, shares, strict=True)), result.items)
    for cycle in result.cycles:
        assert [result.items[p] for p in cycle] == [owns[p] for p in cycle[1:] + cycle[:1]]


def test_one_cycle_of_thousands_needs_no_recursion():
    size = 5_000
    market = Market({k: [(k + 1) % size] for k in range(size)}, {k: k for k in range(size)})
    assert top_trading_cycles(market).cycles == [list(range(size))]


def test_a_seeded_order_is_even_and_ignores_the_order_of_rows():
    one, other = Market(dict.fromkeys("abc", ("x",))), Market(dict.fromkeys("cab", ("x",)))
    orders = [serial_dictatorship(one, seed=seed).order for seed in range(600)]
    assert orders == [serial_dictatorship(other, seed=seed).order for seed in range(600)]
    assert min(Counter(map(tuple, orders))[order] for order in permutations("abc")) > 70


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "market.csv").write_bytes(text.encode())
        return tmp_path / "market.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        BY_PLACE,
        "\ufeffRooms\n\n" + BY_PLACE.replace(",", ";").replace("person", "Person"),
        "Second choice,Own,First choice,Name,Notes\nz,x,y,Ada,\n-,Y, X ,Ben,hi\nx,z,y,Cyd,\n",
        "person,own,1,2\nAda,x,y,z\nBen,y,x\nCyd,z,y,x\n",
        "person,own,ranking\nAda,x,y > z\nBen,y,x\nCyd,z,y>x\n",
        'person,own,ranking\nAda,x,"y, z"\nBen,y,x\nCyd,z,"y,x"\n',
        "person,own,x,y,z\nAda,x,,1,2\nBen,y,1st,,\nCyd,z,2,1,\n",
    ],
)
def test_every_layout_gives_the_same_market(saved, text):
    market = read_market(saved(text))
    assert market.rankings == {"Ada": list("yzx"), "Ben": list("xy"), "Cyd": list("yxz")}
    assert market.owns == {"Ada": "x", "Ben": "y", "Cyd": "z"}


def test_a_frame_with_numbered_rooms():
    frame = pd.DataFrame({"person": ["Ada", "Ben"], "101": [2, 1], "102": [1, None]})
    assert read_market(frame).rankings == {"Ada": ["102", "101"], "Ben": ["101"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BY_PLACE + "Dee,w,x=y,", "line 5: 'x=y' is a tie"),
        (BY_PLACE + 'Dee,w,"x, y",', "line 5: 'x, y' is a tie"),
        ("person,ranking\nAda,x > y = z\n", "line 2: 'y = z' is a tie"),
        ("person,x,y\nAda,1,1\n", "line 2: 'x' and 'y' tie"),
        (BY_PLACE + "Dee,w,x,X", "line 5: 'Dee' ranks 'x' twice"),
        (BY_PLACE + "ada,w,x,y", "line 5: 'ada' is also on line 2"),
        (BY_PLACE + ",w,x,y", "line 5: this row names no person"),
        (BY_PLACE + "Dee,w,x,y,z", "line 5: column 5 has no header"),
        (BY_PLACE + "Dee,x,y,z", "'Ada' and 'Dee' both own 'x'"),
        (BY_PLACE + "Dee,,y,z", "'Dee' owns nothing"),
        (BY_PLACE + "Dee,w,v,z", "'Dee' ranks 'v', which nobody owns"),
        (BY_PLACE.replace("2nd", "2dn"), "is not a rank"),
        (BY_PLACE.replace("person", "who"), "a column 'person'"),
        ("person,1,2\nAda,2,1\n", "could be ranks or items"),
        ("person,1st\n", "no people"),
        ("person,own\nAda,x\n", "no rankings"),
    ],
)
def test_a_faulty_table_is_refused(refused, saved, text, message):
    assert message in refused("allocate", saved(text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seed", 1], "only for --rule serial-dictatorship"),
        (["-r", "sd", "--order", "Ada,Ben,Cyd"], "leaves out 'Dee'"),
        (["-r", "sd", "--order", "Ada,ada"], "repeats 'Ada'"),
        (["-r", "sd", "--order", "Adda"], "did you mean 'Ada'"),
        (["-r", "sd", "--order", "Ada", "--seed", 1], "not both"),
        (["-r", "auction"], "unknown rule"),
    ],
)
def test_bad_options_are_refused(refused, options, message):
    assert message in refused("allocate", OFFICES, *options)


def test_a_tie_in_python_is_refused():
    with pytest.raises(DeepVotingError, match="'Ada' has a tie"):
        Market({"Ada": ["x", {"y", "z"}]})


def test_the_command_trades_where_people_own_items(cli):
    assert json.loads(cli("allocate", OFFICES, "--json")[1]) == {
        "rule": "top_trading_cycles",
        "allocation": {"Ada": "corner", "Ben": "garden", "Cyd": "attic", "Dee": "library"},
        "cycles": [["Ada", "Ben", "Cyd"], ["Dee"]],
    }


def test_owners_are_told_that_serial_dictatorship_passes_them_over(cli):
    assert "no claim to their own items" in cli("allocate", OFFICES, "-r", "sd")[1]


def test_the_table_and_the_csv_keep_names_as_text(cli, saved):
    path = saved("person,1st\n=1+1,[red]x\nBen,[red]x\n")
    assert cli("allocate", path, "--order", "ben, =1+1", "--csv")[1].splitlines() == [
        "person,item,choice,turn",
        "'=1+1,,,2",
        "Ben,[red]x,1,1",
    ]
    assert re.search(r"=1\+1 +\[red\]x +1 +1\nBen +- +- +2", cli("allocate", path)[1])
