"""Machine code kept in memory and on disk, under a hash of all that went into it.

Numba's own cache cannot serve: it misses an edit in another file, and has no place for a notebook cell. A file here is
written whole or not at all, and carries a checksum, so a damaged one is just compiled again.
"""

import contextlib
import hashlib
import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llvmlite import binding

from blastodds import kernels
from blastodds.kernels.backends.native.jit import loader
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
    """A function that the driver can call."""

    name: str = ""
    vectorised: bool = False
    foreign: bool = False  # it calls Numba's run-time support
    fractions: Fractions | None = None
    agrees: bool | None = None  # whether it did as Python does, once the two have been compared
    machine_code: bytes = field(default=b"", repr=False)
    has_addresses: bool = False  # of this process's memory, so it must not go to disk
    address: int = 0
    in_python: Any = None  # the callback, if it was not compiled


lock = threading.RLock()  # held while code is loaded, built or compared with Python
_loaded: dict[object, Code] = {}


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


def code(key: object, build: Callable[[str], Code]) -> Code:
    """The code for a key, loaded. If there is none, it is built under the name that `build` is given."""
    if found := _loaded.get(key):
        return found
    with lock:
        if key not in _loaded:
            if (found := _read(name := name_of(key))) is None:
                write(found := build(name))
            found.address = loader.address_of(name, found.machine_code, foreign=found.foreign)
            _loaded[key] = found
        return _loaded[key]


def _read(name: str) -> Code | None:
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    if hashlib.sha256(name.encode() + stored[32:]).digest() != stored[:32]:
        return None
    header, _, machine_code = stored[32:].partition(b"\n")
    vectorised, foreign, fractions, agrees = json.loads(header)
    return Code(name, vectorised, foreign, fractions and Fractions(*fractions), agrees, machine_code)


def write(found: Code) -> None:
    if found.has_addresses:
        return
    header = found.vectorised, found.foreign, found.fractions, found.agrees
    body = json.dumps(header).encode() + b"\n" + found.machine_code
    with contextlib.suppress(OSError):  # with nowhere to write, each process compiles for itself
        cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cache_folder(), prefix="blastodds_", delete=False) as file:
            file.write(hashlib.sha256(found.name.encode() + body).digest() + body)
        Path(file.name).replace(cache_folder() / found.name)
        if len(files := list(cache_folder().glob("blastodds_*"))) > _KEPT:
            for old in sorted(files, key=lambda path: path.stat().st_mtime)[: _KEPT // 2]:
                old.unlink()
