"""The expected-casualty table: a sweep of two numbers, with friends beside enemies."""

from collections.abc import Callable
from typing import Unpack

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions import arguments
from blastodds.analysis.questions.question import question
from blastodds.analysis.questions.sweep.sweep import Sweep, swept
from blastodds.analysis.results.odds import Measures, measures_of
from blastodds.analysis.results.run import RunOptions
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.analysis.vary.bundles import Over, axes_of, named
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.rule import Rule


def _usual_numbers(rule: Rule) -> tuple[str, str | None]:
    """Skill by range, spacing by template, or as much of those as the rule has."""
    known, roles = perturb.adjustable(rule), rule.roles
    kinds = ("skill",), ("range", roles["distance"]), (roles["spacing"],), (roles["template"], roles["radius"])
    found = [name for names in kinds for name in [name for name in names if name in known][:1]]
    if not found:
        raise RuleError(f"Name the table's rows and columns. {rule.name} has {listed(rule.numbers) or 'no numbers'}.")
    return found[0], found[1] if found[1:] else None


class _Columns(arguments.Ranges):
    """On a command line they follow the rows."""

    def from_command(self, name: str, command: arguments.Command) -> None:
        return None


@question(
    rows=arguments.Ranges("", option="--over"),
    columns=_Columns("", option="--over"),
    measure=arguments.Measures(several=True, has_own_default=True),
)
def casualty_table(
    rule: Rule | str,
    rows: Over | None = None,
    columns: Over | None = None,
    measure: Measures = None,
    **run: Unpack[RunOptions],
) -> Callable[[], Sweep]:
    """Expected casualties, friends beside enemies: by skill and range, unless other numbers are named.

    Args:
        rule: A rule, or a rule's name.
        rows, columns: Each a number's name, or {name: values}.
        measure: What to show in place of the casualties.
        method, trials, seed, threads, precision, executor: As for `sweep`.

    Returns:
        A Sweep.

    Example:
        >>> blast = bo.load("generic.blast").using(hit=1)
        >>> bo.casualty_table(blast, {"kill": ["1/4", "1/2"]}).table()["enemy_casualties"].tolist()
        [0.25, 0.5]
    """
    rule = as_rule(rule)
    if rows is None and columns is None:
        rows, columns = _usual_numbers(rule)
    down, across = ({} if over is None else named(over, what) for over, what in ((rows, "rows"), (columns, "columns")))
    if twice := down.keys() & across.keys():
        raise RuleError(f"{listed(twice)} is both the rows and the columns. Name two different numbers.")
    sides = rule.roles.casualties(rule.outcomes, rule.measure)
    measures = measures_of(measure, rule) if measure else tuple(Measure(name) for name in sides if name)
    over = down | across
    cells = Cells(rule, axes_of(rule, over), measures, Runner.asked(**run))
    return lambda: swept(cells, is_casualty_table=True)
