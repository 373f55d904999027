"""Several plans that share the trials between them, as when players mix their picks. One plan alone is one too."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from blastodds.kernels.backends import engines
from blastodds.kernels.backends.constant_fields import Constants
from blastodds.kernels.dice.stream import block_key
from blastodds.kernels.model.state import Slot
from blastodds.kernels.model.tally import Tally
from blastodds.kernels.plan import Plan


class Share(NamedTuple):
    """`codes` are the values of the mixture's own outcomes."""

    weight: Fraction
    plan: Plan
    codes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Mixture:
    """`slots` are outcomes that say which plan a trial used. They follow the plans' own."""

    shares: Sequence[Share]
    slots: tuple[Slot, ...] = ()

    @classmethod
    def of(cls, plan: Plan) -> "Mixture":
        return cls([Share(Fraction(1), plan)])

    @property
    def fingerprint(self) -> str:
        return self.shares[0].plan.fingerprint

    def only(self, outcomes: Collection[str]) -> "Mixture":
        return replace(self, shares=[share._replace(plan=share.plan.only(outcomes)) for share in self.shares])

    def exact_tally(self, work: int) -> Tally:
        found = [engines.exact_tally(share.plan, work) for share in self.shares]
        units = [share.weight / tally.total for share, tally in zip(self.shares, found, strict=True)]
        total = math.lcm(*(unit.denominator for unit in units))
        return self._joined(self.shares, found, [int(unit * total) for unit in units], total)

    def tally(self, trials: range, seed: int, threads: int | None) -> Tally:
        """Each plan plays its share of the trials. That is steadier than drawing lots, so the intervals err wide."""
        used = [(share, some) for share, some in zip(self.shares, self.split(trials), strict=True) if some]
        found = [engines.tally(share.plan, some, seed, threads) for share, some in used]
        return self._with_constants(self._joined([share for share, _ in used], found, [1] * len(used), len(trials)))

    def simulated_tally(self, outcomes: Sequence[Slot], rows: Mapping[tuple[int, ...], int]) -> Tally:
        """Of some outcomes, as a `joint` run counted them."""
        unsettled = frozenset[str]().union(*(share.plan.unsettled for share in self.shares))
        infinite = self.shares[0].plan.infinite
        tally = Tally(tuple(outcomes), dict(sorted(rows.items())), sum(rows.values()), False, unsettled, infinite)
        return self._with_constants(tally)

    def _with_constants(self, tally: Tally) -> Tally:
        """A proof is sought only for the outcomes that no trial changed."""
        proofs = [Constants(share.plan) for share in self.shares]
        unchanged = (
            slot.name
            for place, (slot, start) in enumerate((slot, slot.code(slot.default)) for slot in tally.outcomes)
            if slot not in self.slots and all(row[place] == start for row in tally.rows)
        )
        return replace(tally, constant=frozenset(name for name in unchanged if all(one.holds(name) for one in proofs)))

    def share_for(self, trial: int, seed: int) -> Share:
        """The one that plays a trial which is looked at alone, drawn by lot."""
        lot, ends = Fraction(block_key(seed, trial << 8), 2**64), accumulate(share.weight for share in self.shares)
        return next(share for share, end in zip(self.shares, ends, strict=True) if lot < end)

    def split(self, trials: range) -> list[range]:
        ends = accumulate((share.weight for share in self.shares), initial=Fraction(0))
        return [trials[round(start * len(trials)) : round(end * len(trials))] for start, end in pairwise(ends)]

    def _joined(self, shares: Sequence[Share], found: Sequence[Tally], scales: Sequence[int], total: int) -> Tally:
        if len(self.shares) == 1:
            return found[0]
        rows = Counter[tuple[int, ...]]()
        for share, tally, scale in zip(shares, found, scales, strict=True):
            for (*codes, ending), weight in tally.rows.items():
                rows[*codes, *share.codes, ending] += weight * scale
        unsettled = frozenset[str]().union(*(tally.unsettled for tally in found))
        outcomes = (*found[0].outcomes, *self.slots)
        return replace(found[0], outcomes=outcomes, rows=dict(sorted(rows.items())), total=total, unsettled=unsettled)


def joint(
    asked: Sequence[tuple[Mixture, Sequence[Slot]]], trials: range, seed: int, threads: int | None
) -> dict[tuple[int, ...], int]:
    """Some outcomes of several mixtures that play each trial with the same dice: each one's codes, then its ending."""
    splits = [mixture.split(trials) for mixture, _ in asked]
    edges = sorted({edge for split in splits for some in split for edge in (some.start, some.stop)})
    rows = Counter[tuple[int, ...]]()
    for start, stop in pairwise(edges):
        plans, added = [], []
        for (mixture, slots), split in zip(asked, splits, strict=True):
            share = next(share for share, some in zip(mixture.shares, split, strict=True) if start in some)
            picked = {slot.name: code for slot, code in zip(mixture.slots, share.codes, strict=True)}
            plans.append((share.plan, [slot for slot in slots if slot.name not in picked]))
            added.append([picked[slot.name] for slot in slots if slot.name in picked])
        found = engines.joint(plans, range(start, stop), seed, threads)
        if len(edges) == 2 and not any(added):
            return found
        for cells, count in found.items():
            row: tuple[int, ...] = ()
            for (_, own), codes in zip(plans, added, strict=True):
                row, cells = (*row, *cells[: len(own)], *codes, cells[len(own)]), cells[len(own) + 1 :]
            rows[row] += count
    return dict(sorted(rows.items()))
