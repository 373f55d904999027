"""Makes a term for each rule of the grammar, and refuses those that are well formed but have no meaning."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from lark import Token, Transformer, v_args

from blastodds.kernels import limits
from blastodds.kernels.dice.notation import faces, terms
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, KEEPS, Dice, Group, Operation, Suffix, Term, is_rolled
from blastodds.kernels.errors import RuleError, shown

_SIGNS = {"=": "==", "x": "*", "X": "*", "≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "<>": "!="}
_STAGES = {"ro": 0, "rr": 0, "min": 1, "max": 1, **dict.fromkeys(EXPLOSIONS, 2), **dict.fromkeys(KEEPS, 3)}
_STAGES |= {"cs": 4, "df": 5}
_USAGE = {
    "if": "a check, the total if it passes, and the total if it fails, as in if(r == 6, 2, 0)",
    "repeat": "a count and a roll, as in repeat(4, d6 >= 5)",
    "deal": "a count and a list of cards in braces, as in deal(2, {1..8})",
}


def _sign(token: str) -> str:
    return _SIGNS.get(token, str(token))


def _check_order(dice: Dice | Group) -> None:
    suffixes = list(dice.suffixes)
    verbs = [suffix.verb for suffix in suffixes]
    if "df" in verbs and "cs" not in verbs:
        raise RuleError('"df" takes failures off a count of successes, so it must follow "cs".')
    first_keep = min((at for at, verb in enumerate(verbs) if verb in KEEPS), default=len(verbs))
    last_explosion = max((at for at, verb in enumerate(verbs) if verb in EXPLOSIONS), default=0)
    if isinstance(dice, Dice) and dice.keeps_first:
        if "!!" in verbs and "cs" in verbs:
            raise RuleError('"!!" cannot come between keeping dice and counting them. Write it as a rule.')
        if verbs[last_explosion - 1] in KEEPS:  # the rest is checked as if the explosion had its usual place
            suffixes.insert(first_keep, suffixes.pop(last_explosion))
    elif first_keep < last_explosion:
        raise RuleError("dice can be kept or dropped before they explode, or after, but not both.")
    for first, second in pairwise(suffixes):
        if _STAGES[first.verb] > _STAGES[second.verb]:
            raise RuleError(
                f'"{second.typed}" cannot act after "{first.typed}". If it may act first, write it first. '
                "Dice are rerolled, held to a min or max, exploded or kept, and counted, in that order."
            )
        if _STAGES[first.verb] == _STAGES[second.verb] and not _may_repeat(first.verb, second.verb):
            raise RuleError(
                f'"{second.typed}" cannot follow "{first.typed}". One suffix can cover a run of faces, with <= or >=.'
            )
    if any(is_rolled(setting) for setting in dice.settings()):
        raise RuleError("the number of dice may be rolled, but not their faces or a suffix.")


def _may_repeat(first: str, second: str) -> bool:
    return first in (*KEEPS, "min", "max") or (first == second and first in terms.REROLLS)


def _check_listed(dice: Dice) -> None:
    """Symbol dice and cards take only some suffixes."""
    is_dealt = dice.kind == "cards"
    allowed = ("rr", "!", "cs", "df", *KEEPS, *(() if is_dealt else ("ro", "xo")))
    for suffix in dice.suffixes:
        if suffix.verb not in allowed:
            cure = "Use rr to pass a card over, or ! to deal another." if is_dealt else "Use ro, rr, ! or xo."
            raise RuleError(f'"{suffix.typed}" is not for {"cards" if is_dealt else "symbol dice"}. {cure}')
        if suffix.amount is None and not suffix.symbols:
            example = (*dice.symbols, 13)[0]
            raise RuleError(f'"{suffix.typed}" must say which face earns another, as in {suffix.typed}({example}).')
        if suffix.verb in (*KEEPS, "cs", "df") and not all(face.numbered for face in dice.faces):
            raise RuleError(
                f'"{suffix.typed}" goes by the numbers on the faces, and some have none. Give each a number, as in '
                f"0 & {dice.symbols[0]}. Symbols are counted anyway."
            )
    if dice.has(*KEEPS) and dice.has(*EXPLOSIONS):
        raise RuleError("symbol dice and cards can be kept or can earn more, but not both. Write it as a rule.")


def _sum(left: Term, right: Term) -> Term:
    """Where dice with different symbols are added, none of the symbols is the total."""
    parts = terms.addends(whole := Operation("+", (left, right)))
    if len({part.scoring for part in parts if isinstance(part, Dice) and part.symbols}) < 2:
        return whole
    return terms.joined("+", (replace(part, scoring="") if isinstance(part, Dice) else part for part in parts))


def _group(members: Sequence[Term], suffixes: tuple[Suffix, ...]) -> Term:
    """Several rolls are kept or counted by their totals, and one roll by its dice."""
    if not suffixes:
        return terms.joined("+", members)
    if wrong := [suffix.typed for suffix in suffixes if suffix.verb not in (*KEEPS, "cs", "df")]:
        raise RuleError(f'"{wrong[0]}" is for dice, and not for a group. Write it after each of the dice.')
    only, *others = members
    if others:
        return _checked(Group(tuple(members), suffixes))
    if isinstance(only, Dice | Group):
        return _checked(replace(only, suffixes=only.suffixes + suffixes))
    if not all(map(_is_plain_pool, terms.addends(only))):
        raise RuleError(
            f'dice rollers disagree about "{suffixes[0].typed}" on this sum. '
            "Put commas between rolls to compare their totals, or add only plain dice to compare those."
        )
    return _checked(Group(tuple(terms.addends(only)), suffixes, of_dice=True))


def _is_plain_pool(term: Term) -> bool:
    """Whether it is a fixed number of dice, each with one result."""
    if not isinstance(term, Dice):
        return False
    return not (term.kind == "cards" or is_rolled(term.count) or term.has("!", "x", "xo", "cs", *KEEPS))


def _checked(rolled: Dice | Group) -> Term:
    _check_order(rolled)
    if isinstance(rolled, Dice) and not rolled.is_only_numbers:
        _check_listed(rolled)
    return rolled


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar. `read` reads a number among the faces of a list."""

    def __init__(self, read: faces.Read) -> None:
        super().__init__()
        self._read = read

    def script(self, *parts: tuple[str, Term] | Term) -> Term:
        return terms.Script(tuple(part if isinstance(part, tuple) else ("", part) for part in parts))

    def named(self, name: str, term: Term) -> tuple[str, Term]:
        return str(name), term

    def logic(self, *parts: Any) -> Term:
        *left, word, right = parts
        if not all(isinstance(side, str) or terms.is_check(side) for side in (*left, right)):
            raise RuleError(
                f'"{word}" takes checks, each written in full, as in "a == 1 or a == 2". To add rolls, use +.'
            )
        return Operation(word.lower(), (*left, right))

    def listed(self, token: str) -> Dice:
        return faces.listed_dice(token, "custom", self._read)

    def deal(self, count: Term, token: str, *suffixes: Suffix) -> Term:
        return self.dice(count, faces.listed_dice(token, "cards", self._read), *suffixes)

    def number(self, digits: str) -> int:
        if int(digits) > limits.WHOLE:
            raise RuleError(f"{shown(int(digits))} is too large. The limit is {limits.WHOLE:,}.")
        return int(digits)

    def name(self, word: str) -> str:
        if re.fullmatch(r"[a-z]d[0-9]+\w*", word, re.IGNORECASE):
            raise RuleError(f"put a named number of dice in brackets: ({word[0]}){word[1:]}.")
        return str(word)

    def operation(self, left: Term, sign: str, right: Term) -> Term:
        return _sum(left, right) if sign == "+" else Operation(_sign(sign), (left, right))

    def unary(self, sign: str, term: Term) -> Term:
        if sign == "+":
            return term
        return -term if isinstance(term, int) else Operation("negative", (term,))

    def on_a_d6(self, need: Term) -> Term:
        if is_rolled(need):
            raise RuleError('it ends with "+". Add a number after it, or compare the total with >=.')
        return Operation(">=", (terms.pool(1, 6), need))

    def function(self, word: str, *given: Term) -> Term:
        verb, first, is_alone = word.lower(), given[0], len(given) == 1
        if verb in ("min", "max") and is_alone:
            suffix = "kh1" if verb == "max" else "kl1"
            raise RuleError(f"{word}() needs two or more totals. For one die of several, put {suffix} after them.")
        if verb in ("min", "max") or (verb, len(given)) in (("abs", 1), ("repeat", 2), ("if", 3)):
            return Operation(verb, given)
        if verb in ("floor", "ceil") and is_alone and terms.is_operation(first, "/"):
            return Operation("//" if verb == "floor" else "ceil", first.terms)
        divides = any(terms.is_operation(part, "/") for part in terms.walk(first))
        if verb in ("floor", "ceil", "round") and is_alone and not divides:
            return first
        if verb in ("floor", "ceil"):
            raise RuleError(f"{word}() takes one division, and nothing else. Move any other sum outside it.")
        if verb in _USAGE:
            raise RuleError(f"{word}() takes {_USAGE[verb]}.")
        if verb == "round":
            raise RuleError(f"{word}() is not supported. To round a / b to the nearest, write (2 * a + b) // (2 * b).")
        raise RuleError(
            f"{word}() is not supported. The functions are min, max, abs, floor, ceil, if, repeat and deal."
        )

    def dice(self, count: Term | None, die: Dice, *suffixes: Suffix) -> Term:
        return _checked(replace(die, count=1 if count is None else count, suffixes=die.suffixes + suffixes))

    def members(self, first: Term, rest: list[Term] | None = None) -> list[Term]:
        return [first, *(rest or ())]

    def braced(self, members: list[Term], *suffixes: Suffix) -> Term:
        return _group(members, suffixes)

    def bracketed(self, first: Term, rest: list[Term] | None, *suffixes: Suffix) -> Term:
        if any(suffix.typed.lower() == "k" for suffix in suffixes):
            raise RuleError('after round brackets, "k" is Avrae\'s way to keep by value. To keep the highest, use kh.')
        if suffixes and not rest:
            raise RuleError("a group with a comma needs two or more rolls.")
        return _group(self.members(first, rest), suffixes)

    def bracketed_alone(self, only: Term, *suffixes: Suffix) -> Term:
        if not isinstance(only, Dice | Group) or suffixes[0].typed.lower() == "k":
            raise RuleError(
                f'dice rollers disagree about "{suffixes[0].typed}" after these brackets. '
                "Put commas between rolls to compare their totals, or braces round a sum to compare its dice."
            )
        return _group([only], suffixes)

    def plain(self, digits: str) -> Dice:
        return terms.read_as_digits(len(digits)) if digits in ("66", "666") else self.sized(self.number(digits))

    def sized(self, sides: Term) -> Dice:
        return terms.pool(1, sides)

    def custom(self, *runs: tuple[Term, Term]) -> Dice:
        return Dice(1, runs, kind="custom")

    def special(self, word: str) -> Dice:
        return self.sized(100) if word.endswith("%") else Dice(1, ((-1, 1),), kind="fudge")

    def run(self, first: Term, last: Term | None) -> tuple[Term, Term]:
        return first, first if last is None else last

    def keep(self, word: str, amount: Term | None) -> Suffix:
        return Suffix("kh" if word.lower() == "k" else word.lower(), 1 if amount is None else amount, typed=str(word))

    def tested(self, word: str, amount: Term | None = None, sign: str = "==") -> Suffix:
        return Suffix(word.lower(), amount, sign, str(word))

    def compared_with(self, word: str, sign: str, amount: Term) -> Suffix:
        return self.tested(word, amount, _sign(sign))

    def or_more(self, word: str, amount: Term) -> Suffix:
        return self.tested(word, amount, ">=")
