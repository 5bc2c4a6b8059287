"""The sheets that a person can take from a project."""

import secrets
from pathlib import Path

from core.accounts.actor import Actor, require_member, require_person
from core.errors import DemurError, InvalidInput
from core.items.listing import item_views, list_items
from core.items.predicates import written_by
from core.projects import get_project
from core.taxonomy.categories import category_paths, standing_categories
from core.workspace import Workspace
from db.enums import Role
from db.tables import Item
from exports.sheets.columns import SINGLES_AND_TRIPLETS
from exports.sheets.template import template_workbook
from exports.sheets.writing import Kind, csv_sheet, item_sheet


def export_items(workspace: Workspace, actor: Actor, project_id: int, kind: Kind) -> bytes:
    """All that this person may see."""
    categories = category_paths(workspace, actor, project_id)
    return item_sheet(list_items(workspace, actor, project_id), categories, kind=kind)


def export_own_items(workspace: Workspace, actor: Actor, project_id: int, kind: Kind) -> bytes:
    """Those that this person wrote or edited."""
    categories = category_paths(workspace, actor, project_id)
    with workspace.read() as db:
        own = written_by(require_person(db, actor, project_id, Role.AUTHOR))
        return item_sheet(item_views(db, Item.project_id == project_id, own), categories, kind=kind)


def export_template(workspace: Workspace, actor: Actor, project_id: int, kind: Kind) -> bytes:
    """As CSV it is only the headings, and a triplet is three rows."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR)
        if kind == "csv":
            return csv_sheet(SINGLES_AND_TRIPLETS, ())
        categories = {c.path: c.description for c in standing_categories(db, project_id)}
        return template_workbook(get_project(db, project_id), categories)


def kind_of(path: Path) -> Kind:
    match path.suffix.lower():
        case ".xlsx":
            return "xlsx"
        case ".csv":
            return "csv"
    raise InvalidInput(f"Cannot tell the format of {path}. End its name in .xlsx or .csv.")


def save_whole(path: Path, data: bytes) -> None:
    """A file that was there stays as it was, unless all of the new one could be written."""
    partial = path.with_name(f".demur-partial-{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DemurError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or name another file."
        ) from error
