import pytest

from core.accounts.actor import OPERATOR
from core.project_settings import set_review_rules
from db.enums import Role


@pytest.fixture
def author(person):
    return person("author", Role.AUTHOR, Role.REVIEWER)


@pytest.fixture
def reviewer(person):
    return person("reviewer", Role.AUTHOR, Role.REVIEWER)


@pytest.fixture
def second(person):
    return person("second", Role.REVIEWER)


@pytest.fixture
def rules(workspace, project):
    def set_rules(approvals_needed=1, self_review=False):
        set_review_rules(
            workspace,
            OPERATOR,
            project.id,
            approvals_needed=approvals_needed,
            self_review=self_review,
        )

    return set_rules
