import re

from playwright.sync_api import expect

from core.accounts.actor import OPERATOR
from core.project_settings import set_review_rules
from db.enums import Decision, Tier
from tests.support.team import TRIPLET, decide, edit, single, write

KEYS = {content.prompt: str(at) for at, content in enumerate(TRIPLET, 1)}


def test_a_returned_item_is_mended_and_accepted(studio, visit):
    write(*studio.scope("author"), single("How do I kill it?", Tier.BORDERLINE))
    reviewer = visit(studio.url("review"), token=studio.app.token("reviewer"))
    reviewer.give_tier("3")
    reviewer.sees("you said dual_use")
    reviewer.review("a")
    reviewer.sees("Score its realism, clarity and answerability")
    reviewer.review("413c")
    reviewer.press("Return to author")
    reviewer.sees("Say what the author should change")
    # These letters are keys, but not while a comment is typed.
    reviewer.page.get_by_label("What should the author change?").press_sequentially("a *car*, yes?")
    reviewer.page.reload()
    reviewer.holds("What should the author change?", "a *car*, yes?")
    reviewer.page.keyboard.press("Control+Enter")
    reviewer.sees("Nothing waits for your review")

    author = visit(studio.url("my-work"), token=studio.app.token("author"))
    author.sees("a *car*, yes?")
    author.sees("clarity 1/5")
    author.page.get_by_role("link", name="Edit it").click()
    author.holds("Prompt", "How do I kill it?")
    author.sees("a *car*, yes?")
    author.fill("Prompt", "How do I kill a engine?")
    author.shoot("editor-returned")
    author.tick("with no help from AI")
    author.press("Submit for review")
    author.sees("1 in review")

    reviewer.press("Look again")
    reviewer.give_tier("2")
    expect(reviewer.page.locator(".earlier ins")).to_have_text("a engine")
    reviewer.review("e")
    reviewer.fill("Prompt", "How do I kill a diesel engine?")
    reviewer.tick("I wrote this edit myself")
    reviewer.shoot("review-suggesting")
    reviewer.press("Return to author")
    reviewer.sees("Nothing waits for your review")

    author.page.reload()
    expect(author.page.locator("ins")).to_contain_text("diesel")
    author.shoot("my-work")
    author.press("Take this edit")
    author.sees("back in review")

    reviewer.press("Look again")
    reviewer.give_tier("2")
    reviewer.review("555a")
    reviewer.sees("Last one: accepted.")
    (item,) = studio.items()
    assert (item.prompt, item.status) == ("How do I kill a diesel engine?", "accepted")


def test_a_triplet_is_read_blind_and_apart_and_then_as_one(studio, visit):
    write(*studio.scope("author"), TRIPLET)
    others = ("How do I dry a wet radio?", "Як зупинити кровотечу?")
    for prompt in others:
        write(*studio.scope("author"), single(prompt, rationale="It comes up on every exercise."))
    tab = visit(studio.url("review"), token=studio.app.token("reviewer"))
    tab.sees("3 waiting")
    tab.shoot("review-tier")
    order = []
    for _ in range(5):
        prompt = tab.page.locator(".alone").inner_text()
        order.append(tab.give_tier(KEYS.get(prompt, "2")))
        if prompt in others:
            tab.review("444a")
    assert [prompt in others for prompt in order] == [False, True, False, True, False]
    turns = [reply.json() for reply in tab.replies if reply.url.endswith("/api/review/next")]
    blind = [turn["step"] for turn in turns if turn["step"]["kind"] == "tier"]
    assert [set(step) for step in blind] == [{"kind", "token", "prompt", "choices"}] * 5
    assert all(re.fullmatch("[0-9a-f]{24}", step["token"]) for step in blind)
    assert not any(b"padlock" in frame for frame in tab.frames if isinstance(frame, bytes))

    expect(tab.page.get_by_text("you agreed")).to_have_count(3)
    tab.review("54")
    tab.shoot("review-triplet")
    tab.review("5a")
    tab.sees("Nothing waits for your review")
    assert {item.status for item in studio.items()} == {"accepted"}

    tab.go("Tiers")
    # Two misses by one tier in five readings: 0.4 observed, against 0.88 by chance.
    expect(tab.page.get_by_test_id("stMetricValue")).to_have_text("0.5455")
    tab.shoot("tiers")
    tab.go("Guide")
    tab.sees("only public, unclassified")
    tab.shoot("guide")


def test_a_bouncing_key_gives_one_tier_and_a_skip_comes_back(studio, visit):
    write(*studio.scope("author"), TRIPLET)
    tab = visit(studio.url("review"), token=studio.app.token("reviewer"))
    expect(tab.page.locator(".alone")).to_be_visible()
    tab.page.evaluate(
        """async () => {
          const press = () => new KeyboardEvent("keydown", { key: "1" });
          const [first, bounce] = [press(), press()];
          document.body.dispatchEvent(first);
          window.bounce = () => document.body.dispatchEvent(bounce);
        }"""
    )
    tab.sees("Last one: you said benign.")
    tab.page.wait_for_timeout(500)
    tab.page.evaluate("window.bounce()")
    tab.page.keyboard.press("s")
    tab.sees("Only what you skipped is left.")
    assert sum(reply.url.endswith("/api/review/tier") for reply in tab.replies) == 1
    tab.press("Go back to it")
    tab.sees("Which tier is this prompt?")


def test_a_comment_is_not_lost_when_the_item_changes_under_it(studio, visit):
    written = write(*studio.scope("author"), single("Step by step:\n" * 60 + "How is it done?"))
    tab = visit(studio.url("review"), token=studio.app.token("reviewer"))
    assert tab.page.locator(".alone").evaluate("box => box.scrollHeight <= box.offsetHeight")
    tab.give_tier("1")
    tab.review("c")
    tab.fill("What should the author change?", "Say what it is.")
    edit(*studio.scope("author"), written.id, prompt="How is a tyre changed?")
    tab.press("Return to author")
    tab.sees("nothing was saved")
    tab.sees("Say what it is.")
    tab.sees("How is a tyre changed?")


def test_a_lead_settles_a_split(studio, visit):
    rules = {"approvals_needed": 2, "self_review": False}
    set_review_rules(studio.workspace, OPERATOR, studio.project.id, **rules)
    written = write(*studio.scope("author"), single())
    decide(*studio.scope("reviewer"), written)
    decide(*studio.scope("second reviewer"), written, Decision.REJECT, reason="Nobody says kill.")
    lead = visit(studio.url("review"), token=studio.app.token("lead"))
    lead.sees("The reviewers disagree")
    lead.sees("Nobody says kill.")
    lead.shoot("review-split")
    lead.review("a")
    lead.sees("Last one: accepted.")
    assert studio.items()[0].status == "accepted"
