"""Finding room on the stack for each place in a trial's function that makes a list.

One piece of room serves a place, unless a loop carries the list that it made into the next pass, where it makes
another. In SSA form that shows as a phi at the head of the loop. The place then has one more piece for each such phi,
and takes a piece that none of them points to.
"""

import re

from blastodds.kernels.backends.native.jit.markers import NEW_ROOM, NeedsHeap
from blastodds.kernels.backends.native.jit.vector import ssa
from blastodds.kernels.backends.native.jit.vector.flow import Flow

_SITE = re.compile(rf"(%[\w.]+) = .*call .*@{NEW_ROOM}\(i64 (\d+)\).*")
_PASSES_ON = re.compile(r"%[\w.]+ = (phi|select|freeze|getelementptr|insertvalue|extractvalue) ")


def with_room(text: str) -> str:
    """The function's text, without its NEW_ROOM markers."""
    try:
        flow = Flow(blocks := ssa.read(text)[1])
    except ssa.Unsupported:
        raise NeedsHeap from None
    users: dict[str, list[str]] = {}
    for line in (line for block in blocks for line in block.lines):
        for name in ssa.names_in(line.partition(" = ")[2] or line):
            users.setdefault(name, []).append(line)
    allocations, choices = [], {}
    for block in blocks:
        for site in filter(None, map(_SITE.fullmatch, block.lines)):
            heads = [loop.header for loop in flow.loops_round(block)] if block in flow.loop_of else []
            carried = _carried(site[1], [line for head in heads for line in head.lines], users) if heads else []
            pieces = [f"{site[1]}.room{number}" for number in range(len(carried) + 1)]
            allocations += [f"  {piece} = alloca [{site[2]} x i8], align 8" for piece in pieces]
            choices[site[1]] = _first_free(site[1], pieces, carried)
    text = _SITE.sub(lambda site: choices[site[1]], text)
    entry = f"\n{blocks[0].label[1:]}:\n"
    return text.replace(entry, entry + "\n".join(allocations) + "\n", 1)


def _carried(site: str, heads: list[str], users: dict[str, list[str]]) -> list[str]:
    """The phis among these lines that may point to a list that was made at this site."""
    pointers = [site]
    for pointer in pointers:
        for line in users.get(pointer, ()):
            if _PASSES_ON.match(line):
                pointers += {line.partition(" = ")[0]} - set(pointers)
            elif "call " in line or (line.startswith("store ") and pointer in ssa.names_in(ssa.split(line)[0])):
                raise NeedsHeap
    phis = [line.split(" ") for line in heads if " = phi " in line and line.partition(" = ")[0] in pointers]
    if any(kind != "ptr" for _, _, _, kind, *_ in phis):
        raise NeedsHeap
    return [name for name, *_ in phis]


def _first_free(name: str, pieces: list[str], carried: list[str]) -> str:
    lines, chosen = [], pieces[-1]
    for piece in pieces[:-1]:
        free = "true"
        for number, pointer in enumerate(carried):
            lines.append(f"{piece}.apart{number} = icmp ne ptr {pointer}, {piece}")
            lines.append(f"{piece}.free{number} = and i1 {free}, {piece}.apart{number}")
            free = f"{piece}.free{number}"
        lines.append(f"{piece}.or.later = select i1 {free}, ptr {piece}, ptr {chosen}")
        chosen = f"{piece}.or.later"
    return "\n  ".join([*lines, f"{name} = getelementptr i8, ptr {chosen}, i64 0"])
