"""The weapons with their points, and the targets with their weights."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

from blastodds.analysis.results.run import number_or_percentage
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Bundles, named_in_rolls, read_bundles, refuse_overlap, with_own_numbers
from blastodds.analysis.vary.sheets import as_cell, settable, split_sheet, titled, titles
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.rule import Rule

WEIGHT = "weight"
ONLY_TARGET = "The target"
_COSTS = ("points", "cost", "pts", "price")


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
        return list(
            dict.fromkeys(n for one in (self.weapons, self.targets) for key in one.keys for n in one.setting(key))
        )

    @property
    def remarks(self) -> list[str]:
        found = [remark for one in (self.weapons, self.targets) if one.sheet for remark in one.sheet.remarks]
        full = *self.weapons.varied, *self.targets.varied
        declared = self.rule.variant.cls._fields
        if gaps := [name for name in self.columns if name in declared and name not in full]:
            found.append(f"Where a cell is empty, {listed(meaning.clause(self.rule, name) for name in gaps)}.")
        return found

    def as_typed(self) -> list[list[dict[str, Any]]]:
        """The two tables with plain cells, as a spreadsheet can hold them."""
        return [
            [{name: as_cell(value) for name, value in row.items()} for row in rows] for rows in self.written(typed=True)
        ]

    def written(self, *, typed: bool = False) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The two tables as a study can hold them. With `typed`, a cell such as "25mm" or "4+" stays as it was."""
        weighted = len(set(self.weights.values())) > 1
        weapons = [
            {"name": key, self.cost: plain_number(self.points[key]), **self.weapons.written(key, typed=typed)}
            for key in self.points
        ]
        targets = [
            {
                "name": key,
                **({WEIGHT: plain_number(weight)} if weighted else {}),
                **self.targets.written(key, typed=typed),
            }
            for key, weight in self.weights.items()
        ]
        return weapons, targets


def plain_number(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


def read_lists(rule: Rule, weapons: Any, targets: Any, cost: str | None) -> Lists:
    if cost is not None and not (isinstance(cost, str) and cost.strip()):
        raise RuleError(f'cost is {shown(cost)}. Give the heading of the column that has the points, such as "points".')
    sources = _two_sheets(weapons, targets)
    lists = _read(rule, *sources, cost)
    sides = enumerate([lists.weapons, lists.targets])
    own = {(side, key): named_in_rolls(rule, one.setting(key)) for side, one in sides for key in one.keys}
    if not any(own.values()):
        return lists
    lists = _read(with_own_numbers(rule, chain(*own.values())), *sources, cost)  # with the columns that rolls name
    for (side, key), names in own.items():
        one, other = (lists.weapons, lists.targets)[:: -1 if side else 1]
        for name in (name for name in names if name not in one.setting(key) and name not in other.varied):
            raise RuleError(
                f"{one.place(key)}: a roll names {shown(name)}, which has no value. Give it one in this row, or in "
                f"every row of the {other.name}s."
            )
    return lists


def _read(rule: Rule, weapons: Any, targets: Any, cost: str | None) -> Lists:
    known = settable(rule)
    costs = [next((name for name in known if name == values.tidy(cost)), cost.strip())] if cost else list(_COSTS)
    spare = [name for name in costs if name not in known]
    arms = read_bundles(rule, "weapon", weapons, needed=spare if cost else (), optional=() if cost else spare)
    assert arms.sheet
    if (column := next((name for name in costs if name in arms.sheet.columns), None)) is None:
        raise RuleError(
            f"{arms.sheet.where}: there is no column {shown(costs[0])}. Add each weapon's points, or give the heading "
            "that they have as the cost."
        )
    points = {key: _points(line, column) for key, line in zip(arms.keys, arms.sheet.lines, strict=True)}
    if targets is None:
        aims = Bundles(rule, "target", {ONLY_TARGET: {}})
    else:
        aims = read_bundles(rule, "target", targets, needed=[] if WEIGHT in known else [WEIGHT])
    refuse_overlap([arms, aims])
    weighted = aims.sheet is not None and WEIGHT not in known
    return Lists(arms, aims, column, points, _weights(aims) if weighted else dict.fromkeys(aims.keys, Fraction(1)))


def _two_sheets(weapons: Any, targets: Any) -> tuple[Any, Any]:
    """One workbook may hold both. Of two sheets, it is enough that one is called Weapons or Targets."""
    book, title = split_sheet(weapons)
    is_same = reader.names_file(book) and reader.names_file(targets) and reader.path_of(book) == reader.path_of(targets)
    if not (is_same or targets is None) or not (sheets := titles(book)):
        if is_same:
            raise RuleError(
                f"{reader.path_of(book).name} is both the weapons and the targets. Give each a sheet or a file."
            )
        return weapons, targets
    first, second = titled(book, title or "weapons"), titled(book, "targets")
    if targets is None and not second:
        return weapons, None
    if len(sheets) == 2 and not (title and not first) and bool(first) != bool(second):
        (other,) = set(sheets) - {first, second}
        first, second = first or other, second or other
    if not (first or title) or not second:
        name = reader.path_of(book).name
        raise RuleError(
            f"{name} has the sheets {listed(map(shown, sheets))}. Call two of them Weapons and Targets, or name each, "
            f"as in {shown(f'{name}:{sheets[0]}')}."
        )
    return f"{book}:{first or title}", f"{book}:{second}"


def _points(line: reader.Line, column: str) -> Fraction:
    if column not in line.cells:
        raise RuleError(f"{line.where}: {column} is empty. Give every weapon its cost.")
    cell, advice = line.cells[column], "Give a cost above 0, such as 10 or 2.5."
    with values.reading(f"{line.where}: {column}", cell):
        bare = (
            re.sub(r"\s*(?:pts?|points?|gp|cr|credits?)\.?$", "", values.tidy(cell)) if isinstance(cell, str) else cell
        )
        if (points := values.fraction(bare, advice)) <= 0:
            raise values.Unreadable(advice)
    return points


def _weights(targets: Bundles) -> dict[Key, Fraction]:
    """An empty cell is 1, unless the others are shares of a whole, among which that would be a guess."""
    assert targets.sheet
    advice, given = "Give how much this target counts: 0 or more, such as 2 or 25%.", {}
    for key, line in zip(targets.keys, targets.sheet.lines, strict=True):
        if WEIGHT in line.cells:
            with values.reading(f"{line.where}: {WEIGHT}", line.cells[WEIGHT]):
                if (weight := number_or_percentage(line.cells[WEIGHT], advice)) < 0:
                    raise values.Unreadable(advice)
            given[key] = values.simplest(weight)
    for key in targets.keys:
        if key not in given and 0 < max(given.values(), default=1) < 1:
            raise RuleError(f"{targets.place(key)}: {WEIGHT} is empty. {advice}")
    weights = {key: given.get(key, Fraction(1)) for key in targets.keys}
    if not any(weights.values()):
        raise RuleError(f"{targets.sheet.where}: every {WEIGHT} is 0. Give at least one target a weight above 0.")
    return weights
