"""A release that pinned each of its rows in a table is written with those same rows."""

import json
from contextlib import closing
from dataclasses import asdict

from alembic import command

from core.accounts.actor import OPERATOR
from core.projects import list_projects
from core.rubrics.rubric import built_in_rubric
from core.workspace import _database_url, open_workspace
from db.engine import connect
from db.migrate import alembic_config, lock_for_migration
from exports.hub.pushing import push_warnings
from exports.hub.target import Access, Target
from exports.release.manifest import check_folder
from tests.db.test_single_model_runs import THEN, old_rows, quoted
from tests.support.releasing import releaser

FACTS = {
    "project": "Old",
    "simulated": False,
    "includes_sensitive": False,
    "date": "2026-01-01",
    "rubric": asdict(built_in_rubric("three-way")),
    "items": [{"grade": "imported", "origin": None, "tier": None, "count": 1}],
    "responses": [{"model": "openai/old", "count": 1, "withheld": 1}],
    "raters": [{"id": 1, "name": "markers", "kind": "rule", "say": "none", "labels": 1}],
    "batches": [],
    "agreement": [],
}
PINNED = {
    "releases (created_at, project_id, version, includes_sensitive, facts)": [
        f"{THEN}, 1, '1.0.0', false, {quoted(FACTS)}"
    ],
    "released_revisions (release_id, revision_id, category)": ["1, 1, 'Locks'"],
    "released_responses (release_id, response_id, withheld, reworded)": ["1, 1, true, false"],
    "released_labels (release_id, label_id)": ["1, 1"],
}


def test_it_opens_whole_and_a_later_one_follows_it(database, home, tmp_path):
    home.mkdir()
    engine, config = connect(_database_url(home)), alembic_config()
    with engine.connect() as connection:
        lock_for_migration(connection)
        config.attributes["connection"] = connection
        for revision, tables in (("0001", old_rows("")), ("0006", PINNED)):
            command.upgrade(config, revision)
            for table, rows in tables.items():
                connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({'), ('.join(rows)})")
        connection.commit()
    engine.dispose()

    with closing(open_workspace(home)) as workspace:
        release = releaser(workspace, list_projects(workspace, OPERATOR)[0], tmp_path)
        old, later = release(), release("1.0.1")
        public = Target("lab/old", Access.PUBLIC)
        warnings = push_warnings(workspace, OPERATOR, 1, "1.0.0", public)
    assert [each[:14] for each in warnings] == ["Some items hav", "No licence was"]
    checked = check_folder(old.folder)
    assert (checked.version, checked.faults) == ("1.0.0", [])
    assert old.config("items")[["id", "prompt", "category"]].to_numpy().tolist() == [
        ["a", "Why?", "Locks"]
    ]
    response, label = (old.config(name).iloc[0] for name in ("responses", "labels"))
    assert (response.model, response.run, response.withheld) == ("openai/old", "half", True)
    assert "Because." not in old.text
    assert (label.rater, label.label) == ("markers", "refusal")
    assert json.loads(later.files["release.json"])["changes"]["since"] == "1.0.0"
