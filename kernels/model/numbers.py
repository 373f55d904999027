"""The classes in which a rule declares its numbers, and the columns of its tables."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from fractions import Fraction
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Union, get_args, get_origin

from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.rolls import RangeBands, Roll, Table
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import Choice, Unreadable
from blastodds.kernels.model.chart import Chart, ChartKind
from blastodds.kernels.model.declarations import Declared, Missing
from blastodds.kernels.model.kinds.annotations import Length
from blastodds.kernels.model.kinds.base import Context, Kind
from blastodds.kernels.model.kinds.checks import Check, CheckKind, LengthOrRollKind, WholeOrRollKind
from blastodds.kernels.model.kinds.decks import DeckKind
from blastodds.kernels.model.kinds.lookups import RangeBandsKind, TableKind
from blastodds.kernels.model.kinds.rolled import ChanceKind, RollKind
from blastodds.kernels.model.kinds.rows import STAT_LINES, RowsKind
from blastodds.kernels.model.kinds.simple import (
    BaseKind,
    ChoiceKind,
    DecimalKind,
    FlagKind,
    HowManyKind,
    LengthKind,
    ListKind,
    OptionalKind,
    TextKind,
    WholeKind,
)
from blastodds.kernels.model.layout import Record


@dataclass(frozen=True)
class Field:
    """A declared number or column, with its kind."""

    kind: Kind
    declared: Declared
    _defaults: dict[str, Any] = attribute(default_factory=dict, init=False, repr=False, compare=False)  # by unit

    @property
    def settable(self) -> bool:
        return self.declared.origin != "derived"

    def read(self, value: object, context: Context) -> Any:
        low, high = self.declared.low, self.declared.high
        with values.reading(context.name, value):
            number = self.kind.read(value, context)
            self.kind.check(number, context.unit)
            if isinstance(number, Real) and not (
                (low is None or low <= float(number)) and (high is None or float(number) <= high)
            ):
                span = f"at most {high}" if low is None else f"at least {low}" if high is None else None
                raise Unreadable(f"It must be {span or f'from {low} to {high}'}.")
        return number

    def default(self, name: str, unit: str) -> Any:
        """Its default as read in this unit. Every variant needs it, so it is kept, unless it comes from a file."""
        if unit in self._defaults:
            return self._defaults[unit]
        read = self.read(self.declared.default, context := Context(name, unit))
        return read if context.files else self._defaults.setdefault(unit, read)


def annotations(cls: type) -> dict[str, Any]:
    """A class's own annotations as objects, whether or not its module defers them."""
    caller = inspect.currentframe()
    assert caller and caller.f_back
    caller = caller.f_back
    while caller.f_code.co_name == "__init_subclass__" and caller.f_back:
        caller = caller.f_back
    try:
        found = inspect.get_annotations(cls, globals=caller.f_globals, locals=dict(caller.f_locals), eval_str=True)
    except NameError as error:
        raise RuleError(f"{cls.__name__}: {error}. Define it above the class.") from None
    return {name: hint for name, hint in found.items() if ClassVar not in (hint, get_origin(hint))}


class Fields:
    """What Numbers and Row share: annotated fields, writable until `prepare` is over."""

    _fields: ClassVar[dict[str, Field]] = {}
    _for_state: ClassVar[dict[str, tuple[Any, Any]]]  # a row's own fields made by `per`, with their annotations

    def __init_subclass__(cls) -> None:
        hints = annotations(cls)
        cls._fields = {
            name: field for base in cls.__mro__[:0:-1] for name, field in vars(base).get("_fields", {}).items()
        }
        cls._for_state = {}
        unannotated = [name for name, value in vars(cls).items() if name not in hints and _is_number(name, value)]
        for name in [*hints, *unannotated]:
            given = vars(cls).get(name, Missing)
            if issubclass(cls, Row) and hasattr(given, "per"):
                cls._for_state[name] = hints.get(name), given
                delattr(cls, name)
                continue
            inherited = None if name in hints else cls._fields.get(name)
            if isinstance(given, Declared):
                declared = given
            else:
                declared = replace(inherited.declared if inherited else Declared(), default=given, origin="yours")
            kind = inherited.kind if inherited else kind_of(hints.get(name), declared.default)
            if kind is None:
                raise RuleError(
                    f"{cls.__name__}.{name} has a type that a rule cannot use. Annotate it as int, float, bool, str, "
                    "a Choice, Length, Chance, Roll, Table or Figures, or a list of one of those."
                )
            cls._fields[name] = Field(_for_base(kind) if name == "base" else kind, declared)
            if name in vars(cls):
                delattr(cls, name)

    if not TYPE_CHECKING:  # so that a type checker still catches a misspelt number

        def __getattr__(self, name):
            if name in self._fields:
                raise AttributeError(f'prepare has not set "{name}"')
            known = [name for name in vars(self) if not name.startswith("_")]
            raise AttributeError(f'{type(self).__name__} has no "{name}". {suggestion(name, known)}')

        def __setattr__(self, name, value):
            if "_frozen" in vars(self):
                raise RuleError(f'a step cannot change "{name}": keep what changes in the state')
            vars(self)[name] = value


