"""A function's control flow: its loops and dominators, and which of its values differ from trial to trial."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from typing import TypeVar

from blastodds.kernels.backends.native.jit.vector.ssa import Block, Instruction, Unsupported

Edge = tuple[Block, Block]
T = TypeVar("T")


def reverse_postorder(entry: T, targets: Callable[[T], Iterable[T]]) -> list[T]:
    done, seen, stack = [], {entry}, [entry]
    while stack:
        if unseen := [one for one in targets(stack[-1]) if one not in seen]:
            seen.add(unseen[0])
            stack.append(unseen[0])
        else:
            done.append(stack.pop())
    return done[::-1]


@dataclass(eq=False)
class Loop:
    """`end` is the place in the order of blocks just past its last one."""

    header: Block
    blocks: set[Block]
    outer: "Loop | None" = None
    exits: list[Edge] = field(default_factory=list)
    end: int = 0


class Flow:
    """`order` has each block after all that lead to it, with each loop and each block's subtree in one run.

    A block's parent is its nearest dominator, or the header of the outermost loop that has that dominator and not it.
    A trap is a block that can only end in `unreachable`. One trial there ends them all, so it is left out of the flow.
    """

    def __init__(self, blocks: list[Block]) -> None:
        self.named = {block.label: block for block in blocks}
        self.traps = self._traps(blocks)
        self.after = {
            block: [self.named[label] for label in dict.fromkeys(block.targets) if label not in self.traps]
            for block in blocks
        }
        order = reverse_postorder(blocks[0], self.after.__getitem__)
        self._bit = {block: 1 << place for place, block in enumerate(order)}
        self.before: dict[Block, list[Block]] = defaultdict(list)  # by forward edges
        self.latches: dict[Block, list[Block]] = defaultdict(list)
        for block in order:
            for target in self.after[block]:
                (self.before if self._bit[target] > self._bit[block] else self.latches)[target].append(block)
        dominators = {order[0]: 1}
        for block in order[1:]:
            dominators[block] = self._bit[block] | reduce(and_, (dominators[one] for one in self.before[block]))
        if any(not dominators[latch] & self._bit[header] for header, some in self.latches.items() for latch in some):
            raise Unsupported("a loop with two ways in")
        self.loops: dict[Block, Loop] = {}
        self.loop_of: dict[Block, Loop | None] = dict.fromkeys(order)
        for header in sorted(self.latches, key=self._bit.__getitem__):
            self._add_loop(header)
        self.parent: dict[Block, Block] = {}
        for block in order[1:]:
            parent = order[(dominators[block] ^ self._bit[block]).bit_length() - 1]
            for loop in self.loops_round(parent):
                parent = parent if block in loop.blocks else loop.header
            self.parent[block] = parent
        self._lay_out(order)

    def _traps(self, blocks: list[Block]) -> dict[str, str]:
        """Each trap's label, and the line of the call with which it ends."""
        traps = {one.label: ["", *one.lines][-2] for one in blocks if one.lines[-1].startswith("unreachable")}
        while more := {
            one.label: traps[one.targets[0]]
            for one in blocks
            if one.label not in traps
            and len({traps.get(label) for label in one.targets}) == 1
            and one.targets[0] in traps
        }:
            traps |= more
        return traps

    def _add_loop(self, header: Block) -> None:
        blocks, waiting = {header}, list(self.latches[header])
        while waiting:
            if (block := waiting.pop()) not in blocks:
                blocks.add(block)
                waiting += self.before[block] + self.latches.get(block, [])
        loop = self.loops[header] = Loop(header, blocks, self.loop_of[header])
        loop.exits = [(block, target) for block in blocks for target in self.after[block] if target not in blocks]
        self.loop_of |= dict.fromkeys(blocks, loop)

    def loops_round(self, block: Block) -> list[Loop]:
        """The innermost first."""
        loops, loop = [], self.loop_of[block]
        while loop:
            loops.append(loop)
            loop = loop.outer
        return loops

    def _lay_out(self, order: list[Block]) -> None:
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block in order[1:]:
            self.children[self.parent[block]].append(block)
        for header, loop in self.loops.items():
            self.children[header].sort(key=lambda child, inside=loop.blocks: child not in inside)  # type: ignore[misc]
        self.order, waiting = [], [order[0]]
        while waiting:
            self.order.append(block := waiting.pop())
            waiting += self.children[block][::-1]
        self.place = {block: place for place, block in enumerate(self.order)}
        self.end: dict[Block, int] = {}  # the place just past each block's subtree
        self._always: dict[Block, int] = {}  # the blocks that each is sure to lead to, in this pass of its loop
        for block in reversed(self.order):
            self.end[block] = max([self.place[block] + 1, *(self.end[child] for child in self.children[block])])
            ways = []
            for target in self.after[block]:
                if self.place[target] > self.place[block]:
                    ways.append(self._always[target])
                else:  # round the loop again, and in the end out of it
                    ways += [self._always.get(out, 0) for _, out in self.loops[target].exits] or [0]
            self._always[block] = self._bit[block] | (reduce(and_, ways) if ways else 0)
        for loop in self.loops.values():
            loop.end = self.place[loop.header] + len(loop.blocks)

    def has_parents_trials(self, block: Block) -> bool:
        """Whether every trial that comes to its parent comes to it."""
        return bool(self._always[self.parent[block]] & self._bit[block])

    def instructions(self) -> list[Instruction]:
        return [one for block in self.order for one in block.body]


class Divergence:
    """`varying` names the values that may differ between the trials of a vector. The rest are worked out once.

    At `joins`, trials that parted may meet again. They leave the `ragged` loops at different times or places.
    """

    def __init__(self, flow: Flow, varying: set[str]) -> None:
        self._flow, self.varying = flow, set(varying)
        self.joins: set[Block] = set()
        self.ragged: set[Loop] = set()
        forks: set[Block] = set()
        known = None
        while known != (known := (len(self.varying), len(forks))):
            for block in flow.order:
                for one in block.body:
                    is_chosen = one.op == "phi" and block in self.joins
                    if one.name and (is_chosen or any(arg.text in self.varying for arg in one.args)):
                        self.varying.add(one.name)
                is_fork = len(flow.after[block]) > 1 and block.body[-1].args[0].text in self.varying
                if is_fork and block not in forks:
                    forks.add(block)
                    self._follow(block)

    def _follow(self, fork: Block) -> None:
        """Label each way from a branch, and carry the labels forward to where different ones meet."""
        flow = self._flow
        labels: dict[Edge, object] = {(fork, target): (fork, target) for target in flow.after[fork]}
        start = flow.place[fork] + 1
        for loop in (*flow.loops_round(fork), None):
            for block in flow.order[start : loop.end if loop else None]:
                if met := {labels[one, block] for one in flow.before[block] if (one, block) in labels}:
                    if len(met) > 1:
                        self.joins.add(block)
                    label = block if len(met) > 1 else met.pop()
                    labels |= {(block, target): label for target in flow.after[block]}
            if loop is None:
                return
            ways = [*loop.exits, *((latch, loop.header) for latch in flow.latches[loop.header])]
            if len({labels[edge] for edge in ways if edge in labels}) < 2:
                return
            self.ragged.add(loop)
            self.joins |= {target for _, target in loop.exits}
            labels |= {edge: edge for edge in loop.exits}
            start = loop.end
