"""The ground that a fire spreads over, to scale: the cells of a map, or loose pieces on a table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from blastodds.analysis.results.fire_map import FireMap, checked_turns
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.kernels.board import Board, terrain_of
from blastodds.kernels.errors import counted
from blastodds.kernels.fire.ground import Ground, outlines
from blastodds.reports.scene.labels import CHANCE, example, method, whole_percent, wrapped
from blastodds.reports.scene.looks import BLUE, FAINT, FLAMES, INK, MUTED, RULE, WHITE, Look, ink_on, rgb
from blastodds.reports.scene.page import LIGHT_TRIALS, Page, Turns, few_enough
from blastodds.reports.scene.shapes import Box, Pixels, Ruler, Scale, Scene

SHADES = FLAMES._replace(low=0.07)  # it starts off white, so that a piece that never burns stands out from bare ground
_WHOLE_MAP = 900  # cells: a larger map is cut down to where the fire went
_TILES = 4_000  # in one scene: with more, a map is drawn as pixels, which keeps a PDF small
_NAMES, _LINKS, _LABELS = 30, 600, 1_000  # the most that are worth showing
_ROUND, _BOXY = np.exp(2j * np.pi * np.arange(48) / 48), np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])
_MODELS = Look(BLUE, WHITE, 0.6, level=4)
_STATES = {"Not yet burnt": "#e4eadf", "Alight": "#ef8a17", "Burnt out": "#3d4650"}


class View:
    """The part of the ground that a scene shows. `box` bounds it, and `pieces` are the numbers of those in it.

    `burnt` is true for each piece that the fire reached. A `close_up` shows those and little else.
    """

    def __init__(self, ground: Ground, burnt: Any, close_up: bool | None) -> None:
        self.pieces: Any
        self.ground, self._grid = ground, ground.grid
        self._centres = np.column_stack([ground.x, ground.y])
        is_large = self._grid is not None and ground.size[0] * ground.size[1] > _WHOLE_MAP
        near = burnt if (is_large if close_up is None else close_up) and burnt.any() else None
        self.box = self._of_map(near) if self._grid else self._of_table(near)
        self.notes = ["Only the ground near the fire is shown."] * (len(self.pieces) < len(ground))
        self.across = 2 * float(np.median(self._halves))  # of a typical piece
        self.largest = 65 / self.across  # the scale beyond which a scene gains nothing

    def _of_map(self, near: Any) -> Box:
        assert self._grid
        cells, first, last = self.ground.cells, np.zeros(2, int), np.array(self.ground.size, int) - 1
        if near is not None:
            spare = 1 + np.ptp(cells[near], axis=0).max() // 20
            first, last = np.maximum(cells[near].min(0) - spare, 0), np.minimum(cells[near].max(0) + spare, last)
        self._columns, self._rows = (range(low, high + 1) for low, high in zip(first, last, strict=True))
        self.pieces = np.flatnonzero(((first <= cells) & (cells <= last)).all(axis=1))
        self._halves = np.full((len(cells), 2), 0.5)
        self._cell = np.array(self._grid.corners((0, 0)))
        rim = [(column, row) for column in (first[0], last[0]) for row in (*self._rows[:2], last[1])]
        xs, ys = np.concatenate([self._grid.corners(cell) for cell in rim]).T
        return xs.min(), xs.max(), ys.min(), ys.max()

    def _of_table(self, near: Any) -> Box:
        _, _, wide, deep, radius = outlines(self.ground.kinds)
        least = max(np.ptp(self._centres, axis=0).max(), 10) / 80  # so that a piece with no size can be seen
        self._boxy, self._halves = wide > 0, np.maximum(np.column_stack([wide + radius, deep + radius]), least)
        lows, highs = self._centres - self._halves, self._centres + self._halves
        kept = slice(None) if near is None else near
        first, last = lows[kept].min(0), highs[kept].max(0)
        first, last = first - (spare := 0.07 * (last - first).max()), last + spare
        self.pieces = np.flatnonzero(((first < highs) & (lows < last)).all(axis=1))
        if near is not None:
            first, last = np.minimum(first, lows[self.pieces].min(0)), np.maximum(last, highs[self.pieces].max(0))
        return first[0], last[0], first[1], last[1]

    def _outline(self, piece: int) -> Any:
        if self._grid:
            return self._centres[piece] + self._cell
        around = _BOXY if self._boxy[piece] else _ROUND
        return self._centres[piece] + self._halves[piece] * np.column_stack([around.real, around.imag])

    def beside(self, pieces: Any, east: float, north: float) -> Any:
        """Points so far from the pieces' centres, where 1 is an edge."""
        return self._centres[pieces] + self._halves[pieces] * (east, north)

    def paint(self, scene: Scene, colours: Any, copies: int = 1) -> None:
        """Fill each piece with its row of red, green and blue. The scene will have so many `copies` of the ground."""
        if len(self.pieces) * copies <= _TILES or not self._grid:
            look = Look(edge=RULE, width=min(0.7, scene.scale * self._halves.min() / 12))
            scene.tiles(list(map(self._outline, self.pieces)), colours[self.pieces], look)
            return
        # Two pixels a cell, so that a row of hexes can be shifted by half of one.
        (west, east, south, north), (x, y) = self.box, scene.origin
        pixels = np.ones((len(self._rows), round(2 * (east - west)), 3))
        rows = self.ground.cells[self.pieces, 1] - self._rows[0]
        columns = np.rint(2 * (self._centres[self.pieces, 0] - 0.5 - west)).astype(int)
        pixels[rows, columns] = pixels[rows, columns + 1] = colours[self.pieces]
        scene.shapes.append(Pixels(pixels, (west + x, east + x, south + y, north + y)))

    def label(self, scene: Scene, texts: Mapping[int, str], colours: Any, *, or_under: bool = False) -> bool:
        """If loose pieces have not all room for theirs, the large ones still get them."""
        pieces = sorted(texts)
        inks = [ink_on(colours[piece]) for piece in pieces]
        words, centres, halves = [texts[piece] for piece in pieces], self._centres[pieces], self._halves[pieces]
        if scene.write_on(words, centres, halves, inks, or_under=or_under and not self._grid):
            return bool(pieces)
        for k in () if self._grid else range(len(pieces)):
            scene.write_on([words[k]], [centres[k]], [halves[k]], [inks[k]])
        return False

    def add_surroundings(self, scene: Scene, unit: str) -> None:
        """The bare cells of a map, or a table's edge and the gaps that fire can jump."""
        if grid := self._grid:
            columns = {n + 1: grid.centre((n, 0))[0] for n in self._columns}
            rows = {n + 1: grid.centre((0, n))[1] for n in self._rows}
            scene.rulers = Ruler("Column", numbers=columns), Ruler("Row", numbers=rows)
            if len(rows) * len(columns) <= _WHOLE_MAP:
                cells = [grid.corners((column, row)) for column in self._columns for row in self._rows]
                scene.paths(cells, Look(edge=FAINT, width=0.6, level=1), closed=True)
            if len(self.pieces) < len(rows) * len(columns):
                scene.explain("area", Look(WHITE, RULE, 0.6), "Bare ground")
            return
        scene.rulers = Ruler(f"East ({unit})"), Ruler(f"North ({unit})")
        edge = np.column_stack([_BOXY.real, _BOXY.imag]) * self.ground.size / 2
        is_seen = (np.abs(self.box).reshape(2, 2).max(axis=1) > edge[0]).any()
        scene.paths([edge], Look(edge=INK, width=1.2, level=1), "The table’s edge" if is_seen else "", closed=True)
        if len(self.ground.linked) <= 2 * _LINKS:
            links = [self._centres[[one, other]] for one in self.pieces for other in self.ground.neighbours(one)]
            scene.paths(links, Look(edge=MUTED, width=1, level=1), "Fire can jump")

    def add_features(self, scene: Scene, colours: Any, occupied: Sequence[int]) -> None:
        """Mark any terrain but the first kind, the pieces that have models in them, and those that have names."""
        shown, size = set(self.pieces.tolist()), min(5.0, 0.18 * scene.scale * self.across)
        terrains = [terrain_of(kind) for kind in self.ground.kinds]
        for number, terrain in enumerate(sorted({one for one in terrains if one is not None}) if size >= 2 else ()):
            pieces = [one for one in self.pieces if terrains[self.ground.kind_of[one]] == terrain]
            symbol = "^sDv"[number % 4]
            scene.explain(symbol, Look(INK), terrain.word.capitalize() if pieces else "")
            for ink in INK, WHITE:
                inked = [one for one in pieces if ink_on(colours[one]) == ink]
                scene.marks(self.beside(inked, 0, 0.62), size, symbol, Look(ink, level=3))
        for piece, count in Counter(piece for piece in occupied if piece in shown).items():
            scene.marks([at := self.beside(piece, 0.68, 0.68)], max(2.1 * size, 4), "o", _MODELS, "Models")
            if size >= 3.5:
                scene.write(str(count), at, 1.3 * size / len(str(count)) ** 0.4, WHITE)
        named = [piece for piece in self.ground.names if piece in shown]
        for piece in named if len(named) <= _NAMES else ():
            at, name = self.beside(piece, 0, -0.5 if self._grid else -1), wrapped(self.ground.label(piece), 16, 2)
            is_taken = any(label.side and label.at == tuple(self._centres[piece]) for label in scene.labels)
            scene.write(name, at, 7, side="below", gap=17 if is_taken else 1.5)


