"""Finds the tables in a Markdown or JSON document. Where there are several, each is a sheet with a title."""

import json
import re
from collections import Counter
from itertools import takewhile
from typing import Any

from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.tables import text
from blastodds.kernels.inputs.tables.cells import Grid
from blastodds.kernels.inputs.values import tidy

_UNDERLINE = re.compile(r"(?=.*\|)(?=.*-)[-:| \t]+")  # of a Markdown table's headings


def text_grids(document: str, name: str) -> list[Grid]:
    """Markdown tables with the same headings are one table, and the prose between and below them is left out."""
    text.check_size(document, name)
    lines = document.split("\n")
    ruled = [at for at in range(len(lines) - 1) if "|" in lines[at] and _UNDERLINE.fullmatch(lines[at + 1])]
    tops = [at for at in ruled if not (at and "|" in lines[at - 1] and not _UNDERLINE.fullmatch(lines[at - 1]))]
    tops = [at for at in tops if at - 2 not in ruled and not _UNDERLINE.fullmatch(lines[at])]
    if not tops or len(tops) < len(ruled) or len(tops) > 100 or not "".join(lines[tops[0] + 2 : tops[0] + 3]).strip():
        return text.grids(document, name)
    tables: dict[str, tuple[str, set[int]]] = {}
    start = 0
    for top in tops:
        heads = [line.strip("# \t") for line in lines[start:top] if line.lstrip().startswith("#")]
        end = top + len(list(takewhile(lambda line: "|" in line, lines[top:])))
        title = heads[-1] if heads else f"Table {len(tables) + 1}"
        _, kept = tables.setdefault(tidy(lines[top]).replace(" ", ""), (title, set(range(start, top + 1))))
        kept.update(range(top + 1, end))
        start = end
    if not tops[1:]:  # a blank line may have split it
        kept.update(at for at in range(start, len(lines)) if "|" in lines[at])
    return [
        Grid(
            name,
            text.delimited([line if at in kept else "" for at, line in enumerate(lines)], "|"),
            sheet=title if len(tables) > 1 else "",
        )
        for title, kept in tables.values()
    ]


def json_tables(document: str, name: str) -> dict[str, Any]:
    """Each table as Python data: a list of rows, a dict of columns or a dict of rows by name."""

    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise RuleError(f"{name} has {shown(key)} twice in one place. Remove or rename one.")
        return found

    if re.search(r"\\u00(?:0[0-8ef]|1[0-9a-f])", document, re.IGNORECASE):
        raise RuleError(f"{name} has control codes in its text. Remove them.")
    try:
        data = json.loads(document, object_pairs_hook=once)
    except RuleError:
        raise
    except (ValueError, RecursionError) as error:
        raise RuleError(f"{name} is not valid JSON: {error}. Mend it there.") from None
    inner = {key: one for key, one in data.items() if _holds_rows(one)} if isinstance(data, dict) else {}
    tables = inner if len(inner) > 1 else {"": next(iter(inner.values()), data)}
    return {title: _as_rows(table) for title, table in tables.items()}


def _holds_rows(value: Any) -> bool:
    rows = list(value.values()) if isinstance(value, dict) else value
    return isinstance(rows, list) and bool(rows) and all(isinstance(row, dict) for row in rows)


def _as_rows(table: Any) -> Any:
    if not isinstance(table, dict) or all(isinstance(cells, list) for cells in table.values()):
        return table
    if not _holds_rows(table):
        return list(table.items())  # a look-up table
    return [row if "name" in map(tidy, row) else {"name": key, **row} for key, row in table.items()]
