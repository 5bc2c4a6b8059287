"""Every table. A change to one needs a migration in `db/migrations/versions`."""

from db.tables.items import CURRENT_REVISION, Draft, Item, Retirement, Revision, Triplet
from db.tables.jobs import Budget, Job
from db.tables.judges import Judgment, LearnedWeights
from db.tables.labels import STANDING, Label, Rater
from db.tables.people import Invitation, Person, PersonRole, SignIn
from db.tables.projects import Category, Project, RubricVersion
from db.tables.releases import Release, ReleasedLabel, ReleasedResponse, ReleasedRevision
from db.tables.reviews import Review, TierCall
from db.tables.runs import Cell, Condition, Model, Response, Run

__all__ = [
    "CURRENT_REVISION",
    "STANDING",
    "Budget",
    "Category",
    "Cell",
    "Condition",
    "Draft",
    "Invitation",
    "Item",
    "Job",
    "Judgment",
    "Label",
    "LearnedWeights",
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
    "Retirement",
    "Review",
    "Revision",
    "RubricVersion",
    "Run",
    "SignIn",
    "TierCall",
    "Triplet",
]
