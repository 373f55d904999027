"""Seeing the files that a designer's own code opens while we run it, however it comes by their names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from blastodds.kernels.inputs import record
from blastodds.kernels.model.bytecode.walk import is_designers

_READ_SOURCE = ("importlib", "_frozen_importlib", "_frozen_importlib_external", "linecache")
_opened: ContextVar[dict[Path, bool] | None] = ContextVar("opened", default=None)


@cache
def add_audit_hook() -> None:
    """A hook cannot be removed and costs a little, so it is added only once a designer's code may open a file."""
    sys.addaudithook(_on_audit_event)


@contextmanager
def watching() -> Iterator[dict[Path, bool]]:
    """Gathers each file that is opened or looked for meanwhile, and whether it was only read."""
    add_audit_hook()
    opened: dict[Path, bool] = {}
    token = _opened.set(opened)
    try:
        yield opened
    finally:
        _opened.reset(token)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or not _is_by_designer():
        return
    with suppress(OSError, TypeError, ValueError):  # the call itself reports a bad name
        path, flags = Path(os.fsdecode(arguments[0])).absolute(), arguments[2]
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            record.note(path)
        if (opened := _opened.get()) is not None:
            opened[path] = opened.get(path, True) and not flags & (os.O_WRONLY | os.O_RDWR)


def _is_by_designer() -> bool:
    """Whether the call comes from a designer's code that we called, and not from an import on its behalf."""
    is_theirs = False
    for frame, _ in walk_stack(sys._getframe()):  # noqa: SLF001
        package = (module := str(frame.f_globals.get("__name__"))).partition(".")[0]
        if is_theirs and package == "blastodds":
            return True
        if not is_theirs and package in _READ_SOURCE:
            return False
        is_theirs = is_theirs or is_designers(module)
    return False
