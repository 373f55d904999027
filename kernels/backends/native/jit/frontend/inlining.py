"""Writing comprehensions, generators and inner functions out in the function that holds them.

Numba's own inliner takes no generator, mixes up default arguments, and removes unused lines that would have raised.
"""

import inspect
import operator
from types import CellType, FunctionType
from typing import Any

from numba.core import bytecode, ir
from numba.core.ir_utils import add_offset_to_labels, replace_vars

from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.ir_tools import (
    Sources,
    Writer,
    assignments,
    cannot,
    is_expr,
    is_idle,
    read_by,
    tidy,
    translated,
)

_TAKE_ALL = sum, min, max, list, sorted, set  # they read a generator to its end at once, so a list will do
_COMPARING = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge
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
        if not any(is_expr(assign.value, "make_function") for _, assign in assignments(func_ir)):
            return
        _skip_shortcuts(func_ir)
        sources = Sources(func_ir)
        calls = (found for found in assignments(func_ir) if is_expr(found[1].value, "call"))
        site = next((found for found in calls if is_expr(sources[found[1].value.func], "make_function")), None)
        if site is None:
            return
        _write_out(func_ir, *site, sources)
        _pair_with_keys(func_ir)
    raise cannot("It has an inner function that calls itself.", func_ir)


def _pair_with_keys(func_ir: Any) -> None:
    """Make `sorted(items, key=…)` and `items.sort(key=…)` sort a list of each item with its key."""
    function: Any
    sources = Sources(func_ir)
    for block, assign in assignments(func_ir):
        if is_expr(call := assign.value, "call") and "key" in (named := dict(call.kws)) and not call.vararg:
            new, method = Writer(block.scope, assign.loc), sources.assignment(call.func)
            if sources.constant(call.func) is sorted and len(call.args) == 1:
                function, items, before = stand_ins.sorted_by_keys, call.args[0], []
                if is_expr(made := sources[items], "call") and _is_generator(sources[made.func]):
                    items = new.call(list, items)
            elif method and is_expr(method.value, "getattr") and method.value.attr == "sort" and not call.args:
                method.value = method.value.value
                function, items, before = stand_ins.sort_by_keys, call.func, [call.func]
            else:
                continue
            keyed = new.temp(ir.Expr.make_function(None, _keyed.__code__, None, None, assign.loc))
            pairs = new.temp(ir.Expr.call(keyed, [items, named.pop("key")], (), assign.loc))
            call.func, call.args, call.kws = new.calling(function).func, [*before, pairs], list(named.items())
            new.insert(block, assign)


def _is_generator(made: Any) -> bool:
    return is_expr(made, "make_function") and bool(made.code.co_flags & inspect.CO_GENERATOR)


def _pick_from_generators(func_ir: Any) -> None:
    """Make `min(items, key=…)` into `min((item for item in items), key=…)`, and `max` likewise."""
    sources = Sources(func_ir)
    for block, assign in assignments(func_ir):
        call = assign.value
        if is_expr(call, "call") and _picks(sources.constant(call.func), call) and "key" in dict(call.kws):
            made: Any = sources[given.func] if is_expr(given := sources[call.args[0]], "call") else None
            if not _is_generator(made):
                new = Writer(block.scope, assign.loc)
                each = new.temp(ir.Expr.make_function(None, _each.__code__, None, None, assign.loc))
                call.args = [new.temp(ir.Expr.call(each, call.args, (), assign.loc))]
                new.insert(block, assign)


def _picks(function: Any, call: Any) -> bool:
    """Whether it is `min` or `max` of one list."""
    return (function is min or function is max) and len(call.args) == 1 and dict(call.kws).keys() <= {"key", "default"}


def _skip_shortcuts(func_ir: Any) -> None:
    """From 3.14, Python compiles `any(… for …)` twice, and picks by `any is any`. Keep the plain call."""
    sources = Sources(func_ir)
    for block in func_ir.blocks.values():
        if isinstance(branch := block.terminator, ir.Branch) and is_expr(truth := sources[branch.cond], "call"):
            test: Any = sources[truth.args[0]] if sources.constant(truth.func) is bool else None
            if is_expr(test, "binop") and test.fn is operator.is_ and callable(sources.constant(test.rhs)):
                if not any(sources.constant(test.rhs) is own for own in (any, all, tuple, list, set)):
                    continue
                values = ((statement, getattr(statement, "value", None)) for statement in block.body[:-1])
                block.body = [statement for statement, value in values if value is not test and value is not truth]
                block.append(ir.Jump(branch.falsebr, branch.loc))
    tidy(func_ir)


