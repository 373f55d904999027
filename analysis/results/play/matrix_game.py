"""Two sides choose at the same time, and what one gains the other loses."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

Matrix = Sequence[Sequence[float]]
_DENOMINATOR = 10**6


def mix(payoffs: Matrix, enough: float | None = None) -> list[Fraction]:
    """How often to take each row, for the side that wants the most. One row alone, if it is sure of `enough`."""
    floors, ceilings = [min(row) for row in payoffs], [max(column) for column in zip(*payoffs, strict=True)]
    enough = min(ceilings) if enough is None else enough
    if enough - max(floors) <= 1e-12 * max(map(abs, [*floors, *ceilings])):
        return _only(floors.index(max(floors)), len(floors))
    return _maximin(payoffs)


def sure_of(shares: Sequence[Fraction], payoffs: Matrix) -> float:
    """The least that a mix of the rows gets."""
    return float(min(sum(map(mul, shares, column)) for column in zip(*payoffs, strict=True)))


def share_range(payoffs: Matrix, enough: float, rows: Sequence[bool]) -> tuple[float, float]:
    """The least and the most that the marked rows are taken, in any mix that is sure of `enough`."""
    import numpy as np
    from scipy.optimize import linprog

    matrix = np.array(payoffs) - enough
    matrix /= np.abs(matrix).max() or 1
    limits = {"A_ub": -matrix.T, "b_ub": np.full(matrix.shape[1], 1e-11), "A_eq": np.ones((1, len(rows))), "b_eq": [1]}
    found = (linprog(sign * np.array(rows, float), **limits) for sign in (1, -1))
    least, most = (min(round(abs(one.fun), 6), 1) if one.success else end for end, one in enumerate(found))
    return least, most


def _only(place: int, count: int) -> list[Fraction]:
    return [Fraction(k == place) for k in range(count)]


def _maximin(payoffs: Matrix) -> list[Fraction]:
    """With payoffs from 1 to 2, the least total weight that gets 1 against every column is the best mix."""
    import numpy as np
    from scipy.optimize import linprog

    matrix = np.array(payoffs)
    matrix = 1 + (matrix - matrix.min()) / np.ptp(matrix)
    weights = linprog(np.ones(len(matrix)), A_ub=-matrix.T, b_ub=-np.ones(matrix.shape[1])).x
    shares = [Fraction(max(weight, 0)).limit_denominator(_DENOMINATOR) for weight in weights / weights.sum()]
    return [share / sum(shares) for share in shares]
