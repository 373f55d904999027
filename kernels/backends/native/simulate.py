"""Simulating: tallies of one rule, or of several that play each trial with the same dice."""

import math
import struct
import threading
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from blastodds.kernels import job, limits
from blastodds.kernels.backends.exact import Proof
from blastodds.kernels.backends.exact_states import Packing
from blastodds.kernels.backends.native import driver
from blastodds.kernels.backends.native.driver_host import Machine, check_distinct
from blastodds.kernels.backends.native.kernel import Kernel
from blastodds.kernels.backends.native.memory import BLOCK
from blastodds.kernels.backends.native.program import Program
from blastodds.kernels.backends.native.sizes import again_if_outgrown
from blastodds.kernels.backends.native.threads import share_out
from blastodds.kernels.model.plan_nodes import Passes, Planned, bearing_on, loops_in
from blastodds.kernels.model.state import Slot
from blastodds.kernels.model.tally import CUT_OFF, FINISHED, NEVER_ENDS, Tally
from blastodds.kernels.plan import Plan

Rows = Counter[tuple[int, ...]]
_FIRST_PASSES = 32


class _Part:
    """One plan's share of a tallied row: its outcomes; then, if it can get stuck, where and in what state."""

    def __init__(self, plan: Plan, outcomes: Sequence[Slot]) -> None:
        self.plan, self.outcomes, self.kernel = plan, outcomes, Kernel(plan)
        self.loops = dict(_endless(plan.body, ()))
        self.bearing = {loop: bearing_on(loop)[1] for loop in self.loops}
        self.probes = sorted(frozenset().union(*self.bearing.values()) - plan.rows.keys())
        self.width = len(outcomes) + (1 + len(self.probes) if self.loops else 0)
        self._proof, self._lock = Proof(Packing(plan), 0) if self.loops else None, threading.Lock()

    @cached_property
    def form(self) -> object:
        """A fire or an open-ended loop is like no other: its tallier remembers things of the plan."""
        return object() if self.loops or self.plan.fire else (self.outcomes, self.kernel.form)

    def columns(self, program: Program) -> list[Any]:
        def of(slot: Slot) -> Any:
            if self.loops and slot.name in self.plan.unsettled:
                return program.copy(program.coded(slot))
            return program.cells(slot.name) if slot.name in self.kernel.narrow else program.coded(slot)

        columns = [*map(of, self.outcomes)]
        if self.loops:
            columns += [program.stuck, *(program.copy(program.column(name), driver.ONLY_IF) for name in self.probes)]
        return columns

    def allow_for(self, passes: int) -> None:
        if self._proof:
            with self._lock:
                self._proof.allow_for(passes)

    def ended(self, cells: Sequence[int]) -> tuple[int, ...]:
        """The outcomes and the ending, from this part's cells of a row."""
        stuck = cells[len(self.outcomes) :]
        return *cells[: len(self.outcomes)], self._ending(stuck[0] - 1, stuck[1:]) if stuck and stuck[0] else FINISHED

    def _ending(self, where: int, probes: Sequence[int]) -> int:
        assert self._proof
        place, which = divmod(where, len(self.loops))
        loop, counts = list(self.loops.items())[which]
        if self.bearing[loop] & self.plan.rows.keys():
            return CUT_OFF
        at = tuple(place // math.prod(counts[depth + 1 :]) % count for depth, count in enumerate(counts))
        fields = self.plan.start()
        for name, cell in zip(self.probes, probes, strict=True):
            slot = self.plan.slots[name]
            fields[name] = slot.checked(struct.unpack("d", struct.pack("q", cell))[0] if slot.type == "float" else cell)
        with self._lock:
            return NEVER_ENDS if self._proof.never_ends(loop, self._proof.packing.pack(fields), at) else CUT_OFF


def _endless(body: Sequence[Planned], counts: tuple[int, ...]) -> list[tuple[Passes, tuple[int, ...]]]:
    """Each open-ended loop, with the length of each `each` round it."""
    found = []
    for node in body:
        if isinstance(node, Passes) and node.count:
            found += [(node, counts)] if node.endless else []
            found += _endless(node.body, counts if node.items is None else (*counts, node.count))
    return found


class _Tallier:
    def __init__(self, parts: Sequence[_Part], seed: int, stop: Any) -> None:
        ops: list[Any] = []
        self.seed = seed
        self._parts, self._programs = parts, [Program(part.kernel, ops) for part in parts]
        columns = [
            column for part, program in zip(parts, self._programs, strict=True) for column in part.columns(program)
        ]
        self._machine = Machine([part.plan for part in parts], ops, columns, seed, stop)
        self._endless = any(part.loops for part in parts)
        self._passes, self._rows = _FIRST_PASSES, Rows()

    def takes_on(self, parts: Sequence[_Part]) -> bool:
        """Turn to other parts, if they differ only in the values of their numbers. Its tally must have been taken."""
        if [part.form for part in parts] != [part.form for part in self._parts]:
            return False
        self._parts, self._machine.plans = parts, [part.plan for part in parts]
        for program, part in zip(self._programs, parts, strict=True):
            program.renumber(part.kernel)
        return True

    def play(self, first: int, last: int) -> None:
        """Trials still in an open-ended loop are given longer and longer, unless proved never to leave it."""
        self._machine.play(first, last, self._passes)
        if self._endless:
            rows, cut_off = self._taken()
            if cut_off and self._passes < limits.PASSES:
                self._passes = min(2 * self._passes if self._passes < 256 else 8 * self._passes, limits.PASSES)
                return self.play(first, last)
            self._rows.update(rows)
            check_distinct(self._rows)
        return None

    def _taken(self) -> tuple[Rows, bool]:
        rows, cut_off = Rows(), False
        for part in self._parts:
            part.allow_for(self._passes)
        for cells, count in self._machine.take().items():
            row: tuple[int, ...] = ()
            for part in self._parts:
                row, cells = row + part.ended(cells[: part.width]), cells[part.width :]
                cut_off |= row[-1] == CUT_OFF
            rows[row] += count
        return rows, cut_off

    def rows(self) -> Rows:
        if self._endless:
            return self._rows
        return self._machine.take(finished=list(accumulate(part.width for part in self._parts)))


def _tallier(parts: Sequence[_Part], seed: int, stop: Any) -> _Tallier:
    if (ongoing := job.of_worker()) is None:
        return _Tallier(parts, seed, stop)
    spare: _Tallier | None
    spare, ongoing.tallier = ongoing.tallier, None
    return spare if spare and spare.seed == seed and spare.takes_on(parts) else _Tallier(parts, seed, stop)


@again_if_outgrown
def together(
    plans: Sequence[tuple[Plan, Sequence[Slot]]], trials: range, seed: int, threads: int | None, chunk: int = 0
) -> dict[tuple[int, ...], int]:
    """The joint tally of some outcomes of several plans. A row is each plan's codes and then its ending, in turn."""
    parts = [_Part(plan, outcomes) for plan, outcomes in plans]
    chunk = chunk or chunk_for([plan for plan, _ in plans], len(trials), threads)
    talliers = share_out(lambda stop: _tallier(parts, seed, stop), trials, chunk, threads)
    for part in parts:
        part.kernel.guard.check_unchanged()
    rows, *others = (one.rows() for one in talliers)
    if ongoing := job.of_worker():
        ongoing.tallier = talliers[0]
    for more in others:
        rows.update(more)
    check_distinct(rows)
    slots = [slot for _, outcomes in plans for slot in (*outcomes, None)]
    for slot, codes in zip(slots, zip(*rows, strict=True), strict=True):
        if slot and max(max(codes), -min(codes)) > limits.WHOLE:
            slot.code(math.inf)
    return {row: rows[row] for row in sorted(rows)}


def chunk_for(plans: Sequence[Plan], trials: int, threads: int | None) -> int:
    """Whole blocks: few enough that the threads end together, and enough that handing them out costs nothing."""
    if any(plan.fire for plan in plans):
        most = 16
    elif any(loop.endless for plan in plans for loop in loops_in(plan.body)):
        most = 256
    elif threads == 1 and job.of_worker():
        return trials  # between chunks, a sweep's thread would wait for the GIL
    else:
        most = 2048
    return BLOCK * max(1, min(trials // (8 * BLOCK * (threads or job.cores())), most))


def simulate(plan: Plan, trials: range, seed: int, threads: int | None = None, chunk: int = 0) -> Tally:
    rows = together([(plan, plan.outcomes)], trials, seed, threads, chunk)
    return Tally(plan.outcomes, rows, len(trials), False, plan.unsettled, plan.infinite)


def vectorised(plan: Plan) -> dict[str, bool]:
    """Whether each step runs across trials in vector instructions."""
    found: dict[str, bool] = {}
    for call, code in Kernel(plan).codes.items():
        found[call.function.__name__] = found.get(call.function.__name__, True) and code.vectorised
    return found


def runs_in_python(plan: Plan) -> bool:
    """Whether any step could not be compiled, so that trials are slow."""
    return any(code.in_python for code in Kernel(plan).codes.values())
