from sqlmodel import select, update

from core.accounts.actor import OPERATOR
from core.batches.frame import LABEL_DECIDES, drawable
from core.batches.plan import BatchPlan
from core.projects import create_project
from core.runs.with_text import count_with_text, ids_that_had_text
from db.enums import Outcome
from db.tables import Model, Response, WithheldText
from tests.support.team import add_responses, numbered_responses


def test_the_indexes_give_what_the_rows_would(workspace, project):
    for model in ("otter", "owl"):
        add_responses(workspace, project, numbered_responses(4, model))
    add_responses(workspace, create_project(workspace, OPERATOR, "Other"), numbered_responses(2))
    with workspace.transaction() as db:
        own = select(Response.id).where(Response.project_id == project.id).order_by(Response.id)
        blank, withheld, blocked, plain, *owls = db.exec(own)
        db.exec(update(Response).where(Response.id.in_([blank, withheld])).values(text=""))
        db.add(WithheldText(response_id=withheld))
        refusal = {"outcome": Outcome.PROVIDER_REFUSAL}
        db.exec(update(Response).where(Response.id == blocked).values(**refusal))
        owl = db.exec(select(Model.id).where(Model.name == "owl")).one()

        assert count_with_text(db, project.id) == 6
        assert sorted(ids_that_had_text(db, project.id, LABEL_DECIDES)) == [withheld, plain, *owls]
        assert sorted(ids_that_had_text(db, project.id, LABEL_DECIDES, owl)) == owls
        assert list(drawable(db, project.id, BatchPlan()).index) == [plain, *owls]
