"""Where a shot comes down: on single points, spread over the table, or in the cells of a grid."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import simulated
from blastodds.kernels import limits
from blastodds.kernels.backends import alike, engines
from blastodds.kernels.board import Board
from blastodds.kernels.errors import NotExact
from blastodds.kernels.geometry.grids import Grid, Point
from blastodds.kernels.model.tally import FINISHED, Tally
from blastodds.kernels.plan import Plan
from blastodds.reports.scene.labels import terse
from blastodds.reports.scene.looks import BLUES, Look, hexed
from blastodds.reports.scene.shapes import Box, Scene

_TRIALS, _MOST_TRIALS = 200_000, 1_000_000  # for an exact result, and for a simulated one
_SPOTS = 400  # with more places than this, they are shaded and not marked one by one
_REPEATS = 20  # of one point in a sample, more than luck would give
_MESH = 225
_BANDS = {0.02: 0.12, 0.1: 0.22, 0.22: 0.32, 0.4: 0.42, 0.62: 0.54}  # from each share of the greatest density, a shade
_SPOT = Look(hexed(BLUES(0.5)))
_FINE = Fraction(1, 10**6)


def _exact(plan: Plan, fields: tuple[str, str]) -> Tally:
    """With the landing point in place of the outcomes."""
    landing, slots = plan.up_to(fields), map(plan.slot, fields)
    landing.outcomes = tuple(replace(slot, resolution=_FINE) if slot.type == "float" else slot for slot in slots)
    return engines.exact_tally(landing, limits.QUICK_WORK)


def _sampled(plan: Plan, fields: tuple[str, str], trials: int, seed: int) -> Any:
    """The distinct points, and how often each came up."""
    kept, finished = engines.sample(plan, fields, range(trials), seed)
    points = np.round(kept[fields[0]], 6) + 1j * np.round(kept[fields[1]], 6)
    return np.unique(points[finished & np.isfinite(points)], return_counts=True)


class Landings:
    """The distinct landing points and their weights. `trials` is how many were sampled, or None if they are exact."""

    def __init__(self, result: Result, plan: Plan, fields: tuple[str, str], most_trials: int) -> None:
        self.trials: int | None = None
        if result.method == "exact":
            with suppress(NotExact):
                self._count(_exact(plan, fields))
                return
        self.trials = self._total = min(result.trials or _TRIALS, most_trials, _MOST_TRIALS)
        how = fields, self.trials, result.run.seed
        key = alike.of_plan(plan.up_to(fields)), *how  # variants that differ only later share their landings
        self._points, self._weights = alike.once(key, lambda: _sampled(plan, *how), lambda found: found[0])
        self._shares = self._weights / self._total

    def _count(self, tally: Tally) -> None:
        east, north = tally.outcomes
        rows = tally.rows.items()
        weights = {complex(east.value(x), north.value(y)): weight for (x, y, end), weight in rows if end == FINISHED}
        self._total, self._whole = tally.total, tally.is_whole
        self._points, self._weights = np.array(list(weights), complex), np.array(list(weights.values()), object)
        self._shares = np.array([weight / tally.total for weight in weights.values()])

    def _chance(self, among: NDArray[Any]) -> Estimate:
        weight = int(self._weights[among].sum())
        if self.trials is None:
            return Estimate.exact(Fraction(weight, self._total), whole=self._whole, is_chance=True)
        return simulated({1: weight, 0: self._total - weight}, is_chance=True)

    def corners(self) -> list[Point]:
        """Of a box that holds all but the rarest landings."""
        if not len(self._points):
            return []
        parts = self._points.real, self._points.imag
        xs, ys = (np.quantile(part, [0.0002, 0.9998], weights=self._shares, method="inverted_cdf") for part in parts)
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def _at(self, point: Point | None) -> Any:
        return np.abs(self._points - complex(*point or (math.inf, 0))) < 1e-5

    def chance_at(self, point: Point) -> Estimate | None:
        return self._chance(among) if (among := self._at(point)).any() else None

    def add_to(self, scene: Scene, board: Board, *, as_dots: bool) -> None:
        if board.grid:
            self._add_cells(scene, board, board.grid)
            return
        box, points = scene.box, self._points
        spare = max(box[1] - box[0], box[3] - box[2]) / 4  # as the view may be widened
        west, east, south, north = np.add(box, [-spare, spare, -spare, spare])
        seen = (west <= points.real) & (points.real <= east) & (south <= points.imag) & (points.imag <= north)
        seen &= ~self._at(board.aim)
        spots = seen & (self.trials is None or len(points) <= _SPOTS or self._weights >= _REPEATS)
        spots &= spots.sum() <= _SPOTS
        if (spread := seen & ~spots).any() and as_dots:
            odds = self._shares[spread] / self._shares[spread].sum()
            some = np.unique(np.random.default_rng(0).choice(points[spread], _SPOTS // 2, p=odds))
            scene.marks(np.column_stack([some.real, some.imag]), 2.8, "o", _SPOT, "Where sample shots land")
        elif spread.any():
            add_density(scene, points[spread], self._shares[spread], (west, east, south, north))
            scene.explain("area", Look(hexed(BLUES(0.4))), "Where it lands; darker is likelier")
        if spots.any():
            shares, at = self._shares[spots], np.column_stack([points[spots].real, points[spots].imag])
            areas = np.maximum((130 if len(shares) < 40 else 70) * shares / shares.max(), 3)
            scene.marks(at, areas**0.5, "o", _SPOT, "Where it lands; larger is likelier")

    def _add_cells(self, scene: Scene, board: Board, grid: Grid) -> None:
        within = {cell: np.abs(self._points - complex(*grid.centre(cell))) < 0.45 for cell in board.cells}
        chances = {cell: self._chance(among) for cell, among in within.items() if among.any()}
        values = np.array([chance.value for chance in chances.values()])
        scene.tiles(
            list(map(grid.corners, chances)), BLUES(0.08 + 0.36 * values / max(values, default=1)), Look(level=0)
        )
        scene.explain("area", Look(hexed(BLUES(0.35))), "The chance that it lands here; darker is likelier")
        taken = [(one.x, one.y) for one in board.figures] + ([board.thrower] if board.thrower else [])
        west, east, south, north = scene.box
        texts = {  # a label makes way for what stands in its cell
            (x, y + 0.3 * any(math.dist((x, y), point) < 0.45 for point in taken)): terse(chance)
            for (x, y), chance in zip(map(grid.centre, chances), chances.values(), strict=True)
            if west < x < east and south < y < north
        }
        scene.write_on(list(texts.values()), list(texts), 0.45)
        if (outside := ~np.any(list(within.values()), axis=0)).any():
            scene.explain("area", Look(), f"{self._chance(outside).short} land elsewhere")


def add_density(scene: Scene, points: NDArray[Any], shares: NDArray[Any], box: Box) -> None:
    """Bands of the density of points, given as complex numbers, blurred so that noise does not show as detail."""
    from contourpy import contour_generator
    from scipy.ndimage import gaussian_filter

    west, east, south, north = box
    step = max(east - west, north - south) / _MESH
    xs, ys = np.arange(west, east + step, step), np.arange(south, north + step, step)
    density = gaussian_filter(np.histogram2d(points.imag, points.real, (ys, xs), weights=shares)[0], 2.3)
    contours: Any = contour_generator(xs[:-1] + step / 2, ys[:-1] + step / 2, density, fill_type="OuterOffset")
    for least, shade in _BANDS.items():
        regions = zip(*contours.filled(least * density.max(), math.inf), strict=True)
        rings = [ring for corners, starts in regions for ring in np.split(corners, starts[1:-1])]
        scene.paths(rings, Look(hexed(BLUES(shade)), level=0))
