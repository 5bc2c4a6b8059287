"""The project itself: its rubric, its guidance and its taxonomy."""

from sqlmodel import Session

from core.accounts.actor import Actor
from core.imports.release.destination import TargetProject
from core.imports.release.rubrics import definition_of
from core.imports.release.stated import Stated
from core.projects import ProjectView, get_project, insert_project
from core.rubrics.rubric import BUILT_IN
from core.taxonomy.categories import SEPARATOR, Categories
from db.tables import Category, Project, RubricVersion


def store_project(db: Session, actor: Actor, stated: Stated, into: TargetProject) -> ProjectView:
    """In a project with work, a setting changes only if it is still as the last release had it."""
    view = into.project or insert_project(db, actor, into.name, BUILT_IN[0])
    project = db.get_one(Project, view.id)
    last = into.earlier[0].facts if into.earlier else {}
    if into.is_empty:
        project.simulated = stated.simulated
        db.get_one(RubricVersion, view.rubric_id).definition = definition_of(stated.rubric)
    if into.is_empty or view.guidelines == last.get("guidelines"):
        project.guidelines = stated.guidelines
    if into.is_empty or view.tier_meanings == last.get("tier_meanings"):
        project.tier_meanings = {tier.value: text for tier, text in stated.tier_meanings.items()}
    categories = Categories(db, view.id)
    before = {each["path"]: each for each in last.get("taxonomy", ())}
    for each in stated.taxonomy:
        is_new = into.is_empty or categories.at(each.path) is None
        category = db.get_one(Category, category_id(categories, each.path))
        for field in ("description", "target"):
            was = before.get(each.path)
            if is_new or (was and getattr(category, field) == was[field]):
                setattr(category, field, getattr(each, field))
    db.flush()
    return get_project(db, view.id)


def category_id(categories: Categories, path: str) -> int | None:
    """Adds it if it is new. Unlike `id_of`, it never takes a path for a subcategory's name."""
    if SEPARATOR not in path and categories.at(path) is None:
        return categories.add(path, None).id
    return categories.id_of(path)