def _write_out(func_ir: Any, block: Any, call: Any, sources: Sources) -> None:
    made, given = sources[call.value.func], call.value
    code, scope = made.code, block.scope
    if given.kws or given.vararg or len(given.args) != code.co_argcount or code.co_flags & inspect.CO_VARARGS:
        raise cannot("It calls an inner function with default or named arguments. Define it outside the step.", call)
    cells = tuple(CellType(None) for _ in code.co_freevars)
    callee = translated(
        bytecode.FunctionIdentity.from_function(FunctionType(code, func_ir.func_id.func.__globals__, closure=cells))
    )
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

    place, rest = next(k for k, statement in enumerate(block.body) if statement is call), ir.Block(scope, call.loc)
    block.body, rest.body = block.body[:place], block.body[place + 1 :]
    func_ir.blocks.update(blocks)
    func_ir.blocks[after := max(blocks) + 1] = rest
    if code.co_flags & inspect.CO_GENERATOR:
        _consume(func_ir, list(blocks.values()), call, block, after, sources)
    else:
        for inner in blocks.values():
            if isinstance(end := inner.terminator, ir.Return):
                inner.body[-1:] = [ir.Assign(end.value, call.target, end.loc), ir.Jump(after, end.loc)]
    block.append(ir.Jump(min(blocks), call.loc))


def _consume(func_ir: Any, blocks: list[Any], call: Any, before: Any, after: int, sources: Sources) -> None:
    """Turn a generator's body into the loop of the `sum`, `any` or the like that it is handed straight to."""
    rest = func_ir.blocks[after].body
    taker = next(one for one in rest if not is_idle(one) or call.target.name in [v.name for v in read_by(one)])
    taking: Any = getattr(taker, "value", None)
    is_handed = (
        is_expr(taking, "call") and call.target.is_temp and [v.name for v in taking.args[:1]] == [call.target.name]
    )
    function = sources.constant(taking.func) if is_handed else None
    is_alone = is_handed and len(taking.args) == 1 and not taking.kws
    if not any(function is known for known in (any, all, next, *_TAKE_ALL)):
        raise cannot("It keeps a generator for later. Write it as a list, in square brackets.", call)
    if function is next:
        _take_first(func_ir, blocks, taker, before, after)
        return
    if function is not list and "key" not in dict(taking.kws) and _is_order_blind(func_ir, blocks, function):
        _list_a_set(func_ir, blocks, call.value.args[0])
    if _picks(function, taking):
        while rest[0] is not taker:  # these make the key and the default
            before.append(rest.pop(0))
        _pick(func_ir, blocks, taker, before, after, operator.lt if function is min else operator.gt)
        return
    if is_alone and function in (sum, any, all):
        taker.value = call.target
    else:
        function = list

    result, start = call.target, Writer(before.scope, call.loc)
    total, lost = (before.scope.make_temp(call.loc) for _ in range(2))
    start.set(total, ir.Expr.build_list([], call.loc) if function is list else ir.Const(0, call.loc))
    start.set(lost, ir.Const(0, call.loc))
    before.body += start.body
    for block in blocks:
        new = Writer(block.scope, call.loc)
        if isinstance(block.terminator, ir.Return):
            ending = new.calling(stand_ins.add_compensation, total, lost) if function is sum else total
            new.set(result, ir.Const(function is all, call.loc) if function in (any, all) else ending)
            block.body[-1:] = [*new.body, ir.Jump(after, call.loc)]
    for block in blocks:
        while (place := _last_yield(block)) is not None:
            new, item, later = Writer(block.scope, call.loc), block.body[place].value.value, block.body[place + 1 :]
            new.set(block.body[place].target, ir.Const(None, call.loc))
            if function is list:
                new.temp(ir.Expr.call(new.temp(ir.Expr.getattr(total, "append", call.loc)), [item], (), call.loc))
            elif function is sum:
                new.set(
                    lost, ir.Expr.binop(operator.add, lost, new.call(stand_ins.lost_in_adding, total, item), call.loc)
                )
                new.set(total, ir.Expr.binop(operator.add, total, item, call.loc))
            else:
                decided = [ir.Assign(ir.Const(function is any, call.loc), result, call.loc), ir.Jump(after, call.loc)]
                ways = [_new_block(func_ir, block, body) for body in (decided, later)]
                later = [ir.Branch(new.call(bool, item), *(ways if function is any else ways[::-1]), call.loc)]
            block.body[place:] = [*new.body, *later]


