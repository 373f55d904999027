"""Finding room on the stack for each site in a trial's function that makes a list.

One piece of room serves a site, unless a loop carries the list that it made into the next pass, where it makes
another. In SSA form that shows as a phi at the head of the loop. The site then has one more piece for each such phi,
and takes a piece that none of them points to. If its lists are put in other lists, as the rows of a board are, it takes
a fresh piece of an arena each time.
"""

import re
from collections import defaultdict

from blastodds.kernels.backends.native.jit.markers import NEW_ROOM, TOO_LONG, NeedsHeap
from blastodds.kernels.backends.native.jit.vector import ssa
from blastodds.kernels.backends.native.jit.vector.flow import Flow

_SITE = re.compile(rf"(%[\w.]+) = .*call .*@{NEW_ROOM}\(i64 (\d+)\).*")
_PASSES_ON = re.compile(r"%[\w.]+ = (phi|select|freeze|getelementptr|insertvalue|extractvalue) ")
_MERGE = re.compile(r"(%[\w.]+) = (?:phi ptr|select i1 \S+, ptr) ")
_LOAD = re.compile(r"(%[\w.]+) = load (?:atomic )?i64, ptr (%[\w.]+)")
_STORE = re.compile(r"store (?:atomic )?i64 \S+, ptr (%[\w.]+)")
_LENGTH = "8"  # bytes. Room for items is always more.
_ARENA = 2**15  # bytes, for one site
_NEXT_PIECE = f"""define internal ptr @next_piece(ptr %arena, ptr %used, i64 %size) alwaysinline {{
  %start = load i64, ptr %used
  %end = add i64 %start, %size
  store i64 %end, ptr %used
  %is_full = icmp ugt i64 %end, {_ARENA}
  br i1 %is_full, label %full, label %free
full:
  call void @{TOO_LONG}()
  unreachable
free:
  %piece = getelementptr i8, ptr %arena, i64 %start
  ret ptr %piece
}}"""


def with_room(text: str) -> str:
    """The function's text, without its NEW_ROOM markers."""
    try:
        function = _Function(ssa.read(text)[1])
    except ssa.Unsupported:
        raise NeedsHeap from None
    function.carry_lengths()
    function.allocate()
    body = (f"{block.label[1:]}:\n  " + "\n  ".join(block.lines) for block in function.blocks)
    return "\n".join([text.partition("\n")[0], *body, "}", _NEXT_PIECE * function.has_arena])


def _name(line: str) -> str:
    return line.partition(" = ")[0]


