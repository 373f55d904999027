"""What a page's script is given. Every figure in it is already text: the script only looks them up."""

import json
import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from blastodds.analysis.results import distribution
from blastodds.analysis.results.listing import Cell
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary.axis import Key
from blastodds.kernels import progress
from blastodds.reports.content import caveats, summary
from blastodds.reports.content.key_table import figure
from blastodds.reports.scene.labels import terse
from blastodds.reports.share.board import Boards
from blastodds.reports.share.controls import Control
from blastodds.reports.share.grid import AS_STARTED, Setting
from blastodds.reports.share.idle import idle_controls
from blastodds.reports.share.subjects import Subject
from blastodds.reports.text import forum, tables

_BARS = 12  # of a distribution
_ORIGINS = {
    "rules": "The starting value is the game's own.",
    "elsewhere": "The starting value is from another source.",
    "assumed": "The starting value is assumed.",
}


def data_of(
    shared: Study, subjects: Sequence[Subject], controls: Sequence[Control], settings: Sequence[Setting], *, board: bool
) -> dict[str, Any]:
    """`settings` is the grid in order. `posts` has a list in the same order for each format."""
    variants = list(subjects[0].rules)
    names = [meaning.heading(one, *subject.rules.values()) for subject in subjects for one in subject.measures]
    spreads = {
        id(setting): [part.distributions(measure)[setting.name] for part, measure in setting.measures]
        for setting in settings
        if not setting.refusal
    }
    ranges = [  # a yes or no has nothing to add to its chance
        [] if all(one.reader.is_event for one in every) else distribution.ranges(every, _BARS)
        for every in zip(*spreads.values(), strict=True)
    ]
    boards, idle = Boards(), idle_controls(settings, [len(control.axis.keys) for control in controls])
    scene = cache(boards.of)

    def entry(setting: Setting) -> tuple[dict[str, Any], dict[str, str]]:
        if setting.refusal:
            return {"name": setting.name, "refusal": setting.refusal}, {}
        study = shared.at_setting(setting.parts, setting.name, is_start=setting.name == AS_STARTED)
        cells = [figure(part, setting.name, measure) for part, measure in setting.measures]
        bars = [
            [_bar(spread.chance(low, high)) for _, low, high in some]
            for spread, some in zip(spreads[id(setting)], ranges, strict=True)
        ]
        return {
            "name": setting.name,
            "verdict": " ".join([*summary.verdicts(study), *caveats.play(study.parts)]),
            "method": " ".join(dict.fromkeys(map(caveats.method, setting.parts))),
            "figures": [_figure(cell) | {"bars": some} for cell, some in zip(cells, bars, strict=True)],
            "resolved": [control.resolved(setting.result.rule) for control in controls],
            "scene": scene(setting.result) if board else None,
        }, forum.posts(study)

    entries, posts = zip(*progress.over(entry, settings, "settings"), strict=True)
    return {
        "variants": variants,
        "controls": [_control(control, variants) for control in controls],
        "measures": [
            {"name": name, "results": [one.label for one in some]} for name, some in zip(names, ranges, strict=True)
        ],
        "settings": [one | {"idle": places} for one, places in zip(entries, idle, strict=True)],
        "elements": list(map(json.loads, boards.elements)),
        "formats": [
            {"name": name, "posts": [some.get(key, "") for some in posts]} for key, name in forum.FORMATS.items()
        ],
    }


def _figure(cell: Cell) -> dict[str, Any]:
    """`value` only sets the length of a bar."""
    if not isinstance(cell, Estimate):
        return {"text": tables.words(cell), "short": tables.words(cell), "value": None}
    value = float(f"{cell.value:.4g}") if math.isfinite(cell.value) else None
    return {"text": str(cell), "short": cell.short, "value": value}


def _bar(chance: Estimate | None) -> tuple[str, float | None]:
    """A result that never came up has no length, so that the page can leave it off the end of a chart."""
    if chance is None:
        return "", None
    return terse(chance), round(chance.value, 3) if chance.value else None


def _in_a_link(key: Key) -> str:
    return key if isinstance(key, str) else f"{key:.10g}" if isinstance(key, float) else str(key).lower()


def _control(control: Control, variants: Sequence[str]) -> dict[str, Any]:
    """`ids` name the values in a link. `starts` has the place of each variant's own, or None if it lacks the number."""
    axis, number = control.axis, control.number
    origin = _ORIGINS.get(number.origin, "") if number else ""
    note = f"{number.note.rstrip('.')}." if number and number.note else ""
    return {
        "name": axis.name,
        "label": control.label,
        "note": f"{note} {origin}".strip(),
        "slider": axis.is_quantity and len(axis.keys) > 2,
        "values": [control.words(key) for key in axis.keys],
        "ids": list(map(_in_a_link, axis.keys)),
        "starts": [axis.keys.index(control.starts[one]) if one in control.starts else None for one in variants],
    }
