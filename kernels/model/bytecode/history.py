"""The digests that a designer's code and files have had, to tell whether they were edited after a result was made."""

from collections.abc import Mapping
from itertools import count
from weakref import WeakKeyDictionary

_clock = count()
_seen: WeakKeyDictionary[object, dict[str, list[tuple[int, str]]]] = WeakKeyDictionary()


def now() -> int:
    return next(_clock)


def saw(owner: object, digests: Mapping[str, str]) -> None:
    """Call with the parts of a function or a class, by name, whenever it is about to be used."""
    parts = _seen.setdefault(owner, {})
    for name, digest in digests.items():
        if not (past := parts.setdefault(name, [])) or past[-1][1] != digest:
            past.append((now(), digest))


def at(owner: object, moment: int) -> dict[str, str]:
    """Its parts as they had last been seen by then."""
    parts = _seen.get(owner, {}).copy()
    return {name: digest for name, past in parts.items() for when, digest in past if when < moment}
