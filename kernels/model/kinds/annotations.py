"""The annotations that give a plain Python type a kind: `Length`, `Chance`, `Directions` and `Map`."""

from typing import Annotated, TypeAlias

from blastodds.kernels.model.kinds.rolled import ChanceKind
from blastodds.kernels.model.kinds.simple import DirectionsKind, LengthKind, MapKind

Length: TypeAlias = Annotated[float, LengthKind()]
Chance: TypeAlias = Annotated[float, ChanceKind()]
Directions: TypeAlias = Annotated[int, DirectionsKind()]
Map: TypeAlias = Annotated[str, MapKind()]

Length.__doc__ = """A distance, such as "25mm" or 1.5. A step gets a float, in the game's unit.

Example:
    >>> class Blast(bo.Numbers):
    ...     template: bo.Length = "75mm"
"""
Chance.__doc__ = """A chance, such as "1/3", 0.25, "25%", "4+" on a D6, or "2d6 >= 7". A step gives it to `dice.chance`.

Example:
    >>> @bo.rule
    ... def kills(dice, kill: bo.Chance = "3+") -> bool:
    ...     return dice.chance(kill)
    >>> bo.odds(kills).mean().fraction
    Fraction(2, 3)
"""
Directions.__doc__ = """How many ways a scatter can go: a whole number, or "any", which a step gets as 0.

Example:
    >>> class Scatter(bo.Numbers):
    ...     directions: bo.Directions = 8
"""
Map.__doc__ = """A map of letters, one row a line: text, or a text, CSV or xlsx file. A blank cell becomes ".".

Example:
    >>> bo.load("burning_terrain.spread").using(map="F,,f\\nf,,f").numbers["map"].text
    'F.f / f.f'
"""
