"""Checks that a rule gives the same by every method."""

import blastodds as bo


def simulated_as_exact(rule, *measures, trials=40_000):
    exact, played = bo.odds(rule, method="exact"), bo.odds(rule, method="simulate", trials=trials)
    for measure in measures:
        got = played.mean(measure)
        assert abs(got.value - exact.mean(measure).value) <= 1.3 * (got.high - got.low), measure
    return exact


def replays_alike(rule, *fields, trials=300):
    frame = bo.odds(rule, method="simulate", trials=trials).sample(trials)
    for trial in range(0, trials, 7):
        state = bo.explain(rule, trial=trial).state
        assert [state[name] for name in fields] == [frame[name][trial] for name in fields]
