"""What a lead chooses before any view: whose labels, of which responses."""

from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.agreement.ratings import consensus_kind
from core.agreement.scales import Scale, scales_of
from core.labeling.raters import CONSENSUS, rater_title, raters_of
from core.models.names import model_ids
from core.names import pick
from core.rates.project import ids_by_name
from core.rates.verdicts import ranked_judges
from core.results.item_facts import set_titles
from core.rubrics.rubric import current_rubric
from core.workspace import Workspace
from db.enums import JudgeMethod, Role, Say, Tier
from db.tables import STANDING, Cell, Condition, Label, Rater, Run


@dataclass(frozen=True)
class ResultsChoice:
    """What is left empty narrows nothing, except as said here."""

    # By default, the first of `raters_to_choose`.
    rater: str | None = None
    runs: tuple[str, ...] = ()
    # By default one alone, since a rate over several conditions is of none of them.
    conditions: tuple[str, ...] = ()
    without_models: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    tiers: tuple[Tier, ...] = ()
    accepted_only: bool = False
    broad: bool = False
    assume_random: bool = False


@dataclass(frozen=True)
class ChosenRater:
    name: str
    kind: str
    # One rater's, or for the consensus those of all who have a say in it.
    ids: tuple[int, ...]
    is_judge: bool = False
    is_consensus: bool = False
    gives_probabilities: bool = False

    @property
    def title(self) -> str:
        return rater_title(self.name, self.kind)


@dataclass(frozen=True)
class Options:
    # Titles by name, the default first.
    raters: dict[str, str]
    runs: list[str]
    conditions: list[str]
    models: list[str]
    sets: list[str]
    has_broad: bool


def result_options(workspace: Workspace, actor: Actor, project_id: int) -> Options:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        asked = select(Cell.id).limit(1)
        return Options(
            raters={rater.name: rater.title for rater in raters_to_choose(db, project_id)},
            runs=list(ids_by_name(db, Run, project_id)),
            conditions=list(ids_by_name(db, Condition, project_id)),
            models=[
                name
                for name, model_id in sorted(model_ids(db, project_id).items())
                if db.exec(asked.where(Cell.model_id == model_id)).first()
            ],
            sets=set_titles(db, project_id),
            has_broad=Scale.BROAD in scales_of(current_rubric(db, project_id)[1]),
        )


def raters_to_choose(db: Session, project_id: int, *, ranked: bool = True) -> list[ChosenRater]:
    """Ranked, the first is the consensus if it covers what a judge does, or else the newest judge.

    That takes a count of every label.
    """
    raters = raters_of(db, project_id)
    counts = _label_counts(db, raters, None if ranked else 1)
    raters = [rater for rater in raters if counts[rater.id]]
    judges = [rater for rater in reversed(raters) if rater.say is Say.NONE]
    people = [rater for rater in raters if rater.say is not Say.NONE]
    judges, enough = ranked_judges(judges, counts)
    found = [
        ChosenRater(
            j.name,
            j.kind,
            (j.id,),
            is_judge=True,
            gives_probabilities=j.method is JudgeMethod.LEARNED,
        )
        for j in judges
    ]
    if people:
        ids = tuple(person.id for person in people)
        labelled = select(func.count(col(Label.response_id).distinct()))
        covered = db.exec(labelled.where(col(Label.rater_id).in_(ids), STANDING)).one()
        consensus = ChosenRater(CONSENSUS, consensus_kind(people), ids, is_consensus=True)
        found.insert(0 if covered >= enough else len(found), consensus)
    return found + [ChosenRater(p.name, p.kind, (p.id,)) for p in people if p.name != CONSENSUS]


def chosen_rater(raters: list[ChosenRater], name: str | None) -> ChosenRater:
    if name is not None:
        places = {rater.name: place for place, rater in enumerate(raters)}
        return raters[pick(places, name, "rater with labels named")]
    # Outcomes alone can decide a rate, as when a provider refused everything.
    return raters[0] if raters else ChosenRater("nobody", "no labels yet", ())


def _label_counts(db: Session, raters: list[Rater], most: int | None) -> dict[int, int]:
    """With the superseded, which an index alone cannot tell apart, and which are few."""

    def count(rater: Rater) -> int:
        given = select(Label.rater_id).where(Label.rater_id == rater.id).limit(most)
        return db.exec(select(func.count()).select_from(given.subquery())).one()

    return {each.id: count(each) for each in raters}
