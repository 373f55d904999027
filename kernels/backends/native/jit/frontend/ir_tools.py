"""Small helpers for reading and editing Numba's IR."""

import dis
import operator
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from numba.core import bytecode, interpreter, ir, postproc
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import build_definitions, fixup_var_define_in_scope

from blastodds.kernels.backends.native.uncompilable import Place, Uncompilable

COMPARING = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}


class _Interpreter(interpreter.Interpreter):
    def get(self, name: str) -> Any:
        """Numba's own refuses a variable that a loop reads above the line that sets it."""
        is_local = name in self.code_locals or name in self.code_cellvars
        if is_local and name.isidentifier() and name not in self.current_scope.localvars:
            return self.current_scope.define(name, self.loc)
        return super().get(name)

    def op_LIST_APPEND(self, inst: Any, target: str, value: str, appendvar: str, res: str) -> None:
        """Or a set comprehension's SET_ADD, which `translated` has renamed."""
        method = "add" if dis.opname[inst.opcode] == "SET_ADD" else "append"
        self.store(ir.Expr.getattr(self.get(target), method, self.loc), appendvar)
        self.store(ir.Expr.call(self.get(appendvar), (self.get(value),), (), self.loc), res)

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


def translated(function: Any) -> Any:
    func_id = bytecode.FunctionIdentity.from_function(function)
    code = bytecode.ByteCode(func_id)
    # `try` has been refused, so these only tidy up after a comprehension. Numba takes one with an `if` for a `try`.
    code.exception_entries = ()
    for inst in code:
        if inst.opname == "SET_ADD":  # Numba would look for the set at the top of the stack, where the iterator is
            inst.opname = "LIST_APPEND"
    return _Interpreter(func_id).interpret(code)


def tidy(func_ir: Any) -> None:
    """After edits: drop what cannot be reached, and bring Numba's own tables up to date."""
    for label in compute_cfg_from_blocks(func_ir.blocks).dead_nodes():
        del func_ir.blocks[label]
    fixup_var_define_in_scope(func_ir.blocks)
    func_ir._definitions = build_definitions(func_ir.blocks)  # noqa: SLF001
    postproc.PostProcessor(func_ir).run()


def place_of(where: Any) -> Place:
    return where.loc.filename, where.loc.line


def cannot(reason: str, where: Any, **more: Any) -> Uncompilable:
    return Uncompilable(reason, place_of(where), **more)


def is_expr(value: Any, *ops: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in ops


def is_among(value: Any, *known: Any) -> bool:
    """Unlike `in`, this never calls the `==` of a designer's constant."""
    return any(value is one for one in known)


def assignments(func_ir: Any) -> list[Any]:
    return [assign for block in func_ir.blocks.values() for assign in block.find_insts(ir.Assign)]


def editing(blocks: Iterable[Any], *ops: str) -> Iterator[tuple[Any, "Writer"]]:
    """Each assignment of one of these expressions, with a writer whose statements are then put before it."""
    for block in blocks:
        new = Writer(block.scope, block.loc)
        for statement in block.body:
            if isinstance(statement, ir.Assign) and is_expr(statement.value, *ops):
                new.loc = statement.loc
                yield statement, new
            new.body.append(statement)
        block.body[:] = new.body


def read_by(statement: Any) -> list[Any]:
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    value = statement.value
    return [value] if isinstance(value, ir.Var) else list(value.list_vars()) if isinstance(value, ir.Inst) else []


class Sources:
    """Where each variable's value comes from, looking through plain copies."""

    def __init__(self, func_ir: Any) -> None:
        self._assigned: dict[str, list[Any]] = {}
        for assign in assignments(func_ir):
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

    def call(self, variable: Any, function: Any) -> Any:
        """The call of this function that makes its value, or None."""
        return made if is_expr(made := self[variable], "call") and self.constant(made.func) is function else None

    def method(self, call: Any) -> str:
        """The name of the method that is called, or nothing."""
        return found.attr if is_expr(found := self[call.func], "getattr") else ""

    def unbind(self, call: Any) -> Any:
        """Make the variable that holds a call's method hold its owner, which the arguments might set afresh."""
        method = self.assignment(call.func)
        method.value = method.value.value
        return call.func


class Writer:
    """Collects new statements."""

    def __init__(self, scope: Any, loc: Any) -> None:
        self.scope, self.loc = scope, loc
        self.body: list[Any] = []

    def set(self, target: Any, value: Any) -> Any:
        """`value` is a variable, an expression, or a constant of Python's."""
        value = value if isinstance(value, ir.AbstractRHS) else ir.Const(value, self.loc)
        self.body.append(ir.Assign(value, target, self.loc))
        return target

    def variable(self) -> Any:
        return self.scope.make_temp(self.loc)

    def temp(self, value: Any) -> Any:
        return self.set(self.variable(), value)

    def outside(self, name: str, value: Any) -> Any:
        """A global."""
        return self.temp(ir.Global(name, value, self.loc))

    def function(self, function: Any) -> Any:
        return self.outside(function.__name__, function)

    def calling(self, function: Any, *arguments: Any) -> Any:
        """The expression for a call of a function, or of a variable that holds one."""
        callee = function if isinstance(function, ir.Var) else self.function(function)
        return ir.Expr.call(callee, list(arguments), (), self.loc)

    def call(self, function: Any, *arguments: Any) -> Any:
        return self.temp(self.calling(function, *arguments))

    def binop(self, function: Any, left: Any, right: Any) -> Any:
        return ir.Expr.binop(function, left, right, self.loc)

    def jump(self, label: int) -> None:
        self.body.append(ir.Jump(label, self.loc))

    def branch(self, test: Any, if_so: int, if_not: int) -> None:
        self.body.append(ir.Branch(self.call(bool, test), if_so, if_not, self.loc))


def is_idle(statement: Any) -> bool:
    """Whether it does nothing but give its target a value."""
    if not isinstance(statement, ir.Assign):
        return False
    value = statement.value
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value is not ir.UNDEFINED
    return isinstance(value, ir.Var | ir.Const) or is_expr(value, "make_function", "build_tuple", "undef")
