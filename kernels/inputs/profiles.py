"""Rolls as a weapon's profile prints them, such as "1d6 fire", "3d6 (12mm)" or "1-3", which notation does not allow."""

import re

from blastodds.kernels.inputs.values import UNITS, Unreadable, plain_signs

# Only words that are known not to change a roll, as "exploding" or "each" would.
_KINDS = """damage dmg hp hits? wounds? mortal points? pts? acid(?:ic)? arcane ballistic bashing bleed(?:ing)?
bludgeon(?:ing)? blunt burn(?:ing)? chaos chemical cold concussi(?:on|ve) corrosi(?:on|ve) crush(?:ing)? cut(?:ting)?
dark divine earth electric(?:al|ity)? energy explosive fire flame force frag(?:mentation)? frost heat holy ice impact
impaling incendiary ion kinetic laser lethal light lightning magic(?:al)? mental necrotic non-?lethal nature physical
pierc(?:e|ing) plasma poison psychic radiant radiation shadow shock shrapnel slash(?:ing)? sonic spirit stun subdual
thermal thunder toxic unholy venom vitality void water wind cr imp pi tox [bps]"""
_KIND = rf"(?:{'|'.join(_KINDS.split())})\b\.?"
_WORDS = rf"{_KIND}(?:(?: ?[/,] ?| or | and | ){_KIND}){{0,4}}"
_CALIBRE = r"(?:\d*[.,]?\d+(?: ?x ?\d+)? ?(?:mm|cal\.?|ga\.?|gauge)|\.\d{2,3})(?: [a-z]{2,6})?"
_LABEL = re.compile(rf"(?<=[\d)!%])(?: +{_WORDS}| ?\({_WORDS}\)| ?\({_CALIBRE}\))+(?= *(?:[-+]|$))", re.IGNORECASE)
_RANGE = re.compile(r"(\d{1,6}) ?(?:-|~|to|\.\.) ?(\d{1,6})( ?[-+] ?\d+)?", re.IGNORECASE)


def split_length(text: str) -> tuple[str, str]:
    """A roll such as "2d6 cm" without its unit of length, and that unit or nothing."""
    for unit, spellings in UNITS.items():
        if found := re.fullmatch(rf"(.*[\d)}}!]) ?(?:(?:{spellings})|\((?:{spellings})\))\.?", text.strip(), re.I):
            return found[1], unit
    return text, ""


def as_notation(typed: str, unit: str) -> str:
    """Anything that is not such a roll is left as it is, for the notation's own reader."""
    if len(typed) > 200:
        return typed
    text, own_unit = split_length(_LABEL.sub("", plain := plain_signs(typed).strip()))
    if own_unit and own_unit != unit:
        raise Unreadable(
            f'This roll has no unit, so the rule cannot take it in "{own_unit}". Convert it, or drop the unit.'
        )
    if (span := _RANGE.fullmatch(text)) and (low := int(span[1])) < (high := int(span[2])):
        if low != 1:  # 2-12 is 2d6 in most rulebooks, and 2-7 is d6 + 1
            raise Unreadable(f"That is a range. Write its dice, or d{{{low}..{high}}} if each number is as likely.")
        return f"d{high}{span[3] or ''}"
    return typed if text == plain else text
