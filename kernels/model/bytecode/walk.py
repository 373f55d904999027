"""A walk through everything that some functions can reach: helpers, constants, modules, classes and objects."""

import builtins
import hashlib
import io
import math
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from inspect import getattr_static, isdatadescriptor
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from blastodds.kernels.dice.rolls import Drawn
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.bytecode.facts import CodeFacts, facts_of, stable_repr

_OPAQUE_NAMES = frozenset(
    {"getattr", "setattr", "hasattr", "vars", "eval", "exec", "locals", "globals", "__dict__", "__import__"}
)
_FOREIGN_BUILTINS = frozenset({"id", "hash", "input", "open", "eval", "exec", "globals", "__import__"})
_PICKLED = sys.stdlib_module_names | {"numpy"}  # packages whose objects pickle alike until they are changed
_LIBRARIES = _PICKLED | {"numba", "scipy", "pandas"}
_OWN_DICE = ("random", "_random", "secrets", "numpy.random")  # refused at sight; any other is caught by replaying
_BOOKKEEPING = ("_fields", "_for_state", "_slots", "__annotate__", "__annotate_func__")  # the engine's, and Python's
_CONSTANTS = (int, float, str, bytes, Fraction, range, Drawn, Enum)


def _package(name: str | None) -> str:
    return (name or "").partition(".")[0]


def _is_installed(name: str | None) -> bool:
    """Whether a module came with Python or from a package, and so is not edited by the designer."""
    if _package(name) in ("blastodds", "__main__") or (module := sys.modules.get(name or "")) is None:
        return False
    if (file := vars(module).get("__file__")) is None:
        return _package(name) in _LIBRARIES
    is_standard = _package(name) in sys.stdlib_module_names and file.startswith(sys.base_prefix)
    return is_standard or "site-packages" in file or "dist-packages" in file


def is_designers(module: str | None) -> bool:
    return _package(module) != "blastodds" and not _is_installed(module)


def is_helper(value: object) -> bool:
    """Whether this is a function of a designer's, or of ours, that is compiled along with the step."""
    if not isinstance(value, FunctionType):
        return False
    module = value.__globals__.get("__name__")  # `__module__` may have been copied from a function that it wraps
    return _package(module) not in _LIBRARIES or not _is_installed(module)


def unjitted(value: Any) -> Any:
    """The plain function, if the designer has put Numba's decorator on it."""
    return getattr(value, "py_func", value) if type(value).__module__.startswith("numba") else value


def own_members(classes: Iterable[type]) -> dict[str, Any]:
    """The methods and constants that a designer has put on these classes of a rule, as "Class.name"."""
    return {
        f"{base.__name__}.{name}": member
        for cls in classes
        for base in cls.__mro__[:-1]
        if not base.__module__.startswith("blastodds.")
        for name, member in vars(base).items()
        if not name.startswith("__") and name not in _BOOKKEEPING
    }


