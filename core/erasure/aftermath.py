"""What follows from an erasure for the things that were made from the text."""

import secrets
from dataclasses import dataclass

from sqlmodel import Session, col, delete, func, select, update

from core.accounts.actor import Actor
from core.erasure.bearing import Bearing, rows_among
from core.erasure.eraser import Eraser
from core.erasure.folding import fold
from core.erasure.marks import ERASED
from core.erasure.search import Search
from core.filtering.embedding import digest_of
from core.items.retiring import retire_in
from core.items.submissions import with_siblings
from core.names import folded
from db.enums import ItemStatus, JudgeMethod, Say
from db.queries import in_batches
from db.tables import (
    CURRENT_REVISION,
    Candidate,
    Cell,
    Draft,
    Embedding,
    Item,
    Label,
    LearnedWeights,
    Person,
    Rater,
    Response,
    Revision,
    Run,
    Triage,
)


@dataclass(frozen=True)
class Aftermath:
    # Items of whose prompt nothing is left, with the rest of their triplets.
    retiring: list[int]
    # Learned judges. Their weights list the hashes of runs of words.
    unlearning: list[Rater]
    # The digests of the texts that were embedded, and by project, the models that did it.
    digests: set[str]
    embedders: set[tuple[int, str]]


def foresee(db: Session, found: Search, eraser: Eraser) -> Aftermath:
    """While the texts are still there."""
    asking = found.ids("revisions", "prompt")
    current = select(Item.id, Revision.prompt).join(Revision, CURRENT_REVISION)
    current = current.where(Item.status != ItemStatus.RETIRED)
    standing = rows_among(db, current, Revision.id, asking)
    emptied = [id_ for id_, prompt in standing if eraser.erase(prompt) == ERASED]
    texts = list(rows_among(db, select(Revision.prompt), Revision.id, asking))
    for table, name in ((Candidate, "candidates"), (Triage, "triage")):
        for prompts in rows_among(db, select(table.prompts), table.id, found.ids(name, "prompts")):
            texts += filter(eraser.finds, prompts)
    digests = set(map(digest_of, texts))
    models = select(Embedding.project_id, Embedding.model).distinct()
    embedders = {
        (project_id, model)
        for some in in_batches(digests)
        for project_id, model in db.exec(models.where(col(Embedding.digest).in_(some)))
        if project_id in found.projects
    }
    return Aftermath(with_siblings(db, emptied), _learned_from(db, found), digests, embedders)


def _learned_from(db: Session, found: Search) -> list[Rater]:
    """Which responses a judge saw is not kept, so this takes any that had a vote by then."""
    judges = db.exec(select(Rater).join(LearnedWeights)).all()
    votes = select(Rater.project_id, func.min(Label.created_at)).join(Label)
    votes = votes.where(Rater.say != Say.NONE).group_by(col(Rater.project_id))
    responses = found.ids("responses", "text") if judges else []
    first_votes = list(rows_among(db, votes, Label.response_id, responses))
    return [
        judge
        for judge in judges
        if any(judge.project_id == id_ and at <= judge.created_at for id_, at in first_votes)
    ]


def bring_about(
    db: Session, actor: Actor, aftermath: Aftermath, found: Search, bearing: Bearing, eraser: Eraser
) -> None:
    """Once the texts are gone."""
    retire_in(db, actor, aftermath.retiring, "A prompt was erased.")
    _erase_markers_quotes(db, found.ids("responses", "text"))
    judges = [judge.id for judge in aftermath.unlearning]
    db.exec(delete(LearnedWeights).where(col(LearnedWeights.rater_id).in_(judges)))
    for some in in_batches(aftermath.digests):
        db.exec(delete(Embedding).where(col(Embedding.digest).in_(some)))
    for model in filter(eraser.finds, db.exec(select(Embedding.model).distinct()).all()):
        db.exec(delete(Embedding).where(col(Embedding.model) == model))
    # A run's hash is of its prompts and its conditions, so it could confirm a guess.
    asked = rows_among(db, select(Cell.run_id).distinct(), Cell.revision_id, bearing.asking)
    runs = {*asked, *found.ids("runs", "plan")}
    db.exec(update(Run).where(col(Run.id).in_(runs)).values(hash=None))
    # A tab that is still open then meets a clash, and does not save the text again unasked.
    for ids in in_batches(found.ids("drafts")):
        db.exec(update(Draft).where(col(Draft.id).in_(ids)).values(tab=secrets.token_hex(8)))
    for id_, name in rows_among(db, select(Person.id, Person.name), Person.id, found.ids("people")):
        db.exec(update(Person).where(col(Person.id) == id_).values(folded_name=folded(name)))


def _erase_markers_quotes(db: Session, response_ids: list[int]) -> None:
    """The marker judge's rationale is a phrase of the response, and may be part of what is gone."""
    quotes = select(Response.id, Response.text, Label.rationale).join(Label).join(Rater)
    quotes = quotes.where(Rater.method == JudgeMethod.MARKERS, col(Label.rationale) != "")
    for response_id, text, quote in rows_among(db, quotes, Response.id, response_ids):
        if fold(quote) not in fold(text):
            # A two-stage judge repeats it.
            same = (col(Label.response_id) == response_id, col(Label.rationale) == quote)
            db.exec(update(Label).where(*same).values(rationale=ERASED))
