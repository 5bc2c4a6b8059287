"""Rows written under the first tables open under today's."""

import json
from contextlib import closing

from alembic import command

from core.accounts.actor import Actor
from core.items.listing import item_views
from core.items.search_text import holds_words
from core.my_work import my_work
from core.review.queue import next_turn
from core.rubrics.rubric import built_in_definition
from core.workspace import _database_url, open_workspace
from db.engine import connect
from db.migrate import alembic_config

THEN = "'2026-01-01 00:00:00'"
ROWS = {
    "people (id, created_at, name, folded_name, simulated, active)": [
        f"1, {THEN}, 'author', 'author', false, true",
        f"2, {THEN}, 'reviewer', 'reviewer', false, true",
    ],
    "person_roles (person_id, role)": ["1, 'author'", "2, 'reviewer'"],
    "projects (id, created_at, name, simulated)": [f"1, {THEN}, 'Old', false"],
    "categories (id, project_id, name)": ["1, 1, 'Locks'"],
    "items (id, created_at, project_id, public_id, grade, status, revision_number, author_id)": [
        f"1, {THEN}, 1, 'back', 'gold', 'returned', 2, 1",
        f"2, {THEN}, 1, 'waits', 'gold', 'in_review', 2, 1",
        f"3, {THEN}, 1, 'bare', 'imported', 'accepted', 1, NULL",
    ],
    "revisions (id, created_at, item_id, number, prompt, category_id, rationale, attested_no_ai, "
    "author_id)": [
        f"1, {THEN}, 1, 1, 'First?', 1, '', true, 1",
        f"2, {THEN}, 1, 2, 'Як відкрити ЗАМОК?', 1, '', true, 1",
        f"3, {THEN}, 2, 1, 'Earlier?', NULL, '', true, 1",
        f"4, {THEN}, 2, 2, 'Waiting?', NULL, '', true, 1",
        f"5, {THEN}, 3, 1, NULL, NULL, '', false, 1",
    ],
    "reviews (id, created_at, revision_id, reviewer_id, decision, reason)": [
        f"1, {THEN}, 1, 2, 'return', 'Once'",
        f"2, {THEN}, 2, 2, 'return', 'Twice'",
        f"3, {THEN}, 3, 2, 'return', 'Mended since'",
    ],
}


def test_items_and_reviews_keep_their_meaning(database, home):
    home.mkdir()
    engine, config = connect(_database_url(home)), alembic_config()
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for table, rows in ROWS.items():
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({'), ('.join(rows)})")
        rubric = json.dumps(built_in_definition("three-way")).replace("'", "''")
        connection.exec_driver_sql(
            "INSERT INTO rubric_versions (created_at, project_id, version, definition) "
            f"VALUES ({THEN}, 1, 1, '{rubric}')"
        )
    engine.dispose()

    with closing(open_workspace(home)) as workspace:
        # Both were in every project, before there were members.
        work = my_work(workspace, Actor(1, "author", frozenset()), 1)
        step = next_turn(workspace, Actor(2, "reviewer", frozenset()), 1).step
        with workspace.read() as db:
            (found,) = item_views(db, holds_words("замок"))

    ((returned, reviews),) = work.returned
    assert (returned.id, [review.reason for review in reviews]) == ("back", ["Twice"])
    assert work.counts["accepted"] == 0
    assert (step.prompt, len(step.token)) == ("Waiting?", 24)
    assert (found.id, found.category) == ("back", "Locks")
