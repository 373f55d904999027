"""The value of every node under best play, and the plan that gets it.

Without cycles this is one pass of backward induction, and each side may want what it likes. With cycles it is value
iteration, for one side or for two with opposite aims. Only plans that finish count: stalling for ever is no option.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import spsolve

from blastodds.kernels.choices import iteration
from blastodds.kernels.choices.batches import Unplannable
from blastodds.kernels.choices.graph import Floats, Graph, Stage
from blastodds.kernels.choices.lanes import Ints

Flags = NDArray[np.bool_]
Menus = Mapping[Stage, Ints]
TIE = 1e-11  # options whose worths differ by less than this share are as good as each other
_SETTLED = 4e-15  # iteration stops when no value moves by more than this share of the largest
_PASSES = (256, 256, 512, 512, 1024, 1024, *[2048] * 10)  # between looks at the plan so far
_DIRECT = 60_000  # nodes, up to which a plan is valued by one sparse solve


class Stalls(Unplannable):
    """No plan is sure to finish, or a side does best by never finishing."""

    def __init__(self) -> None:
        super().__init__(
            "Best play cannot be worked out, as the trial may never end: a side can stall for ever, or cannot finish. "
            "Give the loop a limit with times=…, or forbid the option that stalls with allowed=…."
        )


class Unbounded(Unplannable):
    def __init__(self) -> None:
        super().__init__(
            "What a side wants can grow for ever, so there is no best play. Give the loop a limit with times=…, or "
            "cap the measure."
        )


@dataclass(eq=False)
class Solved:
    """`values` has a row for each aim. `choice` has, for each node of each decision, the place of its option."""

    graph: Graph
    menus: Menus
    values: Floats
    choice: dict[Stage, Ints]
    dead: Ints  # the nodes after which the trial may never end, and to which no open option leads

    def worths(self, stage: Stage) -> Floats:
        """What each option is worth to the side that chooses, from here on; NaN where it is not open."""
        menu = self.menus[stage]
        return np.where(menu < 0, np.nan, self.values[stage.side[:, None], menu])

    def best(self, stage: Stage) -> Flags:
        """Which options are as good as any."""
        worths = np.nan_to_num(self.worths(stage), nan=-np.inf)
        top = worths.max(axis=1, keepdims=True)
        return worths >= top - TIE * np.abs(top) - self._rounding  # type: ignore[no-any-return]

    @cached_property
    def _rounding(self) -> float:
        largest = float(np.abs(self.values[:, 0]).max(initial=self.graph.scale))
        return (1e-12 if self.graph.is_cyclic else 1e-15) * largest

    @property
    def tied(self) -> dict[Stage, Ints]:
        """Menus with nothing on them but the best options."""
        return {stage: np.where(self.best(stage), menu, -1) for stage, menu in self.menus.items()}

    @property
    def taken(self) -> dict[Stage, Ints]:
        """Menus with nothing on them but the plan's own option."""
        return {stage: np.take_along_axis(menu, self.choice[stage][:, None], 1) for stage, menu in self.menus.items()}

    @cached_property
    def visits(self) -> Floats:
        """How often each node is met in a trial, on average."""
        return self._visits(self.taken)

    @cached_property
    def visits_with_ties(self) -> Floats:
        """The same if ties are settled by lot, which meets every node that any best plan does."""
        tied = self.tied
        has_ties = any(self.visits[stage.ids][(menu >= 0).sum(axis=1) > 1].any() for stage, menu in tied.items())
        return self._visits(tied) if has_ties else self.visits

    def _visits(self, menus: Menus) -> Floats:
        graph, matrix = self.graph, _links(self.graph, menus, by_lot=True)
        start = np.zeros(graph.size)
        start[0] = 1
        if graph.is_cyclic and graph.size <= _DIRECT:
            met = np.sort(csgraph.breadth_first_order(matrix, 0, return_predecessors=False))
            start[met] = spsolve(sparse.identity(len(met), format="csc") - matrix[met][:, met].T, start[met])
            return start
        visits = start.copy()
        at, mass = np.array([0]), np.ones(1)
        while len(at) and (not graph.is_cyclic or mass.sum() > 1e-13):
            moved = sparse.csr_array(mass[None, :]) @ matrix[at]
            at, mass = moved.indices, moved.data
            visits[at] += mass
        return visits


def open_menus(graph: Graph) -> dict[Stage, Ints]:
    return {stage: stage.menu for stage in graph.stages if stage.point}


