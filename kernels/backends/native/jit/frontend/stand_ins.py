"""Plain functions that are compiled in place of Python's own, where Numba has none or its own means something else."""

import math
import sys
from typing import Any

from blastodds.kernels.backends.native.jit.list_methods import sort, sort_stably
from blastodds.kernels.backends.native.memory import called_off

_COMPENSATED = sys.version_info >= (3, 12)  # from then on, `sum` adds decimals by Neumaier's method
_TINY, _HUGE = 2.0**-600, 2.0**600
_PACE = 0xFFFF  # passes of a `while` between looks at the stop flag


def lost_in_adding(total: Any, item: Any) -> Any:
    """What rounding takes from `total + item`."""
    if not _COMPENSATED:
        return 0
    rounded = total + item
    return (total - rounded) + item if abs(total) >= abs(item + 0) else (item - rounded) + total


def add_compensation(total: Any, lost: Any) -> Any:
    return total + lost if lost == lost else total


def sum_of(items: Any, start: Any = 0) -> Any:
    total, lost = start + 0, 0
    for item in items:
        lost += lost_in_adding(total, item)
        total += item
    return add_compensation(total, lost)


def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (this is `any`)
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (this is `all`)
        if not item:
            return False
    return True


def max_of(items: Any, default: Any = None) -> Any:
    is_first = True
    if default is not None:
        best = default
    for item in items:
        if is_first or item > best:
            best, is_first = item, False
    return best


def min_of(items: Any, default: Any = None) -> Any:
    is_first = True
    if default is not None:
        best = default
    for item in items:
        if is_first or item < best:
            best, is_first = item, False
    return best


def contains(items: Any, wanted: Any) -> bool:
    found = False
    for item in items:
        found |= item == wanted
    return found


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += item == wanted
    return found


def index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError


def sliced(items: Any, part: Any) -> Any:
    return list(items)[part]


def reversed_list(items: Any) -> Any:
    return list(items)[::-1]


def in_any_order(items: Any) -> Any:
    return [item for item in items]  # noqa: C416 (`list` may not be given a set)


def sorted_list(items: Any, *, reverse: bool = False) -> Any:
    ordered = in_any_order(items)
    sort(ordered, reverse=reverse)
    return ordered


def _key_of(pair: Any) -> Any:
    return pair[0]


def sorted_by_keys(pairs: Any, *, reverse: bool = False) -> Any:
    """The items of pairs of a key and an item."""
    sort_stably(pairs, _key_of, reverse)
    return [item for _, item in pairs]


def sort_by_keys(items: Any, pairs: Any, *, reverse: bool = False) -> None:
    for place, item in enumerate(sorted_by_keys(pairs, reverse=reverse)):
        items[place] = item


def _lost(x: float) -> float:
    """What rounding takes from `x * x`, by Dekker's method."""
    spread = x * (2.0**27 + 1)
    high = spread - (spread - x)
    return high * high - x * x + 2 * high * (x - high) + (x - high) * (x - high)


def hypot(x: float, y: float) -> float:
    """A square root with one of Newton's corrections, so that it rounds as Python's own does. This one vectorises."""
    big, small = max(abs(float(x)), abs(float(y))), min(abs(float(x)), abs(float(y)))
    if not abs(x) + abs(float(y)) < math.inf:
        raise OverflowError
    scale, back = (_TINY, _HUGE) if big > 1e100 else (_HUGE, _TINY) if big < 1e-100 else (1.0, 1.0)
    big, small = big * scale, small * scale
    root = math.sqrt(big * big + small * small)
    error = (root * root - big * big - small * small) + (_lost(root) - _lost(big) - _lost(small))
    return (root - error / max(2 * root, _TINY)) * back


def dist(start: Any, end: Any) -> float:
    (x, y), (to_x, to_y) = start, end
    return hypot(float(x) - to_x, float(y) - to_y)


def power(base: Any, exponent: Any) -> Any:
    return base**exponent


def look_up(keys: Any, results: Any, key: Any) -> Any:
    return results[index(keys, key)]


def look_up_or(keys: Any, results: Any, key: Any, default: Any = None) -> Any:
    return results[index(keys, key)] if contains(keys, key) else default


def require(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError


def paced(passes: int) -> int:
    """Counts the passes of `while` loops, and leaves the step if the run has been stopped."""
    if passes & _PACE == _PACE and called_off():
        raise InterruptedError
    return passes + 1


ORDER_BLIND = contains, count, any_of, all_of, max_of, min_of, in_any_order, sorted_list  # these may be given a set
