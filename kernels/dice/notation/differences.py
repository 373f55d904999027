"""Where a popular dice roller would read a roll otherwise: a remark, or a refusal if its reading is the likely one."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from blastodds.kernels.dice.notation.chat import ChatRoller, Cleaned
from blastodds.kernels.dice.notation.refusals import DIE, SIGN, SUFFIX
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, KEEPS, REROLLS, Dice, Group, Term, is_operation, walk
from blastodds.kernels.errors import RuleError

IsCertain = Callable[[str], bool]  # whether a roll has only one total

_POOL = re.compile(rf"(?<![a-wyz_])(?P<count>\d*|\(\w+\))(?P<die>{DIE})(?P<suffixes>{SUFFIX}*)", re.IGNORECASE)
_COMPARED = re.compile(rf"(?:\s*([-+])\s*(\d+))?(\s*)({SIGN})\s*(-?\d+)(?![\dd])", re.IGNORECASE)
_ROLL20, _FOUNDRY, _AVRAE = ChatRoller.ROLL20, ChatRoller.FOUNDRY, ChatRoller.AVRAE
_ANY = _ROLL20 | _FOUNDRY | _AVRAE


class Difference(NamedTuple):
    """`theirs` spells the other reading. `ours` spells this one, if it is the unlikely one even with no command."""

    said: str
    rollers: ChatRoller
    theirs: str = ""
    ours: str = ""

    def __str__(self) -> str:
        return f"{self.said}: for that, write {self.theirs}." if self.theirs else f"{self.said}."


def remarks(roll: Cleaned, term: Term, is_certain: IsCertain) -> tuple[str, ...]:
    """One line that starts with the roll, or none."""
    found = [one for pool in _POOL.finditer(roll.text) for one in _of_pool(roll, pool, is_certain)]
    found += [*_of_text(roll), *_of_terms(term)]
    if re.search(r"[;⟨⟦]|\b(?:if|repeat)\s*\(", roll.text) and not roll.rollers:  # no other roller would read it
        found = [one for one in found if one.ours]
    for one in found:
        if one.ours:
            raise RuleError(f"the result is certain, because {one} For the certain result, write {one.ours}.")
        if one.rollers & roll.rollers:
            bare = " ".join(roll.text.split())
            raise RuleError(
                f"the dice roller that it was typed for may read it otherwise. Here, {one} "
                f"For the reading here, write {bare}."
            )
    said = dict.fromkeys(map(str, found))
    return (f"In {' '.join(roll.typed.split())}, {' Also, '.join(said)}",) if said else ()


def _of_text(roll: Cleaned) -> Iterator[Difference]:
    if strict := re.search(r"(?<![\s<=k])([<>])(?=-?\w)", roll.text):
        said = f"{strict[1]} leaves out the number itself. Roll20 includes it"
        yield Difference(said, _ROLL20, roll.mended(*strict.span(), f"{strict[1]}="))
    if re.search(r"\s//\s*[^\W\d]+\s*$", roll.text):
        yield Difference("// divides by the named number after it. For a comment, use #", _ANY)
    if roll.rollers and (signed := re.match(r"\s*([-+])d(\d+)(?!\d)", roll.text, re.IGNORECASE)):
        kept = roll.mended(signed.start(1), signed.end(), f"2d{signed[2]}k{'h' if signed[1] == '+' else 'l'}1")
        yield Difference("the first sign is arithmetic. Dice Maiden rolls twice, and keeps one", _ANY, kept)
    if roll.rollers and (times := re.match(r"\s*(\d+)\s*x\s*(\d*d.*?)\s*$", roll.text, re.IGNORECASE)):
        yield Difference("x multiplies. Some dice rollers repeat the roll", _ANY, f"repeat({times[1]}, {times[2]})")


def _of_pool(roll: Cleaned, pool: re.Match[str], is_certain: IsCertain) -> Iterator[Difference]:
    """The differences that hang on spelling and spacing."""
    suffixes, start, end = pool["suffixes"].lower(), pool.start("suffixes"), pool.end()
    count = int(pool["count"] or 1) if "(" not in pool["count"] else 1_000
    after = roll.text[end:]
    sides = int(pool["die"][1:]) if pool["die"][1:].isdecimal() else 100 if "%" in pool["die"] else 1

    def with_suffix(found: re.Match[str], spelling: str) -> str:
        return roll.mended(start + found.start(), start + found.end(), spelling)

    marks = re.search(r"cs([<>=]*)\d+", suffixes)
    if marks and "df" not in suffixes and not re.match(r"\+(?![\s\d]*\w)", after):
        said = "cs counts the dice that succeed, as in Foundry. Roll20 adds the dice, and only marks criticals"
        is_foundry = len(marks[1]) == 2  # Roll20 writes > for "or more"
        yield Difference(said, ChatRoller(0)) if is_foundry else Difference(said, _ROLL20, with_suffix(marks, ""))
    if re.search(r"k$", suffixes) and re.match(r"[<>]\d", after):
        yield Difference("the highest die is kept, and then compared. Avrae adds up every die that passes", _ANY)
    elif kept := re.search(r"k(\d+)", suffixes):
        said = "k keeps that many of the highest dice. In Avrae it keeps the dice that show that number"
        yield Difference(said, _AVRAE, with_suffix(kept, f"cs{kept[1]} * {kept[1]}") if _AVRAE in roll.rollers else "")
    if "cs" not in suffixes and not suffixes.endswith("k"):
        yield from _of_comparison(roll, pool, count, sides, is_certain)
    if re.match(r"!=", after) or (suffixes.endswith("!") and after.startswith("=")):
        yield Difference('the sign != means "is not". Roll20 reads it as exploding on that face', _ROLL20)
    if re.match(r"x\d+[<>=]", after, re.IGNORECASE):
        yield Difference("x multiplies. In Foundry it explodes the dice, at most that many times", _FOUNDRY)
    elif (times := re.match(r"x(\d+)", after, re.IGNORECASE)) and int(times[1]) <= sides:
        yield Difference("x multiplies. In Foundry it explodes the dice", _FOUNDRY, roll.mended(end, end + 1, "!"))
    if count > 1 and (dropped := re.match(r"\s*-\s*([lh])\b", after, re.IGNORECASE)):
        which = "lowest" if dropped[1].lower() == "l" else "highest"
        dropping = roll.mended(end, end + dropped.end(), f"d{which[0]}1")
        yield Difference(f"{dropped[1]} is a named number. Some dice rollers drop the {which} die", _ANY, dropping)
    if adding := re.search(rf"(?<!!)!({SIGN}?\d+)?(?=k|d[hl])", suffixes):
        said = "an extra die adds to the die that earned it. In Roll20 it is a die of its own"
        yield Difference(said, _ROLL20, with_suffix(adding, "x" + re.sub(r"^(?=\d)", "=", adding[1] or "")))
    if "%" in pool["die"]:
        tens = roll.mended(*pool.span("die"), "d{0,10,20,30,40,50,60,70,80,90}") if _AVRAE in roll.rollers else ""
        yield Difference("d% runs from 1 to 100. In Avrae it is the tens die alone, from 0 to 90", _AVRAE, tens)
    if sides in (66, 666):
        said = "the D6s are read as digits. Most dice rollers roll one die with that many sides"
        yield Difference(said, _ANY, roll.mended(*pool.span("die"), f"d{{1..{sides}}}"))


def _of_comparison(
    roll: Cleaned, pool: re.Match[str], count: int, sides: int, is_certain: IsCertain
) -> Iterator[Difference]:
    """A number that one die could show, after several dice, may be meant for each of them."""
    if not (compared := _COMPARED.match(roll.text, pool.end())):
        return
    sign, number = compared[4], int(compared[5]) - int(f"{compared[1] or ''}{compared[2] or 0}")
    check, total = roll.text[pool.start() : compared.end()], roll.text[pool.start() : compared.start(3)]
    is_strict = sign in "<>" and not compared[3]
    ours = roll.mended(pool.start(), compared.end(), f"({total}) {sign} {compared[5]}")
    before, after = roll.text[: pool.start()], roll.text[compared.end() :]
    is_whole = not (re.search(r"[-+*/]\s*$", before) or re.match(r"\s*[-+*/]", after))
    if count > 1 and number <= sides and not re.search(r"k[hl]?1?$", pool["suffixes"], re.IGNORECASE):
        is_bonus = compared[1] and (compared[3] or int(compared[5]) > sides)  # which may well make a check certain
        # Rollers that count dice disagree about a bare <, so there is no one other reading, and it is remarked on.
        certain = is_whole and number > 0 and not is_bonus and sign != "<" and is_certain(check)
        if certain or roll.rollers or (not compared[1] and (not compared[3] or number <= count)):
            sign += "=" * (is_strict and _ROLL20 in roll.rollers)
            counted = roll.mended(pool.end(), compared.end(), f"cs{sign}{number}")
            said = "the total is compared. Some dice rollers count the dice that pass"
            yield Difference(said, _ROLL20 | _FOUNDRY, counted, ours if certain else "")
    elif is_strict and is_whole and is_certain(check) and not is_certain(f"{total} {sign}= {compared[5]}"):
        said = f"{sign} leaves out the number itself. Roll20 includes it"
        yield Difference(said, _ROLL20, roll.mended(*compared.span(4), f"{sign}="), ours)


def _of_terms(term: Term) -> Iterator[Difference]:
    for part in walk(term):
        if is_operation(part, "%") and _can_be_negative(part):
            said = "a remainder has the sign of the divisor, as in Avrae. In Roll20 it has the sign of the total"
            yield Difference(said, _ROLL20 | _FOUNDRY)
        if isinstance(part, Group) and part.of_dice and len(part.members) > 1:
            said = "single dice are kept or counted, as in Roll20. Foundry takes their sum as one result"
            yield Difference(said, _FOUNDRY)
        if not isinstance(part, Dice | Group):
            continue
        verbs = [suffix.verb for suffix in part.suffixes]
        keeps = [verb for verb in verbs if verb in KEEPS]
        if len(keeps) > 1 and sorted(keeps) != ["dh", "dl"]:
            said = "each keep or drop acts on the dice that are left. Some dice rollers apply each to the whole roll"
            yield Difference(said, _ANY)
        if isinstance(part, Group):
            continue
        if part.has(*EXPLOSIONS) and part.has(*REROLLS, "min", "max"):
            said = "extra dice are rerolled or limited as the first ones are. In Foundry and Avrae they are not"
            yield Difference(said, _FOUNDRY | _AVRAE)
        if part.keeps_first:
            said = "only the dice that are kept can explode, as in Foundry. Some dice rollers explode them all first"
            yield Difference(said, _ROLL20)
        if verbs.count("ro") + verbs.count("rr") > 1:
            said = "the rerolls are one rule for all those faces, as in Roll20. Foundry applies them in turn"
            yield Difference(said, _FOUNDRY | _AVRAE)


def _can_be_negative(term: Term) -> bool:
    return any((isinstance(part, int) and part < 0) or is_operation(part, "-", "negative") for part in walk(term))
