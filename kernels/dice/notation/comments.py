"""Labels, comments and words round a roll. Nothing that could change the roll is ever passed over as one."""

import re
from collections.abc import Callable

from blastodds.kernels.dice.notation.chat import Aside, Cleaned
from blastodds.kernels.dice.notation.refusals import LIMIT, Spelling, limited
from blastodds.kernels.errors import shown

Reads = Callable[[str], bool]  # whether a text is notation

_DICE = r"(?<![^\W\dx])[dw](?:\d|[%{(]|(?<=\dd)f)"
# Dice, a bare number, arithmetic, or a number to beat.
_NOTATION = re.compile(
    rf"{_DICE}|^\W*\d+\W*$|(?<!\w)[-+*/x]\s*\d|^\s*[+*]|\s\+\s|[<>=≤≥]\s*\d|\d\+(?!\w)|\b(?:vs|versus|against)\W+\d"
    r"|\b(?:plus|minus|times|add\w*|subtract\w*|(?:multipl|divid)\w+ by|m(?:in|ax)(?:imum)?(?: of)?)\s+\d"
    r"|\b(?:doubled?|tripled?|halved?|twice)\s*$|^\s*(?:k[hl]?|d[hl]|r[or]?|cs|e|t)\d+\s*$|^\s*!+\s*$",
    re.IGNORECASE,
)
_SUFFIX_WORDS = (
    r"keep\w*|drop\w*|re-?roll\w*|explod\w*|(?:dis)?adv(?:antage)?|dis|highest|lowest|(?:best|worst)(?= of| \d)"
)
_HAS_SUFFIX = re.compile(r"[\d%})](?:[k!x]|d[hl]|r[or])|\b(?:min|max)\(", re.IGNORECASE)
_RULE_WORDS = re.compile(
    rf"\b(?:{_SUFFIX_WORDS}|best|worst|higher|lower|high|low|top|discard\w*|ignor\w+|remov\w+|count\w*|success\w*|each"
    r"|per|plus|minus|less|more|add\w*|subtract\w*|times|multipl\w+|divid\w+|half|halv\w+|doubl\w+|tripl\w+|twice|again"
    r"|max(?:im\w+)?|min(?:im\w+)?|round(?:ed|ing)|crit(?:ical)?s?|vs|versus|against|over|under|above|below|beats?|least"
    r"|most|if|unless|except|but|or|then|repeat\w*|aces?|acing|wild|open|penetrat\w+|compound\w*|botch\w*|boons?|banes?"
    r"|edge|rote|ones?|twos?|threes?|fours?|fives?|six(?:es)?|tens?|odd|even)\b"
    r"|^(?!(?:to|on|of|at|in|my|a|an|as|by|hp)\b)[a-z]{1,2}\b|[\d+*/<>=!≤≥]|(?<!\w)-\w",
    re.IGNORECASE,
)
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_COUNT = rf"(\d+(?![\dd+])|(?:{'|'.join(_NUMBERS)})\b)"
_TARGET = r"(?:(?:a|an|ac|dc|tn|target)\s+)?(\d+)"


def _keeping(found: re.Match[str]) -> str:
    verb, count = found[1][0].lower(), (found[2] or found[4] or "1").lower()
    is_low = found[3].lower() in ("low", "worst") if found[3] else verb == "d"
    return f"{verb}{'l' if is_low else 'h'}{_NUMBERS.get(count, count)}"


