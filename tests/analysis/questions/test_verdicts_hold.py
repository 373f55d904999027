"""Small random games, in which every "always", "never", "best" and "no difference" is held to brute force."""

import random
import re
from fractions import Fraction
from itertools import product

import pytest

import blastodds as bo

NAMES = ["red", "green", "blue"]


def claims(verdict, who):
    """What a verdict says of one side's options: those always best, those never best, and that none matters."""
    always = re.findall(rf"The {who} should always choose “(\w+)”", verdict)
    never = re.findall(r"“(\w+)”", " ".join(re.findall(rf"([^.]*) never best for the {who}", verdict)).lower())
    return always, never, f"no difference to the {who}" in verdict


class Act(bo.Choice):
    RED, GREEN, BLUE = range(3)


class Reversed(bo.Choice):
    BLUE, GREEN, RED = range(3)


class Maze(bo.Numbers):
    """Three rooms. An act leads to one of two rooms, on a coin, and the last room pays."""

    doors: list[int] = (0,)
    prizes: list[int] = (0,)
    flipped: bool = False


def enter(dice, n, s):
    s.room = dice.d(2) - 1


def move(dice, n, s):
    act = 2 - int(s.act) if n.flipped else int(s.act)
    s.room = n.doors[6 * s.room + 2 * act + dice.d(2) - 1]


def pay(dice, n, s):
    s.prize = n.prizes[s.room]


def maze(kind):
    class Walk(bo.State):
        prize: int = 0
        room: int = bo.scratch(0)
        act: kind = bo.scratch(kind.RED)

    return bo.Rule(
        Maze, Walk, enter, bo.repeat(bo.decide("act", by="player"), move, times=2), pay, wants={"player": "prize"}
    )


MAZE, FLIPPED = maze(Act), maze(Reversed).using(flipped=True)
SITUATIONS = [(1, 0), (1, 1), (2, 0), (2, 1), (2, 2)]  # the round, and the room


def worth(doors, prizes, plan):
    """The average prize, over the 8 ways that three coins fall."""
    total = 0
    for room, *coins in product(range(2), repeat=3):
        for turn, coin in enumerate(coins, 1):
            room = doors[6 * room + 2 * plan[turn, room] + coin]
        total += prizes[room]
    return Fraction(total, 8)


def as_worded(words):
    """The plan that a reader would follow, from "“red” when room is 1 or more; otherwise “blue”"."""

    def holds(test, seen):
        name, _, rest = test.partition(" is ")
        value, numbers = seen[name], list(map(int, re.findall(r"\d", rest)))
        if rest.endswith(("or less", "or more")) or " to " in rest:
            return (0 if "less" in rest else numbers[0]) <= value <= (9 if "more" in rest else numbers[-1])
        return value in numbers

    def advice(turn, room):
        for clause in words.split("; "):
            conditions = [one.split(" and ") for one in re.split(r"(?:, or)? when ", clause)[1:]] or [[]]
            if any(all(holds(test, {"round": turn, "room": room}) for test in tests) for tests in conditions):
                return NAMES.index(re.search(r"“(\w+)”", clause)[1])

    return {situation: advice(*situation) for situation in SITUATIONS}


