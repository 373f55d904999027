"""Small edits of a roll: another die, count, keep or modifier, or one more clause. Each kind has the smallest first."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from blastodds.analysis.questions.suggest.present import Candidate, Present
from blastodds.analysis.questions.suggest.rulebook import adding, called, plus, reaching, spelt_out, with_article
from blastodds.analysis.results.wording.meaning import capital
from blastodds.kernels.dice.notation import terms
from blastodds.kernels.dice.notation.terms import EXPLOSIONS, KEEPS, Dice, Operation, Script, Suffix, Term, joined, pool

Edit = tuple[Term, str, str]  # the new roll, its words, and the kind of change

_MOST_FACES = 1_728  # the ways that dice may fall, if a clause is to look at each die
_MOST_LIMITS = 8  # totals that are tried as a floor, a cap or a failure
_PLACES = "first", "second", "third", "fourth"
_UNDONE = dict.fromkeys(terms.REROLLS, "are no longer rerolled") | dict.fromkeys(EXPLOSIONS, "no longer explode")


def edits(present: Present, *, may_grow: bool = True) -> Iterator[Candidate]:
    """One edit is at most one more step at the table, however long its notation. Other dice come last, to lose ties."""
    if (term := present.term) is None or present.effort is None:
        return
    whole = _of_a_check if present.is_check else _of_a_total
    found = [*whole(term, present), *_of_the_dice(term, present.sides), *(_clauses(term, present) if may_grow else ())]
    for edit in sorted(found, key=lambda edit: edit[2] == "die"):
        if (one := present.candidate(*edit)) and (one.gap or not may_grow):
            yield replace(one, effort=one.effort._replace(steps=min(one.effort.steps, present.effort.steps + 1)))


def _either_way(most: int) -> list[int]:
    return [sign * size for size in range(1, most + 1) for sign in (1, -1)]


def _with_total(term: Term, total: Term) -> Term:
    return Script((*term.parts[:-1], ("", total))) if isinstance(term, Script) else total


def _total(term: Term) -> Term:
    return terms.in_parts(term)[-1][1]


def _lots(term: Term) -> list[Dice]:
    """Each lot of dice, with any that give its count before it."""
    return [lot for part in terms.parts_of(term) for lot in _lots(part)] + ([term] if isinstance(term, Dice) else [])


def _with_lots(term: Term, changed: Iterable[Term]) -> Term:
    """The term with these in place of the first of its `_lots`."""
    each = iter(changed)
    return terms.edited(term, lambda part: next(each, part) if isinstance(part, Dice) else part)


def _sides(dice: Dice) -> int:
    """0 unless they are ordinary dice."""
    return dice.top if dice.kind == "plain" and isinstance(dice.top, int) else 0


def _count(dice: Dice) -> int:
    """0 unless it is a plain number."""
    return dice.count if isinstance(dice.count, int) else 0


def _of_the_dice(term: Term, kinds: Sequence[int]) -> Iterator[Edit]:
    lots = _lots(term)
    for sides in dict.fromkeys(map(_sides, lots)):
        for other in kinds if sides and sum(_sides(dice) == sides for dice in lots) > 1 else ():
            swapped = [replace(dice, runs=((1, other),)) if _sides(dice) == sides else dice for dice in lots]
            yield _with_lots(term, swapped), f"Roll D{other}s in place of D{sides}s", "die"
    for place, dice in enumerate(lots[: len(_PLACES)]):
        twins = [k for k, other in enumerate(lots) if called(other) == called(dice)]
        if isinstance(term, Script) and twins[1:]:  # named twins are read together, as for doubles
            continue
        name = called(dice).removeprefix("a ").removeprefix("the ") if _sides(dice) else "dice"
        name = f"the {_PLACES[twins.index(place)]} {name}" if twins[1:] else f"the {name}"
        where = f"For {name}, " if lots[1:] else ""
        for new, words, way in _of_one_lot(dice, kinds, name if lots[1:] else called(dice)):
            words = capital(words if "in place of" in words and way in ("die", "count") else where + words)
            yield _with_lots(term, [*lots[:place], new]), words, way


def _of_one_lot(dice: Dice, kinds: Sequence[int], name: str) -> Iterator[Edit]:
    sides, many = _sides(dice), _count(dice)
    for more in _either_way(3) if many and dice.kind != "digits" and (many, sides) != (1, 100) else ():
        if many + more > 0:
            new = replace(dice, count=many + more)
            verb, things = ("deal", "cards") if dice.kind == "cards" else ("roll", "dice")
            plain = f"{verb} {spelt_out(many + more)} of the {things}, not {spelt_out(many)}"
            yield new, f"roll {called(new)} in place of {name}" if sides else plain, "count"
    if not sides:
        return
    for other in kinds:
        new = replace(dice, runs=((1, other),))
        yield new, f"roll {called(new).removeprefix('the ')} in place of {name}", "die"
        if many > 1 and not dice.suffixes:
            yield Operation("+", (pool(many - 1, sides), pool(1, other))), f"swap one D{sides} for a D{other}", "die"
    first = tuple(suffix for suffix in dice.suffixes if suffix.verb not in ("cs", "df"))
    last = dice.suffixes[len(first) :]
    if many and not dice.has(*KEEPS, *EXPLOSIONS):
        for verb, end in ("kh", "low"), ("kl", "high"):
            new = replace(dice, count=many + 1, suffixes=(*first, Suffix(verb, many), *last))
            yield new, f"roll an extra D{sides}, and drop the {end}{'er' if many == 1 else 'est'}", "keep"
    if not dice.has(*terms.REROLLS):
        each = "a" if many == 1 else "any"
        for faces, suffix in (1, Suffix("ro", 1)), ("1 or 2", Suffix("ro", 2, "<=")), (sides, Suffix("ro", sides)):
            faces = with_article(str(faces)) if each == "a" and faces == sides else f"{each} {faces}"
            yield replace(dice, suffixes=(suffix, *dice.suffixes)), f"reroll {faces}, once", "reroll"
    if not dice.has(*KEEPS, *EXPLOSIONS):
        new = replace(dice, suffixes=(*first, Suffix("!", None), *last))
        yield new, f"roll an extra D{sides} for every {sides} rolled", "explode"
    for place, suffix in enumerate(dice.suffixes):
        for others, words, way in _of_a_suffix(suffix, sides):
            yield replace(dice, suffixes=(*dice.suffixes[:place], *others, *dice.suffixes[place + 1 :])), words, way


def _of_a_suffix(suffix: Suffix, sides: int) -> Iterator[tuple[tuple[Suffix, ...], str, str]]:
    verb, amount = suffix.verb, suffix.amount
    if verb in _UNDONE:
        yield (), f"dice {_UNDONE[verb]}", "explode" if verb in EXPLOSIONS else "reroll"
    if not isinstance(amount, int):
        return
    for other in (amount + step for step in _either_way(3) if amount + step > 0):
        new = (replace(suffix, amount=other),)
        if verb in KEEPS:
            does, end = "keep" if verb[0] == "k" else "drop", "highest" if verb[1] == "h" else "lowest"
            yield new, f"{does} the {end} {spelt_out(other)}, not {spelt_out(amount)}", "keep"
        elif verb == "cs" and suffix.sign in (">=", "<=") and other <= sides:
            now, was = (reaching(suffix.sign, need, 1, sides) for need in (other, amount))
            yield new, f"count each {now}, in place of {was}", "target"


def _of_a_check(term: Term, present: Present) -> Iterator[Edit]:
    total = _total(term)
    if terms.is_check(term) and not isinstance(term, Script):
        yield Operation("or", (term, term)), "Reroll a failure, once", "second try"
        yield Operation("and", (term, term)), "Reroll a pass, once", "second try"
    if not terms.is_operation(total, "<", "<=", ">", ">="):
        return
    left, right = total.terms
    sign = f"{total.verb[0]}="
    if isinstance(right, int):
        need = right + {"<": -1, ">": 1}.get(total.verb, 0)
        totals = present.weights_of(_with_total(term, left))
        stride = 5 if len(totals) >= 100 and need % 5 == 0 else 1
        for other in (need + stride * step for step in _either_way(10)):
            now, was = (with_article(reaching(sign, one, min(totals), max(totals))) for one in (other, need))
            yield _with_total(term, Operation(sign, (left, other))), f"It passes on {now}, in place of {was}", "target"
        return
    if terms.is_rolled(right):
        verb = total.verb[0] if total.verb == sign else sign
        yield _with_total(term, replace(total, verb=verb)), f"A tie {'passes' if verb == sign else 'fails'}", "tie"
    which = "the first roll" if terms.is_rolled(right) or isinstance(term, Script) else "the roll"
    for new, words, way in _modified(left, which) if not isinstance(left, int) else ():
        yield _with_total(term, replace(total, terms=(new, right))), words, way


def _modified(total: Term, which: str, *, is_wide: bool = False) -> Iterator[Edit]:
    bare, had = total, 0
    if terms.is_operation(total, "+", "-") and isinstance(total.terms[1], int):
        bare, had = total.terms[0], total.terms[1] * (1 if total.verb == "+" else -1)
    for step in [*_either_way(5), *(5 * fives for fives in _either_way(12)[2:] if is_wide)]:
        words = f"{adding(step)} {'to' if step > 0 else 'from'} {which}"
        if had:
            words = f"make the modifier {had + step:+}, not {had:+}" if had + step else f"drop the {had:+}"
        yield plus(bare, had + step), capital(words), "modifier"


def _of_a_total(term: Term, present: Present) -> Iterator[Edit]:
    total = _total(term)
    for new, words, way in _modified(total, "the roll", is_wide=present.is_wide):
        yield _with_total(term, new), words, way
        if not present.can_be_negative and min(present.weights_of(_with_total(term, new))) < 0:
            yield _with_total(term, Operation("max", (new, 0))), f"{words}, to a minimum of 0", way
    inner = [one for one in present.totals[1:-1] if 0.01 < present.curve.at_least(one) < 0.99]
    for limit in inner[:: math.ceil(len(inner) / _MOST_LIMITS) or 1]:
        verb, side = ("max", "below") if limit <= present.curve.mean else ("min", "above")
        yield _with_total(term, Operation(verb, (total, limit))), f"Count any total {side} {limit} as {limit}", "limit"


def _clauses(term: Term, present: Present) -> Iterator[Edit]:
    """One more clause, which fails or passes a check, or gives a total a result that has a meaning, or else 0."""
    taken = {*present.wholes, *dict(terms.named_in(term)), *(dice.name for dice in _lots(term))}
    letters = [letter for letter in "abcefghjkmr" if letter not in taken]
    sides, each = 6 if 6 in present.sides else present.sides[0], _die_by_die(term, letters)
    for result in [0, 1] if present.is_check else list(present.meanings) or [0, -1]:
        if present.is_check:
            happens, also = f"it {'passes' if result else 'fails'}", f"it also {'passes' if result else 'fails'}"
        else:
            happens = also = present.meanings.get(result, f"the roll counts as {result}")
        too = ", too" * (result in present.meanings and result in present.totals)
        if each:
            for test, faces, way in _faces(*each[1:], is_high=(result > 0) != present.is_roll_under):
                yield _given(each[0], test, result), f"{capital(also)} on {faces}{too}", way
        for chances in range(1, sides // 2 + 1):
            sign, need = (">=", sides + 1 - chances) if result > 0 else ("<=", chances)
            when, faces = "Also" if isinstance(term, Script) else "First", with_article(reaching(sign, need, 1, sides))
            roll = _given(term, Operation(sign, (pool(1, sides), need)), result)
            yield roll, f"{when} roll a D{sides}: on {faces}, {happens}", "extra die"
        if not present.is_check and result <= present.totals[0] and letters:
            named = Script((*terms.in_parts(term)[:-1], (letters[-1], _total(term)), ("", letters[-1])))
            for low in [one for one in present.totals[:_MOST_LIMITS] if one < present.curve.mean]:
                totals = f"a result of {reaching('<=', low, present.totals[0], present.totals[-1])}"
                words = f"{also} on {totals}" if present.meanings else f"{totals} counts as {result}"
                yield _given(named, Operation("<=", (letters[-1], low)), result), capital(words), "low result"


def _given(roll: Term, test: Term, result: int) -> Term:
    """The same roll, except that it gives the result where the test passes."""
    total = _total(roll)
    if not terms.is_check(roll):
        return _with_total(roll, Operation("if", (test, result, total)))
    return _with_total(roll, Operation("or", (test, total)) if result else Operation("and", (_not(test), total)))


def _not(test: Term) -> Term:
    opposite = {"<=": ">", ">=": "<", "==": "!="}
    return replace(test, verb=opposite[test.verb]) if terms.is_operation(test, *opposite) else Operation("not", (test,))


def _die_by_die(term: Term, letters: Sequence[str]) -> tuple[Term, list[str], list[int]] | None:
    """The same roll with a name for each die; those names; and each die's sides. None if they are not a simple few."""
    lots, total = _lots(term), _total(term)
    if not lots or not all(_sides(dice) and _count(dice) for dice in lots):
        return None
    sides = [_sides(dice) for dice in lots for _ in range(_count(dice))]
    if math.prod(sides) > _MOST_FACES or len(sides) > min(4, len(letters)):
        return None
    if isinstance(term, Script):
        names = [name for name, part in term.parts if name and isinstance(part, Dice)]
        return (term, names, sides) if len(names) == len(sides) and not any(dice.suffixes for dice in lots) else None
    is_opposed = terms.is_operation(total, *terms.COMPARISONS) and all(map(terms.is_rolled, total.terms))
    is_staged = any(terms.is_operation(part, "if", "repeat", "and", "or") for part in terms.walk(term))
    if is_opposed or is_staged or any(one.verb not in (*KEEPS, "cs", "df") for dice in lots for one in dice.suffixes):
        return None
    names, unused = list(letters[: len(sides)]), iter(letters)

    def by_name(dice: Dice) -> Term:
        own = tuple(islice(unused, _count(dice)))
        return terms.Group(own, dice.suffixes) if dice.suffixes else joined("+", own)

    parts = [(name, pool(1, many)) for name, many in zip(names, sides, strict=True)]
    return Script((*parts, ("", _with_lots(term, map(by_name, lots))))), names, sides


def _faces(names: Sequence[str], sides: Sequence[int], *, is_high: bool) -> Iterator[Edit]:
    """Tests of the dice as they fell. They look for the highest faces, or else the lowest."""
    if is_high and len(set(sides)) > 1:
        return
    end, beside = (sides[0], sides[0] - 1) if is_high else (1, 2)

    def each(sign: str, face: int) -> list[Term]:
        return [Operation(sign, (name, face)) for name in names]

    one = "any" if names[1:] else "a natural"
    yield joined("or", each("==", end)), f"{one} {end}", "face"
    faces = " or ".join(map(str, sorted((end, beside))))
    yield joined("or", each(">=" if is_high else "<=", beside)), f"{one} {faces}", "face"
    if names[1:]:
        pairs = [Operation("==", pair) for pair in combinations(names, 2)]
        yield joined("or", pairs), "doubles" if len(names) == 2 else "any pair", "doubles"
        yield joined("and", each("==", end)), f"double {end}" if len(names) == 2 else f"all {end}s", "doubles"
