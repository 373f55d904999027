"""Says why a roll is refused. A form from another dice roller is named, with the same roll in our spelling if any."""

import re
from collections.abc import Callable
from functools import partial

from blastodds.kernels.dice.notation.chat import Cleaned
from blastodds.kernels.errors import shown
from blastodds.kernels.inputs.values import UNITS

SIGN = r"(?:[<>]=|=[<>=]|<>|[<>=≤≥≠])"
DIE = r"d(?:\d+|%|f|\{[^{}]*\}|\([^()]*\))"
# The group is atomic, or a long run of ! could be split in too many ways to try.
SUFFIX = (
    rf"(?>(?:k[hl]?|d[hl]|min|max)\d*|(?:r[or]|cs|df|xo|!!?(?!=\d))(?:{SIGN}-?\d+|\d+)?|x(?:{SIGN}\d+)?(?=k|d[hl]))"
)
LIMIT = r"(min|max)(?:imum)?\.?(?: of)?\s*(\d+)"
_TEST = rf"(?:{SIGN}-?\d+|\d+)"
_END = r"(?=k|d[\dhl]|c[sf]|m(?:in|ax)|(?:r[or]|s[ad]?)(?![a-z])|[^a-z]|$)"  # of a suffix, which another may follow
_UNIT = "|".join(UNITS.values())
_NO_SPELLING = "It cannot be written as notation, so write it as a rule."

Spelling = str | Callable[[re.Match[str]], str]


class Form:
    """In `advice`, {it} is the part that matched. {0} and {1} are the whole roll, with a spelling in its place."""

    def __init__(self, pattern: str, advice: str, *spellings: Spelling) -> None:
        self.pattern, self.advice, self.spellings = pattern, advice, spellings

    def advice_on(self, found: re.Match[str], roll: Cleaned) -> str:
        spelt = (found.expand(one) if isinstance(one, str) else one(found) for one in self.spellings)
        rolls = [roll.mended(*found.span(), spelling) for spelling in spelt]
        return self.advice.format(*rolls, it=shown(roll.typed[found.start() : found.end()].strip()))


def limited(found: re.Match[str]) -> str:
    """A roll and then a LIMIT on its total. To have a minimum is to take the higher of the two."""
    return f"{'max' if found[2].lower() == 'min' else 'min'}({found[1]}, {found[3]})"


def _chain(found: re.Match[str]) -> str:
    return " * ".join(f"({need}+)" for need in re.findall(r"(\w+)\+", found[0]))


def _rerolling(verb: str, found: re.Match[str]) -> str:
    return re.sub(r"r(?=-)", "r=", found[0].lower()).replace("r", verb)


def _penetrating(found: re.Match[str]) -> str:
    """Taking 1 from every extra die is taking 1 from every die, and giving it back to the first."""
    return f"({found[1]}d{{0..{int(found[2]) - 1}}}! + {found[1] or 1})"


def _inclusive(test: str) -> str:
    """Roll20's > and < include the number."""
    return re.sub(r"([<>])(?![=>])", r"\1=", test)


def _in_dice_maiden(found: re.Match[str]) -> str:
    """Its modifiers stand apart from the dice, in any order, and each takes in the faces beyond its number."""
    given = {verb.lower(): number for verb, number in re.findall(r"([a-z]+)(\d*)", found[0], re.IGNORECASE)}
    spellings = {"r": "ro<=", "ir": "rr<=", "e": "xo>=", "ie": "x>=" if given.keys() & {"d", "k", "kl"} else "!>="}
    spellings |= {"d": "dl", "k": "kh", "kl": "kl", "t": "cs>=", "f": "df<="}
    return "".join(
        ours + given[verb] if given[verb] else ours.rstrip("<>=") for verb, ours in spellings.items() if verb in given
    )


def _keeping(found: re.Match[str]) -> str:
    return f"{found['dice']}k{'l' if found['end'].lower() in ('lowest', 'least', 'min') else 'h'}{found['count'] or 1}"


def _counting(found: re.Match[str]) -> str:
    runs = [[int(end) for end in run.split("..")] for run in found[1].split(",")]
    counts = (sum(run[0] <= face <= run[-1] for run in runs) for face in range(1, int(found[3]) + 1))
    return f"{found[2]}d{{{','.join(map(str, counts))}}}"


