"""Writing comprehensions, generators and inner functions out in the function that holds them.

Numba's own inliner takes no generator, mixes up default arguments, and removes unused lines that would have raised.
"""

import inspect
import operator
from collections.abc import Iterator
from types import CellType, FunctionType
from typing import Any

from numba.core import ir
from numba.core.ir_utils import add_offset_to_labels, replace_vars

from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.ir_tools import (
    COMPARING,
    Sources,
    Writer,
    assignments,
    cannot,
    editing,
    is_among,
    is_expr,
    is_idle,
    read_by,
    tidy,
    translated,
)

_TAKE_ALL = sum, min, max, list, sorted, set  # they read a generator to its end at once, so a list will do
_MOST = 200  # calls written out, which only a function that calls itself would pass


def _each(items: Any) -> Any:
    for item in items:  # noqa: UP028 (`yield from` cannot be written out)
        yield item


def _keyed(items: Any, key: Any) -> Any:
    pairs = []
    for item in items:
        pairs.append((key(item), item))  # a comprehension would make `key` a cell
    return pairs


def inline(func_ir: Any) -> None:
    _pair_with_keys(func_ir)
    _pick_from_generators(func_ir)
    for _ in range(_MOST):
        if not any(is_expr(assign.value, "make_function") for assign in assignments(func_ir)):
            return
        _skip_shortcuts(func_ir)
        sources = Sources(func_ir)
        calls = ((block, call) for block in func_ir.blocks.values() for call in block.find_exprs("call"))
        site = next(((block, call) for block, call in calls if is_expr(sources[call.func], "make_function")), None)
        if site is None:
            return
        _write_out(func_ir, *site, sources)
        _pair_with_keys(func_ir)
    raise cannot("It has an inner function that calls itself.", func_ir)


def _call_inner(new: Writer, function: Any, *arguments: Any) -> Any:
    """Call one of our functions as an inner one, so that it will be written out."""
    return new.call(new.temp(ir.Expr.make_function(None, function.__code__, None, None, new.loc)), *arguments)


def _pair_with_keys(func_ir: Any) -> None:
    """Make `sorted(items, key=…)` and `items.sort(key=…)` sort a list of each item with its key."""
    sources = Sources(func_ir)
    for assign, new in editing(func_ir.blocks.values(), "call"):
        if (key := (named := dict((call := assign.value).kws)).pop("key", None)) is None or call.vararg:
            continue
        if sources.constant(call.func) is sorted and len(call.args) == 1:
            items = new.call(list, *call.args) if _is_generator(sources, *call.args) else call.args[0]
            call.args, call.kws = [_call_inner(new, _keyed, items, key)], list(named.items())
            call.func = new.function(stand_ins.sorted_by_keys)
        elif sources.method(call) == "sort" and not call.args:
            items = sources.unbind(call)
            call.args, call.kws = [items, _call_inner(new, _keyed, items, key)], list(named.items())
            call.func = new.function(stand_ins.sort_by_keys)


def _is_generator(sources: Sources, variable: Any) -> bool:
    made: Any = sources[call.func] if is_expr(call := sources[variable], "call") else None
    return is_expr(made, "make_function") and bool(made.code.co_flags & inspect.CO_GENERATOR)


def _pick_from_generators(func_ir: Any) -> None:
    """Make `min(items, key=…)` into `min((item for item in items), key=…)`, and `max` likewise."""
    sources = Sources(func_ir)
    for assign, new in editing(func_ir.blocks.values(), "call"):
        call = assign.value
        is_keyed = _picks(sources.constant(call.func), call) and "key" in dict(call.kws)
        if is_keyed and not _is_generator(sources, *call.args):
            call.args = [_call_inner(new, _each, *call.args)]


def _picks(function: Any, call: Any) -> bool:
    """Whether it is `min` or `max` of one list."""
    return is_among(function, min, max) and len(call.args) == 1 and dict(call.kws).keys() <= {"key", "default"}


def _skip_shortcuts(func_ir: Any) -> None:
    """From 3.14, Python compiles `any(… for …)` twice, and picks by `any is any`. Keep the plain call."""
    sources = Sources(func_ir)
    for block in func_ir.blocks.values():
        if isinstance(branch := block.terminator, ir.Branch) and (truth := sources.call(branch.cond, bool)):
            is_identity = is_expr(test := sources[truth.args[0]], "binop") and test.fn is operator.is_
            if is_identity and is_among(sources.constant(test.rhs), any, all, tuple, list, set):
                block.body = [one for one in block.body[:-1] if not is_among(getattr(one, "value", None), test, truth)]
                block.append(ir.Jump(branch.falsebr, branch.loc))
    tidy(func_ir)


