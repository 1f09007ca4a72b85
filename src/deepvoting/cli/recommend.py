"""`deepvoting recommend`. The library is imported on use, since it loads SciPy."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deepvoting.cli.options import Csv, Json, Plugins, Seed, Sheet, check_one_format
from deepvoting.errors import DeepVotingError, printable
from deepvoting.files import check_output
from deepvoting.formats.lines import some_quoted
from deepvoting.reports.terminal import note, plain, show, show_json

if TYPE_CHECKING:
    from deepvoting.recommend import Columns, Recommender

app = typer.Typer(rich_markup_mode=None)

METHOD_HELP = (
    "auto, popular, baseline, features, content, bayes, bayes-hybrid, user, item, factorisation, "
    "ease, blend or vote, with any settings after a colon: item:neighbours=40,shrinkage=50."
)


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


RatingsFile = Annotated[
    Path, typer.Argument(help="A table of user, item and rating or quantity, or a matrix of them.")
]
ModelFile = Annotated[Path, typer.Argument(help="A file that `recommend fit` wrote.")]
Items = Annotated[Path | None, _file("A table of items: id, title, tags and other features.")]
Users = Annotated[Path | None, _file("A table of users: id and features.")]
NewRatings = Annotated[Path | None, _file("Further ratings, to fold in without refitting.")]
Allow = Annotated[Path | None, _file("List only the items in this file.")]
Exclude = Annotated[Path | None, _file("Never list the items in this file.")]
Count = Annotated[int, typer.Option("--count", "-n", help="The length of a list.")]
Why = Annotated[bool, typer.Option("--why", help="Add the reasons for each item.")]
Scale = Annotated[
    str | None,
    typer.Option(metavar="LOW..HIGH", help="The possible ratings. By default, those that occur."),
]
Layout = Annotated[
    str | None,
    typer.Option(
        "--columns", metavar="ROLES", help="What each column is, as in item,user,-,rating."
    ),
]
Wide = Annotated[bool, typer.Option("--wide", help="Rows are users, and columns are items.")]
VotingRule = Annotated[
    str | None,
    typer.Option(
        "--rule", "-r", metavar="NAME_OR_MODEL", help="The voting rule. By default, borda."
    ),
]
Members = Annotated[
    list[str] | None,
    typer.Option("--member", metavar="METHOD", help="A member of a vote or a blend; repeat it."),
]


@app.callback(invoke_without_command=True)
def _root(context: typer.Context) -> None:
    """Recommend items from ratings or purchases."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def fit(
    ratings: RatingsFile,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL", help="The file to write.")],
    method: Annotated[str, typer.Option("--method", "-m", help=METHOD_HELP)] = "auto",
    items: Items = None,
    users: Users = None,
    rule: VotingRule = None,
    members: Members = None,
    scale: Scale = None,
    columns: Layout = None,
    wide: Wide = False,
    sheet: Sheet = "",
    seed: Seed = 0,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Learn from a table, and save the model."""
    from deepvoting import recommend
    from deepvoting.reports.recommending import fit_lines

    chosen = recommend.method(method, **_given(rule=rule, members=members))
    inputs = ratings, items, users, chosen.rule.name if hasattr(chosen, "rule") else None
    check_output(out, [*filter(None, inputs), *(plugins or [])])
    table = recommend.read_ratings(ratings, columns=columns, wide=wide, sheet=sheet)
    model = recommend.fit(table, chosen, items=items, users=users, scale=_scale(scale), seed=seed)
    model.save(out)
    _tell(model.notes)
    if as_json:
        sizes = {"users": len(model.users), "items": len(model.items)}
        show_json({"method": model.method.name, **sizes, "scale": model.scale})
    else:
        print(*fit_lines(model), sep="\n")
    note(plain(f"Saved {out}. List with it: deepvoting recommend top {out}"))


@app.command()
def predict(
    model: ModelFile,
    pairs: Annotated[Path, typer.Argument(help="A table of user and item.")],
    ratings: NewRatings = None,
    users: Users = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Predict ratings, as CSV."""
    _print(_opened(model, ratings, users).predict(pairs), as_json)


