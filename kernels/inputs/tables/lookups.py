"""Reads look-up tables: a roll or a distance, and what it gives."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.tables.asides import without_footnotes
from blastodds.kernels.inputs.tables.cells import (
    DATE_ADVICE,
    UNIT,
    Grid,
    Row,
    check_length,
    decimal_mark,
    small_percentages,
    split_unit,
    tidy,
    value,
)
from blastodds.kernels.inputs.tables.keys import DATE, DICE, USUAL_HEADING, is_key
from blastodds.kernels.inputs.tables.result_column import Fits, two_columns
from blastodds.kernels.inputs.tables.sources import grids, is_column, one_sheet
from blastodds.kernels.inputs.values import DASHES, Percentage, heads_notes, plain_signs

_ROLL = re.compile(rf"[-{DASHES}]?\d+(?: ?[-{DASHES}] ?\d+|\+)?")
_HEADS_ROLLS = re.compile(rf"roll|(?:roll \(?)?{DICE.pattern}\)?", re.IGNORECASE)
_HEADS_DISTANCES = re.compile(r"range|distance|up.to", re.IGNORECASE)
_UNIT_WORD = re.compile(
    r"(?<![^\W_])(?<!\d )(?:[ckm]m|(?:centi|milli|kilo)?met(?:re|er)s|inches|ft|feet|yards|(?<= in )m)(?![^\W_])", re.I
)

Pair = tuple[str, object, object]


class Pairs(list[Pair]):
    """A table's entries, and what stands round them.

    `heading` is that of the keys, such as "2D6" or "Range (cm)", and `title` any text above it. `key_unit` and `unit`
    are those in the two headings. A bare length has been given its unit already, but not a percentage or a range.
    `remarks` are sentences about how the table was read, which a result must repeat.
    """

    heading = title = key_unit = unit = ""
    remarks: tuple[str, ...] = ()


def read_pairs(source: object, *, name: str, fits: Fits, by_distance: bool = False) -> Pairs:
    """(where, key, value) for each entry of a table that runs down two columns or across two rows.

    Where there are more columns, `fits` helps to find the one that holds the results. `by_distance` says that the
    keys are distances, and not rolls.
    """
    if isinstance(source, Mapping) and source and not all(map(is_column, source.values())):
        entries = [(f"{name}, entry {shown(key)}", tidy(key), tidy(cell)) for key, cell in source.items()]
        return _finished(name, entries, [])
    grid = _choose(grids(source, name), source)
    rows, remarks = without_footnotes(grid, grid.rows())
    rows = _without_notes(rows)
    rows = _distances_first(rows) if by_distance else _rolls_first(rows)
    if pairs := _across(grid, rows):
        titles, body = rows[:-2], rows[-2:]
    else:
        rows, chosen = two_columns(grid, rows, name, fits)
        remarks += chosen
        start = _first_entry(grid, rows)
        check_length(grid.name, len(rows) - start)
        header = rows[start - 1].filled if start else []
        titles, body = rows[:start], rows[start:]
        entries = [_entry(row, grid.where(row), header) for row in _without_numbering(body, header)]
        pairs = _finished(grid.name, entries, header)
    pairs.title = " ".join(str(cell) for row in titles for cell in row.filled)
    pairs.remarks = (*pairs.remarks, *remarks, *grid.remarks(body))
    return pairs


def _choose(candidates: list[Grid], source: object) -> Grid:
    """The first grid that splits most of the rows that any of them does."""

    def entries(grid: Grid) -> int:
        wide = (row.filled for row in _rolls_first(grid.head) if len(row.filled) > 1)
        return sum(is_key(cells[0]) or (len(cells) > 2 and all(map(is_key, cells[1:]))) for cells in wide)

    scores = {grid: entries(grid) for grid in candidates}
    best = max(*scores.values(), 1)
    one_sheet([grid for grid in candidates if scores[grid] >= min(2, best)], source)
    return next((grid for grid in candidates if 2 * scores[grid] > best), candidates[0])


def _across(grid: Grid, rows: list[Row]) -> Pairs | None:
    """The entries, if the table is a row of keys over a row of values, each perhaps with a label."""
    if len(rows) < 2 or any(len(row.filled) > 1 and is_key(row.filled[0]) for row in rows[:-2]):
        return None
    top = rows[-2]
    bottom = rows[-1].unmerged(at for at, key in enumerate(top.cells) if is_key(key))
    columns = [(i, *pair) for i, pair in enumerate(zip_longest(top.cells, bottom.cells), 1) if pair != (None, None)]
    labels = [] if is_key(columns[0][1]) else list(columns.pop(0)[1:])
    if len(columns) < 2 or not all(key is None or is_key(key) for _, key, _ in columns):
        return None
    if len(top.filled) < 2 or (len(top.filled) == 2 and is_key(bottom.filled[0])):
        return None
    if not labels and any(row.spans is None and _is_header(row) for row in rows[:-2]):
        return None
    for row in rows[:-2]:  # Only a title may come before the two rows.
        if sum(map(is_key, row.filled)) > 1 or (row.spans is None and len(row.filled) >= len(top.filled)):
            return None
    return _finished(grid.name, [(f"{grid.where(bottom)}, column {i}", key, cell) for i, key, cell in columns], labels)


def _is_header(row: Row) -> bool:
    """Whether the row has two cells, and the first is a usual heading such as "Roll" or "2D6" is."""
    first, *rest = row.filled
    return len(rest) == 1 and not is_key(first) and bool(USUAL_HEADING.search(str(first)))


def _without_notes(rows: list[Row]) -> list[Row]:
    """The rows without any column of remarks that follows the roll and its result, or such a row below them."""
    if len(rows) > 2 and heads_notes(rows[-1].filled[0]):
        rows = rows[:-1]
    for i, row in enumerate(rows[:10]):
        if len(row.filled) > 2 and not is_key(row.filled[0]) and heads_notes(row.filled[-1]):
            end = row.cells.index(row.filled[-1])
            return [*rows[:i], *(cut for row in rows[i:] if (cut := row._replace(cells=row.cells[:end])).filled)]
    return rows


def _rolls_first(rows: list[Row]) -> list[Row]:
    """The rows, with their columns swapped if the second is headed "roll" and the first cannot be the rolls."""
    for i, row in enumerate(rows[:10]):
        if _is_header(row) or (is_key(row.filled[0]) and len(row.filled) > 1):
            break
        if len(row.filled) == 2 and _HEADS_ROLLS.fullmatch(str(row.filled[1])):
            body = [entry.filled for entry in rows[i + 1 :]]
            bands = [
                any(re.fullmatch(rf"\d+ ?[-{DASHES}] ?\d+", str(cells[side])) for cells in body) for side in (0, -1)
            ]
            heads_results = re.fullmatch(r"results?", str(row.filled[0]), re.IGNORECASE)
            if heads_results or bands == [False, True] or not any(is_key(cells[0]) for cells in body):
                return [entry.cut(*reversed(entry.places)) for entry in rows[i:]]
    return rows


def _distances_first(rows: list[Row]) -> list[Row]:
    """The rows, with their columns swapped if only the second is headed as distances are."""
    for i, row in enumerate(rows[:10]):
        if [bool(_HEADS_DISTANCES.match(str(cell))) for cell in row.filled] == [False, True]:
            if is_key(row.filled[0]) or _HEADS_DISTANCES.search(str(row.filled[0])) or _unit(row.filled[0]):
                break
            return [entry.cut(*reversed(entry.places)) for entry in rows[i:]]
    return _rolls_first(rows)


def _first_entry(grid: Grid, rows: list[Row]) -> int:
    """How many rows are titles and headings. A row that might be an entry counts as one, to be refused by name."""

    def is_entry(i: int) -> bool:
        first, *rest = rows[i].filled
        below = rows[i + 1].filled if i + 1 < len(rows) else []
        is_title = not rest and len(below) > 1 and not is_key(below[0])  # Such as "2024 edition", over headings.
        return is_key(first) and not is_title

    start = next(filter(is_entry, range(len(rows))), None)
    if start is None:
        raise RuleError(f"{grid.name} has no entries. Give a roll and then its result on each row: 2-3,killed")
    for i in reversed(range(start)):
        if _is_header(rows[i]):
            if rows[i + 1].number == rows[i].number + 1:
                return i + 1
            break
    while start:
        row, above = rows[start - 1], rows[start - 2].filled if start > 1 else []
        mistyped_roll = len(row.filled) == 2 and re.search(r"\d", DICE.sub("", str(row.filled[0])))
        half_empty = len(row.filled) == 1 and len(above) == 2
        if not (mistyped_roll or half_empty):
            break
        start -= 1
    return start


def _without_numbering(rows: list[Row], header: list[object]) -> list[Row]:
    """The rows without the nameless column of 0, 1, 2… that pandas writes."""
    numbered = all(len(row.filled) == 3 and str(row.filled[0]) == str(i) for i, row in enumerate(rows))
    return [Row(row.number, row.filled[1:]) for row in rows] if numbered and len(header) == 2 else rows


def _entry(row: Row, where: str, header: list[object]) -> Pair:
    key, *rest = cells = row.filled
    if len(cells) <= 2:
        return where, key, rest[0] if rest else None
    if row.spans is not None and all(isinstance(cell, str) and not is_key(cell) for cell in rest):
        if all(gap == 1 for gap in row.gaps[1:]):
            return where, key, " ".join(map(str, rest))
    elif len(header) <= 2 and not is_key(cells[-1]) and all(_ROLL.fullmatch(str(cell)) for cell in cells[:-1]):
        return where, ", ".join(map(str, cells[:-1])), cells[-1]
    raise RuleError(
        f"{where} has {len(cells)} cells, where a roll and its result make two. "
        'Remove any other column, and put quotes round a cell with commas in it: "2, 5, 8",4'
    )


def _unit(heading: object) -> str:
    """A look-up table's headings are free text, so a unit is looked for anywhere in them."""
    unit = split_unit(heading)[1]
    if unit == "%" or re.fullmatch(UNIT, unit, re.IGNORECASE):
        return unit
    found = _UNIT_WORD.search(plain_signs(str(heading)))
    return found[0] if found else ""