def _in_troll(found: re.Match[str]) -> str:
    """Its sign comes before the dice, so it faces the other way."""
    return f"{found[3]}cs{found[2].translate(str.maketrans('<>', '><'))}{found[1]}"


def _as_name(found: re.Match[str]) -> str:
    words = re.findall(r"[^\W\d]\w*", found[0].split("|")[0] if found[0].startswith("?") else found[0])
    return f"({'_'.join(words) or 'bonus'})"


_PLAIN = r"\d*d\d+"
_LANGUAGES = (
    Form(r'^\s*output\s+(.*?)(?:\s+named\s+".*")?\s*$', "it is a line of AnyDice. Write {0}.", r"\1"),
    Form(
        rf"\[(?P<end>highest|lowest) (?P<count>\d+) of (?P<dice>{_PLAIN})\]", "{it} is AnyDice's. Write {0}.", _keeping
    ),
    Form(
        r"\[(highest|lowest) of ([^\[\]]+) and ([^\[\]]+)\]",
        "{it} is AnyDice's. Write {0}.",
        lambda found: f"{'max' if found[1].lower() == 'highest' else 'min'}({found[2]}, {found[3]})",
    ),
    Form(r"(?:(\d+)d)?\[explode 1?(d\d+)\]", "{it} is AnyDice's. With no limit on explosions, write {0}.", r"\1\2!"),
    Form(r"\[absolute ([^\[\]]+)\]", "{it} is AnyDice's. Write {0}.", r"abs(\1)"),
    Form(r"\[count \{?(\d+(?:(?:, ?|\.\.)\d+)*)\}? in (\d*)d(\d{1,2})\]", "{it} is AnyDice's. Write {0}.", _counting),
    Form(rf"(?<![\w.])1 ?@ ?({_PLAIN})", "{it} is AnyDice's highest die. Write {0}.", r"\1kh1"),
    Form(rf"[\d}}] ?@ ?{_PLAIN}", "AnyDice's @ picks dice by rank. Keep and drop them with kh, kl, dh and dl."),
    Form(
        rf"\b(?:sum\s+)?(?P<end>largest|least|max|min)\s+(?:(?P<count>\d+)\s+)?(?P<dice>{_PLAIN})(?!\w)",
        "{it} is Troll's way to keep dice. Write {0}.",
        _keeping,
    ),
    Form(rf"\bcount\s+(\d+)\s*([<>]=?|=)\s*({_PLAIN})", "{it} is Troll's way to count dice. Write {0}.", _in_troll),
    Form(rf"\bsum\s+({_PLAIN})|\bsum ?\(({_PLAIN})\)", "dice are added up anyway. Write {0}.", r"\1\2"),
    Form(r"\bsum\s+(\d+)\s*#\s*(.+)", "{it} is Troll's way to repeat a roll. Write {0}.", r"repeat(\1, \2)"),
    Form(r"\bif\s+([^;]+?)\s+then\s+([^;]+?)\s+else\s+([^;]+)", '"if" takes brackets. Write {0}.', r"if(\1, \2, \3)"),
    Form(
        r"^\s*\w+\s*=[^=;(){}]+,[^;]*$",
        'the parts of a roll are divided by ";". Write {0}.',
        lambda found: re.sub(r",(?![^(){}]*[)}])", ";", found[0]),
    ),
    Form(r":=", "{it} is Troll's way to name a roll. Write {0}.", "="),
    Form(r"(?<!\w)(\d+)z(\d+)\b", "{it} is Troll's dice from zero. Write {0}.", r"\1d{0..\2}"),
)

