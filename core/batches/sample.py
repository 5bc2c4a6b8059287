"""What the random batches stand for, and each labelled response's chance of being among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sqlalchemy import Integer, cast
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.batches.frame import Frame, Ids
from core.batches.progress import unlabelled_draws
from core.labeling.raters import labelled_by_people
from core.names import pick
from core.stats.codes import renumber
from core.workspace import Workspace
from db.enums import BatchDesign, Role
from db.numbers import are_among, joined, numbers_in, union_of
from db.tables import Batch, BatchFrame, Draw

Floats = NDArray[np.float64]
_NO_IDS = np.empty(0, np.int64)


@dataclass(frozen=True)
class _Part:
    """One batch."""

    name: str
    frame: Frame
    by_stratum: Floats
    drawn: Ids
    # Of those that no earlier batch drew: the ones that had no label yet, and the rest.
    fresh: Ids
    labelled_before: Ids

    def chance_of_draw(self, ids: Ids) -> Floats:
        return np.append(self.by_stratum, 0.0)[self.frame.strata_of(ids)]


@dataclass(frozen=True)
class Sample:
    _parts: tuple[_Part, ...]
    # Drawn, and left with no label by skips or opt-outs.
    passed_over: Ids
    # Those of `batches` with a draw that nobody has labelled or passed over.
    unfinished: tuple[str, ...] = ()

    @property
    def batches(self) -> tuple[str, ...]:
        return tuple(part.name for part in self._parts)

    @property
    def first_frame(self) -> Ids:
        return self._parts[0].frame.ids

    @cached_property
    def frame(self) -> Ids:
        """All that could have been drawn, in rising order."""
        return union_of([part.frame.ids for part in self._parts])

    @cached_property
    def drawn(self) -> Ids:
        return union_of([part.drawn for part in self._parts])

    @cached_property
    def strata(self) -> Ids:
        """For each of `frame`. Responses that share one were treated alike by every batch."""
        codes = np.zeros(len(self.frame), np.int64)
        for part in self._parts:
            crossed = codes * (len(part.by_stratum) + 1) + part.frame.strata_of(self.frame) + 1
            codes = renumber(crossed)[1]
        return codes

    @cached_property
    def drawn_strata(self) -> Ids:
        return np.unique(self.strata_of(self.drawn))

    def strata_of(self, ids: Ids) -> Ids:
        return self.strata[np.searchsorted(self.frame, ids)]

    def probabilities(self, ids: ArrayLike) -> Floats:
        """`ids` are all the drawn responses that enter a figure. Gives each one's chance of that.

        A batch that is half labelled counts as one of half the size, since people meet it in
        random order. Those that had a label before they were drawn are counted apart, as they
        may have been picked.
        """
        wanted = np.asarray(ids, np.int64)
        if not are_among(wanted, self.drawn).all():
            raise ValueError("only drawn responses have a probability")
        chances = self._in_any(wanted, [_share(alone, wanted) for alone in self._alone])
        if not chances.all():
            # All that are labelled so far were drawn by two batches.
            chances = self._in_any(wanted, [_share(part.drawn, wanted) for part in self._parts])
        before = np.concatenate([part.labelled_before for part in self._parts])
        whole = self._in_any(wanted, [1.0] * len(self._parts))
        return np.where(are_among(wanted, before), whole * _share(before, wanted), chances)

    def losses(self, kept: Ids, lost: Ids) -> Floats:
        """For each of `kept`, a factor on its probability, so that it stands for `lost` too.

        Ties and skips gather in some strata. Spread over a whole batch, as what nobody has reached
        yet is, they would shift weight to the other strata.
        """
        reached = np.concatenate([kept, lost])
        weights = 1 / self.probabilities(reached)
        strata = self.strata_of(reached)
        own, own_weights = strata[: len(kept)], weights[: len(kept)]
        staying = np.bincount(own, own_weights)[own] / np.bincount(strata, weights)[own]
        return np.asarray(staying / own_weights / self.probabilities(kept))

    @cached_property
    def _alone(self) -> list[Ids]:
        return [self._reached_only_by(part) for part in self._parts]

    def _reached_only_by(self, part: _Part) -> Ids:
        """Its fresh draws that only its own progress can have reached, if it has any."""
        others = [other.drawn for other in self._parts if other is not part]
        alone = np.setdiff1d(part.fresh, np.concatenate([_NO_IDS, *others]))
        return next(ids for ids in (alone, part.fresh, part.drawn) if len(ids))

    def _in_any(self, ids: Ids, done: list[float]) -> Floats:
        """Batches are drawn independently of each other."""
        chances = np.zeros(len(ids))
        for part, share in zip(self._parts, done, strict=True):
            chances += (1 - chances) * share * part.chance_of_draw(ids)
        return chances


def _share(ids: Ids, among: Ids) -> float:
    return float(are_among(ids, among).mean()) if len(ids) else 0.0


def _random_batches(db: Session, project_id: int) -> list[Batch]:
    drawn = select(Batch).where(Batch.project_id == project_id, Batch.design != BatchDesign.TIES)
    return list(db.exec(drawn.order_by(col(Batch.id))))


def _started(
    db: Session, project_id: int, batches: list[Batch]
) -> list[tuple[Batch, Ids, Ids, Ids]]:
    """Each with its draws, as `_Part` holds them. One that nobody has begun stands for nothing."""
    by_people = labelled_by_people(db, project_id)[1].subquery()
    labelled = numbers_in(db.exec(select(joined(by_people.c.response_id))).one())
    started, earlier = [], _NO_IDS
    for batch in batches:
        rows = select(joined(Draw.response_id, cast(col(Draw.labelled_before), Integer)))
        draws = numbers_in(db.exec(rows.where(Draw.batch_id == batch.id)).one()).reshape(-1, 2)
        ids, before = draws[np.argsort(draws[:, 0])].T
        first = ~are_among(ids, earlier)
        fresh = ids[first & (before == 0)]
        if not len(fresh) or are_among(fresh, labelled).any():
            started.append((batch, ids, fresh, ids[first & (before == 1)]))
            earlier = union_of([earlier, ids])
    return started


def load_sample(db: Session, project_id: int, batch: str | None = None) -> Sample | None:
    """Of the named batch, or of all that were drawn at random. None until one has a label."""
    batches = _random_batches(db, project_id)
    if batch is not None:
        places = {each.name: place for place, each in enumerate(batches)}
        batches = [batches[pick(places, batch, "random batch")]]
    parts, passed_over, unfinished = [], set(), []
    for each, *draws in _started(db, project_id, batches) if batches else ():
        frame = Frame.from_bytes(db.get_one(BatchFrame, each.id).content)
        by_stratum = np.array([stratum["drawn"] / stratum["responses"] for stratum in each.strata])
        parts.append(_Part(each.name, frame, by_stratum, *draws))
        avoided, waiting = unlabelled_draws(db, each)
        passed_over |= avoided
        if waiting:
            unfinished.append(each.name)
    passed = np.array(sorted(passed_over), np.int64)
    return Sample(tuple(parts), passed, tuple(unfinished)) if parts else None


def sampled_batches(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    """The names of those that a figure can rest on."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        batches = _random_batches(db, project_id)
        return [batch.name for batch, *_ in _started(db, project_id, batches)] if batches else []
