"""95% intervals, from how often each value came up.

- A chance, or anything with two values, has the Clopper–Pearson interval, which never covers less than it claims.
- A mean that rests on rare events has the gamma interval of Fay and Feuer (1997) for the events above the usual value
  and for those below it, joined by Zou and Donner's (2008) method of recovered variances.
- Any other mean has Student's interval, lengthened on its long-tailed side by the Cornish–Fisher term for skewness.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

TAIL = 0.025
_RARE = 0.05
_FEW = 30
_SKEW = (2 * 1.96**2 + 1) / 6


@lru_cache(maxsize=4096)
def of_chance(hits: int, trials: int) -> tuple[float, float]:
    low = _beta_quantile(hits, trials - hits + 1, TAIL) if hits else 0.0
    high = _beta_quantile(hits + 1, trials - hits, 1 - TAIL) if hits < trials else 1.0
    return low, high


def _beta_quantile(a: int, b: int, share: float) -> float:
    """SciPy 1.17's inverse goes wrong where one shape is 1,000 and the other is huge, so its answer is checked."""
    from scipy.special import betainc, betaincinv

    found = float(betaincinv(a, b, share))
    if abs(betainc(a, b, found) - share) < 1e-6:
        return found
    from scipy.optimize import brentq

    return float(brentq(lambda x: betainc(a, b, x) - share, 0, 1, xtol=1e-300, maxiter=500))


def _of_events(sizes: Mapping[float, int], unseen: float) -> tuple[float, float]:
    """How far below and above their sum the expected total of some rare events may lie."""
    from scipy.special import gammaincinv

    total = sum(size * count for size, count in sizes.items())
    square = sum(size * size * count for size, count in sizes.items())
    biggest = max(sizes, default=unseen)
    more, more_square = total + biggest, square + biggest * biggest
    low = gammaincinv(total * total / square, TAIL) * square / total if total else 0
    return float(total - low), float(gammaincinv(more * more / more_square, 1 - TAIL) * more_square / more - total)


def of_moments(trials: int, squares: float, cubes: float) -> tuple[float, float]:
    """How far the interval reaches below and above a mean, from the sums of powers of the distances from it."""
    from scipy.special import stdtrit

    half = float(stdtrit(trials - 1, 1 - TAIL)) * math.sqrt(squares / (trials - 1) / trials)
    lean = _SKEW * cubes / squares / trials if squares else 0
    return half + max(-lean, 0), half + max(lean, 0)


def reach(counts: Mapping[float, int], *, signed: bool = False, step: float = 1) -> tuple[float, float]:
    """How far the interval reaches below and above the mean of these values.

    Where nothing varied, it allows for unseen events of size `step`, or as large as the one value seen. A `signed`
    value, such as a difference, may go either way even if it was only seen to go one.
    """
    trials = sum(counts.values())
    mean = math.fsum(value * count for value, count in counts.items()) / trials
    if len(counts) == 2 and not signed and trials >= _FEW:
        least, most = sorted(counts)
        low, high = of_chance(counts[most], trials)
        return max(mean - least - low * (most - least), 0), max(least + high * (most - least) - mean, 0)
    usual = max(counts, key=lambda value: counts[value])
    if trials - counts[usual] >= max(_RARE * trials, min(_FEW, trials / 2)):
        return of_moments(trials, *(math.fsum((x - mean) ** k * n for x, n in counts.items()) for k in (2, 3)))
    above = {value - usual: count for value, count in counts.items() if value > usual}
    below = {usual - value: count for value, count in counts.items() if value < usual}
    step = min([*above, *below], default=max(step, abs(usual)))
    up = _of_events(above, step) if above or signed or not below else (0, 0)
    down = _of_events(below, step) if below or signed or (not above and usual) else (0, 0)
    return math.hypot(up[0], down[1]) / trials, math.hypot(up[1], down[0]) / trials
