"""Typed IR as LLVM's, with a fault wherever Python would raise or outgrow 64 bits."""

import math
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, ir, lowering, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.frontend.ir_tools import place_of
from blastodds.kernels.backends.native.jit.helper_types import HelperType, call
from blastodds.kernels.backends.native.jit.markers import FAULTS, mark
from blastodds.kernels.backends.native.jit.numba_types import I64, fault_if
from blastodds.kernels.backends.native.uncompilable import Uncompilable

_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_CHECKED |= {operator.iadd: "sadd", operator.isub: "ssub", operator.imul: "smul"}
_TO_WHOLE = int, round, math.floor, math.ceil, math.trunc
_RETURNS = callconv.RETCODE_OK, callconv.RETCODE_NONE


class Lower(lowering.Lower):
    def lower_function_body(self) -> Any:
        """Each way out with an error is marked, so that a trial's function need not carry statuses about."""
        entry = super().lower_function_body()
        for block in self.function.blocks:
            if isinstance(leave := block.terminator, llvm.Ret) and leave.operands[0] not in _RETURNS:
                (b := llvm.IRBuilder(block)).position_before(leave)
                mark(b, FAULTS)
        return entry

    def _fault_if(self, condition: Any) -> None:
        fault_if(self.context, self.builder, condition)

    def _as(self, kind: Any, *variables: Any) -> list[Any]:
        """Their values, cast to this type."""
        return [self.context.cast(self.builder, self.loadvar(v.name), self.typeof(v.name), kind) for v in variables]

    def _intrinsic(self, name: str, *decimals: Any) -> Any:
        return self.builder.call(self.builder.module.declare_intrinsic(f"llvm.{name}", [llvm.DoubleType()]), decimals)

    def lower_inst(self, inst: Any) -> None:
        try:
            self._lower(inst)
        except Uncompilable as error:
            error.place = error.place or place_of(inst)
            raise

    def _lower(self, inst: Any) -> None:
        target = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if isinstance(kind := target.type if isinstance(target, types.Optional) else target, numba_types.RecordType):
            (record,) = self._as(kind, inst.target)
            value, given = self.loadvar(inst.value.name), self.typeof(inst.value.name)
            kind.set(self.context, self.builder, record, inst.attr, value, given)
        else:
            super().lower_inst(inst)
        if isinstance(inst, ir.Branch):  # so that one trial played alone picks between values, and does not jump
            self.builder.block.terminator.set_metadata("unpredictable", self.builder.module.add_metadata([]))

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        if isinstance(inst.value, ir.Global) and isinstance(kind, HelperType):
            return self.context.get_dummy_value()
        return super().lower_assign(kind, inst)

    def lower_call(self, kind: Any, expr: Any) -> Any:
        b, callee = self.builder, self.typeof(expr.func.name)
        if isinstance(callee, HelperType):
            sig = self.fndesc.calltypes[expr]
            values = [self.loadvar(expr.func.name)] * len(callee.bound)
            values += self.fold_call_args(callee, sig, expr.args, expr.vararg, expr.kws)
            result = call(self.context, b, callee.function, (*callee.bound, *sig.args), values)
            return self.context.cast(b, result, sig.return_type, kind)
        function = getattr(callee, "typing_key", None)
        is_decimal = [self.typeof(argument.name) for argument in expr.args] == [types.float64]
        if self.flags.boundscheck and function in _TO_WHOLE and is_decimal:
            self._fault_if(self._too_big(self.loadvar(expr.args[0].name)))
        if function is math.sqrt and is_decimal:  # Numba calls the C library, which takes one trial at a time
            square = self.loadvar(expr.args[0].name)
            if self.flags.boundscheck:
                self._fault_if(b.fcmp_ordered("<", square, square.type(0)))
            return self.context.cast(b, self._intrinsic("sqrt", square), types.float64, kind)
        result = super().lower_call(kind, expr)
        return self._finite(kind, result) if getattr(function, "__module__", "") == "math" else result

    def _finite(self, kind: Any, result: Any) -> Any:
        """Python's math module raises where the machine gives a NaN or an infinity."""
        if kind == types.float64 and self.flags.boundscheck:
            self._fault_if(self.builder.fcmp_unordered("uno", *[self.builder.fsub(result, result)] * 2))
        return result

    def lower_binop(self, kind: Any, expr: Any, op: Any) -> Any:
        b, sides = self.builder, [self.typeof(expr.lhs.name), self.typeof(expr.rhs.name)]
        are_numbers = all(isinstance(getattr(side, "type", side), types.Number | types.Boolean) for side in sides)
        if op in (operator.eq, operator.ne) and are_numbers and any(isinstance(one, types.Optional) for one in sides):
            alike = self._optionals_equal([self.loadvar(expr.lhs.name), self.loadvar(expr.rhs.name)], sides)
            return self.context.cast(b, alike if op is operator.eq else b.not_(alike), types.boolean, kind)
        if op in (operator.pow, operator.ipow) and kind == types.float64 and self.flags.boundscheck:
            # Numba multiplies a whole power out, which rounds differently.
            return self._finite(kind, self._intrinsic("pow", *self._as(kind, expr.lhs, expr.rhs)))
        result = super().lower_binop(kind, expr, op)
        if self.flags.boundscheck and kind == types.int64:
            left, right = self._as(kind, expr.lhs, expr.rhs)
            small = any(side == types.boolean or abs(getattr(side, "literal_value", 2**32)) < 2**32 for side in sides)
            if (wrong := self._overflows(op, left, right, small)) is not None:
                self._fault_if(wrong)
        return result

    def _optionals_equal(self, values: list[Any], kinds: list[Any]) -> Any:
        """Numba's own `==` raises when one side is None."""
        b, parts = self.builder, []
        for value, kind in zip(values, kinds, strict=True):
            is_there = cgutils.true_bit
            if isinstance(kind, types.Optional):
                optional = self.context.make_helper(b, kind, value)
                is_there, value, kind = cgutils.as_bool_bit(b, optional.valid), optional.data, kind.type
            parts.append((is_there, value, kind))
        common = types.float64 if any(kind == types.float64 for *_, kind in parts) else types.int64
        left, right = (self.context.cast(b, value, kind, common) for _, value, kind in parts)
        alike = b.fcmp_ordered("==", left, right) if common == types.float64 else b.icmp_signed("==", left, right)
        return b.select(b.and_(parts[0][0], parts[1][0]), alike, b.not_(b.or_(parts[0][0], parts[1][0])))

    def _overflows(self, op: Any, left: Any, right: Any, small: bool) -> Any:
        b, double = self.builder, llvm.DoubleType()
        if op in _CHECKED and not (small and _CHECKED[op] != "smul"):  # a trial is too short for small sums to overflow
            return b.extract_value(getattr(b, f"{_CHECKED[op]}_with_overflow")(left, right), 1)
        if op in (operator.rshift, operator.irshift):
            return b.icmp_unsigned(">", right, I64(63))
        if op in (operator.lshift, operator.ilshift):
            lost = b.icmp_signed("!=", b.ashr(b.shl(left, b.and_(right, I64(63))), b.and_(right, I64(63))), left)
            return b.or_(b.icmp_unsigned(">", right, I64(63)), lost)
        if op in (operator.pow, operator.ipow):
            size = self._intrinsic("pow", b.sitofp(left, double), b.sitofp(right, double))
            return b.or_(b.icmp_signed("<", right, I64(0)), self._too_big(size))
        return None

    def _too_big(self, size: Any) -> Any:
        return self.builder.fcmp_unordered(">=", self._intrinsic("fabs", size), size.type(2.0**63))
