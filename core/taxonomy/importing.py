"""Importing a taxonomy: it adds categories and sets their details, and never removes anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.accounts.actor import Actor, require_member
from core.errors import Conflict, InvalidInput
from core.imports.columns import not_read
from core.imports.problems import Problems
from core.names import folded
from core.phrases import excerpt, list_rows, some_of
from core.projects import get_project
from core.readers.table import Table
from core.spelling import loose
from core.taxonomy.categories import SEPARATOR, Categories, path_under
from core.taxonomy.file_columns import taxonomy_columns
from core.taxonomy.file_rows import Listed, listed_in
from core.workspace import Workspace
from db.enums import Role

MOST_CATEGORIES = 2_000


@dataclass(frozen=True)
class PlannedCategory:
    """A category as the import leaves it."""

    path: str
    target: int | None
    description: str
    # Its target and description until now, unless it is new.
    before: tuple[int | None, str] | None

    @property
    def change(self) -> str:
        if self.before is None:
            return "added"
        return "unchanged" if self.before == (self.target, self.description) else "updated"


@dataclass(frozen=True)
class TaxonomyImport:
    categories: tuple[PlannedCategory, ...]
    columns: dict[str, str]
    notes: tuple[str, ...]

    @property
    def counts(self) -> dict[str, int]:
        changes = [category.change for category in self.categories]
        return {change: changes.count(change) for change in ("added", "updated", "unchanged")}

    @property
    def summary(self) -> str:
        return ", ".join(f"{count:,} {change}" for change, count in self.counts.items())


def import_taxonomy(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    table: Table,
    columns: Mapping[str, str] | None = None,
    *,
    preview: bool = False,
    seen: TaxonomyImport | None = None,
) -> TaxonomyImport:
    """All of the file or nothing. Given the preview that was `seen`, it does that or nothing."""
    with workspace.read() if preview else workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=not preview)
        categories = Categories(db, project_id)
        plan = _plan(table, taxonomy_columns(table, columns or {}), categories)
        if seen and seen.categories != plan.categories:
            raise Conflict(
                "Someone else changed these categories after your preview. Nothing was imported: "
                "look at the preview again."
            )
        if preview:
            return plan
        for planned in plan.categories:
            above, _, name = planned.path.partition(SEPARATOR)
            category = None if planned.before is None else categories.at(planned.path)
            category = category or categories.add(
                name or above, categories.at(above) if name else None
            )
            category.target, category.description = planned.target, planned.description
        return plan


def _plan(table: Table, columns: dict[str, str], categories: Categories) -> TaxonomyImport:
    problems = Problems(table.name)
    rows, notes = listed_in(table, columns, problems)
    notes += not_read(column for column in table.columns if column not in columns.values())
    by_path: defaultdict[str, list[Listed]] = defaultdict(list)
    spelled: dict[str, str] = {}
    for listed in _without_repeats(rows, problems):
        if path := _present_path(listed, categories, spelled, problems):
            by_path[spelled.setdefault(folded(path), path)].append(listed)
    problems.raise_if_any()
    if len(by_path) > MOST_CATEGORIES:
        raise InvalidInput(
            f"{table.name} lists {len(by_path):,} categories, and an import takes "
            f"{MOST_CATEGORIES:,}. Check that `{columns['category']}` is the right column."
        )
    planned, renamed, merged = [], [], []
    for path, (first, *others) in by_path.items():
        stored = categories.at(path)
        before = (stored.target, stored.description) if stored else None
        target, description = before or (None, "")
        if others and stored:
            merged.append(path)
        else:
            for listed in (first, *others):
                target = target if listed.target is None else listed.target
                description = listed.description or description
            if stored and folded(first.path) != folded(path):
                renamed.append(f"{first.path} is now {path}")
        planned.append(PlannedCategory(path, target, description, before))
    if renamed:
        notes.append(
            f"The file uses former names, and they are not brought back: {some_of(renamed)}."
        )
    if merged:
        notes.append(
            f"Left as they are, since several rows were merged into each: {some_of(merged)}."
        )
    if alike := _lookalikes(planned, categories):
        notes.append(f"Spelled almost alike, and kept apart: {some_of(alike)}. Merge any twins.")
    return TaxonomyImport(tuple(planned), columns, tuple(notes))


def _lookalikes(planned: Sequence[PlannedCategory], categories: Categories) -> list[str]:
    """New paths that differ from another only in punctuation, as a slip of the hand would."""
    known = {loose(path): path for path in categories.paths}
    new = (category.path for category in planned if category.before is None)
    pairs = ((known.setdefault(loose(path), path), path) for path in new if loose(path))
    return [f"`{first}` and `{second}`" for first, second in pairs if first != second]


def _without_repeats(rows: Sequence[Listed], problems: Problems) -> list[Listed]:
    """One entry for each path, and one for each parent before its children."""
    found: dict[str, Listed] = {}
    for listed in rows:
        found.setdefault(folded(listed.names[0]), Listed(listed.row, listed.names[:1], None, ""))
        earlier = found.setdefault(folded(listed.path), listed)
        targets = {earlier.target, listed.target} - {None}
        descriptions = {earlier.description, listed.description} - {""}
        if len(targets) > 1 or len(descriptions) > 1:
            problems.add(
                listed.row,
                f"`{excerpt(listed.path)}` has another "
                f"{'target' if len(targets) > 1 else 'description'} in {list_rows([earlier.row])}.",
                "Keep one row for each category.",
            )
        else:
            found[folded(listed.path)] = replace(
                earlier, target=next(iter(targets), None), description=next(iter(descriptions), "")
            )
    return list(found.values())


def _present_path(
    listed: Listed, categories: Categories, spelled: Mapping[str, str], problems: Problems
) -> str | None:
    """Where the row's category is today, or would be added."""
    if stored := categories.at(listed.path):
        return stored.path
    if len(listed.names) == 1:
        return listed.path
    above, name = listed.names
    parent = categories.at(above)
    if parent is None:
        return spelled[folded(above)] + SEPARATOR + name
    if parent.parent_id:
        problems.add(
            listed.row,
            f"`{excerpt(above)}` is now {excerpt(parent.path)}, which cannot have subcategories.",
            "Give those rows a category of the top level.",
        )
        return None
    stored = categories.at(path_under(parent, name))
    return stored.path if stored else path_under(parent, name)
