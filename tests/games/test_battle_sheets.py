"""A battle reads its weapons from an armoury's own sheet."""

import pytest

import blastodds as bo

BATTLE = bo.load("generic.battle").using(Reds={"carries": "rifle"})


def test_columns_of_words_are_passed_over_and_named():
    rule = BATTLE.using(weapons="Weapon,Type,Range,To hit,my Weight\nrifle,Rapid,24,3+,4\npistol,Sidearm,8,5+,1")
    assert rule.numbers["rifle.range"].parsed == 24
    assert rule.remarks == ('In weapons, the columns "Type" and "my Weight" were passed over.',)


@pytest.mark.parametrize(("heading", "words"), [("Oomph", 'call it "my Oomph"'), ("Rnage", "range")])
def test_a_column_that_may_matter_stops_the_run(heading, words):
    with pytest.raises(bo.RuleError, match=words):
        BATTLE.using(weapons=f"Weapon,{heading},To hit\nrifle,24,3+\npistol,8,5+")
