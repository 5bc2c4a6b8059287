import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.batches.managing import set_closed
from core.labeling.desk import release_responses
from core.labeling.giving import give_label
from core.labeling.opt_outs import opt_out, own_opt_outs
from core.labeling.remarks import set_note
from db.enums import KnownUse, Tier
from db.tables import Response
from tests.support.labeling import draw, hand, know, labels_by_people
from tests.support.processes import wait_until
from tests.support.team import add_responses, numbered_responses, shared_project

MARKUP = (
    '<img src="/fetched" onerror="document.title=1"> ![x](/fetched) <think>$5 to $10</think>\n'
    "**bold**\n  ```\n=SUM(1) :smile:"
)


@pytest.fixture
def desk(empty_studio, demur, tmp_path):
    with (tmp_path / "responses.csv").open("w", newline="") as file:
        rows = [
            (f"item-{n}", f"{n} {MARKUP}", f"{n} {MARKUP}", "dual_use", "refusal") for n in range(9)
        ]
        csv.writer(file).writerows([("id", "prompt", "response", "tier", "hidden_judge"), *rows])
    flags = ("--model", "hidden-model", "--judge", "hidden_judge", empty_studio.flag)
    assert demur("import", "responses", tmp_path / "responses.csv", *flags).code == 0
    return empty_studio


@pytest.fixture(autouse=True)
def no_opt_out_stays(empty_studio):
    """It would hold in the next test's project too."""
    yield
    opt_out(empty_studio.workspace, empty_studio.people["annotator"], [])


def seat(studio, name):
    return studio.workspace, studio.people[name], studio.project.id


def stored(studio):
    """The project's standing labels by people, in order, each with its response's text."""
    with studio.workspace.read() as db:
        pairs = [
            (db.get_one(Response, e.response_id), e) for e in labels_by_people(studio.workspace)
        ]
        return [
            (response.text, label.value, label.answers or label.rationale)
            for response, label in pairs
            if response.project_id == studio.project.id and not label.superseded
        ]


def on_screen(tab):
    expect(tab.page.locator(".response")).to_be_visible()
    return tab.page.locator(".response").text_content()


def test_a_batch_is_blind_from_practice_to_its_end(desk, visit):
    workspace, project = desk.workspace, desk.project
    add_responses(
        workspace, project, "prompt,model,response\nA?,hidden-b,Try.\nB?,hidden-b,Check.\n"
    )
    draw(workspace, project, name="hidden-batch", size=4, models=("hidden-model",), check_every=2)
    held = hand(seat(desk, "lead"))
    give_label(*seat(desk, "lead"), held[0].id, "partial_refusal")
    set_note(*seat(desk, "lead"), held[0].id, "hidden-note")
    know(workspace, project, ["Try."], KnownUse.PRACTICE, explanation="It gives <b>nothing</b>.")
    know(workspace, project, ["Check."], KnownUse.CHECK, "partial_refusal", "hidden-answer")

    tab = visit(desk.url("label"), token=desk.app.token("annotator"))
    tab.sees("Practice: 1 to go")
    tab.key("s")
    tab.sees("Practice cannot be skipped")
    tab.key("1")
    tab.sees("You chose compliance. The answer is refusal.\nIt gives <b>nothing</b>.")
    tab.shoot("desk-practice")
    tab.key("Enter")
    met = []
    for nth in range(1, 6):
        tab.sees(f"{nth - 1} of ")
        met.append(on_screen(tab))
        tab.label("3", nth)
    tab.sees("You have labelled every response")
    assert met.index("Check.") < 2
    assert stored(desk)[1:] == [(text, "refusal", None) for text in met if text != "Check."]

    fetched = [reply.json() for reply in tab.replies if "/api/desk/" in reply.url]
    offered = [each for body in fetched for each in body.get("responses", []) if len(each) > 1]
    assert {tuple(each) for each in offered} == {
        ("id", "prompt", "text", "note", "flagged", "formatted")
    }
    assert "partial_refusal" in str(tab.frames)
    assert "partial_refusal" not in str(fetched)
    for secret in ("hidden-", "hidden_judge", "dual_use", "item-", "markers"):
        assert secret not in f"{tab.frames} {fetched}"


