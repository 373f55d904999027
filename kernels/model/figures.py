"""What stands on the board: figures and walls. North is +y."""

from typing import Any, TypeAlias

from blastodds.kernels.geometry import templates
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.model.declarations import Declared, derived
from blastodds.kernels.model.kinds.annotations import Length
from blastodds.kernels.model.numbers import Row


class Side(Choice):
    """Whose a figure is: `ENEMY` or `FRIEND`. A table may also say foe, ally or friendly.

    Example:
        >>> bo.Figure(x=0, y=0, base=1).side == bo.Side.ENEMY
        True
    """

    ENEMY = ENEMIES = FOE = 0
    FRIEND = FRIENDS = FRIENDLY = ALLY = 1


class Caught(Choice):
    """How much of a base a template must cover: any of it (`TOUCH`), its `CENTRE`, or the `WHOLE` of it.

    Example:
        >>> figure = bo.Figure(x=1.8, y=0, base=1)
        >>> [bo.caught(figure, 0, 0, 1.5, how) for how in (bo.Caught.TOUCH, bo.Caught.CENTRE)]
        [True, False]
    """

    TOUCH = templates.TOUCH
    CENTRE = CENTER = templates.CENTRE
    WHOLE = templates.WHOLE


class Shape(Choice):
    ROUND = 0
    SQUARE = 1


def _size(default: object) -> Length:
    return Declared(default, low=0)  # type: ignore[return-value]


class Figure(Row):
    """A figure, or a block of terrain. Subclass it to add columns.

    Args:
        x, y: The centre of the base. North is +y.
        side: Enemy or friend.
        base: The diameter of a round base, or the width of a square one.
        shape: Round or square.
        depth: Above 0, the figure is a rectangular hull this long.
        facing: Its bearing, in degrees clockwise from north.
        name: What results call it.

    Example:
        >>> class Soldier(bo.Figure):
        ...     save: int = 5
        >>> class Platoon(bo.Numbers):
        ...     figures: list[Soldier] = [{"x": 0, "y": 0}, {"x": 2, "y": 0, "save": 3}]
    """

    x: Length
    y: Length
    side: Side = Side.ENEMY
    base: Length = _size("25mm")
    shape: Shape = Shape.ROUND
    depth: Length = _size(0)
    facing: float = 0.0
    name: str = ""

    boxy: bool = derived()
    half_width: float = derived()
    half_depth: float = derived()
    east: float = derived()
    north: float = derived()

    def __init__(self, **cells: Any) -> None:
        super().__init__(**cells)
        if isinstance(cells.get("base"), int | float):
            self._settle()

    def _settle(self) -> None:
        east, north = templates.heading(self.facing % 360 / 360) if self.facing else (0.0, 1.0)
        boxy = self.shape == Shape.SQUARE or self.depth > 0
        halves = {"half_width": self.base / 2, "half_depth": (self.depth or self.base) / 2}
        vars(self).update(halves, boxy=boxy, east=east, north=north)


class Wall(Row):
    """A straight wall from (x1, y1) to (x2, y2). Subclass it to add columns.

    Example:
        >>> bo.crosses(0, 0, 0, 4, bo.Wall(x1=-1, y1=2, x2=1, y2=2))
        True
    """

    x1: Length
    y1: Length
    x2: Length
    y2: Length
    name: str = ""


Figures: TypeAlias = list[Figure]
"""The type of a number that is a table of figures: a file, pasted text, a list of dicts, or formations."""
