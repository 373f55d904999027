"""An axis whose values are named bundles of numbers, such as the rows of a sheet of weapons."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from blastodds.analysis.vary.axis import Axis, Key
from blastodds.analysis.vary.default_ranges import usual_values
from blastodds.analysis.vary.sheets import checked, numbers_in, read_sheet
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, errors_in, listed, shown
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.headings import COSTS, STAT_LINES
from blastodds.kernels.inputs.tables.reader import Sheet
from blastodds.kernels.inputs.tables.spare_columns import the_columns
from blastodds.kernels.rule import Rule

_MODE = re.compile(r"\b(?:mode|profile|ammo|ammunition|shell|variant|setting)")

Over = str | Sequence[str] | Mapping[str, Any]  # numbers by name, or with their values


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
        kept = {
            name: cell
            for name, cell in given.items()
            if typed and isinstance(cell, str) and not reader.names_file(cell)
        }
        return {name: self._plain(name, value) for name, value in given.items()} | kept

    def _plain(self, name: str, value: Any) -> Any:
        return "none" if (read := self.rule.as_read(name, value).value) is None else read

    def shown(self, key: Key) -> dict[str, str]:
        """Each of a bundle's values in words."""
        return {name: self.rule.as_read(name, value).text for name, value in self._given[key].items()}

    def place(self, key: Key) -> str:
        """Where the user wrote a bundle."""
        return self.sheet.lines[self.keys.index(key)].where if self.sheet else f"{self.name} {shown(key)}"


def sheet_of(
    rule: Rule,
    name: str,
    source: Any,
    *,
    needed: Sequence[str] = (),
    costs: Sequence[str] = (),
    told: Mapping[str, str | None] = {},
) -> Sheet:
    """From a table with a name in each row, or a dict of dicts by name. Other columns are as in `read_sheet`.

    `costs` are a column of prices and its other headings. `told` is as for `Columns`.
    """
    if _is_by_name(source):
        source = [{"name": label, **numbers} for label, numbers in source.items()]
    title = name if name.endswith("s") else f"{name}s"
    usual = STAT_LINES["units" if title in ("targets", "units") else "weapons"]
    columns = reader.Columns(
        ["name", *rule.variant.numbers.names(), *needed, *costs[:1]],
        list(dict.fromkeys([title.removesuffix("s"), "weapon", "target", "unit", "item", "profile"])),
        {**usual, **dict.fromkeys(costs[:1], costs[1:])},
        told,
    )
    wholes = [number.name for number in rule.numbers.values() if number.kind in ("whole", "roll")]
    sheet = read_sheet(source, title, columns, optional=costs[:1], wholes=wholes)
    if "name" not in sheet.columns:
        raise RuleError(f'{sheet.where}: there is no column "name". Add one, with a name for each row.')
    limits.at_most(f"The number of {title}", len(sheet.lines), limits.SWEEP_CELLS)
    return _with_modes(sheet, costs[:1])


def _with_modes(sheet: Sheet, shared: Collection[str]) -> Sheet:
    """Rows of one name are told apart by a column of words, as "Tube (wide)" is from "Tube (narrow)".

    Beside a mode, an empty name or `shared` cell is that of the row above.
    """
    modes = [heading for heading in sheet.spare if _MODE.search(values.tidy(heading))]
    rows = [dict(line.cells) for line in sheet.lines]
    for at in range(1, len(rows)):
        above = rows[at - 1]
        is_same = "name" in above and rows[at].get("name", above["name"]) == above["name"]
        if is_same and any(sheet.lines[at].spare[heading] is not None for heading in modes):
            rows[at] = {name: above[name] for name in ("name", *shared) if name in above} | rows[at]
    names = [values.tidy(row.get("name", at)) for at, row in enumerate(rows)]
    counts = Counter(names)
    twins = [at for at, name in enumerate(names) if counts[name] > 1]
    for heading in [*modes, *(one for one in sheet.spare if one not in sheet.unread_figures)] if twins else ():
        cells = [line.spare[heading] for line in sheet.lines]
        if max(Counter((names[at], values.tidy(cells[at])) for at in twins).values()) == 1:
            for at in (at for at in twins if cells[at] is not None):
                rows[at]["name"] = f"{rows[at]['name']} ({cells[at]})"
            note = f"In {sheet.name}, rows of one name are told apart by {shown(heading)}, and each counts on its own."
            sheet = replace(sheet, spare=[one for one in sheet.spare if one != heading], notes=(*sheet.notes, note))
            break
    return replace(sheet, lines=[line._replace(cells=row) for line, row in zip(sheet.lines, rows, strict=True)])


