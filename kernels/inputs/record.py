"""The one record of the files that have been read as input. No output replaces one, and none names its folder."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

StrPath = str | os.PathLike[str]
_Identity = tuple[int, int, int]

_read: dict[str, _Identity | None] = {}  # by full path; None for a file that was looked for and not found


def _identity(path: StrPath) -> _Identity | None:
    """The time tells a file from a deleted one whose number it has been given."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns


def note(path: StrPath) -> None:
    _read[str(Path(path).absolute())] = _identity(path)


def _names_of(path: StrPath) -> list[str]:
    """The paths by which this file was read, through any link or spelling, and before any move."""
    if (now := _identity(path)) is None:
        return []
    return [name for name, then in _read.copy().items() if then and now in (then, _identity(name))]


def was_read(path: StrPath) -> bool:
    return bool(_names_of(path))


def forget(path: StrPath) -> None:
    for name in _names_of(path):
        del _read[name]


def digest(path: StrPath) -> str | None:
    """The hash of what a file holds now, or None if it is gone. A device or a pipe is not read."""
    with suppress(OSError, ValueError):
        if (file := Path(path)).is_file():
            return hashlib.sha256(file.read_bytes() if file.stat().st_size else b"").hexdigest()
    return None


def own_name(path: StrPath) -> str:
    """Without its folders, whichever system it was typed on."""
    return PureWindowsPath(str(path).strip().strip("\"'“”")).name


def own_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path's own name. A second file of one name is "squad.csv (2)"."""
    names, seen = {}, Counter[str]()
    for path in dict.fromkeys(paths):
        seen[name := own_name(path)] += 1
        names[path] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def without_folder(text: str) -> str:
    """Text that is the path of a file or a folder, as its own name. Any other text stays, such as "hit/miss"."""
    if "\n" in text or not ("/" in text or "\\" in text) or not own_name(text):
        return text
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for "~$squad.xlsx")
    is_path = str(path.absolute()) in _read or (path.is_absolute() and _identity(path) is not None)
    return own_name(text) if is_path else text
