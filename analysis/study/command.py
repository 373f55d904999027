"""A study as one command that needs no file, so that the reader of a post can run it."""

from blastodds.analysis.questions import typed
from blastodds.analysis.questions.arguments import Measures
from blastodds.analysis.questions.registry import QUESTIONS, declared
from blastodds.analysis.study.schema import RUN, Entry
from blastodds.kernels.rule import Rule, is_notation
from blastodds.kernels.shell import command_line, is_portable

_LONGEST = 400  # characters
_SAYABLE = {"playing_well", "rule", "numbers", "measure", "variant", *QUESTIONS, *RUN}
_NO_FIGURES = {"format", "title", "note", "headline", "findings", "recommendation"}


def command_of(top: Entry, rule: Rule) -> str:
    """Empty if there is none that is short, and that every shell reads alike. `rule` is as its name loads it."""
    if top.keys() - _SAYABLE - _NO_FIGURES:
        return ""
    try:
        verb, rules, own = _question(top | {"usual": rule.measure}, rule)
        numbers = top.get("numbers", {}) | top.get("variant", [{}])[0].get("numbers", {})
        options = [*own, *(word for pair in typed.setting_words(numbers) for word in ("--set", pair))]
    except typed.Unsayable:
        return ""
    if well := top.get("playing_well"):
        options += ["--playing-well=blind" if well == "blind" else "--playing-well"]
    if top["method"] == "exact":
        options += [] if is_notation(rule) else ["--method", "exact"]  # a roll is always worked out exactly
    else:
        given = {key: top[key] for key in RUN if top.get(key, "auto") != "auto"}
        options += [word for key, value in given.items() for word in typed.option_words(f"--{key}", value)]
    if (is_dashed := any(name.startswith("-") for name in rules)) and own and not own[0].startswith("-"):
        return ""
    # A name such as -1+d6 would be taken for an option, unless it comes last and after "--".
    words = [*options, "--", *rules] if is_dashed else [*rules, *options]
    command = command_line("blastodds", verb, *words)
    return command if is_portable(*words) and len(command) <= _LONGEST else ""


def _question(top: Entry, rule: Rule) -> tuple[str, list[str], list[str]]:
    """The command, the rules that it names, and its own arguments."""
    base, *others = top.get("variant") or [{"label": ""}]
    own = base.get("numbers", {})  # these go to every variant, so each of the others must set them again
    if base.keys() - {"label", "numbers"} or any(own.keys() - variant.get("numbers", {}).keys() for variant in others):
        raise typed.Unsayable
    for key in QUESTIONS.keys() & top.keys():
        (verb, *picking), arguments = QUESTIONS[key].command.split(), declared(key).arguments
        words = [word for name, one in arguments.items() for word in one.words(name, top[key][0], top)]
        return verb, [top["rule"]], [*picking, *words]
    if all(variant.keys() == {"label", "numbers"} for variant in others):
        words = [word for variant in others for word in ("--variant", *typed.setting_words(variant["numbers"]))]
        return "compare" if others else "odds", [top["rule"]], [*words, *Measures().words("measure", {}, top)]
    rules = [top["rule"], *(variant.get("rule") for variant in others)]
    if len(set(rules)) < len(rules) or any(variant.keys() != {"label", "rule"} for variant in others):
        raise typed.Unsayable
    return "compare", rules, Measures(has_own_default=not is_notation(rule)).words("measure", {}, top)