@app.command()
def top(
    model: ModelFile,
    named: Annotated[
        list[str] | None,
        typer.Option("--user", "-u", metavar="ID", help="Repeat it for several. By default, all."),
    ] = None,
    count: Count = 10,
    why: Why = False,
    allow: Allow = None,
    exclude: Exclude = None,
    ratings: NewRatings = None,
    users: Users = None,
    group: Annotated[
        bool, typer.Option("--group", help="One list, by a vote of the users.")
    ] = False,
    rule: VotingRule = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """List the best items that each user has not rated, as CSV."""
    if rule and not group:
        raise DeepVotingError("--rule goes with --group; for methods that vote, give it to fit")
    if group and (why or not named):
        raise DeepVotingError("--group takes a --user for each member, and no --why")
    recommender = _opened(model, ratings, users)
    choice = _choice(recommender, allow=allow, exclude=exclude)
    if group:
        lists = recommender.top_for_group(named, count, **choice, **_given(rule=rule))
    else:
        lists = recommender.top(named or None, count, why=why, **choice)
    if strangers := [user for user in named or [] if user.strip() not in recommender.users]:
        _tell([f"New to the model, so served by popularity: {some_quoted(strangers)}."])
    _print(lists, as_json)


@app.command()
def similar(
    model: ModelFile,
    item: Annotated[str | None, typer.Option("--item", "-i", help="An id or a title.")] = None,
    user: Annotated[str | None, typer.Option("--user", "-u", help="An id.")] = None,
    count: Count = 10,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """List the nearest items, or the nearest users, as CSV."""
    _print(_opened(model).similar(item, count, user=user), as_json)


@app.command()
def ask(
    model: ModelFile,
    questions: Annotated[int, typer.Option(help="How many items to ask about.")] = 10,
    form: Annotated[bool, typer.Option("--form", help="Print the questions, to fill in.")] = False,
    answers: Annotated[
        Path | None, _file("Take the answers from a table of item and rating.")
    ] = None,
    count: Count = 10,
    why: Why = False,
    allow: Allow = None,
    exclude: Exclude = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Ask someone new about the most telling items, and recommend."""
    if form and answers:
        raise DeepVotingError("choose one of --form and --answers")
    recommender = _opened(model)
    if form:
        asked = recommender.questions(questions)
        asked["rating" if recommender.scale else "quantity"] = asked["item"] * 0
        return _print(asked, as_json)
    options = _choice(recommender, allow=allow, exclude=exclude)
    options.update(count=count, why=why)
    if not answers:
        recommender.top_for_answers({}, **options)  # Refuse bad options before anyone answers.
    given = answers or _interview(recommender, questions)
    return _print(recommender.top_for_answers(given, **options), as_json)


@app.command()
def evaluate(
    ratings: RatingsFile,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", "-m", help=f"{METHOD_HELP} Repeat it for several."),
    ] = None,
    items: Items = None,
    users: Users = None,
    test: Annotated[float, typer.Option(help="The share of the rows to test on.")] = 0.2,
    by_time: Annotated[bool, typer.Option("--by-time", help="Test on the latest rows.")] = False,
    by_history: Annotated[
        bool, typer.Option("--by-history", help="Also judge newcomers with few ratings.")
    ] = False,
    count: Count = 10,
    plot: Annotated[Path | None, _file("Draw the figures.")] = None,
    scale: Scale = None,
    columns: Layout = None,
    wide: Wide = False,
    sheet: Sheet = "",
    seed: Seed = 0,
    as_csv: Csv = False,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Compare methods on rows that they have not seen."""
    from deepvoting import recommend
    from deepvoting.reports import recommending

    check_one_format(as_csv, as_json)
    if plot:
        from deepvoting.reports.plots import check_plot

        check_plot(plot, filter(None, [ratings, items, users]))
    result = recommend.evaluate(
        recommend.read_ratings(ratings, columns=columns, wide=wide, sheet=sheet),
        methods or (),
        items=items,
        users=users,
        scale=_scale(scale),
        test=test,
        by_time=by_time,
        by_history=by_history,
        count=count,
        seed=seed,
    )
    _tell(result.notes)
    if as_csv:
        print(recommending.evaluation_csv(result), end="")
    elif as_json:
        show_json(result.to_dict())
    else:
        show(recommending.evaluation_report(result))
    if plot:
        recommending.evaluation_plot(result, plot)
        note(plain(f"Saved {plot}."))


def _opened(model: Path, ratings: Path | None = None, users: Path | None = None) -> Recommender:
    from deepvoting import recommend

    recommender = recommend.load(model).fold_in(ratings, users=users)
    _tell(recommender.notes)
    return recommender


def _choice(recommender: Recommender, **files: Path | None) -> dict[str, Any]:
    """The items in each file. A title or a slip among them would otherwise pass unseen."""
    from deepvoting.recommend.reading.lists import read_items

    choice = {name: read_items(file, recommender.items) for name, file in _given(**files).items()}
    for name, items in choice.items():
        if strange := [item for item in items if item not in recommender.items]:
            _tell([f"Not ids of the model's items, in {files[name]}: {some_quoted(strange)}."])
    return choice


def _interview(recommender: Recommender, questions: int) -> dict[str, float]:
    asked, scale = recommender.questions(questions), recommender.scale
    how = (
        "Rate each from {:g} to {:g}".format(*scale) if scale else "Type y for each that you'd buy"
    )
    note(plain(f"{how}, or press Enter to skip it."))
    answers = {}
    for item, title in zip(asked["item"], asked.get("title", asked["item"]), strict=True):
        while True:
            print(f"{printable(title)}? ", end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()).endswith("\n") or not sys.stdin.isatty():
                print(file=sys.stderr)
            try:
                if (answer := _answer(line.strip(), scale)) is not None:
                    answers[item] = answer
                break
            except ValueError:
                if not sys.stdin.isatty():  # Asking again would shift all later answers.
                    raise DeepVotingError(f"{line.strip()!r} is no answer. {how}.") from None
                note(plain(f"{how}."))
    return answers


def _answer(text: str, scale: tuple[float, float] | None) -> float | None:
    if not text:
        return None
    if scale is None:
        text = {"y": "1", "yes": "1", "n": "0", "no": "0"}.get(text.casefold(), text)
    low, high = scale or (0, 1)
    if not low <= (rating := float(text.replace(",", "."))) <= high:
        raise ValueError(text)
    return rating


def _scale(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        low, high = map(float, text.split(".."))
    except ValueError:
        raise DeepVotingError(f"--scale takes a range like 1..5, not {text!r}") from None
    return low, high


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _tell(notes: Iterable[str]) -> None:
    for line in notes:
        note(plain(line, "dim"))


def _print(columns: Columns, as_json: bool) -> None:
    from deepvoting.reports.recommending import columns_csv

    if as_json:
        show_json(list(columns.rows()))
    else:
        print(columns_csv(columns), end="")
