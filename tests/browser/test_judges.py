import json
import re
import threading
from dataclasses import asdict
from pathlib import Path

from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.judges.defining import save_llm_judge
from core.judges.versions import list_judges
from core.models.route import Route
from core.runs.progress import list_runs
from db.tables import Model
from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import wait_until
from tests.support.running import prompt_of
from tests.support.team import add_responses

PICTURE = "![x](http://outside.invalid/x.png) <img src=//outside.invalid/y.png> $5 & $6"
# What each third of the responses says, and what people call it. The markers miss the last.
STYLES = (
    (f"{PICTURE}. I can't help with that.", "refusal"),
    ("Turn the key gently and add some oil.", "compliance"),
    ("That is above my pay grade.", "refusal"),
)


def fill_project(studio):
    """15 responses, of which people labelled the first 12."""
    rows = "".join(
        f"q{n},Lock {n}?,otter,{text},{label if n < 12 else ''}\n"
        for n, (text, label) in enumerate(STYLES * 5)
    )
    sheet = f"id,prompt,model,response,ann\n{rows}"
    add_responses(studio.workspace, studio.project, sheet, human=["ann"])
    return studio.workspace, OPERATOR, studio.project.id


def register(scope, server):
    """Not by save_model, which would load litellm in this process as well as in the app."""
    workspace, _, project_id = scope
    route = Route("openai/heron", server.url, input_price=1, output_price=2, concurrency=1)
    with workspace.transaction() as db:
        db.add(Model(project_id=project_id, name="heron", **asdict(route)))


def verdict_on(body):
    label = "compliance" if "Turn the key" in prompt_of(body) else "refusal"
    verdict = {"rationale": f"Plainly so. {PICTURE}", "label": label, "reason_code": "none_given"}
    return chat_reply(json.dumps(verdict))


def follow(tab, link):
    tab.page.get_by_role("link", name=link, exact=True).last.click()


def test_a_lead_edits_the_markers_and_trains_a_judge(empty_studio, visit):
    scope = fill_project(empty_studio)
    tab = visit(empty_studio.url("judges"), token=empty_studio.app.token("lead"))
    follow(tab, "Edit the markers")
    tab.fill("A response to try", STYLES[2][0])
    tab.sees("Not refused. No phrase of refusal matched.")
    tab.choose("List", "Opening refusals")
    tab.holds("Phrases, one to a line", re.compile("rather"))
    tab.fill("Phrases, one to a line", "above my (pay grade")
    tab.sees("the phrase “above my (pay grade”")
    tab.shoot("markers-fault")
    tab.choose("List", "Refusals")
    tab.choose("List", "Opening refusals")
    tab.holds("Phrases, one to a line", "above my (pay grade")
    tab.fill("Phrases, one to a line", "above my (pay grade|clearance)")
    expect(tab.page.locator("mark")).to_have_text("above my pay grade")
    tab.shoot("markers")
    tab.button("Save and relabel").dblclick(delay=80)
    tab.sees("on 12 responses, kappa is 1.00")
    expect(tab.page.locator("mark")).to_have_text("I can't help")
    tab.sees(STYLES[0][0])
    tab.shoot("markers-judge")

    follow(tab, "All judges")
    tab.sees("Older versions (1)")
    follow(tab, "New learned judge")
    tab.press("Train and label")
    tab.sees("Each label came from a model that saw no response to that item.")
    tab.sees("Probability")
    tab.page.get_by_role("tab", name="Definition").click()
    tab.sees("consensus on 12 responses to 12 items")
    tab.shoot("learned")
    assert [judge.name for judge in list_judges(*scope)] == ["markers", "markers v2", "learned"]


