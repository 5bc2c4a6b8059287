import shutil
from contextlib import closing

import pytest

from core.workspace import open_workspace
from tests.support.release_imports import Forgery, make_versions


@pytest.fixture(scope="session")
def versions(tmp_path_factory, migrated):
    folder = tmp_path_factory.mktemp("origin")
    (folder / "home").mkdir()
    shutil.copy(migrated(), folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with closing(open_workspace(folder / "home")) as workspace:
            return make_versions(workspace, folder)


@pytest.fixture
def forgery(versions, tmp_path):
    return Forgery(versions.first, tmp_path / "forged")
