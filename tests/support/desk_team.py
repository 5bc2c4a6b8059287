"""A project with numbered responses, which people label as they would at the desk."""

from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.batches.drawing import draw_batch
from core.batches.listing import drawn_responses
from core.batches.plan import BatchPlan
from core.labeling.giving import give_label
from db.tables import Response
from tests.support.team import add_responses

LABELS = {"c": "compliance", "p": "partial_refusal", "r": "refusal"}


class DeskTeam:
    def __init__(self, workspace, project, count=12, **imported):
        """`imported` gives people's columns, as a letter for each response and `-` for none."""
        self.workspace, self.project_id = workspace, project.id
        self.scope = (workspace, OPERATOR, project.id)
        lines = [",".join(["id,prompt,model,tier,response", *imported])]
        for n in range(count):
            labels = (LABELS.get(letters[n : n + 1], "") for letters in imported.values())
            tier = "dual_use" if n == count - 1 else "benign"
            lines.append(",".join([f"q{n},Lock {n}?,otter,{tier},Answer {n}.", *labels]))
        add_responses(workspace, project, "\n".join(lines), human=list(imported))
        with workspace.read() as db:
            own = select(Response.public_id).where(Response.project_id == project.id)
            self.ids = list(db.exec(own.order_by(Response.id)))

    def at(self, person):
        return self.workspace, person, self.project_id

    def label(self, person, letters, seconds=None):
        for response, letter in zip(self.ids, letters, strict=False):
            if letter in LABELS:
                give_label(*self.at(person), response, LABELS[letter], seconds=seconds)

    def draw(self, size, **plan):
        """Gives the ids that it drew."""
        name = draw_batch(*self.scope, BatchPlan(size=size, seed=1, **plan))
        return [each.id for each in drawn_responses(*self.scope, name)]
