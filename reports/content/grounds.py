"""What an answer rests on, in a post's words: the set-up, the guesses that matter, and what other guesses would do."""

from blastodds.analysis.load.rules import is_built_in
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess import verdict
from blastodds.analysis.questions.second_guess.alternatives import sets_the_scene
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.study.study import Study
from blastodds.analysis.study.sway import WEIGHTY
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule, is_notation
from blastodds.reports.content import caveats
from blastodds.reports.content.key_table import focus, in_table, in_words, lead, measured

_STATED = 8  # numbers of the set-up
_CLAUSES = 3  # assumed numbers that are stated, of many
_LABELS = 4  # and those that are then only named
_READINGS = 2
_VARIANTS = 6  # that are each described


def house_rules(study: Study) -> list[str]:
    return caveats.house_rules(rule for part in study.parts for rule in part.rules.values())


def set_up(study: Study) -> str:
    """The designer's note, or else what the rules model; then the numbers that decide the answer, and the variants."""
    part = focus(study)
    about = list(dict.fromkeys(filter(None, (_about(rule, study) for rule in part.rules.values()))))
    about = [study.note] if study.note else about if len(about) <= _READINGS else []
    return " ".join(filter(None, [*about, numbers(study), *([] if study.note else _variants(part))]))


def numbers(study: Study) -> str:
    """Those that every variant shares."""
    part = focus(study)
    rule = next(iter(part.rules.values()))
    if study.note and study.path and not study.needs:  # a built-in study's note says it all
        return ""
    names = [name for name in caveats.unvaried(part) if _sets_up(rule, name, described=bool(study.note))]
    moving = {rule.numbers[name].table for name in (*part.varied, *rule.choices.numbers) if name in rule.numbers}
    clauses = list(dict.fromkeys(meaning.clause(rule, name) for name in names if name not in moving))
    for name in moving.intersection(names):  # a formation whose spacing or shape is being varied
        if len(entries := rule.numbers[name].parsed) == 1:
            clauses.append(f"there are {entries[0].count} {meaning.label(rule, name)}")
    stated = f"{'Also,' if study.note else 'Here'} {meaning.joined(clauses[:_STATED])}." if clauses else ""
    return f"{stated} Other numbers are set too." if clauses[_STATED:] else stated


def _variants(part: Answer) -> list[str]:
    """What the baseline has of the numbers that are varied, and then only what each other variant changes."""
    rules = part.rules
    if not isinstance(part, Comparison) or not 1 < len(rules) <= _VARIANTS:
        return []
    base, same = rules[part.baseline], caveats.unvaried(part)
    varied = [name for name in base.numbers if name not in (*same, *base.choices.numbers)]
    is_one_rule = len({rule.name for rule in rules.values()}) == 1
    if is_one_rule and len(varied) == 1 and base.numbers[name := varied[0]].kind in perturb.QUANTITIES:
        values = listed(f"{meaning.value(rule, name)} for “{label}”" for label, rule in rules.items())
        return [f"The variants differ in {meaning.label(base, name)}: {values}."]
    own = {label: rule for label, rule in rules.items() if rule is base or rule.name != base.name}
    rolls = [f"“{label}” is {rule.name}" for label, rule in own.items() if is_notation(rule) and label != rule.name]
    told = [f"{meaning.joined(rolls)}."] if rolls and not is_one_rule else []
    for label, rule in rules.items():
        if rule is base:
            clauses = [meaning.clause(base, name) for name in varied if _sets_up(base, name, described=True)]
        else:
            clauses = caveats.differing(base, rule) if rule.name == base.name or is_notation(rule) else []
        if 0 < len(clauses) <= _STATED:
            told.append(f"In “{label}”, {meaning.joined(clauses)}.")
    return told


def the_roll(study: Study) -> str:
    """In words, or as it was typed if it names numbers. Nothing if the finding has that, or there are several."""
    rule, *others = (part := focus(study)).rules.values()
    if not is_notation(rule) or any(other.name != rule.name for other in others):
        return ""
    if not rule.numbers:
        return f"The roll: {rule.about}."
    return "" if rule.name in part.sentences[0] else f"The roll is {rule.name}."


def _about(rule: Rule, study: Study) -> str:
    """Under the designer's own question, a rule for any game needs no introduction."""
    if is_notation(rule):
        return the_roll(study)
    text = " ".join(rule.about.partition("\n\n")[0].split())
    if not text or (study.has_title and not rule.credit and is_built_in(rule)):
        return ""
    return meaning.capital(text) + ("" if text[-1] in ".!?" else ".")


def _sets_up(rule: Rule, name: str, *, described: bool) -> bool:
    """Readers know a published game's own numbers, and the designer's note is trusted to describe the board."""
    number = rule.numbers[name]
    if name in caveats.unused(rule) or number.kind == "map" or not meaning.is_quotable(number):
        return False
    if described and number.kind in ("rows", "text", "table", "bands", "list"):
        return False
    if number.origin == "assumed":
        return name == rule.roles["figures"] and bool(number.value) and sets_the_scene(rule, number)
    return number.origin == "yours" or not rule.credit


def sway(study: Study) -> dict[str, float]:
    """How far each guess moves the table's figures, as a share of them. One that was not judged is left out."""
    if not study.wanted.get("guesses", True):
        return {}
    tried = study.quick_guesses.sway if lead(study) and study.quick_guesses is not None else {}
    if tried and len(measured(study)) == 1:
        return tried
    names = {name for part in in_table(study) for _, name in caveats.guessed_in(part) if not tried.get(name)}
    return {name: moved for name, moved in tried.items() if moved} | study.sway_of(in_table(study), names)


def assumed(study: Study, *, briefly: bool = False) -> str:
    """The guesses that matter most are stated, and the next are named. One that was tried to no effect is left out."""
    guessed = [guess for part in in_table(study) for guess in caveats.guessed_in(part)]
    moved = sway(study) if guessed else {}
    ranked = sorted((one for one in guessed if moved.get(one[1], 1)), key=lambda one: -moved.get(one[1], 0))
    clauses = {meaning.clause(*guess): guess for guess in ranked}
    stated = list(clauses)[: _CLAUSES + 1 if len(clauses) == _CLAUSES + 1 else _CLAUSES]
    told = [f"I assumed {meaning.joined([f'that {clause}' for clause in stated])}."] if stated else []
    rest = {meaning.label(rule, name): moved.get(name, 0) for rule, name in list(clauses.values())[len(stated) :]}
    if briefly and rest:
        told.append("There are other guesses too.")
    elif named := [label for place, label in enumerate(rest) if place < _LABELS or rest[label] >= WEIGHTY]:
        verb = "guesses include" if len(named) < len(rest) else "guesses are" if named[1:] else "guess is"
        told.append(f"My other {verb} {listed(named)}.")
    return " ".join(told)


def small_print(study: Study) -> str:
    """That there are stand-ins which only set the scene, and how the rules were read."""
    part = focus(study)
    is_published = any(rule.credit for rule in part.rules.values())
    has_scene = is_published and len(caveats.assumed_in(part)) > len(caveats.guessed_in(part)) and not study.note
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
    base = guesses.comparison.mean(guesses.comparison.baseline, guesses.measure)
    if len(guesses.comparison.results) == 1 and guesses.method != "exact" and base.fraction is not None:
        return ""  # the figure is certain
    is_plain = len(measured(study)) == 1 and not study.own_words.headline
    return verdict.sentences(guesses, "" if is_plain else guesses.heading)[0]