def burn_map(result: Result, page: Page, *, close_up: bool | None = None) -> Scene:
    """A `close_up` shows only the ground near the fire, as is usual for a large map."""
    result = first_trials(result, LIGHT_TRIALS) if page.is_light else result
    found = FireMap.of(result)
    chances, lit, turns = found.ever(), found.ground.lit, found.turns[-1]
    view, colours = View(found.ground, chances > 0, close_up), SHADES(chances)
    title = f"the chance that each piece burns within {counted(turns, 'turn')}"
    scene = Scene(view.box, page.fit(view.box, view.largest, beside=1.6), title, [method(result.run), *view.notes])
    view.paint(scene, colours)
    if (size := 12 if len(lit) <= 5 else min(12, 0.83 * scene.scale * view.across)) >= 4:
        scene.marks(view.beside(lit, 0, 0), size, "*", Look(WHITE, INK, 0.6, level=5), "Alight at the start")
    if len(view.pieces) <= _LABELS:
        weights, unlit = found.found.powers[0].tolist(), set(view.pieces.tolist()) - set(lit)
        view.label(scene, {one: whole_percent(found.chance(weights[one])) for one in unlit}, colours, or_under=True)
    view.add_features(scene, colours, Board(result.rule, found.plan).occupied)
    view.add_surroundings(scene, result.rule.unit)
    scene.shades = Scale(SHADES, 1, "Ever burns", CHANCE)
    return scene


