"""Edits along a function's control flow: what is never read goes, and checks for unset variables and a stop come in."""

from typing import Any

from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks

from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.ir_tools import Writer, assignments, is_expr, is_idle, read_by
from blastodds.kernels.backends.native.jit.vector.flow import reverse_postorder


def drop_messages(func_ir: Any) -> None:
    """A kernel only faults. The replay in Python makes the error's message."""
    for block in func_ir.blocks.values():
        if isinstance(block.terminator, ir.Raise | ir.StaticRaise | ir.DynamicRaise):
            block.body = [one for one in block.body if isinstance(getattr(one, "value", None), ir.Arg)] + [
                ir.StaticRaise(RuntimeError, (), block.terminator.loc)
            ]


def drop_unread(func_ir: Any) -> set[str]:
    """Remove copies and constants that nothing needs, and give the variables that some path reads before it sets them.

    Numba's own pass would also remove a division by zero.
    """
    needed: dict[int, set[str]] = {label: set() for label in func_ir.blocks}
    kept: dict[int, list[Any]] = {}
    changed = True
    while changed:
        changed = False
        for label, block in reversed(func_ir.blocks.items()):
            live, kept[label] = set[str]().union(*(needed[target] for target in block.terminator.get_targets())), []
            for statement in reversed(block.body):
                if not is_idle(statement) or statement.target.name in live:
                    if isinstance(statement, ir.Assign):
                        live.discard(statement.target.name)
                    live.update(variable.name for variable in read_by(statement))
                    kept[label].append(statement)
            changed |= live != needed[label]
            needed[label] = live
    for label, block in func_ir.blocks.items():
        block.body = kept[label][::-1]
    return needed[min(func_ir.blocks)]


def check_unset(func_ir: Any, maybe_unset: set[str]) -> None:
    """Give each variable that may be read before it is set a flag, and fault where it is used with the flag down.

    A plain copy takes the flag along, as Python copies a comprehension's variable aside whether it is set or not.
    """
    while more := {
        assign.target.name
        for assign in assignments(func_ir)
        if isinstance(assign.value, ir.Var)
        and assign.value.name in maybe_unset
        and assign.target.name not in maybe_unset
    }:
        maybe_unset |= more
    entry = func_ir.blocks[min(func_ir.blocks)]
    flags = {name: entry.scope.make_temp(entry.loc) for name in sorted(maybe_unset)}
    for block in func_ir.blocks.values() if flags else ():
        new = Writer(block.scope, block.loc)
        for statement in block.body:
            new.loc, is_assign = statement.loc, isinstance(statement, ir.Assign)
            copied = statement.value.name if is_assign and isinstance(statement.value, ir.Var) else None
            for variable in () if copied else read_by(statement):
                if variable.name in flags:
                    new.call(stand_ins.require, flags[variable.name])
            new.body.append(statement)
            if is_assign and statement.target.name in flags:
                new.set(flags[statement.target.name], flags.get(copied or "") or True)
        block.body = new.body
    entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), flag, entry.loc) for flag in flags.values()]


def pace_while_loops(func_ir: Any) -> None:
    """Have each look now and then at whether the run has been stopped."""
    entry = func_ir.blocks[min(func_ir.blocks)]
    passes = entry.scope.make_temp(entry.loc)
    for label in compute_cfg_from_blocks(func_ir.blocks).loops():
        head = func_ir.blocks[label]
        if not any(is_expr(assign.value, "iternext") for assign in head.find_insts(ir.Assign)):
            new = Writer(head.scope, head.loc)
            new.set(passes, new.calling(stand_ins.paced, passes))
            head.body[:0] = new.body
    entry.body.insert(0, ir.Assign(ir.Const(0, entry.loc), passes, entry.loc))


def put_in_order(func_ir: Any) -> None:
    """Number the blocks as they run, each loop's body before its exit. Numba types them by number, and may fail if it
    meets a list's uses before the line that first fills it.
    """
    blocks = func_ir.blocks
    order = reverse_postorder(min(blocks), lambda label: blocks[label].terminator.get_targets()[::-1])
    labels = {old: new for new, old in enumerate(order)}
    func_ir.blocks = {new: blocks[old] for old, new in labels.items()}
    for block in func_ir.blocks.values():
        if isinstance(end := block.terminator, ir.Jump):
            block.body[-1] = ir.Jump(labels[end.target], end.loc)
        elif isinstance(end, ir.Branch):
            block.body[-1] = ir.Branch(end.cond, labels[end.truebr], labels[end.falsebr], end.loc)