# What players say, with the notation for it.
_PHRASES: tuple[tuple[str, Spelling], ...] = (
    (r"\b1?d20\b(.*?)[\s,]+(?:with\s+)?adv(?:antage)?\b", r"2d20kh1\1"),
    (r"\b1?d20\b(.*?)[\s,]+(?:with\s+)?dis(?:adv(?:antage)?)?\b", r"2d20kl1\1"),
    (r"[\s,]+re-?roll(?:ing)?\s+(?:(\d+)'?s?|ones)(?:\s+once)?\b", lambda found: f"ro{found[1] or 1}"),
    (
        r"[\s,]+explod(?:e|es|ing)(?:\s+on)?(?:\s+(\d+)(\+?)s?)?",
        lambda found: f"!{'>=' * bool(found[2])}{found[1] or ''}",
    ),
    (
        rf"[\s,]+(keep|drop)(?:p?ing)?(?:\s+the)?(?:\s+{_COUNT})?(?:\s+(high|best|top|low|worst)(?:est|er)?\b)?"
        rf"(?:\s*{_COUNT})?",
        _keeping,
    ),
    (rf"[\s,]+(?:vs\.?|versus|against|dc|tn)\s*{_TARGET}(?:\+(?!\s*\w)| or more\b|(?=\s*$))", r" >= \1"),
    (rf"^(.+?)[\s,]+(?:to a |with a )?{LIMIT}\s*$", limited),
    (r"\s+plus\s+", " + "),
    (r"\s+minus\s+", " - "),
    (r"\s+times\s+", " * "),
)
_WORDS = re.compile(r"(?<=[\w%)}!])\s+([^\W\d]+(?:[ '-][^\W\d]+)*)(?=\s*(?:[-+*)<>=≤≥]|$))")


def changes_the_roll(roll: Cleaned) -> str:
    """Advice on the first label or comment that could be part of the roll; or nothing."""
    return next(filter(None, (_misplaced(roll, aside) or _holds_notation(roll, aside) for aside in roll.asides)), "")


def _misplaced(roll: Cleaned, aside: Aside) -> str:
    """Advice on a label that stands where a number should."""
    start, end, inside = aside
    before, after, is_short = roll.text[:start], roll.text[end:], re.fullmatch(r"\w\w?|\d+", inside)
    if roll.typed[start] not in "[［" or not (roll.text.strip() or _NOTATION.search(inside)):
        return ""
    bracketed = roll.mended(start, end, f"({re.sub(r'(?<=[a-zA-Z]) +(?=[a-zA-Z])', '_', inside)})")
    if re.search(r"(?<![^\W\d])d\s*$", before, re.IGNORECASE):
        return f"square brackets after d hold a list of faces. For sides, write {bracketed}."
    follows_sign = re.search(r"(?:^|[-+*/(,<>=≤≥])\s*$", before) and not re.match(r"\s*[\w({]", after)
    is_count = re.match(r"d[\d%(]", after, re.IGNORECASE) or re.search(r"\d(?:k[hl]?|d[hl])$", before)
    if follows_sign or (is_count and is_short):
        it = shown(roll.typed[start:end])
        return f"square brackets hold a label, and {it} stands where a number should. Write {bracketed}."
    return ""


def _holds_notation(roll: Cleaned, aside: Aside) -> str:
    start, end, inside = aside
    times, each = roll.text[:start].strip(), inside.strip()
    if roll.typed[start] == "#" and times.isalnum() and re.search(_DICE, each) and not re.search(_DICE, times):
        return f'"#" repeats a roll in some rollers. For one, write {each}. For the sum, write repeat({times}, {each}).'
    is_rule = re.search(rf"\b(?:{_SUFFIX_WORDS})\b", inside, re.IGNORECASE) and not _HAS_SUFFIX.search(roll.text)
    if not (is_rule or _NOTATION.search(inside)):
        return ""
    return (
        f"{shown(roll.typed[start:end].strip())} is marked as a label or a comment, but could change the roll. If it "
        f"does, write it as notation. If not, write {' '.join(roll.mended(start, end, ' ').split())}."
    )


def is_harmless(words: str) -> bool:
    """Whether words that are not marked as a comment can be taken for one."""
    return not _RULE_WORDS.search(re.sub(r"(?<=\w{3})!+$", "", words.strip()))


def respelt(roll: Cleaned, position: int, reads: Reads) -> str:
    """Advice on words that start at this place: the same roll in notation, if they are all understood."""
    done, words = roll.typed[:position].strip(), roll.typed[position:].strip()
    if is_harmless(words):
        return f"{shown(words)} is not notation. If it is only a comment, write {done} # {words}"
    text = roll.typed
    for pattern, spelling in _PHRASES:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    text = _WORDS.sub(lambda found: f" [{found[1]}]" if is_harmless(found[1]) else found[0], text).strip()
    if text != roll.typed and reads(text):
        return f"{shown(words)} is not notation. If you mean this, write {text}."
    return (
        f"{shown(words)} is not notation, and could change the roll. Write it with suffixes such as kh, ro, ! and cs, "
        "or with arithmetic. If it changes nothing, leave it out."
    )
