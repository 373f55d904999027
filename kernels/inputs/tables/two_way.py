"""Reads a chart with strength along one side and toughness along the other."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables.cells import BadCell, Grid, Row, refuse_bad
from blastodds.kernels.inputs.tables.keys import DATE
from blastodds.kernels.inputs.tables.sources import grids, one_sheet

_SIDE = 100  # rows or columns
_STRENGTH, _TOUGHNESS = "s|str|strength|attack", "t|tough|toughness|armou?r|defen[cs]e"
_AXIS = re.compile(rf"(?<![a-z'’])(?:({_STRENGTH})|({_TOUGHNESS}))(?![a-z])")
_NUMBERS = r"(?:up to |[<>≤≥]=? ?)?-?\d[-+\d ,.]*(?:(?:to|or|and) \w+)?"
_HEADING = re.compile(rf"(?:(?:{_STRENGTH}|{_TOUGHNESS})\.? ?)?({_NUMBERS})")

Heading = tuple[str, str]  # where it is, and its number or range


class TwoWay(NamedTuple):
    """`cells` has a row for each strength, and in it each cell with its place."""

    name: str
    strengths: Sequence[Heading]
    toughnesses: Sequence[Heading]
    cells: Sequence[Sequence[tuple[str, object]]]
    says_which_way: bool
    remarks: Sequence[str]


def read(source: object, name: str) -> TwoWay:
    """Strength runs down the side, unless the corner or the headings say otherwise."""
    if isinstance(source, Mapping) and source and all(isinstance(row, Mapping) for row in source.values()):
        columns = list(dict.fromkeys(column for row in source.values() for column in row))
        source = [[None, *columns], *([key, *map(row.get, columns)] for key, row in source.items())]
    elif type(source).__name__ == "DataFrame" and all(map(_is_heading, source.columns)):  # type: ignore[attr-defined]
        source = source.rename_axis(index=source.index.name or "strength")  # type: ignore[attr-defined]
    candidates = [(grid, top) for grid in grids(source, name) if (top := _top(grid))]
    if not candidates:
        raise RuleError(
            f"{name} is no two-way chart. Give a first row of toughnesses, and then each strength with its rolls."
        )
    one_sheet([grid for grid, _ in candidates], source)
    grid, top = max(candidates, key=lambda pair: len(_headings(pair[1])))
    rows = grid.rows()
    above, body = rows[: rows.index(top)], rows[rows.index(top) + 1 :]
    across = _headings(top)
    limits.at_most(f"The longer side of {grid.name}", max(len(across), len(body)), _SIDE)
    cells = [_cells(row, across, grid.where(row)) for row in body]
    down = _down_the_side(
        corner=_axes(top.filled[: -len(across)]),
        side=_axes([part for row in body for part in row.filled[: -len(across)]]),
        top=_axes(across) or (_axes(above[-1].filled) if above else []),
    )
    strengths = [_heading(row.filled[-len(across) - 1], grid.where(row)) for row in body]
    toughnesses = [_heading(cell, grid.where(top)) for cell in across]
    if down == "toughness":
        strengths, toughnesses, cells = toughnesses, strengths, [list(column) for column in zip(*cells, strict=True)]
    return TwoWay(grid.name, strengths, toughnesses, cells, bool(down), grid.remarks(body))


def _is_heading(cell: object) -> bool:
    """A range that a spreadsheet has made a date counts as one, so that it is refused by name."""
    return isinstance(cell, BadCell) or any(pattern.fullmatch(values.tidy(cell)) for pattern in (_HEADING, DATE))


def _headings(row: Row) -> list[object]:
    """The numbers that end a row."""
    return list(takewhile(_is_heading, reversed(row.filled)))[::-1]


def _top(grid: Grid) -> Row | None:
    """The first row of numbers that has a number and at least as many cells below it."""
    for row, below in zip(grid.head, grid.head[1:], strict=False):
        count = len(_headings(row))
        starts = any(map(_is_heading, below.filled[:2]))
        if count and starts and (len(below.filled) > count or (count > 1 and len(below.filled) > 1)):
            return row
    return None


def _cells(row: Row, across: list[object], where: str) -> list[tuple[str, object]]:
    """The cells that follow a row's own heading, each with its place. Words may come before that heading."""
    first = next((at for at, cell in enumerate(row.filled) if _is_heading(cell)), None)
    if first is None or (first and len(row.filled) == len(across) + 1):
        raise RuleError(f"{where} starts with {shown(row.filled[0])}. Start it with a number, or with # for a note.")
    cells = row.filled[first + 1 :]
    if len(cells) != len(across):
        advice = 'Fill each gap, with "-" if nothing will do' if len(cells) < len(across) else "Give each a heading"
        raise RuleError(f"{where} does not have one cell under each of the {len(across)} headings. {advice}.")
    for cell in cells:
        refuse_bad(cell, f"{where}: a cell")
    return [(f"{where}, under {heading}: the cell", cell) for heading, cell in zip(across, cells, strict=True)]


def _heading(cell: object, where: str) -> Heading:
    refuse_bad(cell, f"{where}: a heading")
    if not (typed := _HEADING.fullmatch(values.tidy(cell))):
        raise RuleError(f"{where}: a heading is a date ({cell}). Format the cells as text.")
    return where, typed[1].strip().removesuffix(".0")


def _axes(cells: Sequence[object]) -> list[str]:
    """Which of "strength" and "toughness" these cells name, in order."""
    named = _AXIS.findall(values.tidy(" ".join(map(str, cells))))
    return list(dict.fromkeys("strength" if strength else "toughness" for strength, _ in named))


def _down_the_side(corner: list[str], side: list[str], top: list[str]) -> str:
    """What the rows are, or "" if the chart does not say. One word in the corner may be meant for either side."""
    if len(side) == 1:
        return side[0]
    if len(top) == 1:
        return "strength" if top == ["toughness"] else "toughness"
    return corner[0] if len(corner) == 2 else ""
