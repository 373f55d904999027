"""A scene, and its kinds of shape. Places are in the game's units, north up; type, lines and marks are in points.

A scene is laid out for one `scale`, since that decides which labels fit. Its `Page` gives the scale.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.scene.labels import text_width
from blastodds.reports.scene.looks import INK, Look, Ramp

Box = tuple[float, float, float, float]  # west, east, south, north
TYPE, _SMALLEST, _BESIDE = 8, 5, 7  # the sizes of labels
_MOST_LABELS = 1_000


class Paths(NamedTuple):
    """Lines, or with a fill one region, which may have holes."""

    paths: Sequence[Any]
    look: Look


class Tiles(NamedTuple):
    """Polygons, each with its own colour."""

    outlines: Sequence[Any]
    fills: Any
    look: Look


class Disc(NamedTuple):
    centre: Point
    radius: float
    look: Look


class Marks(NamedTuple):
    """Symbols, which keep their sizes at any scale: o, +, X, *, ^, v, s or D."""

    points: Any
    sizes: Any
    symbol: str
    look: Look


class Pixels(NamedTuple):
    """Rows of red, green and blue, the northern first, in place of too many tiles."""

    rows: Any
    box: Box


class Label(NamedTuple):
    """`side` puts it below, above or right of its place, so many points away."""

    text: str
    at: Point
    size: float = TYPE
    colour: str = INK
    side: str = ""
    gap: float = 0


class Entry(NamedTuple):
    """In the key. `symbol` is a mark's, or "line", or "area"."""

    symbol: str
    look: Look
    words: str


class Scale(NamedTuple):
    """What the shades of a ramp stand for: figures `like` this one, from 0 to `most`."""

    ramp: Ramp
    most: float
    name: str
    like: Estimate


class Ruler(NamedTuple):
    """An axis. `numbers` has the places of a map's columns or rows, and `is_whole` asks for ticks at whole numbers."""

    name: str
    is_whole: bool = False
    numbers: dict[int, float] | None = None


@dataclass
class Scene:
    """`scale` is points on the page to one of the game's units. What is added is moved by `origin`."""

    box: Box
    scale: float
    title: str = ""
    notes: list[str] = field(default_factory=list)
    shapes: list[Paths | Tiles | Disc | Marks | Pixels] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    key: list[Entry] = field(default_factory=list)
    shades: Scale | None = None
    rulers: tuple[Ruler, ...] = ()
    origin: Point = (0, 0)
    has_long_key: bool = False  # which goes under it

    def explain(self, symbol: str, look: Look, words: str) -> None:
        if words and all(entry.words != words for entry in self.key):
            self.key.append(Entry(symbol, look, words))

    def paths(self, paths: Sequence[Any], look: Look, words: str = "", *, closed: bool = False) -> None:
        if len(paths):
            self.shapes.append(Paths([np.add([*one, one[0]] if closed else one, self.origin) for one in paths], look))
            self.explain("line" if look.fill == "none" else "area", look, words)

    def tiles(self, outlines: Sequence[Any], fills: Any, look: Look) -> None:
        self.shapes.append(Tiles([np.add(one, self.origin) for one in outlines], fills, look))

    def disc(self, centre: Point, radius: float, look: Look) -> None:
        self.shapes.append(Disc(self._moved(centre), radius, look))

    def marks(self, points: Any, sizes: Any, symbol: str, look: Look, words: str = "") -> None:
        if len(points):
            self.shapes.append(Marks(np.add(points, self.origin), np.broadcast_to(sizes, len(points)), symbol, look))
            self.explain(symbol, look, words)

    def write(self, text: str, at: Any, *how: Any, **more: Any) -> None:
        self.labels.append(Label(text, self._moved(at), *how, **more))

    def _moved(self, point: Any) -> Point:
        return float(point[0] + self.origin[0]), float(point[1] + self.origin[1])

    def write_on(
        self, texts: Sequence[str], centres: Any, halves: Any, inks: Sequence[str] = (), *, or_under: bool = False
    ) -> bool:
        """Label things, given half the width and depth of each. It writes all the labels, or none and gives False.

        With `or_under`, one that does not fit goes under its thing, if nothing else stands there.
        """
        if not 0 < len(texts) <= _MOST_LABELS:
            return not texts
        centres, widths = np.array(centres, float), np.array(list(map(text_width, texts)))
        wide, deep = 2 * self.scale * np.broadcast_to(halves, centres.shape).T
        sizes = np.minimum(0.76 * np.minimum(wide / widths, deep), TYPE)
        fits = sizes >= _SMALLEST
        for k in np.flatnonzero(~fits).tolist():
            across, up = self.scale * abs(centres - centres[k]).T
            if not or_under or ((across < 1.2 * _BESIDE * widths[k]) & (up < 17) & (across + up > 0)).any():
                return False
        usual, stacked = min(sizes[fits], default=0), Counter[Point]()
        for k, (text, at) in enumerate(zip(texts, map(tuple, centres.tolist()), strict=True)):
            if fits[k] and not stacked[at]:
                self.write(text, at, float(min(sizes[k], max(usual, 6))), inks[k] if inks else INK)
            else:
                self.write(text, at, _BESIDE, side="below", gap=max(deep[k] / 2, 4.5) + 3 + 10 * stacked[at])
            stacked[at] += 1
        return True


def box_round(points: Any, margin: float) -> Box:
    """With a margin, as a share of its longer side."""
    (west, south), (east, north) = np.min(points, axis=0).tolist(), np.max(points, axis=0).tolist()
    pad = margin * max(east - west, north - south) or 1
    return west - pad, east + pad, south - pad, north + pad
