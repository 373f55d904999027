"""Simulating beside what a designer would otherwise use, and on more threads."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from llvmlite import binding
from measuring import LAPTOP, at_least, enough, in_a_process, rates, rounded, simulating, times, typical_times
from workloads import WORKLOADS

import blastodds as bo

HEADER = "Workload", "Played by", "Trials a second", "Ours is", "Target"
ROUNDS = 9
WHOLE = "NumPy, rolling every die"
WIDE_TARGETS = {"grenade": 12, "fire": 16, "spread": 60}  # with AVX-512
LAPTOP_TARGETS = {"grenade": 8, "fire": 10, "spread": 40}


def has_avx_512():
    return binding.get_host_cpu_features().get("avx512f", False)


def ours(workload):
    name, numbers, _ = WORKLOADS[workload]
    return bo.load(name).using(**numbers)


def peers(workload):
    import peer_loops
    import peer_numpy

    return {
        WHOLE: peer_numpy.WHOLE[workload],
        "NumPy, rolling only the dice needed": peer_numpy.SPARING[workload],
        "A Numba loop with np.random": peer_loops.NUMBA[workload],
        "Plain Python": peer_loops.PYTHON[workload],
    }


def check(peer, counts, result, outcomes):
    """A peer that gets another answer has not done the same work."""
    for outcome, weights in zip(outcomes, (counts.sum(axis=1), counts.sum(axis=0)), strict=True):
        values, mean = np.arange(len(weights)), result.mean(outcome)
        theirs = np.average(values, weights=weights)
        variance = np.average((values - theirs) ** 2, weights=weights) / weights.sum() + (mean.margin / 1.96) ** 2
        if abs(theirs - mean.value) > 5 * variance**0.5:
            raise AssertionError(f"{peer} gives a mean {outcome} of {theirs:.4f}, and blastodds {mean}.")


def race(targets):
    rows = []
    for workload, target in targets.items():
        rule, others = ours(workload), peers(workload)
        rate, *theirs = rates(simulating(rule), *others.values(), rounds=ROUNDS)
        result = simulating(rule)(round(rate / 4))
        rows.append((rule.name, "blastodds", rounded(rate), "", ""))
        for (peer, play), slower in zip(others.items(), theirs, strict=True):
            check(peer, play(round(slower / 4)), result, WORKLOADS[workload][2])
            ratio = at_least(rate / slower, target) if peer == WHOLE else (times(rate / slower), "")
            rows.append(("", peer, rounded(slower), *ratio))
    return rows


def native():
    """Simulating on one thread, tallying included"""
    yield HEADER
    yield from race(WIDE_TARGETS if has_avx_512() else LAPTOP_TARGETS)


def laptop():
    """The same, with Numba held to a laptop's instructions (AVX2), if this chip has more. NumPy still uses them all"""
    yield HEADER
    yield from in_a_process(race, LAPTOP_TARGETS, **LAPTOP) if has_avx_512() else ()


def _rate(workload, trials):
    play = simulating(ours(workload))
    return trials / typical_times(partial(play, trials), rounds=1)[0]


def threads():
    """Two threads against one. Two processes that share nothing show how much the machine's second core has to give"""
    yield "Rule", "Trials a second on one", "Two processes gain", "Two threads gain", "Target"
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for workload in WORKLOADS:
            rule, rounds = ours(workload), []
            trials = enough(simulating(rule), 0.25)
            for _ in range(ROUNDS):
                one, two = typical_times(*(partial(simulating(rule, count), trials) for count in (1, 2)), rounds=1)
                apart = sum(pool.map(_rate, [workload] * 2, [trials // 2] * 2))
                rounds.append((trials / one, apart * one / trials, one / two))
            rate, apart, gain = np.median(rounds, axis=0)
            yield rule.name, rounded(rate), times(apart), *at_least(gain, 1.8)
