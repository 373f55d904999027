"""Which 64-bit whole numbers can be held in 32 bits, so that twice as many fit a vector.

One can if its range fits, or if only its low bits are ever used. Ranges are worked out from what goes into a value.
That says nothing of a number that is loaded, or of a total that a loop keeps. With `assuming`, those are taken to be
SMALL, and the code checks that they are as it runs.
"""

import operator
from collections import Counter, defaultdict
from typing import NamedTuple

from blastodds.kernels.backends.native import sizes
from blastodds.kernels.backends.native.jit.vector.addresses import STACK
from blastodds.kernels.backends.native.jit.vector.flow import Flow
from blastodds.kernels.backends.native.jit.vector.ssa import DIVISIONS, Instruction, Value, width


class Range(NamedTuple):
    low: int
    high: int

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high


def _signed(bits: int) -> Range:
    return Range(-(1 << bits - 1), (1 << bits - 1) - 1)


def _hull(ranges: list[Range]) -> Range:
    return Range(min(one.low for one in ranges), max(one.high for one in ranges))


SMALL = Range(-sizes.SMALL, sizes.SMALL - 1)
INT32, UINT32, INT64 = _signed(32), Range(0, 2**32 - 1), _signed(64)
LOW_BITS_ALONE = {"add", "sub", "mul", "and", "or", "xor", "select", "phi", "freeze"}  # decide their result's low bits
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_FACTOR = Range(2 * SMALL.low, 2 * SMALL.high)  # of a product that may be assumed small. A die's bits are more.
_GROWTHS = 3  # of the range of a loop's variable, before it is taken to grow without end


def operation(one: Instruction) -> str:
    """Its opcode, or an intrinsic's name without its types."""
    return one.detail.split(".")[1] if one.op == "call" and one.detail.startswith("llvm.") else one.op


