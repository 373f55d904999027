"""Rolls in several parts, as in a = d6; b = d6; a - b: finding their names, and checking how those are used."""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches

from blastodds.kernels.dice.notation import terms
from blastodds.kernels.dice.notation.faces import BLANK, WORD, is_blank
from blastodds.kernels.dice.notation.terms import Script, Term, has_total, is_operation, names_in, provided, symbols_in
from blastodds.kernels.errors import RuleError, listed

NAMES = "≔"  # what the grammar sees in place of the = that names a roll
TOTAL = "total"
_DEFINITION = re.compile(rf"(?:^|(?<=[;(,]))\s*({WORD})\s*=\s*(\{{[^{{}}]*\}})\s*;")
_DEAL = r"\bdeal\s*\((?:[^(),]|\([^()]*\))*,\s*"  # up to its deck
_KEYWORDS = {"given", "and", "or", "not", "if", "else", "in", "is", "True", "False"}  # of measures
_TAKEN = {TOTAL, "prepare", "never_ends", "cut_off", *_KEYWORDS}


def marked(text: str) -> str:
    """The text, of the same length, with NAMES in each part that is named. The last part is not, as = compares."""
    if ";" in text:
        text = re.sub(r"(?<=[^\W\d])\.(?=[^\W\d])(?<!math\.)", "_", text)  # a.hit is a_hit
    text = re.sub(r";(?=\s*$)", " ", text)
    text = re.sub(rf"(?<=;)\s*{TOTAL}\s*=(?![=<>])(?=[^;]*$)", lambda found: " " * len(found[0]), text)
    starts, letters = [0], list(text)
    for place, letter in enumerate(text):
        if letter in "({⟨⟦":
            starts.append(place + 1)
        elif letter in ")}⟩⟧" and len(starts) > 1:
            starts.pop()
        elif letter in ",;":
            if letter == ";" and (found := re.match(r"\s*([^\W\d]\w*)\s*=(?![=<>])", text[starts[-1] : place])):
                if re.fullmatch(r"d\d\w*|df", found[1], re.IGNORECASE):
                    raise RuleError(f"{found[1]} is a die, so a roll cannot be called that. Call it first, or second.")
                letters[starts[-1] + found.end() - 1] = NAMES
            starts[-1] = place + 1
    return "".join(letters)


def on_one_line(text: str) -> str:
    """A roll that starts by naming something may have a part on each line. A sign carries a part over."""
    if not re.match(rf"\s*{WORD}\s*=(?![=<>])", text):
        return text
    return re.sub(r"(?<=[\w)}!%])\s*\n\s*(?!(?:and|or)\b)(?=[\w(])", "; ", text)


def _outside_braces(text: str) -> Iterator[tuple[str, bool]]:
    return (
        (piece, not place % 2) for place, piece in enumerate(re.split(r"(\{[^{}]*[^\W\d][^{}]*\}(?!\s*[kd]))", text))
    )


def _replaced(text: str, pattern: str, spelt: Callable[[re.Match[str]], str]) -> str:
    return "".join(re.sub(pattern, spelt, piece) if outside else piece for piece, outside in _outside_braces(text))


def _uses(name: str) -> str:
    return rf"(?:(?<![^\W\d])d\s*\(\s*{name}\s*\)|(?<=\d)d ?{name}\b|(?<![^\W\d])(?<![^\W\d]\d){name}\b(?:\s+dic?e\b)?)"


def uses(text: str, name: str) -> bool:
    """Whether the text has this name, other than as a symbol."""
    return any(is_outside and re.search(_uses(name), piece) for piece, is_outside in _outside_braces(text))


def replacing(text: str, name: str, roll: str) -> str:
    """The text with a roll in place of a name. A count before it makes that many goes."""

    def spelt(found: re.Match[str]) -> str:
        return f"repeat({found[1]}, {roll})" if found[1] else f"({roll})"

    return _replaced(text, rf"(?:(?<!\w)(\d+|\(\w+\))\s*)?{_uses(name)}", spelt)


def written_out(text: str) -> tuple[str, dict[str, str]]:
    """The text with each die or deck that it defines, as in red = {hit, blank}; 3 red, written where it is used."""
    defined: dict[str, str] = {}
    for name, faces in _DEFINITION.findall(text):
        if defined.setdefault(name, faces) != faces:
            raise RuleError(f"{name} is given two lists of faces. Give each its own name.")
    if not defined:
        return text, {}
    rest = _DEFINITION.sub("", text)
    if unused := [name for name in defined if not uses(rest, name)]:
        raise RuleError(f"{unused[0]} is listed, and never used. Roll it, as in 3 {unused[0]}, or leave it out.")
    for name, faces in defined.items():
        pattern = rf"({_DEAL})?{_uses(name)}"
        rest = _replaced(rest, pattern, lambda found, faces=faces: f"{found[1] or 'd'}{faces}")  # type: ignore[misc]
    return rest.strip(), defined


def decks_named(text: str) -> list[str]:
    """The name of each deal's deck, in order, or "" where the deal lists its own cards."""
    return re.findall(rf"{_DEAL}({WORD})?", text, re.IGNORECASE)


