"""Reads the faces of a symbol die or the cards of a deck, as in {hit, hit surge, 2 & surge, blank: 3}."""

import re
from collections import Counter
from collections.abc import Callable

from blastodds.kernels.dice.notation.terms import Dice, Face, Suffix, Term, symbols_in
from blastodds.kernels.errors import RuleError, listed, refuse_unknown, shown

Read = Callable[[str], Term]

WORD = r"(?![dD]\d)[^\W\d]\w*"
_SYMBOLS = rf"-?{WORD}(?:\s+-?{WORD})*"
_SOME = rf"{WORD}(?:[\s,]+{WORD})*"
# A suffix that names symbols: ro(blank), ro{blank, focus}, ro=blank, ro blank, ro!=hit or !crit.
BY_SYMBOL = (
    rf"\s*(?:((?i:ro|rr|xo))(?:\s*(!?=)=?\s*|\s+|(?=[({{]))|!(?!=))(\(\s*{_SOME}\s*\)|\{{\s*{_SOME}\s*\}}|{WORD})"
)
BLANK = "blank"

# The grammar is told by these brackets which lists are read here: those with symbols, and other decks and copies.
WITH_SYMBOLS, WITHOUT = "⟨⟩", "⟦⟧"
_LIST = re.compile(r"(?<![a-wyz_])(d\s*|deal\s*\((?:[^(){},]|\([^{}]*?\))*,\s*)\{([^{}]*)\}", re.IGNORECASE)


def is_blank(symbol: str) -> bool:
    """Whether it stands for nothing, and so is never the total."""
    return symbol.lower() == BLANK or symbol[0] == "_"


def marked(text: str) -> str:
    """The text, of the same length, with other brackets round each list that is read here."""

    def mark(found: re.Match[str]) -> str:
        chunks = re.split(r"[,&]", re.sub(r":[^,]*", "", found[2]))
        if any(re.fullmatch(rf"\s*(?:[-+]?\d+\s*)?{_SYMBOLS}(?:\s+\d+)?\s*", chunk) for chunk in chunks):
            return f"{found[1]}{WITH_SYMBOLS[0]}{found[2]}{WITH_SYMBOLS[1]}"
        is_plain = ":" not in found[2] and "(" not in found[1]
        return found[0] if is_plain else f"{found[1]}{WITHOUT[0]}{found[2]}{WITHOUT[1]}"

    return _LIST.sub(mark, text)


def listed_dice(token: str, kind: str, read: Read) -> Dice:
    """One die or card, from a marked list and any suffixes that name its symbols."""
    inside, after = re.split(f"[{WITH_SYMBOLS[1]}{WITHOUT[1]}]", token[1:], maxsplit=1)
    runs, faces = zip(*(_face(text.strip(), read) for text in inside.split(",")), strict=True)
    symbols = symbols_in(Dice(1, runs, faces=faces))
    suffixes = []
    for verb, sign, names in re.findall(BY_SYMBOL, after):
        named = tuple(name for name in re.findall(WORD, names) if name != "or")
        refuse_unknown("no face shows", *named, among=symbols)
        suffixes.append(Suffix(verb.lower() or "!", None, "!=" if sign == "!=" else "==", verb or "!", named))
    counted = [symbol for symbol in symbols if not is_blank(symbol)]
    scoring = counted[0] if len(counted) == 1 and not any(face.numbered for face in faces) else ""
    return Dice(1, runs, tuple(suffixes), kind, faces, scoring)


def _face(text: str, read: Read) -> tuple[tuple[Term, Term], Face]:
    shows, colon, copies = text.partition(":")
    symbols, numbers = Counter[str](), []
    for chunk in map(str.strip, shows.split("&")):
        _refuse_unclear(chunk)
        if re.fullmatch(_SYMBOLS, chunk):
            for word in chunk.split():
                symbols[word.lstrip("-")] += -1 if word[0] == "-" else 1
        else:
            numbers.append(chunk)
    if len(numbers) > 1:
        raise RuleError(f"the face {shown(text)} has {listed(numbers)}, and can have only one number. Add them up.")
    first, *last = map(read, re.split(r"\.\.|…", numbers[0], maxsplit=1)) if numbers else (0,)
    return (first, last[0] if last else first), Face(
        tuple(symbols.items()), bool(numbers), read(copies) if colon else 1
    )


def _refuse_unclear(face: str) -> None:
    if face in ("", "-"):
        raise RuleError(f"a face is empty. Write {BLANK} for one that shows nothing.")
    before = re.fullmatch(rf"(?P<number>[-+]?\d+)\s*(?:\*|x(?=\s))?\s*(?P<words>{_SYMBOLS})", face)
    if found := before or re.fullmatch(rf"(?P<words>{_SYMBOLS}?)(?:\s*\*\s*|\s+x?\s*)(?P<number>[-+]?\d+)", face):
        number, words = found["number"], re.sub(r"\s+x$", "", found["words"])
        advice = f"For the number and the symbol on one face, write {number} & {words}."
        advice += f" For arithmetic on a named number, write ({face})." * ("*" in face)
        if number.isdecimal():
            several = f" For that many on one face, write {' '.join([words] * int(number))}." * (0 < int(number) < 7)
            advice = f"For that many such faces, write {words}: {number}.{several} {advice}"
        raise RuleError(f"the face {shown(face)} could be read in several ways. {advice}")
    if re.fullmatch(rf"{WORD}(?:(?:-|\s*[+/]\s*){WORD})+", face):
        each = re.findall(WORD, face)
        raise RuleError(
            f"the face {shown(face)} could be read in several ways. For one symbol, write {'_'.join(each)}. For "
            f"several, write {' '.join(each)}. For arithmetic on named numbers, write ({face})."
        )
