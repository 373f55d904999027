"""`blastodds compare RULE --variant name=value`"""

from argparse import ArgumentParser, Namespace

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions import typed
from blastodds.analysis.questions.compare import compare
from blastodds.cli import options
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs import record
from blastodds.kernels.rule import Rule
from blastodds.reports.text import formats


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = 'Try: blastodds compare warstrike.grenade --variant "Half flip" flip=1.5'
    parser.add_argument("rules", nargs="+", metavar="RULE", help="one or more rules, the baseline first; or a study")
    options.add_set(parser, "change a number in all")
    options.add_variant(parser)
    options.add_choices(parser)
    options.add_measure(parser)
    options.add_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> None:
    if any(name.lower().endswith(".toml") for name in args.rules):
        options.refuse_with_study(args, args.measure, args.rules[1:])
        from blastodds.analysis.study.study import study

        print(formats.render(study(args.rules[0], **options.run_of(args)), args.format))
    else:
        print(formats.render(compare(variants_of(args.rules, args), args.measure, **options.run_of(args)), args.format))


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
    common, rules = typed.settings(args.set), [options.with_choices(load(name), args) for name in names]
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
