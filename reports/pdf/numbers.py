"""The list of numbers at the back of a report, less those that cannot matter."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.study.study import Study
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.content.key_table import focus
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block

_ORDER = "yours", "rules", "elsewhere", "assumed"
_CELLS = 200  # of a sweep: each is prepared again to see what it uses


def section(study: Study) -> list[Block]:
    """The baseline's numbers, and then those that only the other rules have."""
    rules = caveats.every_rule(study)
    used = {name for part in study.parts for name in _used(part)}
    varied = {name for part in study.parts for name in part.varied}
    on = {name for one in rules for name in one.numbers if one.credit or not caveats.is_off(one, name)}
    used &= varied | on  # a rule for any game has many options that this game lacks
    numbers, values = list[Number](), dict[str, str]()
    for rule in rules:
        for name in rule.numbers:
            if name in used and name not in values:
                picking = next((one for one in rules if one.choices.well and name in one.choices.numbers), rule)
                number, values[name] = _shown(picking, name, is_varied=name in focus(study).varied)
                numbers.append(number)
    numbers.sort(key=lambda number: _ORDER.index(number.origin))
    notes = []
    if guesses := sum(number.origin == "assumed" for number in numbers):
        notes.append(f"Assumed: {guesses} of {len(numbers)}. An assumed number is a stand-in, and not the game's own.")
    if left := len({name for rule in rules for name in rule.numbers} - used):
        notes.append(f"Left out: {left} that are not in use here.")
    title = f"In “{next(iter(study.rules))}”" if len(study.rules) > 1 else ""
    table = replace(caveats.numbers(numbers, values), title=title, note=" ".join(notes))
    return blocks.section("The numbers", blocks.table(table, "dense") + _sheets(rules[0], values))


def _is_sheet(rule: Rule, name: str) -> bool:
    """Whether it is a table of named rows, such as a battle's units, which is too long for one cell."""
    number = rule.numbers[name]
    is_named = number.kind == "rows" and all(isinstance(row, dict) and row.get("name") for row in number.parsed or ())
    return is_named and len(number.parsed or ()) > 1


def _sheets(rule: Rule, names: Iterable[str]) -> list[Block]:
    found = []
    for name in (name for name in names if name in rule.numbers and _is_sheet(rule, name)):
        number = rule.numbers[name]
        rows = [(row.pop("name"), replace(number, parsed=(row,)).text) for row in map(dict, number.parsed)]
        found += blocks.table(Listing(meaning.capital(name), ("Name", "Has"), rows), "dense")
    return found


def _shown(rule: Rule, name: str, *, is_varied: bool) -> tuple[Number, str]:
    """The number, and its value in words. One that is varied or picked is no longer assumed."""
    number = rule.numbers[name]
    if is_varied or name in rule.choices.numbers:
        return replace(number, origin="yours"), "varied" if is_varied else "picked in play"
    if _is_sheet(rule, name):
        return number, "as below"
    resolved = meaning.value(rule, name) if number.parsed is None else number.text
    return number, number.text if resolved == number.text else f"{number.text} ({resolved})"


def _used(part: Answer) -> Iterator[str]:
    """The numbers that may matter to any case that it ran. Where those cases are not known, that is all of them."""
    rules = list(part.rules.values())
    if isinstance(part, Sweep) and len(part.found) <= _CELLS:
        rules = [found.rule for found in part.found.values() if isinstance(found, Result)]
    elif isinstance(part, Solution):
        rules.append(part.result.rule)
    elif part.varied:
        yield from (name for rule in rules for name in rule.numbers)
    yield from part.varied
    for rule in rules:  # what a pick did not use still weighed in the picking
        yield from rule.numbers.keys() - (() if rule.choices.own_picks else rule.unused)
