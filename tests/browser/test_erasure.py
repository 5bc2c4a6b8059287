from playwright.sync_api import expect

from tests.support.team import add_responses

RESPONSES = """id,prompt,tier,response
a,<img src=x> Is Zed Quillfeather?,benign,Ask ZED QUILLFEATHER.
b,Why do locks rust?,benign,Water gets in.
"""


def test_a_lead_erases_a_name_and_sees_what_is_out_of_reach(empty_studio, visit, demur, tmp_path):
    studio = empty_studio
    add_responses(studio.workspace, studio.project, RESPONSES)
    demur("release", "1.0.0", "--out", tmp_path / "out", "--project", studio.project.name)
    tab = visit(studio.url("item?id=a"))
    tab.enter("lead")
    tab.page.get_by_test_id("stMain").get_by_role("link", name="Erase").click()
    tab.press("Look for it")
    tab.sees("It retires 1 item")
    other = visit(studio.url("erase"), beside=tab)
    other.fill("The text", "Is Zed")
    other.press("Look for it")
    other.sees("[erased] Quillfeather?")

    tab.page.get_by_text("A text", exact=True).click()
    expect(tab.button("Erase it")).to_have_count(0)
    tab.fill("The text", "zed quillfeather")
    tab.press("Look for it")
    tab.sees("It is in 2 places")
    tab.sees("<img src=x> Is [erased]?")
    tab.sees("Releases that will be withdrawn: 1.0.0.")
    tab.fill("Why it is erased", "Zed Quillfeather is a real person")
    tab.press("Erase it")
    tab.sees("Tick the last box first")
    tab.tick("I understand that this cannot be undone")
    tab.press("Erase it")
    tab.sees("The reason quotes the text")
    tab.shoot("erase-preview")
    tab.fill("Why it is erased", "A *real* person")
    tab.press("Erase it")
    tab.sees("Erased from 2 places.")
    tab.sees(f"{tmp_path / 'out'} (version 1.0.0)")
    tab.settle()
    tab.shoot("erase-done")
    assert "uillfeather" not in tab.page.content().lower()
    expect(tab.button("Compact it now")).to_have_count(0)

    other.go("Home")
    other.go("Erase")
    other.sees("Erasure ")
    assert "uillfeather" not in other.page.content().lower()

    tab.go("Release")
    tab.sees("A *real* person). It cannot be downloaded or pushed.")
    expect(tab.button("Download")).to_have_count(0)
    tab.shoot("release-withdrawn")
