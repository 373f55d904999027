"""Which memory each load and store goes to.

Shared memory, such as the numbers, is only read. The rest is the trial's own: a column, or room on its stack. There
the trials of a vector lie side by side, so an address becomes a plain offset, and where that is the same in them all,
one load serves the whole vector.
"""

import re
from collections.abc import Iterator
from itertools import count

from blastodds.kernels.backends.native.jit.vector.flow import Flow
from blastodds.kernels.backends.native.jit.vector.ssa import Instruction, Unsupported, Value, split, width

STACK = "%stack"
_SHARED = "shared"


def _layout(kind: str) -> tuple[int, int, list[int]]:
    """A type's size and alignment in bytes, and if it is a structure, where each field begins."""
    if array := re.fullmatch(r"\[(\d+) x (.*)\]", kind):
        size, alignment, _ = _layout(array[2])
        return int(array[1]) * size, alignment, []
    if kind[0] == "{":
        size, alignment, starts = 0, 1, []
        for own_size, own_alignment, _ in map(_layout, split(kind[1:-1])):
            starts.append(size + -size % own_alignment)
            size, alignment = starts[-1] + own_size, max(alignment, own_alignment)
        return size + -size % alignment, alignment, starts
    if (size := {"double": 8, "ptr": 8, "float": 4}.get(kind) or width(kind) // 8) not in (1, 2, 4, 8):
        raise Unsupported(kind)
    return size, size, []


def size_of(kind: str) -> int:
    return _layout(kind)[0]


def _null_as_zero(args: list[Value]) -> list[Value]:
    return [Value("i64", "0") if arg.text == "null" else arg for arg in args]


class Addresses:
    """Rewrites the function. Each load and store of a trial's own memory gets its column, or STACK, as its `detail`.

    `safe` are the accesses that can be made even if no trial reaches them. `whole` are those of stack memory that
    holds nothing but 64-bit whole numbers. `readable` has, for a shared pointer, how many bytes are sure to be there.
    """

    def __init__(self, flow: Flow, parameters: list[Value], columns: set[str]) -> None:
        self.stack = 8  # bytes for each trial. No offset is 0, which is null.
        self._names = (f"%offset{number}" for number in count())
        self._known = {name: Value("i64", "0") for name in columns}
        self._fixed = {one.text: (one.text, 0) for one in parameters}  # pointers at a known offset from one
        self.readable: dict[str, int] = {}
        self._roots = self._trace(flow.instructions(), columns)
        self._columns = columns
        self.safe: set[Instruction] = set()
        self.whole = self._whole_numbers(flow.instructions())
        for block in flow.order:
            block.body = [new for one in block.body for new in self._rewritten(one)]
        for one in flow.instructions():
            one.args = [self._offset(arg) for arg in one.args]
            if one.op in ("phi", "select") and self._own(one.value):
                one.type, one.args = "i64", _null_as_zero(one.args)

    def _trace(self, instructions: list[Instruction], columns: set[str]) -> dict[str, set[str]]:
        """For each pointer, the columns and allocations that it may point into."""
        roots = {name: {name} for name in (*columns, *(one.name for one in instructions if one.op == "alloca"))}
        derived = [one for one in instructions if one.type == "ptr" and one.op in ("getelementptr", "phi", "select")]
        roots |= {one.name: set() for one in derived}
        known = None
        while known != (known := sum(map(len, roots.values()))):
            for one in derived:
                for arg in one.args:
                    if arg.type == "ptr" and arg.text != "null":
                        roots[one.name] |= roots.get(arg.text, {_SHARED})
        return roots

    def _own(self, pointer: Value) -> str:
        """The column that it points into, or STACK, or nothing if the memory is shared."""
        roots = self._roots.get(pointer.text, ())
        spaces = {root if root in self._columns or root == _SHARED else STACK for root in roots}
        if len(spaces) > 1:
            raise Unsupported("a pointer into one of several kinds of memory")
        return "".join(spaces - {_SHARED})

    def _whole_numbers(self, instructions: list[Instruction]) -> set[Instruction]:
        accesses = {
            one: self._roots[one.args[0].text]
            for one in instructions
            if one.op in ("load", "store") and self._own(one.args[0]) == STACK
        }
        others = {one for one in accesses if (one.type if one.name else one.args[1].type) != "i64"}
        while True:
            mixed = set[str]().union(*(accesses[one] for one in others))
            if others == (others := {one for one, roots in accesses.items() if roots & mixed}):
                return accesses.keys() - others

    def _offset(self, value: Value) -> Value:
        return self._known.get(value.text) or (Value("i64", value.text) if self._own(value) else value)

    def _rewritten(self, one: Instruction) -> Iterator[Instruction]:
        own = [self._own(arg) for arg in one.args]
        if one.op == "alloca":
            if (number := one.args[0].number if one.args else 1) is None:
                raise Unsupported("an allocation of unknown size")
            self._known[one.name] = Value("i64", str(self.stack))
            self.stack += -(-number * size_of(one.detail) // 8) * 8
        elif one.op == "getelementptr":
            yield from self._stepped(one, is_own=bool(own[0]))
        elif one.op in ("load", "store") and not any(own[1:]) and (own[0] or one.op == "load"):
            one.detail, pointer = own[0], one.args[0].text
            if pointer in self._known or pointer in self._fixed or pointer[0] == "@":
                self.safe.add(one)
            if pointer in self._fixed and not own[0]:
                parameter, offset = self._fixed[pointer]
                self.readable[parameter] = max(self.readable.get(parameter, 0), offset + size_of(one.type))
            yield one
        elif one.op == "icmp" and all(self._own(arg) == STACK or arg.text == "null" for arg in one.args):
            one.args = _null_as_zero(one.args)
            yield one
        elif one.op in ("phi", "select") or not (any(own) or one.op == "store"):
            yield one
        else:
            raise Unsupported(f"{one.op} of a trial's own address, or a store to shared memory")

    def _stepped(self, one: Instruction, *, is_own: bool) -> Iterator[Instruction]:
        """An address as a sum of bytes."""
        base, kind, fixed, terms = self._offset(one.args[0]), f"[0 x {one.detail}]", 0, []
        for index in one.args[1:]:
            if kind[0] == "{":
                fixed, kind = fixed + _layout(kind)[2][int(index.text)], split(kind[1:-1])[int(index.text)]
                continue
            size = size_of(kind := kind[1:-1].partition(" x ")[2])
            if index.number is not None:
                fixed += index.number * size
            elif index.type == "i64":
                yield (term := Instruction(next(self._names), "mul", "i64", [index, Value("i64", str(size))]))
                terms.append(term.value)
            else:
                raise Unsupported("an index of under 64 bits")
        if is_own and not terms and base.number is not None:
            self._known[one.name] = Value("i64", str(base.number + fixed))
            return
        if not terms and base.text in self._fixed:
            parameter, offset = self._fixed[base.text]
            self._fixed[one.name] = parameter, offset + fixed
        total = Value("i64", str(fixed))
        for value in terms:
            yield (term := Instruction(next(self._names), "add", "i64", [value, total]))
            total = term.value
        yield Instruction(one.name, "add" if is_own else "advance", base.type, [base, total])
