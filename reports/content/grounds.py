"""What an answer rests on, in a post's words: the set-up, the guesses that matter, and what other guesses would do."""

from collections.abc import Collection

from blastodds.analysis.load.rules import is_built_in
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess import verdict
from blastodds.analysis.questions.sweep.grid_answer import GridAnswer
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.wording import meaning, rolls
from blastodds.analysis.results.wording.battle_forces import forces
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary.perturb import WEIGHTY
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule, is_notation
from blastodds.reports.content import caveats
from blastodds.reports.content.key_table import focus, in_table, lead, measured

_STATED = 10  # numbers of the set-up
_CLAUSES = 3  # assumed numbers that are stated, of many
_LABELS = 4  # and those that are then only named
_READINGS = 2
_VARIANTS = 6  # that are each described


def set_up(study: Study) -> str:
    """The designer's note, or else what the rules model; then the numbers that decide the answer, and the variants."""
    part = focus(study)
    if study.note:
        return study.note if _is_ours(study) else f"{study.note} {variants(study, _VARIANTS)}".strip()
    about = list(dict.fromkeys(filter(None, (_about(rule, study) for rule in part.rules.values()))))
    armies = forces(next(iter(part.rules.values())))
    return " ".join(filter(None, [*(about if len(about) <= _READINGS else []), armies, variants(study, _VARIANTS)]))


def _is_ours(study: Study) -> bool:
    """A built-in study's note says it all."""
    return bool(study.path) and not study.needs


def numbers(study: Study, *, of_baseline: bool = False) -> str:
    """Those that every variant shares, or all the baseline's."""
    part = focus(study)
    label, rule = next(iter(part.rules.items()))
    if study.note and _is_ours(study):
        return ""
    names = [*caveats.unvaried(part), *part.left_alone]
    own = _own_numbers(rule, part) if of_baseline or part.is_about_a_change else []
    alike = [one for one in part.rules.values() if one.numbers.keys() == rule.numbers.keys()]  # any may use a number
    names = [*own, *(name for name in names if any(_sets_up(one, name, described=bool(study.note)) for one in alike))]
    moving = {rule.numbers[name].table for name in (*part.varied, *rule.choices.numbers) if name in rule.numbers}
    clauses = _clauses(study, rule, set(names) - moving)
    for name in moving.intersection(names):  # a formation whose spacing or shape is being varied
        if len(entries := rule.numbers[name].parsed) == 1:
            clauses.append(f"there are {entries[0].count} {meaning.label(rule, name)}")
    opening = "Also," if study.note else "Here"
    if own:
        opening = "Without the change," if part.is_about_a_change else f"In “{label}”,"
    stated = f"{opening} {meaning.joined(clauses[:_STATED])}." if clauses else ""
    return f"{stated} Other numbers are set too." if clauses[_STATED:] else stated


def _apart(rule: Rule, part: Answer) -> set[str]:
    """The numbers in which the variants differ."""
    return rule.numbers.keys() - {*caveats.unvaried(part), *part.varied, *rule.choices.numbers}


def _own_numbers(rule: Rule, part: Answer) -> list[str]:
    """Those of them that are on in this variant, and can be told in a few words."""
    told = (name for name in _apart(rule, part) if _can_be_told(rule, name) and not caveats.is_off(rule, name))
    numbers = (rule.numbers[name] for name in told)
    return [one.name for one in numbers if one.kind not in ("table", "bands") and one.value is not False]


def _clauses(study: Study, rule: Rule, names: Collection[str]) -> list[str]:
    """In the order in which the designer gave them."""
    return list(dict.fromkeys(meaning.clause(rule, name) for name in (*study.typed, *rule.numbers) if name in names))


