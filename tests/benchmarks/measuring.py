"""Timing work, here or in a fresh process, and setting a figure beside its target."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import blastodds as bo

ROUNDS = 5
LAPTOP = {"NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi2"}
MISSED = "**missed**"


def typical_times(*jobs, rounds=ROUNDS):
    """The first job's median time, and each other's by its median ratio to the first within a round.

    A shared machine's speed comes and goes. The best of several times would favour whichever job met a quick spell.
    """
    timed = [[_seconds(job) for job in jobs] for _ in range(rounds)]
    first = median(row[0] for row in timed)
    return [first * median(row[place] / row[0] for row in timed) for place in range(len(jobs))]


def _seconds(job):
    began = perf_counter()
    job()
    return perf_counter() - began


def enough(play, seconds):
    """A count for which `play(count)` takes about this long. Finding it also warms the work up."""
    play(count := 256)
    while (took := typical_times(partial(play, count), rounds=3)[0]) < seconds / 2:
        count *= 2 if took > seconds / 8 else 8
    return max(round(count * seconds / took), 1)


def rates(*plays, seconds=0.15, rounds=ROUNDS):
    """How many a second each `play(count)` gets through."""
    counts = [enough(play, seconds) for play in plays]
    jobs = [partial(play, count) for play, count in zip(plays, counts, strict=True)]
    return [count / took for count, took in zip(counts, typical_times(*jobs, rounds=rounds), strict=True)]


def simulating(rule, threads=1):
    """A play of so many trials as a user would ask for it, through to a mean."""

    def play(trials):
        result = bo.odds(rule, method="simulate", trials=trials, threads=threads)
        result.mean()
        return result

    return play


def in_a_process(function, *arguments, **environment):
    """What a function of one of these modules returns when a new Python calls it. Both ways go through JSON."""
    module = function.__module__
    program = f"import json, {module}; print(json.dumps({module}.{function.__name__}(*json.loads(input()))))"
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(arguments),
        cwd=Path(__file__).parent,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{function.__name__} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def verdict(target, met):
    return target if met else f"{target}: {MISSED}"


def times(ratio):
    return f"{ratio:,.{2 if ratio < 10 else 1 if ratio < 100 else 0}f} ×"


def at_least(ratio, target):
    """Two cells: a ratio and its target."""
    return times(ratio), verdict(f"at least {target:g} ×", ratio >= target)


def at_most(ratio, target):
    return times(ratio), verdict(f"at most {target:g} ×", ratio <= target)


def rounded(rate):
    return f"{float(f'{rate:.3g}'):,.0f}"


def milliseconds(seconds):
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f} ms"
