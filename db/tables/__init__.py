"""Every table. A change to one needs a migration in `db/migrations/versions`."""

from db.tables.audit import AuditEntry
from db.tables.batches import Batch, BatchFrame, Draw, Participant
from db.tables.desk import REMARK_STANDS, Attempt, KnownAnswer, Lease, OptOut, Remark
from db.tables.erasures import Erasure, Withdrawal
from db.tables.filtering import (
    Check,
    Embedding,
    ItemSet,
    Lineage,
    Promotion,
    Sample,
    Score,
    Triage,
)
from db.tables.generation import Brief, Candidate, Generation, Pool, PromptTemplate, Reply
from db.tables.items import CURRENT_REVISION, Draft, Item, Recall, Retirement, Revision, Triplet
from db.tables.jobs import Budget, Job
from db.tables.judges import Judgment, LearnedWeights
from db.tables.labels import STANDING, Label, Rater
from db.tables.people import (
    FailedSignIn,
    Identity,
    Invitation,
    Membership,
    PasswordReset,
    Person,
    PersonRole,
    SignIn,
)
from db.tables.projects import Category, Project, RubricVersion
from db.tables.releases import (
    Credit,
    Pin,
    Provenance,
    Release,
    ReleasedFile,
    ReleasedRevision,
    Shipment,
    Waiver,
    WithheldText,
)
from db.tables.reviews import Review, TierCall
from db.tables.runs import Cell, Condition, Model, Response, Run

__all__ = [
    "CURRENT_REVISION",
    "REMARK_STANDS",
    "STANDING",
    "Attempt",
    "AuditEntry",
    "Batch",
    "BatchFrame",
    "Brief",
    "Budget",
    "Candidate",
    "Category",
    "Cell",
    "Check",
    "Condition",
    "Credit",
    "Draft",
    "Draw",
    "Embedding",
    "Erasure",
    "FailedSignIn",
    "Generation",
    "Identity",
    "Invitation",
    "Item",
    "ItemSet",
    "Job",
    "Judgment",
    "KnownAnswer",
    "Label",
    "LearnedWeights",
    "Lease",
    "Lineage",
    "Membership",
    "Model",
    "OptOut",
    "Participant",
    "PasswordReset",
    "Person",
    "PersonRole",
    "Pin",
    "Pool",
    "Project",
    "Promotion",
    "PromptTemplate",
    "Provenance",
    "Rater",
    "Recall",
    "Release",
    "ReleasedFile",
    "ReleasedRevision",
    "Remark",
    "Reply",
    "Response",
    "Retirement",
    "Review",
    "Revision",
    "RubricVersion",
    "Run",
    "Sample",
    "Score",
    "Shipment",
    "SignIn",
    "TierCall",
    "Triage",
    "Triplet",
    "Waiver",
    "Withdrawal",
    "WithheldText",
]
