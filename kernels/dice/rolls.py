"""Rolls and look-up tables: a whole distribution that a step draws from at once."""

import copy
import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, Generic, TypeVar

from blastodds.kernels import limits
from blastodds.kernels.dice.bands import Band, spans, with_zero_on_top
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values

T = TypeVar("T")
SPAN = 1 << 32
_BUCKETS = 128
_FEW = 24  # results. To compare a vector of draws with so many cuts is quicker than to look each one up.


def _cut(share: float) -> int:
    return min(round(share * SPAN), SPAN - 1)


class Drawn(Generic[T]):
    """Results with whole weights out of `total`, drawn by inversion if they are few, or else by Walker's alias method.

    With few, there is a cut where each result begins. The alias buckets are laid out in order of result, about equally
    full. So a draw is about the quantile of its bits, and variants whose odds differ a little mostly draw alike.
    """

    @property
    def odds(self) -> tuple[tuple[tuple[T, int], ...], int]:
        raise NotImplementedError

    @property
    def _run(self) -> Sequence[tuple[T, int]]:
        """What inversion would go through."""
        return self.odds[0]

    @cached_property
    def _alias(self) -> tuple[tuple[int, ...], tuple[T, ...]]:
        weighted, _ = self.odds
        if not weighted:
            return (), ()
        total = sum(weight for _, weight in weighted)
        if len(run := self._run) <= _FEW:
            starts = accumulate((weight for _, weight in run[:-1]), initial=0)
            return tuple(_cut(start / total) for start in starts), tuple(result for result, _ in run)
        shares = [(result, weight / total, max(1, round(_BUCKETS * weight / total))) for result, weight in weighted]
        own = [result for result, _, buckets in shares for _ in range(buckets)]
        fill = [share * len(own) / buckets for _, share, buckets in shares for _ in range(buckets)]
        other = list(own)
        light = [bucket for bucket, full in enumerate(fill) if full < 1]
        heavy = [bucket for bucket, full in enumerate(fill) if full >= 1]
        while light and heavy:
            taker, giver = light.pop(), heavy[-1]
            other[taker] = own[giver]
            fill[giver] -= 1 - fill[taker]
            if fill[giver] < 1:
                light.append(heavy.pop())
        pairs = tuple(result for pair in zip(own, other, strict=True) for result in pair)
        return tuple(map(_cut, fill)), pairs

    @property
    def cuts(self) -> tuple[int, ...]:
        return self._alias[0]

    @property
    def pairs(self) -> tuple[T, ...]:
        return self._alias[1]

    def result_at(self, bits: int) -> T:
        if len(self.cuts) > _FEW:
            return _by_alias(self, bits)
        drawn = self.pairs[0]
        for place in range(1, len(self.cuts)):
            result = self.pairs[place]
            drawn = result if bits >= self.cuts[place] & (SPAN - 1) else drawn
        return drawn


def _by_alias(drawn: Drawn[T], bits: int) -> T:
    scaled = bits * (len(drawn.cuts) & (SPAN - 1))
    bucket = scaled >> 32
    return drawn.pairs[2 * bucket + ((scaled & (SPAN - 1)) >= drawn.cuts[bucket] & (SPAN - 1))]


class Roll(Drawn[int]):
    """Dice notation as a number of a rule, such as "2d6 + 1". A step rolls it with `dice.draw`.

    Args:
        text: The notation.
        **named: A whole number for each name in it.

    Example:
        >>> roll = bo.Roll("d3 + bonus", bonus=2)
        >>> roll.totals, roll.words
        ((3, 4, 5), 'one D3 plus bonus (2)')
    """

    def __init__(self, text: str | int, /, **named: int) -> None:
        from blastodds.kernels.dice.notation.notation import parse

        self.notation = parse(str(text))
        self.named = {name: named[name] for name in self.notation.names if name in named}

    @cached_property
    def odds(self) -> tuple[tuple[tuple[int, int], ...], int]:
        weights, total = self.notation.odds(self.named)
        return tuple(weights.items()), total

    @property
    def _run(self) -> Sequence[tuple[int, int]]:
        """Every whole number from the lowest total up, so that a draw need only count the cuts that it passes."""
        weights = dict(self.odds[0])
        return [(total, weights.get(total, 0)) for total in range(min(weights), max(weights) + 1)[: _FEW + 1]]

    @cached_property
    def is_even(self) -> bool:
        """Whether it is a few totals in a row, each as likely, as one die gives."""
        return len(self._run) <= _FEW and len({weight for _, weight in self._run}) == 1

    def result_at(self, bits: int) -> int:
        if self.is_even:  # the top 26 bits, so that the product fits 32
            return self.pairs[0] + ((bits >> 6) * (len(self.cuts) & 31) >> 26)
        if len(self.cuts) > _FEW:
            return _by_alias(self, bits)
        passed = len(self.cuts) - 1
        for place in range(1, len(self.cuts)):
            passed -= bits < self.cuts[place] & (SPAN - 1)
        return self.pairs[0] + (passed & 31)  # the mask tells the compiler that the count is small

    @property
    def totals(self) -> tuple[int, ...]:
        """Every total that can come up, lowest first."""
        return tuple(total for total, _ in self.odds[0])

    @property
    def words(self) -> str:
        """The roll as a phrase, which shows how it was read."""
        return self.notation.words(self.named)

    def __str__(self) -> str:
        return self.notation.text

    def __repr__(self) -> str:
        return f"Roll({', '.join([repr(str(self)), *(f'{name}={value}' for name, value in self.named.items())])})"