class Ranges:
    """`assumed` are the values that must be checked, and `narrow` those of the varying that are held in 32 bits."""

    def __init__(self, flow: Flow, varying: set[str], cells: set[Instruction], *, assuming: bool) -> None:
        """`cells` are the loads and stores of memory in which whole numbers are kept narrow."""
        self._all, self._varying, self._cells = flow.instructions(), varying, cells
        self._carried = {phi: flow.before[header][0].label for header in flow.loops for phi in header.phis}
        self.used_bits = self._used_bits()
        self._wanted = self._worth_assuming() if assuming else set()
        unknown = (one for one in self._all if one.op in ("load", "fptosi") and one not in cells)
        self.assumed = {one.name for one in unknown} & self._wanted
        self._ranges: dict[str, Range] = {}
        self._growths = Counter[str]()
        while self._widen():
            pass
        self.narrow = {
            one.name
            for one in self._all
            if one.type == "i64" and one.name in varying and (self.used_bits[one.name] <= 32 or self.fits(one.value))
        }

    def __getitem__(self, value: Value) -> Range:
        if (number := value.number) is not None:
            return Range(number, number)
        return self._ranges.get(value.text) or _signed(width(value.type))

    def fits(self, value: Value) -> bool:
        return self[value].within(INT32) or self[value].within(UINT32)

    def _used_bits(self) -> dict[str, int]:
        """How many of each value's low bits are used."""
        used: dict[str, int] = defaultdict(int)
        known = None
        while known != (known := sum(used.values())):
            for one in reversed(self._all):
                bits = self._bits_read(one, used[one.name])
                for place, arg in enumerate(one.args):
                    is_offset = place == (1 if one.op == "advance" else 0) and one.op in ("load", "store", "advance")
                    is_whole = place and one.op in ("shl", "lshr", "ashr")
                    used[arg.text] = max(used[arg.text], 32 if is_offset else 64 if is_whole else bits)
        return used

    def _bits_read(self, one: Instruction, used: int) -> int:
        constant = one.args[-1].number if one.args else None
        if one.op == "and" and constant is not None and constant >= 0:
            return min(used, constant.bit_length())
        if one.op in ("lshr", "ashr") and constant is not None:
            return min(used + constant, 64)
        if one.op == "trunc":
            return min(used, width(one.type))
        return used if one.op in LOW_BITS_ALONE or one.op == "shl" else 32 if one.op == "ret" else 64

    def _worth_assuming(self) -> set[str]:
        """The values whose high bits are used, and that go into work on vectors other than being added and stored."""
        wanted = {one.name for one in self._carried if one.name in self._varying}
        known = None
        while known != (known := len(wanted)):
            for one in reversed(self._all):
                is_plain = one.op in LOW_BITS_ALONE or one.op in ("shl", "load", "store", "advance", "ret")
                is_passed_on = one.name in wanted and self.used_bits[one.name] > 32 and one.op != "load"
                if one in self._cells or is_passed_on or (one.name in self._varying and not is_plain):
                    wanted |= {arg.text for arg in one.args[one in self._cells :] if arg.type == "i64"}
        return {one.name for one in self._all if one.type == "i64" and self.used_bits[one.name] > 32} & wanted

    def _widen(self) -> bool:
        """Go through the function once, and say whether any range grew."""
        before = dict(self._ranges)
        for one in self._all:
            is_field = one.op == "load" and one.type == "i32" and one.detail not in ("", STACK)  # checked when stored
            if one.op == "mul" and self._is_worth_checking(one):
                self.assumed.add(one.name)
            if is_field or one.name in self.assumed or (one.name and one in self._cells):
                self._ranges[one.name] = SMALL
            elif one in self._carried and width(one.type):
                self._ranges[one.name] = self._of_carried(one)
            elif bits := width(one.type):
                found = self._of(one)
                self._ranges[one.name] = found if found and found.within(_signed(bits)) else _signed(bits)
        return before != self._ranges

    def _is_worth_checking(self, product: Instruction) -> bool:
        """Whether it is of two small numbers that are not constants, and would still make all that follows it wide."""
        are_small = all(arg.number is None and self[arg].within(_FACTOR) for arg in product.args)
        is_wide = are_small and not self.unwrapped("mul", product.args).within(INT32)
        return is_wide and product.name in self._wanted & self._varying

    def _of_carried(self, phi: Instruction) -> Range:
        first = self[phi.args[phi.sources.index(self._carried[phi])]]
        if (was := self._ranges.get(phi.name)) is None:
            return first
        if (now := _hull([was, *(self[arg] for arg in phi.args)])) == was:
            return was
        self._growths[phi.name] += 1
        if self._growths[phi.name] <= _GROWTHS:
            return now
        if phi.name in self._wanted and (first.within(SMALL) or first.low < first.high):  # not `best = 10**9`
            self.assumed.add(phi.name)
            return SMALL
        whole = _signed(width(phi.type))
        return next((one for one in (INT32, UINT32) if now.within(one) and one.within(whole)), whole)

    def unwrapped(self, op: str, args: list[Value]) -> Range:
        """That of a sum, a difference or a product, however many bits it takes."""
        ends = [_ARITHMETIC[op](left, right) for left in self[args[0]] for right in self[args[1]]]
        return Range(min(ends), max(ends))

    def _unsigned(self, value: Value) -> Range:
        return self[value] if self[value].low >= 0 else Range(0, (1 << width(value.type)) - 1)

    def _of(self, one: Instruction) -> Range | None:
        op, args = operation(one), [self[arg] for arg in one.args if width(arg.type)]
        if op in _ARITHMETIC:
            return self.unwrapped(op, one.args)
        if op in ("phi", "select", "freeze", "sext", "trunc"):
            return _hull(args[op == "select" :])
        if op == "zext":
            return self._unsigned(one.args[0])
        if op in ("smin", "smax") or (op in ("umin", "umax") and _hull(args).low >= 0):
            pick = min if op.endswith("min") else max
            return Range(pick(arg.low for arg in args), pick(arg.high for arg in args))
        if op in ("and", "umin") and (limits := [arg.high for arg in args if arg.low >= 0]):
            return Range(0, min(limits))
        if op in ("umin", "umax"):
            return _hull(args)
        if op in ("and", "or", "xor"):
            bits = max(max(end, ~end).bit_length() for end in _hull(args))
            return _signed(bits + 1) if _hull(args).low < 0 else Range(0, (1 << bits) - 1)
        if op in ("shl", "lshr", "ashr") and (op != "shl" or args[1].within(Range(0, 63))):
            shift = operator.lshift if op == "shl" else operator.rshift
            shifted = self._unsigned(one.args[0]) if op == "lshr" else args[0]
            ends = [shift(end, min(max(by, 0), 63)) for end in shifted for by in args[1]]
            return Range(min(ends), max(ends))
        if op in ("abs", "sdiv", "srem"):
            most = max(map(abs, args[0]))
            most = min(most, max(map(abs, args[1]))) if op == "srem" else most
            return Range(0 if op == "abs" or _hull(args).low >= 0 else -most, most)
        if op in DIVISIONS:
            return Range(0, min(self._unsigned(arg).high for arg in one.args[: 1 + (op == "urem")]))
        if op == "usub" and ".sat." in one.detail:
            return Range(0, self._unsigned(one.args[0]).high)
        return Range(-1, 64) if op in ("ctpop", "ctlz", "cttz", "scmp", "ucmp") else None