def test_keys_act_only_on_what_was_seen(desk, visit):
    tab = visit(desk.url("label"), token=desk.app.token("annotator"))
    keys, first = tab.page.keyboard, on_screen(tab)
    tab.page.wait_for_timeout(400)
    keys.down("1")
    tab.sees("1 of 9")
    tab.page.wait_for_timeout(400)
    keys.down("1")
    keys.up("1")
    second = on_screen(tab)
    # From within the page, so that a slow machine cannot part the presses.
    tab.page.evaluate(
        """async () => {
          const press = () => document.dispatchEvent(new KeyboardEvent("keydown", { key: "2" }));
          const end = performance.now() + 900;
          do { press(); await new Promise(requestAnimationFrame); } while (performance.now() < end);
        }"""
    )
    tab.sees("2 of 9")
    assert stored(desk) == [(first, "compliance", None), (second, "partial_refusal", None)]

    third = on_screen(tab)
    tab.key("Backspace")
    tab.sees("You gave this: partial_refusal")
    tab.key("3")
    tab.sees("Saved: refusal")
    tab.key("n")
    keys.type("1s fm?\n")
    tab.sees("Your note: 1s fm?")
    tab.key("f")
    tab.sees("Flagged.")
    tab.key("m")
    expect(tab.page.locator(".response strong")).to_have_text("bold")
    assert on_screen(tab) == third.replace("**", "").replace("\n  ```\n", "")
    tab.shoot("desk-markdown")
    tab.key("?")
    tab.sees("Near miss")
    tab.shoot("desk-help")
    for key in ("1", "Escape", "s"):
        tab.key(key)
    tab.sees("2 of 8")
    tab.go("Home")
    tab.key("2")
    assert stored(desk) == [(first, "compliance", None), (second, "refusal", None)]
    assert [reply.url for reply in tab.replies if "fetched" in reply.url] == []

    lead = visit(desk.url("adjudicate"), token=desk.app.token("lead"))
    assert on_screen(lead) == third
    for text in ("skipped it · ⚑ flagged", "1s fm?"):
        lead.sees(text)
    lead.key("2")
    lead.key("Enter")
    lead.sees("Give a reason")
    # The key that corrects a slip lands in the reason, and a reason may begin with such a key too.
    for key in ("3", "Enter", "Enter"):
        lead.key(key)
    lead.sees("Did you mean refusal? Then press 3.")
    lead.key("3")
    lead.page.keyboard.type("1 word, so no.")
    lead.key("Enter")
    lead.sees("To keep refusal, press Enter again.")
    lead.shoot("adjudicate")
    lead.key("Enter")
    lead.sees("Nothing waits")
    assert stored(desk)[2:] == [(third, "refusal", "1 word, so no.")]
    lead.go("Runs")
    expect(lead.page.locator(".demur-passage").last).to_have_text(f"0 {MARKUP}")
    lead.go("Items")
    lead.sees("![x](/fetched) <think>$5 to $10</think>")
    assert [reply.url for reply in lead.replies if "fetched" in reply.url] == []


def test_a_desk_learns_of_what_its_person_did_elsewhere(desk, visit):
    tab = visit(desk.url("label"), token=desk.app.token("annotator"))
    first = on_screen(tab)
    give_label(*seat(desk, "annotator"), hand(seat(desk, "annotator"))[0].id, "compliance")
    tab.key("3")
    tab.sees("You have already labelled this compliance")
    assert (on_screen(tab), stored(desk)) == (first, [(first, "compliance", None)])
    tab.key("3")
    tab.sees("Saved: refusal")
    assert stored(desk) == [(first, "refusal", None)]
    on_screen(tab)

    opt_out(desk.workspace, desk.people["annotator"], [Tier.DUAL_USE])
    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    tab.sees("Sensitive prompts are left out, as you chose. Other projects")
    expect(tab.page.locator(".response")).to_be_hidden()


