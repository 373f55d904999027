"""How a battle tends to go: where its units move, where men fall and what burns, over many games."""

from functools import partial
from typing import Any

import numpy as np

from blastodds.analysis.results.battle_survey import Survey, survey_of
from blastodds.analysis.results.fire_map import turns_up_to
from blastodds.analysis.results.odds import Result
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.scene.battlefield import (
    BURNING,
    NAMED,
    View,
    box_of,
    paler,
    side_colours,
    size_note,
    strip,
    totals,
)
from blastodds.reports.scene.looks import MUTED, WHITE, Look, hexed
from blastodds.reports.scene.page import Page, Turns, few_enough
from blastodds.reports.scene.shapes import Box, Ruler, Scene

_TRACKS, _CANDIDATES = 30, 128  # games whose paths are drawn, and among which the most typical is found
_LIGHT_GAMES = 1_024
_CROSS = 16  # points across the largest
_RARE = 0.02  # of the most at any place, below which a place is left out


def _points(places: Any) -> Any:
    return np.column_stack([places.real, places.imag])


def _point(place: complex) -> Point:
    return float(place.real), float(place.imag)


def _box_for(survey: Survey) -> Box:
    corners = []
    for index, unit in enumerate(survey.table.units):
        at, ranks = _points(survey.at[:, :, index].ravel()), np.array(unit.places or [(0, 0)])
        corners += [at.min(0) + ranks.min(0) - unit.base / 2, at.max(0) + ranks.max(0) + unit.base / 2]
    return box_of(survey.table, corners)


def _middles(survey: Survey) -> Any:
    """The middle of each unit's ranks, by turn, trial and unit."""
    return survey.at + [complex(*np.mean(unit.places or [(0, 0)], axis=0)) for unit in survey.table.units]


def _gathered(places: Any, weights: Any, cell: float) -> tuple[Any, Any]:
    """Weights summed over places that are near each other, the heaviest first, each at its centre of weight."""
    places, weights = places[weights > 0], weights[weights > 0]
    cells = np.unique(np.round(places / (cell / 2)), return_inverse=True)[1]
    sums = np.bincount(cells, weights)
    moments = np.bincount(cells, weights * places.real) + 1j * np.bincount(cells, weights * places.imag)
    centres, totals, is_free = [], [], np.ones(len(sums), bool)
    for first in np.argsort(-sums, kind="stable"):
        if is_free[first]:
            near = is_free & (np.abs(moments / sums - moments[first] / sums[first]) <= 0.75 * cell)
            totals.append(sums[near].sum())
            centres.append(moments[near].sum() / totals[-1])
            is_free &= ~near
    return np.array(centres, complex), np.array(totals, float)


def _percent(share: float) -> str:
    """To the nearest 5, as there are few trials."""
    return "" if not share else "<5%" if share < 0.05 else ">95%" if 0.95 < share < 1 else f"{5 * round(20 * share)}%"


def _add_burning(view: View, shares: Any, words: str) -> list[str]:
    """The table, with these chances of fire. Gives the label of each piece."""
    view.add_table([hexed(BURNING(share)) if share else None for share in shares])
    view.scene.explain("area", Look(hexed(BURNING(0.7))), words if shares.any() else "")
    return list(map(_percent, shares))