# The grammar would take these, but not as they were meant.
_MISLEADING = (
    Form(
        r"(?<=[{⟨⟦,])(\s*\d+)-(\d+\s*)(?=(?:[,:&][^(){}]*)?[}⟩⟧](?![kc]))",
        "{it} could be a run of faces or a subtraction. For the run, write {0}.",
        r"\1..\2",
    ),
    Form(
        r"(?<=[{⟨⟦,])(\s*[-+]?\d+)\s*x\s*(\d+\s*)(?=(?:,[^(){}]*)?[}⟩⟧])",
        "{it} could be several faces or a product. For that many of the first number, write {0}.",
        r"\1: \2",
    ),
    Form(
        r"^\s*(\d+)\s*-\s*(\d+)(?=[-+\d\s]*$)",
        "{it} could be a range or a subtraction. For one die with those faces, write {0}. To subtract, write {1}.",
        lambda found: "d{{{}..{}}}".format(*sorted(map(int, found.groups()))),
        r"(\1) - \2",
    ),
    Form(
        r"\s+!\s*(?=[^\W\d]{3}|[^\W\d]+\s)",
        '"!" starts a comment in Dice Maiden. For that, write {0}. To explode the dice, write {1}.',
        " # ",
        "! # ",
    ),
    Form(
        rf"(?<![\w)])(\d+)d\(([^()]*{DIE}[^()]*)\)",
        "{it} has rolled sides, which dice cannot have. To add up that many goes, as AnyDice does, write {0}.",
        r"repeat(\1, \2)",
    ),
    Form(
        rf"(?<!\w)(?!df)(\d*{DIE}{SUFFIX}*)x(?=\s+[-+])",
        'a bare "x" could mean two things. To explode the dice, write {0}. To multiply them, use *.',
        r"\1!",
    ),
    Form(
        r"(?<![^\s(])(?<![-+*/] )"
        r"(?:(?:[2-6]\+)+[2-6]|(?:\d+\+(?:\s*[,/*&]\s*|\s+(?:then|and)\s+|\s+))+\d+|(?:(?!\d*d[\d%f])\w+\+\s+)+\w+)"
        r"\+(?=\s*(?:\)|$))",
        "{it} is several rolls. For the chance that all of them pass, write {0}.",
        _chain,
    ),
    Form(
        r"^\s*(\d+)\+\s+([-+])\s*(\d+)\s*$",
        "{it} could mean two things. To modify the die, write {0}.",
        r"d6 \2 \3 >= \1",
    ),
    Form(
        r"(?<=d)([\d%]+!*)!=(?![<>])(-?\w+)",
        '"!=" could mean two things. To explode on that face, write {0}. For "is not", write {1}.',
        r"\1!\2",
        r"\1 != \2",
    ),
    Form(
        rf"(?:^|(?<=[-+*(,\s]))(?<!d\s)(\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})({SIGN})",
        "a sign straight after braces counts successes in Roll20. For that, write {0}. For the total, write {1}.",
        lambda found: f"{found[1]}cs{_inclusive(found[2])}",
        r"\1 \2 ",
    ),
    Form(r"\(\d+,\d+\)(?!\s*[kdc])", "{it} could be a decimal, and only whole numbers are allowed. To add, use +."),
    Form(r"(?<![\w.])(\d*d)00(?!\d)", "{it} has no sides. For percentile dice, write {0}.", r"\g<1>100"),
)