@pytest.mark.parametrize("seed", range(6))
def test_decisions(seed):
    rng, plans = (
        random.Random(seed),
        [dict(zip(SITUATIONS, acts, strict=False)) for acts in product(range(3), repeat=5)],
    )
    for _ in range(8):
        doors = [room for _ in range(9) for room in rng.choice([[rng.randrange(3)] * 2, rng.sample(range(3), 2)])]
        prizes = [rng.choice([0, 0, 1, 4]) for _ in range(3)]
        worths = [worth(doors, prizes, plan) for plan in plans]
        top, habits = max(worths), [worth(doors, prizes, dict.fromkeys(SITUATIONS, act)) for act in range(3)]
        found, flipped = (bo.best_play(rule.using(doors=doors, prizes=prizes)) for rule in (MAZE, FLIPPED))
        assert found.value.value == pytest.approx(top)
        shares = [one.options.set_index("option")["best"].to_dict() for one in (found, flipped)]
        assert shares[0] == pytest.approx(shares[1], nan_ok=True)
        for verdict in found.verdict, flipped.verdict:
            always, never, is_moot = claims(verdict, "player")
            assert is_moot == (min(worths) == top), verdict
            assert all(habits[NAMES.index(name)] == top for name in always), verdict
            without = [
                w
                for w, plan in zip(worths, plans, strict=False)
                if not set(map(NAMES.index, never)) & set(plan.values())
            ]
            assert max(without) == top, verdict
            if stated := re.search(r"should (?:always )?choose (.*?)\.", verdict):
                assert worth(doors, prizes, as_worded(stated[1])) == top, verdict
            if thumb := re.search(r"thumb, choose (.*?)\. That gets (\S+) less", verdict):
                assert top - worth(doors, prizes, as_worded(thumb[1])) == pytest.approx(float(thumb[2]), rel=0.05)
            if habit := re.search(r"best plain habit, always “(\w+)”, gets (\S+)", verdict):
                assert habits[NAMES.index(habit[1])] == max(habits), verdict
                assert top - max(habits) == pytest.approx(0 if habit[2] == "as" else float(habit[2]), rel=0.05)
            assert stated or thumb or is_moot, verdict


class Payoffs(bo.Numbers):
    payoffs: list[int] = (0,) * 9
    row: int = 0
    column: int = 0


class Score(bo.State):
    score: int = 0


def clash(dice, n, s):
    """The payoff on average, with noise that differs from cell to cell."""
    cell = 3 * n.row + n.column
    s.score = n.payoffs[cell] + (dice.d(9) + cell) % 9 * 4 - 16


CLASH = bo.Rule(Payoffs, Score, clash, wants={"hunter": "score", "prey": "-score"})


def played(grid, order, blind, **run):
    options = {NAMES[k]: k for k in order}
    rule = CLASH.using(payoffs=[cell for row in grid for cell in row]).picking("hunter", row=options)
    return bo.best_play(rule.picking("prey", column=options, blind=blind), **run)


@pytest.mark.parametrize("run", [{}, {"method": "simulate", "trials": 2_000}], ids=["exact", "noisy"])
@pytest.mark.parametrize("blind", [False, True], ids=["in turn", "blind"])
def test_picks(blind, run):
    rng, made = random.Random(1), 0
    for _ in range(25):
        rows = [[rng.choice([0, 0, 1, 3]) for _ in range(3)] for _ in range(3)]
        grid = rng.choice([rows, rows, [rows[0], rows[0], rows[1]], [[cell + 4 for cell in rows[0]], *rows[1:]]])
        found = played(grid, range(3), blind, **run)
        verdict, floors = found.verdict, [min(row) for row in grid]
        cases = {
            "hunter": list(zip(*grid, strict=False)) if blind else [floors],
            "prey": [[-cell for cell in row] for row in grid],
        }
        for side, gets in cases.items():
            always, never, is_moot = claims(verdict, side)
            best = [{NAMES[k] for k in range(3) if case[k] == max(case)} for case in gets]
            assert not always or set.intersection(*best) == set(always), verdict
            assert not any(set(never) & some for some in best if len(some) < 3), verdict
            assert not is_moot or all(len(some) == 3 for some in best), verdict
            made += bool(always or never)
        if stated := re.search(r"hunter should (?:always )?choose (.*?)\.", verdict):
            assert all(floors[NAMES.index(one)] == max(floors) for one in re.findall(r"“(\w+)”", stated[1])), verdict
            assert not blind or max(floors) == pytest.approx(found.value.value, abs=1 if run else 1e-9), verdict
        assert "hunter should mix" not in verdict or max(floors) < min(map(max, zip(*grid, strict=False))), verdict
        for firsts, reply in re.findall(r"Against (.*?), the best reply is “(\w+)”", verdict):
            for row in (grid[NAMES.index(first)] for first in re.findall(r"“(\w+)”", firsts)):
                assert [NAMES[k] for k in range(3) if row[k] == min(row)] == [reply], verdict
        if not run:
            both = found, played(grid, [2, 0, 1], blind)
            shares = [one.options.set_index(["side", "option"])["best"].to_dict() for one in both]
            assert shares[0] == pytest.approx(shares[1], nan_ok=True, abs=1e-5), grid
    assert made > 5


