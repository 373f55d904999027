"""Each instruction of a trial, written out for a vector of trials. A lane is one trial's place in the vector."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.markers import TOO_BIG
from blastodds.kernels.backends.native.jit.vector.addresses import size_of
from blastodds.kernels.backends.native.jit.vector.ranges import (
    INT32,
    INT64,
    LOW_BITS_ALONE,
    SMALL,
    UINT32,
    Range,
    Ranges,
    operation,
)
from blastodds.kernels.backends.native.jit.vector.ssa import CASTS, DIVISIONS, Instruction, Unsupported, Value, width

OVERFLOWED = "%overflowed"  # a variable: the lanes in which a number has not been SMALL
_IN_VECTORS = re.compile(
    r"llvm\.([su](?:min|max|cmp|add\.sat|sub\.sat)|abs|ctpop|ctlz|cttz|fsh[lr]|sqrt|fabs|floor|ceil|trunc|rint"
    r"|nearbyint|round|roundeven|copysign|m(?:in|ax)(?:num|imum)|is\.fpclass)((?:\.[if]\d+)+)"
)
_SCALAR_LAST = {"abs": "i1 false", "ctlz": "i1 false", "cttz": "i1 false"}
_SHIFTS = {"shl", "lshr", "ashr"}
_MAGIC = 1.5 * 2**52  # the low bits of a decimal near this count in ones


def has_vector_form(call: Instruction) -> bool:
    return bool(_IN_VECTORS.fullmatch(call.detail))


def mangled(kind: str) -> str:
    """A type as an intrinsic's name has it."""
    return {"double": "f64", "float": "f32", "ptr": "p0"}.get(kind, kind)


class Mask(NamedTuple):
    """The lanes that are running. `occupied` is whether there is sure to be one."""

    text: str
    occupied: bool = False


EVERY = Mask("", occupied=True)


