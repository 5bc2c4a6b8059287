import pytest

from tests.support.generating import Forge


@pytest.fixture
def forge(lab):
    return Forge(lab.workspace, lab.project, lab.server)
