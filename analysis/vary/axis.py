"""The values that one number takes in a sweep, read from a list or from text such as 2..8 or 1..3:0.5."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from os import PathLike
from pathlib import PurePath
from typing import Any

from blastodds.analysis.results.wording import meaning
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import record, values
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.kinds.base import Context
from blastodds.kernels.model.kinds.rolled import RolledChance
from blastodds.kernels.model.number import FROM_FILES, QUANTITIES
from blastodds.kernels.rule import Rule

Key = int | float | bool | str | None
_SPAN = re.compile(r"(.*?[^ .-]) ?(?:\.\.\.?|…| to |(?<![eE])-) ?(.+?)(?: ?(?::| by | step ) ?(.+))?")
# In "d20 - 1 >= 10" the dash is a minus sign. It can only mark a range if there is a check on each side of it.
_SUBTRACTS = re.compile(r"(?!.*[<>=≤≥].*-.*[<>=≤≥]|.*(?:\.\.|…| to )).*[dw]\d.*-")


class Axis:
    """A number of a rule, and the values to try. Each is known by a plain key: itself, or else a label.

    `low` and `high` are its limits and `now` its present value, where it has them. A search may add multiples of the
    `grain` between its values, and double the range at an open end as often as there are `doublings` left.
    """

    grain = Fraction(0)
    doublings = 0
    is_ours = False  # whether we chose its values, which the rule's writer may never have had in mind

    def __init__(self, rule: Rule, name: str) -> None:
        self.rule, self.name, self.unit, self.keys = rule, name, rule.unit, list[Key]()
        self._given, self._taken = dict[Key, Any](), set[Key]()
        self.as_read = dict[Key, Any]()  # each value as JSON holds it, whatever has since become of its file
        self._checks = dict[Key, str]()  # chances that were typed as rolls, such as "4+"
        number = rule.variant.numbers.found(name, rule.name)
        self._kind, self.kind, self.choices = number.declaration.kind, number.kind, number.choices
        self.low: float | None = 0 if number.kind == "chance" and number.low is None else number.low
        self.high: float | None = 1 if number.kind == "chance" and number.high is None else number.high
        self.now: Any = self._key(number.parsed) if number.parsed is not Missing else None

    @property
    def is_quantity(self) -> bool:
        return self.kind in QUANTITIES

    @property
    def is_ordered(self) -> bool:
        return all(type(key) in (int, float) for key in self.keys)

    def _read(self, value: Any) -> Any:
        with values.reading(self.name, value):
            return self._kind.read(value, Context(self.name, self.unit))

    def _key(self, read: Any) -> Key:
        if self.kind == "chance" and isinstance(read, Fraction):
            if isinstance(read, RolledChance):
                self._checks[float(read)] = read.typed
            return float(read)
        plain = self._kind.plain(read)
        return plain if isinstance(plain, Key) and self.kind != "map" else self._kind.show(read, self.unit)

    def add(self, value: Any, label: str | None = None) -> None:
        if (key := self.know(value, label)) not in self._taken:
            self._taken.add(key)
            self.keys.append(key)

    def know(self, value: Any, label: str | None = None) -> Key:
        """A key for a value. One that cannot be read is refused; whether the rule allows it is found out later."""
        read = self._read(value)
        is_file = label is None and self.kind in FROM_FILES and _is_file(value)
        if is_file:
            label = record.own_name(value)
        elif label is None and self.kind == "text" and record.without_folder(read) != read:
            label = record.own_name(read)
        key = first = self._key(read) if label is None else label
        copies, plain = 1, self._kind.plain(read)
        while key in self._given and (self.as_read[key] != plain or (is_file and str(self._given[key]) != str(value))):
            key = f"{first} ({(copies := copies + 1)})"
        self._given.setdefault(key, value)
        self.as_read.setdefault(key, plain)
        return key

    def take(self, given: Any) -> "Axis":
        """Take values as a list, a range, text, one value alone, or a dict of values by label."""
        if isinstance(given, Mapping) and not Formation.described(given):
            for label, value in given.items():
                self.add(value, str(label))
        else:
            several = isinstance(given, Iterable) and not isinstance(given, Mapping)
            items = self._typed(given) if isinstance(given, str) else given if several else [given]
            items = sorted(items, key=str) if isinstance(items, set | frozenset) else items
            for count, value in enumerate(islice(items, limits.SWEEP_CELLS + 1), 1):
                if count > limits.SWEEP_CELLS:
                    raise RuleError(f"{self.name} has over {limits.SWEEP_CELLS:,} values, the limit of a sweep.")
                self.add(value)
        if not self.keys:
            raise RuleError(f"The range of {self.name} is {shown(given)}, which is empty. Give at least one value.")
        return self

    def _typed(self, text: str) -> Iterable[Any]:
        for part in [text] if "\n" in text else filter(None, map(str.strip, values.split_list(text))):
            if not (span := self.span(part)):
                yield part
                continue
            unit = "1" + _unit(values.tidy(part))  # one of the unit that the range ends in
            is_on_ground = isinstance(self._read(unit), values.GroundLength)
            for one in self._stepped(*span, self.amount(unit)):
                yield values.GroundLength.of(float(one), part) if is_on_ground else one

    def span(self, text: Any) -> tuple[Fraction, Fraction, Fraction | None] | None:
        """The ends of text such as "2..8" or "25..50mm:5", and its step if it has one. None if it is not a range."""
        can_be = isinstance(text, str) and len(text) < 200 and (self.is_quantity or self.kind == "directions")
        if not can_be or len(values.split_list(text)) > 1 or not (found := _SPAN.fullmatch(values.tidy(text))):
            return None
        if _SUBTRACTS.match(found[0]):
            return None
        parts = [part for part in found.groups() if part]
        units = [_unit(part) for part in parts]
        shared = units[1] or units[0]  # a unit that is written once is meant for all
        low, high, *step = (
            self.amount(part + ("" if unit else shared)) for part, unit in zip(parts, units, strict=True)
        )
        if high < low:
            raise RuleError(f"The range of {self.name} is {shown(text)}, which is empty. Put the lower end first.")
        if step and step[0] <= 0:
            raise RuleError(f"The range of {self.name} is {shown(text)}. Its step must be above 0.")
        return low, high, step[0] if step else None

    def amount(self, value: Any) -> Fraction:
        """A value as an exact quantity, in the game's unit."""
        if not isinstance(read := self._read(value), int | float | Fraction):
            raise RuleError(f"A range of {self.name} cannot end at {shown(value)}. Give it a number at each end.")
        return values.simplest(read) if isinstance(read, float) else Fraction(read)

    def _stepped(self, low: Fraction, high: Fraction, step: Fraction | None, unit: Fraction) -> Iterable[Fraction]:
        """With no step it goes by ones, where that fits the range, and otherwise in about ten round steps."""
        if step is None and (self.kind == "chance" or unit != 1 or (high - low).denominator != 1):
            return [value * unit for value in round_values(low / unit, high / unit, 10)]
        count = (high - low) // (step or 1) + 1
        limits.at_most(f"The number of values of {self.name}", count, limits.SWEEP_CELLS)
        return (low + place * (step or 1) for place in range(count))

    def key_of(self, value: Any) -> Key:
        """The key of a value that was taken, however it is written."""
        if isinstance(value, str) and value in self._given:
            return value
        if isinstance(value, str | PathLike) and (self.kind == "text" or _is_file(value)):
            parts = PurePath(value).parts  # a study's files are found from its folder, so only their ends are typed
            paths = {key: PurePath(one).parts for key, one in self._given.items() if isinstance(one, str | PathLike)}
            if keys := [key for key, path in paths.items() if path[-len(parts) :] == parts]:
                return min(keys, key=lambda key: len(paths[key]))
        key = self._key(self._read(value))
        if key not in self._given:
            raise RuleError(f"{self.name} is {shown(value)}, which was not swept. The sweep has {self.words}.")
        return key

    def sort(self) -> "Axis":
        if self.is_ordered:
            self.keys.sort(key=lambda key: key or 0)
        return self

    def sort_for_slider(self) -> None:
        """A quantity from low to high, whatever its values are called. "none" comes first."""
        if self.is_quantity:
            sizes = {key: self._key(self._read(self.value(key))) for key in self.keys}
            self.keys.sort(key=lambda key: size if isinstance(size := sizes[key], int | float) else -math.inf)

    def change(self, key: Key) -> float:
        """How far this is from the present value: 0 for none, and 1 for the whole range. With no value, from 0."""
        if not self.is_ordered or type(self.now or 0) not in (int, float):
            return float(key != self.now)
        first, last, here = (float(number or 0) for number in (self.keys[0], self.keys[-1], key))
        return float(abs(here - (self.now or 0))) / (abs(last - first) or 1)

    @property
    def called(self) -> str:
        """The number's name, as a reader is told it."""
        return meaning.label(self.rule, self.name)

    @property
    def words(self) -> str:
        """All the values, as in "skill from 2 to 6"."""
        if self.is_ordered and len(self.keys) > 2:
            return f"{self.called} from {self.spoken(self.keys[0])} to {self.spoken(self.keys[-1])}"
        return self.set_to(*self.keys)

    def set_to(self, *keys: Key) -> str:
        """As in "skill at 4 or 5"."""
        return f"{self.called} {'at' if self.is_quantity else 'set to'} {listed(map(self.spoken, keys), 'or')}"

    def value(self, key: Key) -> Any:
        """What `using` takes for this key."""
        return self._given[key]

    def setting(self, key: Key) -> dict[str, Any]:
        """The keywords that `using` takes for this key."""
        return {self.name: self.value(key)}

    @property
    def varied(self) -> list[str]:
        """The rule's numbers that every key sets."""
        return [self.name]

    @property
    def ever_set(self) -> list[str]:
        """Those that any key sets."""
        return list(dict.fromkeys(name for key in self.keys for name in self.setting(key)))

    def label(self, key: Key) -> str:
        """A value in words, with its unit."""
        if isinstance(key, str) or key is None:
            return "none" if key is None else record.without_folder(key)
        if self.kind != "chance":
            return self._kind.show(key, self.unit)
        return self._checks.get(key) or f"{100 * key:.4g}%"

    def spoken(self, key: Key) -> str:
        """Its label as a sentence has it: "throw back" for the choice throw_back."""
        return self.label(key).replace("_", " ") if self.kind == "choice" else self.label(key)

    def clause(self, key: Key) -> str:
        """The rule's own words for this value of a choice or a flag, if it has any: "friends throw it back"."""
        is_option = self.kind in ("choice", "flag")
        return meaning.declared_clause(self.rule, self.name, key, self.spoken(key)) if is_option else ""