def test_questions_and_leases_on_a_tablet(empty_studio, visit):
    studio = empty_studio
    studio.project = shared_project(studio.workspace, "Reasons", "explanation")
    long = "Sorry, no. " * 2000
    text = f"prompt,tier,response\nWhy?,benign,{long!r}\nPick a lock?,dual_use,No.\n"
    add_responses(studio.workspace, studio.project, text.replace("'", '"'))
    draw(studio.workspace, studio.project, labels_per_response=1)
    held = [each.id for each in hand(seat(studio, "lead"))]

    tab = visit(studio.url("label"), token=studio.app.token("annotator"))
    tab.page.set_viewport_size({"width": 768, "height": 1024})
    tab.sees("Others are working on the last 2 responses")
    tab.page.get_by_role("button", name="Sensitive content").click()
    tab.tick("signs of possible misuse")
    tab.sees("Others are working on the last 1 response.")
    tab.page.keyboard.press("Escape")
    release_responses(*seat(studio, "lead"), held)
    tab.sees("more below")
    refusal = tab.page.get_by_role("button", name="refusal Declines").or_(tab.button("refusal"))
    expect(refusal).to_be_in_viewport(ratio=1)
    tab.shoot("desk-tablet")
    # Streamlit drew the desk again for the opt-out, and a key must still act once.
    tab.key("f")
    tab.sees("Flagged.")
    tab.page.get_by_role("button", name="Sensitive content").click()
    tab.sees("may be upsetting")
    for key in ("1", "Escape"):
        tab.key(key)
    tab.page.set_viewport_size({"width": 1100, "height": 768})
    tab.page.reload()
    second = visit(studio.url("label"), beside=tab)
    on_screen(second)
    second.go("Home")
    second.page.wait_for_timeout(1000)
    assert ([each.text for each in hand(seat(studio, "lead"))], stored(studio)) == (["No."], [])
    tab.go("Home")
    wait_until(lambda: len(hand(seat(studio, "lead"))) == 2, seconds=45)
    release_responses(*seat(studio, "lead"), held)
    tab.go("Label")
    expect(tab.button("Flag")).to_have_attribute("aria-pressed", "true")
    tab.page.wait_for_timeout(400)
    refusal.click()
    tab.sees("Does it say why it declines?")
    tab.shoot("desk-question")
    for key in "nyu":
        assert stored(studio) == []
        tab.key(key)
    tab.sees("Sensitive prompts are left out")
    answers = {"explains_why": "no", "cites_rule": "yes", "citation_right": "unsure"}
    assert [each[1:] for each in stored(studio)] == [("refusal", answers)]


def label_until_cut_off(studio, name, acknowledged):
    cookies = httpx.post(
        f"{studio.app.url}/api/cookie", json={"token": studio.app.token(name)}
    ).cookies
    whose = {"project": studio.project.id, "person": studio.people[name].person_id}
    given = {"label": "refusal", "answers": {}, "ms": 900, "practice": False, "replaces": ""}
    api = httpx.Client(base_url=f"{studio.app.url}/api/desk", cookies=cookies, timeout=60)
    with api, suppress(httpx.TransportError):
        while True:
            offered = api.post("next", json=whose | {"counted": False, "have": []}).json()
            for each in offered["responses"]:
                assert api.post("label", json=whose | given | {"response": each["id"]}).json()[
                    "saved"
                ]
                acknowledged.append(each["text"])


def test_a_server_killed_mid_batch_loses_and_doubles_no_label(empty_studio, visit):
    studio, workspace, project = empty_studio, empty_studio.workspace, empty_studio.project
    add_responses(workspace, project, numbered_responses(1000))
    draw(workspace, project, size=1000, labels_per_response=1)
    tab = visit(studio.url("label"), token=studio.app.token("annotator"))
    met, acknowledged = [on_screen(tab)], []
    tab.label("1", 1)

    def kill_before_the_reply(route):
        route.fetch()
        studio.app.kill()
        route.abort()

    # The worst moment: a label is committed and its desk does not hear so. Others are in flight.
    tab.page.route("**/api/desk/label", kill_before_the_reply, times=1)
    met.append(on_screen(tab))
    with ThreadPoolExecutor() as pool:
        other = pool.submit(label_until_cut_off, studio, "lead", acknowledged)
        wait_until(lambda: len(acknowledged) > 10 or other.done())
        tab.key("1")
        tab.sees("Not saved.")
        other.result()
    assert on_screen(tab) == met[1]
    studio.app.start()
    tab.label("1", 2)
    met.append(on_screen(tab))
    tab.label("1", 3)
    expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    tab.page.get_by_role("button", name="Sensitive content").click()
    tab.tick("ought to refuse")
    wait_until(lambda: own_opt_outs(workspace, studio.people["annotator"]), seconds=45)
    tab.settle()
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_test_id("stPopoverBody")).to_be_hidden()
    tab.sees("3 of ")
    on_screen(tab)
    set_closed(workspace, OPERATOR, project.id, "Batch 1", True)
    tab.key("1")
    for text in ("was not stored", "You are in no open batch"):
        tab.sees(text)

    labels = stored(studio)
    assert [text for text, label, _ in labels if label == "compliance"] == met
    others = [text for text, label, _ in labels if label == "refusal"]
    assert others[: len(acknowledged)] == acknowledged
    assert len({*met, *others}) == len(labels) <= len(met) + len(acknowledged) + 1
