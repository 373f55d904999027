"""What a step calls and reads, found from its bytecode without running it.

The fingerprint decides when to compile again. The use of attributes tells the exact walk which fields a step reads,
and which it only adds to. Whatever cannot be followed makes a step opaque, and it is then taken to read everything.
"""

import hashlib
from dataclasses import dataclass
from types import FunctionType

from blastodds.kernels import job
from blastodds.kernels.model.bytecode import history
from blastodds.kernels.model.bytecode.walk import CodeWalk


@dataclass(frozen=True)
class Reach:
    fingerprint: str
    loaded: frozenset[str]  # attributes read
    stored: frozenset[str]  # attributes written, other than by += and -=
    added: frozenset[str]  # attributes changed by += or -=
    opaque: bool
    mutable: bool  # it reaches something outside the trial that it could change
    foreign: bool  # it reaches code that cannot be read, which could roll dice of its own


def reach(function: FunctionType) -> Reach:
    return job.once(function, lambda: _reach(function))


def _reach(function: FunctionType) -> Reach:
    walk = CodeWalk(f'The step "{function.__name__}"', {"": function})
    fingerprint = hashlib.sha256(repr(walk.parts).encode()).hexdigest()
    history.saw(function, {"": fingerprint})
    return Reach(
        fingerprint,
        frozenset().union(*(code.loaded for code in walk.codes)),
        frozenset().union(*(code.stored for code in walk.codes)),
        frozenset().union(*(code.added for code in walk.codes)),
        walk.opaque,
        walk.mutable,
        walk.foreign,
    )
