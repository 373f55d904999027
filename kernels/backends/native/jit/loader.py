"""Loading machine code from the disk cache. That takes only LLVM, which starts far sooner than Numba does."""

import sys
from functools import cache
from typing import Any

from llvmlite import binding


@cache
def _engine() -> Any:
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
