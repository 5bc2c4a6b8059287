"""A lead pushes a release from its page."""

from contextlib import closing

from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.projects import create_project
from core.releases.choice import ReleaseChoice
from core.releases.making import make_release
from core.workspace import open_workspace
from db.enums import Role
from tests.support.hub_server import REPO, HubServer, refuse
from tests.support.processes import AppServer
from tests.support.team import PASSWORD, add_responses, numbered_responses


def add_release(home):
    with closing(open_workspace(home, create=True)) as workspace:
        project = create_project(workspace, OPERATOR, "Field questions")
        add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
        add_responses(workspace, project, numbered_responses(6))
        make_release(workspace, OPERATOR, project.id, "1.0.0", ReleaseChoice(held_out=0.5))


def test_a_dry_run_comes_first_and_a_public_push_is_confirmed(visit, home, tmp_path, monkeypatch):
    add_release(home)
    with HubServer() as hub:
        for name, value in hub.environment(tmp_path / "hf").items():
            monkeypatch.setenv(name, value)
        # Its own server, since the shared one has the developer's token and the real Hub.
        with AppServer(home) as app:
            tab = visit(f"{app.url}/release", token=app.token("lead"))
            tab.page.set_viewport_size({"width": 1280, "height": 1400})
            tab.tick("Push to the Hugging Face Hub")
            tab.fill("Repository", "![](http://127.0.0.1:9/a.png)")
            tab.settle()
            tab.press("Dry run")
            tab.sees("names no repository")

            tab.fill("Repository", REPO)
            tab.sees("A dry run lists")
            tab.press("Dry run")
            tab.sees("data/held_out/items.parquet")
            assert hub.requests == []

            hub.before["tag"] = refuse(503)
            tab.press("Push")
            tab.sees("The Hub has a fault")
            tab.sees("private, unfinished: push again")
            tab.shoot("hub-unfinished")
            hub.before.clear()

            tab.tick("Public")
            expect(tab.button("Push")).to_have_count(0)
            tab.press("Dry run")
            tab.sees("The held-out split goes too")
            expect(tab.button("Push")).to_be_disabled()
            tab.tick("I understand")
            tab.press("Push")
            tab.sees("Version 1.0.0 is now at")
            expect(tab.page.get_by_role("cell", name="public", exact=True)).to_be_visible()
            tab.shoot("hub-pushed")
    repo = hub.repos[REPO]
    assert (repo.titles, repo.private, list(repo.tags)) == (["Release 1.0.0"], False, ["1.0.0"])
