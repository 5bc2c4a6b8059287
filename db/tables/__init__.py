"""Every table. A change to one needs a migration in `db/migrations/versions`."""

from db.tables.items import CURRENT_REVISION, Item, Review, Revision, Triplet
from db.tables.labels import STANDING, Label, Rater
from db.tables.people import Invitation, Person, PersonRole, SignIn
from db.tables.projects import Category, Project, RubricVersion
from db.tables.releases import Release, ReleasedLabel, ReleasedResponse, ReleasedRevision
from db.tables.runs import Cell, Condition, Model, Response, Run

__all__ = [
    "CURRENT_REVISION",
    "STANDING",
    "Category",
    "Cell",
    "Condition",
    "Invitation",
    "Item",
    "Label",
    "Model",
    "Person",
    "PersonRole",
    "Project",
    "Rater",
    "Release",
    "ReleasedLabel",
    "ReleasedResponse",
    "ReleasedRevision",
    "Response",
    "Review",
    "Revision",
    "RubricVersion",
    "Run",
    "SignIn",
    "Triplet",
]
