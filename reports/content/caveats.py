"""What every output says beside its figures: how they were got, what is a house rule, and what is assumed."""

import re
from collections.abc import Iterable, Mapping, Sequence

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Badge, Code, Listing
from blastodds.analysis.results.play.words import how_played
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import places_for, upper
from blastodds.kernels.errors import listed
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule, is_notation

ORIGINS = {"rules": "game's rules", "elsewhere": "other source", "assumed": Badge("assumed"), "yours": "yours"}
_FEW, _MOST = 5, 8  # assumed numbers: so few are all named, and of more only the guesses, up to the most


def method(thing: Answer, margins: str = "Margins are 95% intervals.") -> str:
    run = thing.run
    if run.method == "auto":
        return ""
    if run.method == "exact":
        return "Exact: every roll is counted, and nothing is simulated."
    trials = run.trials
    each = " each" if len(thing.rules) > 1 or thing.varied else ""
    return f"Simulated: {trials:,} trial{'' if trials == 1 else 's'}{each}, seed {run.seed}. {margins}".strip()


def every_rule(thing: Answer) -> list[Rule]:
    """Of all its parts."""
    return [rule for part in thing.parts for rule in part.rules.values()]


def house_rules(thing: Answer) -> list[str]:
    return list(dict.fromkeys(rule.house_rule for rule in every_rule(thing) if rule.house_rule))


def credits(thing: Answer) -> str:
    return "; ".join(dict.fromkeys(rule.credit for rule in every_rule(thing) if rule.credit))


def rolls_in_words(thing: Answer) -> str:
    """How dice notation was read, as dice rollers differ."""
    rolls = {rule.name: rule.about for rule in thing.rules.values() if is_notation(rule)}
    return " ".join(f"{name} is read as: {words}." for name, words in rolls.items())


def readings(thing: Answer) -> list[str]:
    return list(dict.fromkeys(reading for rule in every_rule(thing) for reading in rule.readings))


def _chief_parts(thing: Answer) -> Sequence[Answer]:
    """A study has a comparison for each rule that its measures name."""
    return [part for part in thing.parts if isinstance(part, Comparison)] or [thing]


def assumed_settings(thing: Answer) -> str:
    """Each value that an assumed number had. Those with rival values come first, and those that set the scene last."""
    ranks = {
        setting(number): 2 if number.sets_the_scene else not number.plausible
        for part in _chief_parts(thing)
        for rule in part.rules.values()
        for number in rule.numbers.values()
        if number.origin == "assumed" and number.name not in (*part.varied, *rule.choices.numbers, *rule.unused)
    }
    return "; ".join(sorted(ranks, key=ranks.__getitem__))


def setting(number: Number) -> str:
    """As in "skill = 5". A long value is left to the table of numbers."""
    return f"{number.name} = {number.text}" if len(number.text) <= 24 and number.kind != "map" else number.name


def unvaried(thing: Answer) -> list[str]:
    """The first rule's numbers, less those that the question sweeps, searches or sets differently in some variant."""
    first, *others = thing.rules.values()
    return [
        name
        for name, number in first.numbers.items()
        if name not in thing.varied
        and name not in first.choices.numbers
        and all(rule.numbers[name].value == number.value for rule in others if name in rule.numbers)
    ]


def assumed_in(thing: Answer) -> list[tuple[Rule, str]]:
    """Each assumed number that the question does not itself vary, with a rule that has it."""
    found: dict[str, list[Rule]] = {}
    for rule in thing.rules.values():
        for name in rule.numbers:
            if name not in rule.choices.numbers:
                found.setdefault(name, []).append(rule)
    return [
        (rules[0], name)
        for name, rules in found.items()
        if name not in thing.varied
        and all(rule.numbers[name].origin == "assumed" for rule in rules)
        and not all(name in rule.unused for rule in rules)
        and not is_off(rules[0], name)
        and all(rule.numbers[name].value == rules[0].numbers[name].value for rule in rules)
    ]


def is_off(rule: Rule, name: str) -> bool:
    """Whether it is an option of the set-up that nobody has turned on."""
    number = rule.numbers[name]
    return (not number.value or number.value in ("none", "0")) and number.sets_the_scene


def guessed_in(thing: Answer) -> list[tuple[Rule, str]]:
    """Those of them that might really be otherwise, and do not just set the scene."""
    return [(rule, name) for rule, name in assumed_in(thing) if not rule.numbers[name].sets_the_scene]


