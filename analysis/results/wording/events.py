"""A measure as a reader would say it: "9 or fewer enemy casualties" for `enemy_casualties <= 9`."""

import re
from collections.abc import Mapping

from blastodds.analysis.stats.measure import spoken
from blastodds.kernels.rule import Rule

_COMPARED = re.compile(
    r"(?<![^\s(])([A-Za-z_]\w*) *(<=|>=|==|!=|<|>|=|≤|≥) *(-?\d+(?:\.\d+)?)(?=\)|$| and | or | given )"
)
_PEOPLE = {"enemy_hit": "enemies hit", "friendly_hit": "friends hit"}
_AMOUNTS = {
    "<=": "at most {}",
    "≤": "at most {}",
    ">=": "{} or more",
    "≥": "{} or more",
    "==": "exactly {}",
    "=": "exactly {}",
    "!=": "other than {}",
    "<": "under {}",
    ">": "over {}",
}


def in_words(measure: str, rule: Rule, called: Mapping[str, str] | None = None) -> str:
    """Each plain comparison of an outcome with a number is put in words. `called` gives some outcomes other names."""
    names = {name: _PEOPLE.get(name, name.replace("_", " ")) for name in rule.outcomes} | dict(called or {})

    def said(found: re.Match[str]) -> str:
        name, symbol, number = found.groups()
        if name not in names or re.search(r"[-+*/%<>=] *$", measure[: found.start()]):
            return found[0]
        amount = _AMOUNTS[symbol].format(number)
        if names[name] in ("total", "result"):
            return f"a {names[name]} {'' if symbol in ('<', '>', '!=') else 'of '}{amount.removeprefix('exactly ')}"
        return f"{'no' if amount == 'exactly 0' else amount} {names[name]}"

    return _PEOPLE.get(measure) or spoken(_COMPARED.sub(said, measure))
