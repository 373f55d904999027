"""One turn of one battle: who moved, who shot and threw, where it landed, who fell, and what burns."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from blastodds.analysis.results.battle_game import (
    OUT,
    Act,
    Blast,
    Burn,
    Game,
    Handling,
    Loss,
    Morale,
    Move,
    Throw,
    Turn,
    Volley,
)
from blastodds.analysis.results.battle_survey import game_of
from blastodds.analysis.results.fire_map import turns_up_to
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.battle_verdict import outcome
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.scene.battlefield import BURNING, NAMED, View, box_of, paler, size_note, strip, totals
from blastodds.reports.scene.labels import example
from blastodds.reports.scene.looks import INK, MUTED, WHITE, Look, hexed
from blastodds.reports.scene.page import Page, Turns, few_enough
from blastodds.reports.scene.shapes import Box, Scene

_ALIGHT, _BURNT = hexed(BURNING(0.85)), "#8d8780"
_BLAST, _SMOKE = Look("#fff3b0", "#a86a00", 0.8, level=3), Look("#d3d7dc", MUTED, 0.5, (2, 1.5), 2.4)
_MARKER = Look("#ffd92e", INK, 0.6, level=5)
_HEAD = 3.5  # points in the length of an arrow's head


def _turn(game: Game, number: int) -> Turn:
    """Turn 0 is the start."""
    return game.turns[number - 1] if number else Turn(game.turns[0].start, game.turns[0].start)


def _outline(game: Game, marker: int, at: Point, way: Point) -> list[Point]:
    template = game.table.markers[marker].template(way)
    return [(at[0] + x, at[1] + y) for x, y in template.outline] if template else []


def _templates(game: Game, turn: Turn) -> Iterator[tuple[list[Point], bool]]:
    """Each outline, and whether it is smoke."""
    for marker, at in sorted(turn.clouds):
        yield _outline(game, marker, at, game.table.point(turn.end, "breeze")), True
    for one in turn.events:
        if isinstance(one, Blast) and one.goes_off and not game.table.markers[one.marker].has("smoke"):
            yield _outline(game, one.marker, one.at, one.way), False


def _box_for(game: Game) -> Box:
    table, turns = game.table, [_turn(game, 0), *game.turns]
    points = [point for turn in turns for outline, _ in _templates(game, turn) for point in outline]
    for turn in turns:
        for index, unit in enumerate(table.units):
            places = unit.models(table.point(turn.end, "unit", index), len(unit.places) or 1)
            points += [(x + way * unit.base / 2, y + way * unit.base / 2) for x, y in places for way in (-1, 1)]
    return box_of(table, points)


def replay(result: Result, page: Page, *, trial: int = 0, turns: Turns = None) -> Scene:
    """`trial` is the one that `explain` tells, with the same seed."""
    game = game_of(result, trial)
    box, asked = _box_for(game), few_enough(turns_up_to(len(game.turns), turns))
    scene = strip(page, box, asked, partial(_add_turn, game, box))
    whole = Scene(box, scene.scale)  # so that each frame of an animation has the same key
    for turn in range(len(game.turns) + 1):
        _add_turn(game, box, whole, turn)
    scene.key, scene.title, (_, ending) = whole.key, "one game, turn by turn", outcome(game)
    scene.notes = [
        example(result.run, trial),
        *[f"{ending}."] * bool(ending and asked[1:]),
        f"Captions have the models left, {' v '.join(game.table.sides)}.",
        size_note(game.table, box),
        *["A template of rolled size is drawn at its largest."] * any(m.has("size_roll") for m in game.table.markers),
    ]
    return scene


def _add_arrow(scene: Scene, start: Point, end: Point, look: Look, words: str) -> None:
    if far := math.dist(start, end):
        tip, back = complex(*end), (complex(*start) - complex(*end)) / far * min(_HEAD / scene.scale, far)
        head = tip + back * np.array([1 + 0.5j, 0, 1 - 0.5j])
        scene.paths([[start, end]], look)
        scene.paths([np.column_stack([head.real, head.imag])], look._replace(dashes=()))
        scene.explain("line", look._replace(edge=MUTED), words)


def _add_turn(game: Game, box: Box, scene: Scene, number: int) -> str:
    """The table as that turn ends, and what happened in it. Gives its caption."""
    table, turn, view = game.table, _turn(game, number), View(scene, game.table, box, 6)
    left = [len(table.standing(turn.end, index)) for index in range(len(table.units))]
    for index, count in enumerate(left):
        view.add_models(index, table.point(turn.end, "unit", index), count)
    _add_events(view, turn)
    for marker, is_live in enumerate(table.read(turn.end, "live", default=())):
        if is_live:
            scene.marks([table.point(turn.end, "marker", marker)], 4, "D", _MARKER, "Live marker")
    for outline, is_smoke in _templates(game, turn):
        scene.paths([outline] * bool(outline), *((_SMOKE, "Smoke") if is_smoke else (_BLAST, "Blast")), closed=True)
        if outline and not is_smoke:
            view.keep_clear(outline, 0)
    heats = table.read(turn.end, "heat", default=[OUT] * len(table.pieces))
    earlier = (one for past in game.turns[:number] for one in past.events)
    burnt = {one.piece for one in earlier if isinstance(one, Burn)}
    fills = [_ALIGHT if heat > OUT else _BURNT if k in burnt else None for k, heat in enumerate(heats)]
    view.add_table(fills)
    for fill, words in (_ALIGHT, "Alight (strength)"), (_BURNT, "Burnt out"):
        scene.explain("area", Look(fill), words * (fill in fills))
    if len(table.units) <= NAMED or view.is_large:
        view.name_units(sideways=True)
    view.name_places([str(heat) * (heat > OUT) for heat in heats], names=view.is_large)
    return totals(table, left)


def _add_events(view: View, turn: Turn) -> None:
    scene, table, colours = view.scene, view.table, view.colours
    throw = Look(width=0.8, dashes=(3, 1.5), level=3.4)
    for event in turn.events:
        match event:
            case Move(unit, start, end):
                _add_arrow(scene, start, end, Look(edge=colours[unit], width=1.1, level=3.5), "Move")
            case Volley(unit, _, start, end):
                look = Look(edge=paler(colours[unit], 0.35), width=0.6, dashes=(1, 2.5), level=2.6)
                scene.paths([[start, ((start[0] + 3 * end[0]) / 4, (start[1] + 3 * end[1]) / 4)]], look)
                scene.explain("line", look._replace(edge=MUTED), "Shooting")
            case Throw(marker, start, end) if not table.markers[marker].has("from_muzzle"):
                _add_arrow(scene, start, end, throw._replace(edge=colours[table.markers[marker].owner]), "Throw")
            case Handling(unit, _, start, end, Act.THROW_BACK):
                _add_arrow(scene, start, end, throw._replace(edge=colours[unit]), "Throw")
            case Loss(unit, _, _, places) if places:
                size = min(max(1.15 * table.units[unit].base * scene.scale, 3.8), 9)
                scene.marks(places, size, "X", Look(INK, WHITE, 0.3, level=4.5), "Model falls")
                view.keep_clear(places, size / 2 / scene.scale)
            case Morale(unit, at, fled) if fled:
                scene.marks([at], 6.5, "v", Look(WHITE, colours[unit], 1, level=5.5))
                scene.explain("v", Look(WHITE, MUTED, 1), "Unit flees")
