"""What one trial remembers from step to step."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args, get_origin

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.inputs import values
from blastodds.kernels.model.kinds.simple import ChoiceKind, LengthKind
from blastodds.kernels.model.numbers import annotations, kind_of

_TYPES: dict[str, Any] = {"int": int, "float": float, "bool": bool}


@dataclass(frozen=True)
class Slot:
    """One field of a state. An outcome's values are tallied as whole multiples of its resolution."""

    default: Any = 0
    note: str = ""
    resolution: Fraction | None = None
    hidden: bool = False
    per: str | None = None
    name: str = ""
    type: Literal["int", "float", "bool"] = "int"
    is_length: bool = False
    words: tuple[tuple[int, str], ...] = ()
    members: Mapping[int, int] | None = field(default=None, compare=False, repr=False)  # of a Choice, by value

    @property
    def is_outcome(self) -> bool:
        return not self.hidden and self.per is None and (self.type != "float" or self.resolution is not None)

    def code(self, value: float) -> int:
        """The whole number under which a value is tallied."""
        scaled = value if self.resolution is None else value * float(1 / self.resolution)
        if not abs(scaled) <= limits.WHOLE:
            raise RuleError(f'The outcome "{self.name}" has grown past the limit of {limits.WHOLE:,}.')
        return round(scaled)

    def value(self, code: int) -> int | Fraction:
        exact = code if self.resolution is None else code * self.resolution
        return int(exact) if exact.denominator == 1 else exact

    def checked(self, value: Any) -> Any:
        """The value as this field stores it, or an error where a kernel would have to change it."""
        if type(value) is _TYPES[self.type] and -limits.WHOLE <= value <= limits.WHOLE:
            return self.members.get(value, value) if self.members else value
        if isinstance(value, int) and self.members and self.members.get(value) is value:
            return value
        if self.type == "float":
            if isinstance(value, Real):
                return float(value)
        elif type(value) is int or isinstance(value, Integral) or values.is_flag(value):
            if self.type == "int":
                if -(2**63) <= int(value) < 2**63:
                    return self.members.get(int(value), int(value)) if self.members else int(value)
                raise RuleError(f'"{self.name}" has grown past what a 64-bit whole number holds')
            if value in (0, 1):
                return bool(value)
        if self.name == "result" and not isinstance(value, Real):
            advice = "Return one on every path" if value is None else "For words or several outcomes, use a bo.State"
            raise RuleError(f"the result is {shown(value)}, and must be one number, or True or False. {advice}")
        raise RuleError(refusal(self.name, self.type, shown(value)))


def refusal(name: str, holds: str, value: str) -> str:
    advice = {
        "int": "whole numbers. Round it with // or int(), or make the field a float",
        "bool": "True or False. Store a comparison, or make the field an int",
        "float": "numbers",
    }
    if name == "result":
        advice["int"] = "whole numbers. Round it with // or int(), or write @bo.rule(resolution=0.1)"
    return f'{value} cannot be stored in "{name}", which holds {advice[holds]}'


def written_by_test(name: str) -> str:
    return f'a test cannot change the state, and this one sets "{name}". Set it in a step, and only read it in the test'


def outcome(default: Any = 0, note: str = "", *, resolution: float | Fraction | None = None) -> Any:
    """An outcome with a note. A float is an outcome only with a `resolution`, to which it is rounded at the end.

    Args:
        default: Its value as a trial starts.
        note: What it means, for tables and reports.
        resolution: For a float, the step to which it is rounded.

    Returns:
        A field of a `State`.

    Example:
        >>> class Shot(bo.State):
        ...     miss: float = bo.outcome(0, "Inches off target", resolution=0.5)
        >>> def drift(dice, n, s):
        ...     s.miss = dice.d(6) / 2
        >>> print(bo.odds(bo.Rule(bo.Numbers, Shot, drift)).mean("miss").fraction)
        7/4
    """
    with values.reading("resolution", resolution):
        step = None if resolution is None else values.fraction(resolution)
        if step is not None and step <= 0:
            raise values.Unreadable("It must be above 0.")
    return Slot(default, note, step)


def scratch(default: Any = 0) -> Any:
    """A field that later steps read, but that is no outcome.

    Args:
        default: Its value as a trial starts.

    Returns:
        A field of a `State`.

    Example:
        >>> class Attack(bo.State):
        ...     hit: bool = bo.scratch(False)
        ...     wounds: int = 0
        >>> def aim(dice, n, s):
        ...     s.hit = dice.d(6) >= 4
        >>> def wound(dice, n, s):
        ...     s.wounds = dice.d(3) if s.hit else 0
        >>> list(bo.Rule(bo.Numbers, Attack, aim, wound).outcomes)
        ['wounds']
    """
    return Slot(default, hidden=True)


