"""Pictures to post on a forum: one that says all of an answer at a phone's width, and a battle or a fire that moves."""

import io
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style as mpl_style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.battle_survey import game_of
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.battle_report import Report
from blastodds.analysis.study.study import Study
from blastodds.kernels import progress
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.reference import Fire
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION
from blastodds.reports.charts import drawing, style
from blastodds.reports.charts.fonts import fonts_for, letters
from blastodds.reports.charts.key_chart import key_chart
from blastodds.reports.content import caveats, summary
from blastodds.reports.content.key_table import focus
from blastodds.reports.scene.labels import wrapped
from blastodds.reports.text import tables
from blastodds.reports.text.title import title_of

# The picture is 1,080 pixels wide. On a phone 390 points across, its 9 point type is about 11 points.
_WIDTH, _DPI = 4.5, 240
_TALLEST = 7  # inches of one chart
_MARGIN, _GAP = 0.16, 0.09  # inches
_FRAMES = 40
_FIRES = 201  # trials among which a typical one is found
_FRAME, _LAST_FRAME = 900, 2_700  # milliseconds
_LETTER, _LONGEST = 25, 8_000  # the same: for each letter that is to be read, and at the most
_TOLD = 9  # lines of a battle's report under a frame


class _Words(NamedTuple):
    text: str
    size: float
    lines: int  # at most
    colour: str = style.INK
    bold: bool = False


def picture(thing: Answer) -> bytes:
    """A PNG of the question, the finding, the chart that shows it, and the source."""
    study = Study.of(thing)
    above = [_Words(title_of(study), 14, 5, bold=True), _Words(str(summary.headline(study)), 10.5, 12)]
    chart = _chart(study)
    notes = [] if chart else [caveats.assumptions(study, ""), *caveats.house_rules(study)]
    parts = [_panel(above), *chart, _source(study, *notes, caveats.method(focus(study)))]
    file = io.BytesIO()
    _stacked(parts).save(file, "png", optimize=True)
    return file.getvalue()


def _chart(study: Study) -> list[Image.Image]:
    if (chart := key_chart(study)) is None:
        return []
    drawn = [_drawn(chart.drawn, chart.kind, **chart.options)]
    if found := _first(study, battlefield.applies):  # a reader cannot judge a battle's odds without seeing its table
        label, result = found
        drawn.append(_drawn(result, "board", title=f"{label}: how the battle tends to go" if label else None))
    return drawn


def _drawn(thing: Answer, kind: str, **options: Any) -> Image.Image:
    return Image.open(io.BytesIO(drawing.picture(thing, kind, "png", _DPI, _WIDTH, _TALLEST, **options)))


def _source(study: Study, *notes: str) -> Image.Image:
    credits = caveats.credits(study)
    lines = [f"The game: {credits}." if credits else "", *study.remarks, *notes, f"Made with blastodds {VERSION}."]
    return _panel([_Words(" ".join(filter(None, lines)), style.SMALL, 12 + 3 * len(study.remarks), style.MUTED)])


def _panel(paragraphs: Sequence[_Words]) -> Image.Image:
    """Paragraphs down a strip that is as tall as they need."""
    with mpl_style.context("default"):
        tallest = 2 * _MARGIN + sum(_GAP + words.lines * words.size / 50 for words in paragraphs)
        figure = Figure((_WIDTH, tallest), _DPI, facecolor="white")
        canvas, depth = FigureCanvasAgg(figure), _MARGIN
        for text, size, lines, colour, bold in paragraphs:
            look: dict[str, Any] = {"size": size, "color": colour, "weight": "bold" if bold else "normal"}
            look |= {"va": "top", "linespacing": 1.3, "parse_math": False, "family": fonts_for(text)}
            written = figure.text(_MARGIN / _WIDTH, 1 - depth / tallest, "", **look)
            for width in range(letters(_WIDTH, 0.85 * size), 0, -1):  # the widest wrapping that fits
                written.set_text(wrapped(tables.one_line(text), width, lines))
                if written.get_window_extent().width <= (_WIDTH - 2 * _MARGIN) * _DPI:
                    break
            depth += written.get_window_extent().height / _DPI + _GAP
        canvas.draw()  # type: ignore[no-untyped-call]
        return Image.fromarray(np.asarray(canvas.buffer_rgba())[: round(depth * _DPI)])  # type: ignore[no-untyped-call]


