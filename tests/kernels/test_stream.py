"""A seed keeps its dice. People have published figures with their seeds, so nothing here may be edited to pass."""

import hashlib
import math
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

import blastodds as bo

SIZE, GOLDEN = 2**64, 0x9E3779B97F4A7C15
TRIALS = [0, 1, 127, 128, 129, 255, 256, 1_000]


def splitmix64(state):
    """The generator in sequence, as it is published, where the engine takes its words by position."""
    while True:
        z = state = (state + GOLDEN) % SIZE
        for shift, multiplier in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            z = (z ^ z >> shift) * multiplier % SIZE
        yield z ^ z >> 31


def words_from(state):
    """The word of this state, and those that follow."""
    return splitmix64(state - GOLDEN)


def word(state, position=0):
    return next(islice(words_from(state), position, None))


def draws(seed, trial, step, *indices):
    """The 32-bit draws of a step, by the recipe at the top of kernels/dice/stream.py, in NumPy's wrapping words."""
    block, place = divmod(trial, 256)
    path = 0
    for index in indices:
        path = word(path, index)
    name = int(hashlib.sha256(step.encode()).hexdigest()[:16], 16)
    high, low = divmod(word(word(word(seed, 1), block) + word(name + path)), 2**32)
    start = (low + place * 0x2C9277B5) % 2**32
    z = np.uint32(start) + np.arange(10, dtype=np.uint32) * np.uint32(0x9E3779B9)
    z ^= z >> 16
    z *= np.uint32(0x21F0AAAD)
    z ^= (z >> 15) ^ np.uint32(high ^ start)
    z *= np.uint32(0x735A2D97)
    return z.tolist()


def face(draw, sides):
    """The draw as a fraction of the sides. A small die takes only its first 26 binary places."""
    share = Fraction(draw // 64, 2**26) if sides <= 64 else Fraction(draw, 2**32)
    return math.floor(share * sides) + 1


class Numbers(bo.Numbers):
    figures: bo.Figures = bo.line(2)
    roll: bo.Roll = "2d6"


class Rolled(bo.State):
    d6: int = 0
    d20: int = 0
    d100: int = 0
    bits: int = 0
    total: int = 0
    again: int = 0
    once: int = 0
    looped: int = 0
    drawn: int = 0


def several(dice, n, s):
    s.d6, s.d20, s.d100 = dice.d(6), dice.d(20), dice.d(100)
    s.bits, s.total = int(dice.uniform() * 2**32), dice.roll(3, 1_000)


def twice(dice, n, s):
    s.once, s.again = s.again, dice.d(1_000)


def looped(dice, n, s, figure):
    s.looped = 100 * s.looped + dice.d(99)


def drawn(dice, n, s):
    s.drawn = dice.draw(n.roll)


rule = bo.Rule(Numbers, Rolled, several, twice, twice, bo.repeat(bo.each("figures", looped), times=3), drawn)


def expected(seed, trial):
    d6, d20, d100, bits, *thousands = draws(seed, trial, "several#1")[:7]
    passes = [face(draws(seed, trial, "looped#1", turn, row)[0], 99) for turn in range(3) for row in range(2)]
    totals = sorted(a + b for a in range(1, 7) for b in range(1, 7))
    return {
        "drawn": totals[draws(seed, trial, "drawn#1")[0] * 36 >> 32],
        "d6": face(d6, 6),
        "d20": face(d20, 20),
        "d100": face(d100, 100),
        "bits": bits ^ bits >> 16,
        "total": sum(face(draw, 1_000) for draw in thousands),
        "once": face(draws(seed, trial, "twice#1")[0], 1_000),
        "again": face(draws(seed, trial, "twice#2")[0], 1_000),
        "looped": int("".join(f"{face:02}" for face in passes)),
    }


def sample(seed):
    return bo.odds(rule, method="simulate", trials=1, seed=seed).sample(max(TRIALS) + 1)


def test_the_reference_is_splitmix64():
    known = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821]
    assert list(islice(splitmix64(1234567), 5)) == known


@pytest.mark.parametrize("seed", [0, 1, 2**53])
def test_kernels_and_replays_roll_the_published_generator(seed):
    simulated = sample(seed)
    for trial in TRIALS:
        dice = expected(seed, trial)
        assert dice.items() <= simulated.loc[trial].to_dict().items()
        assert dice.items() <= bo.explain(rule, trial=trial, seed=seed).outcomes.items()


def test_a_loop_of_one_pass_changes_no_dice_wherever_it_stands():
    def last_faces(*body):
        return bo.odds(bo.Rule(Numbers, Rolled, *body), method="simulate", trials=1).sample(50)["looped"].tolist()

    figures = bo.each("figures", looped)
    plain = last_faces(bo.repeat(figures, times=2))
    assert last_faces(bo.repeat(bo.repeat(figures, times=2), times=1)) == plain
    assert last_faces(bo.repeat(bo.repeat(figures, times=1), times=2)) == plain
    assert last_faces(bo.repeat(bo.each("figures", bo.repeat(looped, times=1)), times=2)) == plain
    assert last_faces(figures) == [faces // 100**2 for faces in plain]  # one turn is the first of two


def test_the_first_dice_of_seed_0():
    first = sample(0).head(8)
    assert first["d6"].tolist() == [2, 5, 5, 2, 5, 3, 3, 2]
    assert first["drawn"].tolist() == [6, 7, 10, 7, 11, 7, 8, 7]
    assert first["bits"].tolist()[:3] == [4086426196, 1498282906, 3125740313]


@pytest.mark.parametrize(
    ("name", "outcome", "total"),
    [
        ("3d6!", "total", 126_879),
        ("ambush.grenade", "enemy_panicked", 8_548),
        ("burning_terrain.fire", "casualties", 5_273),
        ("burning_terrain.spread", "burnt", 184_850),
        ("burst_of_fire.grenade", "enemy_casualties", 6_399),
        ("generic.blast", "enemy_casualties", 1_728),
        ("rpg.explosive", "enemy_damage", 483_339),
        ("warstrike.grenade", "enemy_casualties", 8_840),
    ],
)
def test_a_published_figure_stays(name, outcome, total):
    """A game's dice also hang on its steps' names and on the order of their rolls."""
    assert round(bo.odds(name, method="simulate", trials=10_000, seed=0).mean(outcome).value * 10_000) == total
