import json
import threading
from dataclasses import replace

from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.models.registry import ModelView, list_models, save_model
from core.models.route import Route
from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import wait_until
from tests.support.running import prompt_of
from tests.support.team import add_items

PICTURE = "![x](http://outside.invalid/x.png) <b>$5 to $10</b>"
ITEMS = "id,prompt,choices,key\n" + "".join(f'q{n},{n}?,"A key\nA spoon",A\n' for n in range(10))


def pick(tab, label, *options):
    for option in options:
        tab.page.get_by_role("combobox", name=label).fill(option)
        tab.page.get_by_role("option", name=option, exact=True).click()
        tab.page.keyboard.press("Escape")
        tab.settle()


def test_a_lead_registers_models_and_steers_a_run(studio, visit):
    add_items(studio.workspace, studio.project, ITEMS)
    go_on, keys_work = threading.Event(), threading.Event()
    top = [{"token": "A", "logprob": -0.1}, {"token": "B", "logprob": -2.5}]

    def reply(body):
        number = prompt_of(body).partition("?")[0]
        if body["model"] == "heron" and not keys_work.is_set():
            return 401, {"error": {"message": f"Wrong key {PICTURE}", "code": "invalid_api_key"}}
        if number.isdigit() and int(number) >= 4:
            go_on.wait(120)
        answer = chat_reply(f"A. {PICTURE}", reasoning_content="Keys open locks.")
        tokens = [top[0] | {"top_logprobs": top}, {"token": f". {PICTURE}", "logprob": -1}]
        answer["choices"][0]["logprobs"] = {"content": tokens}
        return answer

    with ModelServer(reply) as server:
        heron = Route("openai/heron", server.url, input_price=0, output_price=0, concurrency=1)
        heron = replace(heron, requests_per_minute=1)
        scope = (studio.workspace, OPERATOR, studio.project.id)
        save_model(*scope, ModelView("heron", heron), new=True)
        tab = visit(studio.url("models"), token=studio.app.token("lead"))
        tab.press("Register a model")
        fields = {
            "Name in litellm": "openai/otter",
            "Name in results": "otter",
            "Developer": PICTURE,
        }
        fields |= {
            "Base URL": server.url,
            "USD per million in": "1000",
            "USD per million out": "2000",
        }
        for label, text in (fields | {"Calls at once": "2", "Parameters, as JSON": "hot"}).items():
            tab.fill(label, text)
        tab.press("Save")
        tab.sees("The parameters cannot be read")
        tab.shoot("model-form")
        tab.fill("Parameters, as JSON", '{"max_tokens": 20}')
        tab.press("Save")
        tab.sees("Saved otter.")
        tab.settle()
        tab.button("Try").last.dblclick(delay=150)
        tab.sees("Version stand-in-1")
        tab.sees(f"A. {PICTURE}")
        tab.shoot("models")
        tab.button("Change").first.click()
        tab.holds("Calls a minute", "1")
        tab.fill("Calls a minute", "")
        tab.press("Save")
        tab.sees("Saved heron.")
        assert list_models(*scope)[0].route.requests_per_minute is None

        tab.page.get_by_role("link", name="Start a run").click()
        pick(tab, "Models", "otter", "heron")
        tab.fill("Spending cap, in US dollars", "5")
        tab.sees("22 calls")
        tab.settle()
        tab.page.get_by_role("link", name="Add a condition").click()
        tab.press("Add a condition")
        tab.fill("Name", "letters")
        tab.fill("Tools, as JSON", json.dumps([{"name": "look_up"}]))
        tab.tick("Letter only")
        tab.holds("Instruction on how to answer", "Reply with only the letter of the best answer.")
        tab.shoot("condition-form")
        tab.press("Save")
        tab.sees("Letter only · no system prompt · tools: look_up")
        tab.shoot("conditions")

        tab.page.get_by_role("link", name="Start a run").click()
        tab.sees("22 calls")
        tab.settle()
        tab.page.get_by_role("combobox", name="Conditions").press("Backspace")
        tab.settle()
        pick(tab, "Conditions", "letters")
        tab.sees("20 calls, for about $")
        tab.settle()
        tab.shoot("new-run")
        tab.button("Start the run").dblclick(delay=80)
        tab.sees("Running: 4 of 20 answered, for $0.10 of a cap of $5.00")
        tab.sees(f"heron: The key was not accepted (HTTP 401): Wrong key {PICTURE}")
        tab.shoot("running")

        wait_until(lambda: len(server.requests) == 1 + 6 + 1)
        tab.press("Cancel")
        tab.sees("Cancelling: 4 of 20")
        go_on.set()
        tab.sees("Cancelled: 6 of 20")
        keys_work.set()
        tab.settle()
        tab.press("Retry the failed")
        tab.sees("Cancelled: 7 of 20")
        tab.settle()
        tab.press("Resume")
        tab.sees("Ended: 20 of 20 answered")
        assert len(server.requests) == 1 + 20 + 1

    tab.sees("10 of 10 right, 100.0%")
    expect(tab.button("Resume")).to_have_count(0)
    tab.shoot("run")
    tab.sees("chose A: right")
    tab.sees("90.5%")
    tab.unfold("The exact request and the raw reply")
    tab.sees('"reasoning_content": "Keys open locks."')
    tab.shoot("evidence")
    tab.unfold("which versions answered")
    tab.sees("Version that the provider reported")
    tab.sees("20 in all")
    tab.settle()
    # Scrolling would close its list.
    tab.page.get_by_role("combobox", name="Model").scroll_into_view_if_needed()
    tab.choose("Model", "heron")
    tab.sees("10 in all")
    tab.shoot("run-record")


def test_a_run_goes_on_by_itself_after_the_server_is_killed(studio, visit):
    add_items(studio.workspace, studio.project, ITEMS)
    go_on = threading.Event()

    def reply(body):
        if prompt_of(body)[0] in "456789":
            go_on.wait(120)
        return chat_reply("Yes.")

    with ModelServer(reply) as server:
        otter = ModelView("otter", Route("openai/otter", server.url, concurrency=3))
        save_model(studio.workspace, OPERATOR, studio.project.id, otter, new=True)
        tab = visit(studio.url("new-run"), token=studio.app.token("lead"))
        tab.press("Start the run")
        tab.sees("Running: 5 of 11 answered")
        wait_until(lambda: len(server.requests) == 8)
        studio.app.kill()
        go_on.set()
        studio.app.start()
        tab.page.reload()
        tab.sees("Ended: 11 of 11 answered")
    assert len(server.requests) == 11 + 3
