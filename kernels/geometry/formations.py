"""Formations: ways to stand a unit on the board without listing every figure."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs import values

Points = list[tuple[float, float]]


def _ranks(count: int, wide: int) -> Points:
    widths = [min(wide, count - first) for first in range(0, count, wide)]
    return [(file - (width - 1) / 2, rank) for rank, width in enumerate(widths) for file in range(width)]


def _ring(count: int, _wide: int) -> Points:
    radius = 0.5 / math.sin(math.pi / count) if count > 1 else 0
    return [(radius * math.sin(math.tau * k / count), radius * math.cos(math.tau * k / count)) for k in range(count)]


def _cluster(count: int, _wide: int) -> Points:
    span = range(-math.isqrt(count) - 1, math.isqrt(count) + 2)
    packed = [(a + b / 2, b * math.sqrt(3) / 2) for a in span for b in span]
    return sorted(packed, key=lambda point: (round(math.hypot(*point), 9), math.atan2(*point) % math.tau))[:count]


SHAPES: dict[str, Callable[[int, int], Points]] = {
    "line": lambda count, _wide: _ranks(count, count),
    "ranks": _ranks,
    "ring": _ring,
    "cluster": _cluster,
}


@dataclass(frozen=True)
class Formation:
    """`count` figures placed at (`x`, `y`), with common `columns`.

    Neighbours' centres are `spacing` apart, or else their bases have a `gap` between them.
    """

    shape: str
    count: int
    spacing: Any = None
    wide: int = 5
    x: Any = 0
    y: Any = 0
    columns: Mapping[str, Any] = field(default_factory=dict)
    gap: Any = None

    @classmethod
    def described(cls, entry: Mapping[str, Any]) -> "Formation | None":
        """The formation in a study's `{ ranks = 10, spacing = 1.5 }`, or None for a single figure."""
        for shape in SHAPES.keys() & entry.keys():
            columns = dict(entry)
            count = columns.pop(shape)
            options = {name: columns.pop(name) for name in ("spacing", "gap", "wide", "x", "y") if name in columns}
            return cls(shape, count, columns=columns, **options)
        return None

    @property
    def apart(self) -> dict[str, Any]:
        """Its spacing or its gap, under that name."""
        if self.gap is not None and self.spacing is not None:
            raise RuleError(f"A {self.shape} has both spacing, between centres, and gap, between bases. Give one.")
        return {"spacing": 1.5 if self.spacing is None else self.spacing} if self.gap is None else {"gap": self.gap}

    def description(self) -> dict[str, Any]:
        wide = {"wide": self.wide} if self.shape == "ranks" else {}
        return {self.shape: self.count, **self.apart, **wide, "x": self.x, "y": self.y, **self.columns}

    def in_unit(self, unit: str) -> "Formation":
        """The same, checked, with its lengths as numbers of this unit."""
        lengths: dict[str, Any] = {}
        for name, given in (self.apart | {"x": self.x, "y": self.y}).items():
            with values.reading(name, given):
                lengths[name] = values.length(given, unit)
            if name in self.apart and lengths[name] < 0:
                raise RuleError(f"{name} is {lengths[name]:g}. It must be at least 0.")
        count = values.whole_between(f"The number of figures in the {self.shape}", self.count, 1, limits.ROWS)
        return replace(self, count=count, wide=values.whole_between("wide", self.wide, 1, limits.ROWS), **lengths)

    def cells(self, usual: Mapping[str, Any] = {}) -> list[dict[str, Any]]:
        """`usual` has what an empty cell stands for, such as the base that a gap is measured from."""
        east, north = [self.apart["spacing"]] * 2 if self.gap is None else self._pitch({**usual, **self.columns})
        return [
            {"x": self.x + x * east, "y": self.y + y * north, **self.columns}
            for x, y in SHAPES[self.shape](self.count, self.wide)
        ]

    def _pitch(self, cells: Mapping[str, Any]) -> tuple[float, float]:
        """From centre to centre, east and north, for bases that have the gap between them."""
        base, facing = cells.get("base") or 0, cells.get("facing", 0) % 180
        if not (cells.get("depth") or cells.get("shape")):
            return base + self.gap, base + self.gap
        if self.shape not in ("line", "ranks") or facing % 90:
            raise RuleError(
                "A gap between square bases or hulls needs a line or ranks that face north, east, south or west. "
                "Give spacing, from centre to centre."
            )
        wide, deep = base + self.gap, (cells.get("depth") or base) + self.gap
        return (deep, wide) if facing else (wide, deep)


