"""Rules that move things about in lists, look things up or measure, each beside one trial of it written for Numba."""

import math

import numpy as np
from hand_loops import by_hand, die, uniform

import blastodds as bo

WOUND_ON = {-2: 6, -1: 5, 0: 4, 1: 3, 2: 2}
SLIDES = {3: 22, 5: 8, 11: 26, 17: 4, 19: 7, 20: 29, 21: 9, 27: 1}
SLIDES_BY_SQUARE = np.array([SLIDES.get(square, square) for square in range(36)])
LOCATIONS = {1: (4, 3), 2: (2, 1), 3: (2, 1), 4: (5, 2), 5: (5, 2), 6: (3, 1)}  # armour and multiplier
LOCATIONS_BY_FACE = np.array([(0, 0), *LOCATIONS.values()])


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


@bo.rule
def shuffled(dice, cards=30, hand=7, lands=12):
    deck = list(range(cards))
    for place in range(cards - 1, 0, -1):
        other = dice.d(place + 1) - 1
        deck[place], deck[other] = deck[other], deck[place]
    return sum(card < lands for card in deck[:hand])


@by_hand(shuffled)
def shuffled_by_hand(state, work, cards=30, hand=7, lands=12):
    for card in range(cards):
        work[card] = card
    for place in range(cards - 1, 0, -1):
        other = die(state, place + 1) - 1
        work[place], work[other] = work[other], work[place]
    found = 0
    for place in range(hand):
        found += work[place] < lands
    return found


@bo.rule
def random_targets(dice, shots=10, models=6):
    wounds = [3] * models
    for _ in range(shots):
        alive = [place for place, left in enumerate(wounds) if left > 0]
        if alive and dice.d(6) >= 3:
            wounds[alive[dice.d(len(alive)) - 1]] -= dice.d(3)
    return sum(left <= 0 for left in wounds)


@by_hand(random_targets)
def random_targets_by_hand(state, work, shots=10, models=6):
    work[:models], alive = 3, models
    for _ in range(shots):
        if alive and die(state, 6) >= 3:
            place = die(state, alive) - 1
            work[place] -= die(state, 3)
            if work[place] <= 0:
                alive -= 1
                work[place] = work[alive]
    return models - alive


@bo.rule
def ladders(dice):
    square = turns = 0
    while square < 30 and turns < 200:
        square += dice.d(6)
        square = SLIDES.get(square, square)
        turns += 1
    return turns


@by_hand(ladders)
def ladders_by_hand(state, work):
    square = turns = 0
    while square < 30 and turns < 200:
        square, turns = SLIDES_BY_SQUARE[square + die(state, 6)], turns + 1
    return turns


@bo.rule
def hit_locations(dice, hits=5):
    total = 0
    for _ in range(hits):
        armour, multiplier = LOCATIONS[dice.d(6)]
        total += max(dice.roll(2, 6) - armour, 0) * multiplier
    return total


@by_hand(hit_locations)
def hit_locations_by_hand(state, work, hits=5):
    total = 0
    for _ in range(hits):
        face = die(state, 6)
        total += max(die(state, 6) + die(state, 6) - LOCATIONS_BY_FACE[face, 0], 0) * LOCATIONS_BY_FACE[face, 1]
    return total


@bo.rule
def bearings(dice, shells=3):
    near = 0
    for _ in range(shells):
        angle, far = math.radians(30 * dice.d(12)), dice.roll(2, 6)
        x, y = far * math.sin(angle), far * math.cos(angle)
        near += math.hypot(x - 2, y - 1) < 6.1
    return near


@by_hand(bearings)
def bearings_by_hand(state, work, shells=3):
    near = 0
    for _ in range(shells):
        angle, far = math.tau / 12 * die(state, 12), die(state, 6) + die(state, 6)
        near += (far * math.sin(angle) - 2) ** 2 + (far * math.cos(angle) - 1) ** 2 < 6.1**2
    return near


@bo.rule
def falling_off(dice, fragments=8):
    total = 0.0
    for _ in range(fragments):
        x, y = 10 * dice.uniform() - 5, 10 * dice.uniform() - 5
        total += dice.d(6) / (1 + (x**2 + y**2) ** 0.5)
    return round(total)


@by_hand(falling_off)
def falling_off_by_hand(state, work, fragments=8):
    total = 0.0
    for _ in range(fragments):
        x, y = 10 * uniform(state) - 5, 10 * uniform(state) - 5
        total += die(state, 6) / (1 + math.sqrt(x * x + y * y))
    return round(total)


@bo.rule
def craters(dice, shells=12):
    board = [[0] * 5 for _ in range(5)]
    for _ in range(shells):
        board[dice.d(5) - 1][dice.d(5) - 1] += 1
    return sum(1 for row in board for cell in row if cell)


@by_hand(craters)
def craters_by_hand(state, work, shells=12):
    work[:25], found = 0, 0
    for _ in range(shells):
        cell = 5 * die(state, 5) + die(state, 5) - 6
        found += work[cell] == 0
        work[cell] += 1
    return found


@bo.rule
def horde(dice, attacks=90):
    rolls = [dice.d(6) for _ in range(attacks)]
    hits = [roll for roll in rolls if roll >= 4]
    return len([roll for roll in hits if roll == 6 or dice.d(6) >= 5])


@by_hand(horde)
def horde_by_hand(state, work, attacks=90):
    wounds = 0
    for _ in range(attacks):
        roll = die(state, 6)
        wounds += (roll == 6) | ((roll >= 4) & (die(state, 6) >= 5))
    return wounds


def degree(roll, need):
    if roll >= need + 10:
        return "critical"
    return "hit" if roll >= need else "miss"


@bo.rule
def degrees(dice, attacks=3, bonus=9, need=17):
    total = 0
    for attack in range(attacks):
        result = degree(dice.d(20) + bonus - 5 * attack, need)
        if result == "critical":
            total += 2 * dice.d(8)
        elif result == "hit":
            total += dice.d(8)
    return total


@by_hand(degrees)
def degrees_by_hand(state, work, attacks=3, bonus=9, need=17):
    total = 0
    for attack in range(attacks):
        roll = die(state, 20) + bonus - 5 * attack
        total += ((roll >= need) + (roll >= need + 10)) * die(state, 8)
    return total


@bo.rule
def initiative(dice, fighters=6):
    rolls = [dice.d(20) + fighter for fighter in range(fighters)]
    order = sorted(range(fighters), key=lambda fighter: rolls[fighter], reverse=True)
    return order.index(0)


@by_hand(initiative)
def initiative_by_hand(state, work, fighters=6):
    own, before = die(state, 20), 0
    for fighter in range(1, fighters):
        before += die(state, 20) + fighter > own
    return before


@bo.rule
def collector(dice, kinds=8):
    seen, packs = set(), 0
    while len(seen) < kinds:
        seen.add(dice.d(kinds))
        packs += 1
    return min(packs, 200)


@by_hand(collector)
def collector_by_hand(state, work, kinds=8):
    seen = packs = 0
    while seen != (2 << kinds) - 2:
        seen, packs = seen | 1 << die(state, kinds), packs + 1
    return min(packs, 200)


@bo.rule
def tug_of_war(dice, rope=6):
    place = pulls = 0
    while abs(place) < rope:
        place += 1 if dice.chance(0.5) else -1
        pulls += 1
    return min(pulls, 250)


@by_hand(tug_of_war)
def tug_of_war_by_hand(state, work, rope=6):
    place = pulls = 0
    while abs(place) < rope:
        place, pulls = place + 2 * die(state, 2) - 3, pulls + 1
    return min(pulls, 250)