def bundles_of(rule: Rule, name: str, sheet: Sheet) -> Bundles:
    bundles, places = {}, dict[str, str]()
    for line in sheet.lines:
        if "name" not in line.cells:
            raise RuleError(f"{line.where}: name is empty. Give every row a name.")
        label = " ".join(str(line.cells["name"]).split())
        if (first := places.get(label.casefold())) is not None:
            raise RuleError(
                f"{line.where}: name is {shown(label)}, as in {first}. "
                'Give each row its own name, or tell them apart in a column "Mode".'
            )
        places[label.casefold()] = line.where
        bundles[label] = numbers_in(sheet, line, rule)
    return Bundles(rule, name, bundles, sheet)


def unread(rule: Rule, sheet: Sheet, headings: Sequence[str]) -> str:
    """The cause of a refusal, for the caller to add its cure."""
    return (
        f"{sheet.where}: the figures in {the_columns(headings)} differ between rows, and {rule.name} would not use "
        "them, so the rows cannot be compared yet."
    )


def named_in_rolls(rule: Rule, numbers: Mapping[str, Any]) -> list[str]:
    """The user's own numbers that these values name, as "d6 + power" does, and that the rule does not have yet."""
    names = (
        name for number in numbers if number in rule.numbers for name in rule.as_read(number, numbers[number]).names
    )
    return [name for name in dict.fromkeys(names) if name not in rule.numbers]


def with_own_numbers(rule: Rule, names: Iterable[str]) -> Rule:
    """The rule with room for these numbers. Each is 0, so whoever calls this must see that a roll gets its real one."""
    own = {name: rule.as_read(name, 0) for name in names}
    return rule.with_numbers({**own, **rule.numbers}) if own else rule


def _is_by_name(given: Any) -> bool:
    return isinstance(given, Mapping) and bool(given) and all(isinstance(one, Mapping) for one in given.values())


def _are_bundles(given: Any) -> bool:
    if isinstance(given, str):
        return "\n" in given.strip() or reader.names_file(given)
    if isinstance(given, list | tuple):
        return bool(given) and all(isinstance(one, Mapping) and not Formation.described(one) for one in given)
    return _is_by_name(given) or reader.names_file(given) or type(given).__name__ == "DataFrame"


def named(over: Over, what: str) -> dict[str, Any]:
    """Each number's values as given, or None where only its name is."""
    over = [over] if isinstance(over, str) else over
    if isinstance(over, Sequence) and all(isinstance(name, str) for name in over):
        over = dict.fromkeys(over)
    if not isinstance(over, Mapping) or not over:
        raise RuleError(f'{what} is {shown(over)}. Name the numbers with their values, as in {{"skill": range(2, 9)}}.')
    return dict(over)


def axes_of(rule: Rule, over: Mapping[str, Any]) -> list[Axis]:
    """An axis for each entry. One that is no number of the rule, and has a table for its values, is of bundles."""
    axes = [_axis(rule, name, given) for name, given in rule.variant.numbers.flattened(over).items()]
    refuse_overlap(axes)
    return axes


def _axis(rule: Rule, name: str, given: Any) -> Axis:
    if name in rule.numbers or not _are_bundles(given):
        axis = Axis(rule, name)
        return usual_values(rule, axis) if given is None else axis.take(given)
    if not _is_by_name(given):
        sheet = sheet_of(rule, name, given)
        prices = reader.Columns([*COSTS, "weight"])  # so that an armoury's sheets serve
        if headings := [heading for heading in sheet.unread_figures if not prices.named(heading)]:
            cure = f"Head a column with the name of one of its numbers, or call it {shown(f'my {headings[0]}')}"
            raise RuleError(f"{unread(rule, sheet, headings)} {cure} to leave it out.")
        return bundles_of(rule, name, sheet)
    bundles, wider = {}, rule
    for label, numbers in given.items():
        with errors_in(f"{name} {shown(label)}"):
            wider = with_own_numbers(wider, named_in_rolls(rule, numbers))
            bundles[str(label)] = {number: checked(wider, number, value) for number, value in numbers.items()}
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