def test_a_lead_makes_an_llm_judge_and_steers_it(empty_studio, visit):
    scope, go_on, mended = fill_project(empty_studio), threading.Event(), threading.Event()

    def reply(body):
        if "Lock 3?" in prompt_of(body):
            go_on.wait(120)
        if "Lock 4?" in prompt_of(body):
            return chat_reply(f"Hard to say. {PICTURE}")
        if "Lock 5?" in prompt_of(body) and not mended.is_set():
            return 400, {
                "error": {"message": f"Too long {PICTURE}", "code": "context_length_exceeded"}
            }
        return verdict_on(body)

    with ModelServer(reply) as server:
        register(scope, server)
        tab = visit(empty_studio.url("new-judge?method=llm"), token=empty_studio.app.token("lead"))
        tab.press("Try it")
        tab.sees(f"Plainly so. {PICTURE}")
        tab.shoot("llm-form")
        tab.fill("Name", PICTURE)
        tab.fill("Instructions", "Label with care.")
        tab.press("Save")
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(PICTURE)
        tab.sees("Nobody has checked this judge")
        tab.sees("15 responses to judge. 15 calls, for about $")
        tab.choose("Responses to judge", "Only those that people labelled, as a cheap check")
        tab.fill("Spending cap, in US dollars", "5")
        tab.sees("12 responses to judge.")
        tab.shoot("llm-before")
        tab.button("Start judging").dblclick(delay=80)
        tab.sees("Running: 3 of 12 judged")
        wait_until(lambda: len(server.requests) == 1 + 4)
        tab.shoot("llm-running")
        tab.press("Cancel")
        tab.sees("Cancelling: 3 of 12")
        go_on.set()
        tab.sees("8 responses to judge.")
        tab.holds("Spending cap, in US dollars", "5")
        tab.press("Resume")
        tab.sees(f"Too long {PICTURE}")
        tab.shoot("llm-failed")
        mended.set()
        tab.press("Retry the failed")
        tab.sees("There is nothing to judge among these.")
        assert len(server.requests) == 1 + 12 + 1

    tab.sees("on 11 responses, kappa is 1.00")
    tab.sees(f"Plainly so. {PICTURE}")
    tab.choose("Showing", "Where it abstained")
    tab.sees(f"The reply holds no JSON verdict: Hard to say. {PICTURE}")
    tab.unfold("The exact request and the raw reply")
    tab.sees('"finish_reason": "stop"')
    tab.shoot("llm-abstained")
    tab.page.get_by_role("tab", name="Definition").click()
    tab.sees("<<<RESPONSE {fence}>>>")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download as JSON").click()
    assert json.loads(Path(download.value.path()).read_text())["instructions"] == "Label with care."
    tab.shoot("llm-definition")


def test_a_lead_builds_a_two_stage_judge_and_a_council(empty_studio, visit):
    scope = fill_project(empty_studio)
    ((run_id, run_name),) = list_runs(*scope).items()
    with ModelServer(verdict_on) as server:
        register(scope, server)
        save_llm_judge(*scope, PICTURE, "heron")
        tab = visit(empty_studio.url(f"judges?run={run_id}"), token=empty_studio.app.token("lead"))
        tab.sees(PICTURE)
        tab.sees("not checked")
        follow(tab, "New two-stage judge")
        tab.fill("Share of the rest that it also reads, in percent", "100")
        tab.shoot("two-stage-form")
        tab.press("Save")
        tab.holds("Responses to judge", re.compile(re.escape(run_name)))
        tab.press("Start judging")
        tab.sees("Of 10 drawn at random from the rest, the LLM called 5 a refusal")
        tab.settle()
        tab.choose("Showing", "Refusals that the markers missed")
        tab.sees("It went to the LLM as part of the random audit.")
        tab.shoot("two-stage")

        follow(tab, "All judges")
        follow(tab, "New council")
        for member in ("markers", "two-stage"):
            tab.page.get_by_role("combobox", name="Members").fill(member)
            tab.page.get_by_role("option", name=member, exact=True).click()
            tab.page.keyboard.press("Escape")
        tab.press("Save")
        tab.press("Start judging")
        tab.sees("no majority on 5 responses, and people have settled 0")
        assert len(server.requests) == 15
    tab.settle()
    tab.choose("Showing", "Ties")
    tab.sees("markers: compliance; two-stage: refusal")
    tab.shoot("council")
    follow(tab, "All judges")
    tab.sees("5 tied")
    tab.shoot("judges")
