"""Finding a rule by name: built in, in a designer's Python file, or dice notation."""

import re
from importlib import import_module
from os import PathLike
from pathlib import Path

from blastodds.kernels.errors import RuleError, listed, refuse_unknown, shown, suggestion
from blastodds.kernels.notation_rule import of_notation
from blastodds.kernels.rule import Rule

_GAMES = "blastodds.games"


def _games() -> list[str]:
    return sorted(import_module(_GAMES).__all__)


def _rules_of(game: str) -> dict[str, Rule]:
    found = (value for value in vars(import_module(f"{_GAMES}.{game}")).values() if isinstance(value, Rule))
    return {rule.name: rule for rule in found if rule.name.startswith(f"{game}.")}


def built_in() -> dict[str, Rule]:
    return {name: rule for game in _games() for name, rule in _rules_of(game).items()}


def is_built_in(rule: Rule) -> bool:
    game = rule.name.partition(".")[0]
    return game in _games() and rule.name in _rules_of(game)


def load(name: str | PathLike[str]) -> Rule:
    """A built-in rule ("warstrike.grenade"), one in a Python file ("my_rules.py:duel"), or dice notation.

    A Python file is run afresh each time, and so are the files beside it that it imports.

    Args:
        name: The rule's name, the file and the name in it, or the dice.

    Returns:
        The rule.

    Example:
        >>> print(bo.odds(bo.load("2d6 >= need").using(need=10)).chance().fraction)
        1/6
    """
    if not isinstance(name, str | PathLike):
        raise RuleError(f"The rule is {shown(name)}. Give a Rule, a rule's name, or dice notation.")
    text = str(name).strip()
    if in_file := re.fullmatch(r"(.+\.py)(?::(\w*))?", text, re.IGNORECASE):
        return _from_file(Path(in_file[1]).expanduser(), in_file[2])
    if text.lower().endswith(".toml"):
        raise RuleError(f"{text} is a study, and this needs a rule. To run a study: blastodds compare {text}")
    if dotted := re.fullmatch(r"(?:blastodds\.games\.)?(([a-z_]+)\.\w+)", text.lower()):
        rules = _rules_of(dotted[2]) if dotted[2] in _games() else built_in()
        if dotted[1] not in rules:
            raise RuleError(f"There is no rule {shown(text)}. {suggestion(text, rules)}")
        return rules[dotted[1]]
    rule = of_notation(text)
    if list(rule.numbers) == [text]:
        near = [known for known in built_in() if text.lower() in known.split(".")]
        advice = f"Choose from {listed(near, 'or')}." if near else suggestion(text, built_in())
        advice = f'Did you mean "{text}.py"?' if f"{text}.py" in map(str, Path().glob("*.py")) else advice
        raise RuleError(f"There is no rule {shown(text)}. {advice}")
    return rule


def as_rule(rule: Rule | str | PathLike[str]) -> Rule:
    return rule if isinstance(rule, Rule) else load(rule)


def _from_file(path: Path, name: str | None) -> Rule:
    from blastodds.analysis.load.python_file import run

    names, hashes = run(path)
    rules = {key: value for key, value in names.items() if isinstance(value, Rule)}
    if not rules:
        raise RuleError(f"{path.name} has no rule. Make one with @bo.rule or bo.Rule(…), and give it a name.")
    if not name and len(rules) > 1:
        raise RuleError(f"{path.name} has {listed(rules)}. Name one, as in {path.name}:{list(rules)[-1]}.")
    name = name or next(iter(rules))
    refuse_unknown(f"{path.name} has no rule", name, among=rules)
    return rules[name].with_parts(name=f"{path.name}:{name}", files=hashes)
