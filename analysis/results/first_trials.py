"""A result again on few trials, for a picture or a check that needs no more. Its picks stay as they were made."""

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.runner import Runner


def simulated_again(result: Result, trials: int) -> Result:
    """The first so many trials of the result's seed, even if it is exact."""
    runner = Runner.like(result.run).but(method="simulate", trials=trials)
    (again,) = runner.played([result.rule], mixtures=[result.replay_mixture()])
    again.condition = result.condition
    return again


def first_trials(result: Result, most: int) -> Result:
    """The result itself, unless it has more trials than `most`."""
    return simulated_again(result, most) if (result.trials or 0) > most else result
