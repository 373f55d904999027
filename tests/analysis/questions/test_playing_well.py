"""Sides that pick among a rule's own habits."""

from itertools import product

import pytest

import blastodds as bo
from blastodds import Study
from blastodds.kernels.backends import engines

RIFLE = {"name": "rifle", "range": 24, "hit": "1/2", "kill": "1/4"}
GRENADE = {"name": "grenade", "range": 8, "hit": "1/2", "kill": "3/10", "template": 3, "drift": 3, "fuse": 1}
DUD = GRENADE | {"name": "dud", "kill": "1/100"}
UNITS = [
    {"name": "Reds", "side": "red", "x": 0, "y": -12, "models": 8, "carries": "rifle", "orders": "close"},
    {"name": "Blues", "side": "blue", "x": 0, "y": 0, "models": 7, "carries": "rifle"},
]
BATTLE = bo.load("generic.battle").using(units=UNITS, weapons=[RIFLE, GRENADE, DUD], tie_break="points")
ARMED = BATTLE.using(**{"Reds.carries": "rifle, 4 grenade"})
RUN = {"method": "simulate", "trials": 20_000}


class Guard(bo.Numbers):
    swing: int = 0
    parry: int = 0
    feint: int = 0

    def cannot_matter(self):
        return [] if self.swing else ["parry", "feint"]

    def sane_habits(self):
        yield "red", "swing", {f"swings {k}": k for k in range(6)}
        yield "blue", "parry", {f"parries {k}": k for k in range(5)}
        yield "blue", "feint", {"stands": 0, "feints": 1}


class Bout(bo.State):
    won: bool = False


def need(swing, parry, feint):
    return 6 if swing == 0 else 4 + (7 * swing + 5 * parry * (swing + 1) + 3 * feint) % 11 + swing % 4


def fight(dice, n, s):
    s.won = dice.d(20) <= need(n.swing, n.parry, n.feint)


BOUT = bo.Rule(Guard, Bout, fight, wins={"red": "won", "blue": "not won"})


def test_the_short_cuts_find_what_trying_everything_does(monkeypatch):
    best = max(min(need(swing, *reply) for reply in product(range(5), range(2))) for swing in range(6))
    runs, tally = [], engines.exact_tally
    monkeypatch.setattr(engines, "exact_tally", lambda *given: runs.append(1) or tally(*given))
    assert bo.odds(BOUT.playing_well()).mean().value == best / 20
    assert len(runs) < 45  # of 60 combinations


def test_only_habits_that_can_matter_are_offered_and_afresh_for_each_variant():
    well = BATTLE.playing_well()
    assert well.choices.numbers == []
    armed = well.using(**{"Reds.carries": "rifle, 2 grenade"})
    assert armed.choices.numbers == ["red_throws", "blue_on_grenade"]
    assert armed.using(**{"Blues.on_grenade": "run"}).choices.numbers == ["red_throws"]
    assert armed.using(red_throws="always").using(turns=5).choices.numbers == ["blue_on_grenade"]
    assert ARMED.using(blue_on_grenade="run").playing_well().choices.numbers == ["red_throws"]


def test_a_result_s_rule_picks_afresh():
    found = bo.odds(ARMED.using(red_throws="always").playing_well(), **RUN)
    assert found.rule.numbers["blue_on_grenade"].value == "throw_back"
    again = bo.odds(found.rule.using(can_throw_back=False), **RUN)
    assert again.rule.numbers["blue_on_grenade"].value != "throw_back"
    assert again.mean().low > found.mean().high


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize(
    ("start", "weapon"), [("rifle", "6 dud"), ("rifle", "4 grenade"), ("rifle, 2 grenade", "6 dud")]
)
def test_a_weapon_is_never_worth_less_than_nothing(start, weapon, blind):
    battle = BATTLE.using(**{"Reds.carries": start}, can_throw_back=weapon != "6 dud", tie_break="none")
    change, asked = {"Reds.carries": f"{start}, {weapon}"}, {"in_terms_of": "Reds.models", **RUN}
    assert bo.worth(battle.playing_well(blind=blind), change, **asked).amount.value > -0.02
    if not blind:
        rash = battle.using(blue_on_grenade="stand" if weapon == "6 dud" else "throw_back")
        assert bo.worth(rash, change, **asked).amount.high < -0.02


def test_the_answer_names_the_habits_and_their_limit():
    post = " ".join(repr(bo.odds(ARMED.using(red_throws="always").playing_well(), **RUN)).split())
    assert "blue throws a live grenade back" in post
    assert "the best of a few habits, and a good player may find better" in post


def test_a_study_says_it_in_one_line(tmp_path):
    found = bo.worth(
        BATTLE.playing_well(blind=True), {"Reds.carries": "rifle, 4 grenade"}, in_terms_of="Reds.models", **RUN
    )
    (tmp_path / "a.toml").write_text(text := Study.of(found).text, encoding="utf-8")
    assert 'playing_well = "blind"' in text
    assert bo.study(tmp_path / "a.toml").parts[-1].amount == found.amount


def test_a_rule_with_no_habits_says_what_to_do():
    with pytest.raises(bo.RuleError, match="offers no habits"):
        bo.load("2d6").playing_well()


STUDY = """
rule = "generic.battle"
method = "simulate"
trials = 4_000
playing_well = true
guesses = false
numbers = { can_throw_back = false, tie_break = "points", "Reds.carries" = "rifle" }
variant = [{ label = "Rifles" }, { label = "Armed", numbers = { "Reds.carries" = "rifle, 4 grenade" } }]
worth = [{ change = "%s", in_terms_of = "Reds.models" }]
"""


def test_a_variant_s_worth_starts_from_the_figures_that_the_study_compares(tmp_path):
    (tmp_path / "a.toml").write_text(STUDY % "Armed", encoding="utf-8")
    compared, found = (study := bo.study(tmp_path / "a.toml")).parts
    assert "a grenade cannot be thrown back" in study.answer()  # though it cannot matter to the baseline
    assert (found.before.mean(), found.after.mean()) == (compared.mean("Rifles"), compared.mean("Armed"))
    assert found.label == "Armed"
    (tmp_path / "a.toml").write_text(STUDY % "Rifles", encoding="utf-8")
    with pytest.raises(bo.RuleError, match="Name another variant"):
        bo.study(tmp_path / "a.toml")
