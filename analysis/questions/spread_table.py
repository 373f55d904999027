"""The fire-spread tables, for pandas."""

from collections.abc import Sequence

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.results import frames
from blastodds.analysis.results.fire_map import FireMap, checked_turns
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.mixture import Mixture
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.plan import Plan
from blastodds.kernels.rule import Rule

_KINDS = "turn", "piece", "place", "area"


def spread_table(
    fire: Rule | Result | str,
    by: str = "turn",
    *,
    turns: int | Sequence[int] | None = None,
    method: str = "auto",
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> frames.Frame:
    """How a fire spreads, as a table. The figures come first, and each one's interval in `x_low` and `x_high` after.

    Args:
        fire: A rule, or a result, whose own trials are played again.
        by: "turn", "piece", "place" (edges and names) or "area" (pieces burnt).
        turns: For the table by piece, the turns at which to give the chance of being alight. The default is all, or
            a dozen that are evenly spread.
        method, trials, seed, threads: For a rule, as in `odds`.

    Returns:
        A DataFrame.

    Example:
        >>> fuse = bo.load("burning_terrain.spread").using(map="Ff", turns=1, spread="chance", chance="1/2")
        >>> float(bo.spread_table(fuse).burnt[1])  # the first piece, and half the time the second
        1.5
    """
    if by not in _KINDS:
        raise RuleError(f"by is {shown(by)}. {suggestion(str(by), _KINDS)}")
    run, rule = Run.asked(method, trials, seed, threads), fire.rule if isinstance(fire, Result) else as_rule(fire)
    if isinstance(fire, Result) and run != Run():
        raise RuleError("A result has its own method, trials and seed. To choose others, give its rule.")
    checked_turns(plan := rule.plan(), turns)
    if by == "area":
        result = fire if isinstance(fire, Result) else Runner(run).result(rule)
        run, frame = result.run, result.table("burnt")
    else:
        found = FireMap.of(fire, turns) if isinstance(fire, Result) else FireMap(plan, _with_method(plan, run), turns)
        run, frame = found.run, _figures_first(_table(found, by))
    frame.attrs.update(**run.saved, house_rule=rule.house_rule or None)
    return frame.rename_axis(columns="house rule") if rule.house_rule else frame


def _table(found: FireMap, by: str) -> frames.Frame:
    if by == "piece":
        return frames.of_columns(found.by_piece()).set_index("piece")
    return (found.by_turn() if by == "turn" else found.by_place()).frame()


def _figures_first(frame: frames.Frame) -> frames.Frame:
    """pandas hides the middle of a wide table, so the intervals go last, and `burnt` first."""
    intervals = {f"{name}_{end}" for name in frame.columns for end in ("low", "high")}
    return frame[sorted(frame.columns, key=lambda name: (name in intervals, name != "burnt"))]


def _with_method(plan: Plan, run: Run) -> Run:
    """The method that `odds` would use, found without simulating."""
    runner = Runner(run)
    if run.method == "auto":
        runner.by_one_method(lambda one: one.is_exact and one.tally(Mixture.of(plan)))
    return runner.but(method="exact").run if runner.is_exact else runner.run
