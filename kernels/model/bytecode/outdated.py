"""Noticing that a rule holds code that has been defined again, or that its code was edited after a result was made."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from blastodds.kernels.errors import RuleError
from blastodds.kernels.model import steps
from blastodds.kernels.model.bytecode import history, prepare_inputs
from blastodds.kernels.model.bytecode.reach import reach
from blastodds.kernels.model.bytecode.walk import CodeWalk, is_designers, own_members, unjitted
from blastodds.kernels.model.numbers import Numbers

WRITTEN_AS = "__written_as__"  # on the step that `@bo.rule` makes: the designer's own function
Functions = Sequence[tuple[str, FunctionType]]  # each with what it is to the rule, such as "step"


def designers_functions(body: Sequence[steps.Node], habits: Iterable[object]) -> Functions:
    found = [("habit", habit) for habit in habits]
    for node, _ in steps.walk(body):
        is_step = type(node) is steps.Step
        found += [("step" if is_step else "test", part) for part in vars(node).values()]
    return [
        (kind, function)
        for kind, function in found
        if isinstance(function, FunctionType) and is_designers(function.__globals__.get("__name__"))
    ]


def redefinitions(functions: Functions, classes: Iterable[type]) -> Iterator[str]:
    """A sentence for each part that now has another definition. One that was only run again is passed over."""
    parts: list[tuple[str, Any, Mapping[str, Any]]] = []
    for kind, function in functions:
        written = getattr(function, WRITTEN_AS, function)
        parts.append((kind if written is function else "rule", written, written.__globals__))
    namespaces = {part.__module__: namespace for _, part, namespace in parts}
    for base in (base for cls in classes for base in cls.__mro__[:-1] if is_designers(base.__module__)):
        module = base.__module__
        parts.append(("class", base, namespaces.get(module) or getattr(sys.modules.get(module), "__dict__", {})))
    for kind, old, namespace in parts:
        if _is_replaced(old, namespace.get(old.__qualname__, old)):
            yield (
                f'Outdated: the {kind} "{old.__name__}" has been defined again, and this still uses the old one. '
                "Run the lines that build the rule again."
            )


def _is_replaced(old: Any, new: Any) -> bool:
    if type(new).__module__.startswith("blastodds.") and not isinstance(new, type):  # perhaps a rule from `@bo.rule`
        functions = designers_functions(vars(new).get("body", ()), ()) if hasattr(new, "with_body") else ()
        new = next((getattr(one, WRITTEN_AS) for _, one in functions if hasattr(one, WRITTEN_AS)), old)
    if type(new := unjitted(new)) is not type(old) or new is old or new.__qualname__ != old.__qualname__:
        return False
    is_built_on_it = isinstance(old, type) and (issubclass(new, old) or issubclass(old, new))
    return not is_built_on_it and _definition(new) != _definition(old)


def _definition(thing: Any) -> str:
    if not isinstance(thing, type):
        return repr(CodeWalk(None, {"": thing}).parts)
    fields = [vars(thing).get(name) for name in ("_fields", "_for_state", "_slots")]
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr((fields, CodeWalk(None, own_members([thing])).parts)))


def is_edited_since(moment: int, functions: Functions, numbers: type[Numbers]) -> bool:
    """Whether anything that these functions or `prepare` call or read has changed since then."""
    for _, function in functions:
        try:
            if (then := history.at(function, moment)) and then[""] != reach(function).fingerprint:
                return True
        except RuleError:  # it ran then, and would now be refused
            return True
    return prepare_inputs.is_edited_since(moment, numbers)
