"""Training a judge on the project's own consensus labels."""

import hashlib
from collections import Counter

from sqlmodel import Session, col

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput, NotFound
from core.judges.people import consensus_labels
from core.judges.scope import responses_to_judge
from core.judges.versions import JudgeView, add_version, newest_version
from core.names import clean_name
from core.projects import get_project
from core.workspace import Workspace
from db.enums import JudgeMethod, Role
from db.queries import in_batches
from db.tables import LearnedWeights, Response


def count_consensus(workspace: Workspace, actor: Actor, project_id: int) -> int:
    """How many responses there are to learn from."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return len(consensus_labels(db, project_id))


def train_judge(workspace: Workspace, actor: Actor, project_id: int, name: str) -> JudgeView:
    """Each label that it later gives comes from a model that saw no response to the same item."""
    from core.judges.learned import Example, train  # scikit-learn takes a second to load

    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        # A name that cannot be used is refused before the wait.
        newest_version(db, project_id, clean_name(name, "judge's name"), JudgeMethod.LEARNED)
        project, labels = get_project(db, project_id), consensus_labels(db, project_id)
        texts = responses_to_judge(project_id).order_by(Response.id)
        examples = [
            Example(row.text, row.prompt, row.item, labels[row.id])
            for ids in in_batches(sorted(labels))
            for row in db.exec(texts.where(col(Response.id).in_(ids)))
        ]
    if not examples:
        raise InvalidInput(
            "A judge learns from people's labels, and there are none yet. "
            "Label some responses, or import labelled ones."
        )
    learned = train(examples, refusals=project.rubric.strict_refusals)
    content = learned.to_bytes()
    definition = {
        "rubric": project.rubric.name,
        "trained_on": {
            "responses": len(examples),
            "items": len({example.item for example in examples}),
            "labels": dict(sorted(Counter(example.label for example in examples).items())),
            # Releases publish this, and it depends on the names of `Example` and its fields.
            "sha256": hashlib.sha256(repr(examples).encode()).hexdigest(),
        },
        "settings": learned.settings,
    }
    with workspace.transaction() as db:
        get_project(db, project_id, lock=True)
        judge = add_version(db, project_id, name, JudgeMethod.LEARNED, definition)
        if db.get(LearnedWeights, judge.id) is None:
            db.add(LearnedWeights(rater_id=judge.id, content=content))
        return judge


def stored_weights(db: Session, judge: JudgeView) -> bytes:
    weights = db.get(LearnedWeights, judge.id)
    if weights is None:
        raise NotFound(
            f"The judge {judge.name} learned from a text that was erased. Train it again."
        )
    return weights.content
