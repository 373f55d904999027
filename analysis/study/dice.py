"""A study's [dice]: the dice, decks and rolls that it names once."""

import re
from collections.abc import Mapping
from typing import Any

from blastodds.kernels.dice.notation import faces, scripts
from blastodds.kernels.dice.notation.notation import parse
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.model.kinds.base import Kind
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.model.kinds.simple import ListKind, OptionalKind

_MAY_BE_ROLLED = ("roll", "chance", "whole", "length")


class NamedDice:
    """Writes their faces into each roll that uses them, so that the roll stands alone in every output."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._named = given
        for name, roll in given.items():
            if not re.fullmatch(faces.WORD, name) or name.lower() in ("d", "df"):
                raise RuleError(f"{shown(name)} cannot name a die. Use one word, such as red or attack_die.")
            if not isinstance(roll, str):
                raise RuleError(f'{name} is {shown(roll)}. Put its faces in quotes, as in {name} = "{{hit, blank}}".')
            parse(self.in_roll(name))

    def in_roll(self, text: str) -> str:
        return scripts.with_dice(text, self._named)

    def in_value(self, kind: Kind, value: Any) -> Any:
        """A number's value, down to the cells of rows that are listed in the study."""
        if isinstance(kind, OptionalKind) or (isinstance(kind, ListKind) and not isinstance(value, list)):
            return self.in_value(kind.of, value)
        if isinstance(value, list) and isinstance(kind, ListKind | RowsKind):
            return [self.in_value(kind, item) for item in value]
        if isinstance(value, dict) and isinstance(kind, RowsKind):
            kinds = {name: column.kind for name, column in kind.columns.items()}
            return {name: self.in_value(kinds[name], cell) if name in kinds else cell for name, cell in value.items()}
        if not isinstance(value, str):
            return value
        if kind.name == "deck":
            return self._named.get(value.strip(), value)
        return self.in_roll(value) if kind.name in _MAY_BE_ROLLED else value