def _finished(name: str, pairs: list[Pair], headings: list[object]) -> Pairs:
    units = [_unit(heading) for heading in headings] if len(headings) == 2 else ["", ""]
    key_unit, unit = ("" if unit == "%" else unit for unit in units)
    mark = decimal_mark(cell for _, _, cell in pairs)
    finished = Pairs()
    finished.key_unit, finished.unit = key_unit, units[1]
    # Split at spaces, "2D6 + 1  Result" may be several cells, of which only the last heads the results.
    finished.heading = " ".join(map(str, headings[:-1] or headings))
    if units[1] == "%" and small_percentages(cell for _, _, cell in pairs):
        finished.remarks = (f"In {name}, the results are in percent, so 0.25 is read as 0.25%, and not as 25%.",)
    for where, key, cell in pairs:
        if isinstance(key, str) and DATE.fullmatch(key):
            raise RuleError(f"{where}: the roll is a date ({key}). {DATE_ADVICE}")
        if key is None or (isinstance(key, str) and not re.search(r"\d", key)):
            found = "missing" if key is None else shown(key)
            raise RuleError(f"{where}: the roll is {found}. Write a number or a range, such as 6, 2-3 or 15+.")
        # With no unit, 2,5 is a list of rolls.
        if key_unit or not (isinstance(key, str) and re.fullmatch(r"[-−\d,.]+", key)):
            key = value(key, f"{where}: the roll", unit=key_unit, mark=mark)
        if cell is None:
            raise RuleError(f"{where}: {shown(key)} has no result. Write one in the next cell.")
        if not isinstance(cell, Percentage):
            cell = value(cell, f"{where}: the result", unit=unit, mark=mark)
        finished.append((where, key, cell))
    return finished