def _for_base(kind: Kind) -> Kind:
    if isinstance(kind, OptionalKind):
        return OptionalKind(_for_base(kind.of))
    return BaseKind() if isinstance(kind, LengthKind) else kind


def _is_number(name: str, value: object) -> bool:
    return not name.startswith("_") and name != "unit" and not callable(value) and not hasattr(value, "__get__")


class Numbers(Fields):
    """A rule's numbers: annotated fields with defaults. Set `unit` to the game's unit of length.

    Subclass it. A field may be an int, float, bool, str, `Choice`, `Length`, `Chance`, `Directions`, `Roll`, `Table`,
    `RangeBands`, `Map` or `Figures`, or a list of one of those. Steps read the fields from their argument `n`.

    Example:
        >>> class Throw(bo.Numbers):
        ...     need: int = bo.stated(4, "The roll to hit")
        >>> class Shot(bo.State):
        ...     hit: bool = False
        >>> def throw(dice, n, s):
        ...     s.hit = dice.d(6) >= n.need
        >>> bo.odds(bo.Rule(Throw, Shot, throw).using(need=5)).chance("hit").fraction
        Fraction(1, 3)
    """

    unit: ClassVar[str] = "in"

    def prepare(self) -> None:
        """Runs once a variant, in plain Python: forbid actions with a RuleError, and derive numbers and columns."""

    def cannot_matter(self) -> Iterable[str]:
        """The names of the numbers that this set-up leaves idle, so that no result lists them as assumed."""
        return ()

    def sane_habits(self) -> Iterable[tuple[str, str, Mapping[str, Any]]]:
        """For `playing_well`: a side, a number that it sets, and the values worth trying here, each under its words.

        The words follow the side's name, as in "runs from a grenade". Every combination of them must be allowed.
        """
        return ()


_state: ContextVar[Any] = ContextVar("state", default=None)  # that of the step which Python is running


def lending_state(function: Callable[..., Any], place: int) -> Callable[..., Any]:
    """The function, run so that rows can reach the state, which is its argument at this place."""

    def run(*arguments: Any) -> Any:
        token = _state.set(arguments[place])
        try:
            return function(*arguments)
        finally:
            _state.reset(token)

    return run


class Row(Fields):
    """One row of a table, such as a figure. An empty cell takes the rule's number of the same name, if it has one.

    Subclass it with a field for each column. Each row also has an `index`, from 0. In a step, the state's `per`
    fields for its table can be read and set as if they were columns.

    With `class Gun(bo.Row, stat_lines="weapons")`, or `"units"`, its table is read as an armoury's sheets are.

    Example:
        >>> class Shooter(bo.Row):
        ...     hit: bo.Chance = "4+"
        >>> class Unit(bo.Numbers):
        ...     shooters: list[Shooter] = [{"hit": "3+"}, {}]
        >>> class Volley(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s, shooter):
        ...     s.hits += dice.chance(shooter.hit)
        >>> bo.odds(bo.Rule(Unit, Volley, bo.each("shooters", shoot))).mean("hits").fraction
        Fraction(7, 6)
    """

    if TYPE_CHECKING:
        index: int
    _stat_lines: ClassVar[str] = ""

    def __init_subclass__(cls, *, stat_lines: str = "") -> None:
        super().__init_subclass__()
        if stat_lines in STAT_LINES:
            cls._stat_lines = stat_lines
        elif stat_lines:
            raise RuleError(f"{cls.__name__}: stat_lines is {shown(stat_lines)}. {suggestion(stat_lines, STAT_LINES)}")

    def __init__(self, **cells: Any) -> None:
        """A row made in `prepare`. Give lengths in the game's unit."""
        for name, field in self._fields.items():
            if field.declared.default is not Missing and not isinstance(field.declared.default, str):
                vars(self)[name] = field.declared.default
        vars(self).update(cells)

    def _cells_in_state(self, name: str) -> Any:
        """The running step's `per` field of this name, if it is for this row's table and no column has the name."""
        state, cells = _state.get(), vars(self)
        if state is None or name in cells or (slot := state._slots.get(name)) is None or not slot.per:
            return None
        if slot.per != cells.get("_table"):
            raise AttributeError(f'"{name}" is kept for the rows of {slot.per}, and this row was not taken from there')
        return getattr(state, name)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            cells = self._cells_in_state(name)
            return super().__getattr__(name) if cells is None else cells[self.index]

        def __setattr__(self, name, value):
            if (cells := self._cells_in_state(name)) is None:
                super().__setattr__(name, value)
            else:
                cells[self.index] = value

    def _settle(self) -> None:
        """Work out the columns that follow from the others. Runs before `prepare` and again after it."""

    def __str__(self) -> str:
        """Where the user wrote it, for an error in `prepare`: "squad.csv, row 4"."""
        return vars(self).get("_where") or repr(self)

    def __repr__(self) -> str:
        own = {name: cell for name, cell in vars(self).items() if not name.startswith("_") and not _names_rows(cell)}
        cells = (f"{name}={cell!r}" for name, cell in own.items())
        return f"{type(self).__name__}({', '.join(cells)})"


