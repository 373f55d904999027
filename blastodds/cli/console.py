"""Standard output and error: their encoding, and how a command ends when they cannot be written."""

import errno
import io
import sys
from collections.abc import Callable
from contextlib import suppress

from blastodds.kernels.errors import DISK_FULL

_PIPE_CLOSED = 141  # what a shell reports for a program that SIGPIPE ended


def run_in_console(command: Callable[[], int]) -> int:
    """Run a command that prints, and return its exit status."""
    streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            return command()
        finally:  # --help leaves by SystemExit
            for stream in streams:
                stream.flush()
    except OSError as error:
        if error.errno in DISK_FULL:
            with suppress(OSError):
                print("blastodds: the disk is full, so the output is not complete.", file=sys.stderr)
        elif not _is_closed_pipe(error):
            raise
        for stream in streams:
            _drop_unwritten(stream)
        return 2 if error.errno in DISK_FULL else _PIPE_CLOSED


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports it as an invalid argument. It does the same for a bad file name, but then it names the file."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _drop_unwritten(stream: io.TextIOWrapper) -> None:
    """Close a stream that cannot be written. Otherwise Python tries again as it exits, and prints the error."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()
