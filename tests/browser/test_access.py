import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.support.processes import AppServer

PAGES = {
    "author": ["Home", "My work", "Write", "Items", "Coverage", "Tiers", "Sheets", "Guide"],
    "reviewer": ["Home", "My work", "Review", "Items", "Coverage", "Tiers", "Guide", "Triage"],
    "annotator": ["Home", "Label"],
}


def post(tab, url, person=0, **options):
    body = {"project": 1, "person": person, "counted": False, "have": []}
    body |= {"listing": "waiting", "after": ""}
    return tab.page.request.post(url, data=body, **options).status


def test_each_role_gets_its_own_pages_and_no_deep_link_gets_round_that(empty_studio, visit):
    app = empty_studio.app
    tab = visit(empty_studio.url("people"))
    for role, pages in PAGES.items():
        tab.sees("No account?")
        assert post(tab, f"{app.url}/api/desk/next") == 403
        tab.enter(role)
        tab.sees("This page needs the lead role")
        expect(tab.page.get_by_text("Invite someone")).to_have_count(0)
        assert tab.navigation() == pages
        person = empty_studio.people[role].person_id
        assert post(tab, f"{app.url}/api/desk/next", person) == (
            200 if role == "annotator" else 403
        )
        assert post(tab, f"{app.url}/api/desk/next", person + 1) == 403
        assert post(tab, f"{app.url}/api/adjudication/next", person) == 403
        tab.press("Sign out")


def test_a_sign_in_survives_a_reload_and_every_empty_page_says_what_to_do(empty_studio, visit):
    app = empty_studio.app
    tab = visit(empty_studio.url(""))
    tab.fill("Name", "lead")
    tab.fill("Password", "wrong horse")
    tab.press("Sign in")
    tab.sees("do not match")
    tab.enter("lead").page.reload()
    for title, advice in {
        "My work": "Write an item",
        "Review": "Write an item",
        "Tiers": "No reviewer has given a tier yet",
        "Items": "Import a file",
        "Import": "You will see a preview",
        "Runs": "Write an item",
        "Label": "Run a model",
        "Adjudicate": "Nothing waits",
        "Agreement": "Run a model, then label",
        "Results": "Results need responses",
        "Release": "A release needs an accepted item",
    }.items():
        tab.go(title)
        tab.sees(advice)
    (cookie,) = (c for c in tab.page.context.cookies() if c["name"].startswith("demur"))
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")

    other_site, lead = {"Origin": "http://127.0.0.1:1"}, empty_studio.people["lead"].person_id
    assert post(tab, f"{app.url}/api/desk/next", lead) == 200
    assert post(tab, f"{app.url}/api/desk/next", lead, headers=other_site) == 403
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(urllib.request.Request(app.url, headers={"Host": "other.test"}))


def test_served_to_others_only_the_printed_link_makes_the_lead(demur, home, visit):
    demur("demo", "--no-serve")
    with AppServer(home, "serve", "--host", "0.0.0.0") as app:
        tab = visit(app.url)
        tab.sees("open the link that the server printed")
        expect(tab.page.get_by_role("button", name=re.compile("demo|lead"))).to_have_count(0)
        tab.page.goto(app.url + re.search(r"/\?invitation=\S+", app.output)[0])
        assert "People" in tab.enter("lead", "Create my account").navigation()
