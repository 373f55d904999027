"""A playtest's verdict and tables."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from blastodds.analysis.questions.playtest.fitting import Fit
from blastodds.analysis.questions.playtest.log import Log, in_cell
from blastodds.analysis.questions.playtest.luck import LEVEL, Count
from blastodds.analysis.questions.tune.wording import now_and_best
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.stats import phrases, rounding
from blastodds.analysis.stats.convolution import Exact
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import as_number
from blastodds.kernels.errors import counted, listed
from blastodds.kernels.rule import is_notation

if TYPE_CHECKING:
    from blastodds.analysis.questions.playtest.playtest import Playtest

_FAR = 20  # times the log's length, past which more trials are not worth asking for
_RIVAL = 2  # in the log of the likelihood, within which another number explains the log as well


def _is_the_roll(log: Log, count: Count) -> bool:
    return is_notation(log.rule) and count.outcome == "total"


def _outcome(log: Log, count: Count) -> str:
    if _is_the_roll(log, count):
        return "success" if log.slots[count.outcome].type == "bool" else "the dice"
    return count.outcome.replace("_", " ")


def band(log: Log, count: Count) -> str:
    """As in "0", "2 to 3" or "4 or more". A total has none."""
    if count.band is None:
        return ""
    low, high = count.band
    if low == high:
        return str(in_cell(log.slots[count.outcome], int(low))).replace("_", " ")
    if low == -math.inf:
        is_zero = high == 0 and min(entry.seen.get(count.outcome, 0) for entry in log.entries) == 0
        return "0" if is_zero else f"{high} or less"
    return f"{low} or more" if high == math.inf else f"{low} to {high}"


def name(log: Log, count: Count) -> str:
    """What is counted, as a row's heading."""
    what = capital(_outcome(log, count))
    if count.band is not None:
        return f"{what}: {band(log, count)} (times)"
    return f"{what} (times)" if log.slots[count.outcome].type == "bool" else f"{what}, in all"


def _number(value: Exact) -> str:
    return f"{as_number(value):,}" if value.denominator == 1 else rounding.exact_number(float(value))


def usual(count: Count) -> str:
    low, high = map(_number, count.usual)
    return low if low == high else f"{low} to {high}"


def _what_happened(log: Log, count: Count) -> str:
    what, slot, seen = _outcome(log, count), log.slots[count.outcome], _number(count.seen)
    unit = f" {log.rule.unit}" if slot.is_length and count.band is None else ""
    if count.band is not None:
        happened = f"a result of {band(log, count)} for {what} came up {counted(int(count.seen), 'time')}"
    elif slot.type == "bool":
        happened = f"“{what}” came up {counted(int(count.seen), 'time')}"
    else:
        is_plural = what.endswith("s") or _is_the_roll(log, count)
        happened = f"{what if is_plural else f'the total for “{what}”'} came to {seen}{unit}"
    trials = counted(count.trials, "trial")
    if len(count.total.chances) == 1:
        return f"In {trials}, {happened}, as the rule expects."
    expected = f"{phrases.rough(count.expected)}{unit}"
    return f"In {trials}, {happened}; the rule expects {expected}, and usually gives {usual(count)}."


def _how_often(rarity: Estimate) -> str:
    """A rarity that is known only roughly is given by the round bound that is sure."""
    if rarity.high < 1e-6:
        return "less than 1 time in a million"
    if rarity.value > 0.5:
        return "more often than not"
    if rarity.high <= 1.5 * rarity.low and rarity.value > 2 * LEVEL:
        return f"{phrases.whole(rarity)} of the time"
    if rarity.high <= 1.5 * rarity.low:
        return phrases.times(replace(rarity, fraction=None))
    if rarity.high > LEVEL:
        return f"{phrases.rough(rarity)} of the time, give or take a good deal"
    return f"less than 1 time in {rounding.lower(1 / rarity.high, rounding.places_for(1 / rarity.high))}"


