"""Machine code kept in memory and on disk, under a hash of all that went into it.

Numba's own cache cannot serve: it misses an edit in another file, and has no place for a notebook cell. A file here is
written whole or not at all, and carries a checksum, so a damaged one is just compiled again.
"""

import contextlib
import ctypes
import hashlib
import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llvmlite import binding

from blastodds import kernels
from blastodds.kernels.backends.native.jit import loader
from blastodds.kernels.backends.native.memory import CALLED_OFF, called_off
from blastodds.kernels.backends.native.sizes import OUTGROW, outgrow
from blastodds.kernels.backends.native.uncompilable import Fractions
from blastodds.kernels.cache_dir import cache_folder
from blastodds.kernels.version import VERSION

_KEPT = 2_000  # files; the oldest go first
_SETTINGS = "BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX"

# The source that can reach machine code unseen by a key's fingerprint, which covers whatever a step calls by name.
_SOURCES = (
    "backends/native/jit/**/*.py",  # the compiler
    "backends/native/fire/kernel.py",  # from here, what it imports
    "backends/native/memory.py",
    "backends/native/signatures.py",
    "backends/native/sizes.py",
    "backends/native/uncompilable.py",
    "fire/pieces.py",
    "fire/reference.py",
    "model/bytecode/facts.py",
    "model/bytecode/reach.py",
    "model/bytecode/walk.py",
    "model/layout.py",
    "dice/stream.py",  # from here, the methods of dice, rolls and tables, and what they call
    "dice/rolls.py",
    "dice/deck.py",
    "geometry/templates.py",
    "limits.py",
)


@dataclass
class Code:
    """`agrees` says whether it did as Python does when the two were compared, and is None until they have been."""

    address: int
    vectorised: bool
    keep: Any  # what owns the code
    in_python: bool = False
    fractions: Fractions | None = None
    agrees: bool | None = None
    name: str = ""


lock = threading.RLock()  # held while code is loaded, built or compared with Python
_loaded: dict[object, Code] = {}
_called_off = ctypes.CFUNCTYPE(ctypes.c_int64)(called_off)
binding.add_symbol(CALLED_OFF, ctypes.cast(_called_off, ctypes.c_void_p).value)
_outgrow = ctypes.CFUNCTYPE(None, ctypes.c_int64)(outgrow)
binding.add_symbol(OUTGROW, ctypes.cast(_outgrow, ctypes.c_void_p).value)


def sources() -> list[Path]:
    return [path for pattern in _SOURCES for path in sorted(Path(kernels.__file__).parent.glob(pattern))]


@cache
def _toolchain() -> str:
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    chip = binding.get_process_triple(), binding.get_host_cpu_name(), _features()
    versions = VERSION, sys.version, version("numba"), version("llvmlite"), chip
    return hashlib.sha256(repr((versions, settings, [path.read_bytes() for path in sources()])).encode()).hexdigest()


def _features() -> str:
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot list them on every system
        return ""


def name_of(key: object) -> str:
    """That of the compiled function, and of its file."""
    return "blastodds_" + hashlib.sha256(repr((_toolchain(), key)).encode()).hexdigest()[:40]


def is_writable() -> bool:
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.access(cache_folder(), os.W_OK)


def has(key: object) -> bool:
    """Whether it is loaded or on disk. `Path.exists` would raise in a forbidden folder."""
    return key in _loaded or os.path.exists(cache_folder() / name_of(key))  # noqa: PTH110


def code(
    key: object,
    fill: Callable[[], Any],
    announce: Callable[[], None],
    fractions: Callable[[], Fractions | None] = lambda: None,
) -> Code:
    """The code for a key. If there is none, `fill()` says how to build it, and the user is told of the wait."""
    if found := _loaded.get(key):
        return found
    with lock:
        if key not in _loaded:
            name = name_of(key)
            if (found := _read(name)) is None:
                announce()
                from blastodds.kernels.backends.native.jit.codegen import build

                library, vectorised, needed = build(name, fill())
                found = Code(
                    library.get_pointer_to_function(name), vectorised, library, fractions=fractions(), name=name
                )
                if not library.has_dynamic_globals:
                    machine_code = library.serialize_using_object_code()[2][0]
                    foreign = any(symbol.encode() in machine_code for symbol in needed)
                    _write(name, [vectorised, foreign, found.fractions, None], machine_code)
                _let_go(library)
            _loaded[key] = found
        return _loaded[key]


def _let_go(library: Any) -> None:
    """The machine code stays, but not the IR of all that went into it, which each edit of a rule would add to."""
    library._linking_libraries.clear()  # noqa: SLF001
    library._shared_module = None  # noqa: SLF001


def record_comparison(found: Code, *, agrees: bool) -> None:
    found.agrees = agrees
    if stored := _stored(found.name):
        header, body = stored
        _write(found.name, [*header[:-1], agrees], body)


def _stored(name: str) -> tuple[list[Any], bytes] | None:
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    if hashlib.sha256(name.encode() + stored[32:]).digest() != stored[:32]:
        return None
    header, _, body = stored[32:].partition(b"\n")
    return json.loads(header), body


def _read(name: str) -> Code | None:
    if (stored := _stored(name)) is None:
        return None
    (vectorised, foreign, fractions, agrees), machine_code = stored
    address = loader.address_of(name, machine_code, foreign=foreign)
    return Code(address, vectorised, None, fractions=fractions and Fractions(*fractions), agrees=agrees, name=name)


def _write(name: str, header: list[Any], machine_code: bytes) -> None:
    body = json.dumps(header).encode() + b"\n" + machine_code
    with contextlib.suppress(OSError):  # with nowhere to write, each process compiles for itself
        cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cache_folder(), prefix="blastodds_", delete=False) as file:
            file.write(hashlib.sha256(name.encode() + body).digest() + body)
        Path(file.name).replace(cache_folder() / name)
        if len(files := list(cache_folder().glob("blastodds_*"))) > _KEPT:
            for old in sorted(files, key=lambda path: path.stat().st_mtime)[: _KEPT // 2]:
                old.unlink()
