import re
from fractions import Fraction

import pytest

import blastodds as bo
from blastodds.analysis.vary import perturb


class Numbers(bo.Numbers):
    heavy: bool = bo.stated(False)
    armour: int = bo.assumed(0, plausible=[3])
    shield: int = bo.assumed(0, plausible=[1])
    luck: int = bo.assumed(2, low=0)
    charm: int = bo.stated(1)


class Harm(bo.State):
    damage: int = 0


def strike(dice, n, s):
    """Two light blows of 3, or a heavy one of 5, on a 4 or more. Armour and shield come off each blow."""
    off = n.armour + n.shield
    if dice.d(6) >= 4:
        s.damage = max(5 - off, 0) if n.heavy else 2 * max(3 - off, 0)


blow = bo.Rule(Numbers, Harm, strike)


def pair(rule):
    return {"light": rule, "heavy": rule.using(heavy=True)}


@pytest.mark.parametrize("options", [{"method": "exact"}, {"method": "simulate", "trials": 5_000}])
def test_names_the_guesses_that_reverse_or_erase_the_difference(options):
    found = bo.second_guess(bo.compare(pair(blow), **options))
    assert {retry.guess: retry.outcome for retry in found.retries} == {
        "armour = 3": "overturned",
        "shield = 1": "overturned",
        "luck = 1": "holds",
        "luck = 3": "holds",
    }
    assert "depends on my guesses. If armour is 3, the order changes: “heavy”" in found.verdict
    assert ". If shield is" in found.verdict
    assert "makes no difference" in str(found.overturning[1])


def test_a_number_that_the_user_set_is_no_guess():
    found = bo.second_guess(pair(blow.using(armour=0, shield=0)))
    assert found.verdict.endswith("holds with every other value that I tried.")
    asked = bo.second_guess(pair(blow.using(armour=0, shield=0)), numbers={"armour": [2]})
    assert [retry.difference.fraction for retry in asked.overturning] == [Fraction(1, 2)]


def test_the_number_being_compared_is_no_guess():
    found = bo.second_guess({"bare": blow, "plated": blow.using(armour=3)})
    assert all("armour" not in retry.numbers for retry in found.retries)


def test_guesses_that_overturn_only_together():
    start = blow.using(armour=bo.assumed(-1, plausible=[0]), shield=bo.assumed(0, plausible=[1]))
    (retry,) = bo.second_guess(pair(start)).overturning
    assert (retry.numbers, retry.difference.fraction) == ({"armour": 0, "shield": 1}, 0)


def test_noise_overturns_nothing():
    """The variants have the same odds by different rolls, whatever the guess."""

    @bo.rule
    def coin(dice, mirror=False, sides=6):
        roll = dice.d(sides)
        return sides + 1 - roll if mirror else roll

    guessed = coin.using(sides=bo.assumed(6, plausible=list(range(7, 17))))
    variants = {"one": guessed, "other": guessed.using(mirror=True)}
    found = [bo.second_guess(variants, method="simulate", trials=300, seed=seed) for seed in range(12)]
    assert all(len(one.retries) >= 10 for one in found)
    assert sum(bool(one.overturning) for one in found) <= 1


def test_one_rule_gives_the_range():
    assert re.search(r"falls to 0\S* if armour is 3", bo.second_guess(blow).verdict)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"numbers": {"armor": [1]}}, 'Did you mean "armour"'),
        ({"numbers": {"armour": 3}}, "List values"),
        ({"numbers": {"luck": [-1]}}, "at least 0"),
        ({"measure": "damag"}, 'Did you mean "damage"'),
        ({"trials": 5}, "cannot be given with a result"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(bo.RuleError, match=message):
        bo.second_guess(bo.compare(pair(blow)), **options)


def test_words_are_not_averaged():
    class Effect(bo.Choice):
        UNHURT, PINNED = range(2)

    class Fate(bo.State):
        effect: Effect = Effect.UNHURT

    def shock(dice, n, s):
        s.effect = Effect.PINNED if dice.d(6) > n.armour else Effect.UNHURT

    result = bo.odds(bo.Rule(Numbers, Fate, shock))
    assert bo.Study.of(result).guesses is bo.Study.of(result).sensitivity is None
    with pytest.raises(bo.RuleError, match="effect == pinned"):
        bo.second_guess(result)


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_screening_reaches_the_full_run_s_conclusions_with_fewer_trials(method, monkeypatch, tmp_path):
    monkeypatch.setattr(perturb, "is_quick_to_count", lambda *_: False)
    (path := tmp_path / "study.toml").write_text(
        f"""rule = "warstrike.grenade"
        method = "{method}"
        trials = 200_000
        guesses = ["skill", "reaction", "armour", "template"]
        numbers = {{ directions = 4, figures = {{ line = 3, spacing = 1.5 }} }}
        variant = [{{ label = "whole" }}, {{ label = "half", numbers = {{ flip = 1.5 }} }}]
        """
    )
    study = bo.study(path)
    full, quick = study.guesses, study.quick_guesses
    assert [(one.guess, one.outcome) for one in quick.retries] == [(one.guess, one.outcome) for one in full.retries]
    assert len({min(found.retries, key=lambda retry: retry.kept).difference for found in (full, quick)}) == 1
    assert quick.run.trials <= 20_000


@pytest.mark.parametrize("measure", ["damage", "damage >= 5", "damage given damage > 0"])
def test_a_simulated_retry_is_the_comparison_that_a_user_would_get(measure):
    options = {"measure": measure, "method": "simulate", "trials": 5_000, "seed": 3}
    found = bo.second_guess(bo.compare(pair(blow), **options), numbers={"shield": [-1]})
    (retry,) = [retry for retry in found.retries if retry.numbers == {"shield": -1}]
    assert retry.difference == bo.compare(pair(blow.using(shield=-1)), **options).difference("heavy")


def test_a_study_may_list_the_guesses_to_try(tmp_path):
    numbers = 'rule = "d6 + a + b"\nnumbers = { a = { value = 1, assumed = [3] }, b = { value = 1, assumed = [5] } }\n'
    (path := tmp_path / "study.toml").write_text(numbers + 'guesses = ["a"]')
    assert [(retry.guess, retry.mean.value) for retry in bo.study(path).guesses.retries] == [("a = 3", 7.5)]
    assert "not tried: b" in str(bo.study(path).guesses)
    assert len(bo.second_guess(bo.study(path)).retries) == 2
    path.write_text(numbers + 'guesses = ["c"]')
    with pytest.raises(bo.RuleError, match=r'guesses: "c" is not an assumed number\. Choose from a or b'):
        bo.study(path)


def test_a_guessed_chance_moves_to_plain_fractions():
    class Numbers(bo.Numbers):
        luck: bo.Chance = bo.assumed("1/3", "The chance to win")

    class State(bo.State):
        won: bool = bo.outcome(False, "It is won")

    def roll(dice, n, s):
        s.won = dice.chance(n.luck)

    retries = bo.second_guess(bo.Rule(Numbers, State, roll)).retries
    assert [retry.guess for retry in retries] == ["luck = 1/4", "luck = 5/12"]
