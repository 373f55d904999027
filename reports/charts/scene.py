"""A scene, drawn with Matplotlib."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, PathPatch
from matplotlib.path import Path

from blastodds.reports.charts import style
from blastodds.reports.scene.looks import Look
from blastodds.reports.scene.page import Page
from blastodds.reports.scene.shapes import Disc, Entry, Marks, Paths, Pixels, Ruler, Scene, Tiles

_VECTORS = 4_000  # tiles, past which they are drawn as an image
_SIDES = {  # the way that a label moves, and how it is aligned
    "": ((0, 0), "center", "center_baseline"),
    "below": ((0, -1), "center", "top"),
    "above": ((0, 1), "left", "bottom"),
    "right": ((1, 0), "left", "center"),
}


class _OnAxes(Page):
    def __init__(self, ax: Axes) -> None:
        super().__init__(style.room(ax))
        self._ax = ax

    def height(self, wanted: float, below: float) -> float:
        """It leaves room `below` for the key, which then asks for its own."""
        style.fit(self._ax, wanted + below)
        style.fit(self._ax, height := style.headroom(self._ax) - below)
        return height


def as_chart(scene_on: Callable[..., Scene], label: str) -> Callable[..., None]:
    """A function of a Page, as one of an Axes with the same options. `label` names the variant."""

    @wraps(scene_on)
    def chart(ax: Axes, **options: Any) -> None:
        _show(ax, scene_on(_OnAxes(ax), **options), label)

    return chart


def _show(ax: Axes, scene: Scene, label: str) -> None:
    """A scene with no rulers, such as a strip, is set at the top left."""
    entries = draw(ax, scene)
    for axis, ruler in zip((ax.xaxis, ax.yaxis), scene.rulers, strict=False):
        _rule(axis, ruler)
    if not scene.rulers:
        ax.set(xticks=[], yticks=[])
    if not scene.rulers or scene.rulers[0].numbers:
        style.frameless(ax)
    if shades := scene.shades:
        style.scale(ax, ScalarMappable(Normalize(0, shades.most), style.colours(shades.ramp)), shades.name, shades.like)
    if entries and (scene.shades or scene.has_long_key or not scene.rulers):
        across = 5 if len(entries) > 12 and style.room(ax) > 6 else 4
        style.key_below(ax, entries, 0.5 if scene.rulers else 0.08, across if scene.has_long_key else 3)
    elif entries:
        style.key(ax, entries)
    style.heading(ax, f"{label}: {scene.title}" if label else scene.title.capitalize(), " ".join(scene.notes))
    west, east, south, north = np.add(scene.box, np.array([-1, 1, -1, 1]) / scene.scale)
    style.to_scale(ax, west, east, south, north)
    if not scene.rulers:
        ax.set(xlim=(west, west + np.ptp(ax.get_xlim())), ylim=(north - np.ptp(ax.get_ylim()), north))


def draw(ax: Axes, scene: Scene) -> list[tuple[Artist, str]]:
    """Only its shapes and labels. Gives the entries for a key."""
    is_many = sum(len(shape.outlines) for shape in scene.shapes if isinstance(shape, Tiles)) > _VECTORS
    for shape in scene.shapes:
        match shape:
            case Paths(paths, look):
                parts = (Path(one, closed=len(one) > 2 and (one[0] == one[-1]).all()) for one in paths)
                ax.add_artist(PathPatch(Path.make_compound_path(*parts), **_patch(look), in_layout=False))
            case Tiles(outlines, fills, look):
                ax.add_collection(PolyCollection(outlines, **_patch(look) | {"facecolor": fills}, rasterized=is_many))
            case Disc(centre, radius, look):
                ax.add_patch(Circle(centre, radius, **_patch(look)))
            case Marks(points, sizes, symbol, look):
                how = _patch(look)
                if symbol == "+":  # which Matplotlib draws in its face's colour
                    how["facecolor"] = how.pop("edgecolor")
                ax.scatter(points[:, 0], points[:, 1], sizes**2, marker=symbol, **how)
            case Pixels(rows, box):
                ax.imshow(rows, extent=box, origin="upper", interpolation="none", aspect="auto", zorder=2)
    for text, at, size, colour, side, gap in scene.labels:
        (east, north), across, up = _SIDES[side]
        paper = style.PAPER if side in ("below", "right") else None
        how = {"ha": across, "va": up, "fontsize": size, "color": colour, "bbox": paper, "in_layout": False}
        style.write(ax, text, at, (east * gap, north * gap), **how, zorder=6)
    return [(_swatch(entry), entry.words) for entry in scene.key]


def _patch(look: Look) -> dict[str, Any]:
    lines = {"edgecolor": look.edge, "linewidth": look.width, "linestyle": (0, look.dashes) if look.dashes else "-"}
    return {"facecolor": look.fill, **lines, "zorder": look.level}


def _swatch(entry: Entry) -> Artist:
    look = entry.look
    if entry.symbol == "area":
        return Patch(**_patch(look))
    if entry.symbol == "line":
        return Line2D([], [], color=look.edge, linewidth=look.width, linestyle=_patch(look)["linestyle"])
    size = 10 if look.width else 7
    return Line2D([], [], marker=entry.symbol, ms=size, ls="", mfc=look.fill, mec=look.edge, mew=look.width)


def _rule(axis: Axis, ruler: Ruler) -> None:
    style.number_axis(axis, ruler.name, whole=ruler.is_whole or bool(ruler.numbers), most=14 if ruler.numbers else 8)
    if numbers := ruler.numbers:
        ticks = axis.get_major_locator().tick_values(min(numbers) - 0.4, max(numbers) + 0.4)
        shown = [int(n) for n in ticks if n in numbers]
        axis.set_ticks([numbers[n] for n in shown], list(map(str, shown)))
