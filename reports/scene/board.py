"""A board to scale: terrain, figures marked with their risks, the template, and where the shot lands."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blastodds.analysis.results.odds import Result
from blastodds.kernels import limits
from blastodds.kernels.board import Board, Model
from blastodds.kernels.geometry.grids import Cell, Grid, Hexes, Point
from blastodds.reports.scene.labels import method, terse
from blastodds.reports.scene.landings import Landings
from blastodds.reports.scene.looks import FLAMES, GREEN, INK, MUTED, RED, RULE, Look, hexed
from blastodds.reports.scene.page import LIGHT_TRIALS, Page
from blastodds.reports.scene.risks import Risks, risks
from blastodds.reports.scene.shapes import Ruler, Scale, Scene, box_round

_RISK = FLAMES._replace(high=0.52)
_SIDES = ("Enemy", Look(edge="#7a4b00", width=0.8, level=4)), ("Friend", Look(edge="#08304f", width=2.4, level=4))
_COVER, _DASHED = Look(edge=GREEN, width=1.6, level=4), Look(edge=INK, width=1.2, dashes=(4, 2), level=3)
_SOLID, _THROWER = Look(RULE, MUTED, 0.8, level=3), Look(INK, level=5)
_WALLS = Look("none", INK, 3, (), 3.5), Look("none", RED, 3, (0.7, 0.7), 3.5), Look("none", GREEN, 3, (2.5, 0.8), 3.5)
_SMALLEST = 4  # points in the radius of a base, below which it is drawn larger than life
_CROWD = 60  # figures, of which more are always drawn to scale


def has_board(result: Result) -> bool:
    found = Board(result.rule, result.replay_plan())
    return bool(found.figures or (found.landing and (found.line or found.aim or found.grid)))


def board_scene(result: Result, page: Page, *, measure: str | None = None, close_up: bool = False) -> Scene:
    """`measure` is the outcome that marks each figure. A `close_up` drops far landings.

    A light one has dots for shading, and is close up if it must be.
    """
    most_trials = LIGHT_TRIALS if page.is_light else limits.TRIALS
    plan, trials = result.replay_plan(), result.trials and min(result.trials, most_trials)
    board, risk = Board(result.rule, plan), risks(result, plan, measure, most_trials)
    landings = Landings(result, plan, board.landing, most_trials) if board.landing else None
    points, far = board.extremes(), landings.corners() if landings else []
    if page.is_light and board.figures and far:
        close_up |= np.ptp(far, axis=0).max() > 3 * np.ptp(points, axis=0).max() > 0
    points += [] if close_up else far
    if board.grid:
        points += [board.thrower] if board.thrower else []
        points = [(x + way, y + way) for x, y in points or map(board.grid.centre, board.cells) for way in (-0.6, 0.6)]
    box = box_round(points or [(0, 0)], 0.02 if board.grid else 0.14 if close_up else 0.07)
    scene, unit = Scene(box, page.fit(box, beside=2.6)), board.unit
    add_figures(scene, board.figures, risk, on_grid=board.grid is not None)
    if board.grid:
        _add_grid(scene, board, board.grid)
        unit = "hexes" if isinstance(board.grid, Hexes) else "squares"
    else:
        _add_aim(scene, board, landings)
    if landings:
        landings.add_to(scene, board, as_dots=page.is_light)
    add_terrain(scene, board)
    _add_thrower(scene, board)
    scene.rulers = tuple(Ruler(f"{name} ({unit})", board.grid is not None) for name in ("East", "North"))
    topics = [topic for topic, shown in (("where it lands", landings), ("each figure’s risk", risk)) if shown]
    scene.title, scene.notes = ", and ".join(topics) or "the board", ["To scale."]
    if risk:
        scene.notes.append(f"{'The shade of' if scene.shades else 'On or under'} each figure is its {risk.words}.")
    if risk or (landings and landings.trials == trials):
        scene.notes.append(method(replace(result.run, trials=trials or 0)))
    if close_up and far:
        scene.notes.append("Far landings are out of view.")
    if landings and board.shots > 1:
        scene.notes.append(f"The landings are those of the last of {board.shots} shots.")
    if landings and landings.trials != trials and landings.trials:
        scene.notes.append(f"Landings are from {landings.trials:,} simulated trials.")
    return scene


def add_figures(
    scene: Scene, figures: Sequence[Model], risk: Risks | None = None, *, on_grid: bool = False, hollow: bool = False
) -> None:
    """Each on its base, or on a grid as a counter. `hollow` ones go over another chart."""
    places = _counters(figures) if on_grid else [((one.x, one.y), one.base / 2) for one in figures]
    shares = np.nan_to_num([share.value for share in risk.shares] if risk else [0.4] * len(figures))
    most = float(max(shares, default=0) or 1) if risk else 1
    least = _SMALLEST / scene.scale * (len(figures) <= _CROWD and not on_grid)
    for friend in sorted({figure.friend for figure in figures}):
        name, look = _SIDES[friend]
        scene.explain("o", look if hollow else look._replace(fill=hexed(_RISK(0.4))), name)
    for figure, (centre, radius), fill in zip(figures, places, _RISK(shares / most), strict=True):
        look, reach = _SIDES[figure.friend][1], radius if on_grid else figure.reach
        width = look.width * min(1, max(reach, least * 2) * scene.scale / 8)
        look = look._replace(fill="none" if hollow else hexed(fill), width=width)
        if reach < least or not reach:
            scene.marks([centre], 2 * _SMALLEST if least else 3, "o", look)
        elif on_grid:
            scene.disc(centre, radius, look)
        else:
            _add_footprint(scene, figure, look)
        if figure.in_cover:
            scene.disc(centre, max(reach, least) + 3 / scene.scale, _COVER)
            scene.explain("o", _COVER, "In cover")
    if not risk:
        return
    texts = list(map(terse, risk.shares))
    centres, radii = [centre for centre, _ in places], [[radius] for _, radius in places]
    if scene.write_on(texts, centres, radii, or_under=not on_grid):
        return
    # On a grid, the figures in a cell may share one label, at its foot.
    feet = {((one.x, one.y - 0.33), text) for one, text in zip(figures, texts, strict=True)}
    at, shared = zip(*sorted(feet), strict=True)
    if not (on_grid and len(set(at)) == len(at) and scene.write_on(shared, at, 0.4)):
        scene.shades = Scale(_RISK, most, risk.counted.capitalize(), risk.shares[0])


def _add_footprint(scene: Scene, model: Model, look: Look) -> None:
    if model.corners:
        scene.paths([model.corners], look, closed=True)
    else:
        scene.disc((model.x, model.y), model.reach, look)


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


def add_terrain(scene: Scene, board: Board, walls: Sequence[Look] = _WALLS) -> None:
    for block in board.blocks:
        _add_footprint(scene, block, _SOLID)
        scene.explain("area", _SOLID, "Solid terrain")
    openings = sorted({wall.words for wall in board.walls if not wall.is_solid})
    for number, words in enumerate([next((wall.words for wall in board.walls if wall.is_solid), ""), *openings]):
        scene.paths([wall.ends for wall in board.walls if wall.words == words], walls[number % len(walls)], words)
    if board.line:
        scene.paths([board.line], Look(edge=RED, width=1.4, level=5), "Line of fire")
        scene.marks(board.line, 6, "o", Look(RED, level=5))
        for name, end in zip(("Shooter", "Target"), board.line, strict=True):
            scene.write(name, end, side="right", gap=7)


def _add_aim(scene: Scene, board: Board, landings: Landings | None) -> None:
    """The template, and a cross on the aim point, long enough to show round a figure that stands there."""
    if board.aim is None:
        return
    if board.template:
        scene.paths([board.aimed_template()], _DASHED, board.template.words, closed=True)
    under = max(
        (one.reach for one in board.figures if math.dist((one.x, one.y), board.aim) * scene.scale < 7), default=0
    )
    often = landings and landings.chance_at(board.aim)
    words = f"Aim point; it lands here {often} of the time" if often else "Aim point"
    scene.marks([board.aim], 14 + 2 * under * scene.scale, "+", Look(edge=INK, width=1.1, level=3), words)


def _add_thrower(scene: Scene, board: Board) -> None:
    """Where the shot comes from, or from which way if that is out of view."""
    if board.thrower and (board.thrower[1] >= scene.box[2] or board.aim is None):
        scene.marks([board.thrower], 8, "^", _THROWER, "Thrower")
    elif board.thrower and board.aim:
        words = f"The thrower is this way, {math.dist(board.aim, board.thrower):.4g} {board.unit} from the aim point"
        scene.marks([(board.thrower[0], scene.box[2] + 4 / scene.scale)], 8, "v", _THROWER, words)


def _add_grid(scene: Scene, board: Board, grid: Grid) -> None:
    scene.paths([grid.corners(cell) for cell in board.cells], Look(edge=RULE, width=0.7, level=1), closed=True)
    if (aim := board.aim) is not None:
        aimed = min(board.cells, key=lambda cell: math.dist(grid.centre(cell), aim))
        covered = [cell for cell in board.cells if grid.distance(cell, aimed) <= board.radius]
        scene.paths(_border(grid, covered), _DASHED, "The blast, on target" if covered[1:] else "The target")


def _border(grid: Grid, cells: Sequence[Cell]) -> list[tuple[Point, ...]]:
    """The sides that only one of the cells has."""
    sides = Counter[tuple[Point, ...]]()
    for cell in cells:
        corners = [(round(x, 6), round(y, 6)) for x, y in grid.corners(cell)]
        sides.update(tuple(sorted(side)) for side in zip(corners, [*corners[1:], corners[0]], strict=True))
    return [side for side, count in sides.items() if count == 1]