_FOREIGN = (
    Form(
        r"(?<=\d)\s+d([1-3])\s*$",
        "{it} could mean two things. To drop the lowest, as Dice Maiden does, write {0}. To add a die, write {1}.",
        r"dl\1",
        r" + d\1",
    ),
    Form(
        r"(?<=\d)(?:\s+(?:i?e\d*|(?:i?r|kl?|[tf])\d+|d[1-3])(?![\w<>=]))+",
        "{it} is how Dice Maiden writes suffixes. Write {0}.",
        _in_dice_maiden,
    ),
    Form(
        rf"^(\s*)(\d+)\s+(\d+{DIE}.*?)\s*$",
        "{it} is several rolls in Dice Maiden. For one, write {0}. For their sum, write {1}.",
        r"\3",
        r"repeat(\2, \3)",
    ),
    Form(
        rf"(?<![\w)}}])(\d+)\s*\(([^()]*{DIE}[^()]*)\)",
        "{it} could mean three things. To add up that many goes, write {0}. To multiply one, write {1}. "
        "If the number is only its average, write {2}.",
        r"repeat(\1, \2)",
        r"\1 * (\2)",
        r"(\2)",
    ),
    Form(
        rf"^(.+?)\s*\((?:to a )?{LIMIT}\)\s*$",
        "a limit in brackets is not notation. If it is on the total, write {0}.",
        limited,
    ),
    Form(
        r"\b(?:draw|pull|flip)(?=\s*\(\w+,\s*\{).*",
        "cards are dealt with deal. Write {0}.",
        lambda found: f"deal{found[0][4:]}",
    ),
    Form(
        r"(?<=[\d)])\s*\((\d*\s?[^\W\d]{2}[^\d()]*)\)",
        "{it} has no sign before it. If it is a label, write {0}. Otherwise put + or * before it.",
        r" [\1]",
    ),
    Form(r"(?<=[\d)])\s*\(([-+])\s*(\d+)\)", "{it} has no sign before it. Write {0}.", r" \1 \2"),
    Form(r"^\s*[!/](?:rrr?|multiroll|iterroll)\b", "{it} repeats a roll. Ask for the odds of one roll."),
    Form(r"^\s*[!/][a-z]+", "{it} is a chat command that is not known. Write only the roll."),
    Form(r"&\{[^{}]*\}", "{it} tells Roll20 where to show the roll. Leave it out: {0}.", ""),
    Form(r"\?\{[^{}]*\}", "{it} is a Roll20 query. Use a named number, and set it: {0}.", _as_name),
    Form(r"@\{[^{}]*\}|@[\w.]+", "{it} is from a character sheet. Use a named number, and set it: {0}.", _as_name),
    Form(r"%\{[^{}]*\}", "{it} is a Roll20 ability. Write the roll that it stands for."),
    Form(rf"(?<=\d)t{_END}", "{it} rolls on a Roll20 table. List its values in braces, as the faces of a die."),
    Form(r"\b(deal\(\w+,\s*)([^(){}]+)\)", "a deck is listed in braces. Write {0}.", r"\1{\2})"),
    Form(r"[^\w\s!-~≤≥≠…≔⟨⟩⟦⟧]+(?=[^{]*\})", "{it} cannot be a symbol. Write each symbol as a word."),
    Form(
        r"(?<=⟩)\s*r(?:eroll)?\s*\(?\s*(?!o\b|r\b)([^\W\d]\w+)\s*\)?",
        "{it} is not a suffix. To reroll a symbol once, write ro and then the symbol in brackets, as in ro(blank).",
    ),
    Form(r"math\.", "{it} is not needed before a function. Write {0}.", ""),
    Form(r"\*\*|\^", "{it} raises to a power. " + _NO_SPELLING),
    Form(r"(?<=d)f\.1", "{it} is a Fudge die with four blank faces. Write {0}.", "{-1,0,0,0,0,1}"),
    Form(r"(?<=df)\.2", "{it} marks the usual Fudge die. Write {0}.", ""),
    Form(r"(?<=\d)dc(?:c[01])?(?![a-z])", "{it} is Foundry's coin. Write {0}.", "d{0,1}"),
    Form(
        r"\d*\.\d+|(?<![\w{,])\d+,\d+(?!\w)",
        "{it} is a decimal, and only whole numbers are allowed. Multiply first, and then divide with //.",
    ),
    Form(
        r"(?<![\w)])(\d*)d(\d+)!!?p(?![\w<>=])",
        "{it} has penetrating dice, which take 1 from each extra die. The same roll is {0}.",
        _penetrating,
    ),
    Form(r"!!?p", "{it} makes penetrating dice, which take 1 from each extra die. " + _NO_SPELLING),
    Form(rf"!o{_END}", "{it} explodes once. Write {0}.", "xo"),
    Form(
        rf"(?<=[\d%f}})])({SIGN}-?\d+)f({_TEST})",
        "{it} is Roll20's count of successes less failures, where > and < include the number. Write {0}.",
        lambda found: _inclusive(f"cs{found[1]}df{found[2]}"),
    ),
    Form(
        rf"(?<=[\d%f])({SIGN}-?\d+)((?:{SUFFIX})+){_END}",
        "{it} is Roll20's count of the dice that pass, where > and < include the number. Write {0}.",
        lambda found: _inclusive(f"{found[2]}cs{found[1]}"),
    ),
    Form(r"k[<>]\d+", "{it} is Avrae's way to keep dice by their faces. " + _NO_SPELLING),
    Form(r"(?:r[ora]|e)[hl]\d+", "{it} is Avrae's way to roll the highest or lowest dice again. " + _NO_SPELLING),
    Form(rf"ra{_TEST}", "{it} is Avrae's reroll and add, for one die at most. To explode every such die once, use xo."),
    Form(
        rf"(?<!r)(?:r(?:{_TEST}|(?<=fr)-1))+",
        "dice rollers disagree about {it}. To reroll once, write {0}. To reroll for as long as it applies, write {1}.",
        partial(_rerolling, "ro"),
        partial(_rerolling, "rr"),
    ),
    Form(r"(r[or]|cs|df)-(\d+)", "{it} needs a sign before a negative face: {0}.", r"\1=-\2"),
    Form(
        rf"(?<=\d)r{_END}",
        "dice rollers disagree about {it}. To reroll a 1 once, write {0}. To reroll until it is gone, write {1}.",
        "ro1",
        "rr1",
    ),
    Form(rf"(?<=\d)(r[or]){_END}(?![\d(<>=])", "{it} needs the faces to reroll. For a 1, write {0}.", r"\g<1>1"),
    Form(rf"(?:r[or]?|cs|df){_END}(?![\d(<>=])", "{it} needs the faces that it applies to, such as a number."),
    Form(
        rf"[ex](?:(\d+)|({SIGN}\d+))(?=k|[dp][hl])",
        "{it} explodes dice into dice of their own, before some are kept. Write {0}.",
        lambda found: f"x{found[2] or '=' + found[1]}",
    ),
    Form(rf"e(?={_TEST}|{_END})", "{it} is Avrae's way to explode dice. Write {0}.", "!"),
    Form(r"x=(?=\d)|x(?=[<>≤≥]|cs|\s*(?:[-+),}]|$))", "{it} is Foundry's way to explode dice. Write {0}.", "!"),
    Form(r"mi(?=\d)", "{it} is Avrae's minimum. Write {0}.", "min"),
    Form(r"ma(?=\d)", "{it} is Avrae's maximum. Write {0}.", "max"),
    Form(r"p([hl])(?=\d)", "{it} is Avrae's way to drop dice. Write {0}.", r"d\1"),
    Form(rf"p{_TEST}", "{it} is Avrae's way to drop dice by their faces. " + _NO_SPELLING),
    Form(r"b(?=\d)", "{it} keeps the best dice in some rollers. Write {0}.", "kh"),
    Form(rf"(?<![\w)])(\d+)d{_END}(?![\d%({{])", "{it} has no number of sides. For six, write {0}.", r"\1d6"),
    Form(
        rf"(?<=[\d%f!}})])d(?=\d|{_END})",
        'a second "d" drops the lowest dice in Roll20 and Foundry. For that, write {0}. For the highest, write {1}.',
        "dl",
        "dh",
    ),
    Form(
        rf"cs{_TEST}cf{_TEST}|cf{_TEST}cs{_TEST}",
        "{it} only marks criticals in Roll20, so leave it out: {0}. To take failures off successes, use cs and df.",
        "",
    ),
    Form(
        rf"cf({_TEST})",
        "{it} counts failures in Foundry: for that, write {0}. In Roll20 it only marks them: for that, write {1}.",
        r"cs\1",
        "",
    ),
    Form(rf"cf{_END}", "{it} only marks critical failures. Leave it out: {0}.", ""),
    Form(rf"f({_TEST})", "{it} is Roll20's way to take off failures. After cs, write df: {0}.", r"df\1"),
    Form(rf"sf(?:{_TEST})?", "{it} is Foundry's way to subtract the faces that fail. " + _NO_SPELLING),
    Form(
        rf"(?<![\w)])(\d*{DIE}{SUFFIX}*)ms(?:>=?|=)?(\d+)",
        "{it} is Foundry's margin of success. Write {0}.",
        r"(\1 - \2)",
    ),
    Form(rf"(?<![\w)])(\d*{DIE}{SUFFIX}*)ms<=?(\d+)", "{it} is Foundry's margin of success. Write {0}.", r"(\2 - \1)"),
    Form(rf"ms{_END}", "{it} is Foundry's margin of success. Subtract the target from the roll."),
    Form(
        rf"(?<![\w)])(\d*)d(\d*[02468])(even|odd){_END}",
        "{it} is Foundry's count of even or odd dice. Half the faces count, so write {0}.",
        r"\1d{0,1}",
    ),
    Form(rf"(?:even|odd){_END}", "{it} is Foundry's count of even or odd dice. List the faces as 0 or 1, in braces."),
    Form(rf"s[ad]?(?=k|d[hl]|cs|{_END})", "{it} only sorts the dice. Leave it out: {0}.", ""),
    Form(rf"mt\d*(?:{_TEST})?", "{it} is Roll20's count of matching dice. " + _NO_SPELLING),
    Form(rf"m{_END}\d*(?:{_TEST})?", "{it} only marks matching dice in Roll20. Leave it out: {0}.", ""),
    Form(rf"uo?{_END}", "{it} rerolls dice that repeat a face. " + _NO_SPELLING),
    Form(r"(?<=[\d)])\s*\(", "a sign is missing before a bracket. To multiply, write {0}.", " * ("),
    Form(r"(?<=\d)\s*%(?=\s*(?:[-+)]|$))", "a roll has no percentages. Leave the sign out: {0}.", ""),
    Form(r"\(\s*\)|\{\s*\}", "{it} is empty. Put a roll or a number in it."),
)


