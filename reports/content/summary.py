"""The short of a study, which a post, a first page and a shared page all say. `brief` gives the whole of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.compare_verdict import by_variant, for_ever
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.worth import Worth
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.results.wording.own import Said
from blastodds.analysis.stats import phrases
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.reports.content import caveats, grounds, hand_check
from blastodds.reports.content.edges import by_spacing, knife_edge
from blastodds.reports.content.grounds import assumed, doubt
from blastodds.reports.content.key_table import ROWS, focus, in_table, key_table, lead, measured

REMARKS = "Note:"  # the lead of what is said of the input
_PARTIAL = "These figures are partial: the work was stopped before its end."
_LINE = 200  # letters of a short reply's finding, up to which further sentences join it
_SENTENCES = 5  # of a verdict; the table has the rest
_SECTIONS = 3  # further questions whose finding is given


@dataclass(frozen=True)
class Brief:
    """A `Said` with a `lead` starts a paragraph, and one without runs on. Print its `flagged` text, or mark its `flag`.

    `rests_on` has any remarks and house rules, the set-up, and the assumptions, each with its lead.
    """

    headline: Said
    findings: Sequence[Said]
    recommendation: Said | None
    table: Listing
    rests_on: Sequence[Said]


def headline(study: Study) -> Said:
    return study.own_words.headline or Said(verdicts(study)[0])


def brief(study: Study) -> Brief:
    """The designer's own words where there are any, and otherwise sentences made from the figures."""
    own = study.own_words
    if own.headline:
        headline, findings = own.headline, [Said(_PARTIAL)] if study.partial else []
    else:
        headline, *findings = map(Said, verdicts(study))
    findings += own.findings or ([] if own.headline else _of_other_sections(study))
    advice = own.recommendation and own.recommendation._replace(lead=own.recommendation.lead or "Recommendation:")
    told_of = [*in_table(study), *([] if own.headline or own.findings else _other_sections(study))]
    rests = {
        REMARKS: study.remarks,
        "Not the game's own:": caveats.house_rules(study),
        "The set-up:": [grounds.set_up(study), *_play(study, told_of)],
        "What it rests on:": [assumed(study), doubt(study), by_spacing(study), grounds.small_print(study)],
    }
    rests_on = [Said(" ".join(filter(None, texts)), lead) for lead, texts in rests.items() if any(texts)]
    return Brief(headline, findings, advice, key_table(study), rests_on)


def _play(study: Study, parts: Sequence[Answer]) -> list[str]:
    """Who plays how, unless that is the question."""
    if isinstance(focus(study), BestPlay) and not study.own_words.headline:
        return caveats.play(parts, picks=False, who=False)
    return caveats.play(parts, picks=not study.own_words.headline)


def reply(study: Study) -> list[str]:
    """The finding, what it is a finding about, and any knife edge."""
    own, about = study.own_words, [*caveats.house_rules(study), study.note]
    about += [grounds.numbers(study)] if study.note else [grounds.the_roll(study), grounds.variants(study, 2)]
    about += _play(study, [focus(study)])
    finding, *more = [own.headline.flagged] if own.headline else verdicts(study)
    for sentence in more:
        if len(finding) + len(sentence) > _LINE:
            break
        finding += f" {sentence}"
    lines = [finding, " ".join(filter(None, [*about, assumed(study, briefly=True)]))]
    guesses = study.quick_guesses if lead(study) and caveats.guessed_in(study) else None
    upset = doubt(study) if guesses is not None and guesses.overturning else ""
    lines.append(" ".join(filter(None, [upset, knife_edge(study)])))
    if study.partial:
        lines.insert(1, _PARTIAL)
    return list(filter(None, lines))


def verdicts(study: Study) -> list[str]:
    """The finding and what follows it. Something that never ends is the rule's own doing, so it comes first."""
    if (comparison := lead(study)) is None:
        part = focus(study)
        return list(dict.fromkeys([*part.sentences[:_SENTENCES], *part.run.shortfall]))
    endless = [] if isinstance(study.subject, Result) else _endless(study)  # a result's own verdict says so
    return [*endless, *study.sentences, *_as_a_chance(comparison)]


def _other_sections(study: Study) -> list[Answer]:
    others = [part for part in study.as_written if part is not focus(study) and not isinstance(part, Comparison)]
    return others[:_SECTIONS]


def _of_other_sections(study: Study) -> list[Said]:
    """Each says which variant it is about, and does not name the headline's measure again."""
    chief, told = focus(study), []
    known = [f"{chief.heading_of(measure)}:" for measure in chief.measures[:1]]
    for other in _other_sections(study):
        whose, text, opening = caveats.whose(other, study, "for"), other.sentences[0], "Also:"
        if isinstance(other, Worth) and whose in ("", f"for “{next(iter(study.rules))}”"):
            whose, opening = "", "What it is worth:"
        if isinstance(text, meaning.Headed) and text.head in known:
            text = text.rest
        elif isinstance(text, meaning.Headed) and not whose:
            opening, text = text.head, text.rest
        told.append(Said(text, f"{meaning.capital(whose)}:" if whose else opening))
    return told


def _as_a_chance(comparison: Comparison) -> list[str]:
    """An average is hard to picture, so a lone one is followed by a chance."""
    if len(comparison.results) > 1:
        return []
    spread = comparison.distributions()[comparison.baseline]
    if len(spread.values) < 2 or not spread.is_ordered or math.inf in spread.counts or comparison.measures[0].inside_sd:
        return []
    if spread.values[:2] == [0, 1] and (chance := spread.chance(1)):
        return [f"The chance of 1 or more is {phrases.rough(chance)}."]
    rival, likeliest = sorted(spread.values, key=spread.counts.__getitem__)[-2:]
    second, top = spread.chance(rival, rival), spread.chance(likeliest, likeliest)
    if not (second and top and second.high < top.low):
        return []
    return [f"The likeliest result is {spread.label(likeliest)}, which comes up {phrases.times(top)}."]


def _endless(study: Study) -> list[str]:
    """For each rule with a loop that may not stop, unless the verdict is already about that."""
    found = []
    for comparison in study.comparisons:
        means = [comparison.mean(label) for label in comparison.results]
        if comparison is study.parts[0] and any(mean.has_no_end for mean in means):
            continue
        clauses = {label: for_ever(result) for label, result in comparison.results.items()}
        if told := by_variant(clauses, is_alone=not means[1:])[:_SECTIONS]:
            found.append(f"{comparison.heading_of(comparison.measures[0])}: {listed(told)}.")
    return found


def working(study: Study) -> list[Said]:
    """A line of arithmetic that starts from the dice, for the first exact figure that has one."""
    cases = measured(study) if lead(study) and study.wanted.get("check", True) else []
    for part, measure in cases[:ROWS]:
        label = part.baseline
        if line := hand_check.from_the_dice(part.results[label], part.measure_for(label, measure)):
            names = [f"“{part.heading_of(measure)}”"] if cases[1:] else []
            names += [f"“{label}”"] if len(part.results) > 1 else []
            return [Said(f"For {' with '.join(names)}, {line}." if names else f"{meaning.capital(line)}.", "Check it:")]
    return []
