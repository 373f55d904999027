import pytest

import blastodds as bo


def found(rule, kind, **options):
    return [warning for warning in bo.check(rule, **options) if warning.kind == kind]


@pytest.mark.parametrize("name", ["burning_terrain.lifetime", "burning_terrain.fire"])
def test_flammable_terrain_never_goes_out(name):
    (warning,) = found(name, "never ends")
    assert warning.numbers == {"terrain": "flammable"}
    (warning,) = found(bo.load(name).using(terrain="flammable"), "never ends")
    assert not warning.numbers


@pytest.mark.parametrize("numbers", [{}, {"radius": 4, "falloff": "none"}])
def test_the_throw_stops_mattering_at_4_m_with_no_falloff(numbers):
    (warning,) = bo.check(bo.load("rpg.explosive").using(**numbers), trials=20_000)
    assert {**numbers, **warning.numbers} == {"radius": 4, "falloff": "none"}
    assert "no effect on a figure at the aim point" in str(warning)


@pytest.mark.parametrize("numbers", [{}, {"spacing": 2}, {"figures": [{"x": 0, "y": 0}, {"x": 1.2, "y": 1.6}]}])
def test_bases_2_inches_apart_miss_by_a_fifth_of_a_millimetre(numbers):
    """50.8 mm, less the template's 38.1 and the base's 12.5."""
    warnings = bo.check(bo.load("warstrike.grenade").using(**numbers), trials=20_000)
    (edge,) = [warning for warning in warnings if warning.kind == "knife edge"]
    assert "by 0.2 mm" in str(edge)
    assert not [warning for warning in warnings if warning.kind == "no effect"]


def test_a_sound_rule_has_no_warnings():
    @bo.rule
    def attack(dice, skill=3, aimed=False, braced=False, steady=1, cap=4):
        return dice.d(6) + min(skill, cap) + steady * (aimed and braced)

    assert bo.check(attack).verdict == "No warnings for attack."
    assert not bo.check("2d6 + 1")


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_number_with_no_effect(method):
    @bo.rule
    def attack(dice, skill=3, forgotten=2, unreachable=1, rare=1):
        roll = dice.d(6)
        return roll + skill + (unreachable if roll > 6 else 0) + (rare if dice.chance(1 / 9_000) else 0)

    assert [warning.about for warning in bo.check(attack, method=method)] == ["forgotten", "unreachable"]


def test_a_number_that_prepare_works_on_in_vain():
    class Numbers(bo.Numbers):
        template: bo.Length = 3
        sides: int = 6
        spare: bo.Table = bo.table("d2", {1: 0, 2: 1})

        def prepare(self):
            self.radius = self.template / 2

    class State(bo.State):
        total: int = 0

    def roll(dice, n, s):
        s.total = dice.d(n.sides)

    assert {warning.about for warning in bo.check(bo.Rule(Numbers, State, roll))} == {"template", "spare"}


class Tables(bo.Numbers):
    bonus: int = 0
    drawn: bo.Table = bo.table("2d6", {"1": 9, "2-7": 0, "8-12": 1})
    read: bo.Table = bo.table(None, {"3 or less": 0, "4-6": 1, "7": 2, "8+": 3})
    modified: bo.Table = bo.table("d6", {"0-6": 0, "7-20": 1})
    by_level: bo.Table = bo.table(None, {1: 5, 2: 6, 3: 7, 4: 8})


class Total(bo.State):
    total: int = 0


def look_up(dice, n, s):
    s.total = dice.draw(n.drawn) + n.read[dice.d(6) + n.bonus] + n.modified[dice.d(2) + 5] + n.by_level[1]


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_rows_that_cannot_come_up(method):
    drawn, read = map(str, found(bo.Rule(Tables, Total, look_up), "row cannot come up", method=method, trials=5_000))
    assert drawn == "In drawn, row 1 cannot come up on 2d6, which runs from 2 to 12."
    assert read.startswith("In read, row 8+ ")  # a bonus of 1 reaches row 7


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_bigger_die_with_worse_odds(method):
    """A die that explodes once reaches 6 with chance 1/5 on a D5, and only 1/6 on a D6."""

    @bo.rule
    def ace(dice, sides=4) -> bool:
        roll = dice.d(sides)
        return roll + (dice.d(sides) if roll == sides else 0) >= 6

    (warning,) = bo.check(ace, method=method)
    assert (warning.kind, warning.about) == ("better stat, worse odds", "sides")
    assert "from 5 to 6 lowers it" in str(warning)


def test_noise_is_no_reversal():
    @bo.rule
    def shuffled(dice, shift=3):
        return (dice.d(6) + shift) % 6

    assert not any(found(shuffled, "better stat, worse odds", method="simulate", trials=500, seed=k) for k in range(8))


def test_a_miss_that_is_better_than_a_hit():
    off_target = bo.load("warstrike.grenade").using(figures=[{"x": 0, "y": 3}])
    (warning,) = found(off_target, "better stat, worse odds", trials=20_000)
    assert "skill = 6 lands nearer" in str(warning)


