"""Which charts a result has, and drawing one of them on an Axes or as SVG.

A chart is a function of a result and an Axes that `style.drawing` has dressed. Its keywords are its options.
"""

import inspect
import io
import math
from functools import partial
from numbers import Real
from typing import Any

from matplotlib import style as mpl_style
from matplotlib.axes import Axes

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import RuleError, listed, refuse_unknown, shown
from blastodds.reports.charts import distribution, stacked, style
from blastodds.reports.charts.catalogue import Chart, charts
from blastodds.reports.content import caveats


def kinds(thing: Answer) -> list[str]:
    """The kinds of chart that a result has, the usual one first."""
    return list(dict.fromkeys(kind for kind, _ in charts(thing)))


def _chosen(thing: Answer, kind: str | None, variant: str | None, options: dict[str, Any]) -> Chart:
    if variant is not None and not isinstance(thing, Comparison | Study):
        raise RuleError(f"variant is {shown(variant)}, but only a comparison or a study has variants.")
    wanted = kind.strip().lower().replace(" ", "_") if isinstance(kind, str) else kind
    name, chart = next(((k, chart) for k, chart in charts(thing, variant) if wanted in (None, k)), ("", None))
    if chart is None and wanted == "at_least" and isinstance(thing, Result | Comparison) and variant is None:
        name, chart = wanted, partial(distribution.at_least, thing)  # it may suit another measure
    if chart is None and wanted == "stacked" and isinstance(thing, Comparison) and variant is None:
        name, chart = wanted, partial(stacked.stacked, thing)
    if chart is None:
        if not (known := kinds(thing)):
            raise RuleError("This result has no chart. Print it for its table.")
        raise RuleError(f"This result has no {shown(kind)} chart. Choose from {listed(known, 'or')}.")
    keywords = list(inspect.signature(chart).parameters.values())[1:]
    allowed = [keyword.name for keyword in keywords] + ["title", "size", "variant"]
    if not any(keyword.kind is keyword.VAR_KEYWORD for keyword in keywords):
        refuse_unknown(f'The "{name}" chart has no option', *options, among=allowed)
    return chart


def _caveat(thing: Answer) -> str:
    """A chart gets passed round without its report, so it says for itself what is not the game's own."""
    guessed = any(number.origin == "assumed" for rule in thing.rules.values() for number in rule.numbers.values())
    return " ".join([*["Some numbers are assumed."] * guessed, *caveats.house_rules(thing)])


def _inches(size: Any) -> tuple[float, float]:
    match size:
        case [Real() as width, Real() as height] if 1 <= float(width) <= 100 and 1 <= float(height) <= 100:
            return float(width), float(height)
    raise RuleError(f"size is {shown(size)}. Give a width and a height from 1 to 100 inches, such as (6, 4).")


def plot(
    thing: Answer,
    kind: str | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    size: tuple[float, float] | None = None,
    variant: str | None = None,
    **options: Any,
) -> Axes:
    """Draw a chart on the Axes, or on a new figure of `size` inches. `variant` picks one out of a comparison."""
    chart = _chosen(thing, kind, variant, options)
    if ax is not None and not isinstance(ax, Axes):
        raise RuleError(f"ax is {shown(ax)}. Give one matplotlib Axes, or leave it out.")
    size = None if size is None else _inches(size)
    axes = ax or style.new_axes(on_screen=True)
    try:
        if size:
            style.fix_size(axes, *size)
        with style.drawing(axes, _caveat(thing)):
            chart(axes, **options)
            if title is not None:
                style.retitle(axes, title)
    except BaseException:
        if ax is None:  # or a notebook would show the empty figure
            from matplotlib import pyplot

            pyplot.close(axes.figure)  # type: ignore[arg-type]
        raise
    return axes


def picture(
    thing: Answer,
    kind: str | None,
    format: str,
    dpi: int = 100,
    width: float = style.WIDTH,
    tallest: float = math.inf,
    **options: Any,
) -> bytes:
    """The chart as a file's bytes, which are the same every time, whatever matplotlib's settings are."""
    blank = dict.fromkeys(["Date", "Creator", "Format", "Type"] if format == "svg" else ["Software"])
    with mpl_style.context(["default", {"svg.fonttype": "none", "svg.hashsalt": "blastodds"}]):
        ax, file = style.new_axes(on_screen=False, width=width, tallest=tallest), io.BytesIO()
        plot(thing, kind, ax=ax, **options)
        ax.figure.savefig(file, format=format, dpi=dpi, metadata=blank)  # type: ignore[union-attr]
    return file.getvalue()


def svg(thing: Answer, kind: str | None = None, **options: Any) -> str:
    """The chart as SVG, with its text as text."""
    return picture(thing, kind, "svg", **options).decode()