def of_another_language(roll: Cleaned) -> str:
    """Advice on a piece of AnyDice or Troll; or nothing. Square brackets are no label there."""
    return _first_found(_LANGUAGES, roll.typed, roll)


def misleading(roll: Cleaned) -> str:
    """Advice on a form that could be read, but not as it was meant; or nothing."""
    return _first_found(_MISLEADING, roll.text, roll)


def _first_found(forms: tuple[Form, ...], text: str, roll: Cleaned) -> str:
    for form in forms:
        if found := re.search(form.pattern, text, re.IGNORECASE):
            return form.advice_on(found, roll)
    return ""


def foreign(roll: Cleaned, position: int) -> str:
    """Advice on the form from elsewhere at which reading stopped; or nothing."""
    matches = [(form, found) for form in _FOREIGN for found in re.finditer(form.pattern, roll.text, re.IGNORECASE)]
    if starts_word(roll.text, position):  # Only a form that takes in the space before a word is about that word.
        there = [(form, found) for form, found in matches if found.start() < position < found.end()]
    else:
        there = [(form, found) for form, found in matches if found.start() <= position < found.end()]
        there += [(form, found) for form, found in matches if found.end() == position]
    return next((form.advice_on(found, roll) for form, found in there), "")


def starts_word(text: str, position: int) -> bool:
    """Whether a word of its own starts here, which is then no suffix."""
    return text[position - 1 : position].isspace() and bool(re.match(r"[^\W\d]+(?![\w<>={])", text[position:]))


