"""What has become of each response of a batch."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from core.batches.participants import people_with, possible_participants
from core.labeling.opt_outs import in_tiers
from core.labeling.places import annotator_raters
from core.labeling.raters import raters_of
from core.rubrics.rubric import current_rubric
from db.enums import KnownUse, RemarkKind, Role, Say
from db.numbers import joined, numbers_in
from db.queries import sets_by_key, unindexed
from db.tables import (
    REMARK_STANDS,
    STANDING,
    Attempt,
    Batch,
    Draw,
    KnownAnswer,
    Label,
    Lease,
    OptOut,
    Participant,
    Rater,
    Remark,
    Response,
)
from db.tables.columns import now


@dataclass(frozen=True)
class DrawState:
    response_id: int
    stratum: int
    probability: float | None
    labels_wanted: int
    # Given at the desk or in Argilla.
    labels: int
    # By anyone with a say in the consensus, in a file or as an adjudicator too.
    has_any_label: bool
    leased: bool
    # Someone skipped it, or has opted out of its tier.
    avoided: bool
    adjudicated: bool
    # Whether anyone who takes part would still be given it.
    has_takers: bool
    # Everyone sees its answer first, so only those who labelled it before that have a say.
    practice: bool

    @property
    def complete(self) -> bool:
        settled = self.adjudicated or (self.practice and self.has_any_label)
        return self.labels >= self.labels_wanted or (settled and not self.has_takers)

    @property
    def stranded(self) -> bool:
        return not self.complete and not self.has_takers


def draw_states(db: Session, batch: Batch) -> list[DrawState]:
    return _states(db, batch, _drawn(batch), _team(db, batch))


def stranded_without_a_label(db: Session, batch: Batch) -> list[DrawState]:
    """Home asks, so it reads only the draws that someone could have been kept from."""
    drawn, team = _drawn(batch), _team(db, batch)
    opt_outs = select(OptOut.person_id).where(col(OptOut.person_id).in_(team or ()))
    if team != set() and db.exec(opt_outs).first() is None:
        skipped = select(Remark.response_id).where(Remark.kind == RemarkKind.SKIP)
        known = select(KnownAnswer.response_id)
        drawn = drawn.where(col(Draw.response_id).in_(skipped.union(known)))
    states = _states(db, batch, drawn, team)
    return [each for each in states if each.stranded and not each.has_any_label]


def _states(db: Session, batch: Batch, drawn: Any, team: set[int] | None) -> list[DrawState]:
    given = _labelled_by_rater(db, batch, drawn)
    with_a_label = {id_ for _, ids in given for id_ in ids}
    annotators = set(db.exec(annotator_raters(db, batch.project_id)))
    filled = Counter(id_ for rater, ids in given if rater.id in annotators for id_ in ids)
    adjudicated = {id_ for rater, ids in given if rater.say is Say.ADJUDICATES for id_ in ids}
    avoided = sets_by_key(_avoided(db, drawn, team or set()))
    attempts = select(KnownAnswer.response_id, Attempt.person_id).join(Attempt)
    seen = sets_by_key(db.exec(attempts.where(col(KnownAnswer.response_id).in_(drawn))))
    for rater, ids in given:
        if person_id := rater.person_id:
            for id_ in ids:
                seen[id_].add(person_id)
    in_use_for_practice = (KnownAnswer.use == KnownUse.PRACTICE, ~col(KnownAnswer.retired))
    known = select(KnownAnswer.response_id).where(KnownAnswer.project_id == batch.project_id)
    practice = set(db.exec(known.where(*in_use_for_practice)))
    live = select(Lease.response_id).where(Lease.expires_at > now())
    leased = set(db.exec(live.where(col(Lease.known_answer_id).is_(None))))
    draws = drawn.add_columns(Draw.stratum, Draw.probability, Draw.labels_wanted)
    return [
        DrawState(
            id_,
            stratum,
            probability,
            wanted,
            labels=filled[id_],
            has_any_label=id_ in with_a_label,
            leased=id_ in leased,
            avoided=bool(avoided[id_]),
            adjudicated=id_ in adjudicated,
            has_takers=id_ not in practice
            and (team is None or not team <= seen[id_] | avoided[id_]),
            practice=id_ in practice,
        )
        for id_, stratum, probability, wanted in db.connection().execute(
            draws.order_by(col(Draw.response_id))
        )
    ]


def unlabelled_draws(db: Session, batch: Batch) -> tuple[set[int], set[int]]:
    """Those that are `avoided`, and the rest. It takes a fraction of the time of `draw_states`."""
    drawn = _drawn(batch)
    given = _labelled_by_rater(db, batch, drawn)
    every = numbers_in(db.exec(drawn.with_only_columns(joined(Draw.response_id))).one()).tolist()
    unlabelled = set(every).difference(*(ids for _, ids in given))
    avoided = {response_id for response_id, _ in _avoided(db, drawn, _team(db, batch) or set())}
    return unlabelled & avoided, unlabelled - avoided


def _drawn(batch: Batch) -> Any:
    return select(Draw.response_id).where(Draw.batch_id == batch.id)


def _labelled_by_rater(db: Session, batch: Batch, drawn: Any) -> list[tuple[Rater, list[int]]]:
    """Each that has a say in the consensus, with the drawn responses that it has labelled."""
    people = {each.id: each for each in raters_of(db, batch.project_id) if each.say is not Say.NONE}
    labels = select(Label.rater_id, joined(Label.response_id)).where(
        col(Label.response_id).in_(drawn),
        unindexed(Label.rater_id).in_(people),
        Label.rubric_id == current_rubric(db, batch.project_id)[0],
        STANDING,
    )
    by_rater = db.exec(labels.group_by(col(Label.rater_id)))
    return [(people[rater_id], numbers_in(ids).tolist()) for rater_id, ids in by_rater]


def _team(db: Session, batch: Batch) -> set[int] | None:
    """A lead may label any open batch, but is counted on only once they have, or if alone.

    None while the project has nobody yet.
    """
    possible = set(possible_participants(db, batch.project_id).values())
    if named := set(db.exec(select(Participant.person_id).where(Participant.batch_id == batch.id))):
        return named & possible
    annotators = set(people_with(db, batch.project_id, Role.ANNOTATOR).values())
    return annotators | _having_voted(db, batch, possible - annotators) or possible or None


def _having_voted(db: Session, batch: Batch, people: set[int]) -> set[int]:
    drawn = _drawn(batch).where(Draw.response_id == Label.response_id)
    in_use = Label.rubric_id == current_rubric(db, batch.project_id)[0]
    label = select(Label.id).where(Label.rater_id == Rater.id, in_use, STANDING, drawn.exists())
    voters = select(Rater.person_id).where(
        Rater.project_id == batch.project_id, Rater.say == Say.VOTES, label.exists()
    )
    return people.intersection(db.exec(voters.where(col(Rater.person_id).in_(people))))


def _avoided(db: Session, drawn: Any, team: set[int]) -> list[tuple[int, int]]:
    skips = select(Remark.response_id, Remark.person_id).where(
        col(Remark.response_id).in_(drawn), Remark.kind == RemarkKind.SKIP, REMARK_STANDS
    )
    pairs = list(db.exec(skips))
    opted_out = defaultdict(list)
    for choice in db.exec(select(OptOut).where(col(OptOut.person_id).in_(team))):
        opted_out[choice.tier].append(choice.person_id)
    for tier, people in opted_out.items():
        in_tier = select(Response.id).where(
            col(Response.id).in_(drawn), in_tiers(Response.id, [tier])
        )
        pairs += [(id_, person_id) for id_ in db.exec(in_tier) for person_id in people]
    return pairs
