"""Loads and stores for a vector of trials."""

from blastodds.kernels.backends.native.jit.vector.addresses import STACK, size_of
from blastodds.kernels.backends.native.jit.vector.lanes import EVERY, Lanes, Mask, mangled
from blastodds.kernels.backends.native.jit.vector.ssa import Instruction, Value

FIRST = "%first"  # the place in its block of the vector's first trial
SPILLS = "%offsets", "%values"  # each has 8 bytes for each lane


class Memory:
    """`cells` are the accesses to memory that keeps its whole numbers in 32 bits."""

    def __init__(self, lanes: Lanes, cells: set[Instruction], *, can_scatter: bool) -> None:
        self._lanes, self._cells, self._can_scatter = lanes, cells, can_scatter

    def load(self, one: Instruction, mask: Mask) -> None:
        out, kind = self._lanes, "i32" if one in self._cells else one.type
        own, is_scattered = out.vector(kind), one.args[0].text in out.varying
        if not is_scattered:
            value = out.put(f"load {own}, ptr {self._row(one, kind, one.args[0])}, align 1")
        elif one.detail == STACK:
            value = self._gathered(one, kind, mask)
        else:
            value = self._shared_or_gathered(one, kind, mask)
        if one.name in out.ranges.assumed:
            out.check_small(value, kind, mask if one.detail == STACK and not is_scattered else EVERY)
        out.define(one, value, kind)

    def _gathered(self, one: Instruction, kind: str, mask: Mask) -> str:
        out, own = self._lanes, self._lanes.vector(kind)
        places = self._places(one, kind, out.get(one.args[0], "i32")) if one.detail else out.get(one.args[0])
        given = [f"{out.vector('ptr')} {places}", "i32 1", f"{out.vector('i1')} {out.flags(out.bits(mask))}"]
        return out.put(out.call(own, f"llvm.masked.gather.{self._suffix(kind)}", [*given, f"{own} zeroinitializer"]))

    def _shared_or_gathered(self, one: Instruction, kind: str, mask: Mask) -> str:
        """The trials of a vector have often picked the same row, and one plain load is then many times quicker."""
        out, own, place = self._lanes, self._lanes.vector(kind), "i32" if one.detail else "ptr"
        places, flags, bits = out.typed(one.args[0], place), out.vector("i1"), f"i{out.count}"
        running = out.put(f"bitcast {flags} {out.flags(out.bits(mask))} to {bits}")
        lane = out.put(out.call(bits, f"llvm.cttz.{bits}", [f"{bits} {running}", "i1 false"]))
        lane = out.put(f"and {bits} {lane}, {out.count - 1}")
        first = Value(place, out.put(f"freeze {place} {out.put(f'extractelement {places}, {bits} {lane}')}"))
        differ = out.put(f"freeze {flags} {out.put(f'icmp ne {places}, {out.splat(first)}')}")
        others = out.put(f"and {bits} {running}, {out.put(f'bitcast {flags} {differ} to {bits}')}")
        none_differ, some_run = out.put(f"icmp eq {bits} {others}, 0"), out.put(f"icmp ne {bits} {running}, 0")
        are_alike = out.put(f"and i1 {none_differ}, {some_run}")
        alike, apart, after = (out.fresh() for _ in range(3))
        out.lines.append(f"br i1 {are_alike}, label {alike}, label {apart}")
        out.label(alike)
        if one.detail:
            shared = out.put(f"load {own}, ptr {self._row(one, kind, first)}, align 1")
        else:
            shared = out.splat(Value(kind, out.put(f"load {kind}, {first}, align 1")))
        out.lines.append(f"br label {after}")
        out.label(apart)
        gathered = self._gathered(one, kind, mask)
        out.leave(after)
        return out.put(f"phi {own} [{shared}, {alike}], [{gathered}, {apart}]")

    def store(self, one: Instruction, mask: Mask) -> None:
        """A lane that is masked out stores back what was there. Many chips are slow to store under a mask."""
        out, (offset, given) = self._lanes, one.args
        kind, is_scattered = "i32" if one in self._cells else given.type, offset.text in out.varying
        if one in self._cells:
            out.require_small(given, mask)
        own, row = out.vector(kind), self._row(one, kind, Value("i64", "0") if is_scattered else offset)
        value = out.get(given, kind)
        if mask != EVERY:
            value = out.blend(mask, own, value, out.put(f"load {own}, ptr {row}, align 1"))
            value = value if is_scattered else out.opaque(value, kind)
        if not is_scattered:
            out.lines.append(f"store {own} {value}, ptr {row}, align 1")
            return
        offsets = out.blend(mask, out.vector("i32"), out.get(offset, "i32"))
        if not self._can_scatter:
            self._store_each(one, kind, value, offsets)
            return
        places = self._places(one, kind, offsets)
        args = [f"{own} {value}", f"{out.vector('ptr')} {places}", "i32 1", f"{out.vector('i1')} splat (i1 true)"]
        out.lines.append(out.call("void", f"llvm.masked.scatter.{self._suffix(kind)}", args))

    def _store_each(self, one: Instruction, kind: str, values: str, offsets: str) -> None:
        """To read the lanes back from memory is quicker than to pick them out of registers, which LLVM would do."""
        out, first = self._lanes, self._row(one, kind, Value("i64", "0"))
        out.lines.append(f"store {out.vector('i32')} {self._scaled(one, offsets)}, ptr {SPILLS[0]}, align 16")
        out.lines.append(f"store {out.vector(kind)} {values}, ptr {SPILLS[1]}, align 16")
        for lane in range(out.count):
            offset, value = (
                out.put(f"load volatile {its}, ptr {out.put(f'getelementptr {its}, ptr {spill}, i64 {lane}')}")
                for its, spill in zip(("i32", kind), SPILLS, strict=True)
            )
            row = out.put(f"getelementptr i8, ptr {first}, i32 {offset}")
            cell = out.put(f"getelementptr {kind}, ptr {row}, i64 {lane}")
            out.lines.append(f"store {kind} {value}, ptr {cell}, align 1")

    def _scaled(self, one: Instruction, offsets: str) -> str:
        """On the stack, each byte of one trial's offset stands for one in every lane."""
        out = self._lanes
        if one.detail != STACK:
            return offsets
        return out.put(f"mul {out.vector('i32')} {offsets}, splat (i32 {out.count})")

    def _suffix(self, kind: str) -> str:
        count = self._lanes.count
        return f"v{count}{mangled(kind)}.v{count}p0"

    def _row(self, one: Instruction, kind: str, offset: Value) -> str:
        """The address of the first lane's cell."""
        out = self._lanes
        if one.detail == STACK:
            return out.put(f"getelementptr [{out.count} x i8], ptr {STACK}, {offset}")
        first = out.put(f"getelementptr {kind}, ptr {one.detail}, i64 {FIRST}")
        return out.put(f"getelementptr i8, ptr {first}, {offset}")

    def _places(self, one: Instruction, kind: str, offsets: str) -> str:
        """The address of each lane's cell, where their offsets differ."""
        out, own = self._lanes, self._lanes.vector("i32")
        apart = ", ".join(f"i32 {lane * size_of(kind)}" for lane in range(out.count))
        offsets = out.put(f"add {own} {self._scaled(one, offsets)}, <{apart}>")
        return out.put(f"getelementptr i8, ptr {self._row(one, kind, Value('i64', '0'))}, {own} {offsets}")
