"""Responses that could be given a known answer.

Those that no open batch has drawn come first, since whoever has met a response in practice is
never given it in earnest.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

import numpy as np
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput, NotFound
from core.labeling.opt_outs import in_tiers, tiers_declined
from core.labeling.unbatched import labelable
from core.phrases import excerpt
from core.projects import ProjectView, get_project
from core.quality.votes import load_votes
from core.stats.agreement import MISSING
from core.workspace import Workspace
from db.enums import Role
from db.queries import in_batches
from db.tables import Batch, Cell, Draw, KnownAnswer, Response, Revision
from db.tables.runs import random_response_id
from db.text import storable


@dataclass(frozen=True)
class EligibleResponse:
    id: str
    prompt: str | None
    text: str
    consensus: str | None
    in_open_batch: bool


def random_eligible(
    workspace: Workspace, actor: Actor, project_id: int, passed: Collection[str] = ()
) -> EligibleResponse | None:
    """One that has no known answer, and is not among those `passed` over."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        in_use = select(KnownAnswer.response_id).where(~col(KnownAnswer.retired))
        free = select(Response.id).where(
            labelable(project_id),
            ~declined_by(db, actor),
            col(Response.id).not_in(in_use),
            col(Response.public_id).not_in(passed),
        )
        drawn = col(Response.id).in_(_in_open_batches(project_id))
        # Public ids are random, so the next after a random one is found with no scan.
        later = col(Response.public_id) >= random_response_id()
        for wanted in product((~drawn, drawn), (later, ~later)):
            if id_ := db.exec(free.where(*wanted).order_by(Response.public_id).limit(1)).first():
                return eligible_response(db, get_project(db, project_id), id_)
        return None


def find_eligible(
    workspace: Workspace, actor: Actor, project_id: int, response: str
) -> EligibleResponse:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        id_ = readable_response(db, project_id, response)
        if db.exec(select(Response.id).where(Response.id == id_, declined_by(db, actor))).first():
            raise InvalidInput("That response is in a tier that you have opted out of.")
        return eligible_response(db, get_project(db, project_id), id_)


def readable_response(db: Session, project_id: int, response: str) -> int:
    """The row id of the response with that public id. It must have text."""
    named = select(Response.id, Response.text != "").where(
        Response.project_id == project_id, Response.public_id == storable(response).strip()
    )
    found = db.exec(named).first()
    if found is None:
        raise NotFound(
            f"This project has no response `{excerpt(response)}`. `demur responses` lists the ids."
        )
    if not found[1]:
        raise InvalidInput("That response has no text to label. Choose another.")
    return found[0]


def declined_by(db: Session, actor: Actor) -> Any:
    """True of a response in a tier that this lead has opted out of."""
    return in_tiers(Response.id, tiers_declined(db, actor.person_id) if actor.person_id else [])


def eligible_response(db: Session, project: ProjectView, response_id: int) -> EligibleResponse:
    texts = select(Response.public_id, Revision.prompt, Response.text).select_from(Response)
    texts = texts.join(Cell).join(Revision).where(Response.id == response_id)
    public_id, prompt, text = db.exec(texts).one()
    codes = load_votes(db, project, [response_id]).consensus().codes
    agreed = [project.rubric.label_names[code] for code in codes if code != MISSING]
    drawn = db.exec(_in_open_batches(project.id).where(Draw.response_id == response_id)).first()
    return EligibleResponse(public_id, prompt, text, next(iter(agreed), None), drawn is not None)


def choose_settled(db: Session, project: ProjectView, count: int, chance: Random) -> dict[int, str]:
    """Up to so many responses with their labels, as evenly over the labels as they allow."""
    drawn = set(db.exec(_in_open_batches(project.id)))
    settled = sorted(_settled(db, project).items())
    chance.shuffle(settled)
    chosen: dict[int, str] = {}
    taken: Counter[str] = Counter()
    for is_drawn in (False, True):
        by_label = defaultdict(list)
        for id_, label in settled:
            if (id_ in drawn) == is_drawn:
                by_label[label].append(id_)
        while len(chosen) < count and (left := [name for name, ids in by_label.items() if ids]):
            rarest = min(left, key=taken.__getitem__)
            chosen[by_label[rarest].pop()] = rarest
            taken[rarest] += 1
    # Practice keeps this order, and labels that took turns would give the answers away.
    return dict(chance.sample(list(chosen.items()), len(chosen)))


def _settled(db: Session, project: ProjectView) -> dict[int, str]:
    """Adjudicated, or unanimous among two people or more. Not one that a lead has retired."""
    votes = load_votes(db, project)
    consensus, cast = votes.consensus(), votes.codes != MISSING
    dissent = (cast & (votes.codes != consensus.codes[:, None])).any(axis=1)
    sure = np.flatnonzero(consensus.adjudicated | ((cast.sum(axis=1) >= 2) & ~dissent))
    names = project.rubric.label_names
    labels = {int(votes.response_ids[row]): names[consensus.codes[row]] for row in sure}
    usable = select(Response.id).where(
        Response.text != "", col(Response.id).not_in(select(KnownAnswer.response_id))
    )
    return {
        id_: labels[id_]
        for some in in_batches(labels)
        for id_ in db.exec(usable.where(col(Response.id).in_(some)))
    }


def _in_open_batches(project_id: int) -> Any:
    drawn = select(Draw.response_id).join(Batch)
    return drawn.where(Batch.project_id == project_id, ~col(Batch.closed))