def _stacked(parts: Sequence[Image.Image]) -> Image.Image:
    return Image.fromarray(np.vstack([np.asarray(part.convert("RGB")) for part in parts]))


def animation(thing: Answer) -> bytes:
    """A GIF of one fire or one battle, a frame for each turn. Of a comparison, it is the baseline's."""
    study = Study.of(thing)
    if (found := _first(study, lambda rule: fire_map.applies(rule) or battlefield.applies(rule))) is None:
        raise RuleError(
            "A GIF shows a battle or a fire that spreads, from the odds or a comparison of a rule such as "
            "generic.battle or burning_terrain.spread. Save this result as a .png."
        )
    heading, source = _panel([_Words(title_of(study), 14, 5, bold=True)]), _source(study)
    charts, times = zip(*(_battle_frames if battlefield.applies(found[1].rule) else _fire_frames)(*found), strict=True)
    tallest = max(chart.height for chart in charts)
    padded = (ImageOps.expand(chart, (0, 0, 0, tallest - chart.height), "white") for chart in charts)
    first, *rest = (_stacked([heading, chart, source]) for chart in padded)
    file, times = io.BytesIO(), (*times[:-1], max(times[-1], _LAST_FRAME))
    first.save(file, "gif", save_all=True, append_images=rest, duration=times if rest else times[0], loop=0)
    return file.getvalue()


def _fire_frames(label: str, result: Result) -> list[tuple[Image.Image, int]]:
    """Each with how long it is shown."""
    result = first_trials(result, _FIRES)
    trial, found = _typical_trial(result), fire_map.FireMap.of(result)
    fires = found.sample(trial)
    last = next((turn for turn, fire in enumerate(fires) if fire == fires[-1] and _is_out(fire)), len(fires) - 1)
    title = f"{label}: a fire of middling size" if label else "A fire of middling size"
    return [(chart, _FRAME) for chart in _frames(result, "sample_fire", last, trial=trial, title=title).values()]


def _frames(result: Result, kind: str, last: int, **options: Any) -> dict[int, Image.Image]:
    """By turn, from the start to the last."""
    turns = sorted({round(turn) for turn in np.linspace(0, last, _FRAMES)})
    charts = progress.over(lambda turn: _drawn(result, kind, turns=[turn], **options), turns, "frames")
    return dict(zip(turns, charts, strict=True))


def _battle_frames(label: str, result: Result) -> list[tuple[Image.Image, int]]:
    """The first game, with what the report says of each turn under it. The result has a frame of its own."""
    opening, told, ending = Report(game_of(result, 0)).parts()
    charts = _frames(result, "sample_game", len(told), title=f"{label}: one game" if label else "One game")

    def frame(turn: int, lines: Sequence[str]) -> tuple[Image.Image, int]:
        text = " ".join(lines) or "Nothing happened."
        time = min(2 * _FRAME + _LETTER * len(text), _LONGEST)
        return _stacked([charts[turn], _panel([_Words(text, style.TEXT, _TOLD)])]), time

    return [*(frame(turn, [opening, *told][turn]) for turn in charts), frame(len(told), ending)]


def _is_out(fire: Fire) -> bool:
    return all(strength < 0 for strength, _ in fire.values())


def _first(study: Study, is_wanted: Callable[[Rule], bool]) -> tuple[str, Result] | None:
    """The first result of such a rule, and its label if it is one of several."""
    for part in study.comparisons:
        for label, result in part.results.items():
            if is_wanted(result.rule) and not result.condition:
                return label if len(part.results) > 1 else "", result
    return None


def _typical_trial(result: Result) -> int:
    """Of the first few trials, the first that burns the median number of pieces."""
    burnt = result.sample(_FIRES, ["burnt"]).burnt.tolist()
    return int(burnt.index(sorted(burnt)[_FIRES // 2]))
