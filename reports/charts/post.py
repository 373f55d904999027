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
from blastodds.analysis.results.battle_survey import game_of, survey_of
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
from blastodds.reports.scene import battle_game, battle_survey
from blastodds.reports.scene.labels import wrapped
from blastodds.reports.text import tables
from blastodds.reports.text.title import title_of

# The picture is 1,080 pixels wide. On a phone 390 points across, its 9 point type is about 11 points.
_WIDTH, _DPI = 4.5, 240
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
    above = [_Words(title_of(study), 14, 5, bold=True), _Words(str(summary.brief(study).headline), 10.5, 12)]
    chart = _chart(study)
    notes = [] if chart else [caveats.assumptions(study, ""), *caveats.house_rules(study.rules.values())]
    parts = [_panel(above), *chart, _source(study, *notes, caveats.method(summary.focus(study)))]
    file = io.BytesIO()
    _stacked(parts).save(file, "png", optimize=True)
    return file.getvalue()


def _chart(study: Study) -> list[Image.Image]:
    if (chart := key_chart(study)) is None:
        return []
    height = 1.6 + 0.55 * chart.bars if chart.bars else 4.6 if chart.kind == "burn_map" else 3.6
    return [_drawn(chart.drawn, chart.kind, height, **chart.options), *_battle_table(study)]


def _battle_table(study: Study) -> list[Image.Image]:
    """A reader cannot judge a battle's odds without seeing its table."""
    if (found := _first(study, battlefield.applies)) is None:
        return []
    label, result = found
    west, east, south, north = battle_survey.box_for(survey_of(result))
    title = {"title": f"{label}: how the battle tends to go"} if label else {}
    return [_drawn(result, "board", _table_height(0.9 * (north - south) / (east - west)) + 0.4, **title)]


def _drawn(thing: Answer, kind: str | None, height: float, **options: Any) -> Image.Image:
    return Image.open(io.BytesIO(drawing.picture(thing, kind, "png", _DPI, size=(_WIDTH, height), **options)))


def _source(study: Study, *notes: str) -> Image.Image:
    credits = "; ".join(dict.fromkeys(rule.credit for rule in study.rules.values() if rule.credit))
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
    frames = (_battle_frames if battlefield.applies(found[1].rule) else _fire_frames)(*found)
    first, *rest = (_stacked([heading, frame, source]) for frame, _ in frames)
    file, times = io.BytesIO(), [*(time for _, time in frames[:-1]), max(frames[-1][1], _LAST_FRAME)]
    first.save(file, "gif", save_all=True, append_images=rest, duration=times if rest else times[0], loop=0)
    return file.getvalue()


def _fire_frames(label: str, result: Result) -> list[tuple[Image.Image, int]]:
    """Each with how long it is shown."""
    result = first_trials(result, _FIRES)
    trial, found = _typical_trial(result), fire_map.FireMap.of(result)
    fires = found.sample(trial)
    last = next((turn for turn, fire in enumerate(fires) if fire == fires[-1] and _is_out(fire)), len(fires) - 1)
    title = f"{label}: a fire of middling size" if label else "A fire of middling size"

    def frame(turn: int) -> tuple[Image.Image, int]:
        return _drawn(result, "sample_fire", 4.4, trial=trial, turns=[turn], title=title), _FRAME

    return list(progress.over(frame, _framed(last), "frames"))


def _framed(last: int) -> list[int]:
    return sorted({round(turn) for turn in np.linspace(0, last, _FRAMES)})


def _battle_frames(label: str, result: Result) -> list[tuple[Image.Image, int]]:
    """The first game, with what the report says of each turn under it. The result has a frame of its own."""
    game = game_of(result, 0)
    opening, told, ending = Report(game).parts()
    turns, (west, east, south, north) = _framed(len(told)), battle_game.box_for(game)
    height, title = _table_height((north - south) / (east - west)), f"{label}: one game" if label else "One game"
    charts = list(
        progress.over(lambda turn: _drawn(result, "sample_game", height, turns=[turn], title=title), turns, "frames")
    )
    texts = [" ".join(told[turn - 1] if turn else opening) or "Nothing happened." for turn in turns] + [
        " ".join(ending)
    ]
    panels = [_panel([_Words(text, style.TEXT, _TOLD)]) for text in texts]
    tallest = max(panel.height for panel in panels)
    padded = (ImageOps.expand(panel, (0, 0, 0, tallest - panel.height), "white") for panel in panels)
    times = (min(2 * _FRAME + _LETTER * len(text), _LONGEST) for text in texts)
    return [(_stacked(parts), time) for *parts, time in zip([*charts, charts[-1]], padded, times, strict=True)]


def _table_height(shape: float) -> float:
    """Of a chart of a battle's table, whose depth is so many times its width."""
    return 2.7 + min(max(3.9 * shape, 1), 4.2)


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
