"""The figures on a board, each on its base and marked with its risk."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon

from blastodds.analysis.results.breakdown import by_figure, replayed
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import NEGLIGIBLE
from blastodds.kernels.backends import engines
from blastodds.kernels.board import Board, Model
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches

Places = Sequence[tuple[Point, float]]  # the centre and radius of each base

_RISK = ListedColormap(style.FLAMES([0.52 * k / 31 for k in range(32)]))
_EDGES: dict[bool, dict[str, Any]] = {
    False: {"edgecolor": "#7a4b00", "linewidth": 0.8},
    True: {"edgecolor": "#08304f", "linewidth": 2.4},
}
_COVER: dict[str, Any] = {"edgecolor": style.COLOURS[2], "linewidth": 1.6}
_SIZES = 8, 7, 6, 5  # of the labels, tried in turn
_SMALLEST = 0.11  # inches across on the page: a smaller base is drawn as a marker
_TRIALS = 20_000


def risks(result: Result, board: Board, outcome: str | None) -> tuple[str, list[Estimate]]:
    """What is counted, and each figure's share of it. Of a pair of outcomes, a figure has its own side's."""
    rule, table = result.rule, result.rule.roles["figures"]
    if not board.figures or not replayed(result).over(table) or result.never_ends or result.cut_off > NEGLIGIBLE:
        return "", []
    rows = list(by_figure(result, table).rows.values())
    counted = [name for name, cell in rows[0].items() if isinstance(cell, Estimate)]
    if outcome is None and not counted:
        return "", []
    outcome = outcome or next(name for name in (rule.measure, *board.harm.names, *counted) if name in counted)
    if not isinstance(outcome, str) or not {outcome, board.outcome_for(outcome, friend=False)} & {*counted}:
        raise RuleError(f"{shown(outcome)} is not an outcome that is counted by figure. {suggestion(outcome, counted)}")
    plain = outcome if outcome in counted else board.outcome_for(outcome, friend=False)
    sided = (board.outcome_for(outcome, friend=figure.friend) for figure in board.figures)
    names = [name if name in counted else plain for name in sided]
    shares = [row[name] for row, name in zip(rows, names, strict=True)]
    if all(share.value <= 1 for share in shares) and _once_each(result, names):
        shares = [replace(share, high=min(share.high, 1), is_chance=True) for share in shares]
    return board.without_side(outcome).replace("_", " "), shares


def risk_in_words(counted: str, *, is_chance: bool) -> str:
    """As in "chance of falling" or "average damage"."""
    fate = {"casualties": "falling", "hit": "being hit"}.get(counted, f"counting as “{counted}”")
    return f"chance of {fate}" if is_chance else f"average {counted}"


def _once_each(result: Result, names: Sequence[str]) -> bool:
    """Whether each figure adds only 0 or 1 to its outcome, so that its average is a chance."""
    plan = replayed(result)
    loops = plan.over(result.rule.roles["figures"])
    places = {slot.name: place for place, slot in enumerate(plan.outcomes)}
    added = engines.by_pass(plan, loops, loops[0].count, range(_TRIALS), result.run.seed, 1)
    return all(
        plan.slots[name].type != "float" and row[places[name]].keys() <= {0, 1}
        for row, name in zip(added, names, strict=True)
    )


def footprint(figure: Model, **look: Any) -> Patch:
    if figure.corners:
        return Polygon(figure.corners, **look)
    return Circle((figure.x, figure.y), figure.reach, **look)


def _counters(figures: Sequence[Model]) -> list[tuple[Point, float]]:
    """The centre and radius of a counter for each figure on a grid, side by side where they share a cell."""
    sharing = defaultdict(list)
    for number, figure in enumerate(figures):
        sharing[figure.x, figure.y].append(number)
    placed = {}
    for (x, y), numbers in sharing.items():
        wide = len(numbers) if len(numbers) <= 3 else math.ceil(math.sqrt(1.5 * len(numbers)))
        deep = math.ceil(len(numbers) / wide)
        pitch = min(0.9 / wide, 0.44 / deep)
        for k, number in enumerate(numbers):
            across, down = k % wide - (wide - 1) / 2, k // wide - (deep - 1) / 2
            placed[number] = (x + across * pitch, y - down * pitch), 0.48 * pitch
    return [placed[number] for number in range(len(figures))]


def draw(
    ax: Axes, figures: Sequence[Model], counted: str, shares: Sequence[Estimate], scale: float, *, on_grid: bool
) -> list[tuple[Artist, str]]:
    """`scale` is inches on the page to a unit of the board. Gives the entries for the key."""
    places = _counters(figures) if on_grid else [((one.x, one.y), one.base / 2) for one in figures]
    most = float(max((share.value for share in shares), default=0) or 1)
    fills = [_RISK(share.value / most) for share in shares] or [_RISK(0.4)] * len(figures)
    for figure, (centre, radius), fill in zip(figures, places, fills, strict=True):
        look: dict[str, Any] = {"facecolor": fill, "zorder": 4, **_EDGES[figure.friend]}
        if on_grid:
            ax.add_patch(Circle(centre, radius, **look))
        elif 2 * figure.reach * scale < _SMALLEST and len(figures) <= 60:
            ax.scatter(*centre, 55, **look)
        else:
            look["linewidth"] = min(look["linewidth"], look["linewidth"] * radius * scale * 9)
            ax.add_patch(footprint(figure, **look))
        if figure.in_cover:
            around = max(radius if on_grid else figure.reach, _SMALLEST / 2 / scale) + 0.04 / scale
            ax.add_patch(Circle(centre, around, fill=False, zorder=4, **_COVER))
    texts = [style.terse(share) for share in shares]
    if shares and not (
        _label_cells(ax, figures, places, texts, scale) if on_grid else _label(ax, places, texts, scale)
    ):
        style.scale(ax, ScalarMappable(Normalize(0, most), _RISK), counted.capitalize(), shares[0])
    ring = Line2D([], [], marker="o", markersize=12, linestyle="none", mfc="none", mec=_COVER["edgecolor"], mew=1.6)
    return _sides(figures, _RISK(0.4)) + ([(ring, "In cover")] if any(figure.in_cover for figure in figures) else [])


def outline(ax: Axes, figures: Sequence[Model]) -> list[tuple[Artist, str]]:
    """The bases alone, over another chart. Gives the entries for the key."""
    for figure in figures:
        if figure.reach:
            ax.add_patch(footprint(figure, facecolor="none", zorder=4, **_EDGES[figure.friend]))
        else:
            ax.scatter(figure.x, figure.y, 110, facecolor="none", zorder=4, **_EDGES[figure.friend])
    return _sides(figures, "none")


def _sides(figures: Sequence[Model], fill: Any) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    for friend in sorted({figure.friend for figure in figures}):
        edge: dict[str, Any] = {"mec": _EDGES[friend]["edgecolor"], "mew": _EDGES[friend]["linewidth"]}
        marker = Line2D([], [], marker="o", markersize=10, linestyle="none", mfc=fill, **edge)
        entries.append((marker, "Friend" if friend else "Enemy"))
    return entries


def _sizes_inside(places: Places, texts: Sequence[str], scale: float) -> list[int | None]:
    """The largest size at which each label fits on its base, if any."""
    return [
        next((size for size in _SIZES if inches(text, size) * 1.15 + 0.04 <= 2 * radius * scale), None)
        for text, (_, radius) in zip(texts, places, strict=True)
    ]


def _label_cells(ax: Axes, figures: Sequence[Model], places: Places, texts: Sequence[str], scale: float) -> bool:
    """On the counters if they are large, or else once at the foot of each cell whose figures have the same share."""
    if all(size and size >= 6 for size in _sizes_inside(places, texts, scale)):
        return _label(ax, places, texts, scale)
    labels = dict.fromkeys(((figure.x, figure.y), text) for figure, text in zip(figures, texts, strict=True))
    size = min(style.SMALL, *(0.62 * scale / inches(text, 1) for text in texts))
    if size < 5 or len(labels) > len({place for place, _ in labels}):
        return False
    for (x, y), text in labels:
        style.write(
            ax, text, (x, y - 0.33), ha="center", va="center_baseline", fontsize=size, fontweight="bold", zorder=6
        )
    return True


def _label(ax: Axes, places: Places, texts: Sequence[str], scale: float) -> bool:
    """Each figure's share: on its base if that fits, or else under it. Gives False if they stand too close for it."""
    inside = _sizes_inside(places, texts, scale)
    for text, size, ((x, y), _) in zip(texts, inside, places, strict=True):
        gaps = ((abs(x - a) * scale, abs(y - b) * scale) for (a, b), _ in places if (a, b) != (x, y))
        if size is None and any(across < inches(text, 7) * 1.2 and up < 0.24 for across, up in gaps):
            return False
    usual = sorted(size or 7 for size in inside)[len(inside) // 3]
    stacked = Counter[Point]()
    for text, (centre, radius), size in zip(texts, places, inside, strict=True):
        if size and not stacked[centre]:
            style.write(ax, text, centre, ha="center", va="center_baseline", fontsize=min(size, usual), zorder=6)
        else:
            drop = max(72 * radius * scale, 4.5) + 3 + 10 * stacked[centre]
            style.write(ax, text, centre, (0, -drop), ha="center", va="top", fontsize=7, bbox=style.PAPER, zorder=6)
        stacked[centre] += 1
    return True