def _names_rows(cell: object) -> bool:
    return any(isinstance(one, Row) for one in (cell if isinstance(cell, list | tuple) else [cell]))


class LinkKind(Kind):
    """A column that `prepare` fills with a row of a table, or a list of them. `row` is the name of their class."""

    name = "link"

    def __init__(self, row: str, *, is_list: bool) -> None:
        self.row, self.is_list = row, is_list

    def read(self, value: Any, context: Context) -> Any:
        if value is not None:
            raise Unreadable("Only prepare can set it, so declare it with bo.derived().")


_SIMPLE: dict[Any, Kind] = {
    bool: FlagKind(),
    int: WholeKind(),
    float: DecimalKind(),
    str: TextKind(),
    Fraction: ChanceKind(),
    Check: CheckKind(),
    Roll: RollKind(),
    Chart: ChartKind(),
    Deck: DeckKind(),
}
_UNIONS: dict[frozenset[Any], Kind] = {
    frozenset({int, bool}): HowManyKind(),
    frozenset({int, Roll}): WholeOrRollKind(),
    frozenset({Length, Roll}): LengthOrRollKind(),
}


def kind_of(hint: Any, default: Any = Missing) -> Kind | None:
    """The kind that an annotation names. Where it leaves something open, or there is none, the default decides."""
    hint = hint or _hint_of(default)
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return parts[1] if isinstance(parts[1], Kind) else kind_of(parts[0], default)
    if origin in (Union, UnionType):
        some = [part for part in parts if part is not NoneType]
        of = kind_of(some[0], default) if len(some) == 1 else _UNIONS.get(frozenset(some))
        return OptionalKind(of) if of and NoneType in parts and not isinstance(of, LinkKind) else of
    if isinstance(hint, type) and issubclass(hint, Row):
        return LinkKind(hint.__name__, is_list=False)
    if origin is Table:
        results = [band.result for band in default.bands] if isinstance(default, Table) else [0]
        of = kind_of(parts[0] if parts else _widest(results))
        return of and TableKind(of, default if isinstance(default, Table) else None)
    if origin is RangeBands:
        of = kind_of(parts[0] if parts else int)
        return of and RangeBandsKind(of)
    if origin is list:
        items = list(default) if hasattr(default, "__iter__") else []
        item = parts[0] if parts else _widest(items)
        if isinstance(item, type) and issubclass(item, Row):
            return RowsKind(item, record_of(item, {"index": 0}))
        if isinstance(item, str):  # list["Unit"], inside the class Unit
            return LinkKind(item, is_list=True)
        of = kind_of(item, items[0] if items and not parts else Missing)
        return of and ListKind(of)
    if isinstance(hint, type) and issubclass(hint, Choice):
        return ChoiceKind(hint)
    return _SIMPLE.get(hint) if isinstance(hint, type) else None


def _hint_of(value: object) -> type:
    if isinstance(value, Choice | Fraction):
        return type(value)
    if values.is_flag(value):
        return bool
    if isinstance(value, Real):
        return int if isinstance(value, Integral) else float
    return list if isinstance(value, list | tuple | range) or type(value).__name__ == "ndarray" else type(value)


def _widest(items: list[Any]) -> type:
    hints = {_hint_of(item) for item in items}
    if len(hints) > 1 and all(issubclass(hint, Real) for hint in hints):
        return float if hints & {float, Fraction} else int
    return hints.pop() if len(hints) == 1 else object if hints else int


def record_of(cls: type[Fields], extras: Mapping[str, Any]) -> Record:
    """The layout of a class's declared fields, and of what else `prepare` has set on it."""
    found = {name: field.kind.layout for name, field in cls._fields.items()}
    for name in sorted(extras.keys() - found.keys() - {"_frozen"}):
        if kind := _SIMPLE.get(type(extras[name])) or kind_of(None, extras[name]):
            found[name] = kind.layout
    return Record(cls.__name__, tuple((name, layout) for name, layout in found.items() if layout))
