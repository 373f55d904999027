"""The exact way to run a rule: follow every branch of each step, and merge the states that are equal.

A step is walked once for each combination of the fields that it reads; states that differ only in fields that it
ignores, overwrites or merely adds to share that walk. A field that nothing will read again is reset, so that its states
merge. Work is counted as it is done, and a walk that is sure to run out is refused early.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice, pairwise, repeat
from typing import Any

from blastodds.kernels import job, limits
from blastodds.kernels.backends import alike
from blastodds.kernels.backends import exact_refusals as refusals
from blastodds.kernels.backends.exact_states import Mass, Packing, merged
from blastodds.kernels.backends.path_count import paths_past
from blastodds.kernels.backends.replay import rehearse
from blastodds.kernels.dice.branching import Branching
from blastodds.kernels.errors import NotExact
from blastodds.kernels.model.paths import in_lowest_terms, on_path
from blastodds.kernels.model.plan_nodes import Call, Names, Passes, Planned, bearing_on, live_fields, reads
from blastodds.kernels.model.tally import CUT_OFF, FINISHED, NEVER_ENDS, Tally
from blastodds.kernels.plan import Plan

_PATH_WORK = 30  # one path through a step costs about as much as moving this many states
_LONG_WORK = 50_000  # merging a weight whose bits, squared, come to this costs as much as moving a state
_TAIL = 10**13  # an open-ended loop is followed until one trial in this many is still in it
_SAMPLE = 20_000  # states looked at, to say which fields make them many
_LOOK_AHEAD = 1_000  # paths through a step, after which the rest are estimated
_PROBES = 32
_PROOF_WORK = 1_500_000
_PROOF_PACE = 400  # work allowed for each pass made so far: most trials that are still going are only slow


Branch = tuple[int, int, int]  # the lanes that it clears, what it then adds, and its weight
Walked = dict[int, tuple[list[Branch], int, int]]  # by what a step reads: its branches, their total, and their work
Paths = dict[tuple[Any, ...], int]  # by the total that a weight is out of, and what is left in each field
Watcher = Callable[[Passes, int, Mass, Mass], bool]


class Walk:
    """Runs steps over a mass of states. A watcher sees the mass before and after each pass, and may end the loop."""

    def __init__(self, packing: Packing, work: int, watcher: Watcher | None = None) -> None:
        self.packing, self.plan = packing, packing.plan
        self.work, self._allowed, self.watcher = work, work, watcher
        self._path_work = _PATH_WORK * (5 if self.plan.variant.linked else 1)  # state is slow to reach through a row
        self._move_work = 1 + len(self.plan.slots) // 50  # many fields make a long integer
        self.unfinished: list[tuple[int, Mass]] = []
        self.watched: Passes | None = None  # an open-ended loop that the watcher will end
        self.proof: Proof | None = None
        self._walked: dict[tuple[Call, tuple[int, ...]], Walked] = {}
        self._key_of, self._live_fields = cache(partial(alike.of_step, self.plan)), cache(live_fields)

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise refusals.OutOfWork

    def _too_many_states(self, states: Collection[int], *, past_limit: bool = False) -> NotExact:
        """The refusal when it is the states that are too many."""
        sample = list(islice(states, 0, None, 1 + len(states) // _SAMPLE))
        values = {name: len(set(map(self.packing.mask([name]).__and__, sample))) for name in self.plan.slots}
        return refusals.too_many_states(self.plan.slots, values, past_limit=past_limit)

    def run(self, body: Sequence[Planned], mass: Mass, at: tuple[int, ...], later: Names) -> Mass:
        """`at` is the index in each `each` round these steps, and `later` the fields that matter after them."""
        for node, live in zip(body, self._live_fields(tuple(body), later)[1:], strict=True):
            try:
                if isinstance(node, Call):
                    mass = self._step(node, mass, at, live)
                elif node.count:
                    mass = self.keeping(self._loop(node, mass, at, live), live)
            except refusals.OutOfWork:
                raise self._too_many_states(mass.weights) from None
        return mass

    def keeping(self, mass: Mass, live: Names) -> Mass:
        dead = self.packing.mask(self.plan.slots.keys() - live)
        keep, blank = ~dead, self.packing.start & dead
        if all(state & dead == blank for state in mass.weights):
            return mass
        weights: dict[int, int] = defaultdict(int)
        for state, weight in mass.weights.items():
            weights[state & keep | blank] += weight
        return Mass(weights, mass.total)

    def _step(self, call: Call, mass: Mass, at: tuple[int, ...], live: Names) -> Mass:
        """The fields that are not `live` are reset in the same move."""
        packing = self.packing
        read, dead = packing.mask(call.reads), packing.mask(self.plan.slots.keys() - live)
        mask = packing.mask((call.reads | call.writes) - call.counters) | dead
        keys = list(map(mask.__and__, mass.weights))
        counts = Counter(keys)
        walked = self._walk(call, at, dict.fromkeys(map(read.__and__, counts)))
        total = math.lcm(*{walked[key & read][1] for key in counts})
        rest, keep, blank = packing.start & ~mask, ~dead, packing.start & dead
        moves, made = {}, 0
        for key, count in counts.items():
            (branches, out_of, _), old = walked[key & read], key | rest  # the rest let a counter go down
            scale, made = total // out_of, made + len(branches) * count
            moves[key] = [((old - (old & lanes) + new & keep | blank) - old, n * scale) for lanes, new, n in branches]
        self.spend(made * (self._move_work + mass.total.bit_length() // 1000) + 50)
        weights: dict[int, int] = defaultdict(int)
        for (state, weight), ways in zip(mass.weights.items(), map(moves.__getitem__, keys), strict=True):
            for move, share in ways:
                weights[state + move] += weight * share
            if made > limits.EXACT_STATES < len(weights):
                raise self._too_many_states(weights, past_limit=True)
        return Mass(weights, mass.total * total)

    def _walk(self, call: Call, at: tuple[int, ...], keys: Iterable[int]) -> Walked:
        """What a step can do to the states of which it reads these `keys`.

        Branches that another plan found cost the same work again, so a refusal never depends on what ran before.
        """
        walked = self._walked.setdefault((call, at), {})
        if not (fresh := [key for key in keys if key not in walked]):
            return walked
        items, had, key_of = self.plan.handed(call, at), self.work, self._key_of(call)
        step = key_of and (key_of(items), self.packing.codes.token)
        shared: Walked = (step and alike.recalled(step)) or {}
        size = len(shared)
        for done, key in enumerate(_spread_out(fresh), 1):
            if (known := shared.get(key)) and known[2] <= self.work:
                self.work -= known[2]
            elif (known := self._branches(call, key, items))[2] < _LOOK_AHEAD * _PATH_WORK:
                shared[key] = known
            walked[key], spent = known, had - self.work
            if done >= _PROBES and spent * 50 > had and spent * (len(fresh) - done) > 3 * self.work * done:
                raise self._too_many_states(fresh)
        if step and len(shared) > size:
            alike.keep(step, shared, sum(len(known[0]) for known in shared.values()))
        return walked

    def _branches(self, call: Call, key: int, items: list[Any]) -> tuple[list[Branch], int, int]:
        fields, had = {name: self.packing.value(key, name) for name in call.reads}, self.work
        paths = self._paths(call, fields | dict.fromkeys(call.counters, 0), items)
        chances = [(self.packing.change(call, path[1:]), weight, path[0]) for path, weight in paths.items()]
        weights, total = in_lowest_terms(chances)
        return [(lanes, new, weight) for (lanes, new), weight in weights.items()], total, had - self.work

    def _paths(self, call: Call, fields: dict[str, Any], items: list[Any]) -> Paths:
        guard, dice, had = self.packing.guard, Branching(), self.work
        cells = sum([count for name, count in self.plan.rows.items() if name in call.reads])
        paths: Paths = defaultdict(int)
        by_row, is_foreign = self.plan.rows.keys() & call.writes, call in guard.foreign

        def leaves(dice: Branching) -> tuple[Any, ...]:
            """The total that the path's weight is out of, and what it leaves in the fields."""
            after = self.plan.after(call, dice, fields, items)
            for name in by_row:
                after[name] = tuple(after[name])
            return dice.total, *map(after.get, call.writes)

        def again() -> tuple[Any, ...] | None:
            dice.rewind()
            return on_path(call, leaves, dice)

        for count, _ in enumerate(dice.paths()):
            if (path := on_path(call, leaves, dice, guard.unrepeatable)) is not None:
                paths[path] += dice.weight
                if is_foreign:
                    guard.check_repeats(call, path, again)
            self.work -= self._path_work + dice.work + cells
            if self.work < 0:
                raise refusals.too_many_paths(call, None) if count >= _LOOK_AHEAD else refusals.OutOfWork
            if count == _LOOK_AHEAD and (
                ways := paths_past(partial(on_path, call, leaves), had, self._path_work + cells)
            ):
                raise refusals.too_many_paths(call, ways)
        return paths

    def ends(self, loop: Passes, states: Iterable[int], at: tuple[int, ...]) -> Callable[[int], bool]:
        """A loop's test, worked out for these states."""
        test = loop.until
        assert test
        mask, items, ended = self.packing.mask(test.reads), self.plan.handed(test, at), {}
        for key in {state & mask for state in states}:
            self.spend(_PATH_WORK)
            fields = {name: self.packing.value(key, name) for name in test.reads}
            ended[key] = self.packing.guard.tested(test, fields, items) != loop.stays_if
        return lambda state: ended[state & mask]

    def counted(self, loop: Passes, mass: Mass) -> Mass:
        one = 1 << self.packing.shifts[loop.counts] if loop.counts else 0
        return Mass({state + one: weight for state, weight in mass.weights.items()}, mass.total)

    def _loop(self, loop: Passes, mass: Mass, at: tuple[int, ...], later: Names) -> Mass:
        live = later | reads([loop])
        done: list[Mass] = []
        costs: list[int] = []  # of the passes so far, for as long as the states have not dwindled
        for index in range(loop.count + loop.endless):
            inside = at if loop.items is None else (*at, index)
            if loop.until:
                ended, mass = mass.split(self.ends(loop, mass.weights, at))
                done.append(ended)
                self.spend((1 + len(ended.weights)) * (1 + mass.total.bit_length() ** 2 // _LONG_WORK))
                if loop.endless and loop is not self.watched:
                    mass = self._still_worth_following(loop, mass, at, index)
                if not mass.weights:
                    break
            had = self.work
            is_last = index + 1 == loop.count and not loop.endless
            after = self.run(
                loop.body, self.counted(loop, mass) if loop.counts else mass, inside, later if is_last else live
            )
            if len(after.weights) < len(mass.weights) or loop.until or self.watcher:
                costs.clear()
            else:  # one row may cost far less than another, but every state must at least be moved
                costs.append(had - self.work if loop.items is None else len(after.weights))
                if len(costs) >= 4 and min(costs[-3:]) * (loop.count - index - 1) > 2 * self.work:
                    raise self._too_many_states(after.weights)
            if self.watcher and self.watcher(loop, index, mass, after):
                return merged([*done, after])
            mass = after
        return merged([*done, mass]) if done else mass

    def _still_worth_following(self, loop: Passes, mass: Mass, at: tuple[int, ...], index: int) -> Mass:
        if index >= 8 and index & (index - 1) == 0:
            proof = self.proof = self.proof or Proof(self.packing, 0)
            proof.allow_for(index, self._allowed - self.work)
            doomed, mass = mass.split(lambda state: proof.never_ends(loop, state, at))
            self.unfinished.append((NEVER_ENDS, doomed))
        if sum(mass.weights.values()) * _TAIL < mass.total:
            return Mass()
        if index == loop.count:
            self.unfinished.append((CUT_OFF, mass))
            return Mass()
        return mass


def _spread_out(keys: list[int]) -> Iterable[int]:
    """In an order in which the first few are a fair sample, if there are enough for that to matter."""
    return keys if len(keys) <= _PROBES else random.Random(0).sample(keys, len(keys))


class Proof:
    """Proves that a loop cannot end from a state, by reaching every state that could follow it."""

    def __init__(self, packing: Packing, work: int) -> None:
        self.packing = packing
        self.walk, self._allowed = Walk(packing, work), work
        self._bearing_on = cache(bearing_on)
        self._known: dict[tuple[Passes, tuple[int, ...], int], bool] = {}

    def allow_for(self, passes: int, spent: int = 0) -> None:
        """Allow more work as a loop goes on, and as much again as was `spent` on it. The last look starts afresh."""
        allowed = 2 * _PROOF_WORK if 2 * passes > limits.PASSES else min(_PROOF_PACE * passes + spent, _PROOF_WORK)
        if allowed > self._allowed:
            self.walk.work, self._allowed = max(self.walk.work, 0) + allowed - self._allowed, allowed

    def never_ends(self, loop: Passes, state: int, at: tuple[int, ...]) -> bool:
        """True only when proved. The work allowed is for all the proofs of a run."""
        mask = self.packing.mask(self._bearing_on(loop)[1])
        state = state & mask | self.packing.start & ~mask
        if (loop, at, state) not in self._known:
            if self.walk.work < 0:
                return False
            try:
                trap = self._trap(loop, state, at)
            except NotExact:
                self.walk.work = -1
                return False
            self._known[loop, at, state] = False
            self._known.update({(loop, at, trapped): True for trapped in trap})
        return self._known[loop, at, state]

    def _trap(self, loop: Passes, state: int, at: tuple[int, ...]) -> set[int]:
        """All that can follow the state, if none of it ends the loop; otherwise nothing."""
        body, fields = self._bearing_on(loop)
        reached, fresh = {state}, {state}
        while fresh:
            if any(self._known.get((loop, at, one)) is False for one in fresh):
                return set()
            if any(map(self.walk.ends(loop, fresh, at), fresh)):
                return set()
            mass = self.walk.counted(loop, Mass(dict.fromkeys(fresh, 1), 1))
            after = self.walk.keeping(self.walk.run(body, mass, at, fields), fields)
            if sum(after.weights.values()) != after.total * len(fresh):  # a tail was cut off, and might have ended it
                return set()
            fresh = after.weights.keys() - reached
            reached |= fresh
        return reached


def exact(plan: Plan, work: int = limits.EXACT_WORK) -> Tally:
    """Every result with its exact weight, or NotExact if that takes more than `work`."""
    packing = Packing(plan)
    if plan.fire and packing.guard.foreign:  # the walk does not see a fire's rolls one by one
        rehearse(plan, 16, 0.1)
    walk = Walk(packing, work)
    try:
        with job.interruptible():
            end = walk.run(plan.body, Mass({packing.start: 1}), (), frozenset(slot.name for slot in plan.outcomes))
    finally:
        packing.guard.check_unchanged()
    chances: list[tuple[tuple[int, ...], int, int]] = []
    for ending, mass in (FINISHED, end), *walk.unfinished:
        blank = plan.unsettled if ending else ()
        columns = [repeat(0) if slot.name in blank else packing.tallied(mass.weights, slot) for slot in plan.outcomes]
        chances += zip(zip(*columns, repeat(ending)), mass.weights.values(), repeat(mass.total))
    rows, total = in_lowest_terms(chances)
    return Tally(plan.outcomes, {row: rows[row] for row in sorted(rows)}, total, True, plan.unsettled, plan.infinite)


def by_pass(plan: Plan, loops: Sequence[Passes], count: int) -> list[dict[str, Fraction]]:
    """For each of `count` passes, each outcome's mean after it; or for loops over rows, its mean change in it."""
    packing, start = Packing(plan), dict[str, Fraction]()
    passes = [{slot.name: Fraction(0) for slot in plan.outcomes} for _ in range(count)]

    def watch(loop: Passes, index: int, before: Mass, after: Mass) -> bool:
        if loop in loops:
            for slot in plan.outcomes:
                passes[index][slot.name] += packing.mean(after, slot) - packing.mean(before, slot)
        return loop in loops and index + 1 == count

    walk, mass = Walk(packing, limits.EXACT_WORK, watch), Mass({packing.start: 1})
    walk.watched = loops[0]
    live = live_fields(plan.body, frozenset(slot.name for slot in plan.outcomes))
    for node, later in zip(plan.body, live[1:], strict=True):
        if node in loops and not start:
            start = {slot.name: packing.mean(mass, slot) for slot in plan.outcomes}
        mass = walk.run([node], mass, (), later)
    for earlier, row in pairwise([start, *passes]) if loops[0].items is None else ():
        row.update({name: earlier[name] + change for name, change in row.items()})
    return passes
