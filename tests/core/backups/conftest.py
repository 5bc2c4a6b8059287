import shutil
from contextlib import closing

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.backups.making import make_backup
from core.projects import create_project
from core.workspace import open_workspace
from db.enums import Role
from tests.support.team import PASSWORD, add_responses, numbered_responses


@pytest.fixture(scope="package")
def backup(migrated, tmp_path_factory, cheap_passwords):
    """Of another workspace, with the project Earlier, a lead and five responses."""
    home = tmp_path_factory.mktemp("earlier")
    shutil.copy(migrated(), home)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with closing(open_workspace(home)) as workspace:
            project = create_project(workspace, OPERATOR, "Earlier")
            add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
            add_responses(workspace, project, numbered_responses(5))
            return make_backup(workspace).file