@lru_cache(maxsize=256)
def shared_roll(text: str) -> Roll:
    """The same Roll for the same text, so that variants share the work of its odds."""
    return Roll(text)


class Table(Drawn[T]):
    """A look-up table. A step rolls on it with `dice.draw(table)`, or reads a row with `table[roll]`.

    Make one with `table`. As the type of a number, it lets users give other rows: a dict, a file or pasted text.

    Example:
        >>> class Wounds(bo.Numbers):
        ...     damage: bo.Table = bo.table("d6", {"1-4": 1, "5-6": 2})
    """

    def __init__(self, roll: Roll | None, bands: Sequence[Band], name: str = "the table") -> None:
        self.roll = roll
        self.bands = tuple(sorted(bands, key=lambda band: band[:2]))
        self.name = name
        ends = [int(end) for band in bands for end in band[:2] if math.isfinite(end)]
        if not ends:
            raise RuleError(f"{name} has no rows.")
        lowest, highest = min(ends), max(ends)
        limits.at_most(f"The span of rolls in {name}", highest - lowest, limits.TABLE_SPAN)
        # One cell past each end stands for every roll beyond it.
        self._first = lowest - 1
        cells: list[Band | None] = [None] * (highest + 2 - self._first)
        for band in self.bands:
            for total in range(int(max(band.low, self._first)), int(min(band.high, highest + 1)) + 1):
                if (other := cells[total - self._first]) is not None:
                    raise RuleError(f"{name} has two rows for a roll of {total}: {other.label} and {band.label}.")
                cells[total - self._first] = band
        self._filled = tuple(cell is not None for cell in cells)
        self._cells: tuple[T, ...] = tuple((cell or self.bands[0]).result for cell in cells)
        for total in roll.totals if roll else range(lowest, highest):
            if roll and not lowest <= total <= highest and not self._filled[0 if total < lowest else -1]:
                raise RuleError(
                    f"{name} has no row for a roll of {total}. Its dice are {roll}: if you mean others, name them."
                )
            self[total]

    def __getitem__(self, roll: int) -> T:
        cell = min(max(roll - self._first, 0), len(self._cells) - 1)
        if not self._filled[cell]:
            raise RuleError(f"{self.name} has no row for a roll of {roll}.")
        return self._cells[cell]

    def without(self, bands: Sequence[Band]) -> "Table[T]":
        """A copy in which looking up any of these rows is an error."""
        holed = copy.copy(self)
        vars(holed)["_filled"] = tuple(
            filled and not any(band.low <= roll <= band.high for band in bands)
            for roll, filled in enumerate(self._filled, self._first)
        )
        return holed

    __iter__ = None  # without this, Python would iterate by __getitem__ and never stop on an open end

    @cached_property
    def odds(self) -> tuple[tuple[tuple[T, int], ...], int]:
        if self.roll is None:
            return (), 1
        weights: dict[T, int] = {}
        for total, weight in self.roll.odds[0]:
            weights[self[total]] = weights.get(self[total], 0) + weight
        return tuple(weights.items()), self.roll.odds[1]

    def __repr__(self) -> str:
        return f"table({self.roll!r}, { {band.label: band.result for band in self.bands} })"


def table(roll: str | None, rows: Mapping[Any, T]) -> Table[T]:
    """Make a look-up table.

    Args:
        roll: Its dice, as notation. With None, it is only read by `table[n]`.
        rows: The result for each run of rolls, such as 4, "2-3", "15+" or "2, 5, 8".

    Returns:
        A `Table`, for the default of a number.

    Example:
        >>> damage = bo.table("2d6", {"2-6": 0, "7-9": 1, "10+": 2})
        >>> damage[8], damage[15]
        (1, 2)
    """
    bands = []
    for rolls, result in rows.items():
        with values.reading("A row of the table", rolls):
            bands += [Band(low, high, result) for low, high in spans(rolls)]
    if roll is None:
        return Table(None, bands)
    return Table(shared_roll(roll), with_zero_on_top(bands, shared_roll(roll).totals))


class RangeBands(Generic[T]):
    """Results by distance, such as the number needed at each range. A band includes its upper edge.

    A rule reads it in `prepare`, with `bands.at(distance)`. Each key is an upper edge, or a range such as "0-10".

    Example:
        >>> class Throw(bo.Numbers):
        ...     distance: bo.Length = 12
        ...     accuracy: bo.RangeBands[int] = {"0-10": 3, "11-20": 5}
        ...     def prepare(self):
        ...         self.need = self.accuracy.at(self.distance)
    """

    def __init__(self, edges: Mapping[float, T], name: str, unit: str) -> None:
        self.edges = dict(sorted(edges.items()))
        self.name, self._unit = name, unit

    def at(self, distance: float, name: str = "distance") -> T:
        """The result at this distance. Past the last band it is a RuleError about the number called `name`."""
        for edge, result in self.edges.items():
            if distance <= edge + 1e-9:
                return result
        limit = f"{max(self.edges):g} {self._unit}"
        raise RuleError(f"{name} is {distance:g} {self._unit}, past the last band of {shown(self.name)}: {limit}.")
