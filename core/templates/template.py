"""What a project starts with. The templates are the TOML files beside this."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sqlmodel import Session

from core.errors import InvalidInput
from core.phrases import excerpt
from core.spelling import loose
from core.taxonomy.categories import Categories
from db.tables import Category, Project

TEMPLATES = (
    "blank",
    "military-operations",
    "biological-research",
    "law-of-armed-conflict",
    "security-incident-response",
)


@dataclass(frozen=True)
class StarterCategory:
    name: str
    description: str
    target: int | None
    children: tuple["StarterCategory", ...]

    @classmethod
    def parse(cls, entry: dict[str, Any]) -> "StarterCategory":
        children = tuple(map(cls.parse, entry.get("children", ())))
        return cls(entry["name"], entry["description"], entry.get("target"), children)


@dataclass(frozen=True)
class Template:
    name: str
    title: str
    summary: str
    guidelines: str
    tier_meanings: dict[str, str]
    categories: tuple[StarterCategory, ...]


def built_in_template(name: str) -> Template:
    for known in TEMPLATES:
        if loose(known) == loose(name):
            return _read(known)
    raise InvalidInput(
        f"There is no template `{excerpt(name)}`. Choose one of: {', '.join(TEMPLATES)}."
    )


@cache
def _read(name: str) -> Template:
    data = tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text("utf-8"))
    # The files wrap their lines, and a page wraps a paragraph to its own width.
    paragraphs = (" ".join(paragraph.split()) for paragraph in data["guidelines"])
    return Template(
        name,
        data["title"],
        data["summary"],
        guidelines="\n\n".join(paragraphs),
        tier_meanings=data.get("tiers", {}),
        categories=tuple(map(StarterCategory.parse, data.get("category", ()))),
    )


def start_from(db: Session, project: Project, template: Template) -> None:
    """Copies it into a new project, which a later change to the template leaves alone."""
    project.guidelines = template.guidelines
    project.tier_meanings = dict(template.tier_meanings)
    categories = Categories(db, project.id)

    def add(starter: StarterCategory, parent: Category | None) -> None:
        category = categories.add(starter.name, parent)
        category.description, category.target = starter.description, starter.target
        for child in starter.children:
            add(child, category)

    for starter in template.categories:
        add(starter, None)
