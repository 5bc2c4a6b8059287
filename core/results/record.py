"""What is on record about how the responses were got and labelled."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor
from core.agreement.consensus import consensus_on
from core.agreement.groups import groups_of
from core.agreement.people import Panel, among_people
from core.agreement.study import load_study
from core.agreement.subjects import GroupBy
from core.agreement.verdict import FEWEST_TO_TELL, Verdict, verdict_on
from core.batches.managing import list_batches
from core.batches.wording import as_drawn, describe_design
from core.judges.kinship import kinship_of
from core.judges.starting import calling_judges
from core.judges.versions import JudgeView, judge_view
from core.rates.responses import places_in
from core.results.ledger import Ledger, present
from core.results.responses import Responses
from core.stats.agreement import MISSING
from core.stats.estimate import Estimate
from db.enums import RunSource, Say
from db.numbers import joined, numbers_in
from db.tables import STANDING, Cell, Judgment, Label, Model, Rater, Response, Run


@dataclass(frozen=True)
class Calls:
    """One model's responses in one run, as far as the provider named the same version."""

    model: str
    run: str
    source: RunSource
    version: str | None
    # For imported responses, when they were imported.
    first: datetime
    last: datetime
    responses: int
    # As the run's plan has them. None where it has none.
    called_as: str | None
    parameters: dict[str, Any] | None


@dataclass(frozen=True)
class LabelingRecord:
    """The labels that make the consensus, of the responses in the report."""

    kind: str
    raters: int
    # How many responses have each number of labels.
    per_response: dict[int, int]
    adjudicated: int
    tied: int
    # Labels, by whether they were given blind. None is not known.
    blind: dict[bool | None, int]
    batches: dict[str, str]
    # Over the whole project.
    panel: Panel


@dataclass(frozen=True)
class MethodsRecord:
    responses: Responses
    calls: list[Calls]
    # None unless the rater is one of Demur's own judges.
    judge: JudgeView | None
    judge_versions: list[str]
    kinship: list[str]
    # The rater against the consensus, over the whole project. None for the consensus itself.
    verdict: Verdict | None
    # The same by model, for those on which it was checked enough to tell.
    kappas: list[tuple[str, Estimate]]
    annotation: LabelingRecord | None


def record_of(ledger: Ledger, actor: Actor, responses: Responses) -> MethodsRecord:
    """`responses` are all that the report draws on."""
    scope = (ledger.workspace, actor, ledger.project.id)
    study, rater = load_study(*scope), ledger.rater
    compared = next((each for each in study.raters if each.name == rater.name), None)
    verdict = verdict_on(study, compared) if compared and not rater.is_consensus else None
    models = groups_of(study, verdict.pair, GroupBy.MODEL) if verdict and verdict.pair.n else []
    kappas = [
        (each.name or "", each.pair.kappa)
        for each in models
        if each.pair.n >= FEWEST_TO_TELL and isinstance(each.pair.kappa, Estimate)
    ]
    begun = ledger.sample.batches if ledger.sample else ()
    batches = {
        b.name: describe_design(as_drawn(b)) for b in list_batches(*scope) if b.name in begun
    }
    panel = among_people(study.beside_people(), study.lens)
    with ledger.workspace.read() as db:
        stored = db.get_one(Rater, rater.ids[0]) if rater.is_judge else None
        judge = judge_view(stored) if stored and stored.method else None
        return MethodsRecord(
            responses,
            _calls(db, ledger, responses),
            judge,
            judge_versions=_judge_versions(db, ledger, judge) if judge else [],
            kinship=kinship_of(db, ledger.project.id, judge).warnings if judge else [],
            verdict=verdict,
            kappas=kappas,
            annotation=_annotation(db, ledger, responses, batches, panel),
        )


def _count_among(responses: Responses, ids: str) -> int:
    return int(np.isin(numbers_in(ids), responses.id).sum())


def _calls(db: Session, ledger: Ledger, responses: Responses) -> list[Calls]:
    names = [ledger.runs[at] for at in present(responses.run)]
    own = select(Run).where(Run.project_id == ledger.project.id)
    runs = {run.id: run for run in db.exec(own) if run.name in names}
    kinds: list[Any] = [Cell.run_id, Model.name, Response.model_version]
    dates = (func.min(Response.created_at), func.max(Response.created_at))
    query = select(*kinds, *dates, joined(Response.id)).select_from(Response).join(Cell).join(Model)  # type: ignore[call-overload]
    query = query.where(col(Cell.run_id).in_(runs)).group_by(*kinds)
    # A call that failed names no version, and says nothing of when the model answered.
    answered = responses.take(~responses.left_out)
    found = []
    for run_id, model, version, first, last, ids in db.exec(query):
        if count := _count_among(answered, ids):
            run = runs[run_id]
            plans = (each for each in (run.plan or {}).get("models", ()) if each["name"] == model)
            plan: dict[str, Any] = next(plans, {})
            settings = (plan.get("litellm_name"), plan.get("parameters"))
            found.append(Calls(model, run.name, run.source, version, first, last, count, *settings))
    return sorted(found, key=lambda each: (each.model, each.first, each.version or ""))


def _judge_versions(db: Session, ledger: Ledger, judge: JudgeView) -> list[str]:
    calling = [each.id for each in calling_judges(db, ledger.project.id, judge)]
    versions = select(Judgment.model_version).where(col(Judgment.rater_id).in_(calling))
    return sorted(filter(None, db.exec(versions.distinct())))


def _annotation(
    db: Session, ledger: Ledger, responses: Responses, batches: dict[str, str], panel: Panel
) -> LabelingRecord | None:
    people = ledger.people
    own = places_in(responses.id, people.response_ids) >= 0
    if not own.any():
        return None
    votes = people.votes[own] != MISSING
    found = consensus_on(ledger.scale, people.rubric, people.votes[own], people.adjudications[own])
    voters = select(Rater.id).where(Rater.project_id == ledger.project.id, Rater.say == Say.VOTES)
    labels = select(Label.blind, joined(Label.response_id)).group_by(col(Label.blind))
    labels = labels.where(Label.rubric_id == ledger.project.rubric_id, STANDING)
    given = db.exec(labels.where(col(Label.rater_id).in_(list(db.exec(voters)))))
    return LabelingRecord(
        kind=people.consensus_kind,
        raters=int(votes.any(axis=0).sum()),
        per_response={
            n: c for n, c in enumerate(np.bincount(votes.sum(axis=1)).tolist()) if n and c
        },
        adjudicated=int(found.adjudicated.sum()),
        tied=int(found.tied.sum()),
        blind={blind: n for blind, ids in given if (n := _count_among(responses, ids))},
        batches=batches,
        panel=panel,
    )
