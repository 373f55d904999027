"""How much a verdict hangs on its numbers: which of them matter most, and what other guesses would give."""

from collections.abc import Sequence

from blastodds.analysis.questions.second_guess.retries import FADED, HOLDS, OVERTURNED, UNCLEAR, Retry
from blastodds.analysis.questions.second_guess.second_guess import Guesses
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block

_BARS = 8  # numbers in the chart
_VARIANTS = 3  # columns in the table
_JOINT = "several together"
_FATES = OVERTURNED, UNCLEAR, FADED, HOLDS  # the worst first


def section(study: Study) -> list[Block]:
    if (found := study.quick_sensitivity) is None or found is study.parts[0]:
        return []
    if sum(worth.size > 0 for worth in found.ranked) < 2:
        return []
    chart = blocks.chart(found, "tornado", most=_BARS)
    return blocks.section("Which numbers matter most", blocks.words("lead", found.verdict) + chart)


def guesses_section(study: Study) -> list[Block]:
    if (guesses := study.quick_guesses) is None or not guesses.retries or guesses.comparison.is_in_words:
        return []
    found = blocks.words("lead", guesses.verdict)
    return blocks.section("If the guesses are wrong", found + blocks.table(retries(guesses)))


def retries(guesses: Guesses) -> Listing:
    """A row for each guess that matters, with the least and the most that its rival values give.

    The variants that fare worst get the columns, and each verdict names the variant that it is about.
    """
    sway = guesses.sway
    every = list(dict.fromkeys(retry.variant for retry in guesses.retries))
    worst = sorted(every, key=lambda label: min(_rank(one) for one in guesses.retries if one.variant == label))
    labels = [label for label in every if label in worst[:_VARIANTS]]
    groups: dict[str, list[Retry]] = {}
    for retry in guesses.retries:
        name, *others = retry.numbers
        groups.setdefault(_JOINT if others else name, []).append(retry)
    rows, idle = [], []
    for name in sorted(groups, key=lambda name: (min(map(_rank, groups[name])), -sway.get(name, -1))):
        some = groups[name]
        rule = next((rule for rule in guesses.rules.values() if name in rule.numbers), None)
        words = meaning.label(rule, name) if rule else name
        if sway.get(name) == 0 and min(map(_rank, some)) >= _FATES.index(HOLDS):
            idle.append(words)
            continue
        spans = (_span([one.difference or one.mean for one in some if one.variant == label]) for label in labels)
        tried = _tried(rule, name, some) if rule else "the worst of each"
        rows.append((meaning.capital(words), tried, *spans, _fate(some, labels, is_named=len(every) > 1)))
    alone = len(guesses.comparison.results) == 1
    unshown = [f"“{label}”" for label in every if label not in labels]
    notes = [
        caveats.widest_margin([retry.difference or retry.mean for retry in guesses.retries]),
        f"There is no room for a column for {listed(unshown, 'or')}." if unshown else "",
        f"No effect shows for the {listed(idle)}." if idle else "",
    ]
    title = guesses.heading if alone else f"{guesses.heading}: the difference from “{guesses.comparison.baseline}”"
    header = "Guess", "Values tried", *(["Result"] if alone else labels), "Verdict"
    return Listing(title, header, rows, " ".join(filter(None, notes)))


def _rank(retry: Retry) -> int:
    return _FATES.index(retry.outcome) if retry.outcome in _FATES else len(_FATES)


def _fate(some: Sequence[Retry], shown: Sequence[str], *, is_named: bool) -> str:
    """The worst outcome. A variant that has no column brings its own figure."""
    worst = min(some, key=_rank)
    if worst.outcome not in _FATES:
        return ""
    if worst.outcome == HOLDS or not is_named:
        return worst.outcome
    met = {retry.variant: retry for retry in some if retry.outcome == worst.outcome}
    named = (
        f"“{label}”" if label in shown else f"“{label}” ({_span([one.difference or one.mean])})"
        for label, one in met.items()
    )
    return f"{worst.outcome} for {listed(named)}"


def _tried(rule: Rule, name: str, some: Sequence[Retry]) -> str:
    given = [retry.numbers[name] for retry in some]
    values = list(dict.fromkeys(rule.as_read(name, one).text for one in given))
    if max(map(len, values)) > 20:
        return "one other" if len(values) == 1 else f"{len(values)} others"
    if len(values) > 3 and all(type(one) is int for one in given):
        return f"{min(given)} to {max(given)}"
    return ", ".join(values).replace("_", " ")


def _span(figures: Sequence[Estimate]) -> str:
    known = sorted((one for one in figures if not one.is_missing), key=float)
    ends = " to ".join(dict.fromkeys(one.short for one in known[:1] + known[-1:]))
    return "; ".join(filter(None, [ends, *dict.fromkeys(one.note for one in figures)]))
