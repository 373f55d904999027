"""Dice, and the phrases in which a rulebook speaks of them."""

from blastodds.kernels.dice.notation.terms import Dice, Operation, Term

NUMBERS = "none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"


def called(dice: Dice) -> str:
    """As in "a D6" or "3D6"."""
    die = f"D{dice.top}"
    return f"a {die}" if dice.count == 1 else f"{dice.count}{die}" if isinstance(dice.count, int) else f"the {die}s"


def spelt_out(count: int) -> str:
    return NUMBERS[count] if 0 <= count < len(NUMBERS) else str(count)


def plus(term: Term, amount: int) -> Term:
    return Operation("+" if amount > 0 else "-", (term, abs(amount))) if amount else term


def adding(amount: int) -> str:
    return f"{'add' if amount > 0 else 'subtract'} {abs(amount)}"


def reaching(sign: str, need: int, lowest: int, highest: int) -> str:
    """The results that pass, as in "4 or more", or "6" where nothing is higher. `sign` is ">=" or "<="."""
    if need == (highest if sign == ">=" else lowest):
        return str(need)
    if (sign, need, lowest) == ("<=", 2, 1):
        return "1 or 2"
    return f"{need} or {'more' if sign == '>=' else 'less'}"


def with_article(results: str) -> str:
    """As in "an 8" or "a 1 or 2". A run such as "4 or more" has none."""
    if not results[-1].isdigit():
        return results
    return f"{'an' if results[0] == '8' or results.split()[0] in ('11', '18') else 'a'} {results}"