class Lanes:
    """Writes the text of a function. A value keeps its name, whether it is uniform, a vector, or a narrowed vector."""

    def __init__(self, chip: Chip, lanes: int, varying: set[str], ranges: Ranges) -> None:
        self.count, self.varying, self.ranges = lanes, varying, ranges
        self.flag = "i32" if chip.has_only_avx2 else "i1"  # a lane of a mask. AVX2 has no registers of single bits.
        self.masks, self.all = self.vector(self.flag), f"splat ({self.flag} -1)"
        self.lines: list[str] = []
        self.declared: dict[str, str] = {}
        self._numbers = count()
        self._compared: dict[str, str] = {}  # the single bits from which a wider mask was made
        self._from_whole: dict[str, str] = {}  # the 32-bit whole numbers from which decimals were made

    def vector(self, kind: str) -> str:
        return f"<{self.count} x {kind}>"

    def fresh(self) -> str:
        return f"%t{next(self._numbers)}"

    def put(self, text: str) -> str:
        self.lines.append(f"{(name := self.fresh())} = {text}")
        return name

    def call(self, kind: str, callee: str, args: list[str]) -> str:
        kinds = (re.match(r"<.*?>|\S+", arg)[0] for arg in args)  # type: ignore[index]
        self.declared[callee] = f"declare {kind} @{callee}({', '.join(kinds)})"
        return f"call {kind} @{callee}({', '.join(args)})"

    def label(self, name: str) -> None:
        self.lines.append(f"{name[1:]}:")

    def enter_if(self, condition: str) -> str:
        """Begin code that is skipped unless this holds. Gives the label with which to `leave` it."""
        self.lines.append(f"br i1 {condition}, label {(inside := self.fresh())}, label {(after := self.fresh())}")
        self.label(inside)
        return after

    def leave(self, after: str) -> None:
        self.lines.append(f"br label {after}")
        self.label(after)

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        after = condition and self.enter_if(condition)
        yield
        if after:
            self.leave(after)

    def branch_if(self, condition: str, trap: str) -> None:
        self.lines.append(f"br i1 {condition}, label {trap}, label {(after := self.fresh())}")
        self.label(after)

    def bits(self, mask: Mask) -> str:
        """A mask as a vector of `flag`."""
        return mask.text or self.all

    def flags(self, bits: str) -> str:
        """A vector of `flag` as one of single bits."""
        return bits if self.flag == "i1" else self.put(f"icmp slt {self.masks} {bits}, zeroinitializer")

    def both(self, mask: Mask, bits: str) -> Mask:
        return Mask(self.put(f"and {self.masks} {self.bits(mask)}, {bits}"))

    def is_occupied(self, mask: Mask) -> str:
        if mask.occupied:
            return "true"
        whole = f"i{self.count * width(self.flag)}"
        return self.put(f"icmp ne {whole} {self.put(f'bitcast {self.masks} {mask.text} to {whole}')}, 0")

    def blend(self, mask: Mask, kind: str, value: str, otherwise: str = "zeroinitializer") -> str:
        if mask == EVERY:
            return value
        return self.put(f"select {self.vector('i1')} {self.flags(mask.text)}, {kind} {value}, {kind} {otherwise}")

    def splat(self, value: Value) -> str:
        if value.text[0] != "%":
            return f"splat ({value})"
        kind = self.vector(value.type)
        first = self.put(f"insertelement {kind} poison, {value}, i32 0")
        return self.put(f"shufflevector {kind} {first}, {kind} poison, {self.vector('i32')} zeroinitializer")

    def cast(self, op: str, value: str, given: str, wanted: str) -> str:
        return value if given == wanted else self.put(f"{op} {self.vector(given)} {value} to {self.vector(wanted)}")

    def element(self, value: Value) -> str:
        """The type in which each lane holds it."""
        return "i32" if value.text in self.ranges.narrow else self.flag if value.type == "i1" else value.type

    def get(self, value: Value, kind: str = "") -> str:
        """As a vector of its own type, or of its low 32 bits."""
        kind, held = kind or value.type, self.element(value)
        if value.type == "i1" and value.text in self.varying:
            return value.text if kind == held else self._compared.get(value.text) or self.flags(value.text)
        if value.type == "i1" != kind:
            return self.splat(Value(kind, self.put(f"sext {value} to {kind}")))
        if value.text in self.varying:
            is_unsigned = not self.ranges[value].within(INT32) if held != kind else False
            return self.cast("trunc" if kind == "i32" else "zext" if is_unsigned else "sext", value.text, held, kind)
        if kind == value.type:
            return self.splat(value)
        if value.number is not None:
            return self.splat(Value(kind, str((value.number + 2**31) % 2**32 - 2**31)))
        return self.splat(Value(kind, self.put(f"trunc {value} to {kind}")))

    def typed(self, value: Value, kind: str = "") -> str:
        return f"{self.vector(kind or value.type)} {self.get(value, kind)}"

    def check_small(self, text: str, kind: str, mask: Mask | None) -> None:
        """Note a whole number that must be SMALL. It is uniform if there is no mask, and is then checked at once."""
        own, most = self.vector(kind), SMALL.high - SMALL.low
        if mask is None:
            moved = self.put(f"add {kind} {text}, {-SMALL.low}")
            self.branch_if(self.put(f"icmp ugt {kind} {moved}, {most}"), f"%{TOO_BIG}")
        else:
            moved = self.put(f"add {own} {text}, splat ({kind} {-SMALL.low})")
            self._too_big_where(mask, self.put(f"icmp ugt {own} {moved}, splat ({kind} {most})"))

    def _too_big_where(self, mask: Mask, flags: str) -> None:
        """Note lanes that have a number too big. They go on with a wrong value, until `trap_overflows`."""
        mask = self.both(mask, self.cast("sext", flags, "i1", self.flag))
        known = self.put(f"load {self.masks}, ptr {OVERFLOWED}")
        self.lines.append(f"store {self.masks} {self.put(f'or {self.masks} {known}, {mask.text}')}, ptr {OVERFLOWED}")

    def require_small(self, value: Value, mask: Mask) -> None:
        if not self.ranges[value].within(SMALL):
            kind = self.element(value) if self.ranges[value].within(INT32) else "i64"
            if value.text in self.varying:
                self.check_small(self.get(value, kind), kind, mask)
            else:
                self.check_small(value.text, "i64", None)

    def trap_overflows(self) -> None:
        """Before a wrong value could choose an address, keep a loop going, or pass for a result or a fault."""
        self.branch_if(self.is_occupied(Mask(self.put(f"load {self.masks}, ptr {OVERFLOWED}"))), f"%{TOO_BIG}")

    def define(self, one: Instruction, text: str, kind: str) -> None:
        """Give an instruction its result, from a vector of this type."""
        held = self.element(one.value)
        if kind == "i1" != held:
            self._compared[one.name], text = text, self.opaque(self.cast("sext", text, "i1", held), held)
        elif kind != held:
            widening = "sext" if self._fit(INT32, one.value) else "zext"
            text = self.cast("trunc" if held == "i32" else widening, text, kind, held)
        self.lines.append(f"{one.name} = bitcast {self.vector(held)} {text} to {self.vector(held)}")

    def _fit(self, limits: Range, *values: Value) -> bool:
        return all(value.type == "i64" and self.ranges[value].within(limits) for value in values)

    def uniform(self, one: Instruction) -> None:
        args = [str(arg) for arg in one.args]
        if one.op == "overflows":
            both = self.put(self.call("{i64, i1}", f"llvm.s{one.detail}.with.overflow.i64", args))
            text = f"extractvalue {{i64, i1}} {both}, 1"
        elif one.op == "call":
            text = self.call(one.type, one.detail, args)
        elif one.op in ("load", "advance"):
            text = f"load {one.type}, {args[0]}" if one.op == "load" else f"getelementptr i8, {', '.join(args)}"
        elif one.op in CASTS:
            text = f"{one.op} {args[0]} to {one.type}"
        elif one.op == "select":
            text = f"select {', '.join(args)}"
        else:
            predicate = one.detail if one.op.endswith("cmp") else ""
            text = ", ".join([f"{one.op} {predicate} {args[0]}", *(arg.text for arg in one.args[1:])])
        may_be_poison = one.op in ("call", "fptosi", "fptoui") or (one.op in _SHIFTS and one.args[1].number is None)
        self.lines.append(f"{one.name} = {f'freeze {one.type} {self.put(text)}' if may_be_poison else text}")
        if one.name in self.ranges.assumed:
            self.check_small(one.name, "i64", None)

    def compute(self, one: Instruction, mask: Mask) -> None:
        """Any instruction that varies, and does not touch memory."""
        op, args, kind = one.op, one.args, self.element(one.value)
        if op == "overflows" and self.ranges.unwrapped(one.detail, args).within(INT64):
            result = "zeroinitializer"
        elif op == "select" and one.type == "i1" and (args[1].text == "true" or args[2].text == "false"):
            result = self._plain(*(("or", args[::2]) if args[1].text == "true" else ("and", args[:2])), kind)
        elif op == "select":
            test = self.typed(args[0]) if args[0].text in self.varying else args[0]
            result = self.put(f"select {test}, {self.typed(args[1], kind)}, {self.typed(args[2], kind)}")
        elif op == "mul" and one.name in self.ranges.assumed:
            result = self._small_product(args, mask)
        elif op in LOW_BITS_ALONE or (op[0] == "f" and op not in CASTS and op != "fcmp"):
            result = self._plain(op, args, kind)
        elif op in CASTS:
            result, kind = self._converted(one, mask)
        elif op in _SHIFTS:
            result, kind = self._shifted(one)
        elif op in DIVISIONS:
            result, kind = self._divided(one, mask)
        elif op == "fcmp" and (result := self._compared_as_whole(one)):
            kind = "i1"
        elif op in ("icmp", "fcmp"):
            result, kind = self._comparison(one), "i1"
        elif op == "advance":
            base = self.typed(args[0]) if args[0].text in self.varying else args[0]
            offset = self.typed(args[1], "i32") if args[1].text in self.varying else args[1]
            result = self.put(f"getelementptr i8, {base}, {offset}")
        elif op == "overflows":
            result, kind = self._overflows(one), "i1"
        else:
            result, kind = self._called(one)
        self.define(one, result, kind)

    def opaque(self, text: str, kind: str) -> str:
        """On AVX2, hide from LLVM where a vector came from. It would make a mask of whole numbers into flags again,
        packed in bytes, and a blend that is stored into a masked store, which is several times slower on AMD's chips.
        """
        if self.flag == "i1" or size_of(kind) < 4:
            return text
        each, whole = 32 // size_of(kind), "poison"
        own, part_of = self.vector(kind), f"<{each} x {kind}>"
        all_named, part_named = f"v{self.count}{mangled(kind)}", f"v{each}{mangled(kind)}"
        for first in range(0, self.count, each):
            given = [f"{own} {text}", f"i64 {first}"]
            part = self.put(self.call(part_of, f"llvm.vector.extract.{part_named}.{all_named}", given))
            part = self.put(f'call {part_of} asm "", "=x,0"({part_of} {part}) nounwind willreturn memory(none)')
            given = [f"{own} {whole}", f"{part_of} {part}", f"i64 {first}"]
            whole = self.put(self.call(own, f"llvm.vector.insert.{all_named}.{part_named}", given))
        return whole

    def _comparison(self, one: Instruction) -> str:
        is_signed, is_unsigned = self._fit(INT32, *one.args), self._fit(UINT32, *one.args)
        predicate = one.detail.replace("s", "u") if is_unsigned and not is_signed else one.detail
        kind = "i32" if is_signed or is_unsigned else one.args[0].type
        is_loaded = any(arg.text not in self.varying and arg.number is None for arg in one.args)
        if not (kind == self.flag == "i32" and predicate[0] == "u" and is_loaded):
            return self._plain(f"{one.op} {predicate}", one.args, kind)
        # AVX2 compares only with a sign. Once the top bits are flipped, a draw meets each cut in one instruction.
        flipped = [self._plain("xor", [arg, Value(arg.type, str(-(2**31)))], kind) for arg in one.args]
        sides = (
            self.opaque(text, kind) if arg.text in self.varying else text
            for text, arg in zip(flipped, one.args, strict=True)
        )
        return self.put(f"icmp s{predicate[1:]} {self.masks} {', '.join(sides)}")

    def _compared_as_whole(self, one: Instruction) -> str:
        """A whole number against a uniform decimal needs no decimals in the vectors: it is below some cut, or not."""
        (whole, limit), test = one.args, one.detail[1:]
        if limit.text in self._from_whole:
            whole, limit, test = limit, whole, test.translate(str.maketrans("lg", "gl"))
        if whole.text not in self._from_whole or limit.text in self.varying or test not in ("lt", "le", "gt", "ge"):
            return ""
        cut = self.put(self.call("double", f"llvm.{'ceil' if test in ('lt', 'ge') else 'floor'}.f64", [str(limit)]))
        cut = cut if test in ("lt", "ge") else self.put(f"fadd double {cut}, 1.0")
        is_nan_above = (one.detail[0] == "u") == (test[0] == "l")
        for pick, end in [("max", -(2.0**31)), ("min", 2.0**31)][:: -1 if is_nan_above else 1]:  # the first takes a NaN
            cut = self.put(self.call("double", f"llvm.{pick}num.f64", [f"double {cut}", f"double {end}"]))
        last = self.put(self.call("i32", "llvm.fptosi.sat.i32.f64", [f"double {cut}"]))
        cuts = self.splat(Value("i32", last))
        below = self.put(f"icmp slt {self.vector('i32')} {self._from_whole[whole.text]}, {cuts}")
        all_below = self.splat(Value("i1", self.put(f"fcmp oeq double {cut}, {2.0**31}")))
        below = self.put(f"or {self.vector('i1')} {below}, {all_below}")
        return below if test[0] == "l" else self.put(f"xor {self.vector('i1')} {below}, splat (i1 true)")

    def _plain(self, op: str, args: list[Value], kind: str) -> str:
        return self.put(f"{op} {self.vector(kind)} {', '.join([self.get(arg, kind) for arg in args])}")

    def _frozen(self, text: str, kind: str) -> str:
        """A lane that is masked out may make poison, which must not spread to the masks."""
        return self.put(f"freeze {self.vector(kind)} {text}")

    def _converted(self, one: Instruction, mask: Mask) -> tuple[str, str]:
        op, (given,), kind = one.op, one.args, one.type
        source = given.type
        if op in ("zext", "sext") and source == "i1" and self.element(one.value) == self.flag:
            bits = self.get(given, self.flag)
            return self.put(f"sub {self.masks} zeroinitializer, {bits}") if op == "zext" else bits, self.flag
        if op in ("zext", "sext") and width(source) <= 32:
            kind = self.element(one.value)
        elif op == "trunc" and source == "i64" and width(kind) <= 32:
            source = self.element(given)
        elif (op == "sitofp" and self.ranges[given].within(INT32)) or (
            op == "uitofp" and self._fit(Range(0, INT32.high), given)
        ):
            op, source = "sitofp", "i32" if source == "i64" else source
        elif op in ("sitofp", "uitofp") and self._fit(UINT32, given):
            op, source = "uitofp", "i32"
        elif op == "sitofp" and kind == "double" and self._fit(Range(-(2**51), 2**51), given):  # AVX2 has no such cast
            (bits,) = struct.unpack("q", struct.pack("d", _MAGIC))
            moved = self.cast("bitcast", self._plain("add", [given, Value("i64", str(bits))], "i64"), "i64", kind)
            return self.put(f"fsub {self.vector(kind)} {moved}, splat (double {_MAGIC})"), kind
        elif one.name in self.ranges.assumed:
            self._check_small_decimal(self.get(given), source, mask)
            kind = "i32"
        result = self.cast(op, held := self.get(given, source), source, kind)
        if (op, source, kind) == ("sitofp", "i32", "double"):
            self._from_whole[one.name] = held
        return self._frozen(result, kind) if op.startswith("fpto") else result, kind

    def _shifted(self, one: Instruction) -> tuple[str, str]:
        op, (value, by), kind = one.op, one.args, one.type
        if self._fit(Range(0, 31), by):
            if op == "shl":
                kind = self.element(one.value)
            elif self._fit(UINT32, value) or self.ranges.used_bits[value.text] <= 32:
                op, kind = "lshr", "i32"
            elif op == "ashr" and self._fit(INT32, value):
                kind = "i32"
        result = self._plain(op, [value, by], kind)
        return self._frozen(result, kind) if by.number is None else result, kind

    def _divided(self, one: Instruction, mask: Mask) -> tuple[str, str]:
        """No chip divides vectors of whole numbers. Up to 32 bits, a division of decimals gives the same result."""
        op, args, kind = one.op, one.args, one.type
        if self._fit(Range(-INT32.high if op[0] == "s" else 0, INT32.high), *args):
            kind = "i32"
        own = self.vector(kind)
        if args[1].number is not None:
            return self._plain(op, args, kind), kind
        top, bottom = (self.get(arg, kind) for arg in args)
        if width(kind) > 32:
            self.trap_overflows()
            return self.put(f"{op} {own} {top}, {self.blend(mask, own, bottom, f'splat ({kind} 1)')}"), kind
        sign = "s" if kind != one.type else op[0]
        over, under = (self.cast(f"{sign}itofp", side, kind, "double") for side in (top, bottom))
        ratio = self.put(f"fdiv {self.vector('double')} {over}, {under}")
        quotient = self._frozen(self.cast(f"fpto{sign}i", ratio, "double", kind), kind)
        if op.endswith("div"):
            return quotient, kind
        return self.put(f"sub {own} {top}, {self.put(f'mul {own} {quotient}, {bottom}')}"), kind

    def _small_product(self, args: list[Value], mask: Mask) -> str:
        """Single-precision decimals say whether it is SMALL, since they are exact up to there."""
        for arg in args:
            if not self.ranges[arg].within(INT32):  # its range grew after the product was assumed
                self.require_small(arg, mask)
        own, sides = self.vector("float"), [self.cast("sitofp", self.get(a, "i32"), "i32", "float") for a in args]
        self._check_small_decimal(self.put(f"fmul {own} {', '.join(sides)}"), "float", mask)
        return self._plain("mul", args, "i32")

    def _check_small_decimal(self, text: str, kind: str, mask: Mask) -> None:
        self._too_big_where(mask, self._compare_size(text, kind, "uge", -SMALL.low))

    def _compare_size(self, decimals: str, kind: str, predicate: str, limit: int) -> str:
        own = self.vector(kind)
        size = self.put(self.call(own, f"llvm.fabs.v{self.count}{mangled(kind)}", [f"{own} {decimals}"]))
        return self.put(f"fcmp {predicate} {own} {size}, splat ({kind} {limit}.0)")

    def _overflows(self, one: Instruction) -> str:
        both = f"{{{self.vector('i64')}, {self.vector('i1')}}}"
        callee = f"llvm.s{one.detail}.with.overflow.v{self.count}i64"
        if one.detail != "mul":
            return self.put(f"extractvalue {both} {self.put(self.call(both, callee, [*map(self.typed, one.args)]))}, 1")
        # The intrinsic would multiply lane by lane.
        sides = ", ".join([self.cast("sitofp", self.get(arg), "i64", "double") for arg in one.args])
        return self._compare_size(self.put(f"fmul {self.vector('double')} {sides}"), "double", "oge", 2**63)

    def _called(self, one: Instruction) -> tuple[str, str]:
        if not (found := _IN_VECTORS.fullmatch(one.detail)):
            return self._lane_by_lane(one), one.type
        name, args, kind, suffix = operation(one), one.args, one.type, found[2]
        last = [_SCALAR_LAST.get(name, str(args[-1]))] if name in (*_SCALAR_LAST, "is") else []
        args = args[: len(args) - len(last)]
        if name in ("smin", "smax", "umin", "umax", "abs") and self._fit(Range(-INT32.high, INT32.high), *args):
            kind, suffix = "i32", ".i32"
        callee = f"llvm.{found[1]}{suffix.replace('.', f'.v{self.count}')}"
        given = [self.typed(arg, kind if kind != one.type else "") for arg in args]
        return self.put(self.call(self.vector(kind), callee, given + last)), kind

    def _lane_by_lane(self, one: Instruction) -> str:
        """A function of numbers alone, such as a sine. The same library then gives the same bits as for one trial."""
        if any(kind == "ptr" for kind in (one.type, *(arg.type for arg in one.args))):
            raise Unsupported(one.detail)
        vectors, result = [self.typed(arg) if arg.text in self.varying else "" for arg in one.args], "poison"
        for lane in range(self.count):
            args = [
                f"{arg.type} {self.put(f'extractelement {vector}, i32 {lane}')}" if vector else str(arg)
                for arg, vector in zip(one.args, vectors, strict=True)
            ]
            value = self.put(self.call(one.type, one.detail, args))
            result = self.put(f"insertelement {self.vector(one.type)} {result}, {one.type} {value}, i32 {lane}")
        return self._frozen(result, one.type)
