"""Reading and writing whole files, with errors that name the file."""

import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deepvoting.errors import DeepVotingError
from deepvoting.limits import MAX_FILE_BYTES

type PathLike = str | os.PathLike[str]


@contextmanager
def naming_errors(action: str, path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeepVotingError(f"cannot {action} {path}: {error.strerror or error}") from error


def read_bytes(path: PathLike) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise DeepVotingError(f"expected the path of a file, not {type(path).__name__}")
    with naming_errors("read", path):
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise DeepVotingError(f"{path} is past the limit of {MAX_FILE_BYTES // 2**20:,} MB")
        return Path(path).read_bytes()


def decoded(content: bytes) -> str:
    """UTF-8 text, with any kind of line ending as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DeepVotingError(f"line {line}: this is not UTF-8 text; save it as UTF-8") from None


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Fail now, not after a long job, if `path` cannot be written or is one of the job's inputs."""
    with _draft_beside(path) as (_, target):
        if target.exists() and any(Path(i).exists() and target.samefile(i) for i in inputs):
            raise DeepVotingError(f"{path} is also an input; choose another name for the output")


def make_folder(path: PathLike) -> None:
    with naming_errors("make the folder", path):
        Path(path).mkdir(parents=True, exist_ok=True)


def write_atomically(path: PathLike, content: bytes) -> None:
    """Replace `path` in one step, so that a failure or an interrupt leaves the old file whole."""
    with _draft_beside(path) as (draft, target):
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    target = Path(path).resolve()
    with naming_errors("write", path):
        if target.exists() and not target.is_file():
            raise DeepVotingError(f"cannot write {path}: it is a folder or a device, not a file")
        draft = target.with_name(f".{secrets.token_hex(8)}.draft")
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
