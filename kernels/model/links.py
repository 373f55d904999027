"""Columns that name rows of the rule's tables, as `unit.enemies` does. A kernel holds each such row as its index."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.layout import Layout, Link, Many, Maybe, Record
from blastodds.kernels.model.numbers import LinkKind, Numbers, Row


def tables_of(n: Numbers) -> dict[str, Sequence[Row]]:
    """The prepared numbers that are lists of rows."""
    lists = {name: value for name, value in vars(n).items() if type(value) in (list, tuple) and value}
    return {name: rows for name, rows in lists.items() if all(isinstance(row, Row) for row in rows)}


def numbered(row: Row, index: int, table: str | None = None) -> Row:
    """A copy of a row, in its place in a list."""
    copy = object.__new__(type(row))
    vars(copy).update(vars(row), index=index, _table=table)
    vars(copy).pop("_frozen", None)
    copy._settle()
    return copy


def number_rows(n: Numbers, tables: Mapping[str, Sequence[Row]]) -> dict[int, Row]:
    """Give each table copies of its rows. The result has the first copy of each, by the id of the row or the copy."""
    copies: dict[int, Row] = {}
    for table, rows in tables.items():
        vars(n)[table] = own = tuple(numbered(row, index, table) for index, row in enumerate(rows))
        for row, copy in zip(rows, own, strict=True):
            copies.setdefault(id(row), copy)
            copies[id(copy)] = copy
    return copies


def with_links(record: Record, table: str, n: Numbers) -> Record:
    """The layout of a table's rows, with the columns that name other rows."""
    rows, kind = vars(n)[table], n._fields[table].kind if table in n._fields else None
    cls = kind.row if isinstance(kind, RowsKind) and not rows else type(rows[0])
    first = vars(rows[0]) if rows else dict.fromkeys(cls._fields)
    links = {}
    for name in sorted(name for name, cell in first.items() if cell is None or isinstance(cell, Row | tuple)):
        declared = cls._fields[name].kind if name in cls._fields else None
        if link := _link([vars(row).get(name) for row in rows], declared, n):
            links[name] = link
    return replace(record, fields=tuple((dict(record.fields) | links).items()), table=table)


def _link(cells: list[Any], declared: object, n: Numbers) -> Layout | None:
    """A column's layout, if it names only rows of one table. If it names none, its declared type says which table."""
    is_list = all(type(cell) is tuple for cell in cells) if cells else getattr(declared, "is_list", True)
    named = [row for cell in cells for row in cell] if is_list else [cell for cell in cells if cell is not None]
    if named:
        tables = {vars(row).get("_table") if isinstance(row, Row) else None for row in named}
        table = tables.pop() if len(tables) == 1 else None
    elif isinstance(declared, RowsKind | LinkKind):
        table = _table_of_class(declared.row.__name__ if isinstance(declared, RowsKind) else declared.row, n)
    else:
        return None
    if table is None:
        return None
    link = Link(table)
    return Many(link) if is_list else link if len(named) == len(cells) else Maybe(link)


def _table_of_class(name: str, n: Numbers) -> str | None:
    declared = {table: field.kind.row for table, field in n._fields.items() if isinstance(field.kind, RowsKind)}
    classes: Mapping[str, type] = declared | {table: type(rows[0]) for table, rows in tables_of(n).items()}
    return next((table for table, cls in classes.items() if cls.__name__ == name), None)