def line(
    count: int,
    spacing: float | str | None = None,
    *,
    gap: float | str | None = None,
    x: float | str = 0,
    y: float | str = 0,
    **columns: Any,
) -> Formation:
    """Figures side by side from west to east, centred on (x, y).

    Args:
        count: How many.
        spacing: Between the centres of neighbours, such as 2 or "40mm". With no gap either, 1.5.
        gap: Between their bases, in place of spacing.
        x, y: Where the formation stands.
        columns: What all its figures have, such as `side="friend"` or `base="32mm"`.

    Returns:
        A value for `figures`, alone or in a list with others.

    Example:
        >>> shot = bo.load("generic.blast").using(hit=1, template=4, figures=bo.line(5, spacing=1.5))
        >>> bo.odds(shot).mean("enemy_hit").fraction
        Fraction(3, 1)
    """
    return Formation("line", count, spacing, x=x, y=y, columns=columns, gap=gap)


def ranks(
    count: int,
    spacing: float | str | None = None,
    *,
    gap: float | str | None = None,
    wide: int = 5,
    x: float | str = 0,
    y: float | str = 0,
    **columns: Any,
) -> Formation:
    """Ranks of `wide` figures. The front rank is centred on (x, y) and the others stand north of it.

    Args:
        count: How many.
        spacing: Between the centres of neighbours, such as 2 or "40mm". With no gap either, 1.5.
        gap: Between their bases, in place of spacing.
        wide: Figures in a full rank.
        x, y: Where the formation stands.
        columns: What all its figures have, such as `side="friend"` or `base="32mm"`.

    Returns:
        A value for `figures`, alone or in a list with others.

    Example:
        >>> shot = bo.load("generic.blast").using(hit=1, template=4, figures=bo.ranks(10, wide=5))
        >>> bo.odds(shot).mean("enemy_hit").fraction
        Fraction(6, 1)
    """
    return Formation("ranks", count, spacing, wide, x, y, columns, gap)


def ring(
    count: int,
    spacing: float | str | None = None,
    *,
    gap: float | str | None = None,
    x: float | str = 0,
    y: float | str = 0,
    **columns: Any,
) -> Formation:
    """Figures in a circle round (x, y), the first due north.

    Args:
        count: How many.
        spacing: Between the centres of neighbours, such as 2 or "40mm". With no gap either, 1.5.
        gap: Between their bases, in place of spacing.
        x, y: Where the formation stands.
        columns: What all its figures have, such as `side="friend"` or `base="32mm"`.

    Returns:
        A value for `figures`, alone or in a list with others.

    Example:
        >>> shot = bo.load("generic.blast").using(hit=1, template=4, figures=bo.ring(6, spacing=3))
        >>> bo.odds(shot).mean("enemy_hit").fraction
        Fraction(0, 1)
    """
    return Formation("ring", count, spacing, x=x, y=y, columns=columns, gap=gap)


def cluster(
    count: int,
    spacing: float | str | None = None,
    *,
    gap: float | str | None = None,
    x: float | str = 0,
    y: float | str = 0,
    **columns: Any,
) -> Formation:
    """Figures packed as closely as the spacing allows, the first on (x, y).

    Args:
        count: How many.
        spacing: Between the centres of neighbours, such as 2 or "40mm". With no gap either, 1.5.
        gap: Between their bases, in place of spacing.
        x, y: Where the formation stands.
        columns: What all its figures have, such as `side="friend"` or `base="32mm"`.

    Returns:
        A value for `figures`, alone or in a list with others.

    Example:
        >>> shot = bo.load("generic.blast").using(hit=1, template=4, figures=bo.cluster(19))
        >>> bo.odds(shot).mean("enemy_hit").fraction
        Fraction(7, 1)
    """
    return Formation("cluster", count, spacing, x=x, y=y, columns=columns, gap=gap)
