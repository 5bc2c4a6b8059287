"""A served project with people in it, for the tests that need no server of their own."""

from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.items.listing import list_items
from core.projects import ProjectView, create_project
from core.workspace import Workspace, open_workspace
from db.enums import Role
from tests.support.processes import AppServer
from tests.support.team import PASSWORD, shared_project

_ROLES = {"author": Role.AUTHOR, "editor": Role.AUTHOR, "lead": Role.LEAD}
_ROLES |= {"reviewer": Role.REVIEWER, "second reviewer": Role.REVIEWER, "annotator": Role.ANNOTATOR}
_numbers = count(1)


@dataclass
class Studio:
    app: AppServer
    workspace: Workspace
    people: dict
    project: ProjectView | None = None

    def new_project(self):
        """So that tests can share the server, which is slow to start."""
        self.project = shared_project(self.workspace, f"Project {next(_numbers)}")
        return self

    def url(self, path):
        return f"{self.app.url}/{path}{'&' if '?' in path else '?'}project={self.project.id}"

    @property
    def flag(self):
        """Names the project to a command."""
        return f"--project={self.project.name}"

    def scope(self, name):
        return self.workspace, self.people[name], self.project

    def items(self):
        """Without the one that gave the project its category."""
        return list(list_items(self.workspace, OPERATOR, self.project.id))[1:]


@contextmanager
def served_studio(home):
    with closing(open_workspace(home, create=True)) as workspace:
        create_project(workspace, OPERATOR, "Another project")
        people = {
            name: add_person(workspace, OPERATOR, name, [role], PASSWORD)
            for name, role in _ROLES.items()
        }
        with AppServer(home) as app:
            yield Studio(app, workspace, people)
