"""A plan's steps as functions that the driver can call: compiled where that keeps their meaning, or else in Python."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from types import ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from blastodds.kernels import progress
from blastodds.kernels.backends.native import compaction, driver, slow_steps
from blastodds.kernels.backends.native.fire import kernel as fire_kernel
from blastodds.kernels.backends.native.in_python import callback, step_in_python
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.jit.cache import Code
from blastodds.kernels.backends.native.memory import Packed
from blastodds.kernels.backends.native.signatures import RollShape, Shape, narrow_fields, state_layout
from blastodds.kernels.backends.native.sizes import again_if_outgrown, outgrown_by, raise_if_outgrown
from blastodds.kernels.backends.native.uncompilable import NUMBA_LACKS, ROUNDS_A_FRACTION, Uncompilable
from blastodds.kernels.backends.outside import Guard
from blastodds.kernels.backends.replay import rehearse
from blastodds.kernels.errors import RuleError
from blastodds.kernels.fire.steps import FireCall
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.layout import Record
from blastodds.kernels.model.plan_nodes import Call, Planned, loops_in, walk
from blastodds.kernels.model.variant import Variant
from blastodds.kernels.plan import Plan

_DISAGREES = "Compiled, it gave other results than Python does from the same dice."

_packed: WeakKeyDictionary[Variant, Packed] = WeakKeyDictionary()
_failed: dict[object, Uncompilable] = {}
_warned: set[object] = set()


def _build(function: Any, shape: Shape | RollShape | Record, name: str) -> Code:
    from blastodds.kernels.backends.native.jit import codegen  # slow to import, and a warm cache does not need it

    code: Code = codegen.build(name, function, shape)
    return code


def _engine_key(module: ModuleType) -> object:
    return reach(module.run).fingerprint, module.LAYOUT


@lru_cache
def engine_code(module: ModuleType) -> Code:
    """One of the engine's own kernels: a module's `run`, which is handed a record of the module's `LAYOUT`."""
    return cache.code(_engine_key(module), partial(_build, module.run, module.LAYOUT))


def _engine_kernels(plan: Plan) -> list[ModuleType]:
    """Those that it needs, the longest to compile first."""
    compacts = any(compaction.is_worth_it(loop, plan) for loop in loops_in(plan.body))
    return [driver, *([fire_kernel] if plan.fire else []), *([compaction] if compacts else [])]


class Build(NamedTuple):
    """What a step, a test or a fire's roll is compiled from."""

    call: Call
    shape: Shape | RollShape

    @property
    def key(self) -> object:
        return self.call.fingerprint, self.shape


def builds(plan: Plan, outgrown: int = 0, *, idle: bool = False) -> Iterator[Build]:
    """Those that the plan needs; or with `idle`, also those that its numbers switch off."""
    numbers, narrow = plan.variant.layout, narrow_fields(plan, outgrown)
    state = state_layout(plan, narrow, writable=True)
    step_shape = partial(Shape, numbers, outgrown=outgrown, narrow=narrow)

    def inside(body: Sequence[Planned], masked: bool) -> Iterator[Build]:
        for node in body:
            if isinstance(node, FireCall):
                assert plan.fire
                for roll, call in enumerate(node.rolls):
                    yield Build(call, RollShape(numbers, plan.fire.ground.layout, roll, outgrown))
            elif isinstance(node, Call):
                yield Build(node, step_shape(state, node.items, masked))
            elif node.count or idle:
                if test := node.until:
                    read_only = state_layout(plan, narrow, writable=False)
                    yield Build(test, step_shape(read_only, test.items, True, is_test=True, stays_if=node.stays_if))
                yield from inside(node.body, masked or test is not None)

    return inside(plan.body, any(loop.endless for loop in loops_in(plan.body, idle=True)))


