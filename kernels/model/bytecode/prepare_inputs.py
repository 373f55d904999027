"""What `prepare` reads from outside its numbers, so that it is run again after an edit to any of it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from weakref import WeakKeyDictionary

from blastodds.kernels.inputs import record
from blastodds.kernels.model.bytecode import history, opens
from blastodds.kernels.model.bytecode.walk import CodeWalk, own_members
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.numbers import Numbers

_LONGEST_PATH = 260

# What `prepare` itself changes, such as a memo or a log, is no edit.
_changed_by_prepare: WeakKeyDictionary[type, set[str]] = WeakKeyDictionary()
_read: WeakKeyDictionary[type, dict[Path, None]] = WeakKeyDictionary()


def files_read(cls: type[Numbers]) -> list[Path]:
    """Those that `prepare` has opened, for any variant."""
    return list(_read.get(cls, ()))


def row_classes(cls: type[Numbers]) -> list[type]:
    return [field.kind.row for field in cls._fields.values() if isinstance(field.kind, RowsKind)]


class PrepareInputs:
    """Made just before `prepare` runs. `texts` are the variant's numbers that could name a file.

    The files that it opens are followed. So are those that its code names, since a library written in C opens
    files unseen.
    """

    def __init__(self, cls: type[Numbers], texts: Sequence[str]) -> None:
        self._cls, self.fingerprint = cls, ""
        self._found: dict[str, str] = {}  # a digest of each part of the code, by name, and of each file, by path
        if walk := _walk(cls):
            files = _files([*texts, *walk.paths, *(text for code in walk.codes for text in sorted(code.texts))])
            self._found = walk.digests() | _digests(files, {})

    @contextmanager
    def preparing(self) -> Iterator[None]:
        if not self._found:  # it is not the designer's, and opens nothing
            yield
            return
        with opens.watching() as opened:
            yield
        read = [file for file, is_only_read in opened.items() if is_only_read]
        own = _changed_by_prepare.setdefault(self._cls, set())
        own.update(self._differences(), map(str, opened.keys() - read))
        _read.setdefault(self._cls, {}).update(dict.fromkeys(read))
        self._found |= _digests(read, {})
        kept = {name: digest for name, digest in self._found.items() if name not in own}
        history.saw(self._cls, kept)
        self.fingerprint = hashlib.sha256(repr(list(kept.items())).encode()).hexdigest()

    def edited(self) -> bool:
        if self._differences().difference(_changed_by_prepare.get(self._cls, ())):
            return True
        history.saw(self._cls, self._found)
        return False

    def _differences(self) -> set[str]:
        return {name for name, _ in _as_now(self._cls, self._found).items() ^ self._found.items()}


def is_edited_since(moment: int, cls: type[Numbers]) -> bool:
    """Whether `prepare` would now read other code or files than it had by then, for any variant."""
    then = {name: was for name, was in history.at(cls, moment).items() if name not in _changed_by_prepare.get(cls, ())}
    now = _as_now(cls, then)
    return any(now.get(name, was) != was for name, was in then.items())


def _as_now(cls: type[Numbers], before: dict[str, str]) -> dict[str, str]:
    """The digests of the code, and of the same files as before."""
    walk = _walk(cls)
    return walk.digests() | _digests(map(Path, filter(os.path.isabs, before)), before) if walk else before


def _walk(cls: type[Numbers]) -> CodeWalk | None:
    roots = own_members([cls, *row_classes(cls)])
    return CodeWalk(None, roots) if roots else None


def _digests(files: Iterable[Path], before: Mapping[str, str]) -> dict[str, str]:
    """What was read from a file that has since gone still stands."""
    return {str(file): record.digest(file) or before.get(str(file), "") for file in files}


def _files(named: Iterable[PurePath | str]) -> list[Path]:
    """The files that these name, alone or inside one of the folders among them."""
    named = list(named)
    texts = [text for text in named if isinstance(text, str) and "." in text and len(text) < _LONGEST_PATH]
    paths = [Path(path) for path in named if not isinstance(path, str)]
    found = []
    for path in [*paths, *(folder / text for folder in (Path(), *paths) for text in texts)]:
        with suppress(OSError, ValueError):
            if path.is_file():
                found.append(path.absolute())
    return found
