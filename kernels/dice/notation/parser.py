"""Turns dice notation into terms, or says what is wrong with it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate

from lark import Lark, UnexpectedInput

from blastodds.kernels import limits
from blastodds.kernels.cache_dir import cache_folder
from blastodds.kernels.dice.notation import chat, comments, decks, differences, faces, refusals, scripts, terms
from blastodds.kernels.dice.notation.builder import Builder
from blastodds.kernels.dice.notation.odds import Roller
from blastodds.kernels.dice.notation.terms import Dice, Face, Operation, Term, edited, is_operation, walk
from blastodds.kernels.errors import RuleError, shown

# The lexer tries only the terminals that can come next. That is how "dex" is a name, and the x of "d6 x 2" is not.
# A suffix's number is a `face` and not an `amount`, so that "df" after it deducts failures and is no Fudge die.
_GRAMMAR = r"""
?script: either | (part ";")+ either
?part: either | NAME "≔" either -> named
?either: both | either OR both -> logic
?both: negated | both AND negated -> logic
?negated: check | NOT negated -> logic
?check: sum | sum SIGN sum -> operation | sum _OR_MORE -> on_a_d6
?sum: product | sum ADD product -> operation
?product: signed | product TIMES signed -> operation
?signed: atom | ADD signed -> unary
?atom: value | dice | group | NAME "(" script ("," script)* ")" -> function
     | _DEAL script "," CARDS suffix* -> deal
?value: amount | NAME -> name
?amount: INT -> number | "(" script ")"
dice: [value] die suffix*
die: _D INT -> plain | _D "(" script ")" -> sized | _D "{" run ("," run)* "}" -> custom | SPECIAL -> special
   | _D FACES -> listed
run: sum [_TO sum]
group: "{" members "}" suffix* -> braced
     | "(" script "," [members] ")" suffix* -> bracketed
     | "(" script ")" group_suffix suffix* -> bracketed_alone
members: script | script "," [members]
?suffix: group_suffix | CLAMP face -> keep | EXPLODE -> tested | TESTS face -> tested | TESTS face _AND_UP -> or_more
       | TESTS SIGN compared -> compared_with
group_suffix: KEEP [face] -> keep
?face: INT -> number | "(" script ")"
?compared: face | NAME -> name | ADD digits -> unary
digits: INT -> number