def assumptions(thing: Answer, where: str = "To see them all, print the rule or use blastodds rules.") -> str:
    every = {meaning.clause(*one): one for part in _chief_parts(thing) for one in assumed_in(part)}
    guessed = [clause for clause, (rule, name) in every.items() if not rule.numbers[name].sets_the_scene]
    named = list(every) if len(every) <= _FEW else guessed[:_MOST]
    told = "; ".join(named)
    if len(named) == len(every) and not readings(thing):
        return told and f"Assumed, and not the game's own: {told}."
    if not told:
        return f"It rests on {'assumed numbers' if every else 'readings of the rules'}. {where}"
    return f"Assumed, and not the game's own: {told}. There are other assumptions too. {where}"


def play(parts: Sequence[Answer], *, picks: bool = True, who: bool = True) -> list[str]:
    """Who plays how. Only the first part's `picks` are told: those of several could not be told apart."""
    told = []
    for place, part in enumerate(parts):
        told += how_played(part.rules, who=who, picks=picks and not place)
    return list(dict.fromkeys(told))


def footnotes(thing: Answer) -> list[str]:
    notes = [*house_rules(thing), *play(thing.parts), *thing.remarks, assumptions(thing), method(thing)]
    return list(filter(None, notes))


def numbers(some: Iterable[Number], values: Mapping[str, str] = {}) -> Listing:
    """`values` has words for any that are not to be shown as they were typed."""
    rows = [(Code(one.name), values.get(one.name, one.text), ORIGINS[one.origin], one.note) for one in some]
    return Listing("Numbers", ("Number", "Value", "Origin", "Meaning"), rows)


def inputs(rules: dict[str, Rule]) -> list[Listing]:
    """The baseline's numbers, and how the other variants differ."""
    both = numbers(next(iter(rules.values())).numbers.values()), changes(rules)
    return [listing.trimmed() for listing in both if listing.rows]


def changes(rules: dict[str, Rule]) -> Listing:
    """How each variant differs from the first, with the origin of each changed number."""
    base = next(iter(rules.values()))
    rows: list[tuple[str, str, str, str]] = []
    for label, rule in list(rules.items())[1:]:
        if rule.name != base.name:
            rows.append((label, "rule", rule.name, ""))
        for name, number in rule.numbers.items():
            is_changed = name not in base.numbers or base.numbers[name].value != number.value
            if is_changed and name not in rule.choices.numbers:
                cells = meaning.cell_changes(base, rule, name) or [(Code(name), number.text)]
                rows += [(label, cell, text, ORIGINS[number.origin]) for cell, text in cells]
    return Listing("What each variant changes", ("Variant", "Number", "Value", "Origin"), rows)


def set_apart(base: Rule, rule: Rule) -> list[Number]:
    """The numbers that have another value than in `base`; and of those that it lacks, the designer's."""
    return [
        number
        for name, number in rule.numbers.items()
        if (number.value != base.numbers[name].value if name in base.numbers else number.origin == "yours")
    ]


def differing(base: Rule, rule: Rule, varied: Sequence[str] = ()) -> list[str]:
    """A clause for each number or cell in which a rule differs from another."""
    untold = *varied, *rule.choices.numbers, *rule.unused
    names = [number.name for number in set_apart(base, rule) if number.name not in untold and not number.table]
    return [clause for name in names for clause in meaning.changes(base, rule, name)]


def whose(part: Answer, study: Answer, preposition: str = "with") -> str:
    """The variant that a section is about, and what else it sets: "with “Cannon”, where skill is 3"."""
    if isinstance(part, Comparison):
        return ""
    rule = next(iter(part.rules.values()))
    apart = {label: differing(one, rule, part.varied) for label, one in study.rules.items()}
    label = min(apart, key=lambda label: (study.rules[label].name != rule.name, len(apart[label])))
    if study.rules[label].name != rule.name:
        named = f"by the rule {rule.name}"
    elif any(one != apart[label] or study.rules[k].name != rule.name for k, one in apart.items()):
        named = f"{preposition} “{label}”"
    else:
        named = ""
    return ", ".join(filter(None, [named, f"where {meaning.joined(apart[label])}" if apart[label] else ""]))


def set_up(part: Answer, study: Answer) -> str:
    """The same as a sentence."""
    return (words := whose(part, study)) and f"This is {words}."


def luck(figures: Sequence[Estimate]) -> str:
    """In place of a margin on every figure, the widest of them. Empty if they are exact."""
    margins = []
    for is_chance, words in (False, "a figure by up to {}"), (True, "a chance by up to {} in 100"):
        if widest := max((one.margin for one in figures if one.is_chance == is_chance and one.margin > 0), default=0):
            widest *= 100 if is_chance else 1
            margins.append(words.format(re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", upper(widest, places_for(widest)))))
    return f"Luck may have moved {listed(margins, 'or')} (95% margins)." if margins else ""


def widest_margin(figures: Sequence[Estimate]) -> str:
    return f"Simulated. {moved}" if (moved := luck(figures)) else "Exact."
