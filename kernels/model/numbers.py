"""The classes in which a rule declares its numbers, and the columns of its tables."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Union, get_args, get_origin

from blastodds.kernels import limits
from blastodds.kernels.dice.deck import Deck
from blastodds.kernels.dice.rolls import RangeBands, Roll, Table
from blastodds.kernels.errors import RuleError, listed, shown, suggestion
from blastodds.kernels.geometry import drawings
from blastodds.kernels.geometry.drawings import Drawing, Placed
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.values import Choice, Unreadable
from blastodds.kernels.model.chart import Chart, ChartKind
from blastodds.kernels.model.declarations import Declared, Missing
from blastodds.kernels.model.kinds import annotations as kinds
from blastodds.kernels.model.kinds.annotations import Context, Kind
from blastodds.kernels.model.kinds.checks import Check, CheckKind, LengthOrRollKind, WholeOrRollKind
from blastodds.kernels.model.kinds.decks import DeckKind
from blastodds.kernels.model.layout import Layout, Many, Record


@dataclass(frozen=True)
class Field:
    """A declared number or column, with its kind."""

    kind: Kind
    declared: Declared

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
    _layouts: ClassVar[dict[str, Layout | None]] = {}

    def __init_subclass__(cls) -> None:
        hints = annotations(cls)
        cls._fields = {
            name: field for base in cls.__mro__[:0:-1] for name, field in vars(base).get("_fields", {}).items()
        }
        unannotated = [name for name, value in vars(cls).items() if name not in hints and _is_number(name, value)]
        for name in [*hints, *unannotated]:
            given = vars(cls).get(name, Missing)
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
        cls._layouts = {name: field.kind.layout for name, field in cls._fields.items()}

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
    if isinstance(kind, kinds.OptionalKind):
        return kinds.OptionalKind(_for_base(kind.of))
    return kinds.BaseKind() if isinstance(kind, kinds.LengthKind) else kind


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


class RowsKind(Kind):
    """A table of figures, walls or the like. Its value is a tuple of formations, drawings and dicts of cells."""

    name = "rows"

    def __init__(self, row: type[Row]) -> None:
        self.row = row
        self.columns = {name: field for name, field in row._fields.items() if field.settable}
        self._defaults: dict[tuple[str, str], Any] = {}  # each column's, as read in a unit

    @property
    def layout(self) -> Layout:
        return Many(record_of(self.row, {"index": 0}))

    def read(self, value: Any, context: Context) -> tuple[Formation | Drawing | dict[str, Any], ...]:
        if isinstance(value, int | str) and str(value).isdecimal():
            formation = f" or a formation such as {{ ranks = {value}, spacing = 1.5 }}" * ("x" in self.columns)
            raise Unreadable(f"Give a table of them{formation}.")
        single = isinstance(value, Formation) or (isinstance(value, Mapping) and _is_one_entry(value))
        entries = [value] if single else value
        if drawn := self._drawn(value, context):
            found: list[Formation | Drawing | dict[str, Any]] = [drawn]
        elif isinstance(entries, list | tuple):
            found = [self._entry(entry, number, context) for number, entry in enumerate(entries, 1)]
        else:
            from blastodds.kernels.inputs.tables import reader

            wholes = [name for name, column in self.columns.items() if column.kind.name == "whole"]
            lines = reader.read(value, self.columns, name=context.name, wholes=wholes)
            limits.at_most(f"The number of rows in {context.name}", len(lines), limits.ROWS)
            context.opened(value)
            context.remarks += lines.remarks
            found = [self._cells(cells, where, context) | {"_where": where} for where, cells in lines]
        count = sum(entry.count if isinstance(entry, Formation | Drawing) else 1 for entry in found)
        limits.at_most(f"The number of rows in {context.name}", count, limits.ROWS)
        return tuple(found)

    def _entry(self, entry: object, number: int, context: Context) -> Formation | Drawing | dict[str, Any]:
        where = f"{context.name}, row {number}"
        limits.at_most(f"The number of rows in {context.name}", number, limits.ROWS)
        if isinstance(entry, Mapping) and entry.keys() == {"drawing"}:
            if drawn := self._drawn(entry["drawing"], context):
                return drawn
            raise RuleError(f'{where} is no drawing. Draw it in letters, with a line such as "scale: 1".')
        if isinstance(entry, Mapping):
            entry = Formation.described(entry) or entry
        if isinstance(entry, Formation):
            if not {"x", "y"} <= self.columns.keys():
                raise RuleError(f"{context.name} has no x and y, so it cannot be a formation. List its rows.")
            return replace(entry.in_unit(context.unit), columns=self._cells(entry.columns, context.name, context))
        if not isinstance(entry, Mapping):
            raise RuleError(f"{where} is {shown(entry)}. Write each row as a dict of {listed(self.columns)}.")
        return self._cells(entry, where, context)

    def _drawn(self, source: object, context: Context) -> Drawing | None:
        """The figures of a table that is drawn in letters. Its walls are read by the rule's table of `walls`."""
        if not (found := drawings.find(source, context.name)):
            return None
        if not {"x", "y"} <= self.columns.keys():
            advice = "Give it as figures: its walls come with it" if "x1" in self.columns else "List its rows"
            raise RuleError(f"{context.name} has no x and y, so it cannot be a drawing. {advice}.")
        drawing = drawings.read(*found, context.unit)
        context.opened(source)
        context.remarks += drawing.remarks
        figures = []
        for where, cells in drawing.figures:
            if cells.get("cover") is True and "cover" not in self.columns:
                raise RuleError(f"{where} is a figure in cover, and this rule has no cover. Draw it as e or f.")
            if cells.get("cover") is True and "half" in self.columns["cover"].kind.choices:
                cells = cells | {"cover": "half"}
            figures.append(Placed(where, self._cells(cells, where, context)))
        return replace(drawing, figures=tuple(figures))

    def _drawn_walls(self, numbers: Mapping[str, Any], context: Context) -> list[dict[str, Any]]:
        """For the table called `walls`, those of any drawing among the rule's numbers."""
        tables = (value for value in numbers.values() if type(value) is tuple) if context.name == "walls" else ()
        drawn = (wall for table in tables for entry in table if isinstance(entry, Drawing) for wall in entry.walls)
        return [self._cells(cells, where, context) | {"_where": where} for where, cells in drawn]

    def _cells(self, given: Mapping[str, object], where: str, context: Context) -> dict[str, Any]:
        cells, other_names, as_typed = {}, self._other_names(given), {}
        for typed, value in given.items():
            name = other_names.get(typed) or values.tidy(typed).replace(" ", "_")
            if typed == "_where" or values.is_blank(value) or (name not in self.columns and values.heads_notes(name)):
                continue
            if name not in self.columns:
                raise RuleError(f"{where}: there is no column {shown(typed)}. {suggestion(name, self.columns)}")
            if name in cells:
                raise RuleError(f"{where}: the column {shown(name)} is there twice. Remove one.")
            cells[name] = self.columns[name].read(value, replace(context, name=f"{where}: {name}"))
            as_typed[name] = value
        if (
            "depth" in cells
            and kinds.may_be_millimetres(as_typed["depth"], context.unit)
            and "mm" in str(as_typed.get("base"))
        ):
            depth = f"{as_typed['depth']} {context.unit}"
            context.remarks.append(f"In {where}, depth has no unit, so it is {depth}, though base is in millimetres.")
        return cells

    def _other_names(self, given: Mapping[str, object]) -> dict[str, str]:
        """The columns meant by keys such as "label", which a file may have as headings too."""
        if given.keys() - {"_where"} <= self.columns.keys():
            return {}
        from blastodds.kernels.inputs.tables.reader import Columns

        known = Columns(self.columns)
        meant = zip(given, known.of(list(given)), strict=True)
        return {typed: name for typed, name in meant if name and not known.unit(typed)}

    def plain(self, value: Any) -> list[dict[str, Any]]:
        return [self._plain_entry(entry) for entry in value]

    def _plain_entry(self, entry: Any) -> dict[str, Any]:
        if isinstance(entry, Drawing):
            return {"drawing": entry.text}
        return entry.description() | self._plain(entry.columns) if isinstance(entry, Formation) else self._plain(entry)

    def _plain(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.columns[name].kind.plain(cell) for name, cell in cells.items() if name != "_where"}

    def show(self, value: Any, unit: str) -> str:
        parts = []
        for entry in value:
            if isinstance(entry, Formation):
                place = f" at ({entry.x:g}, {entry.y:g})" if entry.x or entry.y else ""
                shape = f"ranks of {entry.wide}" if entry.shape == "ranks" else f"a {entry.shape}"
                words = [f"{entry.count} in {shape}{place}", f"{kinds.LengthKind().show(entry.spacing, unit)} apart"]
                if entry.count == 1:
                    words = [f"1 on its own{place}"]
                parts.append(", ".join(words + self._words(entry.columns, unit)))
        parts += [entry.words for entry in value if isinstance(entry, Drawing)]
        singles = [entry for entry in value if isinstance(entry, dict)]
        if len(singles) > 5:
            parts.append(f"{len(singles)} listed one by one")
        else:
            parts += [", ".join(self._words(entry, unit)) or "one with the defaults" for entry in singles]
        return "; ".join(parts) or "none"

    def _words(self, cells: Mapping[str, Any], unit: str) -> list[str]:
        placed = "x" in cells and "y" in cells
        rest = [name for name in cells if name != "_where" and not (placed and name in ("x", "y"))]
        words = [f"{name} {self.columns[name].kind.show(cells[name], unit)}" for name in rest]
        return [f"({cells['x']:g}, {cells['y']:g})", *words] if placed else words

    def rows(self, value: Any, numbers: Mapping[str, Any], context: Context) -> list[Row]:
        """Fresh rows for one variant, with the empty cells filled in."""
        fallback = {}
        for name, field in self.row._fields.items():
            if field.settable and numbers.get(name) is not None:
                fallback[name] = numbers[name]
            elif field.declared.default is not Missing:
                if (key := (name, context.unit)) not in self._defaults:
                    self._defaults[key] = field.read(field.declared.default, replace(context, name=name))
                fallback[name] = self._defaults[key]
        rows: list[Row] = []
        for entry in (*value, *self._drawn_walls(numbers, context)):
            if isinstance(entry, Drawing) and entry.walls and "walls" not in numbers:
                raise RuleError(f"{context.name} is drawn with walls, and this rule has none. Rub them out.")
            for cells in [entry] if isinstance(entry, dict) else entry.cells():
                row = object.__new__(self.row)
                vars(row).update(fallback | cells, index=len(rows))
                where = vars(row).setdefault("_where", f"{context.name}, row {len(rows) + 1}")
                if missing := [name for name in self.columns if name not in vars(row)]:
                    raise RuleError(f"{where} has no {listed(missing, 'or')}. Fill it in.")
                row._settle()
                rows.append(row)
        return rows


