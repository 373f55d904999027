"""A trial's function, rewritten to play a block of trials a vector at a time.

Its blocks are laid end to end, each under a mask of the trials that reach it, and a loop runs until no trial is left in
it. A branch that goes the same way in every trial stays a branch, and a costly block that no trial reaches is skipped.
Each phi becomes a variable, which the trials that take an edge set; LLVM turns the variables back into registers.
This is the method of ispc (Pharr and Mark, 2012), with the analysis of Karrenberg and Hack (2011).
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from blastodds.kernels.backends.native.jit.chips import Chip
from blastodds.kernels.backends.native.jit.markers import TOO_BIG
from blastodds.kernels.backends.native.jit.vector import ssa
from blastodds.kernels.backends.native.jit.vector.addresses import STACK, Addresses
from blastodds.kernels.backends.native.jit.vector.flow import Divergence, Flow, Loop
from blastodds.kernels.backends.native.jit.vector.lanes import EVERY, OVERFLOWED, Lanes, Mask, has_vector_form
from blastodds.kernels.backends.native.jit.vector.memory import FIRST, SPILLS, Memory
from blastodds.kernels.backends.native.jit.vector.ranges import Ranges
from blastodds.kernels.backends.native.jit.vector.ssa import DIVISIONS, Block, Instruction, Unsupported, Value, zero

COUNT = "%count"  # the new function's last parameter: how many trials to play, which it rounds up to whole vectors
_WORTH_SKIPPING = 30  # instructions on vectors. For fewer, a mispredicted branch costs more than it saves.
_SHORT_STEP = 150  # instructions on vectors
_MOST_STACK = 1 << 18  # bytes


def _registers(flow: Flow, varying: set[str]) -> int:
    """How many each value takes. With more, the chip has more to do while it waits, until it runs out of them."""
    values = [one for one in flow.instructions() if one.name in varying]
    return 4 if len(values) <= _SHORT_STEP and all(one.type != "double" or one.op == "sitofp" for one in values) else 2


def _cost(one: Instruction, varying: set[str]) -> int:
    """Roughly, in plain instructions on 32-bit lanes."""
    if one.op in ("load", "store"):
        return _WORTH_SKIPPING if one.args[0].text in varying else int(one.op == "store" or one.name in varying)
    if one.name not in varying:
        return 0
    if one.op == "fdiv" or one.detail.startswith("llvm.sqrt") or (one.op == "call" and not has_vector_form(one)):
        return _WORTH_SKIPPING
    return 2 if any(arg.type == "double" for arg in one.args) else 1


class Vectorised:
    """`body` is the new function's, and `declared` what it calls. `readable` is as in `Addresses`.

    The first `columns` parameters point to the first trial's cells. `exits` has the code to run in place of each trap,
    by the function that the trap calls. The function gives the sum of the trials' results.
    """

    def __init__(self, text: str, columns: int, chip: Chip, exits: Mapping[str, str], *, assuming: bool) -> None:
        parameters, blocks = ssa.read(text)
        self._flow = flow = Flow(blocks)
        if blocks[0].label in flow.traps:
            raise Unsupported("it always faults")
        ssa.parse(flow.order)
        addresses = Addresses(flow, parameters, {one.text for one in parameters[:columns]})
        self.readable = addresses.readable
        self._safe, cells = addresses.safe, addresses.whole if assuming else set()
        self._paths = Divergence(flow, {one.name for one in flow.instructions() if one.op == "load" and one.detail})
        lanes = chip.lanes * _registers(flow, self._paths.varying)
        while addresses.stack * lanes > _MOST_STACK:
            lanes //= 2
        if lanes < chip.lanes:
            raise Unsupported("too much stack")
        ranges = Ranges(flow, self._paths.varying, cells, assuming=assuming)
        self._out = out = Lanes(chip, lanes, self._paths.varying, ranges)
        self._memory, self._exits = Memory(out, cells, can_scatter=chip.has_avx_512), exits
        self._made_at = {one.name: place for place, block in enumerate(flow.order) for one in block.body}
        self._starts: dict[Instruction, Value | None] = {}
        self._variables: dict[str, str] = {}
        self._masks: dict[Block, Mask] = {}  # as each block, or its loop, is entered
        self._inside: dict[Block, Mask] = {}
        self._edges: dict[Block, list[tuple[str, Mask]]] = {block: [] for block in flow.order}
        self._endings: list[tuple[int, Callable[[], None]]] = []
        self._store("%total", out.vector("i32"), "zeroinitializer")
        self._store(OVERFLOWED, out.masks, "zeroinitializer")
        out.leave("%vectors")
        out.lines.append(f"{FIRST} = phi i64 [0, %entry], [%next, %again]")
        for place, block in enumerate(flow.order, 1):
            self._write(block, self._enter(block))
            while self._endings and self._endings[-1][0] == place:
                self._endings.pop()[1]()
        self._finish()
        slots = [f"{STACK} = alloca [{addresses.stack * lanes} x i8], align 64"]
        slots += [f"{name} = alloca {kind}" for name, kind in self._variables.items()]
        slots += [f"{name} = alloca [{lanes} x i64], align 64" for name in SPILLS]
        self.body, self.declared = "\n".join(["entry:", *slots, *out.lines]), out.declared

    def _finish(self) -> None:
        out = self._out
        out.leave("%again")
        out.lines.append(f"%next = add nuw nsw i64 {FIRST}, {out.count}")
        out.branch_if(out.put(f"icmp ult i64 %next, {COUNT}"), "%vectors")
        out.trap_overflows()
        counts = f"{out.vector('i32')} {self._load('%total')}"
        total = out.put(out.call("i32", f"llvm.vector.reduce.add.v{out.count}i32", [counts]))
        out.lines.append(f"ret i64 {out.put(f'zext i32 {total} to i64')}")
        for name, code in self._exits.items():
            out.label(f"%{name}")
            if name != TOO_BIG:
                out.trap_overflows()
            out.lines.append(code)

    def _store(self, variable: str, kind: str, value: str) -> None:
        self._variables[variable] = kind
        self._out.lines.append(f"store {kind} {value}, ptr {variable}")

    def _load(self, variable: str) -> str:
        return self._out.put(f"load {self._variables[variable]}, ptr {variable}")

    def _kind(self, phi: Instruction) -> str:
        return self._out.vector(self._out.element(phi.value)) if phi.name in self._out.varying else phi.type

    def _is_gathered(self, block: Block) -> bool:
        """Whether its mask is made up in variables, from several edges or several passes of a loop."""
        flow = self._flow
        if block in flow.loops or flow.has_parents_trials(block):
            return False
        return len(flow.before[block]) > 1 or flow.loop_of[flow.before[block][0]] is not flow.loop_of[block]

    def _clear(self, block: Block) -> None:
        self._store(f"{block.label}.on", "i1", "false")
        self._store(f"{block.label}.mask", self._out.masks, "zeroinitializer")

    def _gathered(self, block: Block, *, occupied: bool = False) -> Mask:
        """The trials that have so far taken an edge to it."""
        return Mask(self._load(f"{block.label}.mask"), occupied)

    def _expect(self, blocks: list[Block], place: int) -> None:
        """Clear the variables of blocks that are yet to be reached, after the blocks before this place are written.

        A phi starts with the commonest of its values that are known by then, so those edges need not set it.
        """
        for block in blocks:
            if self._is_gathered(block):
                self._clear(block)
            for phi in block.phis if block not in self._flow.loops else ():
                known = Counter(arg for arg in phi.args if self._made_at.get(arg.text, -1) < place)
                self._starts[phi] = known.most_common(1)[0][0] if known else None
                self._store(f"{phi.name}.is", self._kind(phi), self._as_phi(phi, self._starts[phi] or zero(phi.type)))

    def _as_phi(self, phi: Instruction, value: Value) -> str:
        return self._out.get(value, self._out.element(phi.value)) if phi.name in self._out.varying else value.text

    def _enter(self, block: Block) -> Mask:
        """Skip the block and its subtree where need be, and give its mask."""
        flow, out, edges = self._flow, self._out, self._edges[block]
        if block not in flow.parent:
            condition, mask = "", EVERY
        elif flow.has_parents_trials(block):
            parent = flow.parent[block]
            is_after = parent in flow.loops and block not in flow.loops[parent].blocks
            condition, mask = "", (self._masks if is_after else self._inside)[parent]
        elif not self._is_gathered(block):
            ((condition, mask),) = edges
        else:
            condition, masks = self._load(f"{block.label}.on"), {mask for _, mask in edges}
            mask = EVERY if masks == {EVERY} else self._gathered(block, occupied=all(one.occupied for one in masks))
        if condition:
            self._endings.append((flow.end[block], partial(out.leave, out.enter_if(condition))))
        if not mask.occupied and self._is_skipped_if_empty(block):
            self._endings.append((flow.end[block], partial(out.leave, out.enter_if(out.is_occupied(mask)))))
            mask = Mask(mask.text, occupied=True)
        self._masks[block] = mask
        if loop := flow.loops.get(block):
            self._expect([child for child in flow.children[block] if child not in loop.blocks], flow.place[block])
            mask = self._begin_loop(loop, mask)
        self._inside[block] = mask
        return mask

    def _is_skipped_if_empty(self, block: Block) -> bool:
        """It must be if it works with a uniform value that may make no sense when no trial is there."""
        flow, varying = self._flow, self._out.varying
        for one in block.body:
            is_uniform = one.op in ("load", "store") and one.args[0].text not in varying and one not in self._safe
            if is_uniform or (one.name not in varying and (one.op in DIVISIONS or (one.op == "call" and not one.args))):
                return True
        subtree = flow.order[flow.place[block] : flow.end[block]]
        work = sum(_cost(one, varying) for inner in subtree for one in inner.body)
        return block in flow.loops or work >= _WORTH_SKIPPING

    def _begin_loop(self, loop: Loop, mask: Mask) -> Mask:
        out, header = self._out, loop.header
        if len(self._flow.latches[header]) > 1 or len(self._flow.before[header]) > 1:
            raise Unsupported("a loop that has not been simplified")
        self._store(f"{header.label}.mask", out.masks, out.bits(mask))
        out.leave(top := out.fresh())
        if is_ragged := loop in self._paths.ragged:
            mask = self._gathered(header, occupied=True)
        self._clear(header)

        def repeat() -> None:
            if is_ragged:
                out.trap_overflows()
            again = out.is_occupied(self._gathered(header)) if is_ragged else self._load(f"{header.label}.on")
            out.branch_if(again, top)

        self._endings.append((loop.end, repeat))
        return mask

    def _write(self, block: Block, mask: Mask) -> None:
        out = self._out
        for one in block.body[:-1]:
            is_access = one.op in ("load", "store")
            if is_access and one.args[0].text in out.varying:
                out.trap_overflows()
            if one.op == "phi":
                out.lines.append(f"{one.name} = load {self._kind(one)}, ptr {one.name}.is")
            elif one.op == "store":
                self._memory.store(one, mask)
            elif one.name not in out.varying:
                out.uniform(one)
            else:
                (self._memory.load if is_access else out.compute)(one, mask)
        flow, loop = self._flow, self._flow.loops.get(block)
        inside = [child for child in flow.children[block] if not loop or child in loop.blocks]
        self._expect(inside, flow.place[block] + 1)
        if (last := block.body[-1]).op == "ret":
            own = out.vector("i32")
            result = out.blend(mask, own, out.get(last.args[0], "i32"))
            self._store("%total", own, out.put(f"add {own} {self._load('%total')}, {result}"))
        else:
            self._branch(block, mask)

    def _branch(self, block: Block, mask: Mask) -> None:
        out, flow, flags = self._out, self._flow, self._out.masks
        ways = dict.fromkeys(block.targets, ("", mask))
        if len(ways) > 1:
            (test,) = block.body[-1].args
            if test.text in out.varying:
                tests = test.text, out.put(f"xor {flags} {test.text}, {out.all}")
                ways = {label: ("", out.both(mask, way)) for label, way in zip(ways, tests, strict=True)}
            else:
                tests = test.text, out.put(f"xor {test}, true")
                ways = {label: (way, mask) for label, way in zip(ways, tests, strict=True)}
        for label in (label for label in ways if label in flow.traps):
            condition, trapped = ways[label]
            callee = next((name for name in self._exits if f"@{name}(" in flow.traps[label]), next(iter(self._exits)))
            with out.only_if(condition):
                out.branch_if(out.is_occupied(trapped), f"%{callee}")
        for target in flow.after[block]:
            self._go(block, target, *(ways[target.label] if len(flow.after[block]) > 1 else ("", mask)))

    def _go(self, block: Block, target: Block, condition: str, mask: Mask) -> None:
        """Take the trials of this mask along an edge."""
        out, flow = self._out, self._flow
        is_back = flow.place[target] <= flow.place[block]
        is_join = target in self._paths.joins and target not in flow.loops
        self._edges[target].append((condition, mask))
        with out.only_if(condition if target.phis or is_back or self._is_gathered(target) else ""):
            for phi in target.phis:
                given, kind = phi.args[phi.sources.index(block.label)], self._kind(phi)
                if given == self._starts.get(phi):
                    continue
                if phi.name in out.ranges.assumed:
                    out.require_small(given, mask)
                value = self._as_phi(phi, given)
                if is_join:
                    value = out.blend(mask, kind, value, self._load(f"{phi.name}.is"))
                self._store(f"{phi.name}.is", kind, value)
            if is_back or self._is_gathered(target):
                self._store(f"{target.label}.on", "i1", "true")
                either = out.put(f"or {out.masks} {out.bits(mask)}, {self._gathered(target).text}")
                self._store(f"{target.label}.mask", out.masks, either)