class CodeWalk:
    """`parts` holds all that was found, by the name through which it was reached, such as "orc.hp".

    `step` names the step in a refusal. With None the code is no step: it may do as it likes, and our own functions
    are not followed.
    """

    def __init__(self, step: str | None, roots: Mapping[str, object] | None = None) -> None:
        self.step = step
        self.parts: dict[str, list[object]] = defaultdict(list)
        self.codes: list[CodeFacts] = []
        self.paths: list[PurePath | str] = []  # whatever might name a file
        self.opaque = self.mutable = self.foreign = False
        self._seen: dict[object, tuple[object, object]] = {}  # it holds each value, so that no id is used twice
        self._owners: list[tuple[Any, str, set[str]]] = []  # each with the attributes already followed
        for path, root in (roots or {}).items():
            self.value(root, (), path)
        self._follow_attributes()

    def digests(self) -> dict[str, str]:
        return {path: hashlib.sha256(repr(parts).encode()).hexdigest() for path, parts in self.parts.items()}

    def function(self, function: FunctionType) -> None:
        code = facts_of(function.__code__)
        if self.step and code.rebinds:
            raise RuleError(f'{self.step} changes "{code.rebinds[0]}", outside the trial. Keep it in the state.')
        self.codes.append(code)
        for module in code.imports:
            for imported in module, *(f"{module}.{name}" for name in code.names):
                self._refuse_own_dice(imported)
            if module in sys.modules and is_designers(module):
                self.value(sys.modules[module], code.names, module)
        if code.imports or not _OPAQUE_NAMES.isdisjoint(code.names):
            self.opaque = self.mutable = True
        self.foreign |= bool(code.imports) or not _FOREIGN_BUILTINS.isdisjoint(code.globals)
        for name, value in _outside(function, code):
            self.value(value, code.names, name)
        for name, value in vars(function).items():
            if not name.startswith("__"):
                self.mutable = True
                self.value(value, code.names, f"{function.__name__}.{name}")

    def _refuse_own_dice(self, module: str) -> None:
        if self.step and (module in _OWN_DICE or module.startswith("numpy.random.")):
            raise RuleError(f"{self.step} uses {module}, which cannot be replayed or counted. Roll with its dice.")

    def value(self, value: Any, names: tuple[str, ...], path: str = "") -> None:
        """`names` are those in the function that holds the value."""
        parts = self.parts[path]
        if value is None or isinstance(value, _CONSTANTS):
            parts.append(value)
            if isinstance(value, str):
                self.paths.append(value)
            elif isinstance(value, Enum) and type(value.value) is not int:
                self.value(value.value, names, path)
            return
        value = unjitted(value)
        key = (id(value), names) if isinstance(value, ModuleType | type | tuple | list | dict) else id(value)
        if key in self._seen:
            parts.append(("again", self._seen[key][0]))
            return
        self._seen[key] = (path, len(parts)), value
        if is_helper(value) and (self.step or _package(value.__globals__.get("__name__")) != "blastodds"):
            parts.append(facts_of(value.__code__).digest)
            self.function(value)
        elif isinstance(value, ModuleType | type):
            self._namespace(value, path, names)
        elif isinstance(value, tuple | list | dict | set | frozenset):
            self._collection(value, path, names)
        elif isinstance(value, MethodType | property | staticmethod | classmethod | cached_property):
            self.opaque = True
            for inner in ("__func__", "__self__", "fget", "fset", "func"):
                self.value(getattr(value, inner, None), names, path)
        elif is_designers(type(value).__module__):
            self.opaque = self.mutable = True
            self.value(type(value), names, type(value).__name__)
            self._owners.append((value, path, set()))
        else:
            self._library_value(value, path, names)

    def _collection(self, value: Any, path: str, names: tuple[str, ...]) -> None:
        self.mutable |= not isinstance(value, tuple | frozenset)
        self.parts[path].append((type(value).__name__, len(value), getattr(value, "_fields", None)))
        if is_designers(type(value).__module__):
            self._owners.append((type(value), type(value).__name__, set()))
        items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        for item in [*items, *value.values()] if isinstance(value, dict) else items:
            self.value(item, names, path)

    def _namespace(self, owner: ModuleType | type, path: str, names: tuple[str, ...]) -> None:
        module = owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
        self._refuse_own_dice(module)
        self.parts[path].append(owner.__name__)
        is_plain = isinstance(owner, type) and (issubclass(owner, Enum | Exception) or module == "builtins")
        self.opaque |= isinstance(owner, type) and not is_plain
        if is_designers(module):
            self.mutable |= not is_plain
            self._owners.append((owner, path, set()))
            return
        if isinstance(owner, type):
            self.foreign |= not is_plain and owner is not Fraction and _package(module) != "blastodds"
            offered: Any = owner.__members__ if issubclass(owner, Enum) else dir(owner)
        else:
            self.foreign |= owner is not math and _package(module) != "blastodds"
            offered = dir(owner) if "__getattr__" in vars(owner) else vars(owner)  # a module that imports on demand
        for name in names:
            if name in offered:
                self.value(getattr(owner, name, None), names, f"{path}.{name}")

    def _follow_attributes(self) -> None:
        """An object can be handed from one function to another, so any attribute that any of them names counts."""
        found = True
        while found and self._owners:
            found = False
            named = frozenset[str]().union(*(code.names for code in self.codes), *(code.texts for code in self.codes))
            everything = not _OPAQUE_NAMES.isdisjoint(named)
            for owner, path, followed in self._owners:
                for name, value in _attributes(owner).items():
                    is_special = name.startswith("__")
                    wanted = is_helper(value) if is_special else everything or name in named
                    if wanted and name not in followed and name not in _BOOKKEEPING:
                        followed.add(name)
                        found = True
                        self.value(value, tuple(sorted(named)), f"{path}.{name}")

    def _library_value(self, value: Any, path: str, names: tuple[str, ...]) -> None:
        kind, parts = type(value).__module__, self.parts[path]
        if kind == "numpy" and getattr(value, "dtype", "O") != "O":
            self.mutable = True
            parts.append((value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()))
            return
        holder = value.__self__ if isinstance(value, BuiltinFunctionType) else None
        self._refuse_own_dice(kind if holder is None else type(holder).__module__)
        self._refuse_own_dice(getattr(value, "__module__", None) or "")
        self.opaque |= not isinstance(value, BuiltinFunctionType)
        if holder is math or holder is builtins or _package(kind) == "blastodds":
            parts.append(stable_repr(value))
            self.foreign |= holder is builtins and value.__name__ in _FOREIGN_BUILTINS
            return
        self.mutable = self.foreign = True
        if isinstance(value, PurePath):
            self.paths.append(value)
        if callable(value) and (qualified := getattr(value, "__qualname__", None)):
            parts.append(qualified)
            self.value(getattr_static(value, "__wrapped__", None), names, path)
            if not isinstance(holder, ModuleType):
                self.value(holder, names, path)
        elif _package(kind) == "pandas" and type(value).__name__ in ("DataFrame", "Series"):
            parts.append(_frame_digest(value))
        elif _package(kind) in _PICKLED and kind != "itertools":
            parts.append(_pickle_digest(value, lambda inner: self.value(inner, names, path)))
        else:  # its private attributes are likely to be caches, which fill as it is read
            parts.append(repr(value))
            for name, inner in _attributes(value).items():
                if name in names and not name.startswith("_"):
                    self.value(inner, names, f"{path}.{name}")