def by_turn(result: Result, page: Page, *, turns: Turns = None, close_up: bool | None = None) -> Scene:
    """`turns` lists those to show. The usual ones are all, or a dozen that are evenly spread."""
    found = FireMap.of(result, few_enough(checked_turns(result.replay_plan(), turns)))
    view, chances = View(found.ground, found.ever() > 0, close_up), {turn: found.alight(turn) for turn in found.turns}
    most = np.max(list(chances.values())) or 1

    def draw(scene: Scene, turn: int) -> None:
        view.paint(scene, SHADES(chances[turn] / most), len(chances))

    scene = page.strip(view.box, found.turns, draw, view.largest / 2, beside=1)
    scene.title, scene.notes = "the chance of being alight after each turn", [method(result.run), *view.notes]
    scene.shades = Scale(SHADES, most, "Alight", CHANCE)
    return scene


def replay(result: Result, page: Page, *, trial: int = 0, turns: Turns = None, close_up: bool | None = None) -> Scene:
    """`trial` is the one that `explain` tells, with the same seed."""
    asked, found = few_enough(checked_turns(result.replay_plan(), turns)), FireMap.of(result)
    fires, asked = found.sample(trial), asked if turns is not None else sorted({0, *asked})
    view = View(found.ground, np.isin(np.arange(len(found.ground)), list(fires[-1])), close_up)

    def draw(scene: Scene, turn: int) -> None:
        strengths = {piece: strength for piece, (strength, _) in fires[turn].items()}
        states = np.zeros(len(found.ground), int)
        states[list(strengths)] = [1 if strength >= 0 else 2 for strength in strengths.values()]
        colours = np.array(list(map(rgb, _STATES.values())))[states]
        view.paint(scene, colours, len(asked))
        view.label(scene, {piece: str(n) for piece, n in strengths.items() if n >= 0}, colours)

    scene = page.strip(view.box, asked, draw, view.largest / 2)
    has_strengths = len(scene.labels) > len(asked)
    for name, colour in _STATES.items():
        scene.explain("area", Look(colour), name + " (strength)" * (name == "Alight" and has_strengths))
    scene.title, scene.notes = "one fire, turn by turn", [example(result.run, trial), *view.notes]
    return scene
