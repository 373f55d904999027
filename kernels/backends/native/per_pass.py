"""What a tally of final outcomes cannot give: outcomes pass by pass, and single trials. Both replay a seed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.backends.native import driver
from blastodds.kernels.backends.native.driver_host import Machine, merged
from blastodds.kernels.backends.native.kernel import Kernel
from blastodds.kernels.backends.native.memory import BLOCK
from blastodds.kernels.backends.native.program import Program
from blastodds.kernels.backends.native.sizes import again_if_outgrown
from blastodds.kernels.backends.native.threads import share_out
from blastodds.kernels.model.plan_nodes import Passes
from blastodds.kernels.model.state import Slot
from blastodds.kernels.plan import Plan

_CELLS = 1 << 18  # recorded or counted at once, so that they stay in the processor's cache
_PARTS = 16


def _counted(cells: Any, first_row: int) -> Any:
    """[row, value, count] by entry."""
    lows = cells.min(axis=1)
    span = int((cells.max(axis=1) - lows).max()) + 1
    if span > 4 * cells.shape[1]:
        return np.array([np.indices(cells.shape)[0] + first_row, cells, np.ones_like(cells)]).reshape(3, -1)
    if span <= 2:  # as a flag's is, and adding up is several times quicker than counting
        higher = cells.sum(axis=1) - lows * cells.shape[1]
        counts, span = np.column_stack([cells.shape[1] - higher, higher]).ravel(), 2
    else:
        counts = np.bincount((cells + (span * np.arange(len(cells)) - lows)[:, None]).ravel())
    rows, above = np.divmod(seen := np.flatnonzero(counts), span)
    return np.array([rows + first_row, lows[rows] + above, counts[seen]])


class Histograms:
    """How often each value came up in each row of the arrays added. It stays in NumPy, as there may be many rows."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self.parts: list[Any] = []  # each is [row, value, count] by entry

    def add(self, cells: Any) -> None:
        """If there are too few rows, the last stands for the rest."""
        if rest := self._rows - len(cells):
            values, counts = (np.tile(part, rest) for part in np.unique(cells[-1], return_counts=True))
            self.parts.append(np.array([np.arange(len(cells), self._rows).repeat(len(values) // rest), values, counts]))
        step = max(_CELLS // cells.shape[1], 1)
        self.parts.append(np.hstack([_counted(cells[row : row + step], row) for row in range(0, len(cells), step)]))
        if len(self.parts) > _PARTS:
            self._merge()

    def _merge(self) -> Any:
        self.parts = [merged(np.hstack(self.parts).T).T]
        return self.parts[0]

    def counters(self) -> list[Counter[int]]:
        found = [Counter[int]() for _ in range(self._rows)]
        for row, value, count in self._merge().T.tolist():
            found[row][value] = count
        return found


class Watcher(Program):
    """Plays trials, and counts the values of some fields in each pass of some loops.

    Its record has [0, field, trial] as a loop begins, and in [1 + pass, field, trial] the change in each pass.
    """

    compacts = False

    def __init__(
        self,
        kernel: Kernel,
        loops: Sequence[Passes],
        slots: Sequence[Slot],
        passes: int,
        chunk: int,
        seed: int,
        stop: Any,
    ) -> None:
        self._loops, self._slots, self._record = loops, slots, np.zeros((passes + 1, len(slots), chunk), np.int64)
        self.counts = defaultdict[str, Histograms](lambda: Histograms(passes))
        super().__init__(kernel, [])
        self.after_trials()
        self._machine = Machine([self.plan], self.ops, (), seed, stop)

    def _keep(self, row: int, loop: Passes, sign: int, apart: int) -> None:
        for place, slot in enumerate(self._slots):
            start = (row * len(self._slots) + place) * self._record.shape[2]
            to, source = self._record.ravel()[start:], self.coded(slot)
            self.op(driver.ADD, to=to, source=source, value=sign, jump=1, depth=loop.depth, count=apart)

    def before_loop(self, loop: Passes) -> None:
        if loop in self._loops:
            self._keep(0, loop, 1, 0)

    def round_pass(self, loop: Passes, sign: int) -> None:
        if loop in self._loops:
            self._keep(1, loop, sign, self._record[0].size)

    def after_trials(self) -> None:
        """A subclass may add operations here."""

    def length(self, loop: Passes) -> int:
        watched = len(self._record) - 1
        return watched if loop in self._loops and loop.count > watched else super().length(loop)

    def to_count(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Arrays by pass and trial, from each field's part of the record."""
        return {name: cells[1:] for name, cells in fields.items()}

    def play(self, first: int, last: int) -> None:
        self._machine.play(first, last)
        if len(self._record) == 1:
            return
        changed = next((row for row in range(len(self._record) - 1, 0, -1) if np.count_nonzero(self._record[row])), 0)
        record = self._record[: changed + 2]  # up to a pass in which nothing changes, which stands for the rest
        for row in range(1, len(record)) if self._loops[0].items is None else ():
            record[row] += record[row - 1]
        fields = {slot.name: record[:, place, : last - first] for place, slot in enumerate(self._slots)}
        for name, cells in self.to_count(fields).items():
            self.counts[name].add(cells)
        record[:] = 0


def joined(watchers: Sequence[Watcher], passes: int) -> list[dict[str, Counter[Any]]]:
    """For each pass, by name, how often each value came up."""
    first, *others = watchers
    for other in others:
        for name, counts in other.counts.items():
            first.counts[name].parts += counts.parts
    found = [dict[str, Counter[Any]]() for _ in range(passes)]
    for name, counts in first.counts.items():
        slot = first.plan.slots.get(name)
        for row, codes in zip(found, counts.counters(), strict=True):
            row[name] = Counter({slot.value(code): count for code, count in codes.items()}) if slot else codes
    return found


@again_if_outgrown
def by_pass(
    plan: Plan, loops: Sequence[Passes], count: int, trials: int, seed: int, threads: int | None
) -> list[dict[str, Counter[Any]]]:
    chunk = BLOCK * max(8, _CELLS // (BLOCK * len(plan.outcomes) * (count + 1)))
    watcher = partial(Watcher, Kernel(plan), loops, plan.outcomes, count, chunk, seed)
    return joined(share_out(watcher, range(trials), chunk, threads), count)


@again_if_outgrown
def sample(plan: Plan, names: Sequence[str], trials: range, seed: int) -> tuple[dict[str, Any], Any]:
    """Fields as the kernel leaves them, one value (or a row of them) a trial; and which trials finished."""
    program, skipped = Program(Kernel(plan), []), trials.start % BLOCK
    trials = range(trials.start - skipped, trials.stop)
    rows = {name: plan.rows.get(plan.slot(name).name, 1) for name in names}
    limits.at_most("The number of values in a sample", len(trials) * sum(rows.values()), limits.SAMPLE)
    stuck = np.zeros(len(trials) + -len(trials) % BLOCK, np.int64)
    kept = {name: np.zeros((count, len(stuck)), np.int64) for name, count in rows.items()}
    program.op(driver.ADD, to=stuck, source=program.stuck, value=1, jump=1)
    for name in kept:
        for row, cells in enumerate(kept[name]):
            program.op(driver.ADD, to=cells, source=program.column(name, row), value=1, jump=1)
    share_out(lambda stop: Machine([plan], program.ops, (), seed, stop), trials, len(trials), 1)
    fields = {}
    for name in kept:
        slot, values = plan.slots[name], kept[name][:, skipped : len(trials)]
        values = values.view(np.float64) if slot.type == "float" else values.astype(slot.type)
        fields[name] = values.T if slot.per else values[0]
    return fields, stuck[skipped : len(trials)] == 0