def _is_order_blind(func_ir: Any, blocks: list[Any], taker: Any) -> bool:
    """Whether a generator only counts and compares, so that it rolls no die, and what is added up is no decimal."""
    sources = Sources(func_ir)
    for value in (assign.value for block in blocks for assign in block.find_insts(ir.Assign)):
        if is_expr(value, "call") and sources.constant(value.func) is not bool:
            if not (is_expr(method := sources[value.func], "getattr") and method.attr == "count"):
                return False
        elif isinstance(value, ir.Yield) and taker is sum:
            is_test = is_expr(item := sources[value.value], "binop") and item.fn in _COMPARING
            if not (is_test or type(sources.constant(value.value)) is int):
                return False
    return True


def _list_a_set(func_ir: Any, blocks: list[Any], iterator: Any) -> None:
    """Have a generator over `set(…)` go through a list of its items, which are in the kernel's own order.

    Older Pythons make the iterator before they call the generator, and newer ones inside it.
    """
    sources = Sources(func_ir)
    for block, assign in assignments(func_ir):
        is_its = any(block is one for one in blocks) or assign is sources.assignment(iterator)
        is_its = is_its and is_expr(assign.value, "getiter")
        if is_its and is_expr(made := sources[assign.value.value], "call") and sources.constant(made.func) is set:
            new = Writer(block.scope, assign.loc)
            assign.value.value = new.call(stand_ins.in_any_order, assign.value.value)
            new.insert(block, assign)


def _take_first(func_ir: Any, blocks: list[Any], taker: Any, before: Any, after: int) -> None:
    """Turn a generator's body into the search of `next`. With no item and no default, it faults."""
    rest, loc, default = func_ir.blocks[after].body, taker.loc, taker.value.args[1:]
    while rest[0] is not taker:  # these make the default
        before.append(rest.pop(0))
    taker.value = first = before.scope.make_temp(loc)
    for block in blocks:
        if isinstance(block.terminator, ir.Return):
            ending = [ir.Assign(default[0], first, loc), ir.Jump(after, loc)] if default else [ir.Raise(None, loc)]
            block.body[-1:] = ending
        while (place := _last_yield(block)) is not None:
            block.body[place:] = [ir.Assign(block.body[place].value.value, first, loc), ir.Jump(after, loc)]


def _pick(func_ir: Any, blocks: list[Any], taker: Any, before: Any, after: int, beats: Any) -> None:
    """Turn a generator's body into the loop of `min` or `max`. With no item and no default, it faults."""
    named, loc = dict(taker.value.kws), taker.loc
    best, best_score, has_one = (before.scope.make_temp(loc) for _ in range(3))
    before.append(ir.Assign(ir.Const(False, loc), has_one, loc))
    if "default" in named:
        before.append(ir.Assign(named["default"], best, loc))
    else:
        check = Writer(before.scope, loc)
        check.call(stand_ins.require, has_one)
        func_ir.blocks[after].body[:0] = check.body
    taker.value = best
    for block in blocks:
        if isinstance(block.terminator, ir.Return):
            block.body[-1] = ir.Jump(after, loc)
        while (place := _last_yield(block)) is not None:
            new, item = Writer(block.scope, loc), block.body[place].value.value
            new.set(block.body[place].target, ir.Const(None, loc))
            score = new.temp(ir.Expr.call(named["key"], [item], (), loc) if "key" in named else item)
            later = _new_block(func_ir, block, block.body[place + 1 :])
            taking, comparing = Writer(block.scope, loc), Writer(block.scope, loc)
            for target, value in (best, item), (best_score, score), (has_one, ir.Const(True, loc)):
                taking.set(target, value)
            take = _new_block(func_ir, block, [*taking.body, ir.Jump(later, loc)])
            is_better = comparing.call(bool, comparing.temp(ir.Expr.binop(beats, score, best_score, loc)))
            compare = _new_block(func_ir, block, [*comparing.body, ir.Branch(is_better, take, later, loc)])
            first_or_not = ir.Branch(new.call(bool, has_one), compare, take, loc)
            block.body[place:] = [*new.body, first_or_not]


def _last_yield(block: Any) -> int | None:
    places = [k for k, one in enumerate(block.body) if isinstance(one, ir.Assign) and isinstance(one.value, ir.Yield)]
    return places[-1] if places else None


def _new_block(func_ir: Any, like: Any, body: list[Any]) -> int:
    block = func_ir.blocks[label := max(func_ir.blocks) + 1] = ir.Block(like.scope, like.loc)
    block.body = body
    return int(label)