def setting_of(axes: Iterable[Axis], keys: Iterable[Key]) -> dict[str, Any]:
    """The keywords that `using` takes for one key of each axis."""
    return {name: value for axis, key in zip(axes, keys, strict=True) for name, value in axis.setting(key).items()}


def _unit(text: str) -> str:
    return re.sub(r"^.*[\d.]", "", text)


def _is_file(value: Any) -> bool:
    from blastodds.kernels.inputs.tables.sources import names_file

    return isinstance(value, str | PathLike) and bool(names_file(value))


def round_step(span: Fraction, steps: int, whole: bool = False) -> Fraction:
    """The least of 1, 2, 2.5 or 5 times a power of ten that crosses the span in so many steps."""
    power = Fraction(10) ** math.floor(math.log10(span / steps))
    sizes = (power * size for size in (1, 2, Fraction(5, 2), 5, 10))
    step = next(size for size in sizes if size * steps >= span and not (whole and size == Fraction(5, 2)))
    return max(step, Fraction(1)) if whole else step


def round_values(low: Fraction, high: Fraction, steps: int, whole: bool = False) -> list[Fraction]:
    """Both ends, and round values between them, in about so many steps."""
    if low == high:
        return [low]
    step = round_step(high - low, steps, whole)
    return [low, *(step * place for place in range(low // step + 1, math.ceil(high / step))), high]
