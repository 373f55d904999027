"""The names, attributes and constants in one function's bytecode."""

import dis
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType


@dataclass(frozen=True)
class CodeFacts:
    """Those of a function, with the comprehensions and functions inside it."""

    digest: str
    names: tuple[str, ...]
    globals: tuple[str, ...]
    loaded: frozenset[str]
    stored: frozenset[str]
    added: frozenset[str]
    rebinds: tuple[str, ...]
    imports: tuple[str, ...]
    texts: frozenset[str]  # constants, which may name an attribute or a file
    catches: bool  # it has a `try` or a `with`
    whiles: frozenset[CodeType]  # the function and those inside it, if they have a `while`


@lru_cache(maxsize=4096)
def facts_of(code: CodeType) -> CodeFacts:
    inner = [facts_of(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    ops = list(dis.get_instructions(code))
    heads_of_for = {op.offset for op in ops if op.opname in ("FOR_ITER", "EXTENDED_ARG")}
    has_while = any("JUMP_BACKWARD" in op.opname and op.argval not in heads_of_for for op in ops)
    ops = [op for op in ops if op.opname != "EXTENDED_ARG"]
    loaded, stored, added = set(), set(), set()
    for at, op in enumerate(ops):
        if op.opname in ("LOAD_ATTR", "LOAD_METHOD") and ops[at - 1].opname != "COPY":
            loaded.add(op.argval)
        elif op.opname == "STORE_ATTR":
            if ops[at - 1].opname == "SWAP" and ops[at - 2].argrepr in ("+=", "-="):
                added.add(op.argval)
            else:
                stored.add(op.argval)
    # An attribute loaded after a COPY is the left side of an augmented assignment, or else an ordinary read.
    copied = [op.argval for at, op in enumerate(ops) if op.opname == "LOAD_ATTR" and ops[at - 1].opname == "COPY"]
    stores = [op.argval for op in ops if op.opname == "STORE_ATTR"]
    loaded |= {name for name in copied if name in stored or copied.count(name) != stores.count(name)}
    constants = [stable_repr(constant) for constant in code.co_consts if not isinstance(constant, CodeType)]
    shape = code.co_code, constants, code.co_names, code.co_varnames, code.co_argcount, [c.digest for c in inner]

    def named(*opnames: str) -> tuple[str, ...]:
        return tuple(op.argval for op in ops if op.opname in opnames)

    rebound = [name for name in named("STORE_DEREF") if name in code.co_freevars]
    rebound += [name for c in inner for name in c.rebinds if name not in code.co_cellvars]
    return CodeFacts(
        hashlib.sha256(repr(shape).encode()).hexdigest(),
        tuple(sorted(set(code.co_names).union(*(c.names for c in inner)))),
        tuple(sorted(set(named("LOAD_GLOBAL")).union(*(c.globals for c in inner)))),
        frozenset(loaded.union(*(c.loaded for c in inner))),
        frozenset(stored.union(*(c.stored for c in inner))),
        frozenset(added.union(*(c.added for c in inner))),
        (*named("STORE_GLOBAL", "DELETE_GLOBAL"), *rebound),
        named("IMPORT_NAME") + tuple(name for c in inner for name in c.imports),
        frozenset(text for text in code.co_consts if isinstance(text, str)).union(*(c.texts for c in inner)),
        bool(named("PUSH_EXC_INFO")) or any(c.catches for c in inner),
        frozenset([code] if has_while else ()).union(*(c.whiles for c in inner)),
    )


def stable_repr(constant: object) -> str:
    return repr(sorted(map(repr, constant)) if isinstance(constant, set | frozenset) else constant)
