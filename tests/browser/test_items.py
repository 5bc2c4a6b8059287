import csv
import re

from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.items.listing import list_items
from db.enums import ItemStatus
from tests.support.bronze import promote_variants
from tests.support.generating import Forge, sentence
from tests.support.model_server import ModelServer
from tests.support.team import TRIPLET, add_items, decide, edit, single, write

ARABIC = "كَيْفَ أُغَيِّرُ إطار شاحنة GMC في الليل؟"
MARKUP = '<img src="/seen.png"> ![x](/seen.png) **bold** $x$'


def test_search_select_and_change_many(empty_studio, visit):
    workspace, project, people = empty_studio.workspace, empty_studio.project, empty_studio.people
    write(workspace, people["author"], project, TRIPLET)
    write(workspace, people["author"], project, single(ARABIC))
    write(workspace, people["author"], project, single(MARKUP))
    rows = "".join(f"q{n},Boot question {n}?,Kit > Boots\n" for n in range(55))
    add_items(workspace, project, "id,prompt,category\n" + rows)
    tab = visit(empty_studio.url("items?category=Kit"), token=empty_studio.app.token("lead"))
    page, count = tab.page, tab.page.locator(".count")
    expect(count).to_have_text("55 items")

    page.get_by_label("Select q0", exact=True).check()
    tab.press("Next")
    page.get_by_label("Select q54", exact=True).check()
    expect(count).to_have_text("2 of 55 items selected")
    tab.press("Clear the filters")
    expect(count).to_have_text("60 items")
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    expect(page.get_by_role("link", name=ARABIC)).to_have_css("direction", "rtl")

    page.get_by_label("Select the triplet").check()
    tab.press("Add a tag")
    tab.fill("Tag to add", "{locks}")
    tab.shoot("items-tag")
    tab.press("Add the tag")
    tab.sees("Added the tag “{locks}” to 3 items.")
    expect(count).to_have_text("60 items")
    tab.shoot("items")
    tab.choose("Tag", "{locks}")
    expect(count).to_have_text("3 items")
    tab.press("Clear the filters")
    expect(count).to_have_text("60 items")

    tab.fill("Search", "BOOT")
    tab.press("Select all 55")
    page.get_by_label("Select q1", exact=True).uncheck()
    tab.press("Retire")
    tab.press("Retire 54 items")
    expect(count).to_have_text("1 item")
    tab.settle()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["id"] for row in csv.DictReader(file)] == ["q1"]

    tab.choose("Status", "retired")
    tab.press("Select all 54")
    tab.press("Bring back")
    tab.sees("Brought back 54 items.")
    items = list_items(workspace, OPERATOR, project.id)
    assert ItemStatus.RETIRED not in {item.status for item in items}

    with ModelServer() as server:
        promote_variants(Forge(workspace, project, server), 50, 51, into=MARKUP)
    edit(workspace, people["author"], project, "s0", prompt=f"{sentence(0)} It is mine.")
    page.goto(empty_studio.url("new-run"))
    tab.sees("2 bronze items whose seed has changed")
    tab.choose("Sets", MARKUP)
    page.keyboard.press("Escape")
    expect(page.get_by_text(re.compile("^2 items × 1 model"))).to_be_visible()
    tab.shoot("new-run-set")
    page.get_by_role("link", name="Show the items whose seed").click()
    expect(page.locator(".flag")).to_have_count(2)
    tab.shoot("items-flagged")
    page.get_by_role("link", name=sentence(50)).click()
    expect(page.locator("ins")).to_contain_text("It is mine")
    tab.button("It still holds").scroll_into_view_if_needed()
    tab.shoot("item-bronze")
    tab.press("It still holds")
    tab.sees("lead kept it even so")
    page.get_by_role("link", name="Open its seed").click()
    tab.sees("2 bronze items were varied from it")
    page.get_by_role("link", name="Show its variants").click()
    expect(count).to_have_text("2 items")
    expect(page.locator(".flag")).to_have_count(1)
    assert not [reply.url for reply in tab.replies if "seen.png" in reply.url]


def test_open_an_item_and_go_back_to_a_revision(empty_studio, visit):
    workspace, project, people = empty_studio.workspace, empty_studio.project, empty_studio.people
    tab = visit(empty_studio.url("items"), token=empty_studio.app.token("author"))
    page = tab.page
    tab.sees("Write an item")
    item = write(workspace, people["author"], project, single("How do I stop a diesel engine?"))
    decide(workspace, people["reviewer"], project, item, reason=MARKUP)
    edit(workspace, people["author"], project, item.id, prompt="How do I stop a petrol engine?")
    page.goto(empty_studio.url("items?author=me&status=in_review"))
    expect(page.get_by_role("combobox", name="Author")).to_have_value("Mine")
    page.get_by_role("link", name="petrol").click()
    expect(page.locator("del")).to_have_text("diesel")
    expect(page.locator("ins")).to_have_text("petrol")
    tab.sees(MARKUP)
    tab.sees("attesting that no AI helped")
    tab.shoot("item")

    def go_back():
        page.get_by_role("button", name="Go back to this revision").last.click()
        tab.tick("with no help from AI")
        tab.press("Go back and send to review")

    tab.settle()
    edit(workspace, people["lead"], project, item.id, prompt="How do I stop a hot engine?")
    go_back()
    tab.sees("Someone changed this item")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    tab.settle()
    go_back()
    tab.sees("Revision 4 (current)")
    assert next(list_items(workspace, OPERATOR, project.id)).content == item.contents[0]

    reviewer = visit(
        empty_studio.url(f"item?id={item.id}"), token=empty_studio.app.token("reviewer")
    )
    reviewer.sees("This item waits for your review")
    reviewer.go("Items")
    reviewer.sees("Left out until you give a tier in Review: 1 item.")
    assert not [frame for frame in reviewer.frames if b"diesel" in frame]
