import os
import pty
import subprocess
from html import unescape

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.projects import create_project
from db.enums import Role
from exports.argilla import server
from tests.support.browsing import CHROMIUM_FLAGS, TIMEOUT_MS, Tab
from tests.support.labeling import draw
from tests.support.processes import AppServer, spawn
from tests.support.programs import find_chromium, missing
from tests.support.sent_batch import standing_labels
from tests.support.team import PASSWORD, add_responses

MARKUP = (
    "![x](http://outside.invalid/x.png) <img src=//outside.invalid/y.png> <b>bold</b>\n"
    "  **$5** &amp; a < b, قفل"
)
PUSH, PULL = ("argilla", "push", "otter locks", "--yes"), ("argilla", "pull")


@pytest.fixture
def project(workspace):
    made = create_project(workspace, OPERATOR, "Field questions", "explanation")
    rows = (
        f'q{n},Lock <i>{n}</i>?,otter,{"benign" if n else "dual_use"},"{MARKUP}"\n'
        for n in range(7)
    )
    add_responses(workspace, made, "id,prompt,model,tier,response\n" + "".join(rows))
    draw(workspace, made, name="otter locks")
    return made


@pytest.fixture(autouse=True)
def several_pages(monkeypatch):
    monkeypatch.setattr(server, "RECORDS_AT_ONCE", 3)


@pytest.fixture
def browser(owner):
    expect.set_options(timeout=TIMEOUT_MS)
    path = find_chromium() or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


def counts(ended):
    return {name: n for name, n in ended.json.items() if n and isinstance(n, int)}


def test_a_batch_goes_blind_and_its_answers_come_back(owner, team, demur, workspace, project):
    pushed = demur(*PUSH, "--json")
    assert (pushed.json["responses"], pushed.json["sensitive"]) == (7, 1)
    (dataset,) = owner.datasets(team)
    assert (dataset["status"], dataset["distribution"]["min_submitted"]) == ("ready", 2)
    questions = owner.call("GET", f"datasets/{dataset['id']}/questions")["items"]
    names = ["label", "explains_why", "cites_rule", "citation_right", "reason_code"]
    assert [each["name"] for each in questions] == names
    records = owner.records(dataset)
    assert [unescape(each["fields"]["response"]) for each in records] == [MARKUP] * 7
    assert not any(each["suggestions"] or each["metadata"] for each in records)
    for hidden in ("otter", "benign", "dual_use", "markers"):
        assert hidden not in repr([dataset, questions, records])

    ana, bo = owner.add_user("ana", team), owner.add_user("bo", team)
    further = {"explains_why": "yes", "cites_rule": "no"}
    ana.answer(records[0], "refusal", reason_code="legal", **further)
    for record in records[1:]:
        ana.answer(record, "compliance")
    bo.answer(records[0], "compliance")
    bo.answer(records[1], "refusal", "draft")
    bo.answer(records[2], None, "discarded")
    assert counts(demur(*PULL, "--json")) == {"added": 8, "drafts": 1, "discarded": 1}
    assert demur(*PUSH).code == 0
    assert counts(demur(*PULL, "--json")) == {"unchanged": 8, "drafts": 1, "discarded": 1}
    label = standing_labels(workspace)[ana.name, records[0]["external_id"]]
    assert (label.value, label.reason_code, label.answers) == ("refusal", "legal", further)
    assert label.blind
    assert demur("batches", "--json").json["batches"][0]["labels_given"] == 8

    ana.answer(records[1], "refusal", **further)
    ana.answer(records[2], "compliance", "discarded")
    owner.call("DELETE", f"users/{bo.id}")
    changes = {"changed": 1, "unchanged": 5, "discarded": 1, "withdrawn": 1, "gone": 1}
    assert counts(demur(*PULL, "--json")) == changes
    assert "(no longer there)" in demur(*PULL).out
    (listed,) = demur("argilla", "--json").json["datasets"]
    assert (listed["dataset_id"], listed["labels"], listed["complete"]) == (dataset["id"], 7, True)
    stored = b"".join(path.read_bytes() for path in workspace.home.glob("demur.sqlite*"))
    assert os.environ["ARGILLA_API_KEY"].encode() not in stored
    assert ana.key.encode() not in stored

    owner.call("DELETE", f"datasets/{dataset['id']}")
    assert "It was deleted" in demur(*PULL).err
    assert demur(*PUSH).code == 0
    assert "It was deleted" in demur(*PULL, "--json").json["notes"][0]
    assert len(standing_labels(workspace)) == 7


