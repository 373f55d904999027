"""Which candidates the rule is run with, in the order in which they win a tie."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from blastodds.analysis.questions.suggest import table_rolls
from blastodds.analysis.questions.suggest.edits import edits
from blastodds.analysis.questions.suggest.plain_rolls import plain_rolls
from blastodds.analysis.questions.suggest.present import Candidate, Present

_REACH = 4  # either side of the modifier or the target number that is nearest to the present roll
_OF_ONE_DIE, _OF_MORE, _IN_ALL = 60, 4, 120  # rolls of equal effort, and of any, that a rule is run with
_NEW_DICE = 3  # that a new roll may have to meet goals, unless the present one has more


def _in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The simplest first; then the most like the present roll; and then as they came."""
    each_once: dict[tuple[str, str], Candidate] = {}
    for one in candidates:
        each_once.setdefault((one.roll, str(one.table)), one)
    return sorted(each_once.values(), key=lambda one: (one.effort, one.gap))


def _plain(present: Present, most_dice: float, reach: int) -> Iterator[Candidate]:
    return table_rolls.on_other_dice(present, most_dice) if present.table else plain_rolls(present, most_dice, reach)


def simpler(present: Present, *, by_own_odds: bool) -> list[Candidate]:
    """`by_own_odds`, no rule stands between a roll and its gap, so only those that beat all simpler ones need run."""
    limit = present.to_beat
    found = [*_plain(present, limit.dice, 0 if by_own_odds else 1 if present.is_check else _REACH)]
    found += edits(present, may_grow=False) if limit == present.effort and not present.table else ()
    kept: list[Candidate] = []
    allowed = (one for one in found if one.effort.beats(limit) and not one.is_odd)
    for effort, alike in groupby(_in_order(allowed), key=lambda one: one.effort):
        nearest = list(alike)[: 1 if by_own_odds else _OF_ONE_DIE if effort <= (1, 1) else _OF_MORE]
        if not (by_own_odds and kept) or nearest[0].gap < kept[-1].gap:
            kept += nearest
    return kept[:_IN_ALL]


def changes(present: Present) -> list[tuple[int, Callable[[], list[Candidate]]]]:
    """Lists to try in turn, each only while there are fewer proposals than the number with it."""
    small = _in_order(table_rolls.with_rows_moved(present) if present.table else edits(present))
    return [
        (1, lambda: [one for one in small if not one.is_odd]),
        (3, lambda: _new_rolls(present)),
        (1, lambda: [one for one in small if one.is_odd]),
    ]


def _new_rolls(present: Present) -> list[Candidate]:
    """Goals may lie far from the present odds, so the plainest rolls are tried, however unlike they are."""
    most_dice = max(present.effort.dice if present.effort else 0, _NEW_DICE)
    found = _plain(present, most_dice, 10 if present.is_check else _REACH)
    plainest = [one for one in found if one.gap and (one.effort.dice <= _NEW_DICE or not one.effort.steps)]
    return _in_order(sorted(plainest, key=lambda one: (one.effort.steps, one.effort.dice, one.gap))[: 2 * _IN_ALL])
