"""Signs of a broken rule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.check.dominated import dominated
from blastodds.analysis.questions.check.knife_edge import edges
from blastodds.analysis.questions.check.lopsided_table import lopsided
from blastodds.analysis.questions.check.never_ends import endings
from blastodds.analysis.questions.check.pointless_throw import throws
from blastodds.analysis.questions.check.probe import NEVER_ENDS, NO_EFFECT, Finding, OutOfWork, Probe
from blastodds.analysis.questions.check.unreachable_row import rows
from blastodds.analysis.questions.check.unused_number import idle
from blastodds.analysis.questions.check.worse_odds import reversals
from blastodds.analysis.results import frames
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.loop_guard import Runaway, refuse_runaway
from blastodds.kernels import job, progress
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule

_COLUMNS = "kind", "about", "numbers", "variant", "text"


class Warnings(Answer, Sequence[Finding]):
    """What `check` found. Each warning has a `kind`, and its `str()` is a sentence."""

    def __init__(self, rules: Mapping[str, Rule], found: Sequence[Finding], cut_short: Sequence[str], run: Run) -> None:
        self._checked, self._found, self.cut_short, self.run = dict(rules), list(found), list(cut_short), run

    def __getitem__(self, place: Any) -> Any:
        return self._found[place]

    def __len__(self) -> int:
        return len(self._found)

    @property
    def rules(self) -> dict[str, Rule]:
        return self._checked

    @property
    def faults(self) -> int:
        return len(self)

    @property
    def sentences(self) -> list[str]:
        names = listed(dict.fromkeys(rule.name for rule in self._checked.values()))
        told = [f"{len(self) or 'No'} warning{'' if len(self) == 1 else 's'} for {names}."]
        if self.cut_short:
            told.append(f"The rule is too big to finish looking for {listed(self.cut_short, 'or')}.")
        return told

    def listings(self) -> list[Listing]:
        return [Listing("Warnings", ("Kind", "Warning"), [(found.kind, str(found)) for found in self])]

    def _records(self) -> list[dict[str, Any]]:
        rows = ((one.kind, one.about, dict(one.numbers), one.variant, str(one)) for one in self)
        return [dict(zip(_COLUMNS, row, strict=True)) for row in rows]

    @property
    def frame(self) -> frames.Frame:
        return frames.of_records(self._records(), _COLUMNS)

    def details(self) -> dict[str, Any]:
        return {"warnings": self._records()}


def _look(probe: Probe, measure: Measure, *, in_study: bool = False) -> tuple[list[Finding], list[str]]:
    """The warnings, and the searches that ran out of work. Those that range over every number need `nearby`."""
    searches = {  # generators, so none has begun
        "a process that never ends": endings(probe),
        "a knife edge": edges(probe, measure),
        "a throw that does not matter": throws(probe, measure),
        "a row that cannot come up": rows(probe),
        "a lopsided table": lopsided(probe),
        "an option that is never best": dominated(probe),
    }
    if probe.nearby:
        searches["a better stat with worse odds"] = reversals(probe, measure)
        searches["a number with no effect"] = idle(probe, only_if_set=in_study)
    found, cut_short = list[Finding](), []
    for name, search in searches.items():
        probe.reset_budget()
        try:
            found += search  # which keeps those that came before the work ran out
        except OutOfWork:
            cut_short.append(name)
    return found, cut_short


def of_variants(rules: Mapping[str, Rule], variants: Sequence[tuple[str, Rule, Measure]], run: Run) -> Warnings:
    """Each rule is checked in full where it first appears, and its later variants just as they stand."""
    found: list[tuple[Rule, Finding]] = []
    cut_short, how = dict[str, None](), replace(run, method="exact")

    def look(place: int) -> tuple[Probe, list[Finding], list[str]]:
        rule, measure = variants[place][1:]
        nearby = all(rule.body != other.body for _, other, _ in variants[:place])
        return (probe := Probe(rule, run, nearby=nearby)), *_look(probe, measure, in_study=True)

    looks = progress.over(look, range(len(variants)), "checks")
    for (label, rule, _), (probe, findings, unfinished) in zip(variants, looks, strict=True):
        found += [(rule, replace(finding, variant="" if probe.nearby else label)) for finding in findings]
        cut_short |= dict.fromkeys(unfinished)
        how = how if probe.is_exact else probe.how
    return Warnings(rules, _once_each(found, [rule for _, rule, _ in variants]), list(cut_short), how)


def _once_each(found: Sequence[tuple[Rule, Finding]], checked: Sequence[Rule]) -> list[Finding]:
    """A variant that has a fault speaks for a setting that would. A number is idle only if no rule here uses it."""
    kept: dict[tuple[str, str, str], Finding] = {}
    several = len({rule.name for rule in checked}) > 1
    for rule, finding in found:
        key = rule.name, finding.kind, finding.about
        if key not in kept or (kept[key].numbers and not finding.numbers):
            kept[key] = replace(finding, rule=rule.name * several)
    return [
        finding
        for (_, kind, about), finding in kept.items()
        if kind != NO_EFFECT or all((rule.name, kind, about) in kept for rule in checked if about in rule.numbers)
    ]


@job.unedited()
def check(
    rule: Rule | str,
    measure: str | Measure | None = None,
    *,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Warnings:
    """Look for signs of a broken rule, as it stands and with settings near these.

    They are a process that never ends, a number with no effect, a table row that cannot come up, a lopsided table, a
    better stat with worse odds, a knife edge, an option that is never best, and a choice that is no choice.

    Args:
        rule: A rule, or its name.
        measure: What "worse odds" means. By default, the rule's usual measure.
        method, seed, threads: As for `odds`.
        trials: The most that any one of its many runs may have.

    Returns:
        The warnings, as a sequence. Each has a `kind`, and prints as a sentence.

    Example:
        >>> [warning.kind for warning in bo.check(bo.load("d6 + 0 * luck").using(luck=1))]
        ['no effect']
    """
    run, rule = Run.asked(method, trials, seed, threads), as_rule(rule)
    read = Reader(Measure.read(rule.measure if measure is None else measure), rule).measure
    try:
        probe = Probe(refuse_runaway(rule), run)
    except Runaway as fault:
        return Warnings({rule.name: rule}, [Finding(NEVER_ENDS, "", str(fault), {})], [], replace(run, method="auto"))
    return Warnings({rule.name: rule}, *_look(probe, read), probe.how)
