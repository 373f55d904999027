"""Loading machine code. That takes only LLVM, which starts far sooner than Numba does."""

import ctypes
import sys
from functools import cache
from typing import Any

from llvmlite import binding

from blastodds.kernels.backends.native.memory import CALLED_OFF, called_off
from blastodds.kernels.backends.native.sizes import OUTGROW, outgrow

_CALLBACKS = {
    CALLED_OFF: ctypes.CFUNCTYPE(ctypes.c_int64)(called_off),
    OUTGROW: ctypes.CFUNCTYPE(None, ctypes.c_int64)(outgrow),
}


@cache
def _engine() -> Any:
    for symbol, callback in _CALLBACKS.items():
        binding.add_symbol(symbol, ctypes.cast(callback, ctypes.c_void_p).value)
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(jit=True)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


def address_of(name: str, machine_code: bytes, *, foreign: bool) -> int:
    """`foreign` code calls Numba's run-time support. On Windows, Numba also says which C library has `sin`."""
    if foreign or sys.platform == "win32":
        from numba.core.registry import cpu_target

        cpu_target.target_context.refresh()
    _engine().add_object_file(binding.ObjectFileRef.from_data(machine_code))
    _engine().finalize_object()
    return int(_engine().get_function_address(name))
