"""What a tally of final outcomes cannot give: outcomes pass by pass, and single trials. Both replay a seed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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

_CELLS = 1 << 18  # of a chunk's record, so that it stays in the processor's cache
_SLAB = 1 << 15  # cells counted at once, for the same reason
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
        step = max(_SLAB // cells.shape[1], 1)
        self.parts.append(np.hstack([_counted(cells[row : row + step], row) for row in range(0, len(cells), step)]))
        if len(self.parts) > _PARTS:
            self._merge()

    def _merge(self) -> Any:
        self.parts = [merged(np.hstack(self.parts).T).T]
        return self.parts[0]

    @classmethod
    def joined(cls, several: Iterable["Histograms"], rows: int) -> list[Counter[int]]:
        whole, counters = cls(rows), [Counter[int]() for _ in range(rows)]
        whole.parts = [part for one in several for part in one.parts]
        for row, value, count in whole._merge().T.tolist():
            counters[row][value] = count
        return counters


class Watching(Program):
    """Records [0, field, trial] as a loop begins, and in [1 + pass, field, trial] the change in each pass."""

    compacts = False

    def __init__(self, kernel: Kernel, loops: Sequence[Passes], slots: Sequence[Slot], passes: int, chunk: int) -> None:
        self._loops, self._slots, self._record = loops, slots, np.zeros((passes + 1, len(slots), chunk), np.int64)
        super().__init__(kernel, [])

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

    @contextmanager
    def reading(self, trials: int, *, running: bool) -> Iterator[Any]:
        """[field, pass, trial], with each pass's change or the `running` total, up to where nothing more changes.

        It is the record itself, which is then cleared for the next chunk.
        """
        last = next((row for row in range(len(self._record) - 1, 0, -1) if np.count_nonzero(self._record[row])), 0)
        record = self._record[: last + 2]
        for row in range(1, len(record)) if running else ():
            record[row] += record[row - 1]
        yield record[:, :, :trials].swapaxes(0, 1)
        record[:] = 0

    def length(self, loop: Passes) -> int:
        watched = len(self._record) - 1
        return watched if loop in self._loops and loop.count > watched else super().length(loop)


class _Watcher:
    def __init__(self, kernel: Kernel, loops: Sequence[Passes], passes: int, chunk: int, seed: int, stop: Any) -> None:
        self._program = Watching(kernel, loops, kernel.plan.outcomes, passes, chunk)
        self._machine = Machine([kernel.plan], self._program.ops, (), seed, stop)
        self._running = loops[0].items is None
        self.counts = [Histograms(passes) for _ in kernel.plan.outcomes]

    def play(self, first: int, last: int) -> None:
        self._machine.play(first, last)
        with self._program.reading(last - first, running=self._running) as record:
            for counts, cells in zip(self.counts, record, strict=True):
                counts.add(cells[1:])


@again_if_outgrown
def by_pass(
    plan: Plan, loops: Sequence[Passes], count: int, trials: range, seed: int, threads: int | None
) -> list[tuple[Counter[int], ...]]:
    """For each of `count` passes and each outcome, how often each code came up.

    For a `repeat` that is the outcome's value after the pass; for an `each`, what the row's passes added to it.
    """
    kernel, width = Kernel(plan), len(plan.outcomes)
    chunk = BLOCK * max(8, _CELLS // (BLOCK * width * (count + 1)))
    workers = share_out(lambda stop: _Watcher(kernel, loops, count, chunk, seed, stop), trials, chunk, threads)
    by_outcome = (Histograms.joined((worker.counts[k] for worker in workers), count) for k in range(width))
    return list(zip(*by_outcome, strict=True))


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
