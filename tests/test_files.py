import os

import pytest

import deepvoting as dv
from deepvoting.files import check_output, write_atomically


@pytest.mark.parametrize(
    ("fault", "error"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), dv.DeepVotingError)],
)
def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch, fault, error):
    def fail(descriptor):
        raise fault

    (tmp_path / "model").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(error):
        write_atomically(tmp_path / "model", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"model": b"old"}


def test_a_write_keeps_links_and_permissions(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(mode=0o600)
    link.symlink_to(private)
    write_atomically(link, b"new")
    assert (private.read_bytes(), private.stat().st_mode & 0o777) == (b"new", 0o600)


def test_an_output_is_not_a_folder_or_an_input(tmp_path):
    (tmp_path / "in").touch()
    with pytest.raises(dv.DeepVotingError, match="folder"):
        check_output(tmp_path)
    with pytest.raises(dv.DeepVotingError, match="also an input"):
        check_output(tmp_path / "in", inputs=[tmp_path / ".." / tmp_path.name / "in"])
