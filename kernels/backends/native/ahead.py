"""Compiling one of the engine's own kernels in a second process, while this one compiles a rule's steps.

This is for where `forked.py` cannot be used. The kernel comes back through the disk cache.
If the other process fails, this one compiles it as usual.
"""

import atexit
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from blastodds.kernels import job
from blastodds.kernels.backends.native.jit import cache

_PROGRAM = """
import gc, importlib, os, sys
gc.disable()
root, module, layout = sys.argv[1:]
sys.path.append(root)
from blastodds.kernels.backends.native.kernel import engine_code
source = importlib.import_module(module)
engine_code(source.run, getattr(source, layout))
os._exit(0)  # it is waited for, and has nothing to tidy
"""
_PATIENCE = 60  # seconds

_running: dict[Any, "subprocess.Popen[bytes]"] = {}


def start(module: Any, layout: str) -> None:
    """Begin on a module's `run`, for the layout of this name. That needs a spare core, and a cache."""
    if module.run in _running or len(_running) + 1 >= job.cores() or vars(sys).get("frozen"):
        return
    with suppress(OSError):
        if cache.is_writable():
            root = str(Path(sys.modules["blastodds"].__file__ or "").parents[1])
            command = [sys.executable, "-P", "-c", _PROGRAM, root, module.__name__, layout]
            quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            _running[module.run] = subprocess.Popen(command, **quiet)


def wait_for(function: Any) -> None:
    if process := _running.get(function):
        with suppress(subprocess.TimeoutExpired):
            process.wait(_PATIENCE)
        _end(function)


def _end(function: Any) -> None:
    if process := _running.pop(function, None):
        process.kill()
        process.wait()


@atexit.register
def _end_all() -> None:
    for function in list(_running):
        _end(function)
