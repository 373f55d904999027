"""What an answer rests on, in a post's words: the set-up, the guesses that matter, and what other guesses would do."""

import math
from collections.abc import Sequence

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess.alternatives import sets_the_scene
from blastodds.analysis.questions.second_guess.second_guess import FADED, FORBIDDEN, UNCLEAR, Guesses, Retry
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.content.key_table import focus, in_table, in_words, lead, measured

_STATED = 8  # numbers of the set-up
_CLAUSES = 3  # assumed numbers that are stated, of many
_LABELS = 4  # and those that are then only named
_READINGS = 2
_NARROWED = 0.8  # the share of a gap that must be kept for its narrowing to go unsaid


def house_rules(study: Study) -> list[str]:
    return caveats.house_rules(rule for part in study.parts for rule in part.rules.values())


def set_up(study: Study) -> str:
    """The designer's note, or else what the rules model; and then the numbers that decide the answer."""
    part = focus(study)
    rules = list(part.rules.values())
    about = list(dict.fromkeys(map(_about, rules)))
    about = [study.note] if study.note else about if len(about) <= _READINGS else []
    numbers = [name for name in caveats.unvaried(part) if _sets_up(rules[0], name, described=bool(study.note))]
    clauses = list(dict.fromkeys(meaning.clause(rules[0], name) for name in numbers))
    is_described = study.note and study.path and not study.needs  # a built-in study's note says it all
    opening = "Also," if study.note else "Here"
    stated = f"{opening} {_joined(clauses[:_STATED])}." if clauses and not is_described else ""
    more = "Other numbers are set too." if clauses[_STATED:] else ""
    return " ".join(filter(None, [*about, stated, more, *([] if study.note else _variants(part))]))


def _variants(part: Answer) -> list[str]:
    """What each of a few variants of one rule has, of the numbers in which they differ."""
    rules = part.rules
    if not isinstance(part, Comparison) or len(rules) > _CLAUSES + 1 or len({rule.name for rule in rules.values()}) > 1:
        return []
    base, same = rules[part.baseline], caveats.unvaried(part)
    differing = [name for name in base.numbers if name not in (*same, *base.choices.numbers)]
    if not all(name in rule.numbers for rule in rules.values() for name in differing):
        return []
    if len(differing) == 1 and base.numbers[name := differing[0]].kind in perturb.QUANTITIES:
        values = listed(f"{meaning.value(rule, name)} for “{label}”" for label, rule in rules.items())
        return [f"The variants differ in {meaning.label(base, name)}: {values}."]
    told = []
    for label, rule in rules.items():
        names = [name for name in differing if name not in rule.choices.numbers]
        if rule is not base:
            names = [name for name in names if rule.numbers[name].value != base.numbers[name].value]
        if 0 < len(names) <= _CLAUSES:
            told.append(f"In “{label}”, {_joined([meaning.clause(rule, name) for name in names])}.")
    return told


def _about(rule: Rule) -> str:
    text = " ".join(rule.about.partition("\n\n")[0].split())
    if not text:
        return f"It is my own rule, “{rule.name.rpartition(':')[2].replace('_', ' ')}”."
    return meaning.capital(text) + ("" if text[-1] in ".!?" else ".")


def _sets_up(rule: Rule, name: str, *, described: bool) -> bool:
    """Readers know a published game's own numbers, and the designer's note is trusted to describe the board."""
    number = rule.numbers[name]
    if name in caveats.unused(rule) or (number.kind in ("map", "table") and not meaning.is_quotable(number)):
        return False
    if described and number.kind in ("rows", "map", "text", "table", "bands", "list"):
        return False
    if number.origin == "assumed":
        return name == rule.roles["figures"] and bool(number.value) and sets_the_scene(rule, number)
    return number.origin == "yours" or not rule.credit


def _joined(clauses: Sequence[str]) -> str:
    """Clauses that hold commas of their own are kept apart by semicolons."""
    mark = "; " if any("," in clause for clause in clauses) else ", "
    is_short = len(clauses) < 2 or (len(clauses) == 2 and mark == ", " and " and " not in "".join(clauses))
    return listed(clauses) if is_short else f"{mark.join(clauses[:-1])}{mark}and {clauses[-1]}"


def sway(study: Study) -> dict[str, float]:
    """For each assumed number with rival values, the furthest that one of them moves the first measure."""
    found: dict[str, float] = {}
    for retry in study.quick_guesses.retries if study.quick_guesses is not None else ():
        if len(retry.numbers) == 1 and retry.outcome != FORBIDDEN and study.comparison:
            (name,), was = retry.numbers, study.comparison.mean(retry.variant)
            moved = abs(retry.mean.value - was.value) - retry.mean.margin - was.margin
            if retry.difference is not None:
                gap = study.comparison.difference(retry.variant)
                moved = max(moved, abs(retry.difference.value - gap.value) - retry.difference.margin - gap.margin)
            moved = math.inf if retry.mean.reason != was.reason else moved if moved > 1e-12 else 0
            found[name] = max(found.get(name, 0), moved)
    return found


