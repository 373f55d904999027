"""A tuning: each goal's range with the figure before and after, and the trade-off between two goals."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from blastodds.analysis.questions.tune import wording
from blastodds.analysis.questions.tune.tune import Tuning
from blastodds.analysis.search.goals import Goal
from blastodds.analysis.stats.estimate import Estimate
from blastodds.reports.charts import style
from blastodds.reports.charts.rows import named_rows

GOAL = "#cde9dc"
_MOST_DOTS = 1_500
_BEFORE: dict[str, Any] = {"marker": "o", "color": "white", "mec": style.INK, "markersize": 8, "linestyle": ""}
_AFTER: dict[str, Any] = {"marker": "D", "color": style.BLUE, "mec": "white", "markersize": 8, "linestyle": ""}


def _ends(goal: Goal, low: float, high: float) -> tuple[float, float]:
    return low if goal.low is None else float(goal.low), high if goal.high is None else float(goal.high)


def _view(goal: Goal, values: Sequence[float]) -> tuple[float, float]:
    """Limits that take in the goal and these values, with some room."""
    known = [*(float(end) for end in (goal.low, goal.high) if end is not None), *values]
    low, high = min(known), max(known)
    spare = 0.2 * ((high - low) or abs(high) or 1)
    return low - spare, high + spare


def _key(found: Tuning, before: bool) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = [(Line2D([], [], **_BEFORE), "As it stands")] if before else []
    entries.append((Line2D([], [], **_AFTER), "Tuned" if found.reached else "Nearest"))
    return entries + ([(Patch(color=GOAL), "Goal")] if any(not goal.way for goal in found.goals) else [])


def _before(found: Tuning) -> list[Estimate] | None:
    return found.before if found.before and not any(one.is_missing for one in found.before) else None


def goals(found: Tuning, ax: Axes) -> None:
    """Each goal has a row, and a scale of its own."""
    before = _before(found)
    named_rows(ax, [f"{wording.title(found, goal)}: {goal}" for goal in found.goals], 0.62)
    ax.lines[-1].remove()  # the line at zero, which means nothing here
    for row, (goal, after) in enumerate(zip(found.goals, found.figures, strict=True)):
        marks = [*([(before[row], _BEFORE, -1)] if before else []), (after, _AFTER, 1)]
        low, high = _view(goal, [end for figure, *_ in marks for end in (figure.low, figure.high)])
        ax.hlines(row, 0, 1, color=style.RULE, linewidth=0.8)
        if not goal.way:
            left, right = ((end - low) / (high - low) for end in _ends(goal, low, high))
            ax.add_patch(Rectangle((left, row - 0.15), right - left, 0.3, color=GOAL, linewidth=1.5))
        for figure, look, side in marks:
            place, least, most = ((x - low) / (high - low) for x in (figure.value, figure.low, figure.high))
            ax.hlines(row, least, most, color=style.INK, linewidth=1.3, zorder=3)
            ax.plot(place, row, **look, zorder=4)
            words = {"va": "bottom", "fontweight": "bold"} if side > 0 else {"va": "top", "color": style.MUTED}
            style.write(ax, style.terse(figure), (place, row), (0, 10 * side), ha="center", **words)
    ax.set(xlim=(0, 1), xticks=[])
    ax.spines["bottom"].set_visible(False)
    style.key_below(ax, _key(found, bool(before)), drop=0.05)
    title = "The tuned rule against its goals" if found.reached else "The nearest setting against the goals"
    style.heading(ax, title, f"Each row has its own scale. {style.method(found.run)}")


def trade_off(found: Tuning, ax: Axes) -> None:
    """A dot for each setting tried: on two goals that pull against each other, or else on the first two."""
    pair = next((some[:2] for some in found.conflicts if some[1:]), found.goals[:2])
    x, y = map(found.goals.index, pair)
    dots = [(look.figures[x].value, look.figures[y].value) for look in found.race.looks.values()]
    dots = [dot for dot in dict.fromkeys(dots) if not math.isnan(sum(dot))]
    ax.plot(*zip(*dots[:: math.ceil(len(dots) / _MOST_DOTS)], strict=True), ".", color=style.MUTED, alpha=0.5, ms=4)
    before = _before(found)
    for figures, look in (before, _BEFORE), (found.figures, _AFTER):
        if figures:
            dots.append((figures[x].value, figures[y].value))
            ax.plot(*dots[-1], **look, zorder=4)
    views = []
    for goal, values in zip(pair, zip(*dots, strict=True), strict=True):
        low, high = _view(goal, values)
        spare = 0.03 * (high - low)
        views.append((max(low, -spare) if min(values) >= 0 else low, min(high, 1 + spare) if goal.is_chance else high))
    (left, right), (bottom, top) = (_ends(goal, *view) for goal, view in zip(pair, views, strict=True))
    ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, color=GOAL, linewidth=1.5, zorder=0.8))
    ax.set(xlim=views[0], ylim=views[1])
    for axis, place in (ax.xaxis, x), (ax.yaxis, y):
        style.value_axis(axis, "", found.figures[place])
        style.name_axis(axis, wording.title(found, found.goals[place]))
    dot = Line2D([], [], marker=".", color=style.MUTED, linestyle="")
    style.key(ax, [*_key(found, bool(before)), (dot, "A setting tried")])
    rough = "Exact." if found.method == "exact" else "Simulated. Settings far from the goals had few trials."
    style.heading(ax, "What the settings can reach", rough)