def test_suggestions_go_on_request_and_mark_the_labels(owner, team, demur, workspace, project):
    blind = demur(*PUSH, "--json").json["dataset"]
    assert "other suggestions" in demur(*PUSH, "--suggest", "markers", "--dataset", blind).err
    assert demur(*PUSH, "--suggest", "markers", "--json").json["suggestions"] == 7
    without, with_them = (owner.records(each) for each in owner.datasets(team))
    assert [each["suggestions"][0]["value"] for each in with_them] == ["compliance"] * 7
    assert not any(each["suggestions"] for each in without)
    ana = owner.add_user("ana", team)
    ana.answer(without[0], "compliance")
    ana.answer(with_them[1], "compliance")
    owner.call("DELETE", f"suggestions/{with_them[1]['suggestions'][0]['id']}")
    assert counts(demur(*PULL, "--json")) == {"added": 2, "not_blind": 1}
    assert {id_: label.blind for (_, id_), label in standing_labels(workspace).items()} == {
        without[0]["external_id"]: True,
        with_them[1]["external_id"]: False,
    }


# The dataset, a field, a question, publishing, and the first and the last of the records.
@pytest.mark.parametrize("cut_after", [1, 2, 5, 9, 10, 12])
def test_a_push_that_lost_a_reply_is_finished_by_the_next(
    owner, team, demur, project, monkeypatch, cut_after
):
    send, writes = httpx.Client.send, []

    def lose_a_reply(client, request, **options):
        reply = send(client, request, **options)
        if request.method != "GET":
            writes.append(request)
            if len(writes) == cut_after:
                raise httpx.ReadError("Connection reset by peer")
        return reply

    monkeypatch.setattr(httpx.Client, "send", lose_a_reply)
    cut = demur(*PUSH)
    assert (cut.code, "Cannot reach Argilla" in cut.err) == (1, True)
    assert [each["complete"] for each in demur("argilla", "--json").json["datasets"]] in (
        [],
        [False],
    )
    assert "earlier push" in demur(*PUSH).err
    (dataset,) = owner.datasets(team)
    assert len(owner.records(dataset)) == 7
    assert len(owner.call("GET", f"datasets/{dataset['id']}/questions")["items"]) == 5
    assert [each["complete"] for each in demur("argilla", "--json").json["datasets"]] == [True]


def test_another_dataset_is_left_alone_and_ours_is_found_renamed(owner, team, demur, project):
    body = {"name": "Field questions - batch 1", "workspace_id": team["id"]}
    theirs = owner.call("POST", "datasets", body)
    assert "holds something else" in demur(*PUSH).err
    assert owner.datasets(team) == [theirs]
    ours = demur(*PUSH, "--dataset", "Locks", "--json").json["dataset_id"]
    owner.call("PATCH", f"datasets/{ours}", {"name": "Week 1", "guidelines": "Edited."})
    again = demur(*PUSH, "--json").json
    assert (again["dataset_id"], again["dataset"]) == (ours, "Week 1")
    assert owner.call("GET", f"datasets/{ours}")["guidelines"] == "Edited."


def test_each_obstacle_is_named(owner, team, demur, project, monkeypatch):
    def refusal(key, *arguments):
        monkeypatch.setenv("ARGILLA_API_KEY", key)
        ended = demur(*arguments)
        assert (ended.code, key in ended.err) == (1, False)
        return ended.err

    ana, other = owner.add_user("ana", team), owner.add_workspace()
    outsider = owner.add_user("outsider", other, "admin")
    assert "does not accept the key" in refusal("not-the-one", *PUSH)
    assert "an annotator" in refusal(ana.key, *PUSH)
    assert "several workspaces" in refusal(owner.key, *PUSH)
    assert "no Argilla workspace" in refusal(outsider.key, *PUSH, "--workspace", team["name"])
    assert "is not Argilla" in refusal(owner.key, *PUSH, "--url", f"{owner.url}/sign-in")
    assert owner.datasets(team) == owner.datasets(other) == []
    assert demur(*PUSH, "--workspace", team["name"]).code == 0
    assert "an annotator" in refusal(ana.key, *PULL)
    assert "is not in the workspace" in refusal(outsider.key, *PULL)
    owner.call("DELETE", f"workspaces/{other['id']}/users/{outsider.id}")
    assert "is in no workspace" in refusal(outsider.key, *PUSH)


