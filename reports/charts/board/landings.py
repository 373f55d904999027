"""Where a shot comes down: on single points, spread over the table, or in the cells of a grid."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from numpy.typing import NDArray

from blastodds.analysis.results.breakdown import replayed
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import simulated
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.errors import NotExact
from blastodds.kernels.geometry.grids import Cell, Grid, Point
from blastodds.kernels.model.tally import FINISHED, Tally
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches

Entries = list[tuple[Artist, str]]
Box = tuple[float, float, float, float]  # west, east, south, north

_TRIALS, _MOST_TRIALS = 200_000, 1_000_000  # for an exact result, and for a simulated one
_SPOTS = 400  # with more places than this, they are shaded and not marked one by one
_REPEATS = 20  # of one point in a sample, more than luck would give
_MESH = 225
_LEVELS, _SHADES = [0.02, 0.1, 0.22, 0.4, 0.62, 1.01], [0.12, 0.22, 0.32, 0.42, 0.54]
_FINE = Fraction(1, 10**6)


def _tally_of_points(result: Result, fields: tuple[str, str]) -> Tally:
    """The exact tally of the same rule, had it the landing point as its only outcomes."""
    state = type("Landing", (result.rule.state,), {})
    slots = result.rule.state._slots
    state._slots = {name: replace(slot, hidden=name not in fields) for name, slot in slots.items()}  # type: ignore[attr-defined]
    state._slots |= {n: replace(slots[n], hidden=False, resolution=_FINE) for n in fields if slots[n].type == "float"}  # type: ignore[attr-defined]
    return engines.exact_tally(result.rule.with_parts(state=state).plan(), limits.QUICK_WORK)


class Landings:
    """The distinct landing points and their weights. `trials` is how many were sampled, or None if they are exact."""

    def __init__(self, result: Result, fields: tuple[str, str]) -> None:
        plan, (self._east, self._north) = replayed(result), fields
        self.trials: int | None = None
        if result.method == "exact":
            with suppress(NotExact):
                self._count(_tally_of_points(result, fields))
                return

        self.trials = self._total = min(result.trials or _TRIALS, _MOST_TRIALS)
        kept, finished = engines.sample(plan, fields, range(self.trials), result.run.seed)
        points = np.round(kept[self._east], 6) + 1j * np.round(kept[self._north], 6)
        self._points, self._weights = np.unique(points[finished & np.isfinite(points)], return_counts=True)
        self._shares = self._weights / self._total

    def _count(self, tally: Tally) -> None:
        weights = Counter[complex]()
        for row, weight in tally.rows.items():
            if row[-1] == FINISHED:
                place = {slot.name: float(slot.value(code)) for slot, code in zip(tally.outcomes, row, strict=False)}
                weights[complex(place[self._east], place[self._north])] += weight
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

    def draw(self, ax: Axes, aim: Point | None, box: Box) -> Entries:
        entries: Entries = []
        spare = max(box[1] - box[0], box[3] - box[2]) / 4  # as the view may be widened
        points, (west, east, south, north) = self._points, np.add(box, [-spare, spare, -spare, spare])
        aimed = np.abs(points - complex(*aim or (math.inf, 0))) < 1e-5
        if aim:
            cross = Line2D([], [], color=style.INK, marker="+", markersize=11, linestyle="none")
            often = f"; it lands here {self._chance(aimed)} of the time" if aimed.any() else ""
            entries.append((cross, f"Aim point{often}"))
        seen = ~aimed & (west <= points.real) & (points.real <= east) & (south <= points.imag) & (points.imag <= north)
        spots = seen & (self.trials is None or len(points) <= _SPOTS or self._weights >= _REPEATS)
        spots &= spots.sum() <= _SPOTS
        if (spread := seen & ~spots).any():
            _shade(ax, points[spread], self._shares[spread], (west, east, south, north))
            entries.append((Patch(color=style.BLUES(0.4)), "Where it lands; darker is likelier"))
        if spots.any():
            shares, colour = self._shares[spots], style.BLUES(0.5)
            sizes = np.maximum((130 if len(shares) < 40 else 70) * shares / shares.max(), 3)
            ax.scatter(points[spots].real, points[spots].imag, sizes, color=colour, linewidths=0, zorder=2)
            spot = Line2D([], [], color=colour, marker="o", markersize=8, linestyle="none")
            entries.append((spot, "Where it lands; larger is likelier"))
        return entries

    def draw_cells(self, ax: Axes, grid: Grid, cells: Sequence[Cell], taken: Sequence[Point], scale: float) -> Entries:
        """A label makes way for what stands at the points `taken`. `scale` is a cell's width on the page, in inches."""
        within = {cell: np.abs(self._points - complex(*grid.centre(cell))) < 0.45 for cell in cells}
        chances = {cell: self._chance(among) for cell, among in within.items() if among.any()}
        most = max((chance.value for chance in chances.values()), default=1)
        size = min([style.SMALL, *(0.68 * scale / inches(style.terse(chance), 1) for chance in chances.values())])
        for cell, chance in chances.items():
            shade, (x, y) = style.BLUES(0.08 + 0.36 * chance.value / most), grid.centre(cell)
            ax.add_patch(Polygon(grid.corners(cell), facecolor=shade, linewidth=0, zorder=0.6))
            if size >= 5:
                y += 0.3 * any(math.dist((x, y), point) < 0.45 for point in taken)
                style.write(
                    ax, style.terse(chance), (x, y), ha="center", va="center_baseline", fontsize=size, clip_on=True
                )
        entries: Entries = [(Patch(color=style.BLUES(0.35)), "The chance that it lands here; darker is likelier")]
        if (outside := ~np.any(list(within.values()), axis=0)).any():
            entries.append((Patch(color="none"), f"{self._chance(outside).short} land elsewhere"))
        return entries


def _shade(ax: Axes, points: NDArray[Any], shares: NDArray[Any], box: Box) -> None:
    """Bands of density, blurred a little so that noise does not show as detail."""
    from scipy.ndimage import gaussian_filter

    west, east, south, north = box
    step = max(east - west, north - south) / _MESH
    xs, ys = np.arange(west, east + step, step), np.arange(south, north + step, step)
    density = gaussian_filter(np.histogram2d(points.imag, points.real, (ys, xs), weights=shares)[0], 2.3)
    centres = xs[:-1] + step / 2, ys[:-1] + step / 2
    ax.contourf(*centres, density, density.max() * np.array(_LEVELS), colors=style.BLUES(_SHADES), zorder=0.6)
