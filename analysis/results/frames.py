"""Estimates as pandas tables. A simulated column `x` has its interval in `x_low` and `x_high`.

pandas is slow to load, so it is imported only when a table is made.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias

from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader, chance_of
from blastodds.kernels.model.tally import CUT_OFF, NEVER_ENDS, Tally

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pd.DataFrame"


def spread_out(estimates: Mapping[str, Any]) -> dict[str, Any]:
    """One row's cells: three for each Estimate, and anything else as it is. A lone mean's are `low` and `high`."""
    cells: dict[str, Any] = {}
    for name, cell in estimates.items():
        prefix = "" if name in ("mean", "exactly", "probability") else f"{name}_"
        is_figure = isinstance(cell, Estimate)
        cells |= {name: cell.value, f"{prefix}low": cell.low, f"{prefix}high": cell.high} if is_figure else {name: cell}
    return cells


def of_records(records: Iterable[Mapping[str, Any]], if_empty: Sequence[str] = ()) -> Frame:
    """A row for each record. With none, it has the columns `if_empty`."""
    import pandas as pd

    rows = list(map(spread_out, records))
    return pd.DataFrame(rows, columns=None if rows else list(if_empty))


def of_rows(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Frame:
    return of_records((dict(zip(header, row, strict=True)) for row in rows), header)


def of_estimates(rows: Mapping[Any, Mapping[str, Any]], index: str) -> Frame:
    return of_records(rows.values()).set_axis(list(rows)).rename_axis(index)


def of_columns(columns: Mapping[str, Sequence[Any]]) -> Frame:
    """The same from columns, which takes less memory where there are very many rows."""
    import pandas as pd

    cells: dict[str, Iterable[Any]] = {}
    for name, column in columns.items():
        is_figure = isinstance(column[0], Estimate)
        parts = zip(*map(attrgetter("value", "low", "high"), column), strict=True) if is_figure else [column]
        cells |= dict(zip(spread_out({name: column[0]}), parts, strict=True))
    return pd.DataFrame(cells)


def joint(tally: Tally, given: Reader) -> Frame:
    import pandas as pd

    places = [tally.outcomes.index(slot) for slot in given.slots]
    rows = {row: n for row, n in tally.rows.items() if given.value([*(row[k] for k in places), row[-1]], tally) == 1}
    total = sum(rows.values())
    columns: dict[str, list[Any]] = {}
    for place, slot in enumerate(tally.outcomes):
        words, kind = dict(slot.words), {"int": int, "float": float, "bool": bool}[slot.type]
        columns[slot.name] = [
            math.nan
            if row[-1] and slot.name in tally.unsettled
            else words.get(row[place], kind(slot.value(row[place])))
            for row in rows
        ]
    if any(row[-1] for row in rows):
        columns["never_ends"] = [row[-1] == NEVER_ENDS for row in rows]
        columns["cut_off"] = [row[-1] == CUT_OFF for row in rows]
    chances = {weight: spread_out({"probability": chance_of(weight, total, tally)}) for weight in set(rows.values())}
    figures = pd.DataFrame([chances[weight] for weight in rows.values()])
    figures = figures.rename(columns={name: f"{name}_of_row" for name in columns})  # an outcome may be called "high"
    return pd.concat([pd.DataFrame(columns), figures], axis="columns")