def _write_out(func_ir: Any, block: Any, given: Any, sources: Sources) -> None:
    """Put an inner function's body in the place of a call of it."""
    place = next(k for k, statement in enumerate(block.body) if getattr(statement, "value", None) is given)
    made, call = sources[given.func], block.body[place]
    code, scope = made.code, block.scope
    if given.kws or given.vararg or len(given.args) != code.co_argcount or code.co_flags & inspect.CO_VARARGS:
        raise cannot("It calls an inner function with default or named arguments. Define it outside the step.", call)
    cells = tuple(CellType(None) for _ in code.co_freevars)
    callee = translated(FunctionType(code, func_ir.func_id.func.__globals__, closure=cells))
    blocks = add_offset_to_labels(callee.blocks, max(func_ir.blocks) + 1)
    own = {assign.target.name for inner in blocks.values() for assign in inner.find_insts(ir.Assign)}
    if not own.isdisjoint(code.co_freevars):
        raise cannot("It sets a variable of the step from inside a comprehension or an inner function.", call)
    own |= {variable.name for inner in blocks.values() for statement in inner.body for variable in read_by(statement)}
    replace_vars(blocks, {name: scope.define(f"{name}${min(blocks)}", call.loc) for name in sorted(own)})
    enclosed = sources[made.closure].items if made.closure else ()
    for inner in blocks.values():
        inner.scope = scope
        for assign in inner.find_insts(ir.Assign):
            if isinstance(assign.value, ir.Arg):
                assign.value = given.args[assign.value.index]
            elif isinstance(assign.value, ir.FreeVar):
                assign.value = enclosed[assign.value.index]
            elif is_expr(assign.value, "cast"):
                assign.value = assign.value.value

    func_ir.blocks.update(blocks)
    body = _Body(func_ir, list(blocks.values()), block, place)
    if code.co_flags & inspect.CO_GENERATOR:
        _consume(body, call, sources)
    else:
        for new, returned in body.returns():
            new.set(call.target, returned)
    block.body += [*body.start.body, ir.Jump(min(blocks), call.loc)]


class _Body:
    """An inner function's blocks, in the place of the call that splits a block in two.

    `start` collects what must come first. `rest` is what followed the call, in a new block whose label is `after`.
    """

    def __init__(self, func_ir: Any, blocks: list[Any], block: Any, place: int) -> None:
        self.func_ir, self.blocks, self.start = func_ir, blocks, Writer(block.scope, block.body[place].loc)
        self.after, following = self.new_block()
        self.rest = following.body
        self.rest += block.body[place + 1 :]
        del block.body[place:]

    def writer(self) -> Writer:
        return Writer(self.start.scope, self.start.loc)

    def new_block(self) -> tuple[int, Writer]:
        """Its label, and what fills it."""
        new, label = self.writer(), max(self.func_ir.blocks) + 1
        self.func_ir.blocks[label] = ir.Block(new.scope, new.loc)
        self.func_ir.blocks[label].body = new.body
        return label, new

    def returns(self) -> Iterator[tuple[Writer, Any]]:
        """For each `return`, a writer of what is done in its place, and its value. Then comes `after`, or a fault."""
        for block in self.blocks:
            if isinstance(block.terminator, ir.Return):
                yield (new := self.writer()), block.terminator.value
                block.body[-1:] = new.body
                if not (new.body and new.body[-1].is_terminator):
                    block.append(ir.Jump(self.after, new.loc))

    def yields(self) -> Iterator[tuple[Writer, Any, int]]:
        """For each `yield`, a writer of what ends its block instead, its item, and the label of what follows it."""
        for block in self.blocks:
            for place, statement in reversed(list(enumerate(block.body))):
                if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield):
                    new, (later, following) = self.writer(), self.new_block()
                    new.set(statement.target, None)
                    following.body += block.body[place + 1 :]
                    yield new, statement.value.value, later
                    block.body[place:] = new.body


