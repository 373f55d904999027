"""Saving a result in the form that the file's name asks for."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.saved.files import as_json
from blastodds.analysis.saved.writing import check_name, write_whole
from blastodds.reports.text.formats import csv_text
from blastodds.reports.workbook import as_xlsx

check_picture = partial(check_name, "The picture", [".png", ".gif"])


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


def save(result: Answer, path: str | PathLike[str]) -> Path:
    check_name("The file", _WRITERS, path)
    return write_whole(path, lambda: _WRITERS[Path(path).suffix.lower()](result), result)
