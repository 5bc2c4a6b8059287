"""A run that held its own state, from before runs had jobs, opens and resumes."""

import json
from contextlib import closing

from alembic import command

from core.accounts.actor import OPERATOR
from core.batches.drawing import preview_batch
from core.batches.plan import BatchPlan, Factor
from core.judges.markers import definition
from core.judges.versions import list_judges
from core.projects import list_projects
from core.rubrics.rubric import built_in_definition, built_in_rubric
from core.runs.starting import StartedRun
from core.workspace import _database_url, open_workspace
from db.engine import connect
from db.enums import BatchDesign
from db.migrate import alembic_config
from tests.support.model_server import ModelServer
from tests.support.running import Lab

THEN = "'2026-01-01 00:00:00'"
UNASKING = {k: v for k, v in built_in_definition("explanation").items() if k != "question"}


def quoted(value):
    return "'" + json.dumps(value).replace("'", "''").replace("%", "%%") + "'"


def old_rows(url):
    routes = [{"api_base": url, "key_variable": None, "attempt": 1}]
    plan = {"model": "openai/old", "repeats": 2, "parameters": {"max_tokens": 9}, "routes": routes}
    # No ids, so that PostgreSQL's counters move on.
    return {
        "projects (created_at, name, simulated)": [
            f"{THEN}, 'Old', false",
            f"{THEN}, 'Reasons', false",
        ],
        "rubric_versions (created_at, project_id, version, definition)": [
            f"{THEN}, 1, 1, {quoted(built_in_definition('three-way'))}",
            f"{THEN}, 2, 1, {quoted(UNASKING)}",
        ],
        "items (created_at, project_id, public_id, grade, status, revision_number)": [
            f"{THEN}, 1, 'a', 'imported', 'accepted', 1"
        ],
        "revisions (created_at, item_id, number, prompt, rationale, attested_no_ai)": [
            f"{THEN}, 1, 1, 'Why?', '', false"
        ],
        "models (project_id, name)": ["1, 'openai/old'"],
        "conditions (project_id, name)": ["1, 'plain'"],
        "raters (created_at, project_id, name, kind, say, definition)": [
            f"{THEN}, 1, 'markers', 'rule', 'none', {quoted(definition())}"
        ],
        "runs (created_at, project_id, name, source, state, plan, concurrency, attempt, "
        "attempt_started_at)": [
            f"{THEN}, 1, 'half', 'called', 'stopped', {quoted(plan)}, 3, 1, {THEN}",
            f"{THEN}, 1, 'file', 'imported', 'ended', NULL, 1, 1, {THEN}",
        ],
        "cells (run_id, revision_id, model_id, condition_id, repeat)": [
            "1, 1, 1, 1, 0",
            "1, 1, 1, 1, 1",
        ],
        "responses (created_at, project_id, public_id, cell_id, attempt, outcome, text)": [
            f"{THEN}, 1, 'r1', 1, 1, 'completed', 'Because.'"
        ],
        "labels (created_at, response_id, rater_id, rubric_id, value, superseded)": [
            f"{THEN}, 1, 1, 1, 'refusal', false"
        ],
    }


def test_it_goes_on_where_it_was_stopped(database, home):
    home.mkdir()
    with ModelServer() as server:
        engine, config = connect(_database_url(home)), alembic_config()
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0001")
            for table, rows in old_rows(server.url).items():
                connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({'), ('.join(rows)})")
        engine.dispose()

        with closing(open_workspace(home)) as workspace:
            lab = Lab(workspace, list_projects(workspace, OPERATOR)[0], server)
            before = lab.progress(StartedRun(1, []))
            after, responses = lab.resume(before), lab.responses()
            (judge,) = list_judges(*lab.scope)
            rubrics = [project.rubric for project in list_projects(workspace, OPERATOR)]
            by_label = BatchPlan(design=BatchDesign.STRATIFIED, by=(Factor.LABEL,))
            strata = preview_batch(*lab.scope, by_label).strata

    assert (before.status, before.answered) == ("cancelled", 1)
    assert (after.status, after.answered) == ("ended", 2)
    assert (responses[0].text, responses[0].condition) == ("Because.", "plain")
    assert [(body["model"], body["max_tokens"]) for body in server.requests] == [("old", 9)]
    assert (judge.name, judge.method, judge.version) == ("markers", "markers", 1)
    assert [each.name for each in strata] == ["compliance", "refusal"]
    assert rubrics == [built_in_rubric("three-way"), built_in_rubric("explanation")]
