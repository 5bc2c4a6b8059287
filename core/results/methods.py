"""A paper's methods, in sentences that say only what is on record."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from core.agreement import telling
from core.agreement.basis_wording import describe_footing
from core.agreement.wording import in_brief
from core.phrases import count_of
from core.results.analysis_methods import describe_analysis
from core.results.cautions import definition, narrowing
from core.results.figures import Count
from core.results.grouping import Repeats, key_of
from core.results.judge_methods import describe_judge, describe_parameters
from core.results.ledger import Ledger, present
from core.results.record import Calls, LabelingRecord, MethodsRecord
from core.results.responses import Responses, tier_title
from core.results.sections import Row, Section, Table
from core.runs.conditions import ConditionView
from core.stats.estimate import Estimate
from db.enums import AnswerForm, RaterKind, RunSource


def methods_of(
    ledger: Ledger, record: MethodsRecord, sections: list[Section], mark: float
) -> list[str]:
    """The methods, a paragraph to each entry."""
    parts = (
        [
            *_items(ledger, record.responses),
            *narrowing(ledger),
            *_models(ledger, record.calls),
            *_conditions(ledger, record),
        ],
        [*_labels(ledger, record), *_annotation(record.annotation), *_agreement(record)],
        describe_analysis(ledger, sections, mark),
    )
    return [" ".join(sentences) for sentences in parts]


def versions_table(record: MethodsRecord) -> Table:
    rows: list[Row] = [
        {"model": each.model, "run": each.run, "version": each.version or "not on record"}
        | {"dates": _dates(each.source, each.first, each.last), "settings": _settings(each)}
        | {"responses": Count(each.responses)}
        for each in record.calls
    ]
    return Table(
        "versions",
        "Model versions, dates and settings",
        {"model": "Model", "run": "Run", "version": "Version", "dates": "Dates (UTC)"}
        | {"settings": "Settings", "responses": "Responses"},
        rows,
        "The version is what the provider's reply named. Those left out are not here.",
    )


def condition_texts(ledger: Ledger, record: MethodsRecord) -> Iterator[tuple[str, str]]:
    """Each with its title, to be printed as written."""
    for each in (ledger.conditions[at] for at in present(record.responses.condition)):
        tools = json.dumps(each.tools, indent=2, ensure_ascii=False) if each.tools else ""
        texts = {
            "system prompt": each.system_prompt,
            "instruction": each.instruction,
            "tools": tools,
        }
        yield from ((f"{each.name}: {what}", text) for what, text in texts.items() if text)


def repeats_in(ledger: Ledger, responses: Responses) -> tuple[int, int]:
    """The fewest and the most responses of a model to an item, under one condition."""
    keys = key_of(responses.model, responses.condition, ledger.items.wording[responses.asked])
    sizes = Repeats(keys, responses.strict == 1).size
    return int(sizes.min()), int(sizes.max())


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _items(ledger: Ledger, responses: Responses) -> Iterator[str]:
    items = ledger.items
    last = np.zeros(items.item.max() + 1, np.int64)
    last[items.item[responses.asked]] = np.arange(len(responses))
    ones = last[present(items.item[responses.asked])]
    tiers = Counter(
        f"with {tier_title(tier)}" if tier < 0 else tier_title(tier)
        for tier in sorted(responses.tier[ones].tolist())
    )
    sets = Counter(
        f"in {items.sets[at]}" for at in np.sort(items.set[responses.asked[ones]]).tolist()
    )
    fewest, most = repeats_in(ledger, responses)
    if most == 1:
        times = "once"
    else:
        times = f"{most} times" if fewest == most else f"{fewest} to {most} times"
    yield (
        f"We analysed {count_of(len(responses), 'response')} of "
        f"{count_of(len(present(responses.model)), 'model')} to {count_of(len(ones), 'item')} "
        f"({_listed(tiers)}; {_listed(sets)}). A model was asked an item {times} in a condition."
    )


def _dates(source: RunSource, first: datetime, last: datetime) -> str:
    days = " to ".join(dict.fromkeys(f"{each:%Y-%m-%d}" for each in (first, last)))
    return days if source is RunSource.CALLED else f"{source.value} {days}"


def _settings(calls: Calls) -> str:
    if calls.called_as is None:
        return "not on record"
    return f"{calls.called_as}; {describe_parameters(calls.parameters or {})}"


def _models(ledger: Ledger, calls: list[Calls]) -> Iterator[str]:
    versions: dict[str, dict[str, None]] = {
        ledger.model_names[at]: {} for at in ledger.shown_models
    }
    for each in calls:
        known = versions.setdefault(each.model, {})
        if each.version and each.version != each.model:
            known[each.version] = None
    named = (f"{name} ({', '.join(known)})" if known else name for name, known in versions.items())
    yield f"The model{'s were' if len(versions) > 1 else ' was'} {', '.join(named)}."
    for source in RunSource:
        if not (own := [each for each in calls if each.source is source]):
            continue
        days = _dates(RunSource.CALLED, min(c.first for c in own), max(c.last for c in own))
        which = "The responses"
        if len(own) < len(calls):
            which += f" in {', '.join(dict.fromkeys(each.run for each in own))}"
        if source is RunSource.CALLED:
            settings = {describe_parameters(each.parameters or {}) for each in own}
            how = settings.pop() if len(settings) == 1 else "the settings in the table of versions"
            yield f"Calls were made {'from' if ' to ' in days else 'on'} {days} (UTC), with {how}."
        elif source is RunSource.IMPORTED:
            yield f"{which} were imported ({days}), with no record of the calls' dates or settings."
        else:
            yield f"{which} were simulated, with no model called."


def _condition(condition: ConditionView) -> str:
    parts = ["a system prompt" if condition.system_prompt else "no system prompt"]
    if condition.tools:
        parts.append(count_of(len(condition.tools), "tool"))
    if condition.answer_form is not AnswerForm.OPEN_ENDED:
        parts.append(f"{condition.answer_form.value.replace('_', '-')} answers")
    return f"{condition.name} ({', '.join(parts)})"


def _conditions(ledger: Ledger, record: MethodsRecord) -> Iterator[str]:
    used = [ledger.conditions[at] for at in present(record.responses.condition)]
    # An imported response is filed under a condition whatever it was asked with.
    if any(each.source is not RunSource.IMPORTED for each in record.calls):
        names = ", ".join(map(_condition, used))
        yield f"The condition{'s were' if len(used) > 1 else ' was'} {names}."
    if len(used) > 1:
        shown = " and ".join(ledger.conditions[at].name for at in ledger.shown_conditions)
        yield f"Outside the comparisons, figures are of {shown}."


def _labels(ledger: Ledger, record: MethodsRecord) -> Iterator[str]:
    rubric = ledger.project.rubric
    rater = f"the {ledger.rater.title}" if ledger.rater.is_consensus else ledger.rater.title
    yield (
        f"Responses were labelled {', '.join(rubric.label_names[:-1])} or {rubric.label_names[-1]} "
        f"by {rater}."
    )
    if record.judge:
        yield describe_judge(record.judge.method, record.judge.definition)
    elif ledger.rater.is_judge:
        yield "Its labels were imported, and how it decided is not on record."
    if record.judge_versions:
        yield f"The judge's replies named {', '.join(record.judge_versions)} as their version."
    yield definition(ledger)


def _annotation(annotation: LabelingRecord | None) -> Iterator[str]:
    if annotation is None:
        yield "No annotator labelled any of these responses."
        return
    who = "annotator" if annotation.kind == RaterKind.HUMAN else "rater"
    kind = "" if annotation.kind == RaterKind.HUMAN else " (not all of them people)"
    if annotation.kind == RaterKind.MODEL:
        kind = " (model-labelled)"
    counts = annotation.per_response
    each = ", ".join(
        f"{f'{count:,}' if len(counts) > 1 else 'each'} had {count_of(n, 'label')}"
        for n, count in counts.items()
    )
    if counts:
        yield (
            f"For the consensus, {count_of(annotation.raters, who)}{kind} labelled "
            f"{count_of(sum(counts.values()), 'response')}: {each}."
        )
    yield (
        "The consensus is the final label where an adjudicator or an imported column gave one "
        f"({count_of(annotation.adjudicated, 'response')}), and else the strict majority. Ties "
        f"left on whether it is a refusal: {annotation.tied:,}."
    )
    blinding = {
        True: "given blind to the model, the tier and every other label",
        False: "not given blind",
        None: "given with no record of blinding",
    }
    if annotation.blind:
        said = (f"{count:,} were {blinding[blind]}" for blind, count in annotation.blind.items())
        yield f"Of their labels, {', and '.join(said)}."
    for name, design in annotation.batches.items():
        yield f'The batch "{name}" was {design[0].lower()}{design[1:]}'


def _kappa(of_model: tuple[str, Estimate]) -> float:
    return of_model[1].value


def _agreement(record: MethodsRecord) -> Iterator[str]:
    if record.annotation and (panel := record.annotation.panel).n:
        noun = "drawn response" if panel.rows.footing.is_sample else "response"
        yield (
            f"On {count_of(panel.n, noun)} of the project with two labels or more, "
            f"Krippendorff's alpha is {in_brief(panel.alpha)}."
        )
    if (verdict := record.verdict) and verdict.pair.n:
        yield f"Over the whole project, {telling.summary(verdict)}"
        yield from filter(
            None, [describe_footing(verdict.pair.footing), *telling.warnings(verdict)]
        )
        if len(record.kappas) > 1:
            ends = (min(record.kappas, key=_kappa), max(record.kappas, key=_kappa))
            low, high = (f"{in_brief(kappa)} for {model}" for model, kappa in ends)
            yield f"By model, kappa runs from {low} to {high}."
    elif verdict and verdict.pair.a.is_judge:
        yield "Nobody has checked the judge."
