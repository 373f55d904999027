"""More rules as designers write them. These were written after the compiler was tuned, to see how far that carries."""

import math

from designers_rules import by_hand, die

import blastodds as bo

WOUND_ON = {-2: 6, -1: 5, 0: 4, 1: 3, 2: 2}


@bo.rule
def yahtzee(dice, rerolls=2):
    hand = [dice.d(6) for _ in range(5)]
    for _ in range(rerolls):
        best = max(range(1, 7), key=lambda face: hand.count(face))
        hand = [face if face == best else dice.d(6) for face in hand]
    return max(hand.count(face) for face in hand)


@by_hand(yahtzee)
def yahtzee_by_hand(state, work, rerolls=2):
    best = kept = 0
    for _ in range(rerolls + 1):
        counts = kept << 4 * best
        for _ in range(5 - kept):
            counts += 1 << 4 * die(state, 6)
        kept = 0
        for face in range(1, 7):
            count = counts >> 4 * face & 15
            best, kept = (face, count) if count > kept else (best, kept)
    return kept


@bo.rule
def roll_and_keep(dice, rolled=7, kept=3):
    rolls = []
    for _ in range(rolled):
        total = roll = dice.d(10)
        while roll == 10:
            roll = dice.d(10)
            total += roll
        rolls.append(total)
    rolls.sort()
    return sum(rolls[-kept:])


@by_hand(roll_and_keep)
def roll_and_keep_by_hand(state, work, rolled=7, kept=3):
    work[:kept] = 0
    for _ in range(rolled):
        total = die(state, 10)
        while total % 10 == 0:
            total += die(state, 10)
        for place in range(kept):
            work[place], total = max(work[place], total), min(work[place], total)
    return work[:kept].sum()


@bo.rule
def allocate(dice, shots=8, models=5, wounds=2):
    squad = [wounds] * models
    for _ in range(shots):
        if squad and dice.chance(2 / 3) and dice.d(6) >= WOUND_ON[dice.d(3) - 2]:
            squad[0] -= dice.d(3)
            if squad[0] <= 0:
                squad.pop(0)
    return models - len(squad)


@by_hand(allocate)
def allocate_by_hand(state, work, shots=8, models=5, wounds=2):
    dead = lost = 0
    for _ in range(shots):
        lost += ((die(state, 3) <= 2) & (die(state, 6) + die(state, 3) >= 6)) * die(state, 3)
        dead, lost = (dead + 1, 0) if lost >= wounds else (dead, lost)
    return min(dead, models)


@bo.rule
def death_saves(dice):
    passed = failed = rounds = 0
    while passed < 3 and failed < 3:
        rounds += 1
        roll = dice.d(20)
        if roll == 20:
            break
        elif roll == 1:
            failed += 2
        elif roll >= 10:
            passed += 1
        else:
            failed += 1
    return rounds


@by_hand(death_saves)
def death_saves_by_hand(state, work):
    passed = failed = rounds = 0
    while max(passed, failed) < 3:
        roll = die(state, 20)
        passed, failed = passed + (roll >= 10) + 3 * (roll == 20), failed + (roll < 10) + (roll == 1)
        rounds += 1
    return rounds


@bo.rule
def matched_sets(dice, count=6):
    rolls = dice.pool(count, 10)
    widths = [rolls.count(face) for face in rolls]
    return max(widths) + (len(set(rolls)) == count)


@by_hand(matched_sets)
def matched_sets_by_hand(state, work, count=6):
    work[:11], widest = 0, 0
    for _ in range(count):
        face = die(state, 10)
        work[face] += 1
        widest = max(widest, work[face])
    return widest + (widest == 1)


@bo.rule
def bouncing(dice, bounces=3, radius=2.5):
    x = y = 0.0
    caught = 0
    for _ in range(bounces):
        east, north = dice.scatter(dice.d(6))
        x, y = x + east, y + north
        caught += sum(math.sqrt((x - at) ** 2 + y * y) <= radius for at in (-3.0, -1.5, 0.0, 1.5, 3.0))
    return caught


@by_hand(bouncing)
def bouncing_by_hand(state, work, bounces=3, radius=2.5):
    x = y = 0.0
    caught = 0
    for _ in range(bounces):
        far, angle = die(state, 6), die(state, 1 << 30) * (math.tau / 2**30)
        x, y = x + far * math.sin(angle), y + far * math.cos(angle)
        for place in range(5):
            caught += (x - 1.5 * (place - 2)) ** 2 + y * y <= radius * radius
    return caught


@bo.rule
def ability_scores(dice):
    scores = [sum(sorted(dice.d(6) for _ in range(4))[1:]) for _ in range(6)]
    return sum((score - 10) // 2 for score in scores) + 30 * any(score >= 17 for score in scores) + 30


@by_hand(ability_scores)
def ability_scores_by_hand(state, work):
    bonus = best = 0
    for _ in range(6):
        a, b, c, d = die(state, 6), die(state, 6), die(state, 6), die(state, 6)
        score = a + b + c + d - min(a, b, c, d)
        bonus, best = bonus + (score - 10 >> 1), max(best, score)
    return bonus + 30 * (best >= 17) + 30


@bo.rule
def push_your_luck(dice, stop_at=20):
    banked = 0
    for _ in range(3):
        pot = 0
        while pot < stop_at:
            first, second = dice.pool(2, 6)
            if 1 in (first, second):
                pot = 0
                break
            pot += first + second
        banked += pot
    return banked


@by_hand(push_your_luck)
def push_your_luck_by_hand(state, work, stop_at=20):
    banked, pot, turns = 0, 0, 3
    while turns:
        first, second = die(state, 6), die(state, 6)
        pot = (pot + first + second) * (min(first, second) > 1)
        ends = (pot == 0) | (pot >= stop_at)
        banked, pot, turns = banked + pot * ends, pot * (1 - ends), turns - ends
    return banked
