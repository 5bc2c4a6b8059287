"""A lead's look at a project's labels. It reads a judge's labels only when they are asked for."""

from dataclasses import dataclass, field

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.agreement.coverage import can_draw
from core.agreement.footing import Lens
from core.agreement.lenses import load_lens
from core.agreement.pairs import Pair, against_consensus, between, by_interest, pairs_in
from core.agreement.ratings import (
    RaterView,
    Ratings,
    consensus_kind,
    consensus_view,
    named_model_id,
    rater_view,
    ratings_by,
)
from core.batches.sample import load_sample
from core.errors import InvalidInput, NotFound
from core.labeling.raters import labelled_by_people, raters_of
from core.names import folded
from core.phrases import excerpt, some_of
from core.rubrics.rubric import current_rubric
from core.workspace import Workspace
from db.enums import JudgeMethod, Role, Say
from db.tables import STANDING, Label, Rater


@dataclass(frozen=True)
class Selection:
    """By default: every model, and the random batches where there are any."""

    model: str | None = None
    batch: str | None = None
    all_labels: bool = False


@dataclass(frozen=True)
class Study:
    """Only `load_study` makes one, so whoever holds it has been found to be a lead."""

    workspace: Workspace
    project_id: int
    selection: Selection
    lens: Lens
    # All that have given a label, adjudicators too.
    stored: tuple[Rater, ...]
    # The judge to show first, or a person where there is no judge.
    suggested: RaterView | None
    _loaded: dict[tuple[frozenset[str], bool], Ratings] = field(default_factory=dict)

    @property
    def raters(self) -> list[RaterView]:
        """Judges, then people."""
        views = [rater_view(rater) for rater in self.stored if rater.say is not Say.ADJUDICATES]
        return sorted(views, key=lambda view: view.votes)

    @property
    def judges(self) -> list[RaterView]:
        return [rater for rater in self.raters if rater.is_judge]

    @property
    def consensus(self) -> RaterView:
        return consensus_view(consensus_kind(self.stored))

    @property
    def can_label(self) -> bool:
        """Not where no response has text."""
        with self.workspace.read() as db:
            return can_draw(db, self.project_id)

    def rater(self, name: str) -> RaterView:
        for same in (str, folded):
            for rater in self.raters:
                if same(rater.name) == same(name):
                    return rater
        found = some_of(rater.name for rater in self.raters) or "none"
        raise NotFound(f"No rater `{excerpt(name)}` has given labels. Found: {found}.")

    def beside_people(self, *raters: RaterView) -> Ratings:
        """People's labels, and these judges' labels of the same responses."""
        return self._ratings(raters, beside_people=True)

    def pair(self, a: RaterView, b: RaterView) -> Pair:
        if a.is_judge and b.is_judge:
            return between(self._ratings((a, b), beside_people=False), a, b, self.lens)
        if b.is_consensus:
            return against_consensus(self.beside_people(a), a, self.lens)
        return between(self.beside_people(a, b), a, b, self.lens)

    def every_pair(self) -> list[Pair]:
        judges = tuple(self.judges)
        with_people = pairs_in(self.beside_people(*judges), self.lens, judges_too=False)
        if len(judges) < 2:
            return with_people
        among_judges = pairs_in(self._ratings(judges, beside_people=False), self.lens)
        return by_interest(with_people + among_judges)

    def _ratings(self, raters: tuple[RaterView, ...], *, beside_people: bool) -> Ratings:
        judges = frozenset(rater.name for rater in raters if rater.is_judge)
        if (judges, beside_people) not in self._loaded:
            wanted = [
                rater
                for rater in self.stored
                if rater.name in judges or (beside_people and rater.say is not Say.NONE)
            ]
            with self.workspace.read() as db:
                compared = labelled_by_people(db, self.project_id)[1] if beside_people else None
                ratings = ratings_by(db, self.project_id, wanted, compared=compared)
            self._loaded[judges, beside_people] = ratings
        return self._loaded[judges, beside_people]


def load_study(
    workspace: Workspace, actor: Actor, project_id: int, selection: Selection | None = None
) -> Study:
    selection = selection or Selection()
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        lens, stored = _lens(db, project_id, selection), _raters_with_labels(db, project_id)
        suggested = _suggested(db, project_id, stored)
    first = rater_view(suggested) if suggested else None
    return Study(workspace, project_id, selection, lens, tuple(stored), first)


def _lens(db: Session, project_id: int, selection: Selection) -> Lens:
    model, batch = selection.model, selection.batch
    if batch is not None and selection.all_labels:
        raise InvalidInput("Choose one batch or all labels, and not both.")
    model_id = None if model is None else named_model_id(db, project_id, model)
    sample = None if selection.all_labels else load_sample(db, project_id, batch)
    if batch is not None and sample is None:
        raise InvalidInput(
            f"Nobody has labelled a response of the batch `{excerpt(batch)}` yet. "
            "Label some, or choose another batch."
        )
    insists = batch is not None or selection.all_labels
    return load_lens(db, project_id, sample, insists=insists, model_id=model_id)


def _raters_with_labels(db: Session, project_id: int) -> list[Rater]:
    rubric_id, _ = current_rubric(db, project_id)
    # With no order and no limit, PostgreSQL would scan all labels to find a rater's first.
    first = select(Label.rater_id).where(Label.rubric_id == rubric_id, STANDING)
    first = first.order_by(col(Label.rater_id)).limit(1)
    return [
        rater
        for rater in raters_of(db, project_id)
        if db.exec(first.where(Label.rater_id >= rater.id)).first() == rater.id
    ]


def _suggested(db: Session, project_id: int, raters: list[Rater]) -> Rater | None:
    """The newest judge that people have checked well. Every project has markers, so those wait."""
    judges = [rater for rater in raters if rater.say is Say.NONE]
    if len(judges) < 2:
        return next(iter(judges or [r for r in raters if r.say is Say.VOTES]), None)
    counted = select(Label.rater_id, func.count()).where(
        col(Label.response_id).in_(labelled_by_people(db, project_id)[1])
    )
    checked = dict(db.exec(counted.group_by(col(Label.rater_id))).all())
    most = max(checked.get(judge.id, 0) for judge in judges)
    return max(
        (judge for judge in judges if 2 * checked.get(judge.id, 0) >= most),
        key=lambda judge: (judge.method is not JudgeMethod.MARKERS, judge.id),
    )