def _is_one_entry(value: Mapping[str, Any]) -> bool:
    return not any(hasattr(cell, "__len__") and not isinstance(cell, str) for cell in value.values())


_SIMPLE: dict[Any, Kind] = {
    bool: kinds.FlagKind(),
    int: kinds.WholeKind(),
    float: kinds.DecimalKind(),
    str: kinds.TextKind(),
    Fraction: kinds.ChanceKind(),
    Check: CheckKind(),
    Roll: kinds.RollKind(),
    Chart: ChartKind(),
    Deck: DeckKind(),
}
_UNIONS: dict[frozenset[Any], Kind] = {
    frozenset({int, bool}): kinds.HowManyKind(),
    frozenset({int, Roll}): WholeOrRollKind(),
    frozenset({kinds.Length, Roll}): LengthOrRollKind(),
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
        return kinds.OptionalKind(of) if of and NoneType in parts and not isinstance(of, LinkKind) else of
    if isinstance(hint, type) and issubclass(hint, Row):
        return LinkKind(hint.__name__, is_list=False)
    if origin is Table:
        results = [band.result for band in default.bands] if isinstance(default, Table) else [0]
        of = kind_of(parts[0] if parts else _widest(results))
        return of and kinds.TableKind(of, default if isinstance(default, Table) else None)
    if origin is RangeBands:
        of = kind_of(parts[0] if parts else int)
        return of and kinds.RangeBandsKind(of)
    if origin is list:
        items = list(default) if hasattr(default, "__iter__") else []
        item = parts[0] if parts else _widest(items)
        if isinstance(item, type) and issubclass(item, Row):
            return RowsKind(item)
        if isinstance(item, str):  # list["Unit"], inside the class Unit
            return LinkKind(item, is_list=True)
        of = kind_of(item, items[0] if items and not parts else Missing)
        return of and kinds.ListKind(of)
    if isinstance(hint, type) and issubclass(hint, Choice):
        return kinds.ChoiceKind(hint)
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
    found = dict(cls._layouts)
    for name in sorted(extras.keys() - found.keys() - {"_frozen"}):
        if kind := _SIMPLE.get(type(extras[name])) or kind_of(None, extras[name]):
            found[name] = kind.layout
    return Record(cls.__name__, tuple((name, layout) for name, layout in found.items() if layout))
