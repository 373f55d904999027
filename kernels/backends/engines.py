"""The one way in to the engines. Those that compile are imported only when called, as Numba is slow to load."""

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING, Any

from blastodds.kernels import limits
from blastodds.kernels.backends import alike, exact
from blastodds.kernels.backends.replay import final_fields
from blastodds.kernels.dice.joint_roll import JointRoll, drawing
from blastodds.kernels.model.plan_nodes import Call, Passes
from blastodds.kernels.model.state import Slot
from blastodds.kernels.model.tally import FINISHED, Tally
from blastodds.kernels.plan import Plan, step_runs

if TYPE_CHECKING:
    from blastodds.kernels.backends.fire_survey import Survey

_IN_PYTHON = 1_000  # how many times slower a step is that could not be compiled
_OPEN_LOOP = 8  # passes that an open-ended loop is taken to make
_REPLAYED = 50  # and that it is followed for in Python


def exact_tally(plan: Plan, work: int = limits.EXACT_WORK) -> Tally:
    """Every result with its exact weight, or NotExact if that takes more than `work`.

    One that was allowed more work than this is not reused, so the method never depends on what ran before.
    """
    if listed := _of_one_roll(plan):
        return listed
    if (key := alike.of_plan(plan)) is None:
        return exact.exact(plan, work)
    known: tuple[Tally, int] | None = alike.recalled(key)
    if known is None or work < known[1]:
        known = exact.exact(plan, work), work
        alike.keep(key, known, len(known[0].rows))
    return known[0]


def _of_one_roll(plan: Plan) -> Tally | None:
    """Dice notation with several outcomes has listed them already, and there may be too many to walk one by one."""
    roll = vars(plan.n).get("_roll")
    if not isinstance(roll, JointRoll) or [slot.name for slot in plan.outcomes] != list(roll.outcomes):
        return None
    if [isinstance(node, Call) and node.function for node in plan.body] != [drawing(tuple(roll.outcomes.items()))]:
        return None
    common = gcd(roll.total, *roll.rows.values())
    rows = {(*row, FINISHED): weight // common for row, weight in roll.rows.items()}
    return Tally(plan.outcomes, rows, roll.total // common, True, plan.unsettled, plan.infinite)


def tally(plan: Plan, trials: range, seed: int, threads: int | None = None) -> Tally:
    """How often each result comes up in these trials."""
    from blastodds.kernels.backends.native import simulate

    key = alike.of_plan(plan), trials, seed
    return alike.once(key, lambda: simulate.simulate(plan, trials, seed, threads), lambda found: found.rows)


def joint(
    plans: Sequence[tuple[Plan, Sequence[Slot]]], trials: range, seed: int, threads: int | None
) -> dict[tuple[int, ...], int]:
    """Some outcomes of several plans that play each trial with the same dice: each plan's codes, then its ending."""
    from blastodds.kernels.backends.native import simulate

    key = *(part for plan, slots in plans for part in (alike.of_plan(plan), *(s.name for s in slots))), trials, seed, ""
    return alike.once(key, lambda: simulate.together(plans, trials, seed, threads), lambda rows: rows)


def by_pass(
    plan: Plan, loops: Sequence[Passes], count: int, trials: int | None, seed: int = 0, threads: int | None = None
) -> list[dict[str, Any]]:
    """For each of `count` passes and each outcome, how often each value came up; or its mean, if `trials` is None.

    For a `repeat` that is the outcome's value after the pass; for an `each`, what the row's passes added to it.
    """
    if trials is None:
        return exact.by_pass(plan, loops, count)
    from blastodds.kernels.backends.native import per_pass

    return per_pass.by_pass(plan, loops, count, trials, seed, threads)


def sample(plan: Plan, names: Sequence[str], trials: range, seed: int) -> tuple[dict[str, Any], Any]:
    """Each field's final value in each trial, and which trials finished."""
    from blastodds.kernels.backends.native import per_pass

    return per_pass.sample(plan, names, trials, seed)


def final_values(plan: Plan, names: Sequence[str], trials: range, seed: int, *, in_python: bool) -> list[Any]:
    """The same as a row for each trial. Plans that differ only after these fields are settled share them."""
    short = plan.up_to(names)

    def played() -> list[Any]:
        if in_python:
            return [tuple(end[name] for name in names) for end in final_fields(short, trials, seed, _REPLAYED)]
        fields, _ = sample(plan, names, trials, seed)
        return list(zip(*(fields[name].tolist() for name in names), strict=True))

    return alike.once((alike.of_plan(short), *names, trials, seed, in_python), played, lambda rows: rows)


def survey(
    plan: Plan,
    turns: Sequence[int],
    places: Sequence[Sequence[int]],
    trials: int | None,
    seed: int = 0,
    threads: int | None = None,
) -> "Survey":
    """Where and when a spreading fire burns: exactly if `trials` is None."""
    assert plan.turns
    if trials is None:
        from blastodds.kernels.backends.fire_survey import exactly

        return exactly(plan, plan.turns, turns, places)
    from blastodds.kernels.backends.native.fire.survey import simulated

    return simulated(plan, plan.turns, turns, places, trials, seed, threads)


def compile_steps(plan: Plan) -> None:
    """Compile now what a simulation of this plan will need."""
    from blastodds.kernels.backends.native.kernel import Kernel

    Kernel(plan)


def cost(plan: Plan) -> int:
    """About how many compiled steps one trial is worth."""
    from blastodds.kernels.backends.native.simulate import runs_in_python

    return max(step_runs(plan.body, _OPEN_LOOP), 1) * (_IN_PYTHON if runs_in_python(plan) else 1)
