"""Typed IR as LLVM's, with a fault wherever Python would raise or outgrow 64 bits."""

import math
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, imputils, ir, lowering, types

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.helper_types import HelperType
from blastodds.kernels.backends.native.jit.numba_types import I64, fault_if
from blastodds.kernels.backends.native.uncompilable import Uncompilable

_ADDING = {operator.add: "add", operator.iadd: "add", operator.sub: "sub", operator.isub: "sub"}
_TO_WHOLE = int, round, math.floor, math.ceil, math.trunc
_SPOILT = llvm.IntType(32)(-9)  # a status that Numba does not use


class Lower(lowering.Lower):
    """Bad arithmetic sets a flag, which is checked on return: a branch would stop vectorisation."""

    def extract_function_arguments(self) -> Any:
        self._spoilt = cgutils.alloca_once_value(self.builder, cgutils.false_bit)
        return super().extract_function_arguments()

    def _spoilt_if(self, condition: Any) -> None:
        self.builder.store(self.builder.or_(self.builder.load(self._spoilt), condition), self._spoilt)

    def lower_inst(self, inst: Any) -> None:
        try:
            self._lower(inst)
        except Uncompilable as error:
            error.place = error.place or (inst.loc.filename, inst.loc.line)
            raise

    def _lower(self, inst: Any) -> None:
        began, blocks = self.builder.block, len(self.function.blocks)
        target = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if isinstance(kind := target.type if isinstance(target, types.Optional) else target, numba_types.RecordType):
            record = self.context.cast(self.builder, self.loadvar(inst.target.name), target, kind)
            value, given = self.loadvar(inst.value.name), self.typeof(inst.value.name)
            kind.set(self.context, self.builder, record, inst.attr, value, given)
        else:
            super().lower_inst(inst)
        if isinstance(inst, ir.Branch):  # so that one trial played alone picks between values, and does not jump
            self.builder.block.terminator.set_metadata("unpredictable", self.builder.module.add_metadata([]))
        if isinstance(inst, ir.Return):
            for block in began, *self.function.blocks[blocks:]:  # a result that may be None leaves in two ways
                if isinstance(leave := block.terminator, llvm.Ret):
                    b = llvm.IRBuilder(block)
                    b.remove(leave)
                    b.ret(b.select(b.load(self._spoilt), _SPOILT, leave.operands[0]))

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        if isinstance(inst.value, ir.Global) and isinstance(kind, HelperType):
            return self.context.get_dummy_value()
        return super().lower_assign(kind, inst)

    def lower_call(self, kind: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        if not isinstance(callee, HelperType):
            function = getattr(callee, "typing_key", None)
            is_decimal = [self.typeof(argument.name) for argument in expr.args] == [types.float64]
            if self.flags.boundscheck and function in _TO_WHOLE and is_decimal:
                self._spoilt_if(self._too_big(self.loadvar(expr.args[0].name)))
            result = super().lower_call(kind, expr)
            return self._finite(kind, result) if getattr(function, "__module__", "") == "math" else result
        sig = self.fndesc.calltypes[expr]
        values = [self.loadvar(expr.func.name)] * len(callee.bound)
        values += self.fold_call_args(callee, sig, expr.args, expr.vararg, expr.kws)
        b = self.builder
        helper = callee.result(sig.args)
        self.context.add_linking_libs([helper.library])
        status, result = self.context.call_internal_no_propagate(b, helper.fndesc, helper.signature, values)
        spoilt = b.icmp_signed("==", status.code, _SPOILT)
        self._spoilt_if(spoilt)
        may_be_unset = isinstance(sig.return_type, types.Optional)  # its status no longer says whether it is None
        fault_if(self.context, b, status.is_error if may_be_unset else b.and_(status.is_error, b.not_(spoilt)))
        result = imputils.fix_returning_optional(self.context, b, helper.signature, status, result)
        return self.context.cast(b, result, sig.return_type, kind)

    def _finite(self, kind: Any, result: Any) -> Any:
        """Python's math module raises where the machine gives a NaN or an infinity."""
        if kind == types.float64 and self.flags.boundscheck:
            self._spoilt_if(self.builder.fcmp_unordered("uno", *[self.builder.fsub(result, result)] * 2))
        return result

    def lower_binop(self, kind: Any, expr: Any, op: Any) -> Any:
        sides = [self.typeof(expr.lhs.name), self.typeof(expr.rhs.name)]
        are_numbers = all(isinstance(getattr(side, "type", side), types.Number | types.Boolean) for side in sides)
        if op in (operator.eq, operator.ne) and are_numbers and any(isinstance(one, types.Optional) for one in sides):
            alike = self._optionals_equal([self.loadvar(expr.lhs.name), self.loadvar(expr.rhs.name)], sides)
            return self.context.cast(
                self.builder, alike if op is operator.eq else self.builder.not_(alike), types.boolean, kind
            )
        if op in (operator.pow, operator.ipow) and kind == types.float64 and self.flags.boundscheck:
            # Numba multiplies a whole power out, which rounds differently.
            base, power = (
                self.context.cast(self.builder, self.loadvar(side.name), given, kind)
                for side, given in zip((expr.lhs, expr.rhs), sides, strict=True)
            )
            return self._finite(
                kind, self.builder.call(self.builder.module.declare_intrinsic("llvm.pow", [base.type]), [base, power])
            )
        result = super().lower_binop(kind, expr, op)
        if self.flags.boundscheck and kind == types.int64:
            left, right = (
                self.context.cast(self.builder, self.loadvar(side.name), given, types.int64)
                for side, given in zip((expr.lhs, expr.rhs), sides, strict=True)
            )
            small = any(
                given == types.boolean or abs(getattr(given, "literal_value", 2**32)) < 2**32 for given in sides
            )
            if (wrong := self._overflows(op, left, right, result, small)) is not None:
                self._spoilt_if(wrong)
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

    def _overflows(self, op: Any, left: Any, right: Any, result: Any, small: bool) -> Any:
        b, double = self.builder, llvm.DoubleType()
        if op in _ADDING and not small:  # a trial is too short to overflow by adding small constants
            other = b.xor(right, result) if _ADDING[op] == "add" else b.xor(left, right)
            return b.icmp_signed("<", b.and_(b.xor(left, result), other), I64(0))
        if op in (operator.rshift, operator.irshift):
            return b.icmp_unsigned(">", right, I64(63))
        if op in (operator.lshift, operator.ilshift):
            lost = b.icmp_signed("!=", b.ashr(b.shl(left, b.and_(right, I64(63))), b.and_(right, I64(63))), left)
            return b.or_(b.icmp_unsigned(">", right, I64(63)), lost)
        if op in (operator.mul, operator.imul):
            return self._too_big(b.fmul(b.sitofp(left, double), b.sitofp(right, double)))
        if op in (operator.pow, operator.ipow):
            power = b.module.declare_intrinsic("llvm.pow", [double])
            size = b.call(power, [b.sitofp(left, double), b.sitofp(right, double)])
            return b.or_(b.icmp_signed("<", right, I64(0)), self._too_big(size))
        return None

    def _too_big(self, size: Any) -> Any:
        magnitude = self.builder.call(self.builder.module.declare_intrinsic("llvm.fabs", [size.type]), [size])
        return self.builder.fcmp_unordered(">=", magnitude, size.type(2.0**63))
