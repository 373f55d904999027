"""Opens the files that people hand us, whichever program saved them."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import record

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_LINE_END = re.compile(r"\r{1,2}\n|[\r\x85\u2028\u2029]")


def read_bytes(path: Path, *, is_input: bool = True) -> bytes:
    """An input goes on the record, so that no output replaces it."""
    try:
        if path.is_dir():
            raise RuleError(f"{path} is a folder. Name a file in it.")
        if not path.is_file():
            raise RuleError(f"There is no file {path}. Check its name and its folder.")
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise RuleError(f"{path} cannot be opened: {error.strerror}. Close it in any other program.") from None
    if len(data) > limits.FILE_BYTES:
        raise RuleError(
            f"{path.name} is over the limit of {limits.FILE_BYTES // 1_000_000} MB. Save only the part needed."
        )
    if is_input:
        record.note(path)
    return data


def read_text(path: Path, *, is_input: bool = True) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with plain line ends."""
    from bs4 import UnicodeDammit

    if not (data := read_bytes(path, is_input=is_input)):
        return ""
    text = plain_lines(
        UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"]).unicode_markup or ""
    )
    if _CONTROL.search(text):
        raise RuleError(f"{path.name} is not a text file in a known encoding. Save it as plain text or CSV, in UTF-8.")
    return text


def plain_lines(text: str) -> str:
    """With plain line ends, and without a byte-order mark or the end mark of DOS."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x1a"))


def list_or_table(name: str, text: str) -> Any:
    """A value that is typed on one line, in JSON or in TOML."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    import tomllib

    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        raise RuleError(f"{name} is {shown(text)}. Write it like {{ ranks = 10, spacing = 1.5 }}.") from None
