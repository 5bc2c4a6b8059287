"""Every table. A change to one needs a migration in `db/migrations/versions`."""

from db.tables.batches import Batch, BatchFrame, Draw, Participant
from db.tables.desk import REMARK_STANDS, Attempt, KnownAnswer, Lease, OptOut, Remark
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
    "REMARK_STANDS",
    "STANDING",
    "Attempt",
    "Batch",
    "BatchFrame",
    "Budget",
    "Category",
    "Cell",
    "Condition",
    "Draft",
    "Draw",
    "Invitation",
    "Item",
    "Job",
    "Judgment",
    "KnownAnswer",
    "Label",
    "LearnedWeights",
    "Lease",
    "Model",
    "OptOut",
    "Participant",
    "Person",
    "PersonRole",
    "Project",
    "Rater",
    "Release",
    "ReleasedLabel",
    "ReleasedResponse",
    "ReleasedRevision",
    "Remark",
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
