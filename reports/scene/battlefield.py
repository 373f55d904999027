"""What every picture of a battle has: the table, the sides' colours, models, and labels that do not overlap."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from blastodds.analysis.results.battlefield import Battlefield, Piece
from blastodds.kernels.geometry import outlines
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.scene.board import add_terrain
from blastodds.reports.scene.labels import text_width, wrapped
from blastodds.reports.scene.looks import BLUE, FLAMES, GREEN, INK, MUTED, RULE, WHITE, Look, hexed, rgb
from blastodds.reports.scene.page import Page
from blastodds.reports.scene.shapes import Box, Scene

BURNING = FLAMES._replace(low=0.1, high=0.52)  # it stops short of red, which is a side's
NAMED = 8  # units, up to which a small view has their names
_COLOURS = {"red": "#c1272d", "blue": BLUE, "green": "#007a59", "purple": "#7b4fa3", "brown": "#7a4b00", "black": INK}
_PLAIN, _OTHER = Look("#ebe8e2", RULE, 0.5, level=0.5), Look("#d9e9cd", RULE, 0.5, level=0.5)
_COVER, _OBJECTIVE = Look(edge=GREEN, width=1.1, level=0.8), Look(edge=INK, width=0.7, dashes=(2, 2), level=2)
_WALLS = Look("none", INK, 2.4, (), 2), Look("none", MUTED, 2.2, (0.7, 0.6), 2), Look("none", MUTED, 2, (2.5, 0.8), 2)
_BASE = np.array(outlines.circle(1)[:-1:8])
_SMALLEST = 1.1  # points in the radius of a base, below which it is drawn larger than life
_NARROWEST = 0.45  # of a table with no edges, the short side as a share of the long one
_LARGEST, _TALLEST = 16, 6.9  # points to an inch of the table, and inches in a strip
_PANEL = 200  # points along a panel, up to which a small table is enlarged


def side_colours(sides: Sequence[str]) -> list[str]:
    """A side that is called after a colour has it, and the others take what is left."""
    spare = [colour for name, colour in _COLOURS.items() if name not in sides] or [INK]
    return [_COLOURS.get(side) or spare[number % len(spare)] for number, side in enumerate(sides)]


def paler(colour: str, share: float) -> str:
    return hexed(np.array(rgb(colour)) * (1 - share) + share)


def box_of(table: Battlefield, points: Iterable[Point]) -> Box:
    """The table and its terrain, and all of these points."""
    seen = [*points, *(end for wall in table.board.walls for end in wall.ends)]
    around = [(one.at, one.halves) for one in table.pieces] + [(one.at, (one.reach,) * 2) for one in table.objectives]
    around += [((0, 0), (table.size[0] / 2, table.size[1] / 2))] if table.size else []
    seen += [(x + way * wide, y + way * deep) for (x, y), (wide, deep) in around for way in (-1, 1)]
    low, high = np.min(seen, axis=0), np.max(seen, axis=0)
    span = high - low
    if not table.size:
        span = np.maximum(span + 0.1 * span.max() + 3, _NARROWEST * span.max())
    (west, south), (east, north) = ((low + high + way * span) / 2 for way in (-1, 1))
    return float(west), float(east), float(south), float(north)


def strip(page: Page, box: Box, turns: Sequence[int], draw: Callable[[Scene, int], str]) -> Scene:
    largest = max(_LARGEST / min(len(turns), 2.5), _PANEL / max(box[1] - box[0], box[3] - box[2]))
    scene = page.strip(box, turns, draw, largest, below=1.3, tallest=_TALLEST)
    scene.has_long_key = True
    return scene


def totals(table: Battlefield, counts: Sequence[float]) -> str:
    """Each side's models, as in "8 v 6", from each unit's."""
    return " v ".join(f"{total:.0f}" for total in np.bincount([unit.side for unit in table.units], counts))


def size_note(table: Battlefield, box: Box) -> str:
    width, depth = table.size or (round(box[1] - box[0]), round(box[3] - box[2]))
    return f"To scale: {'the table' if table.size else 'each view'} is {width:g} by {depth:g} {table.board.unit}."


class View:
    """The part of a table that is in a box, as it is drawn in a scene. `colours` has each unit's.

    A label goes beside its thing, where it covers no model and no other label. One with no room is left out.
    """

    def __init__(self, scene: Scene, table: Battlefield, box: Box, size: float) -> None:
        self.scene, self.table, self._box, self._size = scene, table, box, size
        sides = side_colours(table.sides)
        self.colours = [sides[unit.side] for unit in table.units]
        self.is_large = scene.scale * max(box[1] - box[0], box[3] - box[2]) > 220
        self.ranks: dict[int, Box] = {}  # where each unit is that is to be named
        self._taken: list[Box] = []

    def add_table(self, fills: Sequence[str | None]) -> None:
        """`fills` has the colour of each piece that is not to have its terrain's."""
        scene, table = self.scene, self.table
        if table.size:
            scene.paths([outlines.box(*table.size)], Look(edge=MUTED, width=0.8, level=1), closed=True)
        for piece, fill in zip(table.pieces, fills, strict=True):
            look, outline = _OTHER if piece.terrain else _PLAIN, piece.outline[:: 3 if piece.radius else 1]
            words = "" if fill else f"{piece.terrain} terrain".strip().capitalize()
            scene.paths([outline], look._replace(fill=fill, level=0.6) if fill else look, words, closed=True)
            if piece.cover:
                scene.paths([outline], _COVER, "Cover", closed=True)
        add_terrain(scene, table.board, _WALLS)
        for place in table.objectives:
            scene.disc(place.at, place.reach, _OBJECTIVE)
            scene.marks([place.at], min(max(2 * scene.scale, 5), 10), "*", Look(WHITE, INK, 0.6, level=2), "Objective")

    def add_models(self, index: int, at: Point, count: int, when: str = "") -> None:
        """So many of a unit's models, each on its base. `when` follows their side's name in the key."""
        scene, unit = self.scene, self.table.units[index]
        if count:
            look = Look(self.colours[index], WHITE, min(0.5, scene.scale / 10), level=4)
            places, radius = unit.models(at, count), max(unit.base / 2, _SMALLEST / scene.scale)
            scene.paths([radius * _BASE + place for place in places], look, closed=True)
            scene.explain("o", look._replace(width=0), self.table.sides[unit.side].capitalize() + when)
            self.ranks[index] = self.keep_clear(places, unit.base / 2)

    def keep_clear(self, points: Any, margin: float) -> Box:
        (west, south), (east, north) = np.min(points, axis=0) - margin, np.max(points, axis=0) + margin
        self._taken.append((west, east, south, north))
        return self._taken[-1]

    def beside(self, text: str, thing: Box, colour: str, *, north_first: bool = False, sideways: bool = False) -> bool:
        text = wrapped(text, 18, 2)
        (west, east, south, north), (wide, deep) = thing, self._halves(text)
        x = min(max((west + east) / 2, self._box[0] + wide), self._box[1] - wide)
        ends = [(x, south - deep), (x, north + deep)][:: -1 if north_first else 1]
        flanks = [(east + wide, (south + north) / 2), (west - wide, (south + north) / 2)]
        return self._write(text, flanks + ends if sideways else ends + flanks, colour)

    def name_units(self, *, sideways: bool = False) -> None:
        """Behind each if there is room, as its front is where things happen."""
        for index, ranks in self.ranks.items():
            unit = self.table.units[index]
            rear = sum(y for _, y in unit.places) or ranks[2] + ranks[3] - self._box[2] - self._box[3]
            self.beside(unit.name, ranks, self.colours[index], north_first=rear > 0, sideways=sideways)

    def _halves(self, text: str) -> Point:
        half = self._size / self.scene.scale / 2
        return half * (text_width(text) + 0.5), half * (1.2 * len(text.splitlines()) + 0.3)

    def _write(self, text: str, places: Sequence[Point], colour: str, side: str = "below") -> bool:
        (wide, deep), (west, east, south, north) = 0.99 * np.array(self._halves(text)), self._box
        for x, y in places:
            is_within = west <= x - wide and x + wide <= east and south <= y - deep and y + deep <= north
            if is_within and all(
                x + wide <= a or b <= x - wide or y + deep <= c or d <= y - deep for a, b, c, d in self._taken
            ):
                self._taken.append((x - wide, x + wide, y - deep, y + deep))
                top = y + deep - 0.25 * self._size / self.scene.scale
                self.scene.write(text, (x, top if side else y), self._size, colour, side)
                return True
        return False

    def name_places(self, figures: Sequence[str], *, names: bool = True) -> None:
        """`figures` has what to write on each piece, if anything. A piece's name goes on it too, if it fits."""
        for place in self.table.objectives:
            self.keep_clear([place.at], 3 / self.scene.scale)
        things = [(one.name, one.at, (one.reach, one.reach)) for one in self.table.objectives]
        for piece, figure in zip(self.table.pieces, figures, strict=True):
            if figure:
                self._write(figure, _spots(piece), INK, "")
            fits = self._halves(name := wrapped(piece.name, 18, 2) or " ")[0] <= piece.halves[0]
            if names and piece.name and not (fits and self._write(name, _spots(piece), INK, "")):
                things.append((piece.name, piece.at, piece.halves))
        for name, (x, y), (wide, deep) in things:
            if name and names:
                self.beside(name, (x - wide, x + wide, y - deep, y + deep), MUTED)


def _spots(piece: Piece) -> list[Point]:
    """Places on it, the middle first."""
    (x, y), (wide, deep), reach = piece.at, piece.halves, 0.7 if piece.radius else 1
    return [
        (x + reach * across * wide, y + reach * up * deep)
        for up in (0, -0.4, 0.4, -0.75, 0.75)
        for across in (0, -0.55, 0.55)
    ]
