"""Rules of dice, loops and short lists, each beside one trial of it as an expert would write that for Numba."""

from hand_loops import by_hand, die
from numba import njit

import blastodds as bo


@bo.rule
def volley(dice, shots=20):
    wounds = 0
    for _ in range(shots):
        if dice.d(6) >= 3 and dice.d(6) >= 4 and dice.d(6) < 5:
            wounds += 1
    return wounds


@by_hand(volley, target=2)
def volley_by_hand(state, work, shots=20):
    wounds = 0
    for _ in range(shots):
        wounds += (die(state, 6) >= 3) & (die(state, 6) >= 4) & (die(state, 6) < 5)
    return wounds


@bo.rule
def best_three(dice):
    return sum(dice.pool(4, 6)[:3])


@by_hand(best_three)
def best_three_by_hand(state, work):
    a, b, c, d = die(state, 6), die(state, 6), die(state, 6), die(state, 6)
    return a + b + c + d - min(a, b, c, d)


@bo.rule
def exploding(dice, count=3):
    total = 0
    for _ in range(count):
        roll = dice.d(6)
        total += roll
        while roll == 6:
            roll = dice.d(6)
            total += roll
    return total


@by_hand(exploding)
def exploding_by_hand(state, work, count=3):
    total = 0
    while count:
        roll = die(state, 6)
        total += roll
        count -= roll < 6
    return total


@bo.rule
def reroll_ones(dice, attacks=10, need=3):
    rolls = [dice.d(6) for _ in range(attacks)]
    rolls = [dice.d(6) if roll == 1 else roll for roll in rolls]
    hits = [roll for roll in rolls if roll >= need]
    return len(hits) + hits.count(6)


@by_hand(reroll_ones)
def reroll_ones_by_hand(state, work, attacks=10, need=3):
    hits = 0
    for _ in range(attacks):
        first, second = die(state, 6), die(state, 6)
        roll = second if first == 1 else first
        hits += (roll >= need) + (roll == 6)
    return hits


@bo.rule
def risk(dice, attackers=10, defenders=8):
    while attackers > 1 and defenders > 0:
        attack = sorted([dice.d(6) for _ in range(min(3, attackers - 1))], reverse=True)
        defence = dice.pool(min(2, defenders), 6)
        for ours, theirs in zip(attack, defence, strict=False):
            if ours > theirs:
                defenders -= 1
            else:
                attackers -= 1
    return attackers


@by_hand(risk)
def risk_by_hand(state, work, attackers=10, defenders=8):
    while attackers > 1 and defenders > 0:
        a, b, c = die(state, 6), die(state, 6) * (attackers > 2), die(state, 6) * (attackers > 3)
        d, e = die(state, 6), die(state, 6) * (defenders > 1)
        both = attackers > 2 and defenders > 1
        won = (max(a, b, c) > max(d, e)) + (both & (a + b + c - max(a, b, c) - min(a, b, c) > min(d, e)))
        attackers, defenders = attackers - (1 + both - won), defenders - won
    return attackers


def damage(dice, bonus, armour):
    roll = dice.d(20)
    if roll == 20:
        return dice.roll(2, 8) + bonus
    if roll == 1 or roll + bonus < armour:
        return 0
    return dice.d(8) + bonus


@bo.rule
def duel(dice, ours=30, theirs=25, armour=14):
    while True:
        theirs -= damage(dice, 4, armour)
        if theirs <= 0:
            return ours
        ours -= damage(dice, 3, armour)
        if ours <= 0:
            return 0


@njit(_nrt=False, forceinline=True)
def blow(state, bonus, armour):
    roll, first, second = die(state, 20), die(state, 8), die(state, 8)
    return (roll + bonus >= armour) * (first + bonus) + (roll == 20) * second


@by_hand(duel)
def duel_by_hand(state, work, ours=30, theirs=25, armour=14):
    while ours > 0:
        theirs -= blow(state, 4, armour)
        if theirs <= 0:
            return ours
        ours -= blow(state, 3, armour)
    return 0


@bo.rule
def bag(dice, ours=6, theirs=8, draws=5):
    chits = [1] * ours + [0] * theirs
    return sum(chits.pop(dice.d(len(chits)) - 1) for _ in range(draws))


@by_hand(bag)
def bag_by_hand(state, work, ours=6, theirs=8, draws=5):
    drawn = 0
    for taken in range(draws):
        drawn += die(state, ours + theirs - taken) <= ours - drawn
    return drawn


@bo.rule
def opposed(dice, ours=6, theirs=5):
    best = max(dice.pool(theirs, 10))
    return sum(1 for roll in dice.pool(ours, 10) if roll > best)


@by_hand(opposed)
def opposed_by_hand(state, work, ours=6, theirs=5):
    best = wins = 0
    for _ in range(theirs):
        best = max(best, die(state, 10))
    for _ in range(ours):
        wins += die(state, 10) > best
    return wins


@bo.rule
def random_shots(dice, skill=3):
    hits = dice.successes(dice.roll(2, 6), 6, skill)
    total = 0
    for _ in range(hits):
        if dice.d(6) >= 5:
            continue
        total += dice.d(3)
        if total >= 12:
            break
    return total


@by_hand(random_shots)
def random_shots_by_hand(state, work, skill=3):
    total = 0
    for _ in range(die(state, 6) + die(state, 6)):
        total += ((die(state, 6) >= skill) & (die(state, 6) < 5) & (total < 12)) * die(state, 3)
    return total