_DEAL.4: /deal\s*\((?=[^⟨⟦]*,\s*[⟨⟦])/i
FACES: /⟨[^⟩]*⟩(BY_SYMBOL)*|⟦[^⟧]*⟧/
CARDS: /⟨[^⟩]*⟩\s*\)(BY_SYMBOL)*|⟦[^⟧]*⟧\s*\)/
AND.4: /and\b/i
OR.4: /or\b/i
NOT.4: /not\b/i
_D.3: /d(?=\s*[0-9({⟨⟦])/i
SPECIAL.3: /d\s*%|(?<=[0-9)])df|df(?!\w)|df(?=(k[hl]?|d[hl]|xo)(?![a-z_])|(r[or]|cs|min|max)[0-9<>=(])/i
KEEP.2: /(?a:k[hl]?|d[hl])WORD_END/i
CLAMP.2: /(?a:min|max)(?![a-z])/i
TESTS.3: /(?a:ro|rr|cs|df)(?![a-z])|!!?(?=[<>≤≥≠0-9(]|=[<>])|xo(?=[<>=≤≥≠0-9(])|x(?=[<>=]+[0-9]+(k|d[hl]))/i
EXPLODE.2: /!!?(?!=)|xoWORD_END|x(?=k|d[hl])/i
TIMES.2: /\*|\/\/?|%(?!\s*[-+{])|x(?=[\s0-9(]|d[0-9%({])/i
_AND_UP.3: /\+(?=\s*([),;}*<>=≤≥]|(and|or)\b|$))|((?<=cs[0-9])|(?<=cs[0-9]{2}))\+(?=\s*\+|\s+-|df[0-9<>=])/i
_OR_MORE.2: /\+(?=\s*([),;}]|(and|or)\b|$))/
_TO: ".." | "…"
SIGN: /[<>]=|=[<>=]|!=|<>|[<>=≤≥≠]/
ADD: /[-+]/
NAME: /[^\W\d]\w*/
INT: /[0-9]+/
%ignore /\s+/
""".replace("WORD_END", "(?=k|d[hlf]|cs|xo|r[or]|m(in|ax)|[^a-z]|$)").replace("BY_SYMBOL", faces.BY_SYMBOL)


def read(typed: str) -> tuple[Term, tuple[str, ...]]:
    """The roll, and any remarks on how it was read."""
    if len(typed) > limits.NOTATION_LENGTH:
        raise RuleError(f"it is {len(typed):,} characters long, and the limit is {limits.NOTATION_LENGTH:,}.")
    dealt_from = scripts.decks_named(typed := scripts.on_one_line(typed))
    typed, defined = scripts.written_out(typed)
    limits.at_most("its length with each named die written out", len(typed), 2 * limits.NOTATION_LENGTH)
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
    if _repeats_deep(term) > limits.REPEATS:
        raise RuleError(f"its repeats are nested more than {limits.REPEATS} deep.")
    scripts.check(term)
    term = _with_names(term, defined, dealt_from)
    return term, (*remarks, *decks.remarks(term), *scripts.remarks(term))


def _repeats_deep(term: Term) -> int:
    inside = max(map(_repeats_deep, terms.parts_of(term)), default=0)
    return inside + is_operation(term, "repeat")


def _with_names(term: Term, defined: dict[str, str], dealt_from: list[str]) -> Term:
    """The dice and decks that were defined by name, each with that name. Two decks may hold the same cards."""
    names = {_sides(_parsed(chat.cleaned(f"d{listed}"))[0]): name for name, listed in defined.items()}
    deck = iter(dealt_from)

    def named(part: Term) -> Term:
        if not isinstance(part, Dice) or part.kind not in ("custom", "cards"):
            return part
        return replace(part, name=next(deck, "") if part.kind == "cards" else names.get(_sides(part), ""))

    return edited(term, named) if names else term


def _sides(dice: Term) -> object:
    assert isinstance(dice, Dice)
    return dice.runs, dice.faces or (Face(),) * len(dice.runs)


def _number(text: str) -> Term:
    if re.fullmatch(r" ?-?[0-9]{1,9}", text):  # as most are, and a deck may list many
        return int(text)
    try:
        return _term(text)
    except UnexpectedInput:
        raise RuleError(
            f"{shown(text.strip())} is not a face. Write a whole number, a run such as 1..6, or words for symbols."
        ) from None


def _parsed(roll: chat.Cleaned) -> tuple[Term, tuple[str, ...]]:
    if advice := refusals.of_another_language(roll) or comments.changes_the_roll(roll) or refusals.misleading(roll):
        raise RuleError(advice)
    try:
        term = _term(roll.text)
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
    scripts.check_last_part(roll.text, term)
    return term, differences.remarks(roll, term, _is_certain)


def _reads(text: str) -> bool:
    with suppress(RuleError, UnexpectedInput):
        return _term(chat.cleaned(text).text) is not None
    return False


def _is_certain(text: str) -> bool:
    with suppress(RuleError, UnexpectedInput):
        return not terms.names_in(term := _term(text)) and len(Roller({}).odds(term).weights) == 1
    return False


def _rounding(roll: chat.Cleaned, term: Term) -> str:
    if len(slashes := list(re.finditer(r"(?<!/)/(?!/)", roll.text))) > 1:
        return "Put floor( ) round each division to round it down, or ceil( ) to round it up."
    if is_operation(term, "/"):
        start = len(roll.text) - len(roll.text.lstrip())
        division = roll.typed[start : len(roll.text.rstrip())]
        return f"Write floor({division}) to round down, or ceil({division}) to round up."
    down = roll.mended(*slashes[0].span(), "//")
    return f"Write {down} to round down, or put ceil( ) round the division to round up."


def _term(text: str) -> Term:
    return _parser().parse(text)  # type: ignore[return-value]


@cache
def _parser() -> Lark:
    """Building its tables takes longer than most answers do, so lark keeps them on disk, and mends a damaged copy."""
    folder = cache_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(_GRAMMAR, start="script", parser="lalr", transformer=Builder(_number), cache=str(folder / "notation"))
