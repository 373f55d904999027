"""generic.attack beside icepool, exactly, and beside a hand-written Numba loop."""

import math

import icepool
import numba
import numpy as np
from hand_loops import die
from measuring import at_least, at_most, milliseconds, rates, rounded, simulating, typical_times

import blastodds as bo

ATTACKS, MODELS, WOUNDS = 60, 20, 3
RULE = bo.load("generic.attack").using(
    attacks=ATTACKS,
    hit="3+",
    reroll_hit="ones",
    critical=6,
    on_critical="wounds",
    chain="4+",
    save="4+",
    ap=-1,
    damage="d3",
    models=MODELS,
    wounds=WOUNDS,
)


def by_icepool():
    """The wounds lost, which also tell the models fallen."""
    d6 = icepool.d6
    wounds = d6.reroll([1], depth=1).map(lambda face: True if face == 6 else (d6 >= 4) if face >= 3 else False)
    damage = (wounds & (d6 < 5)).if_else(icepool.d3, 0)

    def take(lost, more):
        return min(lost + min(more, WOUNDS - lost % WOUNDS), MODELS * WOUNDS)

    return icepool.map(take, 0, damage, repeat=ATTACKS)


@numba.njit
def by_hand(trials):
    state, tally = np.ones(1, np.uint64), np.zeros(MODELS + 1)
    for _ in range(trials):
        fallen = lost = 0
        for _ in range(ATTACKS):
            face, again, to_wound, save, damage = (
                die(state, 6),
                die(state, 6),
                die(state, 6),
                die(state, 6),
                die(state, 3),
            )
            face = again if face == 1 else face
            lost += damage * ((face >= 3) & ((face == 6) | (to_wound >= 4)) & (save < 5))
            fallen, lost = fallen + (lost >= WOUNDS), lost * (lost < WOUNDS)
        tally[min(fallen, MODELS)] += 1
    return (tally * np.arange(MODELS + 1)).sum() / trials


def rows():
    """Sixty attacks with a reroll, criticals, a save and D3 damage, on twenty models of three wounds"""
    yield "Method", "Ours", "Peer", "Ratio", "Target"
    exact = bo.odds(RULE, method="exact")
    if not math.isclose(exact.mean("enemy_damage").value, by_icepool().mean()):
        raise AssertionError("icepool has another answer.")
    if not math.isclose(exact.mean().value, by_hand(200_000), abs_tol=0.03):
        raise AssertionError("The loop by hand has another answer.")
    ours, theirs = typical_times(lambda: bo.odds(RULE, method="exact").mean(), by_icepool)
    yield "Exact: time, beside icepool", milliseconds(ours), milliseconds(theirs), *at_most(ours / theirs, 1)
    ours, theirs = rates(simulating(RULE), by_hand)
    yield "Simulated: trials a second, beside Numba", rounded(ours), rounded(theirs), *at_least(ours / theirs, 1)
