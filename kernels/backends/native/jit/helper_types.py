"""Plain Python functions as Numba types. Each is compiled with the step that calls it, and inlined."""

import inspect
import operator
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from numba.core import imputils, types, typing
from numba.extending import infer_getattr, models, register_model

from blastodds.kernels.backends.native.jit import numba_types
from blastodds.kernels.backends.native.jit.frontend import stand_ins
from blastodds.kernels.backends.native.jit.frontend.constants import frozen
from blastodds.kernels.backends.native.jit.intrinsics import INTRINSICS
from blastodds.kernels.backends.native.jit.numba_types import ListType, RecordType, builtin
from blastodds.kernels.backends.native.uncompilable import Missing, Uncompilable
from blastodds.kernels.dice.stream import wrap
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.bytecode.walk import is_helper


def is_engines(function: FunctionType) -> bool:
    return str(function.__globals__.get("__name__")).startswith("blastodds.kernels.")


def _compiled(function: Any, kinds: Sequence[Any]) -> Any:
    from blastodds.kernels.backends.native.jit.pipeline import compiled

    return compiled(function, kinds)


def call(context: Any, builder: Any, function: Any, kinds: Sequence[Any], values: Sequence[Any]) -> Any:
    """Call a plain function, and pass on any fault."""
    helper = _compiled(function, kinds)
    context.add_linking_libs([helper.library])
    status, result = context.call_internal_no_propagate(builder, helper.fndesc, helper.signature, values)
    numba_types.fault_if(context, builder, status.is_error)
    return imputils.fix_returning_optional(context, builder, helper.signature, status, result)


class HelperType(types.Callable):
    """A plain function, as a step sees it."""

    bound: tuple[Any, ...] = ()

    def __init__(self, function: FunctionType) -> None:
        self.function, self.is_designers = function, not is_engines(function)
        self._fingerprint = reach(function).fingerprint if self.is_designers else ""
        super().__init__(function.__name__)

    @property
    def key(self) -> Any:
        return self.function, self._fingerprint, self.bound

    def result(self, kinds: Sequence[Any]) -> Any:
        return _compiled(self.function, (*self.bound, *kinds))

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        parameters = list(inspect.signature(self.function, follow_wrapped=False).parameters.values())[len(self.bound) :]
        name = f"dice.{self.name}" if self.bound else self.name
        if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise Uncompilable(f"It calls {name}, which takes *args or **keywords.")
        try:
            given = inspect.Signature(parameters).bind(*args, **dict(kws)).arguments
        except TypeError as error:
            is_mistake = self.is_designers or bool(self.bound)
            words = f"{name}({', '.join(p.name for p in parameters)}) is called wrongly: {error}"
            raise Uncompilable(
                words if is_mistake else "It gives a built-in function an argument that a kernel lacks.",
                is_mistake=is_mistake,
            ) from None
        parameters = [p if p.default is p.empty else p.replace(default=in_kernel(p.default)) for p in parameters]
        kinds = [
            types.unliteral(given[p.name]) if p.name in given else context.resolve_value_type(p.default)
            for p in parameters
        ]
        plain = [p.replace(kind=p.POSITIONAL_OR_KEYWORD) for p in parameters]
        found = typing.signature(self.result(kinds).signature.return_type, *kinds)
        return found.replace(pysig=inspect.Signature(plain, __validate_parameters__=False))

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return self.function


class MethodType(HelperType):
    """A method of the dice or of a table. Its value is the record that it is bound to."""

    def __init__(self, function: FunctionType, record: Any) -> None:
        self.bound = (record,)
        super().__init__(function)


register_model(HelperType)(models.OpaqueModel)
register_model(MethodType)(numba_types.PointerModel)


@infer_getattr
class _FieldsAndMethods(typing.templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if (kind := record.field_type(name)) is not None:
            return kind
        methods = record.layout.methods
        if methods and isinstance(method := getattr(methods, name, None), FunctionType):
            return MethodType(method, record)
        known = (*record.layout.places, *(dir(methods) if methods else ()))
        raise Uncompilable("", missing=Missing(record.layout.name, name, known))


@builtin(operator.getitem, ListType, types.SliceType, gives=lambda items, _: types.List(items.item_type))
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return call(context, builder, stand_ins.sliced, sig.args, args)


def _type_of_result(table: RecordType, _: Any) -> Any:
    return numba_types.type_of(cells[1].of) if (cells := table.layout.place("_cells")) else None


@builtin(operator.getitem, RecordType, types.Integer, gives=_type_of_result)
def _look_up(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return call(context, builder, sig.args[0].layout.methods.__getitem__, sig.args, args)


class _Helper:
    def __init__(self, function: FunctionType) -> None:
        self._numba_type_ = HelperType(function)


def in_kernel(value: Any) -> Any:
    """What a global or a default stands for in a kernel."""
    if value is wrap:
        return types.uint64
    value = frozen(value)
    return _Helper(value) if is_helper(value) and value not in INTRINSICS else value
