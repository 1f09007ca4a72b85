"""A table of past decisions: in each row a ballot `file`, and the `winner` that someone chose."""

from pathlib import Path

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.files import PathLike
from deepvoting.formats import read_ballots
from deepvoting.formats.lines import LineError, naming_file
from deepvoting.formats.names import key
from deepvoting.formats.table import read_table
from deepvoting.profile import Profile


def read_decisions(path: PathLike) -> dict[Path, tuple[Profile, list[str]]]:
    """Each file's ballots and winners. Rows that name one file are tied winners."""
    table = read_table(path)
    decisions: dict[Path, tuple[Profile, list[str]]] = {}
    with naming_file(path):
        table = table.under_header(table.header_index())
        header = [key(cell) for cell in table.header]
        if header.count("file") != 1 or header.count("winner") != 1 or not len(table):
            raise DeepVotingError("it needs one column `file`, one `winner`, and rows below them")
        files, winners = (table.column(header.index(name)) for name in ("file", "winner"))
        for line, file, winner in zip(table.lines, files.which, winners.which, strict=True):
            try:
                if not files.texts[file] or not winners.texts[winner]:
                    raise DeepVotingError("a row needs both a file and a winner")
                ballots = (Path(path).parent / files.texts[file]).resolve()
                if ballots not in decisions:
                    decisions[ballots] = read_ballots(ballots), []
                election, chosen = decisions[ballots]
                chosen.append(_candidate(winners.texts[winner], election))
            except DeepVotingError as error:
                raise LineError(int(line), str(error)) from None
    return decisions


def _candidate(written: str, election: Profile) -> str:
    alike = [name for name in election.candidates if key(name) == key(written)]
    if written not in alike and len(alike) != 1:
        raise unknown("candidate", written, election.candidates)
    return written if written in alike else alike[0]
