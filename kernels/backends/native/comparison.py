"""Playing a block of trials both in newly compiled steps and in Python, and comparing the states that they leave.

The driver plays the block as usual, but each new step is called through a function that first runs it in Python, on a
copy of the block's memory. So every step meets states that its rule really reaches, and a difference names its step.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any

import numpy as np

from blastodds.kernels.backends.native.driver_host import Machine, Stopped
from blastodds.kernels.backends.native.in_python import callback, fields_in
from blastodds.kernels.backends.native.kernel import Kernel
from blastodds.kernels.backends.native.memory import BLOCK, FAULT, FIELDS, LIVE, STRIDE, address, invoke, view
from blastodds.kernels.backends.native.program import Program
from blastodds.kernels.backends.native.signatures import RollShape
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.plan_nodes import Call
from blastodds.kernels.model.state import Slot

_LATER_LANES = 16  # trials compared in each later run of a step, as for another figure or turn
_RUNS = 17  # of each step
_SECONDS = 0.015  # of the processor's time for each step, which only a heavy one comes near
_PASSES = 32  # of an open-ended loop


class _Comparer:
    def __init__(self, kernel: Kernel, call: Call) -> None:
        self._plan, self._compiled, self._in_python = kernel.plan, kernel.codes[call], kernel.in_python(call)
        self._is_roll, self._narrow = isinstance(kernel.builds[call].shape, RollShape), kernel.narrow
        self._runs, self._spent = 0, 0.0
        self.agrees = True

    @property
    def is_done(self) -> bool:
        return not self.agrees or self._runs >= _RUNS or self._spent > _SECONDS

    def play(self, *arguments: Any) -> int:
        arguments = tuple(argument or 0 for argument in arguments)
        if self.is_done:
            return invoke(self._compiled.address, *arguments)
        began = time.thread_time()
        try:
            is_alike = self._roll(*arguments) if self._is_roll else self._step(began, *arguments)
        except Exception:
            is_alike = None
        result = invoke(self._compiled.address, *arguments)
        if result < FAULT:
            self.agrees = is_alike is not None and is_alike()
        self._runs, self._spent = self._runs + 1, self._spent + time.thread_time() - began
        return result

    def _step(self, began: float, columns_at: int, rows_at: int, *rest: int) -> Callable[[], bool]:
        """Run it in Python, on a copy. Give what compares the block with that copy."""
        plan, played = self._plan, list[int]()
        columns = view(columns_at, FIELDS + len(plan.slots), STRIDE)
        copies = columns.copy(), view(rows_at, sum(plan.rows.values()), STRIDE).copy()

        def lanes() -> Iterator[int]:
            for count in range(_LATER_LANES if self._runs else BLOCK):
                played.append((_LATER_LANES * self._runs + count) * 129 % BLOCK)  # from all over the block
                yield played[-1]
                if self._spent + time.thread_time() - began > _SECONDS:
                    return

        def is_alike() -> bool:
            ours, theirs = (fields_in(plan, self._narrow, *at) for at in ((columns_at, rows_at), map(address, copies)))
            live = np.array_equal(*(one[LIVE].view(np.int32)[played] for one in (columns, copies[0])))
            return live and all(_alike(ours[name][played], theirs[name][played], plan.slots[name]) for name in ours)

        self._in_python(*map(address, copies), *rest, lanes())
        return is_alike

    def _roll(self, columns_at: int, results_at: int, *rest: int) -> Callable[[], bool]:
        results = view(results_at, BLOCK // 8)
        theirs = results.copy()
        self._in_python(columns_at, address(theirs), *rest)
        return lambda: np.array_equal(results, theirs)


def _alike(ours: Any, theirs: Any, slot: Slot) -> bool:
    """Decimals may differ in their last bits, as two libraries' sines do, unless that changes an outcome."""
    if ours.tobytes() == theirs.tobytes():
        return True
    if slot.resolution and not np.array_equal(*np.rint(np.array([ours, theirs]) * float(1 / slot.resolution))):
        return False
    return bool(slot.type == "float" and np.allclose(ours, theirs, rtol=1e-12, atol=1e-12, equal_nan=True))


def disagreeing(kernel: Kernel, calls: Iterable[Call]) -> set[Call]:
    """Those of these compiled steps that leave another state than Python does, or pass where Python raises."""
    comparers, stop = {call: _Comparer(kernel, call) for call in calls}, np.zeros(1, np.int64)
    interruptions: list[BaseException] = []

    def watched(play: Callable[..., int]) -> Callable[..., int]:
        def step(*arguments: Any) -> int:
            try:
                result = play(*arguments)
            except BaseException as error:  # a callback would swallow even Ctrl-C
                interruptions.append(error)
                result = FAULT
            stop[0] |= result >= FAULT or all(comparer.is_done for comparer in comparers.values())
            return result % FAULT

        return step

    trial = copy(kernel)
    plays = {call: kernel.in_python(call) for call, code in kernel.codes.items() if code.in_python}
    plays |= {call: comparer.play for call, comparer in comparers.items()}
    trial.codes = kernel.codes | {call: callback(watched(play)) for call, play in plays.items()}
    program = Program(trial, [])
    with suppress(Stopped, RuleError):  # a mistake is for the run itself to report, with a trial of its own seed
        Machine([kernel.plan], program.ops, (), 0, stop).play(0, BLOCK, _PASSES)
    for error in interruptions:
        if not isinstance(error, Exception):
            raise error
    return {call for call, comparer in comparers.items() if not comparer.agrees}
