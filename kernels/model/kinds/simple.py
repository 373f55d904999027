"""The kinds of number that are one value, and lists of them."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

from blastodds.kernels import limits
from blastodds.kernels.errors import shown
from blastodds.kernels.inputs import record, values
from blastodds.kernels.inputs.values import Choice, Unreadable
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.layout import Many, Maybe

_SMALLEST_BASE = 15  # mm
_NO_EFFECT = ("none", "nothing", "no effect", "no result", "nil", "miss")
_NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


class WholeKind(Kind):
    name = "whole"
    layout = "int"

    def read(self, value: Any, context: Context) -> int:
        if (need := values.needed(value)) is None:
            return values.whole(value)
        name = context.name.rpartition(": ")[2]
        context.remarks.append(f'In {name}, a roll such as "4+" is read as its number alone, for the rule to use.')
        return need

    def read_result(self, cell: Any, unit: str, context: Context) -> Any:
        """Also "2 hits", "one wound" and "no effect"."""
        with suppress(Unreadable):
            return self.read(cell, context)
        text = values.tidy(cell).removesuffix(".")
        if text in (*_NO_EFFECT, "-"):
            context.remarks.append(f"In {context.name}, {shown(cell)} is read as 0.")
            return 0
        counted = re.fullmatch(rf"([-+]?\d+|no|{'|'.join(_NUMERALS)})(?: ([a-z]{{3,}}))?", text)
        if not counted or any(re.fullmatch(length, counted[2] or "") for length in values.UNITS.values()):
            raise Unreadable("This table gives numbers to the rule, so write a whole number, or add a column of them.")
        word = "zero" if counted[1] == "no" else counted[1]
        context.remarks.append(f'In {context.name}, a result such as "2 hits" is read as its number alone.')
        return _NUMERALS.index(word) if word in _NUMERALS else values.whole(word)


class HowManyKind(WholeKind):
    """`int | bool`: a whole number, for which yes is 1 and no is 0."""

    def read(self, value: Any, context: Context) -> int:
        return values.how_many(value)


class DecimalKind(Kind):
    name = "decimal"
    layout = "float"

    def read(self, value: Any, context: Context) -> float:
        return float(values.fraction(value))

    def show(self, value: Any, unit: str) -> str:
        return f"{value:g}"


class FlagKind(Kind):
    name = "flag"
    layout = "bool"

    def read(self, value: Any, context: Context) -> bool:
        return values.flag(value)

    def read_result(self, cell: Any, unit: str, context: Context) -> Any:
        for no, yes in ("miss", "hit"), ("fail", "pass"), ("failure", "success"):
            if values.tidy(cell) in (no, yes):
                context.remarks.append(f'In {context.name}, "{yes}" is read as yes, and "{no}" as no.')
                return values.tidy(cell) == yes
        return self.read(cell, context)

    def show(self, value: Any, unit: str) -> str:
        return "yes" if value else "no"


class LengthKind(Kind):
    name = "length"
    layout = "float"

    def read(self, value: Any, context: Context) -> float:
        return values.length(value, context.unit)

    def plain(self, value: Any) -> Any:
        return float(value) if isinstance(value, values.GroundLength) else value

    def show(self, value: Any, unit: str) -> str:
        if unit in values.MILLIMETRES and round(value, 4) != value:
            millimetres = float(value * values.MILLIMETRES[unit])
            if abs(millimetres - round(millimetres, 1)) < 1e-9:
                return f"{millimetres:g} mm"
        return f"{value:g} {unit}"


class LargeBase(float):
    """A huge base that was typed with its unit. It can be handed back to `using`, and is written out as `typed`."""

    typed = ""


class BaseKind(LengthKind):
    """Bases are sold by the millimetre, so a large bare number is refused in a game of inches or centimetres."""

    def read(self, value: Any, context: Context) -> float:
        size = super().read(value, context)
        if may_be_millimetres(size, context.unit) and not may_be_millimetres(value, context.unit):
            size = LargeBase(size)
            size.typed = f"{size!r}{context.unit}"
        return size

    def check(self, read: Any, unit: str) -> None:
        if may_be_millimetres(read, unit):
            raise Unreadable(
                f"That would be {read:g} {unit} across. Write {read:g}mm, or {read:g}{unit} if it really is."
            )


def may_be_millimetres(value: object, unit: str) -> bool:
    """Whether it is a bare number that would be huge for a figure in a game of inches or centimetres."""
    if unit in ("in", "cm") and not isinstance(value, LargeBase):
        with suppress(Unreadable):
            return values.fraction(value) >= _SMALLEST_BASE
    return False


class DirectionsKind(Kind):
    name = "directions"
    layout = "int"

    def read(self, value: Any, context: Context) -> int:
        if values.tidy(value) == "any":
            return 0
        if not re.fullmatch(r"[1-9]\d{0,3}(\.0)?", values.tidy(value), re.ASCII):
            raise Unreadable('Write "any", or a whole number of directions from 1 to 9999.')
        return values.whole(value)

    def plain(self, value: Any) -> int | str:
        return int(value) or "any"


class TextKind(Kind):
    name = "text"

    def read(self, value: Any, context: Context) -> str:
        return str(value)

    def show(self, value: Any, unit: str) -> str:
        return record.without_folder(value)


class MapKind(Kind):
    name = "map"

    def read(self, value: Any, context: Context) -> str:
        from blastodds.kernels.inputs import maps

        text, remarks = maps.read(value, context.name)
        context.note(value, remarks)
        return text

    def show(self, value: Any, unit: str) -> str:
        rows = ["".join(row.split()) for row in value.splitlines() if row.strip()]
        small = sum(map(len, rows)) <= 40
        return " / ".join(rows) if small else f"a map {len(rows[0])} wide and {len(rows)} deep"


class ChoiceKind(Kind):
    name = "choice"
    layout = "int"

    def __init__(self, members: type[Choice]) -> None:
        self.members = members
        self.choices = tuple(member.word for member in members)

    def read(self, value: Any, context: Context) -> Choice:
        return values.choice(self.members, value)

    def read_result(self, cell: Any, unit: str, context: Context) -> Any:
        """Also a word that is followed by its description, as in "Killed: remove the model"; and a dash for none."""
        with suppress(Unreadable):
            return self.read(cell, context)
        text = values.tidy(cell).strip("*")
        first, _, description = re.sub(r"[.!:(]| - ", ":", text).partition(":")
        if not re.search(rf"\d\+|d\d|\b(?:if|unless|or|otherwise|roll|{'|'.join(self.choices)})\b", description):
            for word in _NO_EFFECT[:3] if text in (*_NO_EFFECT, "-") else [first]:
                with suppress(Unreadable):
                    member = self.read(word, context)
                    context.remarks.append(f'In {context.name}, {shown(cell)} is read as "{member.word}".')
                    return member
        return self.read(cell, context)

    def plain(self, value: Any) -> str:
        return self.members(value).word


class OptionalKind(Kind):
    name = "optional"

    def __init__(self, of: Kind) -> None:
        self.of, self.choices = of, of.choices
        self.layout = of.layout and Maybe(of.layout)

    def read(self, value: Any, context: Context) -> Any:
        blank = isinstance(value, str) and values.tidy(value) in {"", "none"} - set(self.choices)
        return None if value is None or blank else self.of.read(value, context)

    def check(self, read: Any, unit: str) -> None:
        if read is not None:
            self.of.check(read, unit)

    def plain(self, value: Any) -> Any:
        return None if value is None else self.of.plain(value)

    def show(self, value: Any, unit: str) -> str:
        return "none" if value is None else self.of.show(value, unit)


class ListKind(Kind):
    name = "list"

    def __init__(self, of: Kind) -> None:
        self.of = of
        self.layout = of.layout and Many(of.layout)

    def read(self, value: Any, context: Context) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = [part for part in values.split_list(value) if part.strip()]
        items = list(islice(value, limits.LIST + 1)) if hasattr(value, "__iter__") else [value]
        if len(items) > limits.LIST:
            raise Unreadable(f"A list may have at most {limits.LIST:,} items.")
        return tuple(self.of.read(item, context) for item in items)

    def plain(self, value: Any) -> list[Any]:
        return [self.of.plain(item) for item in value]

    def show(self, value: Any, unit: str) -> str:
        return ", ".join(self.of.show(item, unit) for item in value) or "none"
