"""A plan in a few words: a small decision tree, grown best split first, with common situations weighing most."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blastodds.analysis.questions.play.situations import Seen, Situations
from blastodds.kernels.errors import listed

_LEAVES = 6
_NEARLY = 0.99  # the share of decisions that a shorter plan must get right to be told instead
_ROUGH_LEAVES = 4  # where no small tree is quite right, fewer words serve better


@dataclass
class _Leaf:
    """`tests` has, for each thing seen that it turns on, the values that lead here."""

    rows: NDArray[np.int64]
    tests: dict[str, NDArray[Any]] = field(default_factory=dict)


class _Test(NamedTuple):
    """A condition in words, and where those words hold among all the situations at a decision.

    `asks` is what it asks of the thing seen: to be one of a set of values, or within two limits.
    """

    words: str
    holds: NDArray[np.bool_]
    asks: tuple[str, frozenset[float] | tuple[float, float]]


@dataclass(frozen=True)
class RuleOfThumb:
    """Take the first of the `exceptions` that has a condition whose tests all hold, and otherwise the `usual`."""

    some: Situations
    exceptions: Mapping[int, Sequence[Sequence[_Test]]]
    usual: int

    def words(self, option: str = "“{}”") -> str:
        """As in "“wait” when strength is 3 or more; otherwise “through”"."""
        names = [option.format(name) for name in self.some.options]
        told = [
            f"{names[k]} {', or '.join('when ' + ' and '.join(test.words for test in tests) for tests in conditions)}"
            for k, conditions in self.exceptions.items()
        ]
        return f"{'; '.join(told)}; otherwise {names[self.usual]}" if told else names[self.usual]

    @property
    def key(self) -> Hashable:
        """Equal for variants of a rule in which it gives the same advice."""
        each = self.exceptions.items()
        exceptions = frozenset((k, frozenset(test.asks for test in tests)) for k, some in each for tests in some)
        return self.some.point.field, self.usual, exceptions

    @property
    def wanted(self) -> NDArray[np.bool_]:
        """What the words say to take, as `Strategy.value_keeping_to` has it."""
        advice = np.array(self.usual)
        for option, conditions in reversed(list(self.exceptions.items())):
            for tests in conditions:
                advice = np.where(np.all([test.holds for test in tests], axis=0), option, advice)
        return advice[..., None] == np.arange(len(self.some.options))  # type: ignore[no-any-return]


def rule_of_thumb(some: Situations) -> RuleOfThumb:
    leaves = _grown(some, _LEAVES)
    if len(leaves) > 3:
        smaller = [_grown(some, count) for count in range(2, _ROUGH_LEAVES + 1)]
        usual_tree = leaves if _share_right(some, leaves) == 1 else smaller[-1]
        leaves = next((tree for tree in smaller if _share_right(some, tree) >= _NEARLY), usual_tree)
    by_option: dict[int, list[_Leaf]] = {}
    for leaf in sorted(leaves, key=lambda leaf: len(leaf.tests)):
        by_option.setdefault(_advice(some, leaf), []).append(leaf)
    usual = max(by_option, key=lambda option: (sum(len(leaf.tests) for leaf in by_option[option]), option))
    exceptions = {k: [_tests(some, leaf) for leaf in _joined(found)] for k, found in by_option.items() if k != usual}
    return RuleOfThumb(some, exceptions, usual)


def _right(some: Situations, leaf: _Leaf) -> NDArray[np.float64]:
    """For each option, how often it is as good as any."""
    return some.often[leaf.rows] @ some.best[leaf.rows]


def _advice(some: Situations, leaf: _Leaf) -> int:
    always = some.best[leaf.rows].all(axis=0)
    return int(always.argmax() if always.any() else _right(some, leaf).argmax())


def _share_right(some: Situations, leaves: list[_Leaf]) -> float:
    if all(some.best[leaf.rows].all(axis=0).any() for leaf in leaves):
        return 1
    return min(float(sum(_right(some, leaf).max() for leaf in leaves) / some.often.sum()), math.nextafter(1, 0))


def _grown(some: Situations, most: int) -> list[_Leaf]:
    leaves = [_Leaf(np.arange(len(some.often)))]
    while len(leaves) < most:
        mixed = [leaf for leaf in leaves if not some.best[leaf.rows].all(axis=0).any()]
        splits = [(*_split(some, leaf, seen), name, leaf) for leaf in mixed for name, seen in some.seen.items()]
        if not (splits := [split for split in splits if len(split[1])]):
            break
        _, inside, name, leaf = max(splits, key=lambda split: split[0])
        cells = some.seen[name].cells
        possible = leaf.tests.get(name, np.unique(cells))
        if some.seen[name].is_ordered:
            inside = possible[possible <= inside.max()]
        halves = [
            _Leaf(leaf.rows[np.isin(cells[leaf.rows], values)], leaf.tests | {name: values})
            for values in (inside, np.setdiff1d(possible, inside))
        ]
        leaves = [new for old in leaves for new in (halves if old is leaf else [old])]
    return leaves


def _split(some: Situations, leaf: _Leaf, seen: Seen) -> tuple[float, NDArray[Any]]:
    """The best cut on one thing seen, by Gini impurity: how good it is, and the values on one side of it."""
    values, which = np.unique(seen.cells[leaf.rows], return_inverse=True)
    if len(values) < 2:
        return 0, values[:0]
    weights = np.zeros((len(values), len(some.options)))
    best = some.best[leaf.rows]
    often = some.often[leaf.rows] * ~best.all(axis=1)  # where all do alike, any advice is right
    np.add.at(weights, which, best * (often / best.sum(axis=1))[:, None])
    whole = weights.sum(axis=0)
    left = weights.cumsum(axis=0)[:-1] if seen.is_ordered else weights

    def purity(part: NDArray[np.float64]) -> Any:
        return (part**2).sum(axis=-1) / np.maximum(part.sum(axis=-1), 1e-300)

    gains = purity(left) + purity(np.maximum(whole - left, 0)) - purity(whole)
    cut = int(gains.argmax())
    return float(f"{gains[cut]:.9g}"), values[: cut + 1] if seen.is_ordered else values[cut : cut + 1]


def _joined(leaves: list[_Leaf]) -> list[_Leaf]:
    """Without leaves' tests on which the leaves beside them make no difference."""
    for first in leaves:
        for second in leaves:
            differing = [
                name for name in first.tests if not np.array_equal(first.tests[name], second.tests.get(name, []))
            ]
            if first is not second and first.tests.keys() == second.tests.keys() and len(differing) == 1:
                name = differing[0]
                both = _Leaf(
                    np.append(first.rows, second.rows),
                    first.tests | {name: np.union1d(first.tests[name], second.tests[name])},
                )
                return _joined([both, *(leaf for leaf in leaves if leaf is not first and leaf is not second)])
    return leaves


