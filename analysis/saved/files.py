"""Writing files whole, and results in a form that later versions will open."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path
from typing import Any

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.saved.diff import Changes
from blastodds.analysis.saved.migration import migrated
from blastodds.analysis.saved.snapshot import Snapshot
from blastodds.kernels.errors import DISK_FULL, RuleError, listed, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.inputs.files import read_text

FORMAT = 2
_written: set[str] = set()  # the hash of each file that this process has written


def as_json(result: Answer) -> bytes:
    text = json.dumps({"format": FORMAT, **result.to_dict()}, indent=1, allow_nan=False, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def opened(path: str | PathLike[str]) -> dict[str, Any]:
    """A saved result. What `--format json` prints serves too."""
    file = Path(path).expanduser()
    refusal = RuleError(f'{file.name} is not a saved result. Make one with .save("result.json"), or report --save.')
    text = read_text(file, is_input=False)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        if '"version"' not in text:
            raise refusal from None
        line = shown(text.split("\n")[error.lineno - 1].strip()[:60])
        raise RuleError(
            f"{file.name} is damaged at line {error.lineno}, {line}. Use the file as it was saved."
        ) from None
    except (ValueError, RecursionError):
        raise refusal from None
    if not isinstance(data, dict) or "version" not in data:
        raise refusal
    if not data.keys() & {"figures", "outcomes", "comparisons", "warnings"}:
        raise refusal
    if type(data.get("format", FORMAT)) not in (int, float):
        raise RuleError(f"{file.name} is damaged: its format is {shown(data['format'])}, and should be a number.")
    if data.get("format", FORMAT) > FORMAT:
        raise RuleError(
            f"{file.name} is in format {data['format']}, and this blastodds reads up to format {FORMAT}. "
            "Upgrade blastodds."
        )
    return data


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


def against(new: Answer | str | PathLike[str], old: Answer | str | PathLike[str]) -> Changes:
    """Which inputs have changed since a saved result, and which figures have moved by more than noise.

    Args:
        new: A result or a study, or a saved file.
        old: The .json file that `save` wrote, or a result.

    Returns:
        An answer with `inputs`, those that changed, and `moved`, the figures that did.

    Example:
        >>> saved = bo.odds("2d6").save("before.json")
        >>> bo.against(bo.odds("2d6"), saved).moved
        []
    """
    if isinstance(old, Answer) and not isinstance(new, Answer):
        new, old = old, new
    return Changes(_snapshot(old), _snapshot(new), new if isinstance(new, Answer) else None)


def _snapshot(given: object) -> Snapshot:
    if isinstance(given, Answer):
        return Snapshot(json.loads(json.dumps(given.to_dict())))
    if not isinstance(given, str | PathLike):
        raise RuleError(f"against needs a result and a saved .json file, not {shown(given)}.")
    data = opened(given)
    try:
        return Snapshot(migrated(data))
    except (KeyError, TypeError, AttributeError, ValueError):
        raise RuleError(f"{Path(given).name} is damaged: part of the saved result is missing or altered.") from None
