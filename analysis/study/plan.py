"""Turning a study's keys into questions that are checked and ready to run."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions.arguments import Section
from blastodds.analysis.questions.compare import compare
from blastodds.analysis.questions.registry import QUESTIONS, declared
from blastodds.analysis.questions.second_guess.alternatives import refuse_unguessed
from blastodds.analysis.questions.sensitivity.nudges import nudges
from blastodds.analysis.results.answer import AS_WRITTEN, Answer
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study import choices
from blastodds.analysis.study.dice import NamedDice
from blastodds.analysis.study.numbers import Folder, Layer, layered
from blastodds.analysis.study.schema import CHOICES, RUN, SET_UP, Entry
from blastodds.kernels.errors import RuleError, errors_in, refuse_unknown, shown
from blastodds.kernels.rule import Rule

_FIRST_LOOK = 20_000  # trials


@dataclass(frozen=True, eq=False)
class _Part:
    """A variant, a section, or the measures that share a rule: each may name a rule, numbers and measures."""

    rule: Rule | None
    layer: Layer
    choices: Entry
    measures: tuple[Measure, ...] = ()


class Questions:
    """Each of `asks` runs one question. Making this refuses every mistake that needs no dice.

    The comparisons come first. `sections` has the rest by their places, each with its key and its number among those.
    `open_trials` has the places of any whose trials are left to us. They take only a first look, unless they are called
    with other options.
    """

    def __init__(self, top: Entry, folder: Path, options: Mapping[str, Any]) -> None:
        with errors_in("[dice]"):
            dice = NamedDice(top.get("dice", {}))
        self.folder, self.loaded = Folder(folder, dice), dict[str, Rule]()
        self.options = {key: top[key] for key in RUN if key in top} | dict(options)
        run = Run.asked(**self.options)
        is_open = run.method != "exact" and self.options.keys().isdisjoint({"trials", "precision"})
        self._first_look: dict[str, Any] = {"trials": _FIRST_LOOK} if is_open else {}
        self._top = self._part(top, "[numbers]", "rule")
        self._variants = self._read_variants(top["variant"])
        self._groups = self._read_measures(top["measure"])
        entries = {(kind, k): entry for kind in QUESTIONS for k, entry in enumerate(top[kind], 1)}
        setups = {(kind, k): self._setup(f"[[{kind}]] {k}", entry) for (kind, k), entry in entries.items()}
        pairs = [(group, variant) for group in self._groups for variant in self._variants.values()]
        self._check_names([*pairs, *setups.values()])
        # With nothing to compare, a number may be left unset for a sweep to fill in.
        first = next((kind for kind, _ in entries), None)
        skip = first and not top["variant"] and (declared(first).leads or self._rule(*pairs[0]).variant.unset)
        if not isinstance(stepped := top.get("sensitivity", True), bool):
            with errors_in("sensitivity"):
                nudges(self._rule(*pairs[0]), stepped)
        if isinstance(guesses := top.get("guesses"), list):
            rules = [self._rule(*pair) for pair in pairs]
            with errors_in("guesses"):
                refuse_unguessed(rules, guesses)
        self.measures_numbers = [
            {label: group.layer.numbers.keys() - one.layer.numbers.keys() for label, one in self._variants.items()}
            for group in self._groups
        ]
        self.asks = [] if skip else [self._comparison(group) for group in self._groups]
        self.sections = dict(enumerate(entries, len(self.asks)))
        self.asks += [self._section(kind, entry, setups[kind, k]) for (kind, k), entry in entries.items()]
        own_trials = {place for place, (kind, _) in self.sections.items() if QUESTIONS[kind].own_trials}
        self.open_trials = set(range(len(self.asks))) - own_trials if is_open else set()

    @property
    def files(self) -> list[str]:
        """The files that the study reads."""
        named = [*self.folder.named, *(file for rule in self.loaded.values() for file in rule.files)]
        return [file for file in dict.fromkeys(named) if Path(file).is_file()]

    def _part(self, entry: Entry, place: str, rule_place: str = "") -> _Part:
        with errors_in(rule_place or place):
            rule = self._load(entry["rule"]) if "rule" in entry else None
        layer = Layer(place, entry.get("numbers", {}), self.folder)
        return _Part(rule, layer, {key: entry[key] for key in CHOICES if key in entry})

    def _load(self, name: str) -> Rule:
        if name not in self.loaded:
            if in_file := re.fullmatch(r"(.+\.py)(:\w*)?", name.strip(), re.IGNORECASE):
                self.loaded[name] = load(f"{self.folder.file(in_file[1])}{in_file[2] or ''}")
            else:
                is_built_in = re.fullmatch(r"[\w.]+\.\w+", name.strip())
                self.loaded[name] = load(name if is_built_in else self.folder.dice.in_roll(name))
        return self.loaded[name]

    def _read_variants(self, entries: list[Entry]) -> dict[str, _Part]:
        variants = {}
        for entry in entries:
            if (label := entry["label"]) in variants:
                raise RuleError(f"two variants have the label {shown(label)}. Give each its own.")
            own = (Measure.read(entry["measure"]),) if "measure" in entry else ()
            variants[label] = replace(self._part(entry, f"[[variant]] {shown(label)}"), measures=own)
        return variants or {AS_WRITTEN: self._part({}, "[numbers]")}

    def _read_measures(self, entries: list[Entry]) -> list[_Part]:
        """Measures of the same rule and numbers share one run."""
        groups: dict[str, _Part] = {}
        labels = set()
        for number, entry in enumerate(entries, 1):
            read = Measure.read(entry["of"])
            if read.given and entry.get("given"):
                raise RuleError(f'[[measure]] {number} says "given" twice. Join the two with "and".')
            measure = Measure(read.of, read.given or entry.get("given", ""), entry.get("label", ""))
            if str(measure) in labels:
                raise RuleError(f"two measures have the label {shown(str(measure))}. Give each its own.")
            labels.add(str(measure))
            part = self._part(entry, f"[[measure]] {number}")
            part = replace(part, rule=None) if part.rule is self._top.rule else part
            group = groups.get(key := f"{id(part.rule)} {part.layer.numbers} {part.choices}", part)
            groups[key] = replace(group, measures=(*group.measures, measure))
        return list(groups.values()) or [self._part({}, "[numbers]")]

    def _setup(self, place: str, entry: Entry) -> tuple[_Part, _Part, _Part]:
        """A section starts from the baseline and the first measure's rule, unless it names others."""
        own = self._part(entry, place)
        with errors_in(place):
            variant = self._variant(entry.get("variant", next(iter(self._variants))))
        asked = entry.get("measure", [])
        names = [asked] if isinstance(asked, str) else asked
        fitting = [group for group in self._groups if own.rule in (None, self._bare(group, variant))]
        named = [group for group in fitting if any(measure.label in names for measure in group.measures)]
        if len(named) > 1:
            raise RuleError(f"{place}: its measures belong to different rules. Write a section for each.")
        group = next(iter(named or fitting), None) or self._part({}, place)
        known = {measure.label: measure for measure in group.measures if measure.label}
        with errors_in(place):
            measures = tuple(Measure.read(known.get(name, name) if isinstance(name, str) else name) for name in names)
        usual = self._measures(group, variant) if fitting else ()
        return group, variant, replace(own, measures=measures or usual)

    def _variant(self, label: str) -> _Part:
        refuse_unknown("there is no variant", label, among=self._variants)
        return self._variants[label]

    def _measures(self, group: _Part, variant: _Part) -> tuple[Measure, ...]:
        """A variant's own measure stands in for the study's first."""
        if variant.measures and group is self._groups[0]:
            return *variant.measures, *group.measures[1:]
        return group.measures

    def _bare(self, group: _Part, variant: _Part, *own: _Part) -> Rule:
        if group.rule and variant.rule not in (None, group.rule, self._top.rule):
            raise RuleError(
                f"{group.layer.place} and {variant.layer.place} each name a rule, so it is not clear which to run. "
                "Put one of them in a study of its own."
            )
        rule = next((part.rule for part in (*own, group, variant, self._top) if part.rule), None)
        if rule is None:
            raise RuleError('no rule is named. Add a line such as rule = "warstrike.grenade" at the top.')
        return rule

    def _rule(self, *parts: _Part) -> Rule:
        """The study's own choices are for its own rule. A number set below the pick of it is no longer picked."""
        bare, every = self._bare(*parts), (self._top, *parts)
        rule, has_picks = layered(bare, [part.layer for part in every]), False
        for part in every if bare is self._top.rule or self._top.rule is None else parts:
            with errors_in(part.layer.place if part is not self._top else "The study's choices"):
                if has_picks and (fixed := part.layer.numbers.keys() & rule.choices.numbers):
                    rule = rule.using(**{name: one for name, one in part.layer.taken_by(bare).items() if name in fixed})
                rule = choices.with_choices(rule, part.choices, partial(self.folder.options, rule))
                has_picks |= "pick" in part.choices
        return rule

    def _check_names(self, setups: list[tuple[_Part, ...]]) -> None:
        offered: dict[Layer, list[Rule]] = {}
        for parts in setups:
            for part in self._top, *parts:
                offered.setdefault(part.layer, []).append(self._bare(*parts))
        for layer, rules in offered.items():
            layer.check_names(rules, offered)

    def _comparison(self, group: _Part) -> Callable[..., Answer]:
        entries: dict[str, Any] = {}
        baseline = next(iter(self._variants.values()))
        measures = group.measures or baseline.measures or (Measure.read(self._bare(group, baseline).measure),)
        for label, variant in self._variants.items():
            rule = self._rule(group, variant)
            own = self._measures(group, variant) or measures
            with errors_in(variant.layer.place if len(self._variants) > 1 and variant.rule else group.layer.place):
                for measure in own:
                    Reader(measure, rule)
            with errors_in(variant.layer.place):
                rule.plan()
            entries[label] = rule if own[0] == measures[0] else (rule, own[0])
        return partial(compare, entries, list(measures), **self.options, **self._first_look)

    def _section(self, kind: str, entry: Entry, setup: tuple[_Part, _Part, _Part]) -> Callable[..., Answer]:
        group, _, own = setup
        rule = self._rule(*setup)

        def variant(label: str) -> tuple[Rule, Measure | None]:
            named = self._variant(label)
            return self._rule(group, named), next(iter(named.measures), None)

        given = {key: value for key, value in entry.items() if key not in SET_UP}
        values = partial(self.folder.values, rule)
        section = Section(rule, given, own.measures, self.options, self.folder.file, values, variant)

        def planned(run: Mapping[str, Any]) -> Callable[[], Answer]:
            with errors_in(own.layer.place):
                return declared(kind).in_study(replace(section, options={**self.options, **run}))

        is_open = not QUESTIONS[kind].own_trials
        first = planned(self._first_look if is_open else {})
        return lambda **run: (planned(run) if run and is_open else first)()
