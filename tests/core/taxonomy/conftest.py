import pytest

from core.accounts.actor import OPERATOR
from core.taxonomy.importing import import_taxonomy
from core.taxonomy.listing import list_categories
from tests.support.team import table


class Taxonomy:
    def __init__(self, workspace, project):
        self.scope = (workspace, OPERATOR, project.id)

    def __getitem__(self, path):
        return {view.path: view for view in list_categories(*self.scope)}[path]

    @property
    def targets(self):
        return {view.path: view.target for view in list_categories(*self.scope)}

    def load(self, text, **options):
        return import_taxonomy(*self.scope, table(text), **options)


@pytest.fixture
def taxonomy(workspace, project):
    return Taxonomy(workspace, project)


@pytest.fixture
def stocked(taxonomy):
    taxonomy.load(
        "category,target,description\n"
        "Kit > Locks,9,Padlocks.\nKit > Care,6,Cleaning.\n"
        "Vehicles > Care,3,Servicing.\nVehicles > Fuel,12,\nRadio,4,\n"
    )
    return taxonomy
