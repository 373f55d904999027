"""Turns dice notation into terms, or says what is wrong with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from itertools import accumulate, pairwise, product
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from blastodds.kernels import limits
from blastodds.kernels.cache_dir import cache_folder
from blastodds.kernels.dice.notation import chat, comments, differences, refusals
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.terms import (
    EXPLOSIONS,
    KEEPS,
    Dice,
    Group,
    Operation,
    Suffix,
    Term,
    is_rolled,
    names_in,
    walk,
)
from blastodds.kernels.errors import RuleError, shown

# The lexer tries only the terminals that can come next. That is how "dex" is a name, and the x of "d6 x 2" is not.
# A suffix's number is a `face` and not an `amount`, so that "df" after it deducts failures and is no Fudge die.
_GRAMMAR = r"""
?check: sum | sum SIGN sum -> operation | sum _OR_MORE -> on_a_d6
?sum: product | sum ADD product -> operation
?product: signed | product TIMES signed -> operation
?signed: atom | ADD signed -> unary
?atom: value | dice | group | NAME "(" check ("," check)* ")" -> function
?value: amount | NAME -> name
?amount: INT -> number | "(" check ")"
dice: [value] die suffix*
die: _D INT -> plain | _D "(" check ")" -> sized | _D "{" run ("," run)* "}" -> custom | SPECIAL -> special
run: sum [_TO sum]
group: "{" members "}" suffix* -> braced
     | "(" check "," [members] ")" suffix* -> bracketed
     | "(" check ")" group_suffix suffix* -> bracketed_alone
members: check | check "," [members]
?suffix: group_suffix | CLAMP face -> keep | TESTS test -> tested | EXPLODE -> explode
group_suffix: KEEP [face] -> keep
?face: INT -> number | "(" check ")"
test: SIGN face | SIGN NAME -> named_test | SIGN ADD INT -> signed_test
    | face -> bare_test | face _AND_UP -> test_or_more

