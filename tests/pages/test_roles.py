"""Every role against every page and route of a real server, by what the server sends."""

import inspect
from contextlib import closing

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.items.content import contents_as_json
from core.projects import create_project
from core.workspace import open_workspace
from db.enums import Role
from pages.screens import SCREENS
from pages.server.routes import MODULES, endpoints_of
from tests.support.page_client import page_asker, signed_in_client
from tests.support.processes import AppServer
from tests.support.team import PASSWORD, add_responses, single

ANYONE = {"home", "account", "credit"}
EXPERTS = ANYONE | {"my-work", "items", "item", "coverage", "tiers", "guide"}
PATHS = {screen.path for screen in SCREENS}
PAGES = {
    "annotator": ANYONE | {"label"},
    "author": EXPERTS | {"write", "sheets"},
    "reviewer": EXPERTS | {"review", "triage"},
    "lead": PATHS,
}
# How their routes begin, after /api/. A reviewer gets advice on an edit that they suggest.
ROUTES_OF = {
    "annotator": {"desk"},
    "author": {"drafts"},
    "reviewer": {"review", "triage", "drafts/advice"},
    "lead": {"desk", "drafts", "review", "triage", "adjudication"},
}
# So that a request gets past the check of its form, to that of the role.
FITTING = {"tier": "benign", "decision": "accept", "queue": "kept", "ruling": "keep"}
FITTING |= {"listing": "waiting", "contents": contents_as_json(single())}
FITTING |= {"draft": {"key": "new-0", "contents": FITTING["contents"], "base": []}}
SIGN_IN, REFUSAL, SECRET = "Forgot your password?", "This page needs the", "Zebra"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Nothing has asked it for a page yet. The stranger leads another project."""
    home = tmp_path_factory.mktemp("roles") / "home"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with closing(open_workspace(home, create=True)) as workspace:
            project = create_project(workspace, OPERATOR, f"{SECRET} questions")
            rows = f"id,prompt,model,response\nq1,Why {SECRET}?,{SECRET},As {SECRET}s do.\n"
            add_responses(workspace, project, rows)
            people = {n: add_person(workspace, OPERATOR, n, [Role(n)], PASSWORD) for n in PAGES}
            stranger = add_person(workspace, OPERATOR, "stranger", [Role.LEAD], PASSWORD, [])
            create_project(workspace, stranger, "Their own")
        with AppServer(home) as app:
            people["stranger"] = stranger
            clients = {name: signed_in_client(app.url, app.token(name)) for name in people}
            yield app, people, clients


def draw_all(served, name):
    app, _, clients = served
    with page_asker(app.url, clients[name].cookies if name else None) as ask:
        return {path: ask(path, "project=1&id=q1&item=q1&run=1&name=markers") for path in PATHS}


@pytest.mark.parametrize(("name", "answer"), [(None, SIGN_IN), ("annotator", REFUSAL)])
def test_a_deep_link_as_the_first_request_after_a_start_is_checked(served, name, answer):
    app, _, clients = served
    if name:
        app.kill()
        app.start()
    # pages/models.py is a file that Streamlit could take for a page of its own.
    with page_asker(app.url, clients[name].cookies if name else None) as ask:
        drawn = ask("models")
    assert answer in drawn
    assert "Register a model" not in drawn


def test_a_visitor_gets_only_the_sign_in_page(served):
    for path, drawn in draw_all(served, None).items():
        assert SIGN_IN in drawn, path
        assert SECRET not in drawn, path


@pytest.mark.parametrize("role", PAGES)
def test_a_role_gets_its_own_pages_and_no_others(served, role):
    pages = draw_all(served, role)
    assert {path for path, drawn in pages.items() if REFUSAL not in drawn} == PAGES[role]
    for path, drawn in pages.items():
        assert "exception {" not in drawn, path
        assert "This needs the" not in drawn, path
        assert path in PAGES[role] or f"Why {SECRET}" not in drawn, path
    assert role != "lead" or f"Why {SECRET}" in pages["item"]


def test_the_lead_of_another_project_is_sent_nothing_of_this_one(served):
    for path, drawn in draw_all(served, "stranger").items():
        assert "a project that you are not in" in drawn, path
        assert SECRET not in drawn, path


@pytest.mark.parametrize("name", [*ROUTES_OF, "stranger", None])
def test_a_route_answers_only_its_role_in_its_project(served, name):
    app, people, clients = served
    client = clients[name] if name else signed_in_client(app.url)
    whose = {"project": 1, "person": people[name].person_id if name else 0}
    for screen in MODULES:
        for route, endpoint in endpoints_of(screen).items():
            path, fields = f"{screen}/{route}", inspect.getclosurevars(endpoint).nonlocals["fields"]
            body = {field: FITTING.get(field, kind()) for field, kind in fields.items()} | whose
            reply = client.post(f"/api/{path}", json={"revisions": [], "items": []} | body)
            is_own = path.startswith(tuple(ROUTES_OF.get(name, ())))
            assert reply.status_code < 500, (path, reply.text)
            assert (reply.status_code == 403) != is_own, (path, reply.text)
    assert client.post("/api/desk/nothing", json=whose).status_code == 404
