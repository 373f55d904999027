"""A rule's number as a reader should see it: by its meaning and its resolved value, not its name in the code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from blastodds.analysis.results.wording import events
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs.values import Choice
from blastodds.kernels.model.declarations import Missing
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule, is_notation

_LONGEST = 60  # characters of a value that a sentence quotes
_CELLS = 3  # of a table, whose changes are told one by one
_PLURAL = re.compile(r"(^|’s? )([a-z]+[^isu]s|dice|men)$")  # "shots", but not "toughness" or "bonus"
_SIGNS = {
    r">=|≥|=>": " at least ",
    r"<=|≤|=<": " at most ",
    r"!=|≠": " is not ",
    r"==?(?= ?-?\d)": " exactly ",
    r"==?": " is ",
    r">": " over ",
    r"<": " under ",
    r" - ": " less ",
    r" \+ ": " plus ",
    r"\*": "×",
    "_": " ",
    r"[\"']": "",
}


def label(rule: Rule, name: str) -> str:
    """What to call it, as in "flip distance". A name that its writer did not describe stands as it was typed."""
    if name not in rule.numbers:
        return name.replace("_", " ")
    declared = rule.numbers[name].declaration.declared
    return declared.label or (name.replace("_", " ") if declared.note and name[1:2] != "_" else name)


def _resolved(rule: Rule, name: str) -> Any:
    """A number that is left as none takes the value that `prepare` gives it."""
    number = rule.numbers[name]
    if number.parsed is not None:
        return number.parsed
    try:
        return (
            vars(rule.variant.prepared).get(name) if number.kind in ("whole", "decimal", "length", "chance") else None
        )
    except RuleError:  # a sweep's rule may be forbidden, or incomplete, until the swept numbers are set
        return None


def value(rule: Rule, name: str) -> str:
    """Its value in words, as in "3 in" or "throw back"."""
    number = rule.numbers[name]
    if number.parsed is None and (resolved := _resolved(rule, name)) is not None:
        return number.declaration.kind.show(resolved, rule.unit)
    is_words = number.kind == "choice" or (
        number.kind == "list"
        and all(isinstance(k, Choice) for k in (() if number.parsed is Missing else number.parsed or ()))
    )
    return number.text.replace("_", " ") if is_words else number.text


def amount(rule: Rule, name: str) -> Estimate | str:
    """Its value as a condition can test it."""
    resolved = _resolved(rule, name)
    if rule.numbers[name].kind == "choice" or not isinstance(resolved, int | float | Fraction):
        return value(rule, name)
    return Estimate.exact(Fraction(resolved if isinstance(resolved, int | Fraction) else str(resolved)))


def declared_clause(rule: Rule, name: str, plain: Any, text: str) -> str:
    """What the rule's writer gave as `says` for this value, if anything."""
    says = rule.numbers[name].declaration.declared.says if name in rule.numbers else ""
    if isinstance(says, Mapping):
        by_word = {key.word if isinstance(key, Choice) else key: words for key, words in says.items()}
        says = by_word.get(plain, "") if isinstance(plain, str | int | float | None) else ""
    elif plain is None:  # "a miss moves none" would be nonsense
        says = "" if "{}" in says else says
    elif "{}" not in says and name in rule.numbers and _is_replaced(rule.numbers[name]):
        says = ""  # words with no place for the value are about the writer's own
    if re.search(r"\+$|[<>=]", text):  # a check such as 4+, where a fraction might have been
        says = str(says).replace("with chance {}", "on {}")
    if text == "1":
        says = str(says).replace("with chance {}", "every time")
    return str(says).replace("{}", text).replace("{s}", "" if plain in (1, "any") else "s")


def _is_replaced(number: Number) -> bool:
    return number.origin != number.declaration.declared.origin


def is_quotable(number: Number) -> bool:
    """Whether its value is short enough for a sentence."""
    if number.kind == "rows":
        entries = () if number.parsed is Missing else number.parsed or ()
        return all(isinstance(entry, Formation) for entry in entries) and len(number.text) <= 2 * _LONGEST
    return number.kind != "map" and len(number.text) <= _LONGEST


