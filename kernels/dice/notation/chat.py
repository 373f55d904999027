"""Blanks out what a chat window or a rulebook puts round a roll. Each character keeps its place, so that an error
can quote what was typed."""

import re
from enum import Flag, auto
from typing import NamedTuple

from blastodds.kernels.dice.notation import faces, scripts
from blastodds.kernels.inputs.values import DASHES

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("×✕·", "*")
    | dict.fromkeys("\u200b\ufeff", " ")
    | {"÷": "/"}
    | {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
)
_COMMAND = re.compile(
    r"(?:^|(?<=\[\[))\s*(?:/(?:r|roll|[gbsp]r|gmr|(?:gm|blind|self|public)roll)|!(?:r|roll))(?=[\s\d(\[{])", re.I
)
_FACES = re.compile(r"((?<![a-wyz_])d\s*)\[(?!\[)([^\[\]]*(?:,|\.\.|…)[^\[\]]*)[\]}]", re.IGNORECASE)
# A label or a comment. Before one word, // divides by a named number.
_ASIDE = re.compile(r"(?<!\[)\[(?!\[)([^\[\]]*)\]|/\*(.*?)\*/|(?:#|\\\s|//(?=\s*[^\W\d]+\s+[^\W\d]{2}))(.*)", re.DOTALL)
_USUAL_W = re.compile(r"(?<![\w)])w(?=(?:[3468]|10|12|20|66|100|666)(?!\d)|%)", re.IGNORECASE)


class ChatRoller(Flag):
    ROLL20 = auto()
    FOUNDRY = auto()
    AVRAE = auto()


class Aside(NamedTuple):
    """A label or a comment, and the words inside its marks."""

    start: int
    end: int
    inside: str


class Cleaned(NamedTuple):
    """`text` is as long as `typed`. `rollers` are those that it may have been typed for, if it has their marks."""

    typed: str
    text: str
    has_command: bool
    rollers: ChatRoller
    asides: tuple[Aside, ...]

    def mended(self, start: int, end: int, replacement: str) -> str:
        """What was typed, with a part of it replaced."""
        return f"{self.typed[:start]}{replacement}{self.typed[end:]}".strip()

    def cut(self, end: int) -> "Cleaned":
        return self._replace(text=self.text[:end].ljust(len(self.text)))


def cleaned(typed: str) -> Cleaned:
    text = typed.translate(_TYPOGRAPHY)
    commands = "".join(_COMMAND.findall(text))
    rollers = ChatRoller.AVRAE if "!" in commands else ChatRoller(0)
    if "/" in commands or "[[" in text:
        rollers |= ChatRoller.ROLL20 | ChatRoller.FOUNDRY
    text = _FACES.sub(r"\1{\2}", _COMMAND.sub(_blank, text))
    asides = tuple(Aside(*found.span(), found[found.lastindex or 0]) for found in _ASIDE.finditer(text))
    text = _german(_ASIDE.sub(_blank, text).replace("[[", "( ").replace("]]", " )"))
    return Cleaned(typed, scripts.marked(faces.marked(text)), bool(commands), rollers, asides)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _german(text: str) -> str:
    """W for d. With no count it could be a name such as w2, so there the roll must have no other dice or such names."""
    has_d = re.search(r"(?<![a-wyz_])d\s*[\d({%f]", text, re.IGNORECASE)
    text = re.sub(r"(?<![^\W\dx])((?:\b|(?<=x))\d+ ?|\))w(?=[\d%(])", r"\1d", text, flags=re.IGNORECASE)
    bare = _USUAL_W.sub("d", text)
    return text if has_d or re.search(r"\bw\d", bare, re.IGNORECASE) else bare