class Kernel:
    """Only the steps in use are compiled. A number compiles nothing, unless it is the first to switch a step on."""

    @again_if_outgrown
    def __init__(self, plan: Plan) -> None:
        self.plan, self.guard = plan, Guard(plan)
        self.codes: dict[Call, Code] = {}
        self.narrow = narrow_fields(plan, outgrown := outgrown_by(plan))
        self.builds = {build.call: build for build in builds(plan, outgrown)}
        self.masks = any(isinstance(one.shape, Shape) and one.shape.masked for one in self.builds.values())
        self._announced = self._searched = False
        if plan.variant not in _packed:
            _packed[plan.variant] = Packed(plan.variant.layout, plan.n)
        self.numbers = _packed[plan.variant]
        if missing := {one.key: one for one in self.builds.values() if not (cache.has(one.key) or one.key in _failed)}:
            self._compile_side_by_side(missing.values())
        for call, build in self.builds.items():
            if code := self._compiled(build):
                self.codes[call] = code
            else:
                self._send_to_python(call, _failed[build.key])
        self._keep_fractions_exact()
        self._compare_new_steps()

    @property
    def form(self) -> object:
        """All that a program is laid out from. Two kernels of one form differ only in the values of their numbers."""
        nodes = [
            (self.codes[node].address, node.key) if isinstance(node, Call) else node.outline
            for node in walk(self.plan.body)
        ]
        return self.plan.state, self.plan.rows, self.masks, self.narrow, nodes

    def _announce(self) -> None:
        if not self._announced:
            rehearse(self.plan, 1, 0)  # a plain mistake is reported before any wait
            self._announced = True
            progress.say("Compiling the rule. This takes a few seconds, once.")

    def _compile_side_by_side(self, missing: Iterable[Build]) -> None:
        from blastodds.kernels.backends.native.side_by_side import compile_all

        self._announce()
        kernels = [module for module in _engine_kernels(self.plan) if not cache.has(_engine_key(module))]
        _compiling(lambda: compile_all(kernels, [partial(self._compiled, build) for build in missing]))

    def _compiled(self, build: Build) -> Code | None:
        """None if it cannot be compiled, and `_failed` then says why."""

        def announced_build(name: str) -> Code:
            self._announce()
            return _build(build.call.function, build.shape, name)

        if (key := build.key) in _failed:
            return None
        try:
            if (code := cache.code(key, announced_build)).agrees is not False:
                return code
            _failed[key] = Uncompilable(_DISAGREES)
        except Uncompilable as why:
            _failed[key] = why.with_traceback(None)
        except RuleError as error:
            if not self._announced:  # the rehearsal ran into it
                raise
            _failed[key] = Uncompilable(str(error), is_mistake=True)
        except Exception:
            _failed[key] = Uncompilable(NUMBA_LACKS)
        return None

    def in_python(self, call: Call) -> Callable[..., int]:
        """The step as Python runs it, with the arguments that its compiled code takes."""
        if isinstance(shape := self.builds[call].shape, Shape):
            return step_in_python(self.plan, call, shape, self.guard)
        from blastodds.kernels.backends.native.fire.memory import roll_in_python

        return roll_in_python(self.plan, call, shape.roll)

    def _send_to_python(self, call: Call, why: Uncompilable) -> None:
        """With one warning for each step, however many variants share it."""
        if (key := self.builds[call].key) not in _warned:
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
        unproven = {call: code for call, code in self.codes.items() if not (code.in_python or code.agrees)}
        if not unproven:
            return
        from blastodds.kernels.backends.native.comparison import disagreeing

        with cache.lock:
            if new := {call: code for call, code in unproven.items() if code.agrees is None}:
                wrong = {new[call].name for call in disagreeing(self, new)}
                raise_if_outgrown([self.plan])
                for code in new.values():
                    code.agrees = code.name not in wrong
                    cache.write(code)
        for call, code in unproven.items():
            if not code.agrees:
                self._send_to_python(call, Uncompilable(_DISAGREES))


def _compiling(work: Callable[[], None]) -> None:
    """Numba makes so many objects that looking for garbage among them would take a quarter of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        work()
    finally:
        if was_on:
            gc.enable()


# Python keeps its frames in 16 kB chunks, and asks the system for one each time that a call crosses an edge. In Numba's
# deep recursion that takes a tenth of the time. A frame of just over 512 kB gets a chunk of 1 MB, with room for it all.
_compiling.__code__ = _compiling.__code__.replace(co_stacksize=1 << 16)
