"""Ballot files, from and to `Profile`."""

from pathlib import Path

from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, read_text, write_atomically
from deepvoting.formats import preflib
from deepvoting.profile import Profile, check_profile


def read_ballots(path: PathLike) -> Profile:
    """Read one election from a PrefLib file (soc, soi, toc or toi), in either layout."""
    text = read_text(path)
    if not text.strip():
        raise DeepVotingError(f"{path} is empty")
    return preflib.parse(text, Path(path))


def write_ballots(profile: Profile, path: PathLike, *, old_layout: bool = False) -> None:
    """Write one election as the kind of PrefLib file that the extension of `path` names."""
    check_profile(profile)
    profile.require_single("a ballot file")
    if Path(path).suffix[1:].lower() not in preflib.KINDS:
        raise DeepVotingError(f"{path}: end the name in .soc, .soi, .toc or .toi")
    write_atomically(path, preflib.render(profile, Path(path), old_layout=old_layout).encode())
