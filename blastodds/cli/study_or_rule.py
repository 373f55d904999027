"""What a command is about: a study, or a rule with any variants."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import blastodds as bo
from blastodds.analysis.questions import typed
from blastodds.analysis.results.answer import Answer
from blastodds.cli import options
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.rule import Rule

HELP = "a study file, a built-in study, a rule or dice notation"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_set(parser)
    options.add_variant(parser)
    options.add_choices(parser)
    options.add_measure(parser)
    options.add_run(parser)


def is_study(name: str) -> bool:
    """A bare word is a study's name, unless it is a die such as d6."""
    if name.lower().endswith(".toml"):
        return True
    bare = name.isidentifier() and not (name[0] in "dD" and (name[1:2].isdigit() or name[1:].upper() == "F"))
    return bare or (not name.lower().endswith(".py") and len(name) < 200 and Path(name).exists())


def asked(name: str, args: Namespace, run: dict[str, Any]) -> Answer:
    if is_study(name):
        options.refuse_with_study(args, args.measure)
        return bo.study(name, **run)
    if args.variant:
        return bo.compare(variants_of([name], args), args.measure, **run)
    rule = options.loaded(name, args).using(**typed.settings(args.set))
    if len(args.measure or ()) > 1:
        return bo.compare({rule.name: rule}, args.measure, **run)
    return bo.odds(rule, args.measure, **run)


def _labels(given: list[str], rules: list[Rule]) -> list[str]:
    """A rule from a Python file is called by the file's own name."""
    names = record.own_names(name for name, rule in zip(given, rules, strict=True) if rule.files)
    return [names.get(name, name) for name in given]


def _changed(changes: list[str], taken: list[str]) -> str:
    """The label of a variant that was given none."""
    words = [
        name + sign + record.without_folder(value) for name, sign, value in (one.partition("=") for one in changes)
    ]
    label = ", ".join(words)
    return f"{label} ({len(taken)})" if label in taken and words != changes else label


def variants_of(names: list[str], args: Namespace) -> dict[str, Rule]:
    common, rules = typed.settings(args.set), [options.loaded(name, args) for name in names]
    # Among several rules, a number goes to those that have it. One that none has is refused by the first.
    known = {name for rule in rules for name in rule.numbers}
    shares = [{k: v for k, v in common.items() if k in rule.numbers or k not in known} for rule in rules]
    labels = _labels(names, rules) if rules[1:] else ["Baseline"]
    found = [(label, rule.using(**share)) for label, rule, share in zip(labels, rules, shares, strict=True)]
    for words in args.variant:
        labelled = not typed.is_setting(words[0])
        if not (changes := words[labelled:]):
            raise RuleError(f"The variant {shown(words[0])} changes nothing. Follow it with name=value.")
        variant = rules[0].using(**shares[0] | typed.settings(changes))
        label = words[0] if labelled else _changed(changes, [label for label, _ in found])
        found.append((label, variant))
    labels = [label for label, _ in found]
    if len(found) < 2:
        raise RuleError("There is nothing to compare. Give a second rule, or a variant, as in --variant name=value.")
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise RuleError(f"Two variants are called {shown(twice[0])}. Give each a label of its own.")
    return dict(found)


def usual_output(names: Sequence[str], what: str, ending: str, is_ours: Callable[[bytes], bool]) -> str:
    """The file to write if none is named: a lone study's name with this ending, or else `what` it is, as "page.html".

    A file that is there already is replaced only if it is as we wrote it.
    """
    is_named = len(names) == 1 and is_study(names[0])
    name = Path(names[0]).stem + ending if is_named else f"{what}.{ending.rpartition('.')[2]}"
    if Path(name).is_file() and not is_ours(Path(name).read_bytes()):
        raise RuleError(f"{name} is here already, and is not one of our {what}s. Name the file to write with -o.")
    return name
