"""Stop, or Ctrl-C, is no fault: wherever it finds us, it is answered with one line."""

import signal
import sys
import threading
from traceback import walk_tb
from types import TracebackType
from typing import Any

_AGAIN = 0.05  # seconds
pressed = threading.Event()  # only on the command line


def in_notebook() -> None:
    """IPython would show every frame of the engine. A Stop that finds only the user's own code is shown as usual."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not shell.custom_exceptions:
        shell.set_custom_exc((KeyboardInterrupt,), _show)


def _show(shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: int | None = None) -> None:
    if any(str(frame.f_globals.get("__name__")).startswith("blastodds.") for frame, _ in walk_tb(trace)):
        vars(error)["_render_traceback_"] = lambda: ["Stopped before the answer was ready."]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def on_command_line() -> None:
    """Note a Ctrl-C, since a library may turn it into another error, and repeat one that a callback from C drops."""

    def stop(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def dropped(error: Any) -> None:
        if issubclass(error.exc_type, KeyboardInterrupt):
            again = threading.Timer(_AGAIN, signal.raise_signal, [signal.SIGINT])
            again.daemon = True
            again.start()
        elif not (pressed.is_set() or issubclass(error.exc_type, OSError)):  # such as a file left half written
            sys.__unraisablehook__(error)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, stop)
    sys.unraisablehook = dropped
