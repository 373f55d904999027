"""Totals of several outcomes over the same trials, where their joint convolution would be too large."""

from collections.abc import Mapping

import numpy as np

from blastodds.analysis.stats.convolution import Floats, Point

_STEEPEST = 30  # tilt for each unit of an outcome, at which a result that needs more counts as all but impossible


def can_add_up_to(weights: Mapping[Point, int], count: int, totals: Point) -> bool:
    """Whether some mix of one trial's results has these totals as its average."""
    from scipy.optimize import linprog

    points = np.array([(1, *point) for point in weights], float)
    return bool(linprog(np.zeros(len(points)), A_eq=points.T, b_eq=np.array([count, *totals], float)).status != 2)


def log_likelihood(weights: Mapping[Point, int], count: int, totals: Floats) -> float:
    """The log of the chance of these totals, but for a term that hardly depends on the weights.

    It is Cramér's rate: the least, over tilts t, of count × log E[exp(t · (x − average))]. Where the totals fix how
    often each result came up, as hits and kills of one figure do, it is the multinomial's own likelihood.
    """
    from scipy.optimize import minimize

    gaps, total = np.array(list(weights), float) - totals / count, sum(weights.values())
    chances = np.array([weight / total for weight in weights.values()])

    def rate(tilt: Floats) -> tuple[float, Floats]:
        powers = gaps @ tilt
        tilted = chances * np.exp(powers - powers.max())
        return float(powers.max() + np.log(tilted.sum())), tilted @ gaps / tilted.sum()

    bounds, options = [(-_STEEPEST, _STEEPEST)] * len(totals), {"ftol": 1e-14, "gtol": 1e-9}
    return count * float(minimize(rate, np.zeros(len(totals)), jac=True, bounds=bounds, options=options).fun)
