"""A function of LLVM's IR, read from its text. Its values and blocks must have been given plain names."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_SCALAR = r"i\d+|double|float|ptr"
_NAME = re.compile(r"%[\w.]+")
_TRAILER = re.compile(r"(, align \d+|, ![\w.]+ !\d+| #\d+)+$")
_FLAGS = re.compile(r"^((nuw|nsw|nusw|exact|disjoint|inbounds|nneg|samesign|fast|nnan|ninf|nsz|afn) )+")
_SIGNED = {"zext": "sext", "uitofp": "sitofp"}  # the same, on a value that is known not to be negative
_OVERFLOW = re.compile(r"llvm\.s(add|sub|mul)\.with\.overflow\.i64")
_IGNORED = re.compile(r"@llvm\.(assume|lifetime|experimental\.noalias)")
CASTS = {"trunc", "zext", "sext", "fptosi", "fptoui", "sitofp", "uitofp", "fpext", "fptrunc", "bitcast"}
CASTS |= {"ptrtoint", "inttoptr"}
DIVISIONS = {"sdiv", "udiv", "srem", "urem"}
_BINARY = {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "fadd", "fsub", "fmul", "fdiv", "frem"}


class Unsupported(Exception):
    """The function does something that is not done in vectors, so its trials are played one by one."""


class Value(NamedTuple):
    type: str
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def number(self) -> int | None:
        """Its value, if it is a constant whole number."""
        return int(self.text) if self.text.lstrip("-").isdigit() else None


@dataclass(eq=False)
class Instruction:
    """`detail` is a comparison's predicate, a callee, or the type that an address or an allocation counts in."""

    name: str
    op: str
    type: str = "void"
    args: list[Value] = field(default_factory=list)
    detail: str = ""
    sources: list[str] = field(default_factory=list)  # of a phi: the block that each argument comes from

    @property
    def value(self) -> Value:
        return Value(self.type, self.name)


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    body: list[Instruction] = field(default_factory=list)

    @property
    def targets(self) -> list[str]:
        """Where it branches to: first if its condition holds, and then if not."""
        return re.findall(r"label (%[\w.]+)", self.lines[-1])

    @property
    def phis(self) -> list[Instruction]:
        return [one for one in self.body if one.op == "phi"]


def zero(kind: str) -> Value:
    return Value(kind, {"double": "0.0", "float": "0.0", "ptr": "null", "i1": "false"}.get(kind, "0"))


def width(kind: str) -> int:
    """The bits of a whole number, or 0 for any other type."""
    return int(kind[1:]) if kind[0] == "i" else 0


def names_in(line: str) -> list[str]:
    return _NAME.findall(line)


def split(text: str) -> list[str]:
    """At the commas that are outside all brackets."""
    parts, depth = [""], 0
    for piece in re.split(r"([,()\[\]{}<>])", text):
        depth += (piece in ("(", "[", "{", "<")) - (piece in (")", "]", "}", ">"))
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]


def read(text: str) -> tuple[list[Value], list[Block]]:
    """A definition's parameters, and its blocks with their lines as yet unread."""
    head, *lines = text[text.index("define ") :].splitlines()
    blocks: list[Block] = []
    for line in lines:
        if line.startswith("  "):
            blocks[-1].lines.append(line.strip())
        elif ":" in line:
            blocks.append(Block("%" + line.partition(":")[0]))
    return [_value(one) for one in split(head[head.index("(", head.index("@")) + 1 : head.rindex(")")])], blocks


def parse(blocks: list[Block]) -> None:
    """Fill in the bodies. Flags such as `nsw` are dropped: they do not hold in the trials that a mask leaves out."""
    checked: dict[str, Instruction] = {}
    for block in blocks:
        block.lines = [_TRAILER.sub("", line) for line in block.lines]
        for line in block.lines:
            if found := _OVERFLOW.search(line):
                name, arguments = line.partition(" = ")[0], split(line[found.end() + 1 : -1])
                checked[name] = Instruction(name, found[1], "i64", [*map(_value, arguments)])
    for block in blocks:
        lines = (line for line in block.lines if not _IGNORED.search(line) and not _OVERFLOW.search(line))
        block.body = [_instruction(line, checked) for line in lines]


def _value(text: str) -> Value:
    if not (found := re.fullmatch(rf"({_SCALAR}) (?:.*? )??((?:getelementptr|inttoptr|ptrtoint) .*|\S+)", text)):
        raise Unsupported(text)
    return zero(found[1]) if found[2] in ("undef", "poison") else Value(found[1], found[2])


def _instruction(line: str, checked: dict[str, Instruction]) -> Instruction:
    name, _, text = line.partition(" = ") if line[0] == "%" else ("", "", line)
    op, _, flagged = text.removeprefix("tail ").partition(" ")
    rest = _FLAGS.sub("", flagged)
    parts = split(rest)
    if op in _BINARY or op in DIVISIONS or op in ("icmp", "fcmp"):
        predicate, _, first = parts[0].partition(" ") if op.endswith("cmp") else ("", "", parts[0])
        left = _value(first)
        right = _value(f"{left.type} {parts[1]}")
        return Instruction(name, op, "i1" if predicate else left.type, [left, right], predicate)
    if op in CASTS:
        given, _, kind = rest.rpartition(" to ")
        return Instruction(name, _SIGNED[op] if "nneg" in flagged else op, _value(f"{kind} 0").type, [_value(given)])
    if op in ("select", "freeze", "fneg", "store", "ret"):
        args = [*map(_value, parts)]
        return Instruction(name, op, args[-1].type if name else "void", args[::-1] if op == "store" else args)
    if op == "phi":
        kind, _, edges = rest.partition(" ")
        pairs = [split(edge[1:-1]) for edge in split(edges)]
        values = [_value(f"{kind} {pair[0]}") for pair in pairs]
        return Instruction(name, op, kind, values, sources=[pair[-1] for pair in pairs])
    if op == "load":
        return Instruction(name, op, _value(f"{parts[0]} 0").type, [_value(parts[1])])
    if op in ("getelementptr", "alloca"):
        return Instruction(name, op, "ptr", [*map(_value, parts[1:])], parts[0])
    if op == "br":
        return Instruction(name, op, args=[_value(parts[0])] if len(parts) > 1 else [])
    if op == "call" and (found := re.fullmatch(rf"(?:.* )?({_SCALAR}) @([\w.]+)\((.*)\)", rest)):
        return Instruction(name, op, found[1], [*map(_value, split(found[3]))], found[2])
    if op == "extractvalue" and (sum_ := checked.get(parts[0].rpartition(" ")[2])):
        is_flag = parts[1] == "1"
        return Instruction(name, "overflows" if is_flag else sum_.op, "i1" if is_flag else "i64", [*sum_.args], sum_.op)
    raise Unsupported(line)
