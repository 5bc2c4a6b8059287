"""A key goes where the operator sent it or allowed it, and nowhere that a lead chose."""

from dataclasses import replace

import pytest
from sqlmodel import select

from core.errors import InvalidInput, NotAllowed
from core.models.registry import ModelView, list_models, save_model
from core.models.route import Route
from core.models.trial import try_model
from core.providers.allowed_keys import SETTING
from core.providers.endpoints import PLACEHOLDER_KEY
from core.runs.request import RunRequest
from core.runs.resuming import resume_run
from core.runs.starting import start_run
from db.tables import Model
from tests.support.databases import ONE_DATABASE

NO_KEY, USUAL, LAB = (f"Bearer {key}" for key in (PLACEHOLDER_KEY, "usual-0123", "lab-0123"))


@pytest.fixture
def lead(lab, person, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "usual-0123")
    monkeypatch.setenv("LAB_KEY", "lab-0123")
    lab.items(1)
    return lab.workspace, person("lead"), lab.project.id


def keys_sent(lab):
    return [headers["authorization"] for headers in lab.server.headers]


def save(scope, route):
    return save_model(*scope, ModelView("otter", route), new=False).route


@ONE_DATABASE
def test_a_lead_cannot_claim_to_be_the_operator(lab, lead):
    claimed = Route("openai/otter", lab.server.url, "LAB_KEY", set_by_operator=True)
    with pytest.raises(InvalidInput, match=f"add LAB_KEY={lab.server.url} to {SETTING}"):
        save(lead, claimed)
    request = RunRequest(("openai/otter",), overrides={"api_base": lab.server.url})
    with pytest.raises(NotAllowed, match="Only a command"):
        start_run(*lead, request)
    assert list_models(*lead) == []
    lab.model()
    with pytest.raises(NotAllowed, match="Only a command"):
        resume_run(*lead[:2], lab.start().id, replace(request, models=()))


@ONE_DATABASE
def test_a_leads_model_stays_theirs_until_a_command_gives_its_address(lab, lead, demur):
    save(lead, Route("openai/otter", lab.server.url))
    try_model(*lead, "otter")
    lab.run(overrides={"concurrency": 1})
    assert demur("models", "add", "otter", "--concurrency", 2).code == 0
    assert "not allowed" in demur("models", "add", "otter", "--key-variable", "LAB_KEY").err
    lab.run()
    assert keys_sent(lab) == [NO_KEY] * 3

    lab.run(overrides={"api_base": lab.server.url})
    assert demur("models", "add", "otter", "--api-base", lab.server.url).code == 0
    try_model(*lead, "otter")
    assert keys_sent(lab)[3:] == [USUAL] * 2


def test_the_operators_model_keeps_its_key_until_a_lead_points_it_elsewhere(lab, lead):
    route = lab.model(key_variable="LAB_KEY").route
    save(lead, replace(route, concurrency=2, set_by_operator=False))
    try_model(*lead, "otter")
    for change in (
        {"api_base": lab.server.origin},
        {"key_variable": "OPENAI_API_KEY"},
        {"litellm_name": "groq/otter"},
    ):
        with pytest.raises(InvalidInput, match="not allowed"):
            save(lead, replace(route, **change))
    save(lead, replace(route, key_variable=""))
    try_model(*lead, "otter")

    assert keys_sent(lab) == [LAB, NO_KEY]


@ONE_DATABASE
def test_a_commands_key_does_not_follow_a_leads_new_address_on_a_resume(lab, lead):
    route = lab.model().route
    lab.server.reply = lambda _: (400, {"error": {"message": "Not now."}})
    run = lab.run(overrides={"key_variable": "LAB_KEY"})
    save(lead, replace(route, api_base=lab.server.origin))

    with pytest.raises(InvalidInput, match="LAB_KEY is not allowed"):
        resume_run(*lead[:2], run.id)
    assert keys_sent(lab) == [LAB]


@ONE_DATABASE
def test_a_worker_goes_by_its_own_setting(lab, lead, monkeypatch):
    monkeypatch.setenv(SETTING, f"LAB_KEY={lab.server.url}")
    save(lead, Route("openai/otter", lab.server.url, "LAB_KEY"))
    first, second = (start_run(*lead, RunRequest(("otter",))) for _ in range(2))
    lab.perform(first)
    monkeypatch.delenv(SETTING)

    assert "LAB_KEY is not allowed" in str(lab.perform(second))
    assert keys_sent(lab) == [LAB]


@ONE_DATABASE
def test_a_row_that_was_never_checked_is_refused_at_the_call(lab, lead):
    lab.model()
    with lab.workspace.transaction() as db:
        row = db.exec(select(Model)).one()
        row.key_variable, row.set_by_operator = "LAB_KEY", None

    for call in (lambda: try_model(*lab.scope, "otter"), lab.run):
        with pytest.raises(InvalidInput, match="LAB_KEY is not allowed"):
            call()
    assert lab.server.headers == []
