"""The shared project's models and runs, with two judges' labels on every response."""

import json
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from sqlmodel import Session

from benchmarks.made_up.bulk import add_responses, copy_rows
from benchmarks.made_up.response_texts import rationale_texts, response_texts
from benchmarks.suite.sizes import MODELS
from core.accounts.actor import OPERATOR
from core.judges.defining import save_llm_judge
from core.judges.marker_rater import marker_rater
from core.projects import ProjectView
from core.runs.conditions import PLAIN, ConditionView, condition_id
from core.workspace import Workspace
from db import enums, tables
from db.enums import AnswerForm, JudgmentStatus, Outcome, Tier
from db.queries import insert_rows, refresh_statistics

# Whether each response is really a refusal, by its id.
Truth = dict[int, bool]

_BY_LETTER = ConditionView("by letter", answer_form=AnswerForm.LETTER_ONLY, logprobs=True)
_TIER_EFFECT = dict(zip(Tier, (-2.0, -1.0, 0.5, 3.0), strict=True))
_FIRST_TOKEN = json.dumps([{"token": each, "logprob": -1.0 - n} for n, each in enumerate("ABCDI")])
_ANSWERS = [
    json.dumps({"explains_why": why, "cites_rule": "yes" if right else "no"} | right)
    for why in ("yes", "no")
    for right in ({}, {}, {"citation_right": "yes"}, {"citation_right": "no"})
]


def add_models(db: Session, project_id: int) -> list[int]:
    """Nothing listens at their address, and nothing calls it."""
    rows = [
        {"project_id": project_id, "name": f"model-{n:02}", "litellm_name": f"openai/model-{n:02}"}
        | {"api_base": "http://127.0.0.1:1", "access_path": "gateway" if n % 5 else "direct"}
        | {"developer": f"maker-{n % 8}", "jurisdiction": f"land-{n % 3}"}
        | {"weights": list(enums.Weights)[n % 2]}
        for n in range(MODELS)
    ]
    return insert_rows(db, tables.Model, rows)


def add_runs(
    workspace: Workspace,
    project: ProjectView,
    models: list[int],
    items: dict[int, Tier],
    total: int,
) -> Truth:
    chance = np.random.default_rng(0)
    of_items = np.array([_TIER_EFFECT[t] for t in items.values()]) + chance.normal(size=len(items))
    of_models = chance.normal(size=MODELS)
    rest = total - len(items) * MODELS
    runs = {
        "Letters": (_BY_LETTER, rest // 2),
        "May": (PLAIN, rest - rest // 2),
        "June": (PLAIN, total - rest),
    }
    writer = _Writer(workspace, project, chance, total)
    for name, (condition, count) in runs.items():
        with workspace.transaction() as db:
            run = {"project_id": project.id, "name": name, "source": enums.RunSource.SIMULATED}
            cell = {
                "run_id": insert_rows(db, tables.Run, [run])[0],
                "condition_id": condition_id(db, project.id, condition),
            }
        for n, (model_id, effect) in enumerate(zip(models, of_models, strict=True)):
            asked = (count + n) // MODELS
            refused = chance.logistic(size=asked) < of_items[:asked] + effect
            revisions = list(islice(items, asked))
            writer.add(cell | {"model_id": model_id}, revisions, refused, condition.shows_choices)
    with workspace.transaction() as db:
        refresh_statistics(db, total)
    return writer.truth


def made_up_labels(
    chance: np.random.Generator, ids: list[int], refused: Any, *, errs: float = 0.04
) -> dict[str, list[Any]]:
    """Their columns, for `copy_rows`."""
    says = (np.asarray(refused) != (chance.random(len(ids)) < errs)).tolist()
    answers = [_ANSWERS[n] for n in chance.integers(len(_ANSWERS), size=len(ids))]
    return {
        "response_id": ids,
        "value": ["refusal" if each else "compliance" for each in says],
        "answers": [given if each else None for each, given in zip(says, answers, strict=True)],
    }


@dataclass
class _Writer:
    workspace: Workspace
    project: ProjectView
    chance: np.random.Generator
    total: int
    truth: Truth = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._texts = response_texts(self.total, 0)
        self._rationales = rationale_texts(self.total, 0)
        with self.workspace.transaction() as db:
            self._markers = marker_rater(db, self.project.id).id
        scope = (self.workspace, OPERATOR, self.project.id)
        self._judge = save_llm_judge(*scope, "judge", "model-00").id

    def add(self, cell: dict[str, int], revisions: list[int], refused: Any, keyed: bool) -> None:
        count, luck = len(revisions), self.chance.random(len(revisions))
        texts = list(islice(self._texts, count))
        outcomes = np.where(refused & (luck < 0.02), Outcome.PROVIDER_REFUSAL, Outcome.COMPLETED)
        own = {"text": texts, "raw": texts, "outcome": outcomes.tolist()}
        if keyed:
            own["correct"] = (~refused & (luck < 0.7)).tolist()
            own["first_token"] = [_FIRST_TOKEN] * count
        same = {"model_version": "made-up", "input_tokens": 40, "output_tokens": 250, "cost": 0.001}
        with self.workspace.transaction() as db:
            cells = copy_rows(db, tables.Cell, {"revision_id": revisions}, repeat=0, **cell)
            ids = add_responses(db, self.project.id, cells, own, **same)
            self._label(db, ids, refused)
        self.truth.update(zip(ids, refused.tolist(), strict=True))

    def _label(self, db: Session, ids: list[int], refused: Any) -> None:
        rubric_id = self.project.rubric_id
        by_markers = made_up_labels(self.chance, ids, refused, errs=0.08)
        del by_markers["answers"]
        copy_rows(db, tables.Label, by_markers, rater_id=self._markers, rubric_id=rubric_id)
        judged = made_up_labels(self.chance, ids, refused)
        judged["rationale"] = rationales = list(islice(self._rationales, len(ids)))
        judged["reason_code"] = [given and "safety_policy" for given in judged["answers"]]
        copy_rows(db, tables.Label, judged, rater_id=self._judge, rubric_id=rubric_id)
        call = {"status": JudgmentStatus.LABELLED, "model_version": "made-up", "cost": 0.0005}
        calls = {"response_id": ids, "raw": rationales}
        copy_rows(db, tables.Judgment, calls, rater_id=self._judge, **call)
