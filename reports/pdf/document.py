"""Studies as a PDF. Python decides what it says, and report.typ how that looks."""

import json
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib
import typst

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.saved.writing import check_name, write_whole
from blastodds.analysis.study.study import Study
from blastodds.kernels import job, progress
from blastodds.kernels.inputs import values
from blastodds.kernels.version import VERSION
from blastodds.reports.pdf import (
    appendix,
    board,
    distributions,
    numbers,
    parts,
    play_table,
    rule_as_read,
    sensitivity,
    variants,
)
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.first_page import first_page
from blastodds.reports.pdf.options import Options
from blastodds.reports.text import tables
from blastodds.reports.text.title import by_variants, title_of

PAPERS = {"a4": "a4", "letter": "us-letter"}
# A section with nothing to say gives no blocks, and one that is not wanted is not worked out.
_SECTIONS: dict[str, Callable[[Study, Options], list[Block]]] = {
    "variants": lambda study, _: variants.section(study),
    "questions": parts.section,
    "guesses": lambda study, _: sensitivity.guesses_section(study),
    "sensitivity": lambda study, _: sensitivity.section(study),
    "distributions": lambda study, options: distributions.section(study, options.chart),
    "board": board.section,
    "warnings": lambda study, _: variants.warnings(study),
    "table": lambda study, _: play_table.section(study),
    "rule": lambda study, _: rule_as_read.section(study),
    "numbers": lambda study, _: numbers.section(study),
    "method": lambda study, options: appendix.method(study, checked="warnings" in options.sections),
    "rerun": lambda study, options: appendix.rerun(study, list(options.attached)),
}

check_path = partial(check_name, "The report", [".pdf"])


@job.unedited()
def report(
    thing: Answer | Sequence[Answer],
    path: str | PathLike[str],
    *,
    paper: str = "a4",
    title: str | None = None,
    note: str | None = None,
    against: str | PathLike[str] | None = None,
    **contents: Any,
) -> Path:
    """Write a PDF of a result, or of several with a page of their verdicts first.

    `title` is the question that it answers, and `note` the designer's own words. `against` is a result saved earlier.
    The `contents` are the keys of a study's [report], and take the place of the study's own.
    """
    check_path(path)
    paper = values.one_of("paper", paper, PAPERS)
    things = [thing] if isinstance(thing, Answer) else list(thing)
    for one in things:
        one.refuse_partial("A report")
    alone = len(things) == 1
    studies = [
        Study.of(one, title=(title if alone else None) or by_variants(one), note=note if alone else None)
        for one in things
    ]
    chapters, attached = [], dict[str, bytes]()
    for study in studies:
        study.title = title_of(study)
        options = Options.of(study, contents, list(_SECTIONS))
        while any(attached.get(name, file) != file for name, file in options.attached.items()):  # its names are taken
            options = replace(options, attached={f"other/{name}": file for name, file in options.attached.items()})
        attached |= options.attached
        chapters.append((study, options))
    data = {
        "title": tables.one_line(studies[0].title if alone else title or f"{len(studies)} questions, and their odds"),
        "made": f"blastodds {VERSION}",
        "paper": PAPERS[paper],
        "chapters": progress.over(lambda one: _chapter(*one, against, paired=len(studies) == 2), chapters, "studies"),
    }
    return write_whole(path, lambda: _typeset(data, attached))


def is_ours(data: bytes) -> bool:
    """Whether a PDF is a report as we wrote it. One that another program has saved, perhaps with notes, is not."""
    as_typeset = rb"/Keywords\(blastodds [^()\s]+\)/Creator\(Typst [^()\s]+\)>>"
    return bool(re.search(as_typeset, data)) and data.count(b"\nstartxref") == 1  # notes may be added at the end


def _chapter(study: Study, options: Options, against: str | PathLike[str] | None, *, paired: bool) -> dict[str, Any]:
    with progress.Progress(len(options.sections) + 1, "sections") as bar:
        page, body = first_page(study, options, paired=paired), variants.changes_since(study, against)
        for name in options.sections:
            bar.show(1)
            body += _SECTIONS[name](study, options)
    return page | {"body": body}


def _typeset(data: dict[str, Any], attached: dict[str, bytes]) -> bytes:
    """Typst can read only a folder that holds the template and the attachments. Charts use matplotlib's fonts."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "report.typ").write_bytes(files("blastodds.reports.pdf").joinpath("report.typ").read_bytes())
        for number, file in enumerate(attached.values()):
            (root / f"attachment-{number}").write_bytes(file)
        text = json.dumps(data | {"attachments": list(attached)}, ensure_ascii=False, allow_nan=False)
        return typst.compile(
            root / "report.typ",
            root=root,
            font_paths=[Path(matplotlib.get_data_path(), "fonts", "ttf")],
            sys_inputs={"data": text.encode(errors="replace").decode()},
        )