_D.3: /d(?=\s*[0-9({])/i
SPECIAL.3: /d\s*%|(?<=[0-9)])df|df(?!\w)|df(?=(k[hl]?|d[hl]|xo)(?![a-z_])|(r[or]|cs|min|max)[0-9<>=(])/i
KEEP.2: /(?a:k[hl]?|d[hl])WORD_END/i
CLAMP.2: /(?a:min|max)(?![a-z])/i
TESTS.3: /(?a:ro|rr|cs|df)(?![a-z])|!!?(?=[<>≤≥≠0-9(]|=[<>])|xo(?=[<>=≤≥≠0-9(])|x(?=[<>=]+[0-9]+(k|d[hl]))/i
EXPLODE.2: /!!?(?!=)|xoWORD_END|x(?=k|d[hl])/i
TIMES.2: /\*|\/\/?|%(?!\s*[-+{])|x(?=[\s0-9(]|d[0-9%({])/i
_AND_UP.3: /\+(?=\s*([),}*<>=≤≥]|$))|((?<=cs[0-9])|(?<=cs[0-9]{2}))\+(?=\s*\+|\s+-|df[0-9<>=])/i
_OR_MORE.2: /\+(?=\s*([),}]|$))/
_TO: ".." | "…"
SIGN: /[<>]=|=[<>=]|!=|<>|[<>=≤≥≠]/
ADD: /[-+]/
NAME: /[^\W\d]\w*/
INT: /[0-9]+/
%ignore /\s+/
""".replace("WORD_END", "(?=k|d[hlf]|cs|xo|r[or]|m(in|ax)|[^a-z]|$)")

_SIGNS = {"=": "==", "x": "*", "X": "*", "≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "<>": "!="}
_STAGES = {"ro": 0, "rr": 0, "min": 1, "max": 1, **dict.fromkeys(EXPLOSIONS, 2), **dict.fromkeys(KEEPS, 3)}
_STAGES |= {"cs": 4, "df": 5}


def read(typed: str) -> tuple[Term, tuple[str, ...]]:
    """The roll, and any remarks on how it was read."""
    if len(typed) > limits.NOTATION_LENGTH:
        raise RuleError(f"it is {len(typed):,} characters long, and the limit is {limits.NOTATION_LENGTH}.")
    roll = chat.cleaned(typed)
    for opening, closing in "()", "{}":
        depths = accumulate((letter == opening) - (letter == closing) for letter in roll.text)
        if max(depths, default=0) > limits.BRACKETS:
            raise RuleError(f"its brackets are nested more than {limits.BRACKETS} deep.")
    term, remarks = _parsed(roll)
    verbs = [part.verb for part in walk(term) if isinstance(part, Operation)]
    if len(verbs) > limits.OPERATIONS:
        raise RuleError(f"it has more than {limits.OPERATIONS} operations. Put dice of one kind together.")
    if "/" in verbs:
        raise RuleError(f'games disagree about how a bare "/" rounds. {_rounding(roll, term)}')
    return term, remarks


def _parsed(roll: chat.Cleaned) -> tuple[Term, tuple[str, ...]]:
    if advice := refusals.of_another_language(roll) or comments.changes_the_roll(roll) or refusals.misleading(roll):
        raise RuleError(advice)
    try:
        term: Term = _parser().parse(roll.text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        position = len(roll.text.rstrip()) if at_end else error.pos_in_stream or 0
        if not refusals.at_words(roll, position):
            raise RuleError(refusals.complaint(roll, position)) from None
        if not (roll.has_command and comments.is_harmless(roll.text[position:])):
            raise RuleError(comments.respelt(roll, position, _reads)) from None
        # After a command such as /r, dice rollers take any words that follow the roll for a comment.
        term, remarks = _parsed(roll.cut(position))
        return term, (*remarks, f"{shown(roll.typed[position:])} is taken for a comment, and changes nothing.")
    return term, differences.remarks(roll, term, _is_certain)


def _reads(text: str) -> bool:
    with suppress(RuleError, UnexpectedInput):
        return _parser().parse(chat.cleaned(text).text) is not None
    return False


def _is_certain(text: str) -> bool:
    with suppress(RuleError, UnexpectedInput):
        term: Term = _parser().parse(text)  # type: ignore[assignment]
        return not names_in(term) and len(Roller({}).odds(term).weights) == 1
    return False


def _rounding(roll: chat.Cleaned, term: Term) -> str:
    if len(slashes := list(re.finditer(r"(?<!/)/(?!/)", roll.text))) > 1:
        return "Put floor( ) round each division to round it down, or ceil( ) to round it up."
    if isinstance(term, Operation) and term.verb == "/":
        start = len(roll.text) - len(roll.text.lstrip())
        division = roll.typed[start : len(roll.text.rstrip())]
        return f"Write floor({division}) to round down, or ceil({division}) to round up."
    down = roll.mended(*slashes[0].span(), "//")
    return f"Write {down} to round down, or put ceil( ) round the division to round up."


@cache
def _parser() -> Lark:
    """Building its tables takes longer than most answers do, so lark keeps them on disk, and mends a damaged copy."""
    folder = cache_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(_GRAMMAR, start="check", parser="lalr", transformer=_Builder(), cache=str(folder / "notation"))


def _sign(token: str) -> str:
    return _SIGNS.get(token, str(token))


def _check_order(dice: Dice | Group) -> None:
    suffixes = list(dice.suffixes)
    verbs = [suffix.verb for suffix in suffixes]
    if "df" in verbs and "cs" not in verbs:
        raise RuleError('"df" takes failures off a count of successes, so it must follow "cs".')
    if isinstance(dice, Dice) and dice.keeps_first:
        if "!!" in verbs and "cs" in verbs:
            raise RuleError('"!!" cannot come between keeping dice and counting them. Write it as a rule.')
        # The explosion has been moved past the keeping, so check the rest as if it had not.
        place = max(at for at, verb in enumerate(verbs) if verb in EXPLOSIONS)
        if verbs[place - 1] in KEEPS:
            suffixes.insert(min(at for at, verb in enumerate(verbs) if verb in KEEPS), suffixes.pop(place))
    elif any(verb in KEEPS for verb in verbs[: max((at for at, v in enumerate(verbs) if v in EXPLOSIONS), default=0)]):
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
    return first in (*KEEPS, "min", "max") or (first == second and first in ("ro", "rr"))


def _added(term: Term) -> list[Term]:
    """The terms of a sum."""
    is_sum = isinstance(term, Operation) and term.verb == "+"
    return [part for side in term.terms for part in _added(side)] if is_sum else [term]  # type: ignore[union-attr]


def _group(members: Sequence[Term], suffixes: tuple[Suffix, ...]) -> Term:
    """Several rolls are kept or counted by their totals, and one roll by its dice."""
    if not suffixes:
        return reduce(lambda left, right: Operation("+", (left, right)), members)
    if wrong := [suffix.typed for suffix in suffixes if suffix.verb not in (*KEEPS, "cs", "df")]:
        raise RuleError(f'"{wrong[0]}" is for dice, and not for a group. Write it after each of the dice.')
    only = members[0] if len(members) == 1 else None
    grouped: Dice | Group
    if isinstance(only, Dice | Group):
        grouped = replace(only, suffixes=only.suffixes + suffixes)
    elif only is None:
        grouped = Group(tuple(members), suffixes)
    else:
        grouped = Group(tuple(_added(only)), suffixes, of_dice=True)
        for part in grouped.members:
            if not isinstance(part, Dice) or is_rolled(part.count) or part.has("!", "x", "xo", "cs", *KEEPS):
                raise RuleError(
                    f'dice rollers disagree about "{suffixes[0].typed}" on this sum. '
                    "Put commas between rolls to compare their totals, or add only plain dice to compare those."
                )
    _check_order(grouped)
    return grouped


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def number(self, digits: str) -> int:
        if int(digits) > limits.WHOLE:
            raise RuleError(f"{shown(int(digits))} is too large. The limit is {limits.WHOLE:,}.")
        return int(digits)

    def name(self, word: str) -> str:
        if re.fullmatch(r"[a-z]d[0-9]+\w*", word, re.IGNORECASE):
            raise RuleError(f"put a named number of dice in brackets: ({word[0]}){word[1:]}.")
        return str(word)

    def operation(self, left: Term, sign: str, right: Term) -> Term:
        return Operation(_sign(sign), (left, right))

    def unary(self, sign: str, term: Term) -> Term:
        if sign == "+":
            return term
        return -term if isinstance(term, int) else Operation("negative", (term,))

    def on_a_d6(self, need: Term) -> Term:
        if is_rolled(need):
            raise RuleError('it ends with "+". Add a number after it, or compare the total with >=.')
        return Operation(">=", (Dice(1, ((1, 6),)), need))

    def function(self, word: str, *terms: Term) -> Term:
        verb, first = word.lower(), terms[0]
        if verb in ("min", "max"):
            if len(terms) == 1:
                suffix = "kh1" if verb == "max" else "kl1"
                raise RuleError(f"{word}() needs two or more totals. For one die of several, put {suffix} after them.")
            return Operation(verb, terms)
        is_division = len(terms) == 1 and isinstance(first, Operation) and first.verb == "/"
        if verb in ("floor", "ceil") and is_division:
            assert isinstance(first, Operation)
            return Operation("//" if verb == "floor" else "ceil", first.terms)
        divides = any(isinstance(part, Operation) and part.verb == "/" for part in walk(first))
        if verb in ("floor", "ceil", "round") and len(terms) == 1 and not divides:
            return first
        if verb in ("floor", "ceil"):
            raise RuleError(f"{word}() takes one division, and nothing else. Move any other sum outside it.")
        if (verb, len(terms)) in (("abs", 1), ("repeat", 2)):
            return Operation(verb, terms)
        if verb == "round":
            raise RuleError(f"{word}() is not supported. To round a / b to the nearest, write (2 * a + b) // (2 * b).")
        raise RuleError(
            f"{word}() is not supported. The functions are min(a, b), max(a, b), abs(a), floor(a / b) and ceil(a / b)."
        )

    def dice(self, count: Term | None, die: Dice, *suffixes: Suffix) -> Dice:
        dice = Dice(1 if count is None else count, die.runs, suffixes, die.kind)
        _check_order(dice)
        return dice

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
        if digits in ("66", "666"):
            leads = (int("".join(lead)) * 10 for lead in product("123456", repeat=len(digits) - 1))
            return Dice(1, tuple((lead + 1, lead + 6) for lead in leads), kind="digits")
        return self.sized(self.number(digits))

    def sized(self, sides: Term) -> Dice:
        return Dice(1, ((1, sides),))

    def custom(self, *runs: tuple[Term, Term]) -> Dice:
        return Dice(1, runs, kind="custom")

    def special(self, word: str) -> Dice:
        return self.sized(100) if word.endswith("%") else Dice(1, ((-1, 1),), kind="fudge")

    def run(self, first: Term, last: Term | None) -> tuple[Term, Term]:
        return first, first if last is None else last

    def keep(self, word: str, amount: Term | None) -> Suffix:
        return Suffix("kh" if word.lower() == "k" else word.lower(), 1 if amount is None else amount, typed=str(word))

    def tested(self, word: str, test: tuple[Term, str]) -> Suffix:
        return Suffix(word.lower(), *test, typed=str(word))

    def explode(self, word: str) -> Suffix:
        return Suffix(word.lower(), None, typed=str(word))

    def named_test(self, sign: str, word: str) -> tuple[Term, str]:
        return self.name(word), _sign(sign)

    def test(self, sign: str, amount: Term) -> tuple[Term, str]:
        return amount, _sign(sign)

    def signed_test(self, sign: str, minus: str, digits: str) -> tuple[Term, str]:
        return self.unary(minus, self.number(digits)), _sign(sign)

    def bare_test(self, amount: Term) -> tuple[Term, str]:
        return amount, "=="

    def test_or_more(self, amount: Term) -> tuple[Term, str]:
        return amount, ">="
