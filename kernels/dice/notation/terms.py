"""The parts that dice notation is made of, once it has been read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import product
from typing import TypeAlias, TypeGuard


@dataclass(frozen=True)
class Operation:
    """Arithmetic, a comparison or a function. `verb` is its sign, or its name such as "max"."""

    verb: str
    terms: tuple["Term", ...]


@dataclass(frozen=True)
class Suffix:
    """What follows a die, such as kh3 or ro<=2. `typed` is the verb as it was spelt.

    A bare ! has no amount, and nor has a suffix that names `symbols`.
    """

    verb: str
    amount: "Term | None"
    sign: str = "=="
    typed: str = field(default="", compare=False)
    symbols: tuple[str, ...] = ()


@dataclass(frozen=True)
class Face:
    """What a run of faces shows besides its numbers: each symbol with its count. There are `copies` of each face."""

    symbols: tuple[tuple[str, int], ...] = ()
    numbered: bool = True
    copies: "Term" = 1


@dataclass(frozen=True)
class Dice:
    """Dice of one kind. Their faces are runs (first, last), so a D6 has the one run (1, 6).

    Symbol dice and cards have `faces` too, one for each run. Where they have no numbers, their total is the count of
    the `scoring` symbol, if there is one.
    """

    count: "Term"
    runs: tuple[tuple["Term", "Term"], ...]
    suffixes: tuple[Suffix, ...] = ()
    kind: str = "plain"  # or "custom", "digits" (d66), "fudge", or "cards", which are not put back
    faces: tuple[Face, ...] = ()
    scoring: str = ""
    name: str = field(default="", compare=False)  # of a die or a deck that was defined by name

    def times(self, count: int) -> "Dice":
        """So many of them, in place of a count that is rolled, which may fall short of what a suffix keeps."""
        return replace(self, count=Operation("+", (count, 0)))

    def settings(self) -> list["Term"]:
        """The numbers that describe the dice. Unlike the count, these cannot themselves be rolled."""
        amounts = [suffix.amount for suffix in self.suffixes if suffix.amount is not None]
        return [end for run in self.runs for end in run] + amounts + [face.copies for face in self.faces]

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(symbol for face in self.faces for symbol, _ in face.symbols))

    @property
    def top(self) -> "Term":
        """The last face, which for a D6 is its number of sides."""
        return self.runs[-1][1]

    @property
    def is_only_numbers(self) -> bool:
        """Whether they are neither symbol dice nor cards."""
        return self.kind != "cards" and not self.symbols

    def has(self, *verbs: str) -> bool:
        return any(suffix.verb in verbs for suffix in self.suffixes)

    @property
    def keeps_first(self) -> bool:
        """Whether the dice are kept or dropped before they explode."""
        verbs = [suffix.verb for suffix in self.suffixes if suffix.verb in (*KEEPS, *EXPLOSIONS)]
        return len(verbs) > 1 and verbs[-1] in EXPLOSIONS


@dataclass(frozen=True)
class Group:
    """Rolls whose totals are kept, dropped or counted as dice are. With `of_dice`, each of their dice is, instead."""

    members: tuple["Term", ...]
    suffixes: tuple[Suffix, ...]
    of_dice: bool = False

    def settings(self) -> list["Term"]:
        return [suffix.amount for suffix in self.suffixes if suffix.amount is not None]


@dataclass(frozen=True)
class Script:
    """Parts that are rolled in turn, each with its name or "". The last is the total.

    A part may read the names of those before it, and the counts of their symbols.
    """

    parts: "Parts"


# A whole number stands for itself, and text for a named number, a named roll or the count of a symbol.
Term: TypeAlias = int | str | Operation | Dice | Group | Script
Parts: TypeAlias = tuple[tuple[str, Term], ...]

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOGIC = ("and", "or", "not")
REROLLS = ("ro", "rr")
KEEPS = ("kh", "kl", "dh", "dl")
EXPLOSIONS = ("!", "!!", "x", "xo")  # x is only written before a keep, where ! would add to the same die


def pool(count: int, sides: Term, *suffixes: Suffix) -> Dice:
    return Dice(count, ((1, sides),), suffixes)


def read_as_digits(places: int) -> Dice:
    """With two places, a D66."""
    leads = (int("".join(lead)) * 10 for lead in product("123456", repeat=places - 1))
    return Dice(1, tuple((lead + 1, lead + 6) for lead in leads), kind="digits")


def joined(verb: str, terms: Iterable[Term]) -> Term:
    return reduce(lambda left, right: Operation(verb, (left, right)), terms)


def is_operation(term: Term | None, *verbs: str) -> TypeGuard[Operation]:
    return isinstance(term, Operation) and term.verb in verbs


def is_deal(term: Term) -> TypeGuard[Dice]:
    return isinstance(term, Dice) and term.kind == "cards"


def in_parts(term: Term) -> Parts:
    """As a script has them. Any other roll is one part, with no name."""
    return term.parts if isinstance(term, Script) else (("", term),)


def parts_of(term: Term) -> tuple[Term, ...]:
    """The terms directly inside it, from left to right."""
    if isinstance(term, Operation):
        return term.terms
    if isinstance(term, Dice):
        return term.count, *term.settings()
    if isinstance(term, Group):
        return *term.members, *term.settings()
    return tuple(part for _, part in term.parts) if isinstance(term, Script) else ()


def walk(term: Term) -> Iterator[Term]:
    """The term and everything in it, from left to right."""
    waiting = [term]
    while waiting:
        yield (term := waiting.pop())
        waiting.extend(reversed(parts_of(term)))


def dice_in(term: Term) -> list[Dice]:
    return [part for part in walk(term) if isinstance(part, Dice)]


def named_in(term: Term) -> list[tuple[str, Term]]:
    """The named parts of every script in it."""
    return [(name, part) for script in walk(term) for name, part in in_parts(script) if name]


def edited(term: Term, edit: Callable[[Term], Term]) -> Term:
    """The term with `edit` applied to each roll and operation in it, from the inside out."""
    if isinstance(term, Operation):
        term = replace(term, terms=tuple(edited(part, edit) for part in term.terms))
    elif isinstance(term, Dice):
        term = replace(term, count=edited(term.count, edit))
    elif isinstance(term, Group):
        term = replace(term, members=tuple(edited(member, edit) for member in term.members))
    elif isinstance(term, Script):
        term = Script(tuple((name, edited(part, edit)) for name, part in term.parts))
    return edit(term)


def addends(term: Term) -> list[Term]:
    """The terms of a sum."""
    return [part for side in term.terms for part in addends(side)] if is_operation(term, "+") else [term]


def is_rolled(term: Term) -> bool:
    return any(isinstance(part, Dice) for part in walk(term))


def is_check(term: Term) -> bool:
    """Whether the total is a yes (1) or a no (0)."""
    if isinstance(term, Script):
        last = term.parts[-1][1]
        return is_check(dict(term.parts).get(last, 0) if isinstance(last, str) else last)
    return all(map(is_check, term.terms[1:])) if is_operation(term, "if") else is_operation(term, *COMPARISONS, *LOGIC)


def has_total(term: Term) -> bool:
    """Dice with several symbols and no numbers have none."""
    if isinstance(term, Dice):
        return not term.faces or bool(term.scoring) or any(face.numbered for face in term.faces)
    if is_operation(term, "if", "repeat"):
        return all(map(has_total, term.terms[1:]))
    if is_operation(term, "+"):
        return any(map(has_total, term.terms))
    return has_total(term.parts[-1][1]) if isinstance(term, Script) else True


def symbols_in(term: Term) -> tuple[str, ...]:
    return tuple(dict.fromkeys(symbol for dice in dice_in(term) for symbol in dice.symbols))


def symbols_read(term: Term, wanted: Iterable[str] = ()) -> list[str]:
    """The symbols whose counts it reads or that are wanted, whether in all or in one named part."""
    names = {*wanted, *(part for part in walk(term) if isinstance(part, str))}
    return [symbol for symbol in symbols_in(term) if any(f"_{name}".endswith(f"_{symbol}") for name in names)]


def provided(name: str, term: Term) -> list[str]:
    """The names by which later parts read a named part: its total, and the count of each of its symbols."""
    return [name] * has_total(term) + [f"{name}_{symbol}" for symbol in symbols_in(term)] if name else []


def names_in(term: Term) -> tuple[str, ...]:
    """The names that must be given a value from outside it."""
    if isinstance(term, int | str):
        return (term,) if isinstance(term, str) else ()
    if not isinstance(term, Script):
        return tuple(dict.fromkeys(name for part in parts_of(term) for name in names_in(part)))
    names, known = list[str](), set[str]()
    for name, part in term.parts:
        names += [read for read in names_in(part) if read not in known]
        known.update(provided(name, part), symbols_in(part))
    return tuple(dict.fromkeys(names))
