"""The board to scale: terrain, figures, the template, and where the shot lands."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from matplotlib.ticker import MaxNLocator

from blastodds.analysis.results.breakdown import replayed
from blastodds.analysis.results.odds import Result
from blastodds.kernels.board import Board
from blastodds.kernels.geometry.grids import Cell, Grid, Hexes, Point
from blastodds.reports.charts import style
from blastodds.reports.charts.board import figures
from blastodds.reports.charts.board.landings import Box, Entries, Landings

_BESIDE, _ABOVE_AND_BELOW = 2.6, 1.35  # inches that go to a chart's key and labels
_TALLEST = 4.6
_DASHED: dict[str, Any] = {"color": style.INK, "linewidth": 1.2, "linestyle": (0, (4, 2))}
_SOLID: dict[str, Any] = {"facecolor": style.RULE, "edgecolor": style.MUTED, "hatch": "////", "linewidth": 0.8}
_WALLS: list[dict[str, Any]] = [
    {"color": style.INK, "linewidth": 3, "solid_capstyle": "round"},
    {"color": style.RED, "linewidth": 3, "linestyle": (0, (0.7, 0.7))},
    {"color": style.COLOURS[2], "linewidth": 3, "linestyle": (0, (2.5, 0.8))},
]


def board_of(result: Result) -> Board:
    """The board as it was played, with any picks made."""
    return Board(result.rule, replayed(result))


def has_board(result: Result) -> bool:
    if result.condition or result.rule.choices.mix:
        return False
    found = board_of(result)
    return bool(found.figures or (found.landing and (found.line or found.aim or found.grid)))


def _frame(ax: Axes, points: Sequence[Point], margin: float) -> tuple[Box, float]:
    """Size the chart for a box round the points. Gives the box, and about how many inches on the page make a unit."""
    (west, east), (south, north) = ((min(each), max(each)) for each in zip(*points, strict=True))
    pad = margin * max(east - west, north - south) or 1
    wide, deep = east - west + 2 * pad, north - south + 2 * pad
    width = max(style.room(ax) - _BESIDE, 1)
    style.fit(ax, min(max(width * deep / wide, 2.2), _TALLEST) + _ABOVE_AND_BELOW)
    scale = min(width / wide, max(style.headroom(ax) - _ABOVE_AND_BELOW, 0.5) / deep)
    return (west - pad, east + pad, south - pad, north + pad), scale


def _terrain(ax: Axes, board: Board) -> Entries:
    entries: Entries = [(Patch(**_SOLID), "Solid terrain")] if board.blocks else []
    for block in board.blocks:
        ax.add_patch(figures.footprint(block, **_SOLID, zorder=3))
    kinds = sorted({wall.words for wall in board.walls if not wall.is_solid})
    groups = [[wall for wall in board.walls if wall.is_solid]]
    groups += [[wall for wall in board.walls if wall.words == kind] for kind in kinds]
    for number, walls in enumerate(groups):
        if walls:
            xs, ys = zip(*(point for wall in walls for point in (*wall.ends, (math.nan, math.nan))), strict=True)
            entries.append((ax.plot(xs, ys, **_WALLS[number % len(_WALLS)], zorder=3.5)[0], walls[0].words))
    if board.line:
        (sight,) = ax.plot(*zip(*board.line, strict=True), color=style.RED, linewidth=1.4, marker="o", zorder=5)
        entries.append((sight, "Line of fire"))
        for name, end in zip(("Shooter", "Target"), board.line, strict=True):
            style.write(ax, name, end, (7, 0), va="center", bbox=style.PAPER, zorder=6)
    return entries


def _aim(ax: Axes, board: Board, box: Box) -> Entries:
    """A cross on the aim point, long enough to show round a figure that stands there, and the template."""
    if board.aim is None:
        return []
    (x, y), arm = board.aim, max(box[1] - box[0], box[3] - box[2]) * 0.025
    arm += max((one.reach for one in board.figures if math.dist((one.x, one.y), (x, y)) < arm), default=0)
    ax.plot([x - arm, x + arm, math.nan, x, x], [y, y, math.nan, y - arm, y + arm], color=style.INK, lw=1.1, zorder=3)
    if board.template is None:
        return []
    ax.add_patch(Polygon(board.aimed_template(), fill=False, **_DASHED, zorder=3))
    return [(Line2D([], [], **_DASHED), board.template.words)]


def _thrower(ax: Axes, board: Board, box: Box) -> Entries:
    """Where the shot comes from, or from which way if that is out of view."""
    if board.thrower is None:
        return []
    (x, y), look = board.thrower, {"marker": "^", "markersize": 8, "color": style.INK, "linestyle": "", "zorder": 5}
    if y >= box[2] or board.aim is None:
        return [(ax.plot(x, y, **look)[0], "Thrower")]  # type: ignore[arg-type]
    (edge,) = ax.plot(x, 0, **look, transform=ax.get_xaxis_transform(), clip_on=False, scaley=False)  # type: ignore[arg-type]
    return [(edge, f"Thrower, {math.dist(board.aim, board.thrower):.4g} {board.unit} from the aim point")]


def _border(grid: Grid, cells: Sequence[Cell]) -> list[list[Point]]:
    """The sides that only one of the cells has."""
    sides = Counter[tuple[Point, ...]]()
    for cell in cells:
        corners = [(round(x, 6), round(y, 6)) for x, y in grid.corners(cell)]
        sides.update(tuple(sorted(side)) for side in zip(corners, [*corners[1:], corners[0]], strict=True))
    return [list(side) for side, count in sides.items() if count == 1]


def _grid(ax: Axes, board: Board, grid: Grid) -> Entries:
    outlines = [grid.corners(cell) for cell in board.cells]
    ax.add_collection(PolyCollection(outlines, facecolors="none", edgecolors=style.RULE, linewidths=0.7))
    if (aim := board.aim) is None:
        return []
    aimed = min(board.cells, key=lambda cell: math.dist(grid.centre(cell), aim))
    covered = [cell for cell in board.cells if grid.distance(cell, aimed) <= board.radius]
    ax.add_collection(LineCollection(_border(grid, covered), **_DASHED, zorder=3))
    return [(Line2D([], [], **_DASHED), "The blast, on target" if len(covered) > 1 else "The target")]


def board(result: Result, label: str, ax: Axes, *, measure: str | None = None, close_up: bool = False) -> None:
    """`label` names the variant. `measure` is the outcome that marks each figure. A `close_up` drops far landings."""
    found, unit = board_of(result), result.rule.unit
    counted, shares = figures.risks(result, found, measure)
    landings = Landings(result, found.landing) if found.landing else None
    points = found.extremes() + (landings.corners() if landings and not close_up else [])
    if found.grid:
        points += [found.thrower] if found.thrower else []
        points = [(x + way, y + way) for x, y in points or map(found.grid.centre, found.cells) for way in (-0.6, 0.6)]
    box, scale = _frame(ax, points or [(0, 0)], 0.02 if found.grid else 0.14 if close_up else 0.07)
    entries = figures.draw(ax, found.figures, counted, shares, scale, on_grid=found.grid is not None)
    if found.grid:
        entries += _grid(ax, found, found.grid)
        taken = [(one.x, one.y) for one in found.figures] + ([found.thrower] if found.thrower else [])
        entries += landings.draw_cells(ax, found.grid, found.cells, taken, scale) if landings else []
        unit = "hexes" if isinstance(found.grid, Hexes) else "squares"
    else:
        entries += _aim(ax, found, box)
        entries += landings.draw(ax, found.aim, box) if landings else []
    entries += _terrain(ax, found) + _thrower(ax, found, box)
    for axis, name in (ax.xaxis, "East"), (ax.yaxis, "North"):
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=found.grid is not None))
        style.name_axis(axis, f"{name} ({unit})")
    (style.key_below if ax.child_axes else style.key)(ax, entries)  # a colour scale takes its place at the side
    marks = figures.risk_in_words(counted, is_chance=shares[0].is_chance) if counted else None
    _heading(ax, result, label, marks, landings, found.shots)
    style.to_scale(ax, *box)


def _heading(ax: Axes, result: Result, label: str, marks: str | None, landings: Landings | None, shots: int) -> None:
    """`marks` says what each figure is marked with."""
    topics = [topic for topic, shown in (("where it lands", landings), ("each figure’s risk", marks)) if shown]
    title = ", and ".join(topics) or "the board"
    notes = ["To scale."]
    if marks:
        notes.append(f"On or under each figure is its {marks}.")
    if marks or (landings and landings.trials == result.trials):
        notes.append(style.method(result.run))
    if landings and shots > 1:
        notes.append(f"The landings are those of the last of {shots} shots.")
    if landings and landings.trials != result.trials:
        notes.append(f"Landings are from {landings.trials:,} simulated trials.")
    style.heading(ax, f"{label}: {title}" if label else title.capitalize(), " ".join(notes))