def per(table: str, default: Any = 0) -> Any:
    """A value for each row of a table (or each of a count), as `figure.down` or `s.down[figure.index]`.

    In a `State`, annotate it as a list. It may stand in the table's `Row` instead, as `down: bool`, where a type
    checker sees it. If the rows have a column of the same name, `figure.down` is that column.

    Args:
        table: The name of the number that is the table, or the count.
        default: Each value as a trial starts.

    Returns:
        A field of the state. It is no outcome.

    Example:
        >>> class Squad(bo.Numbers):
        ...     models: int = 2
        >>> class Losses(bo.State):
        ...     down: list[bool] = bo.per("models", False)
        ...     lost: int = 0
        >>> def shoot(dice, n, s):
        ...     s.down[dice.d(n.models) - 1] = True
        ...     s.lost = sum(s.down)
        >>> print(bo.odds(bo.Rule(Squad, Losses, bo.repeat(shoot, times=2))).mean("lost").fraction)
        3/2
    """
    return Slot(default, per=table)


class PerRow(list[Any]):
    """The values of a `per` field, checked as they are stored."""

    slot: Slot

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, self.slot.checked(value))

    def _resized(self, *_: Any) -> Any:
        raise RuleError(f'"{self.slot.name}" has one value for each row, so none can be added or taken away')

    append = extend = insert = pop = remove = clear = __delitem__ = __iadd__ = __imul__ = _resized


def per_row(slot: Slot, cells: Any) -> PerRow:
    row = PerRow(cells)
    row.slot = slot
    return row


class State:
    """A trial's state: annotated fields with starting values. Its int, bool and Choice fields are the outcomes.

    Example:
        >>> class Volley(bo.State):
        ...     hits: int = 0
        >>> def shoot(dice, n, s):
        ...     s.hits += dice.successes(6, 6, 5)
        >>> print(bo.odds(bo.Rule(bo.Numbers, Volley, shoot)).mean("hits").fraction)
        2
    """

    _slots: ClassVar[dict[str, Slot]] = {}

    def __init_subclass__(cls) -> None:
        hints = annotations(cls)
        cls._slots = {name: slot for base in cls.__mro__[:0:-1] for name, slot in vars(base).get("_slots", {}).items()}
        plain = [name for name, value in vars(cls).items() if isinstance(value, Slot | Real) and name[:2] != "__"]
        for name in dict.fromkeys([*hints, *plain]):
            given = vars(cls).get(name, 0)
            cls._slots[name] = _slot(name, hints.get(name), given if isinstance(given, Slot) else Slot(given))
            if name in vars(cls):
                delattr(cls, name)

    if not TYPE_CHECKING:  # so that a type checker still catches a misspelt field

        def __getattr__(self, name):
            raise AttributeError(f'the state has no field "{name}". {suggestion(name, self._slots)}')

        def __setattr__(self, name, value):
            slot = self._slots.get(name) or self.__getattr__(name)
            if slot.per:
                raise RuleError(f'"{name}" has a value for each row: set one at a time, as in s.{name}[row.index]')
            self.__dict__[name] = slot.checked(value)


def with_fields(state: type[State], fields: Mapping[str, tuple[Any, Any]]) -> type[State]:
    """The state with any of these that it lacks, each given as an annotation and a starting value."""
    if not (new := [name for name in fields if name not in state._slots]):
        return state
    hints, starts = ({name: fields[name][part] for name in new} for part in (0, 1))
    return type(state.__name__, (state,), {"__annotations__": hints, **starts})


def _slot(name: str, hint: Any, slot: Slot) -> Slot:
    if slot.per and get_origin(hint) is list:
        hint = get_args(hint)[0]
    kind = kind_of(hint, slot.default)
    layout = kind and kind.layout
    if layout != "int" and layout != "float" and layout != "bool":
        raise RuleError(f'The state\'s "{name}" must be an int, float, bool or Choice, or a list of one made by per().')
    slot = replace(slot, name=name, type=layout, is_length=isinstance(kind, LengthKind))
    if isinstance(kind, ChoiceKind):
        members = {int(member): member for member in kind.members}
        slot = replace(slot, words=tuple((value, member.word) for value, member in members.items()), members=members)
    return replace(
        slot,
        default=slot.checked(slot.default),
        hidden=slot.hidden or name.startswith("_"),
        resolution=slot.resolution if layout == "float" else None,
    )
