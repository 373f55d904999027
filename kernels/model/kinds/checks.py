"""The kinds of number that keep their dice for `prepare`: a check, and a number that may be a roll."""

import re
from fractions import Fraction
from typing import Any

from blastodds.kernels.dice.checks import natural_faces, passes_on
from blastodds.kernels.dice.rolls import Roll, shared_roll
from blastodds.kernels.inputs import values
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.kinds.rolled import ChanceKind, RolledChance, RollKind, chance_of
from blastodds.kernels.model.kinds.simple import LengthKind, WholeKind


class Check(RolledChance):
    """A `Chance` that keeps its die, so that `prepare` can reroll it, modify it or look for a critical.

    `roll` is the check as a `Roll`, or None for a bare chance such as "1/3". A step gives it to `dice.chance`.

    Example:
        >>> check = bo.Check.rolled(bo.Roll("d6 + 1 >= 5"))
        >>> str(check), [face for face in check.faces if check.passes(face)]
        ('1/2', [4, 5, 6])
    """

    roll: Roll | None

    @classmethod
    def rolled(cls, roll: Roll) -> "Check":
        """The check that a roll makes.

        Args:
            roll: One that gives 1 for a pass and 0 for a fail.

        Returns:
            The check.

        Example:
            >>> print(bo.Check.rolled(bo.Roll("2d6 >= 7")))
            7/12
        """
        with values.reading("The check", str(roll)):
            return cls.of(chance_of(roll), str(roll), roll=roll)

    @property
    def faces(self) -> dict[int, Fraction]:
        """The chance of each total that its dice can show, before modifiers. Empty unless it rolls one lot of dice."""
        return natural_faces(self.roll) if self.roll else {}

    def passes(self, face: int) -> bool:
        """Whether it passes if its dice show this.

        Args:
            face: Their total, which need not be one that they can show.

        Returns:
            True or False.

        Example:
            >>> bo.Check.rolled(bo.Roll("4+")).passes(4 - 1)
            False
        """
        return passes_on(self.roll, face) if self.roll else False


class CheckKind(ChanceKind):
    def read(self, value: Any, context: Context) -> Fraction | Roll:
        if isinstance(value, Check):
            return value
        read = super().read(value, context)
        if isinstance(read, Roll):
            return read
        if not isinstance(read, RolledChance):
            return Check.of(read, super().plain(read), roll=None)
        need = values.needed(read.typed)
        roll = value if isinstance(value, Roll) else shared_roll(read.typed if need is None else f"(d6) >= {need}")
        return Check.of(read, read.typed, roll=roll)

    def plain(self, value: Any) -> str:
        return value.typed if isinstance(value, Check) else super().plain(value)


class _OrRoll(Kind):
    """A plain number, unless it is written with a die. `prepare` then takes the Roll, and leaves a plain number."""

    def read(self, value: Any, context: Context) -> Any:
        if isinstance(value, Roll) or (isinstance(value, str) and re.search(r"(?i)(?<![a-z])[dw][\d({%]|[;}]", value)):
            return RollKind().read(value, context)
        return super().read(value, context)

    def plain(self, value: Any) -> Any:
        return str(value) if isinstance(value, Roll) else super().plain(value)

    def show(self, value: Any, unit: str) -> str:
        return str(value) if isinstance(value, Roll) else super().show(value, unit)


class WholeOrRollKind(_OrRoll, WholeKind):
    """`int | Roll`."""


class LengthOrRollKind(_OrRoll, LengthKind):
    """`Length | Roll`."""