class _Function:
    def __init__(self, blocks: list[ssa.Block]) -> None:
        self.blocks, self._flow = blocks, Flow(blocks)
        self._users: dict[str, list[str]] = defaultdict(list)
        for line in (line for block in blocks for line in block.lines):
            for name in ssa.names_in(line.partition(" = ")[2] or line):
                self._users[name].append(line)
        self._block_of = {_name(line): block for block in blocks for line in block.lines}
        self._sites = {site[1]: site[2] for block in blocks for site in map(_SITE.fullmatch, block.lines) if site}
        self._of_lengths: set[str] = set()  # the pointers to lengths
        self._merged: set[str] = set()  # the phis and selects whose place a length has taken
        self.has_arena = False

    def _definition(self, name: str) -> tuple[ssa.Block, int]:
        """Its block, and its line there."""
        block = self._block_of[name]
        return block, [*map(_name, block.lines)].index(name)

    def _aliases(self, site: str) -> list[str]:
        """It, and each value that may point into its room."""
        pointers = [site]
        for pointer in pointers:
            passed_on = (_name(line) for line in self._users[pointer] if _PASSES_ON.match(line))
            pointers += [name for name in dict.fromkeys(passed_on) if name not in pointers]
        return pointers

    def _is_stored(self, site: str) -> bool:
        """Whether a pointer into its room is put in memory, where it cannot be followed."""
        return any(
            line.startswith("store ") and pointer in ssa.names_in(ssa.split(line)[0])
            for pointer in self._aliases(site)
            for line in self._users[pointer]
        )

    def carry_lengths(self) -> None:
        """Where paths with different lists meet, merge their lengths in place of the pointers to them, if neither is
        going to change. LLVM can then see that a list which each pass makes afresh keeps its length.
        """
        merges = {site: self._aliases(site)[1:] for site, size in self._sites.items() if size == _LENGTH}
        self._of_lengths = {*merges, *(name for names in merges.values() for name in names)}
        kept = {
            name
            for site, names in merges.items()
            if self._is_stored(site) or not all(self._is_final(site, one) for one in names)
            for name in names
        }
        while more := {name for names in merges.values() if not kept.isdisjoint(names) for name in names} - kept:
            kept |= more
        self._merged = {name for names in merges.values() for name in names} - kept
        for block in self.blocks:
            block.lines = [new for line in block.lines for new in self._by_length(line)]
        for block in self.blocks:
            for line in [line for line in block.lines if " = phi " in line and _name(line) in self._merged]:
                for pointer, label in re.findall(r"\[ (%[\w.]+)\.at[\w.]+, (%[\w.]+) \]", line):
                    load = f"{pointer}.at.{label[1:]} = load i64, ptr {pointer}"
                    if load not in (lines := self._flow.named[label].lines):
                        lines.insert(-1, load)

    def _is_final(self, site: str, merge: str) -> bool:
        """Whether the length is only read through a merge, and is not set from there on until a new list is made."""
        block, place = self._definition(merge)
        is_only_read = all(_LOAD.match(one) or _MERGE.match(one) for one in self._users[merge])
        if not (is_only_read and self._merges_lengths(block.lines[place])):
            return False
        waiting, seen = [block.lines[place:]], set[str]()
        for lines in waiting:
            for line in lines:
                if _name(line) == site:
                    break
                if (store := _STORE.match(line)) and store[1] == site:
                    return False
            else:
                labels = set(re.findall(r"label (%[\w.]+)", lines[-1])) - seen
                seen |= labels
                waiting += [self._flow.named[label].lines for label in labels]
        return True

    def _merges_lengths(self, line: str) -> bool:
        """Whether it is a phi or a select that takes only sites, or others like it, and no pointer from memory."""
        taken = re.findall(r"(?:\[|ptr) (%[\w.]+)", line.partition(" = ")[2])
        return bool(_MERGE.match(line)) and self._of_lengths.issuperset(taken)

    def _by_length(self, line: str) -> list[str]:
        """The line, where a merged pointer's name now stands for the length."""
        if (load := _LOAD.match(line)) and load[2] in self._merged:
            return [f"{load[1]} = add i64 {load[2]}, 0"]
        if (name := _name(line)) not in self._merged:
            return [line]

        def length(pointer: str, where: str) -> str:
            return f"{pointer}.at.{where[1:]}" if pointer in self._sites else pointer if pointer[0] == "%" else "0"

        if " = phi " in line:
            edges = (f"[ {length(*edge)}, {edge[1]} ]" for edge in re.findall(r"\[ (\S+), (\S+) \]", line))
            return [f"{name} = phi i64 {', '.join(edges)}"]
        test, *pointers = (part.rpartition(" ")[2] for part in ssa.split(line)[:3])
        loads = [f"{length(one, name)} = load i64, ptr {one}" for one in dict.fromkeys(pointers) if one in self._sites]
        return [*loads, f"{name} = select i1 {test}, " + ", ".join(f"i64 {length(one, name)}" for one in pointers)]

    def allocate(self) -> None:
        allocations = []
        for site, size in self._sites.items():
            block, place = self._definition(site)
            if block in self._flow.loop_of and self._is_stored(site):
                arena, used, self.has_arena = f"{site}.arena", f"{site}.used", True
                allocations += [f"{arena} = alloca [{_ARENA} x i8], align 8", f"{used} = alloca i64"]
                allocations.append(f"store i64 0, ptr {used}")
                block.lines[place] = f"{site} = call ptr @next_piece(ptr {arena}, ptr {used}, i64 {size})"
                continue
            carried = self._carried(site)
            pieces = [f"{site}.room{number}" for number in range(len(carried) + 1)]
            allocations += [f"{piece} = alloca [{size} x i8], align 8" for piece in pieces]
            block.lines[place : place + 1] = _first_free(site, pieces, carried)
        self.blocks[0].lines[:0] = allocations

    def _carried(self, site: str) -> list[str]:
        """The phis at the heads of the loops round a site that may point to a list which it made."""
        block = self._block_of[site]
        heads = [loop.header for loop in self._flow.loops_round(block)] if block in self._flow.loop_of else []
        pointers = [name for name in self._aliases(site) if name not in self._merged] if heads else []
        if any("call " in line for pointer in pointers for line in self._users[pointer]):
            raise NeedsHeap
        phis = [line for head in heads for line in head.lines if " = phi " in line and _name(line) in pointers]
        if not all(map(_MERGE.match, phis)):
            raise NeedsHeap
        return [*map(_name, phis)]


def _first_free(name: str, pieces: list[str], carried: list[str]) -> list[str]:
    lines, chosen = [], pieces[-1]
    for piece in pieces[:-1]:
        free = "true"
        for number, pointer in enumerate(carried):
            lines.append(f"{piece}.apart{number} = icmp ne ptr {pointer}, {piece}")
            lines.append(f"{piece}.free{number} = and i1 {free}, {piece}.apart{number}")
            free = f"{piece}.free{number}"
        lines.append(f"{piece}.or.later = select i1 {free}, ptr {piece}, ptr {chosen}")
        chosen = f"{piece}.or.later"
    return [*lines, f"{name} = getelementptr i8, ptr {chosen}, i64 0"]
