"""Proposed rolls beside the present one: a bar for each, or their chances of reaching each result."""

import math
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from blastodds.analysis.questions.suggest import wording
from blastodds.analysis.questions.suggest.suggest import Suggestions
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.search.heats import curve_of
from blastodds.reports.charts import style
from blastodds.reports.charts.catalogue import Charts, charts
from blastodds.reports.charts.comparison import named_rows
from blastodds.reports.charts.tuning import GOAL

_LINES, _BARS = 3, 6  # proposals
_TAIL = 0.002  # that is left off each end
_MARKED = 25  # results, with more of which the lines have no markers


def figures(found: Suggestions, ax: Axes) -> None:
    """The first measure, with each roll."""
    shown = found.shown[:_BARS]
    means = [found.before[0], *(one.figures[0] for one in shown)]
    names = (f"{one.roll} table" if found.present.table and not found.goals else one.words for one in shown)
    named_rows(ax, ["As it stands", *names], 0.5)
    for row, mean in enumerate(means):
        end = 0 if math.isnan(mean.value) else mean.value
        ax.barh(row, end, 0.55, color=style.BLUE if row else style.RULE)
        text = was if not row and isinstance(was := wording.before(found)[0], str) else style.terse(mean)
        style.write(ax, text, (max(end, 0), row), (6, 0), va="center", fontsize=style.TEXT)
    style.whiskers(ax, range(len(means)), means, across=True)
    ax.margins(x=0.15)
    if found.goals and not (goal := found.goals[0]).way:
        ends = [float(end) for end in (goal.low, goal.high) if end is not None]
        left, right = ax.set_xlim(min(ax.get_xlim()[0], *ends), max(ax.get_xlim()[1], 1.1 * max(ends)))
        low, high = left if goal.low is None else ends[0], right if goal.high is None else ends[-1]
        ax.axvspan(low, high, color=GOAL, linewidth=1.5, zorder=0.8)
        style.key_below(ax, [(Patch(color=GOAL), f"Goal: {goal}")])
    style.value_axis(ax.xaxis, "", means[-1])
    style.name_axis(ax.xaxis, wording.title(found, 0))
    style.heading(ax, found.heading, style.method(found.run))


def at_least(found: Suggestions, ax: Axes) -> None:
    shown, measure = found.shown[:_LINES], found.measures[0]
    curves = [curve_of(result, measure) for result in (found.standing, *(one.result for one in shown))]
    seen = (one.values[(one.below[1:] > _TAIL) & (one.below[:-1] < 1 - _TAIL)] for one in curves)
    values = np.unique(np.concatenate(list(seen)))
    values = values[np.isfinite(values)]
    names = [f"As it stands: {found.present.text}", *(one.words if found.goals else one.roll for one in shown)]
    entries: list[tuple[Artist, str]] = []
    for place, (curve, name) in enumerate(zip(curves, names, strict=True)):
        look = style.series(place)
        look["marker"] = look["marker"] * (len(values) <= _MARKED)
        entries.append((ax.plot(values, curve.at_least(values), **look)[0], name))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=bool((values % 1 == 0).all()), min_n_ticks=1))
    ax.set_ylim(0, 1.03)
    style.name_axis(ax.xaxis, "Total" if found.by_own_odds else meaning.heading(measure, found.rule))
    style.value_axis(ax.yaxis, "", style.CHANCE)
    style.name_axis(ax.yaxis, "Chance of at least that")
    style.key(ax, entries)
    style.heading(ax, found.heading, style.method(found.run))


@charts.register
def _(found: Suggestions, variant: str | None = None) -> Charts:
    kinds = [("figures", partial(figures, found))]
    if not found.before[0].is_chance:
        kinds.insert(1 if found.goals else 0, ("at_least", partial(at_least, found)))
    yield from kinds
