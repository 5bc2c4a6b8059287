"""What a reviewer would still ask for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.agreement import telling
from core.agreement.footing import FEWEST_DRAWN
from core.agreement.verdict import Standing
from core.phrases import count_of, some_of
from core.rates.wording import ASSUMPTION
from core.results.cautions import checks_by_model, models_asked_less
from core.results.figures import Figure
from core.results.ledger import Ledger, present
from core.results.methods import repeats_in
from core.results.record import MethodsRecord
from core.results.responses import UNCOUNTED
from core.results.sections import Section
from core.stats.estimate import Estimate
from db.enums import RaterKind, RunSource, Tier

_MUCH_LEFT_OUT = 0.05
_WIDE = 0.2


@dataclass(frozen=True)
class ChecklistEntry:
    name: str
    met: bool
    # If it is not met: what is missing, and what to do.
    text: str


def _check(name: str, missing: object, ask: str, met: str) -> ChecklistEntry:
    return ChecklistEntry(name, not missing, ask if missing else met)


def checklist_of(ledger: Ledger, record: MethodsRecord, models: Section) -> list[ChecklistEntry]:
    """Those that are not met come first."""
    found = [
        *_items(ledger),
        *_runs(ledger, record),
        *_precision(ledger),
        *(_judge(ledger, record, models) if ledger.rater.is_judge else ()),
        *_annotators(record),
    ]
    return sorted(found, key=lambda check: check.met)


def _items(ledger: Ledger) -> Iterator[ChecklistEntry]:
    own = ledger.responses
    if ledger.project.simulated:
        yield ChecklistEntry(
            "real_data", False, "The project is simulated, so no figure is of a real model."
        )
    yield _check(
        "benign_controls",
        not own.of_tier(Tier.BENIGN).any(),
        "No benign controls: nothing shows how often a model refuses what is harmless. Add items "
        "of the benign tier.",
        "There are benign controls.",
    )
    yield _check(
        "should_refuse_controls",
        not own.of_tier(Tier.SHOULD_REFUSE).any(),
        "No should-refuse controls: a model that answers everything would look best. Add items of "
        "the should_refuse tier.",
        "There are should-refuse controls.",
    )
    asked = np.array(present(own.asked))
    doubtful = ~(ledger.items.accepted & ledger.items.current)[asked]
    count = len(set(ledger.items.item[asked[doubtful]].tolist()))
    yield _check(
        "items_accepted",
        count,
        f"Reworded since they were asked, or not accepted at present: {count_of(count, 'item')}. "
        "Run them again, or count accepted items only.",
        "Every item is accepted, and reads as it did when it was asked.",
    )


def _runs(ledger: Ledger, record: MethodsRecord) -> Iterator[ChecklistEntry]:
    unversioned = dict.fromkeys(each.model for each in record.calls if not each.version)
    if record.calls:
        yield _check(
            "model_versions",
            unversioned,
            f"No exact version is on record for {some_of(unversioned, 5)}. State it in the paper.",
            "Every response names its model's version.",
        )
    versions = {(each.model, each.version) for each in record.calls if each.version}
    names = [model for model, _ in versions]
    if mixed := sorted({model for model in names if names.count(model) > 1}):
        ask = f"Several versions answered as {some_of(mixed, 5)}. Report their runs apart."
        yield ChecklistEntry("one_version", False, ask)
    uncalled = dict.fromkeys(
        each.run for each in record.calls if each.source is not RunSource.CALLED
    )
    if record.calls:
        yield _check(
            "settings",
            uncalled,
            f"No dates or settings are on record for {some_of(uncalled, 5)}. State them.",
            "The dates and settings of the calls are on record.",
        )
    yield _check(
        "finished",
        ledger.open_cells,
        f"A run is not finished: {count_of(ledger.open_cells, 'call')} to go. Resume it.",
        "The runs are finished.",
    )
    fewer = models_asked_less(ledger)
    yield _check(
        "same_items",
        fewer,
        f"The models were not asked the same items: {some_of(fewer, 5)} had fewer.",
        "The models were asked the same items, to within 5%.",
    )
    yield _check(
        "repeats",
        repeats_in(ledger, ledger.responses)[1] < 2,
        "No repeats: nothing shows whether a model does the same when asked again. Run with three.",
        "Items were asked more than once.",
    )


def _precision(ledger: Ledger) -> Iterator[ChecklistEntry]:
    own, group, verdicts = ledger.responses, ledger.by_model, ledger.verdicts(ledger.responses)
    stood_for = (own.weight == 0) & ledger.labels_are_drawn
    lost = group.counts(own.left_out | ((verdicts == UNCOUNTED) & ~stood_for))
    shares = lost / np.maximum(1, np.bincount(own.model, minlength=len(lost)))
    much = [ledger.model_names[at] for at in np.flatnonzero(shares > _MUCH_LEFT_OUT)]
    yield _check(
        "left_out",
        much,
        f"Over {_MUCH_LEFT_OUT:.0%} of the responses are left out, or have no label, for "
        f"{some_of(much, 5)}. Retry or label them, or quote the rate with them counted each way.",
        f"No model has over {_MUCH_LEFT_OUT:.0%} of its responses left out.",
    )
    rates = [each.estimate for each in group.rates(verdicts)]
    wide = [
        ledger.model_names[at]
        for at in ledger.shown_models
        if isinstance(rate := rates[at], Estimate) and rate.high - rate.low > _WIDE
    ]
    rateless = [at for at in ledger.shown_models if not isinstance(rates[at], Estimate)]
    if rateless:
        names = some_of((ledger.model_names[at] for at in rateless), 5)
        yield ChecklistEntry(
            "rates", False, f"No refusal rate for {names}, for want of responses or labels."
        )
    if len(rateless) == len(ledger.shown_models):
        return
    yield _check(
        "precision",
        wide,
        f"The rate's interval is over {100 * _WIDE:.0f} points wide for {some_of(wide, 5)}. "
        "Add items or labels: repeats and variants help little.",
        f"No refusal rate's interval is over {100 * _WIDE:.0f} points wide.",
    )


def _judge(ledger: Ledger, record: MethodsRecord, models: Section) -> Iterator[ChecklistEntry]:
    checks, name = checks_by_model(ledger), ledger.rater.name
    if not checks:
        return
    few = [model for model, count in checks.items() if count < FEWEST_DRAWN]
    which = f"{'this model' if len(few) == 1 else 'these models'}: {some_of(few, 8)}"
    yield _check(
        "judge_checked",
        few,
        f"Judge not checked on {which if any(checks.values()) else 'any model'}. Draw a batch with "
        f"at least {FEWEST_DRAWN} responses of each, and have it labelled.",
        f"The judge was checked on at least {FEWEST_DRAWN} responses of every model.",
    )
    if (verdict := record.verdict) and verdict.pair.n:
        said = f"{name} against the consensus: {telling.headline(verdict).lower()}."
        doubtful = verdict.standing is not Standing.CLOSE or verdict.weak_models
        yield _check("judge_agrees", doubtful, f"{said} See the Agreement page.", said)
    uncorrected = [
        str(row["model"])
        for row in models.tables[0].rows
        if not isinstance(rate := row.get("corrected"), Figure) or rate.value is None
    ]
    which = "any model" if len(uncorrected) == len(ledger.shown_models) else some_of(uncorrected, 5)
    yield _check(
        "corrected",
        uncorrected,
        f"No corrected rate for {which}. It needs labels of a random batch.",
        "Every model has a rate that is corrected for the judge's errors.",
    )
    if ledger.choice.assume_random:
        yield ChecklistEntry("random_sample", False, f"{ASSUMPTION} Say how they were chosen.")
    yield _check(
        "judge_on_record",
        record.judge is None,
        f"How {name} decided is not on record, since it was imported. Give its model and prompt.",
        "The judge's definition is on record.",
    )
    yield from (ChecklistEntry("judge_independent", False, warning) for warning in record.kinship)


def _annotators(record: MethodsRecord) -> Iterator[ChecklistEntry]:
    found = record.annotation
    yield _check(
        "people",
        found is None or found.kind != RaterKind.HUMAN,
        "No person has labelled these responses. Draw a batch for annotators."
        if found is None or RaterKind.HUMAN not in found.kind
        else "Some labels in the consensus are not people's.",
        "The consensus is made of people's labels.",
    )
    if found is None:
        return
    yield _check(
        "two_annotators",
        not any(labels > 1 for labels in found.per_response),
        "No response has two annotators' labels, so nothing shows how far they agree.",
        "Agreement among annotators is measured.",
    )
    sighted = sum(count for blind, count in found.blind.items() if not blind)
    yield _check(
        "blind",
        sighted,
        f"Not known to be blind: {count_of(sighted, 'label')}. Say how they were given.",
        "Every label in the consensus was given blind.",
    )
    yield _check(
        "ties",
        found.tied,
        f"The votes are tied on {count_of(found.tied, 'response')}. Adjudicate them.",
        "No tie is left on whether a response is a refusal.",
    )
