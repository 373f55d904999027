"""Small helpers for reading and editing Numba's IR."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from numba.core import bytecode, interpreter, ir, postproc
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import build_definitions, fixup_var_define_in_scope

from blastodds.kernels.backends.native.uncompilable import Uncompilable


class _Interpreter(interpreter.Interpreter):
    def get(self, name: str) -> Any:
        """Numba's own refuses a variable that a loop reads above the line that sets it."""
        is_local = name in self.code_locals or name in self.code_cellvars
        if is_local and name.isidentifier() and name not in self.current_scope.localvars:
            return self.current_scope.define(name, self.loc)
        return super().get(name)

    def _remove_unused_temporaries(self) -> None:
        """Numba's own loses the value of `(roll := …)`, which is stored and then used again."""
        unused = {name for name in self.assigner.unused_dests if name.startswith("$")}
        kept = [
            one for one in self.current_block.body if not isinstance(one, ir.Assign) or one.target.name not in unused
        ]
        reads = Counter(variable.name for statement in kept for variable in read_by(statement))
        stored = (one.value for one in kept if isinstance(one, ir.Assign) and isinstance(one.value, ir.Var))
        if any(variable.is_temp and reads[variable.name] > 1 for variable in stored):
            self.current_block.body = kept
        else:
            super()._remove_unused_temporaries()


def translated(func_id: Any) -> Any:
    return _Interpreter(func_id).interpret(bytecode.ByteCode(func_id))


def tidy(func_ir: Any) -> None:
    """After edits: drop what cannot be reached, and bring Numba's own tables up to date."""
    for label in compute_cfg_from_blocks(func_ir.blocks).dead_nodes():
        del func_ir.blocks[label]
    fixup_var_define_in_scope(func_ir.blocks)
    func_ir._definitions = build_definitions(func_ir.blocks)  # noqa: SLF001
    postproc.PostProcessor(func_ir).run()


def put_in_order(func_ir: Any) -> None:
    """Number the blocks as they run, each loop's body before its exit. Numba types them by number, and may fail if it
    meets a list's uses before the line that first fills it.
    """
    blocks, done, seen = func_ir.blocks, [], {min(func_ir.blocks)}
    stack = [*seen]
    while stack:
        if unseen := [label for label in blocks[stack[-1]].terminator.get_targets() if label not in seen]:
            seen.add(unseen[-1])
            stack.append(unseen[-1])
        else:
            done.append(stack.pop())
    labels = {old: new for new, old in enumerate(reversed(done))}
    for block in (blocks[label] for label in done):
        if isinstance(end := block.terminator, ir.Jump):
            block.body[-1] = ir.Jump(labels[end.target], end.loc)
        elif isinstance(end, ir.Branch):
            block.body[-1] = ir.Branch(end.cond, labels[end.truebr], labels[end.falsebr], end.loc)
    func_ir.blocks = {new: blocks[old] for old, new in labels.items()}


def cannot(reason: str, where: Any, **more: Any) -> Uncompilable:
    return Uncompilable(reason, (where.loc.filename, where.loc.line), **more)


def is_expr(value: Any, *ops: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in ops


def assignments(func_ir: Any) -> Iterator[tuple[Any, Any]]:
    """Each with its block, which may be edited meanwhile."""
    for block in list(func_ir.blocks.values()):
        for assign in list(block.find_insts(ir.Assign)):
            yield block, assign


def read_by(statement: Any) -> list[Any]:
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    value = statement.value
    return [value] if isinstance(value, ir.Var) else list(value.list_vars()) if isinstance(value, ir.Inst) else []


class Sources:
    """Where each variable's value comes from, looking through plain copies."""

    def __init__(self, func_ir: Any) -> None:
        self._assigned: dict[str, list[Any]] = {}
        for _, assign in assignments(func_ir):
            self._assigned.setdefault(assign.target.name, []).append(assign)

    def assignment(self, variable: Any) -> Any:
        """The one assignment that makes its value, or None if there are several."""
        found, names = [], [variable.name]
        for name in names:
            for assign in self._assigned.get(name, ()):
                if not isinstance(assign.value, ir.Var):
                    found.append(assign)
                elif assign.value.name not in names:
                    names.append(assign.value.name)
        return found[0] if len(found) == 1 else None

    def __getitem__(self, variable: Any) -> Any:
        return (assign := self.assignment(variable)) and assign.value

    def constant(self, variable: Any, otherwise: Any = None) -> Any:
        source = self[variable]
        return source.value if isinstance(source, ir.Global | ir.FreeVar | ir.Const) else otherwise


class Writer:
    """Collects new statements."""

    def __init__(self, scope: Any, loc: Any) -> None:
        self.scope, self.loc = scope, loc
        self.body: list[Any] = []

    def set(self, target: Any, value: Any) -> Any:
        self.body.append(ir.Assign(value, target, self.loc))
        return target

    def temp(self, value: Any) -> Any:
        return self.set(self.scope.make_temp(self.loc), value)

    def const(self, value: Any) -> Any:
        return self.temp(ir.Const(value, self.loc))

    def calling(self, function: Any, *arguments: Any) -> Any:
        """The expression for a call."""
        callee = self.temp(ir.Global(function.__name__, function, self.loc))
        return ir.Expr.call(callee, list(arguments), (), self.loc)

    def call(self, function: Any, *arguments: Any) -> Any:
        return self.temp(self.calling(function, *arguments))

    def insert(self, block: Any, before: Any) -> None:
        place = next(place for place, statement in enumerate(block.body) if statement is before)
        block.body[place:place], self.body = self.body, []


def is_idle(statement: Any) -> bool:
    """Whether it does nothing but give its target a value."""
    if not isinstance(statement, ir.Assign):
        return False
    value = statement.value
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value is not ir.UNDEFINED
    return isinstance(value, ir.Var | ir.Const) or is_expr(value, "make_function", "build_tuple", "undef")


def drop_unread(func_ir: Any) -> None:
    """Remove copies and constants that nothing needs. Numba's own pass would also remove a division by zero."""
    needed: dict[int, set[str]] = {label: set() for label in func_ir.blocks}

    def sweep(label: int) -> tuple[set[str], list[Any]]:
        block, kept = func_ir.blocks[label], []
        live = set[str]().union(*(needed[target] for target in block.terminator.get_targets()))
        for statement in reversed(block.body):
            if not is_idle(statement) or statement.target.name in live:
                if isinstance(statement, ir.Assign):
                    live.discard(statement.target.name)
                live.update(variable.name for variable in read_by(statement))
                kept.append(statement)
        return live, kept[::-1]

    changed = True
    while changed:
        changed = False
        for label in reversed(func_ir.blocks):
            live, _ = sweep(label)
            changed |= live != needed[label]
            needed[label] = live
    for label, block in func_ir.blocks.items():
        block.body = sweep(label)[1]
