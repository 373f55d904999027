"""Cuts a look-up table with three or more columns down to two: its rolls, and the results that the rule wants."""

import re
from collections.abc import Callable

from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs.tables.cells import BadCell, Grid, Row, split_unit
from blastodds.kernels.inputs.tables.keys import USUAL_HEADING, is_key
from blastodds.kernels.inputs.values import tidy

Fits = Callable[[object, str], bool]  # whether a cell, under a heading with this unit, can be a result

_FROM = re.compile(r"\b(?:from|min(?:imum)?|low(?:est)?|start)\b")
_TO = re.compile(r"\b(?:to|max(?:imum)?|high(?:est)?|end)\b")
_RESULT = re.compile(r"results?|effects?|outcomes?")
_ASIDE = re.compile(r"page|ref(?:erence)?|odds|probability|ways|%|id|no\.?|#")


def two_columns(grid: Grid, rows: list[Row], name: str, fits: Fits) -> tuple[list[Row], list[str]]:
    """The rows with two cells each, and a remark if a choice was made. A table of any other shape is left as it is."""
    start = next((at for at in range(min(len(rows) - 1, 10)) if _heads_columns(rows[at], rows[at + 1 :])), None)
    if start is None:
        return _without_descriptions(rows, fits), []
    header, body = rows[start], rows[start + 1 :]
    headed = header.places
    words = {at: _words(header.cells[at]) for at in headed}
    body = [row.unmerged(headed) for row in body]
    for row in body:
        if extra := [cell for cell in row.cells[headed[-1] + 1 :] if cell is not None]:
            raise RuleError(
                f"{grid.where(row)} has more cells than there are headings: {shown(extra[0])} is left over. "
                'Put quotes round a cell with commas in it: "2, 5, 8",4'
            )
    if len(headed) % 2 == 0 and list(words.values()) == list(words.values())[:2] * (len(headed) // 2):
        # One table, printed in two or more halves side by side.
        halves = list(zip(headed[::2], headed[1::2], strict=True))
        stacked = [row.cut(*half) for half in halves for row in body]
        return [*rows[:start], header.cut(*halves[0]), *(row for row in stacked if row.filled)], []
    rolls = _roll_column(header, body)
    assert rolls is not None
    if _FROM.search(words[rolls]) and (upper := next((at for at in headed if _TO.search(words[at])), rolls)) != rolls:
        headed.remove(upper)
        body = [_joined(row, rolls, upper) for row in body]
    headed.remove(rolls)
    results, remarks = _result_column(grid, header, body, headed, name, fits)
    cut = [row.cut(rolls, results) for row in [header, *body]]
    return [*rows[:start], *(row for row in cut if row.filled)], remarks


def _words(heading: object) -> str:
    return tidy(heading).replace("_", " ")


def _joined(row: Row, lower: int, upper: int) -> Row:
    """The row with the two ends of its rolls in one cell."""
    low, high = row.at(lower), row.at(upper)
    if low is None or high is None or isinstance(low, BadCell) or isinstance(high, BadCell):
        rolls = high if isinstance(high, BadCell) else f"up to {high}" if low is None and high is not None else low
    else:
        rolls = " to ".join(str(end).removesuffix(".0") for end in (low, high))
    return row._replace(cells=[rolls if at == lower else cell for at, cell in enumerate(row.cells)])


def _heads_columns(row: Row, below: list[Row]) -> bool:
    if len(row.filled) < 3 or any(map(is_key, row.filled)) or _roll_column(row, below) is None:
        return False
    if row.spans is not None:  # Cells one space apart may be the words of one heading.
        return min(row.gaps) > 1 and all(len(entry.cells) == len(row.cells) for entry in below)
    return any(len(entry.filled) > 2 for entry in below)


def _roll_column(header: Row, body: list[Row]) -> int | None:
    """Of the headed columns that start with a roll, the first with a heading such as "Roll"; or else the first."""
    keyed = [at for at in header.places if is_key(body[0].at(at))]
    first = header.places[0] if header.places[0] in keyed else None
    if first is not None and _FROM.search(_words(header.cells[first])):
        return first
    return next((at for at in keyed if USUAL_HEADING.search(str(header.cells[at]))), first)


def _result_column(
    grid: Grid, header: Row, body: list[Row], others: list[int], name: str, fits: Fits
) -> tuple[int, list[str]]:
    """The column headed with the number's name; or the one that reads as results, with "Result" to settle a tie."""
    words = {at: _words(split_unit(header.cells[at])[0]) for at in others}

    def reads(at: int) -> bool:
        unit = split_unit(header.cells[at])[1]
        return 2 * sum(fits(row.at(at), unit) for row in body if row.at(at) is not None) >= len(body)

    readable = [at for at in others if reads(at) and not _ASIDE.fullmatch(words[at])]
    own = [at for at in readable if words[at] == _words(name)]
    usual = [at for at in others if _RESULT.fullmatch(words[at])]
    found = own or [at for at in usual if at in readable] or readable or usual[:1] or others[:1]
    if len(found) > 1:
        raise RuleError(
            f"{grid.name} has results under {listed(shown(header.cells[at]) for at in found)}. "
            f'Head the one that you want "Result", or remove the others.'
        )
    passed = [shown(header.cells[at]) for at in others if at != found[0]]
    if not passed or (found == usual and readable == usual):
        return found[0], []
    heading = shown(header.cells[found[0]])
    return found[0], [f"In {grid.name}, the results are those under {heading}, and not {listed(passed, 'or')}."]


def _without_descriptions(rows: list[Row], fits: Fits) -> list[Row]:
    """With no headings, a third column is passed over if it is all words, and none of them could be a result."""
    if not all(row.spans is None and len(row.filled) in (2, 3) and is_key(row.filled[0]) for row in rows):
        return rows
    thirds = [cell for row in rows for cell in row.filled[2:]]
    described = thirds and all(isinstance(cell, str) and not is_key(cell) and not fits(cell, "") for cell in thirds)
    if described and all(fits(row.filled[1], "") for row in rows):
        return [row._replace(cells=row.filled[:2], merged=None) for row in rows]
    return rows
