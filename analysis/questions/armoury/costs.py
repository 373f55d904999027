"""A weapon list's column of costs, in points or in money."""

import re
from dataclasses import replace
from fractions import Fraction

from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.inputs.tables.cells import value
from blastodds.kernels.inputs.tables.reader import Sheet

_COINS = {"pp": Fraction(10), "gp": Fraction(1), "ep": Fraction(1, 2), "sp": Fraction(1, 10), "cp": Fraction(1, 100)}
_PRICE = re.compile(r"([$£€¥]?) ?(.*?\d\.?) ?([^\W\d]*|[$£€¥¢])\.?")
_POINTS = re.compile(r"pts?|points?|cr|credits?")


def read_costs(sheet: Sheet, column: str) -> tuple[list[Fraction], Sheet]:
    """Each row's cost, in the list's one currency; and the sheet with a remark if coins were changed into gold."""
    prices = [_price(line, column) for line in sheet.lines]
    if not any(amount for amount, _ in prices):
        raise RuleError(f"{sheet.where}: every weapon is free, so there are no points to share. Give them their costs.")
    units: dict[str, reader.Line] = {}
    for line, (amount, unit) in zip(sheet.lines, prices, strict=True):
        if amount:
            units.setdefault(unit, line)
    if len(units) == 1 or units.keys() - {""} in ({"gp"}, *({sign} for sign in "$£€¥")):
        return [amount for amount, _ in prices], sheet
    if not units.keys() <= _COINS.keys():
        one, other, *_ = units.values()
        costs = f"{shown(other.cells[column])}, and {shown(one.cells[column])} higher up"
        raise RuleError(f"{other.where}: {column} is {costs}. Give every cost in one unit.")
    note = f"In {sheet.name}, costs are in gold pieces, taking 1 pp as 10 gp, and 1 gp as 2 ep, 10 sp or 100 cp."
    return [amount * _COINS.get(unit, 1) for amount, unit in prices], replace(sheet, notes=(*sheet.notes, note))


def _price(line: reader.Line, column: str) -> tuple[Fraction, str]:
    """A cost and its currency. Points have none."""
    if column not in line.cells:
        raise RuleError(f"{line.where}: {column} is empty. Give every weapon its cost, or 0 if it is free.")
    cell, advice, unit = line.cells[column], "Give a cost such as 10 or 2.5, or 0 if it is free.", ""
    if values.tidy(cell) in ("free", "-"):
        return Fraction(0), ""
    with values.reading(f"{line.where}: {column}", cell):
        if isinstance(cell, str) and (found := _PRICE.fullmatch(values.tidy(cell))):
            cell, unit = (
                value(found[2], f"{line.where}: {column}", whole=True) if found[1] else found[2],
                found[1] + found[3],
            )
        if (points := values.fraction(cell, advice)) < 0:
            raise values.Unreadable(advice)
    return points, "" if _POINTS.fullmatch(unit) else unit
