"""Values as they are typed on a command line: reading them, and writing them back for a rerun line or a study."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.files import list_or_table


class Unsayable(Exception):
    """The command line has no way to say this."""


def _value(name: str, text: str) -> Any:
    """Lists and tables are TOML or JSON; anything else is read by its number's kind."""
    return list_or_table(name, text) if text.lstrip().startswith(("[", "{")) else text


def is_setting(word: str) -> bool:
    """Whether it is such as `skill=5` or `Red guard.models=8`, and so no label and no rule."""
    return bool(re.match(r"\s*([^=]+\.)?\w+\s*=(?!=)", word))


def settings(pairs: Iterable[str]) -> dict[str, Any]:
    found = {}
    for pair in pairs:
        name, equals, given = pair.partition("=")
        if not equals:
            raise RuleError(f"{shown(pair)} has no value. Write it as name=value.")
        found[name.strip()] = _value(name, given)
    return found


def ranges(words: Iterable[str]) -> dict[str, Any]:
    """Each number's values as typed, or None for its usual range."""
    found: dict[str, Any] = {}
    for word in words:
        name, equals, given = word.partition("=")
        if (name := name.strip()) in found:
            raise RuleError(f"{name} is given two ranges. Join them with a comma, as in {name}=1..3,6.")
        found[name] = _value(name, given) if equals else None
    return found


def option_words(flag: str, given: Any) -> list[str]:
    return [f"{flag}={given}"] if str(given).startswith("-") else [flag, str(given)]


def setting_words(numbers: Mapping[str, Any]) -> list[str]:
    """A guess is set to its value: that gives the same figures."""
    plain = {name: one["value"] if isinstance(one, dict) and "assumed" in one else one for name, one in numbers.items()}
    return [f"{name}={_text(given)}" for name, given in plain.items()]


def range_words(over: Mapping[str, Any]) -> list[str]:
    words = []
    for name, given in over.items():
        if isinstance(given, list) and all(isinstance(one, int | float) or str(one).isidentifier() for one in given):
            is_run = len(given) > 2 and all(type(one) is int and one == given[0] + k for k, one in enumerate(given))
            given = f"{given[0]}..{given[-1]}" if is_run else ",".join(map(_text, given))
        words.append(name if given == "usual" else f"{name}={_text(given)}")
    return words


def _text(given: Any) -> str:
    return given if isinstance(given, str) else inline(given, for_shell=True)


def inline(given: Any, *, for_shell: bool = False) -> str:
    """TOML on one line, which tomli-w does not offer.

    For a shell it has fewer spaces, and single quotes, since the shells share only double quotes to put round it.
    """
    written, gap = partial(inline, for_shell=for_shell), "" if for_shell else " "
    if isinstance(given, Mapping):
        keys = {key: key if key.isidentifier() and key.isascii() else written(key) for key in given}
        pairs = (f"{keys[key]}{gap}={gap}{written(one)}" for key, one in given.items() if one is not None)
        return f"{{{gap}{', '.join(pairs)}{gap}}}"
    if isinstance(given, list | tuple):
        return f"[{', '.join(map(written, given))}]"
    if isinstance(given, str) and for_shell:
        if "'" in given:
            raise Unsayable
        return f"'{given}'"
    return json.dumps("none" if given is None else given, ensure_ascii=False).removesuffix(".0")