def outcomes(term: Term) -> dict[str, bool]:
    """What a roll gives, and whether each is a yes or no: its total, its named parts and its symbols."""
    named = [(name, part) for name, part in terms.in_parts(term)[:-1] if name]
    found = {name: terms.is_check(part) for name, part in [(TOTAL, term), *named] if has_total(part)}
    found |= dict.fromkeys(sorted(symbols_in(term), key=is_blank), False)
    for name, part in named:
        found |= {f"{name}_{symbol}": False for symbol in symbols_in(part) if symbol[0] != "_"}
    return {name: is_flag for name, is_flag in found.items() if name[0] != "_"}


def no_total(term: Term) -> RuleError:
    symbols = [symbol for symbol in symbols_in(term) if not is_blank(symbol)] or [BLANK]
    return RuleError(
        f"dice that show {listed(symbols)} have no one total. Roll them first, and then say what counts, as in "
        f'"…; {" + ".join(symbols[:2])}". For a face that is a named number, write ({symbols[0]}).'
    )


def check(term: Term) -> None:
    """Refuses a name that is used where it has no value, and arithmetic on symbols that have no total."""
    named = terms.named_in(term)
    _check_names([name for name, _ in named], symbols_in(term))
    rolled = {given for name, part in named for given in (name, *provided(name, part))} | set(symbols_in(term))
    for name in names_in(term):
        if (part := dict(named).get(name)) is not None and not has_total(part):
            raise RuleError(f"{name} has symbols, and no total. Use one of {listed(provided(name, part), 'or')}.")
        if name in rolled:
            raise RuleError(
                f"{name} is used before it is rolled, or outside the brackets in which it is rolled. Roll it in an "
                'earlier part, and end that part with ";".'
            )
    for part in terms.walk(term):
        for number in _used_as_numbers(part):
            if not has_total(number):
                raise no_total(number)
        if isinstance(part, terms.Group) and symbols_in(part):
            raise RuleError("a group keeps and counts numbers, and not symbols. Name each roll, and compare them.")
        if isinstance(part, Script):
            _check_script(part)
    if not outcomes(term):
        raise RuleError("it gives nothing, as every symbol starts with _. End it with a total.")


def remarks(term: Term) -> Iterator[str]:
    """On each named number that may be a misspelt symbol."""
    named = [name for name, _ in terms.named_in(term)]
    for name in names_in(term):
        for near in get_close_matches(name.lower(), [*symbols_in(term), *named], 1, 0.75):
            yield f"{name} is taken for a named number, as the roll has {near} and no {name}."


def _used_as_numbers(term: Term) -> tuple[Term, ...]:
    if is_operation(term, "+"):
        return () if all(map(terms.is_rolled, term.terms)) else term.terms
    if is_operation(term, "if", "repeat"):
        return term.terms[:1]
    return terms.parts_of(term) if isinstance(term, terms.Operation | terms.Dice) else ()


def _check_names(names: list[str], symbols: tuple[str, ...]) -> None:
    seen: dict[str, str] = {}
    for name in (*symbols, *names):
        if name in _TAKEN:
            raise RuleError(f'a roll or a symbol cannot be called "{name}". Give it another name.')
        if name in names and name in symbols:
            raise RuleError(f"{name} is the name of a roll and of a symbol. Call the roll something else.")
        if name in symbols and seen.setdefault(name.lower(), name) != name:
            raise RuleError(f"it has the symbols {seen[name.lower()]} and {name}. Spell them alike, or further apart.")


def _check_script(script: Script) -> None:
    names = [name for name, _ in script.parts if name]
    for name, part in script.parts[:-1]:
        if names.count(name) > 1:
            raise RuleError(f"{name} is named twice. Give the second another name, such as {name}2.")
        if not name and not symbols_in(part):
            raise RuleError('there are several rolls. Add them with +, or name each, as in "a = d6; b = d6; a - b".')


def check_last_part(text: str, term: Term) -> None:
    """In the last part, = compares. Before a name that nothing has rolled, it was meant to name one more roll."""
    last = re.search(rf";\s*({WORD})\s*=(?![=<>])[^;]*$", text)
    if last and last[1] in names_in(term):
        raise RuleError(f'the last part is the total, so it has no name. End with "; {last[1]}", or another total.')


def check_total(term: Term) -> None:
    """Where only the total is used, a symbol that never bears on it is a slip."""
    if not has_total(term):
        raise no_total(term)
    read = set(terms.symbols_read(term))
    for dice in terms.dice_in(term):
        symbols = [symbol for symbol in dice.symbols if not is_blank(symbol)]
        if symbols and not (dice.scoring or read & set(symbols) or any(suffix.symbols for suffix in dice.suffixes)):
            raise RuleError(
                f"{symbols[0]} is a symbol, which adds nothing to the total. If it is a named number, write "
                f'({symbols[0]}). Otherwise say what it is worth, as in "r = …; r + 2 * {symbols[0]}".'
            )


def with_dice(text: str, named: Mapping[str, str]) -> str:
    """The roll, made to stand alone: it defines those of these dice, decks and rolls that it uses."""
    lists = {}
    for name, roll in reversed(list(named.items())):  # so that each may use those above it
        if uses(text, name):
            if faces := re.fullmatch(r"\s*d?(\{[^{}]*\})\s*", roll):
                lists[name] = faces[1]
            else:
                text = replacing(text, name, roll)
    return "".join(f"{name} = {faces}; " for name, faces in reversed(lists.items())) + text
