"""The copies of a text that Demur knows of and cannot reach."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import Session, col, select

from core.backups.records import unrecorded_backups
from core.erasure.aftermath import Aftermath
from core.erasure.bearing import Bearing, rows_among
from core.erasure.search import Search
from core.workspace import Workspace
from db.enums import Action, Destination, RunSource
from db.tables import (
    AuditEntry,
    Brief,
    Cell,
    Draft,
    Draw,
    Item,
    Judgment,
    Label,
    Model,
    Rater,
    Release,
    Reply,
    Response,
    Revision,
    Run,
    Score,
    Shipment,
)


class CopyKind(StrEnum):
    BACKUP = "backup"
    FOLDER = "folder"
    HUB = "hub"
    ARGILLA = "argilla"
    PROVIDER = "provider"
    IMPORTED_FILE = "imported_file"
    DOWNLOADS = "downloads"
    DATABASE_SERVER = "database_server"
    DISK = "disk"


# What each kind is called, and what to do about it.
_TOLD = {
    CopyKind.BACKUP: ("Backups", "Delete those made since the text came in, and make a new one."),
    CopyKind.FOLDER: ("Releases' folders", "Delete them, and any copies of them."),
    CopyKind.HUB: ("The Hub", "Delete the repository, since its history keeps every version."),
    CopyKind.ARGILLA: ("Argilla", "Delete the dataset there."),
    CopyKind.PROVIDER: ("Providers", "They were sent it, or wrote it. Ask what they keep."),
    CopyKind.IMPORTED_FILE: ("Imported files", "Correct them, or an import brings the text back."),
    CopyKind.DOWNLOADS: ("People's computers", "Ask them to delete these, and to reload Demur."),
    CopyKind.DATABASE_SERVER: ("PostgreSQL", "Ask whoever runs the server."),
    CopyKind.DISK: ("This machine", "Ask whoever runs it."),
}


@dataclass(frozen=True)
class Copy:
    project_id: int | None
    kind: CopyKind
    where: str

    @property
    def title(self) -> str:
        return _TOLD[self.kind][0]

    @property
    def advice(self) -> str:
        return _TOLD[self.kind][1]


def copies_of(
    workspace: Workspace,
    db: Session,
    found: Search,
    bearing: Bearing,
    aftermath: Aftermath,
    releases: list[Release],
) -> list[Copy]:
    copies = [
        *_of_releases(db, releases),
        *_in_argilla(db, found, bearing),
        *_at_providers(db, found),
        *(
            Copy(id_, CopyKind.PROVIDER, f"Of the embedder {model}")
            for id_, model in sorted(aftermath.embedders)
        ),
        *_imported_files(db, found),
        *(Copy(None, CopyKind.BACKUP, path) for path in _backups(workspace, db)),
        Copy(None, CopyKind.DOWNLOADS, "Downloaded releases, sheets and reports, and open pages"),
        Copy(None, CopyKind.DISK, "The disk's free space and snapshots, and the server's log"),
    ]
    if workspace.engine.dialect.name != "sqlite":
        where = "Its write-ahead log, archives, replicas, dumps and log"
        copies.append(Copy(None, CopyKind.DATABASE_SERVER, where))
    return list(dict.fromkeys(copies))


def _backups(workspace: Workspace, db: Session) -> list[str]:
    of_a_backup = col(AuditEntry.action).in_([Action.BACKED_UP, Action.RESTORED])
    logged = db.exec(select(AuditEntry.subject).where(of_a_backup))
    unlogged = (note.file for note in unrecorded_backups(workspace).values())
    return sorted({*logged, *unlogged, *map(str, (workspace.home / "backups").glob("*"))})


def _of_releases(db: Session, releases: list[Release]) -> Iterator[Copy]:
    for release in releases:
        own = select(Shipment).where(Shipment.release_id == release.id).order_by(col(Shipment.id))
        for each in db.exec(own):
            where = f"{each.address} (version {release.version})"
            yield Copy(release.project_id, CopyKind(each.destination.value), where)


def _in_argilla(db: Session, found: Search, bearing: Bearing) -> Iterator[Copy]:
    sent = db.exec(select(Shipment).where(Shipment.destination == Destination.ARGILLA)).all()
    if not sent:
        return
    labelled = rows_among(db, select(Label.response_id), Label.id, found.ids("labels"))
    responses = {*found.ids("responses", "text"), *bearing.answers, *labelled}
    batches = set(rows_among(db, select(Draw.batch_id).distinct(), Draw.response_id, responses))
    # Every dataset has the project's guidelines and its rubric.
    guided = {
        hit.project_id
        for table in ("projects", "rubric_versions")
        for hit in found.hits.get(table, {}).values()
    }
    for each in sent:
        if each.batch_id in batches or each.project_id in guided:
            where = f"{each.address} (dataset {each.details['dataset']})"
            yield Copy(each.project_id, CopyKind.ARGILLA, where)


def _at_providers(db: Session, found: Search) -> Iterator[Copy]:
    models = select(Model.project_id, Model.name).distinct()
    called = models.join(Cell).join(Response).join(Run, col(Run.id) == Cell.run_id)
    judges = select(Rater.project_id, Rater.name).join(Judgment).distinct()
    asked = [
        *rows_among(
            db, called.where(Run.source == RunSource.CALLED), Response.id, found.ids("responses")
        ),
        *rows_among(db, models.join(Brief).join(Reply), Reply.id, found.ids("replies")),
        *rows_among(db, models.join(Score), Score.id, found.ids("scores")),
    ]
    for project_id, name in sorted(asked):
        yield Copy(project_id, CopyKind.PROVIDER, f"Of the model {name}")
    for project_id, name in sorted(rows_among(db, judges, Judgment.id, found.ids("judgments"))):
        yield Copy(project_id, CopyKind.PROVIDER, f"Of the judge {name}")


def _imported_files(db: Session, found: Search) -> Iterator[Copy]:
    items = select(Item.project_id, Item.origin).join(Revision).distinct()
    # A run that was imported is named after its file.
    runs = select(Run.project_id, Run.name).join(Cell).join(Response).distinct()
    runs = runs.where(Run.source == RunSource.IMPORTED)
    labelled = rows_among(db, select(Label.response_id), Label.id, found.ids("labels"))
    files = [
        *rows_among(db, items, Revision.id, found.ids("revisions")),
        *rows_among(db, select(Draft.project_id, Draft.origin), Draft.id, found.ids("drafts")),
        *rows_among(db, runs, Response.id, {*found.ids("responses"), *labelled}),
    ]
    return (Copy(id_, CopyKind.IMPORTED_FILE, name) for id_, name in files if name)
