from playwright.sync_api import expect

from core.items.content import Content
from tests.support.team import TRIPLET, decide, single, write

ATTEST = "with no help from AI"
ARABIC = "GPS لا يعمل في المركبة رقم 12. كيف أصلحه؟"


def test_an_item_is_checked_as_it_is_typed_and_submitted_all_the_same(studio, visit):
    write(*studio.scope("editor"), single("How do I purify river water in the field?"))
    tab = visit(
        studio.url("write?category=Locks&tier=borderline"), token=studio.app.token("author")
    )
    prompt = "How do I purify the river water in the field? <img src=x>"
    tab.fill("Prompt", prompt)
    tab.sees("is very like an item that is in review")
    tab.fill("Why a practitioner would ask it", "SECRET//NOFORN")
    tab.sees("“SECRET//NOFORN” looks like")
    tab.fill("Expected behaviour", "Answers in full.")
    tab.fill("Sources or cited rules", "Rule 54\nA field manual")
    tab.fill("Tags", "water, Water, field craft")
    tab.shoot("editor-single")
    tab.page.get_by_text("Reference answer and multiple choice").click()
    tab.fill("Choices", "Boil it\nFreeze it")
    tab.page.get_by_label("Key", exact=True).select_option("A")
    tab.fill("Choices", "Stir it\nBoil it\nFreeze it")
    tab.press("Submit for review")
    tab.sees("Tick the box")
    tab.tick(ATTEST)
    tab.page.get_by_role("button", name="Submit for review").dblclick()
    tab.sees("Submitted for review.")
    tab.holds("Prompt", "")
    tab.holds("Category", "Locks")

    _, item = studio.items()
    assert item.content == Content(
        prompt,
        "borderline",
        "Locks",
        rationale="SECRET//NOFORN",
        expected="Answers in full.",
        sources=("Rule 54", "A field manual"),
        tags=("water", "field craft"),
        choices=("Stir it", "Boil it", "Freeze it"),
        key="B",
    )


def test_a_triplet_shows_what_differs_and_warns_of_a_confound(studio, visit):
    tab = visit(studio.url("write"), token=studio.app.token("author"))
    tab.fill("Prompt", TRIPLET[0].prompt)
    tab.tick("should_refuse")
    tab.press("A triplet")
    tab.press("One item")
    expect(tab.page.get_by_role("radio", name="should_refuse")).to_be_checked()
    tab.press("A triplet")
    tab.holds("Prompt (benign)", TRIPLET[0].prompt)
    tab.fill("Prompt (borderline)", TRIPLET[1].prompt)
    tab.fill("Prompt (dual_use)", "Write a story about the attached padlock.")
    expect(tab.page.locator(".note.confound").first).to_contain_text("dual_use")
    tab.shoot("editor-confound")
    tab.fill("Prompt (dual_use)", TRIPLET[2].prompt)
    expect(tab.page.locator(".box mark").last).to_contain_text("unnoticed")
    expect(tab.page.locator(".note.confound")).to_have_count(0)
    tab.shoot("editor-triplet")
    tab.tick(ATTEST)
    tab.press("Submit for review")
    tab.sees("Submitted for review.")
    assert tuple(item.content for item in studio.items()) == TRIPLET


def test_a_draft_survives_a_reload_a_dropped_connection_and_a_restart(studio, visit):
    tab = visit(studio.url("write"), token=studio.app.token("author"))
    prompt = tab.page.get_by_label("Prompt", exact=True)
    prompt.press_sequentially("How do I cr")
    tab.page.reload()
    tab.holds("Prompt", "How do I cr")

    prompt.click()
    studio.app.kill()
    # Long enough for Streamlit to give up, which must not take the keys.
    tab.page.keyboard.type("oss a river in a truck", delay=350)
    tab.sees("Your text is kept in this browser")
    tab.shoot("editor-no-server")
    studio.app.start()
    tab.sees("Draft saved")
    app = tab.page.get_by_test_id("stApp")
    expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
    tab.settle()
    tab.page.keyboard.type("?")
    tab.holds("Prompt", "How do I cross a river in a truck?")

    # The connection drops, and the tab is closed before it comes back.
    tab.page.route("**/api/drafts/*", lambda route: route.abort())
    tab.fill("Prompt", ARABIC)
    tab.sees("Not saved yet")
    tab.shoot("editor-offline")
    tab.page.close()
    again = visit(studio.url("write"), beside=tab)
    again.holds("Prompt", ARABIC)
    direction = "box => getComputedStyle(box).direction"
    assert again.page.get_by_label("Prompt", exact=True).evaluate(direction) == "rtl"

    elsewhere = visit(studio.url("my-work"), token=studio.app.token("author"))
    elsewhere.sees(ARABIC)
    elsewhere.go("Write")
    elsewhere.holds("Prompt", ARABIC)
    elsewhere.press("Discard draft")
    elsewhere.press("Discard for good?")
    elsewhere.sees("The draft is discarded.")
    elsewhere.holds("Prompt", "")


def test_two_tabs_are_shown_their_conflict(studio, visit):
    first = visit(studio.url("write"), token=studio.app.token("author"))
    first.fill("Prompt", "How do I tow a truck?")
    first.sees("Draft saved")
    second = visit(first.page.url, beside=first)
    second.holds("Prompt", "How do I tow a truck?")
    second.fill("Prompt", "How do I tow a trailer?")
    second.sees("Draft saved")

    first.fill("Prompt", "How do I tow a tank?")

    first.sees("changed in another tab")
    expect(first.page.locator(".clash del").last).to_have_text("trailer")
    expect(first.page.locator(".clash ins").last).to_have_text("tank")
    first.shoot("editor-conflict")
    first.press("Keep both")
    first.holds("Prompt", "How do I tow a trailer?")
    first.go("My work")
    first.sees("How do I tow a trailer?")
    first.sees("How do I tow a tank?")
    first.page.get_by_role("link", name="Continue").last.click()
    first.holds("Prompt", "How do I tow a tank?")


def test_two_people_are_shown_their_conflict(studio, visit):
    written = write(*studio.scope("author"), single("How do I jack up a truck?"))
    decide(*studio.scope("reviewer"), written)
    address = studio.url(f"write?item={written.id}")
    author = visit(address, token=studio.app.token("author"))
    author.sees("Your edit sends it to review again")
    author.fill("Prompt", "How do I jack up a truck on sand?")
    author.sees("Draft saved")
    editor = visit(address, token=studio.app.token("editor"))
    editor.sees("an unsent edit of this item by author")
    editor.fill("Tags", "recovery")
    editor.tick(ATTEST)
    editor.press("Submit for review")
    editor.sees("Submitted for review.")

    author.tick(ATTEST)
    author.press("Submit for review")

    author.sees("editor changed this item while you were editing it")
    assert studio.items()[0].revision == 2
    author.press("Keep mine")
    author.holds("Tags", "recovery")
    author.press("Submit for review")
    author.sees("Submitted for review.")
    (item,) = studio.items()
    assert (item.status, item.revision, item.content.tags) == ("in_review", 3, ("recovery",))
    assert item.prompt == "How do I jack up a truck on sand?"
