"""The weapons with their points, and the targets with their weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, product
from typing import Any

from blastodds.analysis.questions.armoury.costs import read_costs
from blastodds.analysis.questions.typed import inline
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.rounding import as_number
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import (
    Bundles,
    bundles_of,
    named_in_rolls,
    refuse_overlap,
    sheet_of,
    unread,
    with_own_numbers,
)
from blastodds.analysis.vary.perturb import changed
from blastodds.kernels.errors import RuleError, listed, refuse_unknown, shown, suggestion
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.headings import COSTS
from blastodds.kernels.inputs.tables.keys import DICE
from blastodds.kernels.inputs.tables.reader import Sheet
from blastodds.kernels.inputs.tables.sources import Named, grids, titled
from blastodds.kernels.rule import Rule
from blastodds.kernels.shell import command_line

WEIGHT = "weight"
ONLY_TARGET = "The target"

Told = Mapping[str, str | None]  # the user's word on some headings: the column that each is, or None to leave it out


@dataclass(frozen=True)
class Lists:
    """`cost` is the heading of the weapons' points. The `weights` are as typed, and need not add up to 1."""

    weapons: Bundles
    targets: Bundles
    cost: str
    points: dict[Key, Fraction]
    weights: dict[Key, Fraction]

    @property
    def files(self) -> dict[str, str]:
        sheets = (one.sheet for one in (self.weapons, self.targets) if one.sheet)
        return {path: digest for sheet in sheets for path, digest in sheet.files.items()}

    @property
    def rule(self) -> Rule:
        """The rule, with any numbers of the user's own that the sheets' rolls name."""
        return self.weapons.rule

    @property
    def columns(self) -> list[str]:
        """The numbers that any row sets."""
        return [*self.weapons.ever_set, *self.targets.ever_set]

    @property
    def remarks(self) -> list[str]:
        found = [remark for one in (self.weapons, self.targets) if one.sheet for remark in one.sheet.remarks]
        full = *self.weapons.varied, *self.targets.varied
        declared = self.rule.variant.cls._fields
        if gaps := [name for name in self.columns if name in declared and name not in full]:
            found.append(f"Where a cell is empty, {listed(meaning.clause(self.rule, name) for name in gaps)}.")
        return found

    @property
    def uneven_weights(self) -> dict[Key, Fraction]:
        """None at all, if every target counts the same."""
        return self.weights if len(set(self.weights.values())) > 1 else {}

    def written(self, *, typed: bool = False) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The two tables as a study can hold them. With `typed`, a cell such as "25mm" or "4+" stays as it was."""

        def rows(sheet: Bundles, heading: str, amounts: Mapping[Key, Fraction]) -> list[dict[str, Any]]:
            own = {key: {heading: as_number(amount)} for key, amount in amounts.items()}
            return [{"name": key, **own.get(key, {}), **sheet.written(key, typed=typed)} for key in sheet.keys]

        return rows(self.weapons, self.cost, self.points), rows(self.targets, WEIGHT, self.uneven_weights)


def read_lists(rule: Rule, weapons: Any, targets: Any, cost: str | None, columns: Any, target_columns: Any) -> Lists:
    if cost is not None and not (isinstance(cost, str) and cost.strip()):
        raise RuleError(f'cost is {shown(cost)}. Give the heading of the column that has the points, such as "points".')
    sources, told = _two_sheets(weapons, targets), (_told("columns", columns), _told("target_columns", target_columns))
    lists = _read(rule, *sources, cost, *told)
    sides = enumerate([lists.weapons, lists.targets])
    own = {(side, key): named_in_rolls(rule, one.setting(key)) for side, one in sides for key in one.keys}
    if any(own.values()):  # read again, with the columns that rolls name
        lists = _read(with_own_numbers(rule, chain(*own.values())), *sources, cost, *told)
    for (side, key), names in own.items():
        one, other = (lists.weapons, lists.targets)[:: -1 if side else 1]
        for name in (name for name in names if name not in one.setting(key) and name not in other.varied):
            raise RuleError(
                f"{one.place(key)}: a roll names {shown(name)}, which has no value. Give it one in this row, or in "
                f"every row of the {other.name}s."
            )
    _refuse_unread(lists, lists.weapons, "columns", told[0], lists.cost)
    _refuse_unread(lists, lists.targets, "target_columns", told[1], WEIGHT)
    return lists


def _told(option: str, given: Any) -> Told:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(name is None or isinstance(name, str) for name in given.values()):
        raise RuleError(
            f'{option} is {shown(given)}. Give each heading its number, as in {{"Hurt": "damage", "AP": ""}}.'
        )
    return {str(heading): (name or "").strip() or None for heading, name in given.items()}


def _refuse_unread(lists: Lists, rows: Bundles, option: str, told: Told, own: str) -> None:
    """Figures that differ between rows must bear on the verdict, unless the user has said that they do not."""
    if not (sheet := rows.sheet):
        return
    known = ["name", own, *lists.rule.variant.numbers.names()]
    refuse_unknown(f"{option}: {lists.rule.name} has no number", *filter(None, told.values()), among=known)
    for heading, name in told.items():
        if name is not None and not reader.Columns([], told={heading: name}).is_told(sheet.columns.get(name)):
            advice = suggestion(heading, [*sheet.spare, *sheet.columns.values()])
            raise RuleError(f"{option}: {sheet.name} has no column {shown(heading)}. {advice}")
    columns = reader.Columns(known, told=told)
    first, *rest = map(rows.written, rows.keys)
    differing = [name for name in sheet.columns if any(row.get(name) != first.get(name) for row in rest)]
    unsure = [name for name in differing if not columns.is_told(sheet.columns[name])]
    guessed = [name for name in unsure if not columns.named(sheet.columns[name])]
    idle = _idle(lists, guessed if sheet.is_settled else unsure)
    idle |= {name for name in guessed if _counts_dice(sheet, name)}
    headings = [heading for heading in sheet.unread_figures if not columns.is_told(heading)]
    headings += [sheet.columns[name] for name in unsure if name in idle]
    if headings:
        line = {heading: name or "" for heading, name in told.items()} | dict.fromkeys(headings, "")
        typed = json.dumps(line, ensure_ascii=False)
        flag = command_line(f"--{option.replace('_', '-')}", *(f"{heading}={name}" for heading, name in line.items()))
        cure = "To use a column, give it the name of one of the rule's numbers there."
        if read := [name for name in unsure if name in idle and not _counts_dice(sheet, name)]:
            cure += f" If it is rightly read as {listed(read, 'or')}, also set whatever that number acts on."
        raise RuleError(
            f"{unread(lists.rule, sheet, headings)} To leave them out, add one of these lines. {cure}\n"
            f"  In Python:    {option}={typed}\n  In a command: {flag}\n  In a study:   {option} = {inline(line)}"
        )


def _idle(lists: Lists, names: list[str]) -> set[str]:
    """Those of these numbers that cannot matter in any pairing."""
    idle, is_allowed = set(names), False
    for weapon, target in product(lists.weapons.keys, lists.targets.keys):
        if idle and (rule := changed(lists.rule, **lists.weapons.setting(weapon), **lists.targets.setting(target))):
            idle, is_allowed = idle & rule.unused, True
    return idle if is_allowed else set()


def _counts_dice(sheet: Sheet, name: str) -> bool:
    """A 3 under "Damage dice" is likelier three dice than three damage."""
    has_dice = any(DICE.search(str(line.cells.get(name))) for line in sheet.lines)
    return "dice" in values.tidy(sheet.columns[name]) and not has_dice


def _read(rule: Rule, weapons: Any, targets: Any, cost: str | None, told: Told, told_of_targets: Told) -> Lists:
    known = rule.variant.numbers.names()
    costs = [next((name for name in known if name == values.tidy(cost)), cost.strip())] if cost else list(COSTS)
    sheet = sheet_of(rule, "weapon", weapons, costs=[name for name in costs if name not in known], told=told)
    if (column := next((name for name in costs if name in sheet.columns), None)) is None:
        raise RuleError(
            f"{sheet.where}: there is no column {shown(costs[0])}. Add each weapon's points, or give the heading "
            "that they have as the cost."
        )
    points, sheet = read_costs(_without_titles(sheet), column)
    arms = bundles_of(rule, "weapon", sheet)
    if targets is None:
        aims = Bundles(rule, "target", {ONLY_TARGET: {}})
    else:
        needed = [] if WEIGHT in known else [WEIGHT]
        aims = bundles_of(rule, "target", sheet_of(rule, "target", targets, needed=needed, told=told_of_targets))
    refuse_overlap([arms, aims])
    weights = _weights(aims) if aims.sheet and WEIGHT not in known else dict.fromkeys(aims.keys, Fraction(1))
    return Lists(arms, aims, column, dict(zip(arms.keys, points, strict=True)), weights)


def _without_titles(sheet: Sheet) -> Sheet:
    """A row of one cell over others, such as "Heavy weapons", is the title of a part of the list."""
    titles = {
        line.where: shown(line.cells["name"])
        for line in sheet.lines[:-1]
        if line.cells.keys() == {"name"} and all(cell is None for cell in line.spare.values())
    }
    if not titles or len(sheet.columns) + len(sheet.spare) < 3:
        return sheet
    note = f"In {sheet.name}, a row with only a name is taken for a title: {listed(titles.values())}."
    return replace(sheet, lines=[line for line in sheet.lines if line.where not in titles], notes=(*sheet.notes, note))


def _two_sheets(weapons: Any, targets: Any) -> tuple[Any, Any]:
    """One workbook may hold both. Of two sheets, it is enough that one is called Weapons or Targets."""
    if not reader.names_file(weapons):
        return weapons, targets
    book, path = Named.of(weapons), reader.path_of(weapons)
    is_same = reader.names_file(targets) and path == reader.path_of(targets) and not Named.of(targets).sheet
    if not (is_same or targets is None):
        return weapons, targets
    sheets = [grid for grid in grids(str(book._replace(sheet="")), "") if grid.sheet]
    first, second = titled(sheets, book.sheet or "weapons"), titled(sheets, "targets")
    if targets is None and not second:
        return weapons, None
    if not sheets:
        raise RuleError(f"{path.name} is both the weapons and the targets. Give each a sheet or a file.")
    if len(sheets) == 2 and not (book.sheet and not first) and bool(first) != bool(second):
        other = [grid for grid in sheets if grid not in first + second]
        first, second = first or other, second or other
    if not (first or book.sheet) or not second:
        raise RuleError(
            f"{path.name} has the sheets {listed(shown(grid.sheet) for grid in sheets)}. Call two of them Weapons and "
            f"Targets, or name each, as in {shown(f'{path.name}:{sheets[0].sheet}')}."
        )
    aims = book if targets is None else Named.of(targets)
    return str(book._replace(sheet=book.sheet or first[0].sheet)), str(aims._replace(sheet=second[0].sheet))


def _weights(targets: Bundles) -> dict[Key, Fraction]:
    """An empty cell is 1, unless the others are shares of a whole, among which that would be a guess."""
    assert targets.sheet
    advice, given = "Give how much this target counts: 0 or more, such as 2 or 25%.", {}
    for key, line in zip(targets.keys, targets.sheet.lines, strict=True):
        if WEIGHT in line.cells:
            weight = values.number_that(lambda one: one >= 0, f"{line.where}: {WEIGHT}", line.cells[WEIGHT], advice)
            given[key] = values.simplest(weight)
    for key in targets.keys:
        if key not in given and 0 < max(given.values(), default=1) < 1:
            raise RuleError(f"{targets.place(key)}: {WEIGHT} is empty. {advice}")
    weights = {key: given.get(key, Fraction(1)) for key in targets.keys}
    if not any(weights.values()):
        raise RuleError(f"{targets.sheet.where}: every {WEIGHT} is 0. Give at least one target a weight above 0.")
    return weights
