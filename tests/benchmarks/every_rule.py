"""Each built-in rule with its defaults: whether it vectorises, and how fast it runs."""

from measuring import milliseconds, rates, rounded, simulating, typical_times, verdict

import blastodds as bo
from blastodds.analysis.load.rules import built_in


def scalar_steps():
    """For each rule, how many steps it has, and those that did not vectorise."""
    from blastodds.kernels.backends.native.simulate import vectorised

    steps = {name: vectorised(rule.plan()) for name, rule in built_in().items()}
    return {name: (len(found), [step for step in found if not found[step]]) for name, found in steps.items()}


def _steps(count, scalar):
    return verdict(f"not {', '.join(scalar)}" if scalar else f"{count} of {count}", not scalar)


def warm():
    """Every built-in rule. The targets: every step vectorised, and `auto` in under a second"""
    yield "Rule", "Steps vectorised", "Trials a second, one thread", "`auto`", "It chose"
    steps = scalar_steps()
    for name, rule in built_in().items():
        (rate,) = rates(simulating(rule), seconds=0.4)
        method = bo.odds(rule).method
        (took,) = typical_times(lambda rule=rule: bo.odds(rule).mean(), rounds=3)
        auto = verdict(milliseconds(took), took < 1)
        yield name, _steps(*steps[name]), rounded(rate), auto, method
