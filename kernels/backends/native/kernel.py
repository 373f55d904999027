"""A plan's steps as functions that the driver can call: compiled where that keeps their meaning, or else in Python."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from blastodds.kernels import progress
from blastodds.kernels.backends.native import ahead, compaction, driver, forked, slow_steps
from blastodds.kernels.backends.native.fire import kernel as fire_kernel
from blastodds.kernels.backends.native.in_python import callback, step_in_python
from blastodds.kernels.backends.native.jit import cache
from blastodds.kernels.backends.native.jit.cache import Code
from blastodds.kernels.backends.native.memory import Packed
from blastodds.kernels.backends.native.signatures import RollShape, Shape, narrow_fields, state_layout
from blastodds.kernels.backends.native.sizes import again_if_outgrown, outgrown_by, raise_if_outgrown
from blastodds.kernels.backends.native.uncompilable import ROUNDS_A_FRACTION, Uncompilable
from blastodds.kernels.backends.outside import Guard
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


def _missing_engine_kernels(plan: Plan) -> list[tuple[Any, str]]:
    """Each as its module and the name of its layout. The longest to compile comes first."""
    wanted = [(driver, "MACHINE"), *([(fire_kernel, "BLAZE")] if plan.fire else [])]
    if any(isinstance(node, Passes) and compaction.is_worth_it(node, plan) for node in walk(plan.body)):
        wanted.append((compaction, "BLOCK_ORDER"))
    unloaded = [(module, layout) for module, layout in wanted if module.run not in _engine]
    return [(module, name) for module, name in unloaded if not cache.has(_engine_key(module.run, vars(module)[name]))]


def engine_code(function: Any, layout: Record) -> Code:
    """One of the engine's own kernels."""
    if function not in _engine:
        ahead.wait_for(function)
        key = _engine_key(function, layout)
        _engine[function] = cache.code(key, lambda: _builder("step_loop").whole(function, layout), lambda: None)
    return _engine[function]


class Build(NamedTuple):
    """What a step, a test or a fire's roll is compiled from."""

    call: Call
    shape: Shape | RollShape

    @property
    def key(self) -> object:
        return self.call.fingerprint, self.shape

    def fill(self) -> Any:
        loop = "step_loop" if isinstance(self.shape, Shape) else "fire_roll_loop"
        return _builder(loop).over_trials(self.call.function, self.shape)


def builds(plan: Plan, outgrown: int = 0, *, idle: bool = False) -> Iterator[Build]:
    """Those that the plan needs; or with `idle`, also those that its numbers switch off."""
    numbers, state = plan.variant.layout, state_layout(plan, narrow := narrow_fields(plan, outgrown))
    step_shape = partial(Shape, numbers, outgrown=outgrown, narrow=narrow)

    def inside(body: Sequence[Planned], masked: bool) -> Iterator[Build]:
        for node in body:
            if isinstance(node, FireCall):
                assert plan.fire
                for roll, call in enumerate(node.rolls):
                    yield Build(call, RollShape(numbers, plan.fire.ground.layout, roll, outgrown))
            elif isinstance(node, Call):
                yield Build(node, step_shape(state, node.items, tuple(sorted(node.writes)), masked, False))
            elif node.count or idle:
                if test := node.until:
                    yield Build(test, step_shape(_read_only(state), test.items, (), True, True, node.stays_if))
                yield from inside(node.body, masked or test is not None)

    return inside(plan.body, any(isinstance(node, Passes) and node.endless for node in walk(plan.body, idle=True)))


