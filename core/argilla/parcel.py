"""All that Argilla is sent of a batch, scanned. It names no model, tier, stratum or person."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.argilla.form import PROMPT, RESPONSE, FormQuestion, guidelines_of, questions_of
from core.batches.managing import batches_of, named_batch
from core.errors import InvalidInput
from core.items.tiers import SENSITIVE_TIERS
from core.labeling.opt_outs import in_tiers
from core.labeling.raters import raters_of
from core.names import MAX_NAME_LENGTH, clean_name, pick
from core.phrases import excerpt
from core.projects import ProjectView, get_project
from core.runs.withheld import IS_WITHHELD
from core.screening.report import ScanReport, TextPlace
from core.screening.screen import Screener
from core.workspace import Workspace
from db.enums import Role, Say
from db.queries import columns, unindexed
from db.tables import STANDING, Batch, Cell, Draw, Item, Label, Response, Revision, RubricVersion


@dataclass(frozen=True)
class ParcelRecord:
    # The response's public id, which is random.
    id: str
    prompt: str | None
    response: str
    suggestion: str | None


@dataclass(frozen=True)
class Parcel:
    batch: str
    batch_id: int
    rubric_id: int
    # Whose labels are suggested.
    judge: str | None
    dataset: str
    # Whether the lead chose that name.
    is_named: bool
    # It stands in the guidelines, and tells our dataset from another of the same name.
    mark: str
    guidelines: str
    questions: list[FormQuestion]
    records: list[ParcelRecord]
    # Argilla takes one number for a dataset, so this is the most that any response wants.
    labels_wanted: int
    # These count responses.
    wanting_fewer: int
    sensitive: int
    scan: ScanReport

    @property
    def suggested(self) -> list[str]:
        return [record.id for record in self.records if record.suggestion]

    def raise_if_blocked(self) -> None:
        # A release's scan leaves out the responses that it withholds.
        own_page = "For this batch's own list, and to waive there: Batches, Label in Argilla."
        self.scan.raise_if_blocked(f"Sending `{excerpt(self.batch)}` to Argilla", own_page)


def pack_batch(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    name: str,
    *,
    dataset: str | None = None,
    judge: str | None = None,
) -> Parcel:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project, batch = get_project(db, project_id), named_batch(db, project_id, name)
        judge, suggestions = (
            (None, {}) if judge is None else _suggestions(db, project, batch, judge)
        )
        rows = _drawn_rows(db, batch)
        is_named = dataset is not None
        dataset = _usual_name(db, project, batch, judge) if dataset is None else dataset
        dataset = clean_name(dataset, "dataset's name")
        screen = Screener(db, project_id)
    scan = _scan(screen, project, dataset, rows)
    records = [ParcelRecord(row.id, row.prompt, row.text, suggestions.get(row.id)) for row in rows]
    # The ids are random, so the judge's name cannot be worked out from it.
    identity = (batch.id, project.rubric_id, judge, [record.id for record in records])
    mark = sha256(repr(identity).encode()).hexdigest()[:16]
    labels_wanted = max(row.wanted for row in rows)
    return Parcel(
        batch=batch.name,
        batch_id=batch.id,
        rubric_id=project.rubric_id,
        judge=judge,
        dataset=dataset,
        is_named=is_named,
        mark=mark,
        guidelines=guidelines_of(project, mark),
        questions=questions_of(project.rubric),
        records=records,
        labels_wanted=labels_wanted,
        wanting_fewer=sum(row.wanted < labels_wanted for row in rows),
        sensitive=sum(bool(row.sensitive) for row in rows),
        scan=scan,
    )


def _drawn_rows(db: Session, batch: Batch) -> Sequence[Any]:
    drawn = columns(
        id=Response.public_id,
        prompt=Revision.prompt,
        text=Response.text,
        item=Item.public_id,
        wanted=Draw.labels_wanted,
        sensitive=in_tiers(Response.id, SENSITIVE_TIERS),
    )
    drawn = drawn.select_from(Draw).join(Response).join(Cell).join(Revision)
    drawn = drawn.join(Item, col(Item.id) == Revision.item_id).where(Draw.batch_id == batch.id)
    if db.exec(drawn.where(IS_WITHHELD).limit(1)).first():
        raise InvalidInput(
            f"{batch.name} came in a release, which withheld the text of some of its "
            "responses. Draw a new batch."
        )
    # Any order but the random one would follow the models or the strata.
    return db.connection().execute(drawn.order_by(Draw.shuffle, Response.public_id)).all()


def _scan(screen: Screener, project: ProjectView, dataset: str, rows: Sequence[Any]) -> ScanReport:
    screen.read([dataset], lambda _: TextPlace("dataset", "", "name"))
    screen.read_data(asdict(project.rubric), "rubric")
    screen.read([row.prompt for row in rows], lambda at: TextPlace("item", rows[at].item, PROMPT))
    screen.read(
        [row.text for row in rows],
        lambda at: TextPlace(RESPONSE, rows[at].id, "text"),
        model_output=True,
    )
    return screen.report()


def _suggestions(
    db: Session, project: ProjectView, batch: Batch, name: str
) -> tuple[str, dict[str, str]]:
    """The judge's name as it is spelt, and its labels by response."""
    judges = {each.id: each.name for each in raters_of(db, project.id) if each.say is Say.NONE}
    judge_id = pick({judge: id_ for id_, judge in judges.items()}, name, "judge")
    given = select(Response.public_id, Label.value).select_from(Draw).join(Response).join(Label)
    given = given.where(Draw.batch_id == batch.id, unindexed(Label.rater_id) == judge_id, STANDING)
    labels = dict(db.exec(given.where(Label.rubric_id == project.rubric_id)).all())
    if not labels:
        raise InvalidInput(
            f"`{excerpt(name)}` has labelled no response of this batch, so it has nothing to "
            "suggest. Run it on them first, or send the batch blind."
        )
    return judges[judge_id], labels


def _usual_name(db: Session, project: ProjectView, batch: Batch, judge: str | None) -> str:
    """Not the batch's own name, which may tell of a model or a tier."""
    number = [each.id for each in batches_of(db, project.id)].index(batch.id) + 1
    version = db.get_one(RubricVersion, project.rubric_id).version
    ending = f" - batch {number}"
    if version > 1:
        ending += f" - rubric {version}"
    if judge:
        ending += " - with suggestions"
    return project.name[: MAX_NAME_LENGTH - len(ending)] + ending