def solve(graph: Graph, menus: Menus) -> Solved:
    """`menus` may close some options. If a decision lies on a cycle, the aims must be one, or two that are opposite."""
    menus, dead = _finishing(graph, menus) if graph.is_cyclic else (menus, np.zeros(0, np.int64))
    solved = Solved(graph, menus, np.zeros((len(graph.payoffs), graph.size)), {}, dead)
    solved.values[:, graph.ends] = graph.payoffs
    if not graph.is_cyclic:
        _induce(solved)
        return solved
    for _ in range(2):
        _iterate(solved)
        if _steer(solved, solved.tied):
            return solved
        # Stalling has been valued at 0, where iteration began. Begin again from the values of a plan that finishes.
        _steer(solved, solved.menus)
        _iterate(Solved(graph, solved.taken, solved.values, {}, dead))
    raise Stalls


def _induce(solved: Solved) -> None:
    """One pass from the end of the trial to its start."""
    values = solved.values
    for stage in reversed(solved.graph.stages):
        if stage.point:
            choice = solved.choice[stage] = solved.best(stage).argmax(axis=1)
            values[:, stage.ids] = values[:, stage.menu[np.arange(len(choice)), choice]]
        else:
            values[:, stage.ids] = np.array([stage.moves @ row for row in values]) + solved.graph.gains[:, stage.ids]


def _iterate(solved: Solved) -> None:
    """Until the values settle. Each choice is then the first of the best options."""
    graph, values, total = solved.graph, solved.values, opposite(solved.graph)
    sweep = _Sweep(graph, solved.menus, values[0], solved.dead) if total is not None else None
    for passes in _PASSES:
        settled = _SETTLED * max(np.abs(values).max(), graph.scale)
        if sweep:
            sweep(passes, settled / 4)
            moved = sweep(1, 0)
            values[1:] = (total or 0) - values[0]
        else:  # the cycles hold no decision
            for _ in range(passes):
                before = values.copy()
                _induce(solved)
                if (moved := float(np.abs(values - before).max())) <= settled:
                    break
        solved.choice = {stage: solved.best(stage).argmax(axis=1) for stage in solved.menus}
        if moved <= settled:
            return
        if sweep and graph.gains.any():
            _refuse_growth(solved, passes)
        if graph.size <= _DIRECT:
            _jump(solved)
    raise Stalls


def opposite(graph: Graph) -> float | None:
    """What the aims always add up to, if there are two and they do; 0 if there is one."""
    if len(graph.payoffs) != 2:
        return 0 if len(graph.payoffs) < 2 else None
    totals, slack = graph.payoffs.sum(axis=0), 1e-12 * graph.scale
    if np.ptp(totals if len(totals) else [0]) > slack or np.abs(graph.gains.sum(axis=0)).max() > slack:
        return None
    return float(totals[0]) if len(totals) else 0


class _Sweep:
    """Value iteration on the first aim, which a second side makes as small as it can. The `dead` nodes are left out."""

    def __init__(self, graph: Graph, menus: Menus, values: Floats, dead: Ints) -> None:
        links = _links(graph, menus)
        self._values, self._sweep = values, iteration.sweeper(links.nnz)
        self._kinds, self._gains = np.full(graph.size, iteration.CHANCE, np.int8), graph.gains[0]
        for stage in menus:
            self._kinds[stage.ids] = np.where(stage.side, iteration.LEAST, iteration.MOST)
        # SciPy numbers a component after those that it leads to. The result does not rest on that, but the speed does.
        components = csgraph.connected_components(links, connection="strong")[1]
        moving = np.diff(links.indptr) > 0
        moving[dead] = False
        latest_first = np.flatnonzero(moving)[::-1]
        self._order = latest_first[np.argsort(components[latest_first], kind="stable")]
        self._bounds = np.flatnonzero(np.diff(components[self._order], prepend=-1, append=-2))
        self._links = links.indptr.astype(np.int32), links.indices.astype(np.int32), links.data

    def __call__(self, passes: int, settled: float) -> float:
        where = self._order, self._bounds, self._links
        return float(self._sweep(self._values, *where, self._kinds, self._gains, passes, settled))


