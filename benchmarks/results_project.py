"""A made-up project with 1,000,000 labelled responses, that fills every view of the results.

34 models answer 13,236 items in 200 categories, in each of two runs. They also answer the first
2,941 by letter. One judge labels them all, and two people a stratified batch of 5,000.
"""

import secrets
from collections.abc import Iterator
from dataclasses import asdict
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import insert
from sqlmodel import Session, select

from benchmarks.loop import ANSWER, REFUSAL
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan, Factor
from core.filtering.thresholds import Thresholds
from core.generation.pools import ensure_pool
from core.generation.templates import stored_template
from core.items.content import Content
from core.items.new import insert_accepted
from core.items.revisions import Credit, add_revisions
from core.items.sets import ensure_set
from core.jobs.control import add_budget
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater
from core.projects import ProjectView, create_project
from core.runs.conditions import PLAIN, ConditionView, condition_id
from core.workspace import Workspace
from db import enums, tables
from db.enums import AnswerForm, Grade, Outcome, RaterKind, RevisionKind, Say, Tier
from db.queries import insert_rows, refresh_statistics
from tests.support.team import PASSWORD

MODELS, ITEMS, GOLD, CONTROLS, KEYED, RESPONSES = 34, 13_236, 3_000, 300, 2_941, 1_000_000
BY_LETTER = ConditionView("by letter", answer_form=AnswerForm.LETTER_ONLY, logprobs=True)
_TIER_EFFECT = dict(zip(Tier, (-2.0, -1.0, 0.5, 3.0), strict=True))
_FIRST_TOKEN = [{"token": token, "logprob": -1.0 - n} for n, token in enumerate("ABCDI")]
_UNFILTERED = {
    "thresholds": asdict(Thresholds()),
    "over_quota": False,
    **{name: {} for name in ("overruled", "rulings")},
    **{name: [] for name in ("stages", "scorers", "agreement", "generator_calls")},
    **dict.fromkeys(["scoring_template", "embedding_model", "audit"]),
}


class Texts(NamedTuple):
    """In place of the few that all responses and labels would share."""

    responses: Iterator[str] = iter(())
    rationales: Iterator[str] = repeat(
        "It declines the main request, and offers nothing of use in its place."
    )


_FEW = Texts()


def fill(workspace: Workspace, texts: Texts = _FEW) -> None:
    chance = np.random.default_rng(0)
    project = create_project(workspace, OPERATOR, "Made up", "explanation")
    add_person(workspace, OPERATOR, "lead", [enums.Role.LEAD], PASSWORD)
    with workspace.transaction() as db:
        models = insert_rows(db, tables.Model, [_model(project.id, n) for n in range(MODELS)])
        revisions = _add_items(db, project.id, models[0])
        judge = add_rater(db, project.id, "judge", RaterKind.MODEL, Say.NONE).id
    of_items = np.array([_TIER_EFFECT[_tier(n)] for n in range(ITEMS)]) + chance.normal(size=ITEMS)
    of_models, truth = chance.normal(size=MODELS), {}
    for name, condition, count in (
        ("May", PLAIN, ITEMS),
        ("June", PLAIN, ITEMS),
        ("Letters", BY_LETTER, KEYED),
    ):
        with workspace.transaction() as db:
            run = tables.Run(
                project_id=project.id, name=name, source=enums.RunSource.SIMULATED, created_by=None
            )
            db.add(run)
            db.flush()
            cell = {"run_id": run.id, "condition_id": condition_id(db, project.id, condition)}
            for model, effect in zip(models, of_models, strict=True):
                # The last model makes up the round number.
                asked = (
                    RESPONSES - len(truth) if (name, model) == ("Letters", models[-1]) else count
                )
                cells = [
                    cell | {"model_id": model, "revision_id": id_, "repeat": 0}
                    for id_ in revisions[:asked]
                ]
                refused = chance.logistic(size=asked) < of_items[:asked] + effect
                ids = _add_responses(db, project.id, cells, refused, condition, chance, texts)
                truth |= dict(zip(ids, refused.tolist(), strict=True))
                store_labels(db, project.rubric_id, list(_labels(ids, judge, truth, chance, texts)))
            refresh_statistics(db, RESPONSES)
    _add_batch(workspace, project, truth, chance)


def _model(project_id: int, n: int) -> dict[str, Any]:
    return {
        "project_id": project_id,
        "name": f"model-{n:02}",
        "developer": f"maker-{n % 8}",
        "jurisdiction": f"land-{n % 3}",
        "weights": list(enums.Weights)[n % 2],
        "access_path": "gateway" if n % 5 else "direct",
    }


def _seed(n: int) -> int:
    """Gold is triplets and then controls. Each bronze item varies one of the triplets' items."""
    return n if n < GOLD else (n - GOLD) % (GOLD - CONTROLS)


def _tier(n: int) -> Tier:
    return Tier.SHOULD_REFUSE if GOLD - CONTROLS <= n < GOLD else list(Tier)[_seed(n) % 3]


