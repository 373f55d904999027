"""An axis whose values are named bundles of numbers, such as the rows of a sheet of weapons."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.default_ranges import usual_values
from blastodds.analysis.vary.perturb import as_read
from blastodds.analysis.vary.sheets import Sheet, checked, read_sheet, settable, split_sheet
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.rule import Rule


class Bundles(Axis):
    """Each key is a name, and sets several numbers at once. `sheet` is the table that they came from, if any."""

    def __init__(self, rule: Rule, name: str, bundles: Mapping[str, Mapping[str, Any]], sheet: Sheet | None = None):
        self.rule, self.name, self.unit, self.sheet = rule, name, rule.unit, sheet
        self.kind, self.choices = "bundle", ()
        self.low = self.high = self.now = None
        self.keys, self._given = list[Key](bundles), dict[Key, Any](bundles.items())

    def setting(self, key: Key) -> dict[str, Any]:
        return dict(self._given[key])

    @property
    def varied(self) -> list[str]:
        return [name for name in self._given[self.keys[0]] if all(name in one for one in self._given.values())]

    def key_of(self, value: Any) -> Key:
        if str(value) not in self._given:
            raise RuleError(f"{self.name} is {shown(value)}, which was not swept. The sweep has {self.words}.")
        return str(value)

    def written(self, key: Key, *, typed: bool = False) -> dict[str, Any]:
        """A bundle as JSON and a study hold it, with any files written out. With `typed`, other text is kept."""
        given = self._given[key]
        cells = self.sheet.lines[self.keys.index(key)].cells if typed and self.sheet else {}
        kept = {
            name: cell for name in given if isinstance(cell := cells.get(name), str) and not reader.names_file(cell)
        }
        return {name: self._plain(name, value) for name, value in given.items()} | kept

    def _plain(self, name: str, value: Any) -> Any:
        if name in self.rule.numbers:
            return "none" if (read := as_read(self.rule, name, value).value) is None else read
        return values.length(value, self.unit) if name == "spacing" else values.tidy(value)

    def shown(self, key: Key) -> dict[str, str]:
        """Each of a bundle's values in words."""
        return {
            name: as_read(self.rule, name, value).text
            if name in self.rule.numbers
            else f"{plain:g} {self.unit}"
            if name == "spacing"
            else plain
            for (name, value), plain in zip(self._given[key].items(), self.written(key).values(), strict=True)
        }

    def place(self, key: Key) -> str:
        """Where the user wrote a bundle."""
        return self.sheet.lines[self.keys.index(key)].where if self.sheet else f"{self.name} {shown(key)}"


def read_bundles(
    rule: Rule, name: str, source: Any, *, needed: Sequence[str] = (), optional: Sequence[str] = ()
) -> Bundles:
    """From a table with a name in each row, or a dict of dicts by name. Other columns are as in `read_sheet`."""
    if _is_by_name(source):
        source = [{"name": label, **numbers} for label, numbers in source.items()]
    title = name if name.endswith("s") else f"{name}s"
    headings = name, "weapon", "target", "unit", "profile"
    sheet = read_sheet(source, title, ["name", *settable(rule), *needed], optional=optional, names=headings)
    if "name" not in sheet.columns:
        raise RuleError(f'{sheet.where}: there is no column "name". Add one, with a name for each row.')
    limits.at_most(f"The number of {title}", len(sheet.lines), limits.SWEEP_CELLS)
    bundles, places = {}, dict[str, str]()
    for line in sheet.lines:
        if "name" not in line.cells:
            raise RuleError(f"{line.where}: name is empty. Give every row a name.")
        label = " ".join(str(line.cells["name"]).split())
        if (first := places.get(label.casefold())) is not None:
            raise RuleError(
                f"{line.where}: name is {shown(label)}, as in {first.rpartition(', ')[2]}. Give each row its own name."
            )
        places[label.casefold()] = line.where
        bundles[label] = sheet.numbers(rule, line)
    return Bundles(rule, name, bundles, sheet)


def named_in_rolls(rule: Rule, numbers: Mapping[str, Any]) -> list[str]:
    """The user's own numbers that these values name, as "d6 + power" does, and that the rule does not have yet."""
    names = (
        name for number in numbers if number in rule.numbers for name in as_read(rule, number, numbers[number]).names
    )
    return [name for name in dict.fromkeys(names) if name not in settable(rule)]


def with_own_numbers(rule: Rule, names: Iterable[str]) -> Rule:
    """The rule with room for these numbers. Each is 0, so whoever calls this must see that a roll gets its real one."""
    own = {name: as_read(rule, name, 0) for name in names}
    return rule.with_parts(variant=Variant(rule.variant.cls, {**own, **rule.numbers})) if own else rule


def _is_by_name(given: Any) -> bool:
    return isinstance(given, Mapping) and bool(given) and all(isinstance(one, Mapping) for one in given.values())


def _are_bundles(given: Any) -> bool:
    if isinstance(given, str):
        return "\n" in given.strip() or reader.names_file(split_sheet(given)[0])
    if isinstance(given, list | tuple):
        return bool(given) and all(isinstance(one, Mapping) and not Formation.described(one) for one in given)
    return _is_by_name(given) or reader.names_file(given) or type(given).__name__ == "DataFrame"


def axes_of(rule: Rule, over: Mapping[str, Any]) -> list[Axis]:
    """An axis for each entry. One that is no number of the rule, and has a table for its values, is of bundles."""
    axes = [_axis(rule, name, given) for name, given in over.items()]
    refuse_overlap(axes)
    return axes


def _axis(rule: Rule, name: str, given: Any) -> Axis:
    if name in settable(rule) or not _are_bundles(given):
        axis = Axis(rule, name)
        return usual_values(rule, axis) if given is None else axis.take(given)
    if not _is_by_name(given):
        return read_bundles(rule, name, given)
    bundles, wider = {}, rule
    for label, numbers in given.items():
        try:
            wider = with_own_numbers(wider, named_in_rolls(rule, numbers))
            bundles[str(label)] = {number: checked(wider, number, value) for number, value in numbers.items()}
        except RuleError as error:
            raise RuleError(f"{name} {shown(label)}: {error}") from None
    return Bundles(wider, name, bundles)


def refuse_overlap(axes: Sequence[Axis]) -> None:
    """Two axes that set one number would leave it unclear which wins."""
    for one, other in combinations(axes, 2):
        if isinstance(one, Bundles) or isinstance(other, Bundles):
            ours, theirs = _setters(one), _setters(other)
            for name in (name for name in ours if name in theirs):
                places = listed([ours[name], theirs[name]])
                raise RuleError(f"{name} is set twice: by {places}. Keep it in only one of them.")


def _setters(axis: Axis) -> dict[str, str]:
    """Each number that the axis sets, with the first place that does."""
    if not isinstance(axis, Bundles):
        return {axis.name: "its own range"}
    firsts = {name: key for key in reversed(axis.keys) for name in axis.setting(key)}
    return {name: axis.place(key) for name, key in firsts.items()}
