"""A result set against an older one: which inputs changed, and which figures moved by more than noise."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.as_json import plain
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.paired import unpaired
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.saved.snapshot import Name, Snapshot
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import counted, listed
from blastodds.kernels.rule import Rule

_ABSENT = "(not there)"
_DETAILS = 6  # changed cells shown for one table
_NAMED = 6  # in the verdict
_ONLY_LUCK = {"method", "trials", "seed", "precision"}
_OTHER_DICE = (
    "The two were simulated by versions of blastodds that roll other dice from the same seed, "
    "so their figures can differ by luck alone."
)


class Change(NamedTuple):
    """`where` is empty if the input changed in the same way everywhere."""

    name: str
    where: str
    was: str
    now: str


class Move(NamedTuple):
    name: str
    where: str
    was: Estimate
    now: Estimate
    difference: Estimate
    moved: bool


class Changes(Answer):
    """`inputs` are those that changed, and `moved` the figures that moved by more than noise, of all the `figures`."""

    def __init__(self, old: Snapshot, new: Snapshot, result: Answer | None) -> None:
        self._result, self.run = result, Run() if result is None else result.run
        changed = _changed(old.inputs, new.inputs)
        self.inputs, self._changed = [one for some in changed.values() for one in some], list(changed)
        self._added = {
            what for what, some in changed.items() if all((one.name, one.was) == (what, _ABSENT) for one in some)
        }
        self._other_dice = bool(old.streams and new.streams and old.streams != new.streams)
        self._answers = [
            Change(name.what, name.where, _words(old.answers.get(name, "no")), _words(new.answers.get(name, "no")))
            for name in old.answers | new.answers
            if old.answers.get(name) != new.answers.get(name)
            and (name.is_warning or (name in old.answers and name in new.answers))
        ]
        shared = [name for name in new.figures if name in old.figures]
        moves = {name: _move(name, old.figures[name], new.figures[name], len(shared)) for name in shared}
        # A distribution's values are listed only where its mean does not already show that it moved.
        self.figures = [
            move
            for name, move in moves.items()
            if not name.outcome or (move.moved and not moves[Name(name.outcome)].moved)
        ]
        self.moved = [move for move in self.figures if move.moved]
        self._lost, self._gained = (
            sum(not name.outcome for name in one.figures.keys() - other.figures.keys())
            for one, other in ((old, new), (new, old))
        )

    def _remarks(self) -> list[str]:
        return [] if self._result is None else self._result.remarks

    @property
    def rules(self) -> dict[str, Rule]:
        return {} if self._result is None else self._result.rules

    @property
    def sentences(self) -> list[str]:
        rule = next(iter(self.rules.values()), None)
        numbers = {name: meaning.label(rule, name) for name in self._changed if rule and name in rule.numbers}
        added = {name: label for name, label in numbers.items() if name in self._added}
        names = [numbers.get(name, name) for name in self._changed if name not in added]
        sentences = [f"Changed since the saved result: {listed(names, most=_NAMED + 1)}."] if names else []
        if added:
            sentences.append(f"New in the rule since it was saved: {listed(added.values(), most=_NAMED + 1)}.")
        sentences = sentences or ["No input has changed."]
        count = len(self.figures)
        noise = " by more than noise" if any(move.difference.margin > 0 for move in self.figures) else ""
        if self.moved:
            sentences.append(f"{len(self.moved):,} of {counted(count, 'figure')} moved{noise}.")
            if set(self._changed) <= _ONLY_LUCK:
                sentences.append("No number or file explains that, so the rule's own code may have changed.")
        elif count:
            sentences.append(f"No figure moved{noise}.")
        elif self._lost or self._gained:
            sentences.append("The two results have no figure in common: their measures or labels differ.")
        if self._other_dice:
            sentences.append(_OTHER_DICE)
        sentences += [f"{one.name}: {one.now}, where it was {one.was}." for one in self._answers[:_NAMED]]
        if count and (self._lost or self._gained):
            sentences.append(f"Not compared: {self._gained:,} only in this result, and {self._lost:,} only in the old.")
        return sentences

    def listings(self) -> list[Listing]:
        moved = [move[:5] for move in self.moved]
        found = [
            Listing("Inputs that changed", ("Input", "Where", "Was", "Now"), self.inputs),
            Listing("Figures that moved", ("Figure", "Where", "Was", "Now", "Change"), moved),
            Listing("Answers that changed", ("Answer", "Where", "Was", "Now"), self._answers),
        ]
        return [listing for listing in found if listing.rows]

    @property
    def frame(self) -> frames.Frame:
        """A row for each figure that both results have: what it was and is, and whether it moved."""
        rows = [
            (name, where, was.value, now.value, gap.value, gap.low, gap.high, moved)
            for name, where, was, now, gap, moved in self.figures
        ]
        return frames.of_rows(("figure", "where", "was", "now", "difference", "low", "high", "moved"), rows)

    def set_up(self) -> dict[str, Any]:
        return {}

    def details(self) -> dict[str, Any]:
        moved = [
            {"name": name, "where": where, "was": plain(was), "now": plain(now), "difference": plain(gap)}
            for name, where, was, now, gap, _ in self.moved
        ]
        changes = {"inputs": [one._asdict() for one in self.inputs], "answers": [a._asdict() for a in self._answers]}
        house_rule = " ".join(dict.fromkeys(rule.house_rule for rule in self.rules.values() if rule.house_rule))
        return {"house_rule": house_rule or None, **changes, "moved": moved}


def _move(name: Name, was: Estimate, now: Estimate, count: int) -> Move:
    """The two runs are taken as independent. With the same seed they are closer than that, so no move is overstated."""
    if was.is_missing or now.is_missing:
        return Move(name.what, name.where, was, now, Estimate.missing(""), was.note != now.note)
    was, now = (replace(one, is_chance=was.is_chance or now.is_chance) for one in (was, now))
    difference = unpaired(was, now)
    return Move(name.what, name.where, was, now, difference, bool(perturb.direction(difference, count)))


def _changed(old: dict[Name, Any], new: dict[Name, Any]) -> dict[str, list[Change]]:
    """Only places that both results have are compared. A change that is the same in them all is listed once."""
    places = {name.where for name in old} & {name.where for name in new}
    found: dict[str, dict[str, tuple[tuple[str, str, str], ...]]] = {}
    for name in old | new:
        is_meaning = name.is_meaning and not (name in old and name in new)
        if name.where in places and not is_meaning:
            parts = _details(name.what, old.get(name, _ABSENT), new.get(name, _ABSENT))
            found.setdefault(name.what, {})[name.where] = tuple(islice(parts, _DETAILS + 1))
    changes: dict[str, list[Change]] = {}
    for what, by_place in found.items():
        everywhere = len(set(by_place.values())) == 1
        for where, details in islice(by_place.items(), 1 if everywhere else None):
            rows = [*details[:_DETAILS], *([(f"{what}, and more", "", "")] if details[_DETAILS:] else [])]
            for part, was, now in rows:
                changes.setdefault(what, []).append(Change(part, "" if everywhere else where, was, now))
    return changes


def _details(name: str, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    """Each part of a value that differs: a row of a table, a cell of it, or a line of a map."""
    if old == new:
        return
    if isinstance(old, str) and isinstance(new, str) and "\n" in old.strip() and "\n" in new.strip():
        old, new = (text.strip().splitlines() for text in (old, new))
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inside = name if key == "rows" else f"{name}, {key}"
            yield from _details(inside, old.get(key, _ABSENT), new.get(key, _ABSENT))
        return
    elif not (isinstance(old, list) and isinstance(new, list) and any(isinstance(row, dict) for row in old + new)):
        yield name, _words(old), _words(new)
        return
    for number, rows in enumerate(zip_longest(old, new, fillvalue=_ABSENT), 1):
        yield from _details(f"{name}, row {number}" if len(old) > 1 or len(new) > 1 else name, *rows)


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, list):
        return ", ".join(map(_words, value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_words(item)}" for key, item in value.items())
    return "none" if value is None else str(value)