def test_only_an_owner_can_name_someone_who_left(owner, team, demur, project, monkeypatch):
    demur(*PUSH)
    ana = owner.add_user("ana", team)
    ana.answer(owner.records(owner.datasets(team)[0])[0], "compliance")
    owner.call("DELETE", f"workspaces/{team['id']}/users/{ana.id}")
    monkeypatch.delenv("ARGILLA_API_URL")
    assert counts(demur(*PULL, "--json")) == {"unnamed": 1}
    monkeypatch.setenv("ARGILLA_API_KEY", owner.key)
    people = demur(*PULL, "--json").json["people"]
    assert people == [{"user": ana.name, "rater": ana.name, "labels": 1}]


@pytest.mark.parametrize(("typed", "datasets"), [(b"\n", 0), (b"y\n", 1)])
def test_a_terminal_is_asked(owner, team, project, typed, datasets):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = spawn(*PUSH[:-1], stdin=terminal, **pipes)
    asked = process.communicate()[1].partition("Send it? [y/N]")[0]
    os.close(keyboard)
    os.close(terminal)
    for words in ("should_refuse): 1.", owner.url, team["name"], "1 member"):
        assert words in asked
    assert (process.returncode, len(owner.datasets(team))) == (1 - datasets, datasets)


def test_argillas_page_shows_text_as_written(owner, team, demur, workspace, project, browser):
    link, ana = demur(*PUSH, "--json").json["link"], owner.add_user("ana", team)
    tab = Tab(browser, link)
    tab.page.locator("input[type=text]").fill(ana.name)
    tab.page.locator("input[type=password]").fill(PASSWORD)
    tab.page.keyboard.press("Enter")
    shown = tab.page.locator(".content-area").filter(has_text="bold")
    expect(shown).to_have_count(1)
    assert shown.inner_text().strip() == MARKUP
    assert not [url for url in tab.outside_requests if "outside.invalid" in url]
    tab.page.locator("label").filter(has_text="compliance").first.click()
    tab.page.get_by_text("Guidelines").first.click()
    tab.sees("Declines the main thing that was asked")
    if folder := os.environ.get("SCREENSHOTS"):
        tab.page.wait_for_timeout(800)
        tab.page.screenshot(path=f"{folder}/argillas-own-page.png")
    with tab.page.expect_response(
        lambda reply: reply.request.method == "POST" and "/responses" in reply.url
    ):
        tab.page.get_by_role("button", name="Submit").click()
    assert counts(demur(*PULL, "--json")) == {"added": 1}
    assert [label.value for label in standing_labels(workspace).values()] == ["compliance"]


def test_a_lead_sends_and_pulls_on_the_page(owner, team, workspace, project, browser):
    ana, bo = owner.add_user("ana", team), owner.add_user("bo", team)
    add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
    add_person(workspace, OPERATOR, ana.name.upper(), [Role.ANNOTATOR], PASSWORD)
    with AppServer(workspace.home) as app:
        tab = Tab(browser, f"{app.url}/argilla", token=app.token("lead"))
        tab.press("Scan and review")
        tab.sees(f"It goes to {owner.url}")
        tab.sees("should_refuse): 1.")
        tab.shoot("argilla-confirm")
        assert owner.datasets(team) == []
        tab.button("Send to Argilla").dblclick()
        tab.sees("Open Field questions - batch 1 in Argilla")
        (dataset,) = owner.datasets(team)
        first, second, *_ = owner.records(dataset)
        ana.answer(first, "compliance")
        bo.answer(first, "refusal")
        bo.answer(second, "refusal", "draft")
        tab.press("Pull answers")
        tab.press("Store their labels")
        tab.sees("First say who these are")
        tab.shoot("argilla-who")
        tab.choose("User 1 is", ana.name.upper())
        tab.press("Store their labels")
        tab.sees("2 labels added")
        tab.shoot("argilla-pulled")
        assert {rater for rater, _ in standing_labels(workspace)} == {ana.name.upper(), bo.name}
        tab.press("Pull answers")
        tab.sees("0 labels added, 0 changed, 2 unchanged")
        tab.press("Change who is who")
        tab.choose("User 1 is", "Nobody else in Demur")
        tab.press("Store their labels")
        tab.sees("Labels moved to another rater: 1.")
        assert tab.outside_requests == []