def _outside(function: FunctionType, code: CodeFacts) -> Iterator[tuple[str, object]]:
    """The globals, enclosed variables and defaults of a function, by name."""
    for name in code.globals:
        if name in function.__globals__:
            yield name, function.__globals__[name]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # not set yet
            continue
    arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
    yield from zip(reversed(arguments), reversed(function.__defaults__ or ()), strict=False)
    yield from (function.__kwdefaults__ or {}).items()


def _attributes(owner: Any) -> dict[str, Any]:
    """What a module, class or object holds, without running any of its code. A cached property is not its own."""
    if isinstance(owner, type):
        bases = [base for base in reversed(owner.__mro__) if is_designers(base.__module__)]
        members = {name: value for base in bases for name, value in vars(base).items() if not _is_field(value)}
        return members | dict(owner.__members__) if issubclass(owner, Enum) else members
    shared = {name: value for base in reversed(type(owner).__mro__) for name, value in vars(base).items()}
    own = dict(vars(owner)) if "__dict__" in shared else {}
    slots = [name for name, value in shared.items() if isinstance(value, MemberDescriptorType) and name[:2] != "__"]
    own |= {name: getattr(owner, name, None) for name in slots}
    return {name: value for name, value in own.items() if not isinstance(shared.get(name), cached_property)}


def _is_field(member: object) -> bool:
    """Whether it only stands for a slot or a namedtuple's item, whose value is found in each object."""
    return isdatadescriptor(member) and not isinstance(member, property) and not is_designers(type(member).__module__)


def _frame_digest(frame: Any) -> str:
    """Its `repr` leaves out the middle rows, and its pickle changes as it is read."""
    from pandas.util import hash_pandas_object

    try:
        rows = hash_pandas_object(frame)
    except TypeError:  # a cell holds a list
        rows = hash_pandas_object(frame.astype(str))
    return repr([list(axis) for axis in frame.axes[1:]]) + hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()


def _pickle_digest(value: object, follow: Callable[[object], None]) -> str:
    """Pickle would store a designer's function by its name alone, so whatever is theirs goes to `follow`."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, inner: object) -> int | None:
            if isinstance(inner, FunctionType | ModuleType) or _package(type(inner).__module__) not in _PICKLED:
                follow(inner)
                return 0
            return None

    try:
        Pickler(stored := io.BytesIO()).dump(value)
    except RuleError:
        raise
    except Exception:  # such as a file or a generator
        return repr(value)
    return hashlib.sha256(stored.getvalue()).hexdigest()
