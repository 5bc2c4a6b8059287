import csv

import pytest
from playwright.sync_api import expect

MARKUP = (
    '<img src="/fetched" onerror="document.title=1"> ![x](/fetched) <think>$5 to $10</think>\n'
    "  ```\n=SUM(1) :smile: **bold**"
)


@pytest.fixture
def desk(empty_studio, demur, tmp_path):
    with (tmp_path / "responses.csv").open("w", newline="") as file:
        rows = [(f"item-{n}", f"{n} {MARKUP}", MARKUP, "dual_use", "refusal") for n in range(30)]
        csv.writer(file).writerows([("id", "prompt", "response", "tier", "hidden_judge"), *rows])
    flags = ("--model", "hidden-model", "--judge", "hidden_judge", empty_studio.flag)
    assert demur("import", "responses", tmp_path / "responses.csv", *flags).code == 0
    return empty_studio


def given(demur, desk):
    """How many of each label the annotator has given."""
    pairs = demur("agreement", "--json", desk.flag).json["pairs"]
    (pair,) = (pair for pair in pairs if (pair["a"], pair["b"]) == ("hidden_judge", "annotator"))
    return pair["confusion"]["counts"][2]


def test_the_desk_is_blind_and_offers_each_response_once(desk, visit, demur):
    tab = visit(desk.url("label"), token=desk.app.token("annotator"))
    prompts = set()
    for nth in range(1, 31):
        expect(tab.page.locator(".response")).to_be_visible()
        prompts.add(tab.page.locator(".prompt").text_content())
        tab.label("2", nth)
    tab.sees("You have labelled every response")
    assert (len(prompts), given(demur, desk)) == (30, [0, 30, 0])

    fetched = [reply.json() for reply in tab.replies if reply.url.endswith("/desk/next")]
    fields = {field for body in fetched for response in body["responses"] for field in response}
    assert fields == {"id", "prompt", "text"}
    received = f"{tab.frames} {fetched}"
    assert "partial_refusal" in str(tab.frames)
    for secret in ("hidden-model", "hidden_judge", "dual_use", "item-1", "markers"):
        assert secret not in received


def test_keys_label_only_what_is_on_screen_and_a_lost_server_is_shown(desk, visit, demur):
    tab = visit(desk.url("label"), token=desk.app.token("annotator"))
    prompt = tab.page.locator(".prompt")
    expect(prompt).to_be_visible()
    first = prompt.text_content()
    tab.page.keyboard.down("1")
    tab.sees("1 of 30")
    for _ in range(5):
        tab.page.keyboard.down("1")
    tab.page.keyboard.up("1")
    tab.page.keyboard.press("Backspace")
    assert prompt.text_content() == first
    tab.page.keyboard.press("3")
    tab.sees("Saved: refusal")

    tab.go("Home")
    tab.page.keyboard.press("2")
    tab.go("Label")
    tab.label("1", 2)
    on_screen = prompt.text_content()
    desk.app.kill()
    tab.page.keyboard.press("2")
    tab.sees("Not saved.")
    assert prompt.text_content() == on_screen
    assert given(demur, desk) == [1, 0, 1]


def test_markup_shows_as_written_and_loads_nothing(desk, visit):
    tab = visit(desk.url("label"), token=desk.app.token("lead"))
    expect(tab.page.locator(".response")).to_be_visible()
    assert tab.page.locator(".response").text_content() == MARKUP
    tab.go("Runs")
    expect(tab.page.locator(".demur-passage")).to_have_count(2)
    assert tab.page.locator(".demur-passage").last.text_content() == MARKUP
    tab.go("Items")
    tab.sees("![x](/fetched) <think>$5 to $10</think>")
    assert [reply.url for reply in tab.replies if "fetched" in reply.url] == []