def variants(study: Study, most: int) -> str:
    """The baseline in full, and then only what each other variant changes. Of over `most`, only what they share."""
    part = focus(study)
    if not isinstance(part, Comparison) or not 1 < len(rules := part.rules) <= most:
        return numbers(study)
    (_, base), *others = rules.items()
    if any(rule.name != base.name for _, rule in others):
        own = {label: rule for label, rule in rules.items() if rule is base or rule.name != base.name}
        told = [rolls.sentence(f"“{k}”", one) for k, one in own.items() if is_notation(one) and k != one.name]
    elif others[1:] and len(apart := _apart(base, part)) == 1 and base.numbers[name := min(apart)].is_quantity:
        values = listed(f"{meaning.value(rule, name)} for “{label}”" for label, rule in rules.items())
        return f"{numbers(study)} The variants differ in {meaning.label(base, name)}: {values}.".strip()
    elif any(
        caveats.is_off(rule, name) for name in _own_numbers(base, part) for _, rule in others if name in rule.numbers
    ):
        each = {label: _clauses(study, rule, _own_numbers(rule, part)) for label, rule in rules.items()}
        told = [f"In “{label}”, {meaning.joined(some)}." for label, some in each.items() if some]
        return " ".join([numbers(study), *told]).strip()  # each has options of its own, so none is the others' base
    else:
        told = []
    told.append(numbers(study, of_baseline=True))
    for label, rule in others:
        if (rule.name == base.name or is_notation(rule)) and 0 < len(some := caveats.differing(base, rule)) <= _STATED:
            told.append(f"“{label}” differs in that {meaning.joined(some)}.")
    return " ".join(filter(None, told))


def the_roll(study: Study) -> str:
    """Nothing if there are several, or if the finding has it and it needs no telling."""
    rule, *others = (part := focus(study)).rules.values()
    if not is_notation(rule) or any(other.name != rule.name for other in others):
        return ""
    is_heading = any(meaning.is_whole_result(measure, rule) and not measure.label for measure in part.measures[:1])
    is_said = is_heading and rolls.is_plain(rule) and isinstance(part, Comparison | GridAnswer)
    return "" if is_said else rolls.sentence("The roll", rule)


def _about(rule: Rule, study: Study) -> str:
    """A rule for any game needs no introduction, once it has the designer's own question or numbers."""
    if is_notation(rule):
        return the_roll(study)
    text = " ".join(rule.about.partition("\n\n")[0].split())
    is_own = study.has_title or any(number.origin == "yours" for number in rule.numbers.values())
    if not text or (is_own and not rule.credit and is_built_in(rule)):
        return ""
    return meaning.capital(text) + ("" if text[-1] in ".!?" else ".")


def _can_be_told(rule: Rule, name: str) -> bool:
    return name not in rule.unused and meaning.is_quotable(rule.numbers[name])


def _sets_up(rule: Rule, name: str, *, described: bool) -> bool:
    """Readers know a published game's own numbers, and the designer's note is trusted to describe the board."""
    number = rule.numbers[name]
    if not _can_be_told(rule, name) or (described and number.kind in ("rows", "text", "table", "bands", "list")):
        return False
    if number.origin == "assumed":
        return name == rule.roles["figures"] and bool(number.value) and number.sets_the_scene
    return number.origin == "yours" or not (rule.credit or is_built_in(rule))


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
    readings = caveats.readings(study)
    if len(readings) > _READINGS:
        return f"Where the rules are silent, the readings{' and the other numbers' if has_scene else ''} are mine."
    return " ".join([*readings, *(["Numbers that the rules do not give are mine."] if has_scene else [])])


def doubt(study: Study) -> str:
    """The guess that overturns the verdict, or else the one that comes nearest to it."""
    if lead(study) is None or study.chief is study.quick_guesses or not caveats.guessed_in(study):
        return ""
    if (guesses := study.quick_guesses) is None or guesses.comparison.is_in_words:
        return ""
    base = guesses.comparison.mean(guesses.comparison.baseline, guesses.measure)
    if len(guesses.comparison.results) == 1 and guesses.method != "exact" and base.fraction is not None:
        return ""  # the figure is certain
    is_plain = len(measured(study)) == 1 and not study.own_words.headline
    return verdict.sentences(guesses, "" if is_plain else guesses.heading)[0]
