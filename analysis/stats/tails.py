"""Whether a mean can be trusted, judged by how fast the results grow as they become rarer."""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

_SHELL = 32  # each shell of the tail is this many times as likely as the one outside it
_RANKS = 1_000  # of a sample's results, the farthest from the middle, that are looked at
_FEWEST = 100
_DECADE = math.log(10) / 2  # growth of the log, for a tenth of the chance, from which the variance is infinite
_STEEP = 2.75 * _DECADE  # over two tenfold drops in the chance
_ONE_JUMP = 0.6  # the most of that rise that one step may make
_SHARE = 0.05  # of the sample's variance, that its few farthest results must hold to matter


def _farthest_first(counts: Mapping[Any, int]) -> list[tuple[float, int]]:
    """Each value's distance from the median, with its weight."""
    values, total = sorted(counts), sum(counts.values())
    so_far = accumulate(counts[value] for value in values)
    median = next(value for value, weight in zip(values, so_far, strict=True) if 2 * weight >= total)
    return sorted(((abs(float(value - median)), counts[value]) for value in values), reverse=True)


def left_out(counts: Mapping[Any, int], lost: int) -> float:
    """How far an exact mean could be moved by a tail of this weight that was not followed.

    Shells of the distribution, from the outermost in, each add something to the mean. Where the results have levelled
    off, what is missing adds less than the outermost shell. Otherwise the shells are continued as a geometric series.
    """
    total, rows = sum(counts.values()), _farthest_first(counts)

    def added(weight: int) -> float:
        """By this much of the weight, from the outside in."""
        found = 0.0
        for distance, own in rows:
            found += distance * (min(own, weight) / total)
            if (weight := weight - own) <= 0:
                break
        return found

    edge, outer, inner = (added(lost * _SHELL**k) for k in range(3))
    if outer >= edge * _SHELL / 2 or inner == outer:
        return outer
    ratio = (outer - edge) / (inner - outer)
    return max(outer, 2 * (outer - edge) * ratio / (1 - ratio)) if ratio < 1 else math.inf


def is_heavy(counts: Mapping[Any, int]) -> bool:
    """Whether a sample's far results keep growing so fast that no interval from its variance would hold.

    Of its farthest results, the top hundredth must stand as far above the top tenth, and that above the rest, as in a
    power law with no variance. Results that go up in big steps do so unevenly, so a steeper rise over both will do.
    A rare prize is mostly a single jump, and so is not taken for such a tail.
    """
    if len(counts) < 4:
        return False
    rows, logs = _farthest_first(counts), list[float]()
    for distance, count in rows:
        if not distance or len(logs) == _RANKS:
            break
        logs += [math.log(distance)] * min(count, _RANKS - len(logs))
    if len(logs) < _FEWEST:
        return False
    few = max(len(logs) // 100, 3)
    bands = logs[:few], logs[few : len(logs) // 10], logs[len(logs) // 10 :]
    top, middle, rest = (band[len(band) // 2] for band in bands)
    held = sum(math.exp(2 * one) for one in bands[0]) / sum(distance**2 * count for distance, count in rows)
    jump = max((above - below for above, below in pairwise(logs) if top >= above > below >= rest), default=0)
    keeps_rising = min(top - middle, middle - rest) >= _DECADE or top - rest >= _STEEP
    return keeps_rising and jump <= _ONE_JUMP * (top - rest) and held >= _SHARE
