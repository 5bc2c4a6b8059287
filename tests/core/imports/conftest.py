import csv
from io import StringIO

import pytest

from core.accounts.actor import OPERATOR
from core.items.listing import list_items
from exports.sheets.downloads import export_items


class Sheet:
    """A CSV export, open for editing."""

    def __init__(self, data):
        self.rows = list(csv.DictReader(StringIO(data.decode("utf-8-sig"))))

    def __getitem__(self, item):
        return next(row for row in self.rows if row["id"] == item)

    def text(self, *without):
        names = [name for name in self.rows[0] if name not in without]
        text = StringIO()
        writer = csv.DictWriter(text, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue()


@pytest.fixture
def export(workspace, project):
    return lambda: Sheet(export_items(workspace, OPERATOR, project.id, "csv"))


@pytest.fixture
def items(workspace, project):
    return lambda: list(list_items(workspace, OPERATOR, project.id))