def typical_path(survey: Survey, unit: int) -> Any:
    """Its places, turn by turn, in the one game in which they are nearest to those of the others."""
    paths = survey.at[:, :: max(survey.trials // _CANDIDATES, 1), unit]
    return paths[:, np.abs(paths[:, :, None] - paths[:, None, :]).sum(axis=(0, 2)).argmin()]


def overview(result: Result, page: Page) -> Scene:
    """A light one has only the typical paths."""
    survey = Survey(result, _LIGHT_GAMES) if page.is_light else survey_of(result)
    table, box = survey.table, _box_for(survey)
    scene = Scene(box, page.fit(box, 22, beside=0.8, below=1), "how the battle tends to go", has_long_key=True)
    view = View(scene, table, box, 7)
    for index, (at, count) in enumerate(zip(survey.at[0, 0], survey.left[0, 0], strict=True)):
        view.add_models(index, _point(at), count, " at the start")
    stops = [stop for index in range(len(table.units)) for stop in _add_paths(view, survey, index, light=page.is_light)]
    _add_falls(view, survey)
    burning = _add_burning(view, survey.has_burnt.mean(axis=0), "Chance that it burns")
    view.name_units()
    for turn, (x, y), colour in stops:
        for near in 2 / scene.scale, _CROSS / 2 / scene.scale:  # further off, if a cross is in the way
            if view.beside(str(turn), (x - near, x + near, y - near, y + near), colour, sideways=True):
                break
    view.name_places(burning)
    scene.rulers = Ruler(f"East ({table.board.unit})"), Ruler(f"North ({table.board.unit})")
    scene.notes = [f"To scale, from {survey.trials:,} simulated games."]
    scene.notes += ["The numbers on paths are turns."] * bool(stops)
    scene.notes += ["A loss is marked where its unit ends the turn."] * bool(survey.fallen.any())
    return scene


def _add_paths(view: View, survey: Survey, index: int, *, light: bool) -> list[tuple[int, Point, str]]:
    """Gives each turn in which the unit typically moves, where it stops, and its colour."""
    scene, colour, usual = view.scene, view.colours[index], typical_path(survey, index)
    some = survey.at[:, :: max(survey.trials // _TRACKS, 1), index].T
    others = [_points(path) for path in np.unique(some.round(2), axis=0) if np.abs(path - usual).max() > 0.1]
    if others and not light:
        scene.paths(others, Look(edge=paler(colour, 0.68), width=0.6, level=2.5))
        scene.explain("line", Look(edge=paler(MUTED, 0.5), width=0.6), "Other paths")
    turns = (np.flatnonzero(np.abs(np.diff(usual)) > 1e-6) + 1).tolist()
    if turns:
        scene.paths([_points(usual[[0, *turns]])], Look(edge=colour, width=1.4, level=3))
        scene.marks(_points(usual[turns]), 4, "o", Look(WHITE, colour, 1, level=3.5))
        scene.explain("line", Look(edge=MUTED, width=1.4), "Typical path")
    return [(turn, _point(usual[turn]), colour) for turn in turns]


def _add_falls(view: View, survey: Survey) -> None:
    scene, table, middles, found = view.scene, survey.table, _middles(survey), []
    for side in range(len(table.sides)):
        own = [unit.side == side for unit in table.units]
        found.append(_gathered(middles[:, :, own], survey.fallen[:, :, own] / survey.trials, _CROSS / scene.scale))
    most = max(max(counts, default=0) for _, counts in found)
    for colour, (places, counts) in zip(side_colours(table.sides), found, strict=True):
        shown = counts >= _RARE * most
        sizes, at = _CROSS * np.sqrt(counts[shown] / most), _points(places[shown])
        scene.marks(at, sizes, "X", Look(paler(colour, 0.45), colour, 0.6, level=4.5))
        for point, size in zip(at[sizes > _CROSS / 2], sizes[sizes > _CROSS / 2], strict=True):
            view.keep_clear([point], size / 2.5 / scene.scale)
    if most:
        scene.explain("X", Look(paler(MUTED, 0.45), MUTED, 0.6), f"Models fall; largest {most:.2g} a game")


def by_turn(result: Result, page: Page, *, turns: Turns = None) -> Scene:
    """`turns` lists those to show. The usual ones are all, or a dozen that are evenly spread."""
    box = _box_for(survey := survey_of(result))
    scene = strip(page, box, few_enough(turns_up_to(survey.turns, turns)), partial(_add_turn, survey, box))
    scene.title = "where each unit tends to be after each turn"
    scene.notes = [
        "A disc’s area is the average number of models there.",
        f"Captions have the totals, {' v '.join(survey.table.sides)}.",
        size_note(survey.table, box),
        f"From {survey.trials:,} simulated games.",
    ]
    return scene


def _add_turn(survey: Survey, box: Box, scene: Scene, turn: int) -> str:
    """Each unit as discs, whose areas are the number of its models that are there on average. Gives its caption."""
    table, middles, view = survey.table, _middles(survey)[turn], View(scene, survey.table, box, 6)
    across = min(max(1.3 * scene.scale, 2.6), 20 / np.sqrt(max(survey.left.max(), 1)))  # points, for one model
    for index, unit in enumerate(table.units):
        colour, left = view.colours[index], survey.left[turn, :, index]
        places, counts = _gathered(middles[:, index], left / survey.trials, max(7 / scene.scale, 1))
        shown = counts >= _RARE * max(counts, default=0) / 2
        sizes, look = across * np.sqrt(counts[shown]), Look(colour, WHITE, 0.4, level=4)
        scene.marks(_points(places[shown]), sizes, "o", look, table.sides[unit.side].capitalize())
        if shown.any():
            view.ranks[index] = view.keep_clear(_points(places[[sizes.argmax()]]), sizes.max() / 2 / scene.scale)
    burning = _add_burning(view, survey.alight[turn].mean(axis=0), "Chance it is alight")
    if len(view.ranks) <= NAMED:
        view.name_units()
    view.name_places(burning, names=False)
    return totals(table, survey.left[turn].mean(axis=0).tolist())