def at_words(roll: Cleaned, position: int) -> bool:
    """Whether reading stopped at words, and not at a unit or at a form from elsewhere."""
    is_unit = re.fullmatch(_UNIT, roll.text[position:].strip(), re.IGNORECASE)
    is_word = starts_word(roll.text, position) or re.match(r",\s*[^\W\d]{3}", roll.text[position:])
    return bool(is_word and not is_unit and not foreign(roll, position))


def complaint(roll: Cleaned, position: int) -> str:
    """Why reading stopped at this place."""
    text, typed = roll.text, roll.typed
    done, rest, typed_rest = typed[:position].strip(), text[position:].strip(), typed[position:].strip()
    if not text.strip():
        return "there is no roll here. Write one such as 2d6 + 1."
    if any(text.count(opening) != text.count(closing) for opening, closing in ("()", "{}", "[]")):
        return "its brackets do not pair up."
    if advice := foreign(roll, position):
        return advice
    if rest in ("", "+"):
        return "it stops too soon: a number or dice must come last."
    if not text[:position].strip():
        return f"it cannot start with {shown(typed_rest[0])}. Start with dice, a number or a bracket."
    if need := re.fullmatch(r"([0-9]+)\+", rest):
        return (
            f"{shown(rest)} could mean two things. To compare the total, write {done} >= {need[1]}. "
            f"To count the dice that succeed, write {done}cs{rest}."
        )
    if re.fullmatch(_UNIT, rest, re.IGNORECASE):
        return f"a roll has no unit. Leave the {'unit' if rest.isalpha() else 'inch mark'} out: {done}"
    if re.match(SIGN + "|!=", rest):
        return f"{shown(typed_rest)} is out of place. Make one comparison between two totals, or put each in brackets."
    if rest[0] == ",":
        return "there are several rolls. Ask for one at a time, or add them with +."
    if rest[0] == ";":
        return 'a part before ";" is empty or stops too soon.'
    if re.match(rf"\d|{DIE}", rest, re.IGNORECASE):
        return f"a sign is missing between {shown(done)} and {shown(typed_rest)}."
    if re.match(rf"{SUFFIX}(?![a-z])", rest, re.IGNORECASE | re.ASCII):
        return f"{shown(typed_rest)} must come straight after dice, and before any sign."
    if word := re.match(r"[^\W\d]+", typed_rest):
        known = "kh, kl, dh, dl, ro, rr, !, !!, xo, min, max, cs and df"
        return f"{shown(word[0])} is not a suffix. The suffixes are {known}."
    return f"{shown(typed_rest[0])} cannot come after {shown(done)}."