class Charge(bo.Numbers):
    unit = "cm"
    gap: bo.Length = 4.06


class Arrival(bo.State):
    arrives: bool = False


def by_a_die(dice, n, s):
    s.arrives = dice.d(6) >= n.gap


def smoothly(dice, n, s):
    s.arrives = 3.9 + 0.3 * dice.uniform() >= n.gap


def test_a_knife_edge_is_a_jump_and_not_a_slope():
    (warning,) = found(bo.Rule(Charge, Arrival, by_a_die), "knife edge")
    assert "with 0.6 mm less, “Arrives” goes from 33% to 50%" in str(warning)
    assert not found(bo.Rule(Charge, Arrival, by_a_die).using(gap=4.11), "knife edge")
    assert not found(bo.Rule(Charge, Arrival, smoothly), "knife edge", trials=20_000)


def test_a_loop_that_cannot_end_but_not_a_flag_that_is_meant_to_stay():
    class Numbers(bo.Numbers):
        need: int = 6
        brave: bool = False

    class State(bo.State):
        shaken: bool = True

    def rally(dice, n, s):
        s.shaken = dice.d(6) + n.brave < n.need

    def falter(dice, n, s):
        s.shaken = s.shaken or dice.d(6) < n.need

    def rallied(n, s):
        return not s.shaken

    (warning,) = found(bo.Rule(Numbers, State, bo.repeat(rally, until=rallied)), "never ends")
    assert warning.numbers == {"need": 7}
    assert not found(bo.Rule(Numbers, State, bo.repeat(falter, times=3)), "never ends")


def test_a_study_names_the_variant_and_says_each_thing_once(tmp_path):
    (tmp_path / "s.toml").write_text(
        """rule = "burning_terrain.lifetime"
        variant = [{ label = "Wood" }, { label = "Straw", numbers = { terrain = "flammable" } }]
        """
    )
    (warning,) = [one for one in bo.study(tmp_path / "s.toml").warnings if one.kind == "never ends"]
    assert str(warning).startswith("“Straw”: 83.3% of the time it never ends")


@pytest.mark.parametrize("method", ["auto", "simulate"])
def test_a_while_loop_with_no_way_out_does_not_hang(method):
    @bo.rule
    def wait(dice, need=6):
        rolls = 1
        while dice.d(6) < need:
            rolls += 1
        return rolls

    assert not bo.check(wait, method=method)
    assert "not finished" in bo.sensitivity(wait, method="simulate", trials=500).frame.forbidden[1]
    assert found(wait.using(need=7), "never ends", method=method)


def test_a_while_loop_with_no_way_out_is_found_in_an_inner_function():
    @bo.rule
    def wait(dice, need=7):
        def rolls():
            count = 1
            while dice.d(6) < need:
                count += 1
            return count

        return rolls() + rolls()

    (warning,) = found(wait, "never ends")
    assert 'The while loop in "rolls"' in str(warning)


def test_a_range_that_we_choose_passes_over_a_while_loop_with_no_way_out():
    @bo.rule
    def explode(dice, sides=bo.stated(3, low=1), bonus=0):  # noqa: B008
        total = roll = dice.d(sides)
        while roll == sides:
            roll = dice.d(sides)
            total += roll
        return total + bonus

    # An exploding die averages sides × (sides + 1) / (2 × (sides - 1)): 3, 3.33, 3.75 and 4.2 for a D3 to a D6.
    run = {"method": "simulate", "trials": 20_000}
    assert bo.worth(explode, {"bonus": 1}, in_terms_of="sides", **run).amount.value == pytest.approx(2.56, abs=0.2)
    assert bo.solve(explode, vary="sides", target=4.2, **run).best == {"sides": 6}
    assert "not finished" in "".join(bo.sweep(explode, "sides", **run).frame.forbidden)
    assert bo.tune(explode, "sides", {"result": "4.1..4.3"}, **run).best == {"sides": 6}


def test_a_number_that_waits_for_models_in_a_spreading_fire_is_not_called_idle():
    found = bo.check(bo.load("burning_terrain.spread").using(map="nFn", turns=2), method="simulate", trials=2_000)
    assert "enclosed_bonus" not in [warning.about for warning in found]


def test_a_huge_map_is_prepared_only_so_often():
    prepared = []

    class Numbers(bo.Numbers):
        map: bo.Map = "\n".join(["." * 256] * 256)

        def prepare(self):
            prepared.append(1)

    class Shot(bo.State):
        total: int = 0

    def roll(dice, n, s):
        s.total = dice.d(6)

    names = [f"idle_{k}" for k in range(12)]
    many = type("Many", (Numbers,), {"__annotations__": dict.fromkeys(names, int), **dict.fromkeys(names, 1)})
    assert "too big to finish looking" in bo.check(bo.Rule(many, Shot, roll)).verdict and len(prepared) < 200
