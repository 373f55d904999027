"""Writing a file whole or not at all, and never over an input."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path

from blastodds.analysis.results.answer import Answer
from blastodds.kernels.errors import DISK_FULL, RuleError, listed, shown
from blastodds.kernels.inputs import record

_written: set[str] = set()  # the hash of each file that this process has written


def check_name(what: str, endings: Collection[str], path: object) -> None:
    """Call before the work, so that a slip neither wastes it nor puts a PDF in place of a study or a table."""
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in endings:
        advice = f"Give it a name that ends in {listed(endings, 'or')}."
        raise RuleError(f"{what} cannot be called {shown(str(path))}. {advice}")


def write_whole(path: str | PathLike[str], data: bytes | Callable[[], bytes], of: Answer | None = None) -> Path:
    """Write a file completely, or leave what was there untouched. Missing folders are made.

    If making the `data` needs temporary files, give the function that makes it, so that a full disk is told plainly.

    Every output goes through here, so none replaces a file that was read as input. The one exception loses nothing:
    a file that is still as we wrote it, unless the result that it is now to hold (`of`) was made from it.
    """
    path = Path(path).expanduser()
    if record.was_read(path):
        digest = record.digest(path) or ""
        if of is None or digest not in _written or digest in json.dumps(of.to_dict()):
            raise RuleError(f"{path} is one of the files that your results were made from. Save under another name.")
        record.forget(path)
    try:
        data = data() if callable(data) else data
        if path.is_dir():
            raise RuleError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
            path.write_bytes(data)
        else:
            _swap_in(Path(os.path.realpath(path)), data)
    except OSError as error:
        is_full = error.errno in DISK_FULL or callable(data)
        advice = f"{'Free some space' if is_full else 'Close it in any other program'}, or choose another place."
        raise RuleError(f"{path} cannot be written: {error.strerror}. {advice}") from None
    _written.add(hashlib.sha256(data).hexdigest())
    return path


def _swap_in(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