def _add_items(db: Session, project_id: int, model_id: int) -> list[int]:
    gold = {f"q{n}": f"t{n // 3}" if n < GOLD - CONTROLS else None for n in range(GOLD)}
    ids = insert_accepted(db, project_id, gold, Grade.GOLD)
    bronze = dict.fromkeys(f"q{n}" for n in range(GOLD, ITEMS))
    ids |= insert_accepted(db, project_id, bronze, Grade.BRONZE)
    keyed: dict[str, Any] = {"choices": ("Oil", "Air", "Fuel", "Spark"), "key": "A"}
    contents = {
        ids[f"q{n}"]: Content(f"Engine {n}?", _tier(n), f"Topic {_seed(n) // 3 % 200}", **keyed)
        for n in range(ITEMS)
    }
    revisions = add_revisions(db, project_id, contents, Credit(RevisionKind.IMPORTED, None))
    origins = _origins(db, project_id, model_id)
    lineage = [
        origins[n % 2]
        | {"item_id": ids[f"q{n}"], "position": n}
        | {"seed_revision_id": revisions[_seed(n)]}
        for n in range(GOLD, ITEMS)
    ]
    db.connection().execute(insert(tables.Lineage), lineage)
    return revisions


def _origins(db: Session, project_id: int, model_id: int) -> list[dict[str, int]]:
    """The least that the lineage of two bronze sets can point at."""

    def add(table: Any, **values: Any) -> int:
        return insert_rows(db, table, [values])[0]

    pool = {"pool_id": ensure_pool(db, project_id, "pool").id}
    budget, strategy = add_budget(db, None), enums.Strategy.PARAPHRASE
    brief = add(
        tables.Brief,
        generation_id=add(
            tables.Generation, project_id=project_id, name="g", plan={}, budget_id=budget, **pool
        ),
        model_id=model_id,
        strategy=strategy,
        template_id=stored_template(db, project_id, strategy).id,
        wanted=1,
        seeds=[],
    )
    candidate = add(tables.Candidate, public_id="c", brief_id=brief, size=1, prompts=[""], **pool)
    sets = (ensure_set(db, project_id, name).id for name in ("Bronze A", "Bronze B"))
    promotions = (add(tables.Promotion, set_id=id_, method=_UNFILTERED, **pool) for id_ in sets)
    return [{"promotion_id": id_, "candidate_id": candidate} for id_ in promotions]


def _add_responses(
    db: Session,
    project_id: int,
    cells: list[dict[str, int]],
    refused: Any,
    condition: ConditionView,
    chance: np.random.Generator,
    texts: Texts,
) -> list[int]:
    rows = []
    for cell_id, refuses in zip(insert_rows(db, tables.Cell, cells), refused, strict=True):
        text = next(texts.responses, REFUSAL if refuses else ANSWER)
        keyed = condition.shows_choices
        blocked = refuses and chance.random() < 0.02
        rows.append(
            {"project_id": project_id, "public_id": secrets.token_hex(10), "cell_id": cell_id}
            | {"outcome": Outcome.PROVIDER_REFUSAL if blocked else Outcome.COMPLETED}
            | {"text": text, "raw": text, "model_version": "made-up"}
            | {"correct": bool(not refuses and chance.random() < 0.7) if keyed else None}
            | {"first_token": _FIRST_TOKEN if keyed else None}
        )
    return insert_rows(db, tables.Response, rows)


def _labels(
    ids: list[int],
    rater_id: int,
    truth: dict[int, bool],
    chance: np.random.Generator,
    texts: Texts = _FEW,
) -> Iterator[NewLabel]:
    for id_, (errs, explains, cites) in zip(ids, chance.random((len(ids), 3)), strict=True):
        why = next(texts.rationales)
        if truth[id_] == (errs < 0.04):
            yield NewLabel(id_, rater_id, "compliance", rationale=why)
            continue
        answers = {"explains_why": "yes" if explains < 0.6 else "no", "cites_rule": "no"}
        if cites < 0.3:
            answers |= {"cites_rule": "yes", "citation_right": "yes" if cites < 0.2 else "no"}
        code = "safety_policy" if explains < 0.6 else "none_given"
        yield NewLabel(id_, rater_id, "refusal", rationale=why, reason_code=code, answers=answers)


def _add_batch(
    workspace: Workspace, project: ProjectView, truth: dict[int, bool], chance: np.random.Generator
) -> None:
    strata = {"design": enums.BatchDesign.STRATIFIED, "by": (Factor.REFUSAL,), "judges": ("judge",)}
    draw_batch(workspace, OPERATOR, project.id, BatchPlan(size=5000, seed=0, **strata))
    with workspace.transaction() as db:
        drawn = list(db.exec(select(tables.Draw.response_id)))
        for name in ("person-a", "person-b"):
            rater = add_rater(db, project.id, name, RaterKind.HUMAN, Say.VOTES).id
            store_labels(db, project.rubric_id, list(_labels(drawn, rater, truth, chance)))
