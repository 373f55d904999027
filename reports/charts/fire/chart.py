"""A spreading fire: each piece's chance of burning, small maps turn by turn, and one fire replayed."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from blastodds.analysis.results.fire_map import FireMap, checked_turns
from blastodds.analysis.results.odds import Result
from blastodds.kernels.board import Board
from blastodds.kernels.errors import RuleError
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.charts import style
from blastodds.reports.charts.board.landings import Entries
from blastodds.reports.charts.fire.terrain import View

# It starts off white, so that a piece that never burns still stands out from bare ground.
_SHADES = LinearSegmentedColormap.from_list("burning", style.FLAMES(np.linspace(0.07, 1, 32)))
_STATES = {"Not yet burnt": "#e4eadf", "Alight (strength)": "#ef8a17", "Burnt out": "#3d4650"}
_START: dict[str, Any] = {"marker": "*", "mfc": "white", "mec": style.INK, "mew": 0.6, "ls": "", "zorder": 5}
_MIDDLE: dict[str, Any] = {"ha": "center", "va": "center_baseline", "zorder": 4, "in_layout": False}
_MOST_MAPS, _MOST_LABELS = 24, 1_000
_HEADING, _CAPTION, _GAP = 0.9, 0.24, 0.12  # inches above all the small maps, above each, and between them
Turns = int | Sequence[int] | None


def _heading(ax: Axes, label: str, title: str, view: View, note: str) -> None:
    cut = " Only the ground near the fire is shown." * view.is_cut
    style.heading(ax, f"{label}: {title}" if label else title.capitalize(), note + cut)


def _turns(count: int) -> str:
    return f"{count:,} turn{'s' * (count != 1)}"


def burn_map(result: Result, label: str, ax: Axes, *, close_up: bool | None = None) -> None:
    """`label` names the variant. A `close_up` shows only the ground near the fire, as is usual for a large map."""
    found = FireMap.of(result)
    chances, shades = found.ever(), ScalarMappable(Normalize(0, 1), _SHADES)
    view, colours = View(found.ground, chances > 0, close_up), shades.to_rgba(chances)
    width = max(style.room(ax) - 1.6, 1)
    style.fit(ax, min(max(min(width / view.wide, view.largest) * view.deep, 1.6), 4.6) + 1.45)
    scale = min(width / view.wide, max(style.headroom(ax) - 1.45, 0.5) / view.deep)
    view.paint(ax, colours, scale)
    entries: Entries = []
    if lit := found.ground.lit:
        size = 12 if len(lit) <= 5 else min(12, 60 * scale * view.across)
        if size >= 4:
            ax.plot(*view.centres[lit].T, **_START, ms=size)
            entries.append((Line2D([], [], **_START, ms=11), "Alight at the start"))
    entries += view.features(ax, colours, Board(result.rule, found.plan).occupied, scale)
    entries += view.surroundings(ax, result.rule.unit)
    if len(view.pieces) <= _MOST_LABELS:
        weights = found.found.powers[0].tolist()
        texts = {
            piece: style.whole_percent(found.chance(weights[piece])) for piece in set(view.pieces.tolist()) - set(lit)
        }
        _label(ax, view, texts, colours, scale)
        _label_small_pieces(ax, view, texts, scale)
    style.scale(ax, shades, "Ever burns", style.CHANCE)
    if entries:
        style.key_below(ax, entries)
    title = f"the chance that each piece burns within {_turns(found.turns[-1])}"
    _heading(ax, label, title, view, style.method(result.run))
    style.to_scale(ax, *np.add(view.box, np.array([-1, 1, -1, 1]) * 0.03 / scale))


def _label(ax: Axes, view: View, texts: dict[int, str], colours: Any, scale: float, shift: Point = (0, 0)) -> None:
    """Write on each piece that has room, at one size where that fits. A map has all of its labels or none."""
    sizes = {piece: view.size_for(piece, text, scale) for piece, text in sorted(texts.items())}
    usual = min(sizes.values(), default=0) if view.ground.grid else style.SMALL
    for piece, size in sizes.items():
        if size and usual:
            at, ink = tuple(view.centres[piece] + shift), style.ink_on(colours[piece][:3])
            style.write(ax, texts[piece], at, **_MIDDLE, fontsize=min(size, usual), color=ink)


def _label_small_pieces(ax: Axes, view: View, texts: dict[int, str], scale: float) -> None:
    """A loose piece that has no room for its figure has it alongside, if there are few enough to read."""
    small = [piece for piece, text in sorted(texts.items()) if not view.size_for(piece, text, scale)]
    for piece in small if not view.ground.grid and len(small) <= 20 else ():
        style.write(ax, texts[piece], view.beside(piece, 1, 0), (2, 0), va="center_baseline", fontsize=7, zorder=6)


def _small_maps(ax: Axes, view: View, turns: Sequence[int], beside: float) -> tuple[list[Point], float]:
    """Lay out a framed place for each turn, leaving so many inches beside them all.

    Gives how far each map is shifted, and the inches on the page to a unit of the ground.
    """
    width = max(style.room(ax) - beside, 1)

    def fitting(across: int, height: float) -> float:
        down = math.ceil(len(turns) / across)
        return min((width / across - _GAP) / view.wide, (height / down - _CAPTION) / view.deep, view.largest / 2)

    def best(height: float) -> int:
        return max(range(len(turns), 0, -1), key=lambda across: fitting(across, height))

    across = best(3.4)
    style.fit(ax, _HEADING + math.ceil(len(turns) / across) * (fitting(across, 3.4) * view.deep + _CAPTION))
    across = best(height := max(style.headroom(ax) - _HEADING, 0.5))
    scale = max(fitting(across, height), 0.05 / max(view.wide, view.deep))
    east, south = view.wide + _GAP / scale, view.deep + _CAPTION / scale
    shifts = [(k % across * east, -(k // across) * south) for k in range(len(turns))]
    for turn, (x, y) in zip(turns, shifts, strict=True):
        corner = view.box[0] + x, view.box[2] + y
        frame = Rectangle(corner, view.wide, view.deep, fill=False, color=style.RULE, linewidth=0.6, zorder=3)
        ax.add_patch(frame).set(clip_on=False, in_layout=False)
        style.write(
            ax,
            f"Turn {turn}" if turn else "Start",
            (corner[0], corner[1] + view.deep),
            (0, 2),
            va="bottom",
            in_layout=False,
        )
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return shifts, scale


def _frame(ax: Axes, view: View, shifts: Sequence[Point], scale: float) -> None:
    (west, east, south, north), (xs, ys) = view.box, zip(*shifts, strict=True)
    top = north + 0.8 * _CAPTION / scale
    style.to_scale(ax, west, east + max(xs), south + min(ys), top)
    ax.set(xlim=(west, west + np.ptp(ax.get_xlim())), ylim=(top - np.ptp(ax.get_ylim()), top))


def _asked(result: Result, turns: Turns) -> list[int]:
    asked = checked_turns(result.rule.plan(), turns)
    if not 1 <= len(asked) <= _MOST_MAPS:
        raise RuleError(f"turns lists {len(asked):,} turns. Give 1 to {_MOST_MAPS}, as in turns=[1, 3, 6].")
    return asked


def fire_turns(result: Result, label: str, ax: Axes, *, turns: Turns = None, close_up: bool | None = None) -> None:
    """`turns` lists those to show. The usual ones are all, or a dozen that are evenly spread."""
    found = FireMap.of(result, _asked(result, turns))
    view, chances = View(found.ground, found.ever() > 0, close_up), [found.alight(turn) for turn in found.turns]
    shades = ScalarMappable(Normalize(0, np.max(chances) or 1), _SHADES)
    shifts, scale = _small_maps(ax, view, found.turns, 1.0)
    for alight, shift in zip(chances, shifts, strict=True):
        view.paint(ax, shades.to_rgba(alight), scale, shift, len(shifts))
    style.scale(ax, shades, "Alight", style.CHANCE)
    _heading(ax, label, "the chance of being alight after each turn", view, style.method(result.run))
    _frame(ax, view, shifts, scale)


def sample_fire(
    result: Result, label: str, ax: Axes, *, trial: int = 0, turns: Turns = None, close_up: bool | None = None
) -> None:
    """`trial` is the one that `explain` tells, with the same seed."""
    asked, found = _asked(result, turns), FireMap.of(result)
    fires, asked = found.sample(trial), asked if turns is not None else sorted({0, *asked})
    view = View(found.ground, np.isin(np.arange(len(found.ground)), list(fires[-1])), close_up)
    shifts, scale = _small_maps(ax, view, asked, 0.2)
    for turn, shift in zip(asked, shifts, strict=True):
        strengths = {piece: strength for piece, (strength, _) in fires[turn].items()}
        states = np.zeros(len(found.ground), int)
        states[list(strengths)] = [1 if strength >= 0 else 2 for strength in strengths.values()]
        colours = to_rgba_array(list(_STATES.values()))[states]
        view.paint(ax, colours, scale, shift, len(shifts))
        _label(ax, view, {piece: str(n) for piece, n in strengths.items() if n >= 0}, colours, scale, shift)
    names = [name if len(ax.texts) > len(asked) else name.partition(" (")[0] for name in _STATES]
    style.key_below(ax, [(Patch(color=c), name) for c, name in zip(_STATES.values(), names, strict=True)], 0.08)
    note = f"Trial {trial} of seed {result.run.seed}: an example, which may not be typical."
    _heading(ax, label, "one fire, turn by turn", view, note)
    _frame(ax, view, shifts, scale)
