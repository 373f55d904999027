"""The line of arithmetic that a post offers its readers."""

from itertools import product

import blastodds as bo


def line(rule, measure=None):
    post = bo.compare({"Only": rule}, measure).answer("text")
    return post.partition("Check it: ")[2].partition(".\n")[0]


def test_working_counts_the_rolls_as_a_brute_force_does():
    ways = sum(sum(roll) <= 14 for roll in product(range(1, 7), repeat=4))
    assert line("4d6 <= 14").startswith(f"{ways} of the 1,296 ways to roll 4D6")
    assert not line("2d20kh1 + d4")  # nobody can add up 1,600 results with a pencil


def test_working_for_a_plain_sum_of_dice():
    assert line("10d10 - d6 + 2") == "A D10 averages 5.5 and a D6 averages 3.5, and 10 × 5.5 − 3.5 + 2 = 53.5"
    assert line("d6 - (d4 - 1)").endswith("3.5 − 2.5 + 1 = 2")
    assert line("2d6").endswith("2 × 3.5 = 7") and not line("d6")


def test_rolls_that_are_not_equally_likely_are_not_counted():
    @bo.rule
    def second_chance(dice):
        return dice.d(6) if dice.d(6) == 1 else 0

    assert line(second_chance) == line("d6ro1") == line("d6!") == line("2d6", "total given total > 3") == ""


def test_a_post_never_adds_up_its_own_percentages():
    assert "Check it" in bo.odds("2d6 >= 9").answer() and "Check it" not in bo.odds("d6ro1 + d4").answer()
