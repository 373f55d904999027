"""Saving a result in the form that the file's name asks for."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.saved.files import as_json, write_whole
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.reports.text.formats import csv_text
from blastodds.reports.workbook import as_xlsx

_PICTURES = ".png", ".gif"


def _picture(result: Answer) -> bytes:
    from blastodds.reports.charts import post  # matplotlib is slow to load

    return post.picture(result)


def _animation(result: Answer) -> bytes:
    from blastodds.reports.charts import post

    return post.animation(result)


_WRITERS: dict[str, Callable[[Answer], bytes]] = {
    ".json": as_json,
    ".csv": lambda result: csv_text(result).encode("utf-8-sig"),  # without the mark, Excel assumes its own code page
    ".xlsx": as_xlsx,
    ".png": _picture,
    ".gif": _animation,
}


def check_picture(path: str) -> None:
    """So that a command can refuse a wrong name before it does any work."""
    if Path(path).suffix.lower() not in _PICTURES:
        raise RuleError(f"The picture cannot be called {shown(path)}. End its name in {listed(_PICTURES, 'or')}.")


def save(result: Answer, path: str | PathLike[str]) -> Path:
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in _WRITERS:
        raise RuleError(f"The file to save to is {shown(path)}. Give it a name that ends in {listed(_WRITERS, 'or')}.")
    return write_whole(path, lambda: _WRITERS[Path(path).suffix.lower()](result), result)
