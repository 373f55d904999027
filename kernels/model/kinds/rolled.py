"""The kinds of number that may be written as dice: rolls and chances."""

import re
from fractions import Fraction
from typing import Any, Self

from blastodds.kernels.dice.rolls import Roll, shared_roll
from blastodds.kernels.errors import errors_in
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.profiles import as_notation
from blastodds.kernels.inputs.values import Unreadable
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.layout import Layout, Many, Record


def drawn_layout(result: Layout) -> tuple[tuple[str, Layout], ...]:
    return ("cuts", Many("int")), ("pairs", Many(result))


class RollKind(Kind):
    name = "roll"
    layout = Record("Roll", (*drawn_layout("int"), ("is_even", "bool")), Roll)

    def read(self, value: Any, context: Context) -> Roll:
        if isinstance(value, str) and (whole := re.fullmatch(r" *(\d+)\.0 *", value)):  # as pandas saves it
            value = whole[1]
        if not isinstance(value, Roll):
            text = as_notation(value, context.unit) if isinstance(value, str) else str(values.whole(value))
            with errors_in(context.name):
                value = shared_roll(text)
        roll: Roll = value
        context.remarks += roll.notation.remarks
        return roll

    def plain(self, value: Any) -> str:
        return str(value)


class RolledChance(Fraction):
    """The chance of a check, which is shown as it was typed."""

    typed: str

    @classmethod
    def of(cls, chance: Fraction, typed: str, **more: object) -> Self:
        rolled = cls(chance)
        vars(rolled).update(more, typed=typed)
        return rolled

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.as_integer_ratio(), vars(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class ChanceKind(Kind):
    """A fraction; or a check such as "4+" or "2d6 >= 7", which stays a Roll while it has named numbers."""

    name = "chance"
    layout = "float"

    def read(self, value: Any, context: Context) -> Fraction | Roll:
        text = value.strip() if isinstance(value, str) else str(value) if isinstance(value, Roll) else ""
        if on := re.fullmatch(r"(\d+) ?\+ on (?:an? )?(\d*[dw]\d+)", values.tidy(text)):
            value = text = f"({on[2]}) >= {on[1]}" if on[2][0] in "23456789" else f"{on[2]} >= {on[1]}"
        if (need := values.needed(text)) is not None:
            if need > 6:
                raise Unreadable(f'A D6 cannot roll that. Name the dice, as in "2d6 >= {need}", or write 0.')
            return RolledChance.of(Fraction(min(7 - need, 6), 6), text)
        if not re.search(r"[<>=≤≥≠;}]|\+\s*\)?$", text):
            return values.chance(value)
        roll = RollKind().read(value, context)
        return roll if set(roll.notation.names) - roll.named.keys() else chance_of(roll)

    def read_result(self, cell: Any, unit: str, context: Context) -> Any:
        is_bare = not isinstance(cell, values.Percentage) and re.fullmatch(r"[\d.]+", str(cell))
        return self.read(f"{cell}%" if is_bare and unit == "%" else cell, context)

    def plain(self, value: Any) -> str:
        if isinstance(value, Roll):
            return str(value)
        return str(float(value) if value.denominator > 36 and Fraction(repr(float(value))) == value else value)

    def show(self, value: Any, unit: str) -> str:
        return value.typed if isinstance(value, RolledChance) else self.plain(value)


def chance_of(check: Roll) -> RolledChance:
    """The chance that a check passes. Its named numbers must have their values."""
    if not set(check.totals) <= {0, 1}:
        raise Unreadable('Write a roll that passes or fails, such as "4+" or "2d6 >= 7".')
    weights = dict(check.odds[0])
    chance = Fraction(weights.get(1, 0), sum(weights.values()))
    is_whole = sum(weights.values()) == check.odds[1]
    return RolledChance.of(chance if is_whole else Fraction(f"{float(chance):.12g}"), str(check))