def test_a_hedge_that_is_best_only_against_a_mix_is_not_never_best():
    """Blue holds the hunter to 1, where any mix of red and green lets him have 2."""
    found = played([[4, 0, 1], [0, 4, 1], [-1, -1, -1]], range(3), blind=True)
    assert claims(found.verdict, "prey")[1] == []
    assert claims(found.verdict, "hunter")[1] == ["blue"]


@pytest.mark.parametrize(
    "when",
    [
        "{red | How often it is best} == 100%",
        "{red | Cost of always taking it} == 0",
        "{green | Cost of always taking it} != 0",
        "{value} != 0",
    ],
)
def test_noise_confirms_no_condition(when):
    rule = CLASH.picking("hunter", row={"red": 0, "green": 1})
    found = [bo.best_play(rule, method="simulate", trials=2_000, seed=seed) for seed in range(10)]
    said = [str(one.saying({"say": "So.", "when": when}).own_words.headline) for one in found]
    assert sum("cannot confirm" in one for one in said) >= 7  # one interval in 20 misses the truth


class Gamble(bo.State):
    prize: int = 0
    act: Act = bo.scratch(Act.RED)
    brave: bool = bo.scratch(False)


def gamble(dice, n, s):
    x, y = dice.scatter(12)
    s.prize = 100 * (y > 0 and abs(x) <= 0.3) if s.brave else 1


def test_a_plan_on_fixed_directions_gives_way_to_a_better_habit():
    """The gamble gets 100 × asin(0.3 / 12) / π = 0.80, though on 72 directions it seems to get 100 / 72."""
    rule = bo.Rule(Payoffs, Gamble, bo.decide("brave", by="me"), gamble, wants={"me": "prize"})
    assert bo.best_play(rule).value.value == bo.odds(rule, trials=1_000).mean("prize").value == 1


def first_look(dice, n, s):
    s.prize = dice.d(2)


def settle(dice, n, s):
    s.prize = 5 * (s.act == Act.BLUE and s.brave) + 6 * (int(s.act) == s.prize - 1 and not s.brave)


def test_the_best_habit_covers_every_decision_and_options_that_the_plan_never_takes():
    """Matching the coin gets 6, and a fixed guess at it 3. Blue and brave gets 5."""
    steps = first_look, bo.decide("act", by="me"), bo.decide("brave", by="me"), settle
    verdict = bo.best_play(bo.Rule(Payoffs, Gamble, *steps, wants={"me": "prize"})).verdict
    assert "habit, always “blue” for act and “yes” for brave, gets 1 less" in verdict


@pytest.mark.parametrize("run", [{}, {"method": "simulate", "trials": 2_000}], ids=["exact", "noisy"])
def test_comparisons_sweeps_and_sensitivities(run):
    rng = random.Random(2)
    for _ in range(25):
        means = [rng.choice([0, 0, 3, 6]) for _ in range(3)]
        rule, named = CLASH.using(payoffs=means * 3), {name: k for k, name in enumerate(NAMES)}
        compared = bo.compare({name: rule.using(column=k) for name, k in named.items()}, "score", **run).verdict
        for same in re.findall(r"([^.:]*) makes? no difference", compared):
            assert not run, compared
            assert {means[named[name]] for name in re.findall(r"“(\w+)”", same)} == {means[0]}, compared
        swept = bo.sweep(rule, {"column": named}, "score", **run).verdict
        assert "in every case" not in swept or len(set(means)) == 1, swept
        for end, name in re.findall(r"(highest|lowest) [^,]*?(red|green|blue)", swept):
            wanted = max(means) if end == "highest" else min(means)
            assert [one for one in NAMES if means[named[one]] == wanted] == [name], swept
        nudged = bo.sensitivity(rule.using(column=1), "score", numbers=["column"], **run).verdict
        for way in re.findall(r"(more|less) changes nothing", nudged):
            assert not run, nudged
            assert means[1] == means[2 if way == "more" else 0], nudged


def test_a_habit_that_leaves_the_choice_to_best_play_is_not_plain():
    """Going back is open only inside the wood, so "always back" would be best play everywhere else."""
    verdict = bo.best_play(bo.load("burning_terrain.advance").using(hurry=0.25)).verdict
    assert "habit, always “round”" in verdict
