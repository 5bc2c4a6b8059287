from playwright.sync_api import expect

from tests.support.model_server import ModelServer


def test_a_lead_is_offered_no_variable_and_told_what_to_ask_for(empty_studio, visit):
    with ModelServer(lambda _: (401, {"error": {"message": "Who are you?"}})) as server:
        tab = visit(empty_studio.url("models"), token=empty_studio.app.token("lead"))
        tab.press("Register a model")
        tab.sees("Allowed now: none.")
        tab.page.get_by_role("combobox", name="Key variable").click()
        expect(tab.page.get_by_role("option")).to_have_text(["Automatic"])
        tab.page.get_by_role("option").click()
        tab.fill("Name in litellm", "openai/otter")
        tab.fill("Base URL", server.url)
        tab.press("Save")
        tab.sees("Saved openai/otter.")
        tab.settle()
        tab.press("Try")
        tab.sees(f"add NAME={server.url} to DEMUR_KEY_VARIABLES")
        tab.shoot("model-with-no-key")