def cell_changes(old: Rule, new: Rule, name: str) -> list[tuple[str, str]]:
    """What to call each cell in which a table differs, and its new value. Empty unless a few cells tell it all."""

    def walk(was: Any, now: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
        if isinstance(was, dict) and isinstance(now, dict) and was.keys() <= now.keys():
            for key in now:
                yield from walk(was.get(key), now[key], path if key == "rows" else (*path, str(key)))
        elif not path and isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
            for place, (before, row) in enumerate(zip(was, now, strict=True), 1):
                own = row.get("name") if isinstance(row, dict) and before.get("name") == row.get("name") else ""
                yield from walk(before, row, (own or (f"row {place}" if now[1:] else ""),))
        elif was != now:
            yield path, now

    if name not in old.numbers or (kind := new.numbers[name].kind) not in ("rows", "table", "bands"):
        return []
    changed, found = list(walk(old.numbers[name].value, new.numbers[name].value, ())), []
    for path, plain in changed:
        if not path or changed[_CELLS:] or isinstance(plain, dict | list) or "\n" in str(plain):
            return []
        cell = ".".join(filter(None, path))
        if cell in new.numbers and new.numbers[cell].table == name:
            found.append((label(new, cell), value(new, cell)))
        else:
            where = " in ".join(reversed([part.replace("_", " ") for part in path if part]))
            where = where if kind == "rows" or where == "roll" else f"the entry for {where}"
            shown = (
                ("no", "yes")[plain] if isinstance(plain, bool) else f"{plain:g}" if isinstance(plain, float) else plain
            )
            found.append((f"{where} {'of' if kind == 'rows' else 'in'} the {label(new, name)}", str(shown)))
    return found


def changes(old: Rule, new: Rule, name: str) -> list[str]:
    """Clauses for how one number differs from another rule's."""
    if cells := cell_changes(old, new, name):
        return [_is(cell, text) for cell, text in cells]
    return [clause(new, name) if is_quotable(new.numbers[name]) else f"there is a change to the {label(new, name)}"]


def clause(rule: Rule, name: str) -> str:
    """That it has its value, as in "a miss moves 3 in". It reads on from "I assumed that"."""
    number = rule.numbers[name]
    return _clause(rule, number, _resolved(rule, name) if number.parsed is None else number.value, value(rule, name))


def clause_if(rule: Rule, name: str, other: Any) -> str:
    """The clause that it would have with another value."""
    number = rule.as_read(name, other)
    said = _clause(
        rule, number, number.value, number.text.replace("_", " ") if number.kind == "choice" else number.text
    )
    return said if said != clause(rule, name) else f"my guess at the {label(rule, name)} is wrong"


def _clause(rule: Rule, number: Number, plain: Any, text: str) -> str:
    name = label(rule, number.name)
    if said := declared_clause(rule, number.name, plain, text if is_quotable(number) else "as I set it"):
        return said
    if number.kind == "flag" and plain is not None:
        return f"“{name}” is {'on' if plain else 'off'}"
    if number.kind in ("whole", "directions"):
        return _is(name, text)
    if number.kind == "rows" and plain == [] and name.endswith("s"):
        return f"there are no {name}"
    if number.kind == "rows":
        return f"the {name} {'are' if name.endswith('s') else 'is'} {text if is_quotable(number) else 'my own'}"
    return f"{name} is {text if is_quotable(number) else 'my own'}"


def is_plural(name: str) -> bool:
    """Whether a label is a plural, such as "shots" or "Reds’ models"."""
    return bool(_PLURAL.search(name))


def _is(name: str, text: str) -> str:
    return f"the number of {name} is {text}" if is_plural(name) and text.isdigit() else f"{name} is {text}"


def joined(clauses: Sequence[str]) -> str:
    """Clauses that hold commas of their own are kept apart by semicolons."""
    mark = "; " if any("," in clause for clause in clauses) else ", "
    is_short = len(clauses) < 2 or (len(clauses) == 2 and mark == ", " and " and " not in "".join(clauses))
    return listed(clauses) if is_short else f"{mark.join(clauses[:-1])}{mark}and {clauses[-1]}"


def is_whole_result(measure: Measure, rule: Rule) -> bool:
    """Whether it is all that a roll, or a rule of one function, gives."""
    return measure in (Measure("total"), Measure("result")) and list(rule.outcomes) == [measure.of]


def heading(measure: Measure, *rules: Rule) -> str:
    """A measure's label, or else the measure put into words. A lone roll or function goes by its own name."""
    first = rules[0]
    if measure.label:
        return measure.label
    for side, event in first.choices.wins.items():
        if measure.text.split() == event.split():
            return f"{capital(side)} wins"
    if inner := measure.inside_sd:
        return f"Swing in {_in_words(inner.text, first)} (standard deviation)"
    if is_whole_result(measure, first) and all(rule.name == first.name for rule in rules):
        return first.name if is_notation(first) else capital(first.name.rpartition(":")[2].replace("_", " "))
    is_roll = measure == Measure("total")
    are_whole = all(is_whole_result(measure, rule) or (is_roll and is_notation(rule)) for rule in rules)
    if are_whole and all(Reader(measure, rule).is_event for rule in rules):
        return "Chance of success"
    words = ", given ".join(_in_words(text, first) for text in (measure.of, measure.given) if text)
    return words if re.match(r"[a-z]\b", measure.of) else capital(words)


class Headed(str):
    """Text that opens with a `head`, such as a measure's heading. Where that is said already, the `rest` is enough."""

    head: str
    rest: str


def headed(head: str, rest: str) -> Headed:
    made = Headed(f"{head} {rest}")
    made.head, made.rest = head, rest
    return made


def _in_words(expression: str, rule: Rule) -> str:
    expression = events.in_words(expression, rule)
    for sign, words in _SIGNS.items():
        expression = re.sub(sign, words, expression)
    return " ".join(expression.split())


def capital(text: str) -> str:
    """A name from the code, such as `a_men` or `n`, is left as it was typed."""
    return text if re.match(r"[^\W_]*_|\w($|:| -?\d)", text) else text[:1].upper() + text[1:]
