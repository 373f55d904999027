"""A plan's steps as functions that the driver can call: compiled where that keeps their meaning, or else in Python."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from blastodds.kernels import progress
from blastodds.kernels.backends.native import ahead, driver, slow_steps
from blastodds.kernels.backends.native.fire import kernel as fire_kernel
from blastodds.kernels.backends.native.in_python import callback, step_in_python
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.jit.cache import Code
from blastodds.kernels.backends.native.memory import Packed
from blastodds.kernels.backends.native.signatures import RollShape, Shape, state_layout
from blastodds.kernels.backends.native.uncompilable import ROUNDS_A_FRACTION, Uncompilable
from blastodds.kernels.backends.outside import Guard, designers_calls
from blastodds.kernels.backends.replay import rehearse
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.steps import FireCall
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.layout import Many, Record
from blastodds.kernels.model.plan_nodes import Call, Passes, Planned, walk
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.plan import Plan

_DISAGREES = "Compiled, it gave other results than Python does from the same dice."

_packed: WeakKeyDictionary[Variant, Packed] = WeakKeyDictionary()
_failed: dict[object, Uncompilable] = {}
_warned: set[object] = set()
_engine: dict[FunctionType, Code] = {}


def _builder(name: str) -> Any:
    """A module that builds machine code. They are slow to import, and a warm cache needs none of them."""
    return import_module(f"blastodds.kernels.backends.native.jit.{name}")


def _engine_key(function: Any, layout: Record) -> object:
    return reach(function).fingerprint, layout


def _compile_engine_ahead(plan: Plan) -> None:
    """The longest first. A rule of few steps would be done before the other process had even started."""
    wanted = [(fire_kernel, "BLAZE"), (driver, "MACHINE")] if plan.fire else [(driver, "MACHINE")]
    for module, layout in wanted if len(designers_calls(plan)) > 1 else ():
        if module.run not in _engine and not cache.has(_engine_key(module.run, vars(module)[layout])):
            ahead.start(module, layout)


def engine_code(function: Any, layout: Record) -> Code:
    """One of the engine's own kernels."""
    if function not in _engine:
        ahead.wait_for(function)
        key = _engine_key(function, layout)
        _engine[function] = cache.code(key, lambda: _builder("step_loop").whole(function, layout), lambda: None)
    return _engine[function]


