"""The shared project's annotators, their batches and their labels."""

from collections import defaultdict
from math import ceil

import numpy as np
from sqlmodel import select

from benchmarks.made_up.bulk import copy_rows
from benchmarks.made_up.runs import Truth, made_up_labels
from benchmarks.suite.sizes import Size
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.batches.drawing import draw_batch
from core.batches.plan import MAX_SIZE, BatchPlan, Factor
from core.labeling.raters import add_rater
from core.projects import ProjectView
from core.workspace import Workspace
from db.enums import BatchDesign, KnownUse, RaterKind, Role, Say
from db.queries import refresh_statistics
from db.tables import Draw, KnownAnswer, Label
from tests.support.team import PASSWORD

_CHECKS = 50
_BY_REFUSAL = {"design": BatchDesign.STRATIFIED, "by": (Factor.REFUSAL,), "judges": ("judge",)}


def add_batches(workspace: Workspace, project: ProjectView, size: Size, truth: Truth) -> None:
    """Each labelled response has two labels, and a tenth as many still wait for theirs."""
    chance, labelled = np.random.default_rng(1), size.human_labels // 2
    people = [
        add_person(workspace, OPERATOR, f"annotator {n}", [Role.ANNOTATOR], PASSWORD)
        for n in range(size.annotators)
    ]
    batches = ceil(1.1 * labelled / MAX_SIZE)
    for seed in range(batches):
        plan = BatchPlan(size=int(1.1 * labelled / batches), seed=seed, **_BY_REFUSAL)
        draw_batch(workspace, OPERATOR, project.id, plan)
    with workspace.transaction() as db:
        drawn = sorted(set(db.exec(select(Draw.response_id))))
        shares = defaultdict(list)
        for id_ in chance.choice(drawn, labelled, replace=False).tolist():
            for place in chance.choice(len(people), 2, replace=False):
                shares[people[place]].append(id_)
        for person, ids in shares.items():
            kind = (RaterKind.HUMAN, Say.VOTES)
            rater = add_rater(db, project.id, person.name, *kind, person_id=person.person_id)
            given = made_up_labels(chance, ids, [truth[id_] for id_ in ids])
            given["seconds"] = chance.uniform(3, 30, len(ids)).tolist()
            copy_rows(db, Label, given, rater_id=rater.id, rubric_id=project.rubric_id, blind=True)
        known = {"project_id": project.id, "use": KnownUse.CHECK, "label": "compliance"}
        checks = sorted(truth.keys() - set(drawn))[:_CHECKS]
        db.add_all(KnownAnswer(response_id=id_, created_by=None, **known) for id_ in checks)
        refresh_statistics(db, size.responses)
