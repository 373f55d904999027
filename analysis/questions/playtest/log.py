"""A log of games played: a row for each trial, a column for each outcome that was noted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import Any

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.totals import MOST_TRIALS, term_of
from blastodds.analysis.stats.convolution import Exact, Point, Term
from blastodds.analysis.stats.joint_totals import can_add_up_to
from blastodds.analysis.stats.rounding import as_number
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.perturb import runnable
from blastodds.analysis.vary.sheets import numbers_in, read_sheet
from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables import reader
from blastodds.kernels.model.state import Slot
from blastodds.kernels.rule import Rule

COUNT = "trials"  # the heading of the column that says how many trials a row adds up
_AMPLE = 20  # simulated trials for each one logged, from which an order that none of them broke is trusted
_MEASURING = Fraction(1, 20)  # of its range, by which a measured length may lie outside what the rule gives


@dataclass(frozen=True)
class Entry:
    """One row. `seen` has the outcomes that it records, in the log's order, added up over `count` trials."""

    where: str
    setting: Key
    count: int
    seen: Mapping[str, Exact]


class Log:
    """`settings` has a bundle for each different set of numbers that the rows carry."""

    def __init__(self, rule: Rule, source: Any) -> None:
        self.rule = rule
        self.slots = {name: slot for name, slot in rule.slots.items() if slot.is_outcome}
        columns = [*rule.outcomes, *rule.variant.numbers.names()]
        counts = [] if COUNT in columns else [COUNT]
        wholes = [name for name, slot in self.slots.items() if slot.type != "float"]
        self.sheet = read_sheet(source, "log", reader.Columns(columns + counts), optional=counts, wholes=wholes)
        self.entries: list[Entry] = []
        places, bundles = dict[str, str](), dict[str, dict[str, Any]]()
        for line in self.sheet.lines:
            if names := [name for name in self.sheet.columns if name in line.cells and name in self.slots]:
                numbers = numbers_in(self.sheet, line, rule)
                place = places.setdefault(repr(sorted(numbers.items())), line.where)
                bundles.setdefault(place, numbers)
                given = line.cells.get(COUNT, 1) if counts else 1
                count = values.whole_between(f"{line.where}: {COUNT}", given, 1, MOST_TRIALS)
                seen = {name: self._read(line, name, count) for name in names}
                self.entries.append(Entry(line.where, f"those of {place}", count, seen))
        if not self.entries:
            advice = f"Give it a column for at least one of {listed(rule.outcomes, 'or')}."
            raise RuleError(f"{self.sheet.where}: the log records none of the rule's outcomes. {advice}")
        self.outcomes = [name for name in self.sheet.columns if any(name in one.seen for one in self.entries)]
        self.trials = sum(entry.count for entry in self.entries)
        limits.at_most("The number of trials in the log", self.trials, MOST_TRIALS)
        self.settings = Bundles(rule, "numbers", {f"those of {place}": one for place, one in bundles.items()})
        for place, numbers in bundles.items():
            if isinstance(why := runnable(rule, **numbers), str):
                raise RuleError(f"{place}: {why}")

    def _read(self, line: reader.Line, name: str, count: int) -> Exact:
        slot, cell = self.slots[name], line.cells[name]
        with values.reading(place := f"{line.where}: {name}", cell):
            if slot.words:
                codes = {word: code for code, word in slot.words}
                code = codes[values.one_of(place, cell, codes)]
                if count > 1:
                    raise values.Unreadable("Words cannot be added up, so give each trial a row of its own.")
                return code
            if slot.type == "float":
                exact = Fraction(str(values.length(cell, self.rule.unit))) if slot.is_length else values.fraction(cell)
                return slot.value(slot.code(float(exact)))
            return int(values.flag(cell)) if slot.type == "bool" and count == 1 else values.how_many(cell)

    def written(self) -> list[dict[str, Any]]:
        """The rows as a study can hold them."""
        numbers = {key: self.settings.written(key) for key in self.settings.keys}
        return [
            numbers[entry.setting]
            | ({COUNT: entry.count} if entry.count > 1 else {})
            | {name: in_cell(self.slots[name], value) for name, value in entry.seen.items()}
            for entry in self.entries
        ]

    def one_trial(self, results: Mapping[Key, Result]) -> dict[Key, Term]:
        """For each setting, the joint weights of the log's outcomes."""
        return {key: term_of(result, self.outcomes, 1) for key, result in results.items()}

    def margin(self, term: Term, names: Sequence[str]) -> Counter[tuple[Exact, ...]]:
        """The joint weights of only these outcomes."""
        places, found = [self.outcomes.index(name) for name in names], Counter[tuple[Exact, ...]]()
        for point, weight in term.weights.items():
            found[tuple(point[k] for k in places)] += weight
        return found

    def refuse_impossible(self, terms: Mapping[Key, Term]) -> None:
        """A result that the rule cannot give is likelier a slip of the pen, or another rule, than evidence."""
        kinds: dict[object, Entry] = {}
        for entry in self.entries:
            kinds.setdefault((entry.setting, entry.count, *entry.seen.items()), entry)
        for entry in kinds.values():
            for name in entry.seen:
                self._check_alone(entry, name, terms[entry.setting])
            self._check_together(entry, terms[entry.setting])

    def _check_alone(self, entry: Entry, name: str, term: Term) -> None:
        slot, value, weights = self.slots[name], entry.seen[name], self.margin(term, [name])
        least, most = (entry.count * end(weights)[0] for end in (min, max))
        has_unseen = _may_have_missed(term, weights)
        slack = most - least if has_unseen else (most - least) * _MEASURING if slot.type == "float" else 0
        is_inside = (max(least - slack, 0) if least >= 0 else least - slack) <= value <= most + slack
        if is_inside and ((value,) in weights or entry.count > 1 or has_unseen or slot.type == "float"):
            return
        if slot.words or (len(weights) <= 6 and entry.count == 1):
            gives = listed((in_cell(slot, point[0]) for point in sorted(weights)), "or")
        else:
            gives = f"from {as_number(least):,} to {as_number(most):,}"
            gives += f" in {entry.count:,} trials" if entry.count > 1 else ""
        raise RuleError(
            f"{entry.where}: {name} is {shown(in_cell(slot, value))}, {_never(term)}. It gives {gives}. {_CURE}"
        )

    def _check_together(self, entry: Entry, term: Term) -> None:
        names = [name for name in entry.seen if self.slots[name].type != "float"]
        weights = self.margin(term, names)
        seen = tuple(entry.seen[name] for name in names)
        if not names[1:] or (entry.count == 1 and seen in weights):
            return
        wrong = _breaks_an_order(weights, seen) if not term.simulated or term.total >= _AMPLE * self.trials else ()
        if not wrong and not _may_have_missed(term, weights):
            wrong = () if entry.count > 1 and can_add_up_to(weights, entry.count, seen) else range(len(names))
        if wrong:
            cells = listed(f"{names[k]} is {in_cell(self.slots[names[k]], seen[k])}" for k in wrong)
            raise RuleError(f"{entry.where}: {cells}, {_never(term, ' together')}. {_CURE}")


_CURE = "Check the row, and that the rule has the numbers that you played with."


def _may_have_missed(term: Term, weights: Mapping[Any, int]) -> bool:
    """A simulation that met some result only once or twice has likely missed others (Good and Turing)."""
    return term.simulated and min(weights.values()) <= 2


def _breaks_an_order(weights: Mapping[Point, int], seen: Point) -> Sequence[int]:
    """The places of two outcomes of which one never passes the other, as kills never pass hits, but here does."""
    for less, more in permutations(range(len(seen)), 2):
        if seen[less] > seen[more] and all(point[less] <= point[more] for point in weights):
            return sorted((less, more))
    return ()


def _never(term: Term, how: str = "") -> str:
    if term.simulated:
        return f"which the rule never gave{how} in {term.total:,} simulated trials"
    return f"which the rule cannot give{how}"


def in_cell(slot: Slot, value: Exact) -> str | int | float:
    return dict(slot.words).get(int(value), str(value)) if slot.words else as_number(value)
