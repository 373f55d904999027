"""A strategy as tables for a step to look up.

A situation's code is a sum of its fields, each times a stride. The table has the option for every code; or, where
most codes stand for no situation, for a sorted list of those that do.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from blastodds.kernels.choices.batches import Columns, Unplannable, distinct
from blastodds.kernels.choices.flow import Point
from blastodds.kernels.choices.lanes import Ints
from blastodds.kernels.choices.strategy import Strategy
from blastodds.kernels.errors import listed, shown

_DENSE = 2**26  # codes


@dataclass
class Table:
    """`strides` are by field, or by a per-row field and row. `options` count from the lowest."""

    base: int = 0
    strides: dict[str | tuple[str, int], int] = field(default_factory=dict)
    options: Any = field(default_factory=lambda: np.zeros(1, np.int8))
    codes: Ints | None = None


def table_of(strategy: Strategy, point: Point) -> Table:
    if not (stages := strategy.stages(point)):
        return Table()
    offsets = np.array(list(point.options)) - min(point.options)
    chosen = offsets[np.concatenate([strategy.solved.choice[stage] for stage in stages])]
    columns = _whole_numbers(strategy, point, strategy.situations(point), chosen)
    table, codes, size = Table(), np.zeros(len(chosen), np.int64), 1
    for name, cells in reversed(columns.items()):
        low, span = int(cells.min()), int(cells.max()) - int(cells.min()) + 1
        if span > 1:
            if size * (span + abs(low)) >= 2**60:
                keys = (key for key in (*table.strides, name) if key not in point.counted_loops)
                names = dict.fromkeys(f'"{key if isinstance(key, str) else key[0]}"' for key in keys)
                raise Unplannable(
                    f'"{point.field}" depends on too much to look up: {listed(names)}. Keep less in the state.'
                )
            table.strides[name], table.base = size, table.base - low * size
            codes, size = codes + (cells - low) * size, size * span
    if size <= _DENSE:
        table.options = np.zeros(size, np.int8)
        table.options[codes] = chosen
    else:
        table.codes, first = np.unique(codes, return_index=True)
        table.options = chosen[first].astype(np.int8)
    return table


def _whole_numbers(strategy: Strategy, point: Point, seen: Columns, chosen: Ints) -> dict[str | tuple[str, int], Ints]:
    """What is seen, with a column for each row of a per-row field, and no floats: no plan may turn on one."""
    slots = strategy.flow.plan.slots
    floats = [name for name in seen if name in slots and slots[name].type == "float" and np.ptp(seen[name])]
    whole = {name: cells for name, cells in seen.items() if name not in slots or slots[name].type != "float"}
    if floats:
        first, which = distinct(list(whole.values()), len(chosen))
        if (chosen[first][which] != chosen).any():
            raise Unplannable(
                f'Whoever decides "{point.field}" sees the float {listed(map(shown, floats))}, and a plan can be '
                "looked up only by whole numbers. Keep it as an int, such as a count of half inches, or roll it after "
                "the decision."
            )
    columns: dict[str | tuple[str, int], Ints] = {}
    for name, cells in whole.items():
        if name in slots and slots[name].per:
            columns |= {(name, row): one.astype(np.int64) for row, one in enumerate(strategy.decoded(name, cells).T)}
        else:
            columns[name] = cells
    return columns
