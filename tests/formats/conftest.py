import pytest

import deepvoting as dv


@pytest.fixture(scope="module")
def read_file(tmp_path_factory):
    """Save some content under a name, and read it as an election."""
    folder = tmp_path_factory.mktemp("ballots")

    def read(content, name="poll.csv", **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return dv.read_election(folder / name, **options)

    return read
