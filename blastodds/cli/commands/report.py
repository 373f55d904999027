"""`blastodds report STUDY -o FILE.pdf`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import blastodds as bo
from blastodds.cli import options, study_or_rule
from blastodds.kernels.errors import RuleError, shown
from blastodds.reports.content import caveats, summary
from blastodds.reports.text import tables

_FIRST_QUESTIONS = ["warstrike", "burning_terrain"]
_FIRST_TITLE = "Grenades and burning terrain in WarStrike"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "With no study, it answers two: is a delayed grenade worth throwing, and how long does terrain burn?"
    )
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"{study_or_rule.HELP}; several go into one PDF")
    parser.add_argument("-o", "--output", metavar="FILE.pdf", help="where to write it (STUDY.pdf, or report.pdf)")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    parser.add_argument("--title", help="the question that it answers, in place of the study's title")
    parser.add_argument("--sections", metavar="A,B", help="what follows the first page, such as board,numbers; or none")
    parser.add_argument("--board", action="append", metavar="LABEL", help="a variant to draw; repeat it for more")
    about = "attach the rule's Python files too, and the files that they open"
    parser.add_argument("--python", action="store_true", default=None, help=about)
    parser.add_argument("--save", metavar="RESULT.json", help="also save the figures (or their table, as .csv)")
    parser.add_argument("--against", metavar="OLD.json", help="show what has moved since a saved result")
    study_or_rule.add_arguments(parser)


def run(args: Namespace) -> None:
    from blastodds.reports.pdf import document

    names, asked = args.studies or _FIRST_QUESTIONS, options.run_of(args)
    output = args.output or study_or_rule.usual_output(names, "report", ".pdf", document.is_ours)
    document.check_path(output)
    _check_saving(args, len(names))
    if not args.studies and asked.keys() & {"trials", "seed", "precision"}:
        asked = {"method": "simulate"} | asked
    things = [study_or_rule.asked(name, args, asked) for name in names]
    if sys.stderr.isatty():
        print("Checking the rule and drawing the pages…", file=sys.stderr)
    title = args.title or (None if args.studies else _FIRST_TITLE)
    contents = {"sections": _sections(args.sections), "boards": args.board, "python": args.python}
    written = [document.report(things, output, paper=args.paper, title=title, against=args.against, **contents)]
    changes = [bo.against(things[0], args.against).verdict] if args.against else []  # before --save replaces the file
    written += [things[0].save(args.save)] if args.save else []
    for thing in things:
        finding = summary.headline(thing).flagged if isinstance(thing, bo.Study) else thing.verdict
        said = [thing.title, finding, *thing.remarks, *caveats.house_rules(thing)]
        print(*map(tables.one_line, filter(None, [*said, caveats.method(thing), *changes])), sep="\n", end="\n\n")
    print(f"Wrote {' and '.join(map(str, written))}")


def _sections(typed: str | None) -> list[str] | None:
    return None if typed is None else [name for name in typed.lower().replace(",", " ").split() if name != "none"]


def _check_saving(args: Namespace, count: int) -> None:
    if (args.save or args.against) and count > 1:
        raise RuleError("--save and --against are for one study at a time. Name just one.")
    if args.save and Path(args.save).suffix.lower() not in (".json", ".csv"):
        raise RuleError(f"--save is {shown(args.save)}. Give it a name that ends in .json or .csv.")
    if args.against and not Path(args.against).expanduser().is_file():
        raise RuleError(f"There is no saved result {shown(args.against)}. Make one first, with --save.")