def chief(test: "Playtest") -> Count:
    """The count that the verdict is about: a total, unless the log is near a misfit on something else."""
    return test.luck.worst if test.rarity.value < 2 * LEVEL else test.luck.telling or test.luck.worst


def sentences(test: "Playtest") -> list[str]:
    luck, rarity = test.luck, test.rarity
    if not test.fits:
        finding = "The log does not fit the rule: this is more than luck."
    elif rarity.low <= LEVEL:
        finding = "The log is on the very edge of the rule's luck."
    else:
        finding = "The log is within the rule's luck."
    found = [finding, _what_happened(test.log, count := chief(test))]
    if luck.telling is not None:
        found.append(f"Luck alone gives a log this far out {_how_often(rarity)}.")
    if test.fits and luck.telling is count:
        found += _what_more_would_tell(test, count)
    return found + _explanation(test)


def _what_more_would_tell(test: "Playtest", count: Count) -> list[str]:
    if (more := test.more_trials) is not None and more <= _FAR * count.trials:
        return [f"If that gap is real, about {counted(more, 'more trial')} should show it."]
    if count.expected.low <= 0:
        return []
    share = 100 * test.luck.least_gap(count) / count.expected.value
    if share > 90:
        return ["The log is too short to show anything but a gross error."]
    least = rounding.upper(share, rounding.places_for(share))
    return [f"A log of this length could miss an error of up to about {least}%."]


def _suitable(fit: Fit) -> str:
    """The values, as a range where they are a run."""
    keys, axis = fit.suitable, fit.axis
    is_run = axis.is_ordered and axis.keys.index(keys[-1]) - axis.keys.index(keys[0]) == len(keys) - 1
    if is_run and len(keys) > 2:
        return f"{axis.label(keys[0])} to {axis.label(keys[-1])}"
    return listed(map(axis.spoken, keys), "or")


def _explanation(test: "Playtest") -> list[str]:
    if not (fits := test.shown_fits):
        return []
    first, axis = fits[0], fits[0].axis
    what, best = axis.called, axis.spoken(first.best)
    if not math.isfinite(first.peak):
        return [f"No value of {what} that I tried can give this log."]
    if not first.matters:
        return [f"The log says nothing about {what}."]
    if not test.fits and not test.is_explained:
        return [f"No change to any one number that I tried explains it; {what} at {best} comes nearest."]
    others = f" ({_suitable(first)} would also suit it)" if first.suitable[1:] else ""
    if first.best == axis.now:
        return [f"It fits best with {what} as it is, at {best}{others}."]
    found = [f"It {'fits best' if test.fits else 'would fit'} with {what} at {best}{others}."]
    if rivals := [fit.axis.called for fit in fits[1:] if fit.peak >= first.peak - _RIVAL]:
        found.append(f"A change to {listed(rivals, 'or')} would explain it as well.")
    return found


def listings(test: "Playtest") -> list[Listing]:
    log, luck = test.log, test.luck
    header = "Counted", "Trials", "In the log", "Expected", "Usual range", "As far out by luck"

    def row(count: Count) -> tuple[Cell, ...]:
        return name(log, count), count.trials, _number(count.seen), count.expected, usual(count), count.p_value

    main = [
        count for count in luck.counts if count.band is None or count is luck.worst or log.slots[count.outcome].words
    ]
    note = "The usual range holds 19 logs in 20, or more."
    if main[1:]:
        note += " One of several counts may well fall outside its range, and the verdict allows for that."
    found = [Listing("The log against the rule", header, list(map(row, main)), note)]
    if rest := [count for count in luck.counts if count not in main and not count.minor]:
        found.append(Listing("How often each result came up", header, list(map(row, rest))))
    if fits := test.shown_fits:
        rows = [
            (*now_and_best(fit.axis, fit.best), _suitable(fit), "yes" if fit.peak >= fits[0].peak - _RIVAL else "no")
            for fit in fits
        ]
        heads = "Number", "Now", "Fits best", "Would also suit", "Among the best"
        found.append(Listing("What the log says of each number", heads, rows, "Each is changed while the others stay."))
    return found