class Kernel:
    """Only the steps in use are compiled. A number compiles nothing, unless it is the first to switch a step on."""

    @again_if_outgrown
    def __init__(self, plan: Plan) -> None:
        self.plan, self.guard = plan, Guard(plan)
        self.codes: dict[Call, Code] = {}
        self.narrow = narrow_fields(plan, outgrown := outgrown_by(plan))
        self._builds = {build.call: build for build in builds(plan, outgrown)}
        shapes = {call: build.shape for call, build in self._builds.items()}
        self.rolls = {call: shape.roll for call, shape in shapes.items() if isinstance(shape, RollShape)}  # of a fire
        self.masks = any(isinstance(shape, Shape) and shape.masked for shape in shapes.values())
        self._announced = self._searched = False
        if plan.variant not in _packed:
            _packed[plan.variant] = Packed(plan.variant.layout, plan.n)
        self.numbers = _packed[plan.variant]
        if missing := {one.key: one for one in self._builds.values() if not (cache.has(one.key) or one.key in _failed)}:
            with _without_collecting():
                self._compile_side_by_side(list(missing.values()))
        for call, build in self._builds.items():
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
            (self.codes[node].address, node.key)
            if isinstance(node, Call)
            else (node.count, node.depth, node.counts, node.items is None, node.until is None, len(node.body))
            for node in walk(self.plan.body)
        ]
        return self.plan.state, self.plan.rows, self.masks, self.narrow, nodes

    def _announce(self) -> None:
        if not self._announced:
            rehearse(self.plan, 1, 0)  # a plain mistake is reported before any wait
            self._announced = True
            progress.say("Compiling the rule. This takes a few seconds, once.")

    def _compile_side_by_side(self, missing: list[Build]) -> None:
        self._announce()
        engine = _missing_engine_kernels(self.plan)
        tasks: list[Callable[[], object]] = [
            partial(engine_code, module.run, vars(module)[layout]) for module, layout in engine
        ]
        steps: list[Callable[[], object]] = [partial(self._compiled, build) for build in missing]
        if forked.can_fork():
            forked.share([*tasks, *steps])
            return
        for module, layout in engine if len(missing) > 1 else ():  # one step is done before a process could start
            ahead.start(module, layout)
        for task in [*steps, *reversed(tasks)]:
            task()

    def _compiled(self, build: Build) -> Code | None:
        """None if it cannot be compiled, and `_failed` then says why."""
        if (key := build.key) in _failed:
            return None
        try:
            code = cache.code(
                key, build.fill, self._announce, lambda: _builder("pipeline").use_of_fractions(build.call.function)
            )
            if code.agrees is not False:
                return code
            _failed[key] = Uncompilable(_DISAGREES)
        except Uncompilable as why:
            _failed[key] = why.with_traceback(None)
        except RuleError as error:
            if not self._announced:  # the rehearsal ran into it
                raise
            _failed[key] = Uncompilable(str(error), is_mistake=True)
        except Exception:
            _failed[key] = Uncompilable("It uses a part of Python that Numba lacks.")
        return None

    def in_python(self, call: Call) -> Callable[..., int]:
        """The step as Python runs it, with the arguments that its compiled code takes."""
        if isinstance(shape := self._builds[call].shape, Shape):
            return step_in_python(self.plan, call, shape, self.guard)
        from blastodds.kernels.backends.native.fire.memory import roll_in_python

        play: Callable[..., int] = roll_in_python(self.plan, call, self.rolls[call])
        return play

    def _send_to_python(self, call: Call, why: Uncompilable) -> None:
        """With one warning for each step, however many variants share it."""
        if (key := self._builds[call].key) not in _warned:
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
        used = [call for call, code in self.codes.items() if not code.in_python]
        from blastodds.kernels.backends.native.comparison import disagreeing

        with cache.lock:
            if new := [call for call in used if self.codes[call].agrees is None]:
                wrong = {self.codes[call].name for call in disagreeing(self, new)}
                raise_if_outgrown([self.plan])
                for code in (self.codes[call] for call in new):
                    cache.record_comparison(code, agrees=code.name not in wrong)
        for call in used:
            if not self.codes[call].agrees:
                self._send_to_python(call, Uncompilable(_DISAGREES))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba makes so many objects that looking for garbage among them takes a quarter of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@lru_cache(maxsize=256)
def _read_only(state: Record) -> Record:
    """The state as a loop's test sees it."""
    fields = (
        (name, replace(layout, writable=False) if isinstance(layout, Many) else layout) for name, layout in state.fields
    )
    return Record(state.name, tuple(fields))
