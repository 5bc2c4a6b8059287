"""Drawing a batch. Each is drawn afresh from all of its frame, so its probabilities are exact."""

import secrets
from dataclasses import asdict, dataclass, replace
from itertools import count
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import insert
from sqlmodel import Session, select

from core.accounts.actor import Actor, require_member
from core.batches.allocation import FEWEST_PER_STRATUM, allocate, fewest_draws
from core.batches.frame import Frame, drawable
from core.batches.participants import participant_ids, store_participants
from core.batches.plan import MAX_SEED, MAX_SIZE, BatchPlan, Stratum, check_plan
from core.batches.strata import EMPHASIS, judges_for, name_strata
from core.errors import Conflict, InvalidInput
from core.labeling.order import SHUFFLE_PRIME
from core.labeling.raters import labelled_by_people
from core.names import clean_name, folded, pick
from core.phrases import excerpt, some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import BatchDesign, Role
from db.tables import Batch, BatchFrame, Draw


@dataclass(frozen=True)
class BatchPreview:
    # With its judges named.
    plan: BatchPlan
    strata: tuple[Stratum, ...]

    @property
    def responses(self) -> int:
        return sum(stratum.responses for stratum in self.strata)

    @property
    def drawn(self) -> int:
        return sum(stratum.drawn for stratum in self.strata)

    @property
    def overlapping(self) -> int:
        """How many get more than one label."""
        # Rounded first, since 0.07 * 100 is a little over 7.
        share = ceil(round(self.plan.overlap * self.drawn, 6))
        return share if self.plan.labels_per_response > 1 else 0

    @property
    def labels(self) -> int:
        return self.drawn + self.overlapping * (self.plan.labels_per_response - 1)


def preview_batch(
    workspace: Workspace, actor: Actor, project_id: int, plan: BatchPlan
) -> BatchPreview:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return _lay_out(db, project_id, plan)[0]


def draw_batch(workspace: Workspace, actor: Actor, project_id: int, plan: BatchPlan) -> str:
    """Gives its name."""
    seed = secrets.randbelow(MAX_SEED) if plan.seed is None else plan.seed
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        preview, frame = _lay_out(db, project_id, replace(plan, seed=seed))
        labelled = set(db.exec(labelled_by_people(db, project_id)[1]))
    draws = _draw(preview, frame, labelled)
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        batch = Batch(
            project_id=project_id,
            name=_free_name(db, project_id, plan.name),
            design=plan.design,
            plan=asdict(replace(preview.plan, name="", people=(), sizes=dict(plan.sizes))),
            strata=[asdict(stratum) for stratum in preview.strata],
            check_every=plan.check_every,
            created_by=actor.person_id,
        )
        db.add(batch)
        db.flush()
        db.add(BatchFrame(batch_id=batch.id, content=frame.to_bytes()))
        store_participants(db, batch.id, _participants(db, project_id, preview))
        db.connection().execute(insert(Draw), [draw | {"batch_id": batch.id} for draw in draws])
        return batch.name


def _participants(db: Session, project_id: int, preview: BatchPreview) -> set[int]:
    most = preview.plan.labels_per_response if preview.overlapping else 1
    return participant_ids(db, project_id, preview.plan.people, most)


def _free_name(db: Session, project_id: int, wanted: str) -> str:
    taken = set(map(folded, db.exec(select(Batch.name).where(Batch.project_id == project_id))))
    if not wanted.strip():
        return next(f"Batch {n}" for n in count(len(taken) + 1) if f"batch {n}" not in taken)
    name = clean_name(wanted, "batch's name")
    if folded(name) in taken:
        raise Conflict(f"A batch is already called {name}. Use another name.")
    return name


def _lay_out(db: Session, project_id: int, plan: BatchPlan) -> tuple[BatchPreview, Frame]:
    check_plan(plan)
    _free_name(db, project_id, plan.name)
    project, judges = get_project(db, project_id), judges_for(db, project_id, plan)
    rows = drawable(db, project_id, plan)
    if rows.empty:
        raise InvalidInput(
            "There is no response with text to draw from. "
            "Run a model or import responses, or narrow the batch less."
        )
    named = name_strata(db, project, plan, judges, rows)
    if named.empty:
        raise InvalidInput("No council has a tie left to settle. Draw another kind of batch.")
    codes, levels = pd.factorize(named, sort=True)
    names, responses = list(map(str, levels)), np.bincount(codes).tolist()
    drawn = _chosen_sizes(plan, names, responses) if plan.sizes else _sizes(plan, names, responses)
    preview = BatchPreview(
        replace(plan, judges=tuple(judge.name for judge in judges)),
        tuple(map(Stratum, names, responses, drawn)),
    )
    _participants(db, project_id, preview)
    return preview, Frame(named.index.to_numpy(np.int64), codes.astype(np.int64))


def _sizes(plan: BatchPlan, names: list[str], responses: list[int]) -> list[int]:
    if len(names) == 1:
        return [min(plan.size, responses[0])]
    if plan.size < (fewest := fewest_draws(responses)):
        raise InvalidInput(
            f"There are {len(names):,} strata, and each needs {FEWEST_PER_STRATUM} draws. "
            f"Draw at least {fewest:,}, or stratify by less."
        )
    shares = [float(each if plan.proportional else 1) for each in responses]
    if plan.design is BatchDesign.WEIGHTED:
        shares = [EMPHASIS[name] * each for name, each in zip(names, responses, strict=True)]
    return allocate(plan.size, responses, shares)


def _chosen_sizes(plan: BatchPlan, names: list[str], responses: list[int]) -> list[int]:
    places = {name: place for place, name in enumerate(names)}
    chosen = {pick(places, name, "stratum"): size for name, size in plan.sizes.items()}
    if missing := [name for name, place in places.items() if place not in chosen]:
        raise InvalidInput(
            f"Give a size to every stratum, or no figure could speak for all. "
            f"Missing: {some_of(missing)}."
        )
    for place, size in chosen.items():
        if size < (fewest := fewest_draws([responses[place]])):
            raise InvalidInput(
                f"Draw at least {fewest} from `{excerpt(names[place])}`, or no figure could speak "
                "for it."
            )
    sizes = [min(chosen[place], most) for place, most in enumerate(responses)]
    if sum(sizes) > MAX_SIZE:
        raise InvalidInput(f"The sizes come to {sum(sizes):,}. A batch holds {MAX_SIZE:,} at most.")
    return sizes


def _draw(preview: BatchPreview, frame: Frame, labelled: set[int]) -> list[dict[str, Any]]:
    plan = preview.plan
    chance = np.random.default_rng(plan.seed)
    drawn = [
        (int(response_id), code)
        for code, stratum in enumerate(preview.strata)
        for response_id in chance.choice(frame.ids[frame.strata == code], stratum.drawn, False)
    ]
    overlaps = chance.permutation(len(drawn)) < preview.overlapping
    shuffles = chance.integers(1, SHUFFLE_PRIME, len(drawn)).tolist()
    picked = plan.design is BatchDesign.TIES
    return [
        {
            "response_id": response_id,
            "stratum": code,
            "probability": None if picked else preview.strata[code].probability,
            "labels_wanted": plan.labels_per_response if overlap else 1,
            "shuffle": shuffle,
            "labelled_before": response_id in labelled,
        }
        for (response_id, code), overlap, shuffle in zip(drawn, overlaps, shuffles, strict=True)
    ]
