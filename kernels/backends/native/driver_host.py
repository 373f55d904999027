"""The driver as Python sees it: one thread's operations and tally."""

from collections import Counter
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from blastodds.kernels import limits
from blastodds.kernels.backends.native import driver
from blastodds.kernels.backends.native.kernel import engine_code
from blastodds.kernels.backends.native.memory import BLOCK, Packed, aligned, invoke
from blastodds.kernels.backends.native.sizes import raise_if_outgrown
from blastodds.kernels.backends.replay import Replay
from blastodds.kernels.dice.stream import seed_key
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.tally import FINISHED
from blastodds.kernels.plan import Plan

_SLOTS = 1 << 11


class Stopped(Exception):
    """The run was called off."""


class Machine:
    def __init__(self, plans: Sequence[Plan], ops: list[Any], tallied: Sequence[Any], seed: int, stop: Any) -> None:
        self.plans, self._seed, self._width = plans, seed, len(tallied)
        self._code = engine_code(driver)
        self._counted: list[Any] = []  # each is rows of cells, and last their count
        fields: dict[str, Any] = {name: np.zeros(limits.NESTING + 2, np.int64) for name in ("index", "place", "path")}
        fields |= {"ops": ops, "seed": seed_key(seed), "stop": stop, "hashes": aligned(BLOCK)}
        columns = [{"narrow" if column.itemsize == 4 else "cells": column} for column in tallied]
        self._packed = Packed(driver.LAYOUT, fields | {"tallied": columns, "halves": aligned(2 * BLOCK, np.int32)})
        self._make_table(_SLOTS)

    def _make_table(self, slots: int) -> None:
        self._table, self._rows = np.zeros((slots, 4), np.int64), np.empty((slots, self._width), np.int64)
        shift = 63 - slots.bit_length()
        self._packed.update(table=self._table.ravel(), rows=self._rows.ravel(), room=self._room(), shift=shift)

    def _room(self) -> int:
        """A sparse table is quicker. The biggest fills further, so that it holds as many results as are allowed."""
        slots = len(self._table)
        return slots // 4 if slots < 2 * limits.DISTINCT_RESULTS else slots // 2

    def _empty_table(self) -> None:
        (used,) = (self._table[:, 1] != 0).nonzero()
        self._counted.append(np.concatenate([self._rows[used], self._table[used, 2:3] + self._table[used, 3:]], axis=1))
        self._table[used] = 0
        self._packed.update(room=self._room())
        if sum(map(len, self._counted)) > limits.DISTINCT_RESULTS:
            self._counted = [merged(np.vstack(self._counted))]
            check_distinct(self._counted[0])

    def take(self, finished: Sequence[int] = ()) -> Counter[tuple[int, ...]]:
        """The rows tallied since the last time, with an ending of FINISHED put in before each of these columns."""
        self._empty_table()
        counted, self._counted = self._counted, []
        *columns, counts = (counted[0] if len(counted) == 1 else merged(np.vstack(counted))).T.tolist()
        for place in reversed(finished):
            columns.insert(place, [FINISHED] * len(counts))
        return Counter(dict(zip(zip(*columns, strict=True), counts, strict=True)))

    def play(self, first: int, last: int, passes: int = limits.PASSES) -> None:
        """Play these trials, giving up on an open-ended loop after so many passes."""
        self._packed.update(first=first, trial=first - first % BLOCK, last=last, passes=passes)
        while (ending := invoke(self._code.address, 0, 0, self._packed.address, 0, 0)) != driver.DONE:
            if ending == driver.STOPPED:
                raise Stopped
            if ending != driver.FULL:
                raise_if_outgrown(self.plans)
                self._explain_fault(self._packed["trial"], passes)
            self._empty_table()
            if len(self._table) < 2 * limits.DISTINCT_RESULTS:
                self._make_table(4 * len(self._table))

    def _explain_fault(self, first: int, passes: int) -> None:
        for trial in range(first, first + BLOCK):
            for plan in self.plans:
                try:
                    Replay(plan, trial, self._seed, passes=passes, telling=False)
                except RuleError as error:
                    raise RuleError(f"{error} [trial {trial}, seed {self._seed}]") from error.__cause__
        raise RuleError(
            "A step does arithmetic that a kernel cannot: a whole number raised to a negative power (write 2.0 ** k), "
            "a whole number past 64 bits, or a decimal that is infinite or has no value."
        )


def merged(counted: Any) -> Any:
    """Rows of cells and a count, in order, with the counts of equal rows added up."""
    if len(counted) < 2:
        return counted
    counted = counted[np.lexsort(counted[:, -2::-1].T)]
    starts = np.flatnonzero(np.r_[True, (counted[1:, :-1] != counted[:-1, :-1]).any(axis=1)])
    return np.column_stack([counted[starts, :-1], np.add.reduceat(counted[:, -1], starts)])


def check_distinct(rows: Sized) -> None:
    if len(rows) > limits.DISTINCT_RESULTS:
        raise RuleError(
            f"The rule has over {limits.DISTINCT_RESULTS:,} distinct results, which is the limit. Make the fields that "
            "you do not need scratch(), or give a float a coarser resolution."
        )