def _links(graph: Graph, menus: Menus, *, by_lot: bool = False) -> Any:
    """The chance of each move, with 1 for each open option; or, `by_lot`, an equal share of 1."""
    rows, columns, chances = [], [], []
    for stage in graph.stages:
        if stage.point:
            node, option = np.nonzero(menus[stage] >= 0)
            rows.append(stage.ids[node].astype(np.int32))
            columns.append(menus[stage][node, option].astype(np.int32))
            chances.append(1 / np.bincount(node)[node] if by_lot else np.ones(len(node)))
        else:
            rows.append(np.repeat(stage.ids.astype(np.int32), np.diff(stage.moves.indptr)))
            columns.append(stage.moves.indices)
            chances.append(stage.moves.data)
    where = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.concatenate(chances), where), shape=(graph.size, graph.size))


def _toward(links: Any, goals: Ints) -> Ints:
    """For each node, the next on a shortest way to any of the goals; or a negative number, if there is no way."""
    size = links.shape[0]
    back = links.T.tocsr()
    indices = np.concatenate([back.indices, goals.astype(back.indices.dtype)])
    starts = np.append(back.indptr, len(indices)).astype(indices.dtype)
    whole = sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(size + 1, size + 1))
    return csgraph.breadth_first_order(whole, size)[1][:size]  # type: ignore[no-any-return]


def _goals(graph: Graph) -> Ints:
    return np.concatenate([graph.ends, graph.frontier])


def _finishing(graph: Graph, menus: Menus) -> tuple[Menus, Ints]:
    """The nodes after which the trial may never end, whatever anyone does; and the menus with no way to them."""
    doomed = np.zeros(graph.size, bool)
    while not doomed[stuck := np.flatnonzero(_toward(_links(graph, menus), _goals(graph)) < 0)].all():
        by_chance = _links(graph, {stage: np.full_like(menu, -1) for stage, menu in menus.items()})
        doomed |= _toward(by_chance, stuck) >= 0
        if doomed[0]:
            raise Stalls
        menus = {stage: np.where(doomed[menu] | doomed[stage.ids, None], -1, menu) for stage, menu in menus.items()}
    return menus, np.flatnonzero(doomed)


def _steer(solved: Solved, menus: Menus) -> bool:
    """Where the plan would go round for ever, take from `menus` an option that leads to the end. False if none does."""
    graph = solved.graph
    stuck = _toward(_links(graph, solved.taken), np.append(_goals(graph), solved.dead)) < 0
    if not stuck.any():
        return True
    onward = _toward(_links(graph, menus), np.flatnonzero(~stuck))
    for stage, menu in menus.items():
        turns = stuck[stage.ids] & (onward[stage.ids] >= 0)
        solved.choice[stage][turns] = (menu == onward[stage.ids][:, None]).argmax(axis=1)[turns]
    return bool((onward >= 0).all())


def _jump(solved: Solved) -> None:
    """Go straight to the plan's own values, at the nodes from which it is sure to finish."""
    graph, links = solved.graph, _links(solved.graph, solved.taken)
    sure = _toward(links, np.flatnonzero(_toward(links, _goals(graph)) < 0)) < 0
    gains = graph.gains.copy()
    gains[:, graph.ends] = graph.payoffs
    system = sparse.identity(int(sure.sum()), format="csc") - links[sure][:, sure]
    solved.values[:, sure] = spsolve(system.tocsc(), gains[:, sure].T).reshape(-1, len(gains)).T


def _refuse_growth(solved: Solved, passes: int) -> None:
    """Refuse if a side can keep the trial among nodes whose value rises, whatever the other side does."""
    graph, plan = solved.graph, solved.taken
    for side in range(len(solved.values)):
        menus = {stage: np.where(stage.side[:, None] == side, plan[stage], solved.menus[stage]) for stage in plan}
        sweep = _Sweep(graph, menus, later := solved.values[0].copy(), solved.dead)
        sweep(passes, 0)
        rise = (later - solved.values[0]) * (1 - 2 * side)
        if (_toward(_links(graph, menus), np.flatnonzero(rise <= 1e-9 * graph.scale)) < 0).any():
            raise Unbounded


def farthest(graph: Graph, sweeps: int) -> float:
    """No plan has a greater chance than this of reaching the frontier."""
    reach = np.ones(graph.size)
    reach[graph.ends] = 0
    for _ in range(sweeps):
        before = reach.copy()
        for stage in reversed(graph.stages):
            ahead = np.where(stage.menu < 0, 0, reach[stage.menu]).max(axis=1) if stage.point else stage.moves @ reach
            reach[stage.ids] = ahead
        if np.array_equal(before, reach):
            break
    return float(reach[0])
