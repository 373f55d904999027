"""Named numbers in rolls, as in "d6 + power". A name that the rule lacks becomes a whole number of the user's own."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from blastodds.kernels.dice.rolls import RangeBands, Roll
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.geometry.drawings import Drawing
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.model.declarations import Declared
from blastodds.kernels.model.kinds.base import Kind
from blastodds.kernels.model.kinds.checks import Check, CheckKind
from blastodds.kernels.model.kinds.rolled import ChanceKind, chance_of
from blastodds.kernels.model.kinds.simple import ListKind, OptionalKind, WholeKind
from blastodds.kernels.model.numbers import Field, Row

OWN = Field(WholeKind(), Declared(note="A number of your own, named in a roll"))


def _rolls(value: Any) -> Iterator[Roll]:
    """Every roll in a number's value, down to the cells of its rows."""
    if isinstance(value, Roll):
        yield value
    elif isinstance(value, Drawing):
        yield from _rolls([figure.cells for figure in value.figures])
    elif isinstance(value, Formation):
        yield from _rolls(value.columns)
    elif isinstance(value, RangeBands):
        yield from _rolls(value.edges)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _rolls(item)


def names_in(value: Any) -> tuple[str, ...]:
    """The names that a number's rolls leave open."""
    names = (name for roll in _rolls(value) for name in roll.notation.names if name not in roll.named)
    return tuple(dict.fromkeys(names))


def wholes_of(numbers: Mapping[str, Any]) -> dict[str, int]:
    return {name: number for name, number in numbers.items() if type(number) is int}


def resolved(value: Any, kind: Kind, name: str, wholes: Mapping[str, int]) -> Any:
    """A value whose rolls have their named numbers. A check that stands for a chance becomes that chance."""
    if isinstance(value, tuple):
        return tuple(resolved(item, kind, name, wholes) for item in value)
    if isinstance(value, RangeBands) and names_in(value):
        value = copy(value)
        value.edges = {edge: resolved(roll, kind, name, wholes) for edge, roll in value.edges.items()}
    if not isinstance(value, Roll):
        return value
    for wanted in (wanted for wanted in names_in(value) if wanted not in wholes):
        advice = f"{suggestion(wanted, wholes)} If it is a number of your own, set it too, as in {wanted}=3."
        raise RuleError(f"{name} is {shown(str(value))}, but the rule has no whole number {shown(wanted)}. {advice}")
    roll = Roll(str(value), **{**wholes, **value.named}) if value.notation.names else value
    while isinstance(kind, OptionalKind | ListKind):
        kind = kind.of
    if isinstance(kind, ChanceKind):
        with values.reading(name, str(value)):
            chance = chance_of(roll)
        return Check.rolled(roll) if isinstance(kind, CheckKind) else chance
    roll.totals  # noqa: B018 (a roll past the limits is refused here and now)
    return roll


def resolve_rows(rows: Iterable[Row], columns: Mapping[str, Field], wholes: Mapping[str, int]) -> None:
    """In a row's roll, a name is the row's own column if it has one, and otherwise the rule's number."""
    done: dict[object, Any] = {}  # rows that are alike share the work
    for row in rows:
        cells = vars(row)
        known = {**wholes, **wholes_of({name: cells[name] for name in columns})}
        for name, column in columns.items():
            if wanted := names_in(cells[name]):
                key = name, cells[name], *map(known.get, wanted)
                if key not in done:
                    done[key] = resolved(cells[name], column.kind, f"{row}: {name}", known)
                cells[name] = done[key]