class Kernel:
    """Every step is compiled, in use or not, so that changing a number never compiles again."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.guard = plan, Guard(plan)
        self.codes: dict[Call, Code] = {}
        self.rolls: dict[Call, int] = {}  # of a spreading fire: which of the three each is
        self._shapes: dict[Call, Any] = {}
        self._announced = self._searched = False
        self._state = state_layout(plan)
        loops = [node for node in walk(plan.body, idle=True) if isinstance(node, Passes)]
        self.masks = any(loop.until or loop.endless for loop in loops)  # whether a trial can be out of play
        if plan.variant not in _packed:
            _packed[plan.variant] = Packed(plan.variant.layout, plan.n)
        self.numbers = _packed[plan.variant]
        self._compile(plan.body, any(loop.endless for loop in loops))
        if self._announced:  # before anything waits for a kernel that is being compiled ahead
            engine_code(driver.run, driver.MACHINE)
        self._keep_fractions_exact()
        self._compare_new_steps()

    @property
    def form(self) -> object:
        """All that a program is laid out from. Two kernels of one form differ only in the values of their numbers."""
        nodes = [
            (self.codes[node].address, node.key)
            if isinstance(node, Call)
            else (node.count, node.depth, node.counts, node.items is None, node.until is None, len(node.body))
            for node in walk(self.plan.body)
        ]
        return self.plan.state, self.plan.rows, self.masks, nodes

    def _compile(self, body: tuple[Planned, ...], masked: bool) -> None:
        for node in body:
            if isinstance(node, FireCall):
                for roll, call in enumerate(node.rolls):
                    self._add_roll(call, roll)
            elif isinstance(node, Call):
                self._add(node, masked, is_test=False)
            else:
                if node.until:
                    self._add(node.until, True, is_test=True, stays_if=node.stays_if)
                self._compile(node.body, masked or node.until is not None)

    def _announce(self) -> None:
        if not self._announced:
            rehearse(self.plan, 1, 0)  # a plain mistake is reported before any wait
            self._announced = True
            _compile_engine_ahead(self.plan)
            progress.say("Compiling the rule. This takes a few seconds, once.")

    def _add(self, call: Call, masked: bool, *, is_test: bool, stays_if: bool = False) -> None:
        state = _read_only(self._state) if is_test else self._state
        written = tuple(sorted(call.writes))
        shape = Shape(self.plan.variant.layout, state, call.items, written, masked, is_test, stays_if)
        self._load(call, shape, lambda: _builder("step_loop").over_trials(call.function, shape))

    def _add_roll(self, call: Call, roll: int) -> None:
        assert self.plan.fire
        self.rolls[call] = roll
        shape = RollShape(self.plan.variant.layout, self.plan.fire.ground.layout, roll)
        self._load(call, shape, lambda: _builder("fire_roll_loop").over_trials(call.function, shape))

    def compiled(self, call: Call, shape: object, fill: Callable[[], Any]) -> Code:
        key = call.fingerprint, shape
        return cache.code(key, fill, self._announce, lambda: _builder("pipeline").use_of_fractions(call.function))

    def _load(self, call: Call, shape: object, fill: Callable[[], Any]) -> None:
        self._shapes[call], key = shape, (call.fingerprint, shape)
        if key not in _failed:
            try:
                self.codes[call] = self.compiled(call, shape, fill)
                if self.codes[call].agrees is False:
                    _failed[key] = Uncompilable(_DISAGREES)
            except Uncompilable as why:
                _failed[key] = why.with_traceback(None)
            except RuleError as error:
                if not self._announced:  # the rehearsal ran into it
                    raise
                _failed[key] = Uncompilable(str(error), is_mistake=True)
            except Exception:
                _failed[key] = Uncompilable("It uses a part of Python that Numba lacks.")
        if key in _failed:
            self._send_to_python(call, _failed[key])

    def in_python(self, call: Call) -> Callable[..., int]:
        """The step as Python runs it, with the arguments that its compiled code takes."""
        if call not in self.rolls:
            return step_in_python(self.plan, call, self._shapes[call], self.guard)
        from blastodds.kernels.backends.native.fire.memory import roll_in_python

        play: Callable[..., int] = roll_in_python(self.plan, call, self.rolls[call])
        return play

    def _send_to_python(self, call: Call, why: Uncompilable) -> None:
        """With one warning for each step, however many variants share it."""
        if (key := (call.fingerprint, self._shapes[call])) not in _warned:
            if not self._searched:
                self._searched = True
                slow_steps.look_for_mistakes(self.plan)
            slow_steps.warn(self.plan, call, why)
            _warned.add(key)
        self.codes[call] = callback(self.in_python(call))

    def _keep_fractions_exact(self) -> None:
        """A step runs in Python if it rounds or compares a Fraction, or stores one for another step to."""
        exact = self.plan.variant.fractions
        uses = {call: code.fractions for call, code in self.codes.items() if code.fractions}
        for call, use in uses.items():
            places = [use.rounded[name] for name in exact if name in use.rounded]
            for field, source, place in use.stored:
                if (not source or source in exact) and any(field in other.rounded for other in uses.values()):
                    places.append(place)
            if places:
                self._send_to_python(call, Uncompilable(ROUNDS_A_FRACTION, min(places)))

    def _compare_new_steps(self) -> None:
        """Each is compared with Python once, the first time that a variant uses it."""
        if all(code.in_python or code.agrees for code in self.codes.values()):
            return
        used = [call for call in designers_calls(self.plan) if not self.codes[call].in_python]
        if all(self.codes[call].agrees for call in used):
            return
        from blastodds.kernels.backends.native.comparison import disagreeing

        with cache.lock:
            if new := [call for call in used if self.codes[call].agrees is None]:
                wrong = {self.codes[call].name for call in disagreeing(self, new)}
                for code in (self.codes[call] for call in new):
                    cache.record_comparison(code, agrees=code.name not in wrong)
        for call in used:
            if not self.codes[call].agrees:
                self._send_to_python(call, Uncompilable(_DISAGREES))


@lru_cache(maxsize=256)
def _read_only(state: Record) -> Record:
    """The state as a loop's test sees it."""
    fields = (
        (name, replace(layout, writable=False) if isinstance(layout, Many) else layout) for name, layout in state.fields
    )
    return Record(state.name, tuple(fields))
