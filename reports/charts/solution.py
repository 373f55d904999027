"""What a search tried, with its target and the best that it found."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.board import Board
from blastodds.kernels.inputs.values import number_or_percentage
from blastodds.reports.charts import style
from blastodds.reports.charts import sweep as sweep_charts
from blastodds.reports.charts.scene import draw
from blastodds.reports.scene.board import add_figures
from blastodds.reports.scene.shapes import Scene

Entries = list[tuple[Artist, str]]
_FEW_LINES = 5
_BEST: dict[str, Any] = {"marker": "*", "ms": 16, "mfc": style.ORANGE, "mec": style.INK, "ls": "", "zorder": 7}
_TARGET: dict[str, Any] = {"color": style.RED, "linewidth": 1.4, "linestyle": "--"}


def _target(solution: Solution) -> str:
    if isinstance(solution.target, Estimate):
        return f"To match: {solution.target.short}"
    like, target = solution.estimate, solution.target or 0
    return "Target: " + (f"{100 * target:.4g}%" if like.is_chance else f"{target:.4g} {like.unit}".strip())


def _best(solution: Solution) -> str:
    words = solution.cells.words(solution.findings.best)
    return f"{'Best' if solution.reached else 'Nearest'}: {words}, giving {solution.estimate.short}"


def _curves(solution: Solution, ax: Axes, x: str) -> Entries:
    sweep, target, best = solution.sweep, float(solution.target or 0), solution.best[x]
    entries = sweep_charts.curves(sweep, ax, None, x, also=[target])
    place: Any = best if sweep_charts.is_numeric(sweep, x) else sweep.over[x].index(best)
    (star,) = ax.plot(place, solution.estimate.value, **_BEST, clip_on=False)
    named = [
        (line, f"{sweep_charts.other_names(sweep, x)} {label}")
        for line, label in entries[: sweep_charts.line_count(sweep, x)]
    ]
    entries = named + entries[len(named) :] if len(sweep.over) > 1 else entries
    return [(star, _best(solution)), (ax.axhline(target, **_TARGET), _target(solution)), *entries]


def _squares(solution: Solution, ax: Axes) -> Entries:
    sweep, target = solution.sweep, float(solution.target or 0)
    down, across = sweep.over
    entries = sweep_charts.squares(sweep, ax, None, across)
    rows, columns = sweep.over[down], sweep.over[across]
    means = np.ma.masked_invalid([[sweep.estimate((row, column)).value for column in columns] for row in rows])
    if min(means.shape) > 1 and means.min() < target < means.max():
        ax.contour(means, [target], colors="white", linewidths=3, linestyles="-", zorder=2)  # so that it shows in grey
        ax.contour(means, [target], colors=style.RED, linewidths=1.4, linestyles="--", zorder=2)
    corner = columns.index(solution.best[across]) - 0.5, rows.index(solution.best[down]) - 0.5
    frame = ax.add_patch(Rectangle(corner, 1, 1, fill=False, color=style.INK, linewidth=2.2, zorder=5, clip_on=False))
    return [(frame, _best(solution)), (Line2D([], [], **_TARGET), _target(solution)), *entries]


def _aims(solution: Solution, ax: Axes) -> Entries:
    """Each aim point that was tried, shaded by what it gives. One that risks too much is a cross."""
    given = solution.asked and solution.asked.arguments.get("limit")
    limit = math.inf if given is None else number_or_percentage(given, "")
    safe: list[tuple[Any, ...]] = []
    risky: list[tuple[Any, ...]] = []
    for point, found in solution.cells.found.items():
        if isinstance(found, Result) and not (mean := found.mean(solution.measure)).is_missing:
            too_much = solution.risk is not None and found.mean(solution.cells.measures[1]).value > limit
            (risky if too_much else safe).append((*point, mean.value))
    style.fit(ax, 5)
    entries: Entries = [(ax.plot(*solution.best.values(), **_BEST)[0], _best(solution))]  # type: ignore[arg-type]
    if safe:
        xs, ys, means = zip(*sorted(safe, key=lambda point: point[2]), strict=True)
        dots = ax.scatter(xs, ys, 42, means, cmap=style.BLUES, edgecolors=style.FAINT, linewidths=0.3)
        style.scale(ax, dots, meaning.heading(solution.measure, solution.rule), solution.estimate)
    if risky:
        crosses = ax.plot(*list(zip(*risky, strict=True))[:2], "x", color=style.RED, ms=4, mew=0.9)
        entries.append((crosses[0], "Too great a risk to friends"))
    (west, east), (south, north) = ax.get_xlim(), ax.get_ylim()
    bases = Scene((west, east, south, north), 250 / max(east - west, north - south))
    add_figures(bases, Board(solution.rule).figures, hollow=True)
    entries += draw(ax, bases)
    for axis, name in (ax.xaxis, "Aim, east"), (ax.yaxis, "Aim, north"):
        style.name_axis(axis, f"{name} ({solution.rule.unit})")
    return entries


def solution(solution: Solution, ax: Axes) -> None:
    sweep, x = solution.sweep, sweep_charts.along(solution.sweep)
    name, note = sweep_charts.heading(sweep, None), sweep_charts.small_print(sweep, "")
    if solution.target is None:
        style.key_below(ax, _aims(solution, ax))
        style.heading(ax, f"{name}, by aim point", note)
        style.to_scale(ax, *ax.get_xlim(), *ax.get_ylim())
        return
    if sweep_charts.line_count(sweep, x) <= _FEW_LINES:
        style.key(ax, _curves(solution, ax, x))
        note = sweep_charts.small_print(sweep, "Bands")
    else:
        style.key_below(ax, _squares(solution, ax))
    note += " The best was then run again with fresh dice." * (solution.method != "exact")
    style.heading(ax, f"{name}: {'nearest the target' if solution.reached else 'the target is out of reach'}", note)