def _tests(some: Situations, leaf: _Leaf) -> list[_Test]:
    every = {name: np.unique(some.seen[name].cells) for name in leaf.tests}
    return [
        _test(name.replace("_", " "), some.everywhere[name], values, every[name])
        for name, values in leaf.tests.items()
        if len(values) < len(every[name])
    ]


def _test(name: str, seen: Seen, values: NDArray[Any], every: NDArray[Any]) -> _Test:
    """`values` are those that pass, of `every` one that arises."""
    cells, low, high = seen.cells, seen.word(values[0]), seen.word(values[-1])
    is_run = np.array_equal(values, every[(every >= values[0]) & (every <= values[-1])])
    if len(values) == 1 or not seen.is_ordered or not is_run:
        words = f"{name} is {listed((seen.word(value).replace('_', ' ') for value in values), 'or')}"
        if seen.slot.type == "bool":
            words = name if values[0] else f"not {name}"
        return _Test(words, np.isin(cells, values), (name, frozenset(values)))
    least, most, words = values[0], values[-1], f"{low} to {high}"
    if least == every[0]:
        least, words = -math.inf, f"{high} or less"
    elif most == every[-1]:
        most, words = math.inf, f"{low} or more"
    return _Test(f"{name} is {words}", (cells >= least) & (cells <= most), (name, (least, most)))