def _consume(body: _Body, call: Any, sources: Sources) -> None:
    """Turn a generator's body into the loop of the `sum`, `any` or the like that it is handed straight to."""
    generator = call.target
    place, taker = next(
        (place, one)
        for place, one in enumerate(body.rest)
        if not is_idle(one) or generator.name in [variable.name for variable in read_by(one)]
    )
    taking: Any = getattr(taker, "value", None)
    is_handed = is_expr(taking, "call") and generator.is_temp and [v.name for v in taking.args[:1]] == [generator.name]
    function = sources.constant(taking.func) if is_handed else None
    if not is_among(function, any, all, next, *_TAKE_ALL):
        raise cannot("It keeps a generator for later. Write it as a list, in square brackets.", call)
    if function not in (list, next) and "key" not in dict(taking.kws) and _is_order_blind(body, function):
        _list_a_set(body, call.value.args[0])
    if function is next or _picks(function, taking):
        body.start.body += body.rest[:place]  # these make the key and the default
        del body.rest[:place]
        taker.value = _first(body, *taking.args[1:2]) if function is next else _best(body, function, dict(taking.kws))
    elif function in (sum, any, all) and len(taking.args) == 1 and not taking.kws:
        taker.value = _total(body) if function is sum else _verdict(body, deciding=function is any)
    else:
        _collect(body, generator)


def _is_order_blind(body: _Body, taker: Any) -> bool:
    """Whether a generator only counts and compares, so that it rolls no die, and what is added up is no decimal."""
    sources = Sources(body.func_ir)
    for value in (assign.value for block in body.blocks for assign in block.find_insts(ir.Assign)):
        if is_expr(value, "call") and sources.constant(value.func) is not bool and sources.method(value) != "count":
            return False
        if isinstance(value, ir.Yield) and taker is sum:
            is_test = is_expr(item := sources[value.value], "binop") and item.fn in COMPARING
            if not (is_test or type(sources.constant(value.value)) is int):
                return False
    return True


def _list_a_set(body: _Body, iterator: Any) -> None:
    """Have a generator over `set(…)` go through a list of its items, which are in the kernel's own order.

    Older Pythons make the iterator before they call the generator, and newer ones inside it.
    """
    sources = Sources(body.func_ir)
    own = [sources[iterator], *(made for block in body.blocks for made in block.find_exprs("getiter"))]
    for assign, new in editing(body.func_ir.blocks.values(), "getiter"):
        if is_among(assign.value, *own) and sources.call(assign.value.value, set):
            assign.value.value = new.call(stand_ins.in_any_order, assign.value.value)


def _collect(body: _Body, result: Any) -> None:
    items = body.start.temp(ir.Expr.build_list([], result.loc))
    for new, _ in body.returns():
        new.set(result, items)
    for new, item, later in body.yields():
        new.call(new.temp(ir.Expr.getattr(items, "append", new.loc)), item)
        new.jump(later)


def _total(body: _Body) -> Any:
    total, lost, result = body.start.temp(0), body.start.temp(0), body.start.variable()
    for new, _ in body.returns():
        new.set(result, new.calling(stand_ins.add_compensation, total, lost))
    for new, item, later in body.yields():
        new.set(lost, new.binop(operator.add, lost, new.call(stand_ins.lost_in_adding, total, item)))
        new.set(total, new.binop(operator.add, total, item))
        new.jump(later)
    return result


def _verdict(body: _Body, *, deciding: bool) -> Any:
    """That of `any`, which the first true item decides, or of `all`."""
    result = body.start.variable()
    for new, _ in body.returns():
        new.set(result, not deciding)
    for new, item, later in body.yields():
        decided, leaving = body.new_block()
        leaving.set(result, deciding)
        leaving.jump(body.after)
        new.branch(item, *((decided, later) if deciding else (later, decided)))
    return result


def _first(body: _Body, default: Any = None) -> Any:
    """That of `next`. With no item and no default, it faults."""
    result = body.start.variable()
    for new, _ in body.returns():
        if default:
            new.set(result, default)
        else:
            new.body.append(ir.Raise(None, new.loc))
    for new, item, _ in body.yields():
        new.set(result, item)
        new.jump(body.after)
    return result


def _best(body: _Body, function: Any, named: dict[str, Any]) -> Any:
    """That of `min` or `max`. With no item and no default, it faults."""
    best, best_score, has_one = body.start.variable(), body.start.variable(), body.start.temp(False)
    if "default" in named:
        body.start.set(best, named["default"])
    for new, _ in body.returns():
        if "default" not in named:
            new.call(stand_ins.require, has_one)
    for new, item, later in body.yields():
        score = new.temp(new.calling(named["key"], item) if "key" in named else item)
        (take, taking), (compare, comparing) = body.new_block(), body.new_block()
        for target, value in (best, item), (best_score, score), (has_one, True):
            taking.set(target, value)
        taking.jump(later)
        is_better = comparing.binop(operator.lt if function is min else operator.gt, score, best_score)
        comparing.branch(comparing.temp(is_better), take, later)
        new.branch(has_one, compare, take)
    return best
