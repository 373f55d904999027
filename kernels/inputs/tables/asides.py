"""The rows among a table's own that are not data: totals, and notes below it."""

import re
from contextlib import suppress
from fractions import Fraction

from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables.cells import Grid, Row, rows_are
from blastodds.kernels.inputs.tables.keys import DICE, is_key

_OF = r"(?:of|all|overall|grand|running|army|list|weapons?|points?|pts|costs?|prices?|values?|damage|games?|trials?)"
_SUM = r"(?:sub ?)?totals?|sums?|summe|gesamt|in all|altogether"
_AVERAGE = r"averages?|avg|ave|means?|medians?|min(?:imum)?|max(?:imum)?|count|overall|all|std ?dev"
_TOTAL = re.compile(rf"(?:{_OF} )*(?:{_SUM})(?: {_OF})*|.+ sub ?total|sub ?total .+")
_MAY_BE_TOTAL = re.compile(rf"(?:{_OF} )*(?:{_AVERAGE})(?: {_OF})*")
_HAS_TOTAL = re.compile(rf"\b(?:{_SUM}|{_AVERAGE})\b")
_NOTE = re.compile(r"(?:notes?|nb|n\.b\.|sources?|key|legend) ?[:–-] ?\S|[*†‡¹²³]+ ?\w+ \w+ \w", re.IGNORECASE)


def _label(row: Row) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", values.tidy(row.filled[0])[:200])))


def says_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(_label(row)))


def refuse_totals(grid: Grid, rows: list[Row], data: set[int]) -> None:
    """`data` has the positions of the columns that hold values, where "total" may be one, as it is of cover.

    "Average" or "Total War" may be a name. It is taken for one unless its place, its gaps or its figures say otherwise.
    """
    for at, row in enumerate(rows):
        if row.is_ours or len(rows) < 2 or not (row.sums or isinstance(row.filled[0], str)):
            continue
        if not row.sums and (row.places[0] in data or not _HAS_TOTAL.search(_label(row))):
            continue
        above = rows[max(at - 1000, 0) : at]
        has_gaps = bool(above) and len(row.filled) < min(len(other.filled) for other in above)
        is_last = at > 1 and all(_HAS_TOTAL.search(_label(other)) for other in rows[at : at + 10])
        is_average = _MAY_BE_TOTAL.fullmatch(_label(row)) and (has_gaps or is_last)
        is_sum = at > 1 and re.search(rf"\b(?:{_SUM})\b", _label(row)) and (has_gaps or _adds_up(row, above))
        if row.sums or says_total(row) or is_average or is_sum or (is_last and _adds_up(row, above)):
            rename = f" If {shown(row.filled[0])} is a name, call it something else." * (not row.sums)
            raise RuleError(f"{grid.where(row)} is a row of totals. Remove it, or start it with #.{rename}")


def _adds_up(row: Row, above: list[Row]) -> bool:
    """Whether any cell is the sum or the mean of the differing numbers above it."""
    for at, cell in enumerate(row.cells):
        with suppress(values.Unreadable, IndexError):
            own, column = values.fraction(cell), [values.fraction(other.cells[at]) for other in above]
            total = sum(column, Fraction(0))
            if len(set(column)) > 1 and min(abs(own - total), abs(own - total / len(column))) < 0.05:
                return True
    return False


def without_footnotes(grid: Grid, rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows without the notes below the table, and a remark that says which those are."""
    end = len(rows)
    while end > 1 and _is_prose(rows[end - 1]):
        end -= 1
    for at in range(end, len(rows)):
        words, is_apart = " ".join(map(str, rows[at].filled)), rows[at].number > rows[at - 1].number + 1
        is_alone = len(rows[at].filled) == 1 or _is_single_spaced(rows[at])
        is_sentence = len(words.split()) > 3 and words.endswith((".", "!")) and (is_alone or is_apart)
        is_long = len(words.split()) > (2 if len(rows[at].filled) == 1 else 4 if is_alone else 7)
        if _NOTE.match(words) or is_sentence or (is_apart and is_long):
            return rows[:at], [f"In {grid.name}, {rows_are(rows[at:])} taken for a note, and left out."]
    return rows, []


def _is_prose(row: Row) -> bool:
    """Whether it is all words. Commas or single spaces may have split them into several cells."""
    if row.is_ours or not all(isinstance(cell, str) for cell in row.filled) or is_key(row.filled[0]):
        return False
    if _is_single_spaced(row):
        return len(row.filled) == 1 or 2 * sum(map(is_key, row.filled)) < len(row.filled) - 2
    return not any((is_key(cell) or DICE.match(str(cell))) and len(str(cell).split()) < 3 for cell in row.filled)


def _is_single_spaced(row: Row) -> bool:
    return row.spans is not None and all(gap == 1 for gap in row.gaps)
