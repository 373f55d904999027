"""A setting's board or burn map, as SVG paths and labels that the page's script only has to place."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from blastodds.analysis.results import fire_map
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.board import Board, Model
from blastodds.kernels.fire.ground import outlines
from blastodds.kernels.geometry.grids import Point
from blastodds.reports.charts import style
from blastodds.reports.charts.board import figures
from blastodds.reports.charts.board.chart import board_of, has_board

_SCALE = 100  # SVG units to one of the game's, so that places can be whole numbers
_TRIALS = 10_000  # enough for whole percents; following each figure is far slower than a plain trial
_SHOTS = 200  # landings that are drawn
_MOST_MARKS = 1_000  # figures or pieces
_MOST_LABELS = 300
_LARGEST, _SMALLEST = 1 / 27, 1 / 50  # type, as a share of the view's width
_LETTER = 0.62  # the width of a digit, as a share of the type's size

Shape = tuple[str, str]  # a class of the style sheet, and a path


@dataclass
class Scene:
    """`marks` are the figures or pieces, each with the place of its label. `shares` has each one's figure."""

    title: str
    key: list[str] = field(default_factory=list)
    under: list[Shape] = field(default_factory=list)
    over: list[Shape] = field(default_factory=list)
    marks: list[tuple[Shape, Point]] = field(default_factory=list)
    names: list[tuple[str, Point]] = field(default_factory=list)
    shares: list[Estimate] = field(default_factory=list)
    landings: Counter[Point] = field(default_factory=Counter)
    in_view: list[Point] = field(default_factory=list)

    def ground(self) -> dict[str, Any]:
        """The part that many settings have in common."""
        marks = [[*shape, *_at(place)] for shape, place in self.marks]
        return {"under": self.under, "over": self.over, "marks": marks, "names": [[t, *_at(p)] for t, p in self.names]}

    def figures(self) -> dict[str, Any]:
        """The part that changes with the odds."""
        (west, east), (north, south) = ((min(each), max(each)) for each in zip(*map(_at, self.in_view), strict=True))
        width = round(1.1 * max(east - west, 0.85 * (south - north))) or _SCALE
        height = south - north + round(0.1 * width)
        texts = [_mark(share) for share in self.shares]
        most = max((share.value for share in self.shares), default=0) or 1
        size, key = self._type_size(texts, width), list(self.key)
        if self.shares and not size:
            least, greatest = (_mark(pick(self.shares, key=float)) for pick in (min, max))
            key.append(f"There is no room to write them all: they run from {least} (faintest) to {greatest}.")
        return {
            "title": self.title,
            "key": " ".join(key),
            "box": [(west + east - width) // 2, (north + south - height) // 2, width, height],
            "type": size,
            "shares": [[text, round(one.value / most, 2)] for text, one in zip(texts, self.shares, strict=True)],
            "dots": [[*_at(point), round(width / 170 * count**0.33)] for point, count in self.landings.items()],
        }

    def _type_size(self, texts: Sequence[str], width: int) -> int:
        """The size at which no two labels touch, or 0 if that is too small to read."""
        if not texts or len(texts) > _MOST_LABELS:
            return 0
        wide, places = _LETTER * max(map(len, texts)) + 0.3, [_at(place) for _, place in self.marks]
        gaps = (max(abs(a[0] - b[0]) / wide, abs(a[1] - b[1]) / 1.1) for a, b in combinations(places, 2))
        size = min([_LARGEST * width, *gaps])
        return round(size) if size >= _SMALLEST * width else 0


def _mark(share: Estimate) -> str:
    return style.whole_percent(share) if share.is_chance else style.terse(share)


def _at(point: Point) -> tuple[int, int]:
    return round(_SCALE * point[0]), round(-_SCALE * point[1])


def _path(points: Iterable[Point], end: str = "Z") -> str:
    return "M" + "L".join("{} {}".format(*_at(point)) for point in points) + end


def _circle(centre: Point, radius: float) -> str:
    (x, y), r = _at(centre), max(round(_SCALE * radius), 1)
    return f"M{x - r} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"


def _footprint(model: Model, least: float) -> str:
    return _path(model.corners) if model.corners else _circle((model.x, model.y), model.reach or least)


def scene_of(result: Result) -> Scene | None:
    """None if the rule has no board, or one too large to draw."""
    if result.condition or result.rule.choices.mix:
        return None
    if not ((spreads := fire_map.applies(result.rule)) or has_board(result)):
        return None
    if (result.trials or 0) > _TRIALS:
        result = first_trials(result, _TRIALS)
    scene = _burn_map(result) if spreads else _board(result)
    if scene and scene.shares:
        scene.key.insert(1, style.method(result.run))  # after the sentence on the marks
    return scene


def _board(result: Result) -> Scene | None:
    board, scene = board_of(result), Scene("The board")
    if len(board.figures) + len(board.cells) > _MOST_MARKS:
        return None
    scene.in_view = board.extremes()
    if board.landing:
        _add_landings(scene, result, board.landing)
    if board.grid:
        scene.under = [("cell", _path(board.grid.corners(cell))) for cell in board.cells]
        centres = [*scene.in_view, *filter(None, [board.thrower])] or map(board.grid.centre, board.cells)
        scene.in_view = [(x + way, y + way) for x, y in centres for way in (-0.6, 0.6)]
    if not scene.in_view:
        return None
    span = max(max(each) - min(each) for each in zip(*scene.in_view, strict=True)) or 1
    _add_figures(scene, result, board, span)
    scene.under += [("solid", _footprint(block, span / 40)) for block in board.blocks]
    scene.over = [("wall" if wall.is_solid else "opening", _path(wall.ends, "")) for wall in board.walls]
    scene.key += ["Thick lines are walls."] if any(wall.is_solid for wall in board.walls) else []
    if openings := sorted({wall.words.lower() for wall in board.walls if not wall.is_solid}):
        scene.key.append(f"Dotted lines: {'; '.join(openings)}.")
    if board.line:
        scene.over.append(("template", _path(board.line, "")))
        scene.names += zip(("Shooter", "Target"), board.line, strict=True)
    if board.template and board.aim:
        scene.under.append(("template", _path(board.aimed_template())))
        scene.key.append(f"Dashed, on the aim point: {board.template.words[0].lower()}{board.template.words[1:]}.")
    if board.grid and board.thrower:
        scene.names.append(("Thrower", board.thrower))
    return scene


def _add_landings(scene: Scene, result: Result, fields: tuple[str, str]) -> None:
    """The view takes in all but the farthest few."""
    shots = result.sample(_SHOTS, fields).round(2)
    points = [
        (float(x), float(y)) for x, y in zip(*(shots[name] for name in fields), strict=True) if math.isfinite(x + y)
    ]
    if points:
        scene.landings.update(points)
        xs, ys = (sorted(each) for each in zip(*points, strict=True))
        far = len(points) // 40
        scene.in_view += [(xs[far], ys[far]), (xs[-1 - far], ys[-1 - far])]
        scene.key.append(f"Blue dots show where {_SHOTS} sample shots land; a larger dot is more of them.")


def _add_figures(scene: Scene, result: Result, board: Board, span: float) -> None:
    counted, scene.shares = figures.risks(result, board, None)
    sharing: dict[Point, list[int]] = defaultdict(list)
    for number, figure in enumerate(board.figures):
        sharing[figure.x, figure.y].append(number)
    for number, figure in enumerate(board.figures):
        side, place = "friend" if figure.friend else "enemy", (figure.x, figure.y)
        path = _footprint(figure, span / 26)
        if board.grid:  # counters stand side by side in their cell
            others = sharing[place]
            pitch = min(0.9 / len(others), 0.6)
            place = figure.x + (others.index(number) - (len(others) - 1) / 2) * pitch, figure.y
            path = _circle(place, 0.48 * pitch)
        scene.marks.append(((side, path), place))
    if counted:
        what = figures.risk_in_words(counted, is_chance=scene.shares[0].is_chance)
        scene.key.insert(0, f"Each figure is marked with its {what}.")
    if any(figure.friend for figure in board.figures):
        scene.key.append("Friends have a thick rim.")
    if sheltered := [mark for mark, figure in zip(scene.marks, board.figures, strict=True) if figure.in_cover]:
        scene.over += [("opening", path) for (_, path), _ in sheltered]
        scene.key.append("A figure with a dotted rim is in cover.")


def _burn_map(result: Result) -> Scene | None:
    fire = result.replay_plan().fire
    if fire is None or not 0 < len(fire.ground) <= _MOST_MARKS:
        return None
    found, scene = fire_map.FireMap.of(result), Scene("Where it burns")
    ground, turns = found.ground, found.turns[-1]
    for piece, (path, points) in enumerate(_pieces(ground)):
        centre = float(ground.x[piece]), float(ground.y[piece])
        scene.marks.append((("piece", path), centre))
        scene.over += [("lit", path)] if piece in ground.lit else []
        scene.in_view += points
        if piece in ground.names:
            scene.names.append((ground.label(piece), (centre[0], min(y for _, y in points))))
    scene.shares = [found.chance(weight) for weight in found.found.powers[0].tolist()]
    scene.key = [f"Each piece is marked with its chance of burning within {turns:,} turn{'' if turns == 1 else 's'}."]
    scene.key += ["One with a thick rim starts alight."] if ground.lit else []
    return scene


def _pieces(ground: Any) -> Iterable[tuple[str, list[Point]]]:
    """Each piece's path, and points that bound it."""
    if ground.grid:
        for cell in ground.cells.tolist():
            yield _path(points := list(ground.grid.corners(cell))), points
        return
    least = max(ground.x.max() - ground.x.min(), ground.y.max() - ground.y.min(), 10) / 60  # for a piece with no size
    for x, y, wide, deep, radius in zip(ground.x, ground.y, *outlines(ground.kinds)[2:], strict=True):
        across, down = max(wide + radius, least), max(deep + radius, least)
        box = [(x + east * across, y + north * down) for east, north in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        yield _path(box) if wide else _circle((x, y), across), box
