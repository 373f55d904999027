"""A study as one web page, on which a reader can try other numbers with no server, install or outside request.

Every setting is worked out beforehand. Python decides all that the page says, and page.js only looks it up.
"""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.wording.own import paragraphs
from blastodds.analysis.saved.writing import check_name, write_whole
from blastodds.analysis.study.study import Study
from blastodds.kernels import job
from blastodds.kernels.errors import errors_in
from blastodds.kernels.progress import Progress
from blastodds.kernels.version import VERSION
from blastodds.reports.content import caveats, summary
from blastodds.reports.content.key_table import focus
from blastodds.reports.share.choosing import controls_of
from blastodds.reports.share.data import data_of
from blastodds.reports.share.grid import settings_of
from blastodds.reports.share.options import Options
from blastodds.reports.share.subjects import subjects_of
from blastodds.reports.text import tables
from blastodds.reports.text.title import title_of

check_path = partial(check_name, "The page", [".html", ".htm"])


@job.unedited()
def share(
    thing: Answer, path: str | PathLike[str], *, title: str | None = None, note: str | None = None, **options: Any
) -> Path:
    """Write the page. The `options` are the keys of a study's [page], and take the place of the study's own."""
    check_path(path)
    study = Study.of(thing, title=title, note=note)
    with errors_in(f"{study.path.name}: [page]") if study.path and not options else nullcontext():
        chosen = Options.read(_merged(study.wanted.get("page", {}), options))
        subjects = subjects_of(study, chosen.measures)
        controls = controls_of(study, subjects, chosen)
    with Progress(2, "stages") as progress:
        settings = settings_of(study, subjects, controls, chosen)
        progress.show(1)
        data = data_of(study, subjects, controls, settings, board=chosen.board)
    return write_whole(path, _html(study, data).encode(errors="replace"))


def _merged(own: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """With other controls, the study's labels hold for those that remain."""
    if "controls" in options and "labels" not in options:
        kept = Options.read({"controls": options["controls"]}).controls or {}
        labels = Options.read(own).labels
        return {**own, "labels": {name: labels[name] for name in labels if name in kept}, **options}
    return {**own, **options}


def _html(study: Study, data: Mapping[str, Any]) -> str:
    template, style, script = (
        files("blastodds.reports.share").joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    # Neighbouring settings say much the same, so they pack very small; and base64 can hold no markup.
    packed = gzip.compress(json.dumps(data, separators=(",", ":"), allow_nan=False).encode(), mtime=0)
    page = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    page.filters.update(words=tables.words, figure_columns=tables.figure_columns)
    return page.from_string(template).render(
        **_words(study),
        version=VERSION,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
    )


def _words(study: Study) -> dict[str, Any]:
    """The author's answer and what it rests on. This part of the page needs no script."""
    brief = summary.brief(study)
    return {
        "title": title_of(study),
        "credits": caveats.credits(study),
        "brief": brief,
        "findings": paragraphs([*brief.findings, brief.recommendation]),
        "house_rules": caveats.house_rules(study),
        "method": caveats.method(focus(study)),
        "readings": [*filter(None, [caveats.rolls_in_words(study)]), *caveats.readings(study)],
        "inputs": caveats.inputs(study.rules)[::-1],  # the variants' changes first
    }