def assumed(study: Study) -> str:
    """The guesses that matter most are stated, and the next are named. One that was tried to no effect is left out."""
    moved = sway(study) if lead(study) else {}
    guessed = [guess for part in in_table(study) for guess in caveats.guessed_in(part)]
    is_all_measured = len(measured(study)) == 1  # a guess that is idle in the first measure may not be in another
    weighty = [(rule, name) for rule, name in guessed if moved.get(name, 1) or not is_all_measured]
    weighty.sort(key=lambda guess: -moved.get(guess[1], 0))
    clauses = {meaning.clause(*guess): guess for guess in weighty}
    stated = list(clauses)[: _CLAUSES + 1 if len(clauses) == _CLAUSES + 1 else _CLAUSES]
    told = [f"I assumed {_joined([f'that {clause}' for clause in stated])}."] if stated else []
    if rest := list(dict.fromkeys(meaning.label(*clauses[clause]) for clause in list(clauses)[len(stated) :])):
        verb = "guesses include" if rest[_LABELS:] else "guesses are" if rest[1:] else "guess is"
        told.append(f"My other {verb} {listed(rest[:_LABELS])}.")
    return " ".join(told)


def small_print(study: Study) -> str:
    """That there are stand-ins which only set the scene, and how the rules were read."""
    part = focus(study)
    has_scene = len(caveats.assumed_in(part)) > len(caveats.guessed_in(part)) and not study.note
    readings = caveats.readings(rule for one in study.parts for rule in one.rules.values())
    if len(readings) > _READINGS:
        return f"Where the rules are silent, the readings{' and the other numbers' if has_scene else ''} are mine."
    return " ".join([*readings, *(["Numbers that the rules do not give are mine."] if has_scene else [])])


def doubt(study: Study) -> str:
    """The guess that overturns the verdict, or else the one that comes nearest to it."""
    if lead(study) is None or study.chief is study.quick_guesses or not caveats.guessed_in(study):
        return ""
    if (guesses := study.quick_guesses) is None or in_words(guesses.comparison):
        return ""
    if not (ran := [retry for retry in guesses.retries if retry.outcome != FORBIDDEN]):
        return "I tried no other values."
    is_plain = len(measured(study)) == 1 and not study.own_words.headline
    subject = "" if is_plain else f"“{meaning.heading(guesses.measure, *guesses.rules.values())}”"
    if len(guesses.comparison.results) == 1:
        return _range(guesses, ran, subject or "The figure")
    return _fate_of_gap(guesses, ran, f"The gap in {subject}" if subject else "The gap")


def _if(guesses: Guesses, retry: Retry) -> str:
    if len(retry.numbers) > _CLAUSES:
        return "if several guesses all go against it"
    clauses = []
    for name, value in retry.numbers.items():
        rule = next((rule for rule in guesses.rules.values() if name in rule.numbers), None)
        clauses.append(meaning.clause_if(rule, name, value) if rule else f"{name} is {value}")
    return f"if {_joined(clauses)}"


def _range(guesses: Guesses, ran: Sequence[Retry], subject: str) -> str:
    base = guesses.comparison.mean(guesses.comparison.baseline, guesses.measure)
    if guesses.method != "exact" and base.fraction is not None:  # it is certain
        return ""
    ends = []
    for end, word, apart in (
        (min, "falls", [retry for retry in ran if retry.mean.high < base.low]),
        (max, "rises", [retry for retry in ran if retry.mean.low > base.high]),
    ):
        if apart:
            retry = end(apart, key=lambda retry: retry.mean.value)
            ends.append(f"{word} to {phrases.side_by_side(retry.mean, base)[0]} {_if(guesses, retry)}")
    told = [f"{subject} {', and '.join(ends)}."] if ends else []
    lost = next((retry for retry in ran if math.isnan(retry.mean.value) != math.isnan(base.value)), None)
    told += [f"{subject} comes to {lost.mean.stated} {_if(guesses, lost)}."] if lost else []
    return " ".join(told) or f"{subject} is much the same with every other value that I tried."


def _fate_of_gap(guesses: Guesses, ran: Sequence[Retry], gap: str) -> str:
    base, *others = guesses.comparison.results
    if guesses.overturning:
        retry = min(guesses.overturning, key=lambda retry: (len(retry.numbers), guesses.share_kept(retry)))
        if retry.difference is None or math.isnan(retry.difference.value):
            now = f"gives {retry.mean.stated}"
        elif sign := perturb.direction(retry.difference):
            now = f"gives {phrases.size(retry.difference)} {'more' if sign > 0 else 'less'} than “{base}” instead"
        else:
            now = f"is no different from “{base}”"
        return f"{gap} depends on my guesses: {_if(guesses, retry)}, “{retry.variant}” {now}."
    if unclear := next((retry for retry in ran if retry.outcome == UNCLEAR), None):
        return f"{gap} is too close to call {_if(guesses, unclear)}."
    faded = [retry for retry in ran if retry.outcome == FADED]
    nearest = min(faded or ran, key=lambda retry: (len(retry.numbers) > 1, guesses.share_kept(retry)))
    if nearest.difference is None or (not faded and guesses.share_kept(nearest) > _NARROWED):
        return f"{gap} holds with every other value that I tried."
    was = guesses.comparison.difference(nearest.variant, guesses.measure)
    whose = f" for “{nearest.variant}”" if others[1:] else ""
    sizes = f"from {phrases.size(was)} to {phrases.size(nearest.difference)}"
    if faded:
        return f"{gap}{whose} nearly goes {_if(guesses, nearest)}, shrinking {sizes}."
    return f"{gap} holds with every other value that I tried, but{whose} it shrinks {sizes} {_if(guesses, nearest)}."
