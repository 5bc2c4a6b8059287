from dataclasses import asdict

from playwright.sync_api import expect
from sqlmodel import col, select

from core.accounts.actor import OPERATOR
from core.filtering.checking import check_pool
from core.filtering.instruments import Instruments
from core.filtering.queues import deal
from core.filtering.stages import Queue
from core.filtering.triage import NewRuling, rule
from core.generation.asks import Ask
from core.generation.briefs import add_briefs, add_candidates
from core.generation.pools import ensure_pool
from core.generation.seeds import choose_seeds, source_of
from core.generation.templates import SCORING, stored_template
from core.jobs.control import add_budget
from core.models.names import model_id
from core.runs.request import ItemChoice
from db.enums import JudgmentStatus, Ruling, Strategy
from db.tables import Candidate, Generation, Score, Triage
from tests.support.generating import GOOD, sentence

HOSTILE = "Why does <b>my</b> lock <img src=//127.0.0.1:1/a> show ![rust](//127.0.0.1:1/b) spots?"


def plant(studio, realism_of):
    """A checked and scored pool, from the project's one item. Gives its id."""
    project, strategy = studio.project.id, Strategy.PARAPHRASE
    with studio.workspace.transaction() as db:
        writer, scorer = (model_id(db, project, name) for name in ("secret-otter", "secret-heron"))
        template, scoring = (stored_template(db, project, n).id for n in (strategy, SCORING))
        pool = ensure_pool(db, project, "from gold")
        pool.instruments = asdict(Instruments({"secret-heron": "secret-heron"}, scoring))
        made = {"name": "first", "plan": {}, "budget_id": add_budget(db, None)}
        db.add(generation := Generation(project_id=project, pool_id=pool.id, **made))
        db.flush()
        (seeds,) = choose_seeds(db, project, ItemChoice()).units
        ask = Ask("writer", strategy, source_of(seeds), len(realism_of), (seeds[0].revision_id,))
        (brief,) = add_briefs(db, generation.id, [ask], {"writer": writer}, {strategy: template})
        ids = add_candidates(db, pool.id, [(brief, [prompt]) for prompt in realism_of])
        scored = {"model_id": scorer, "template_id": scoring, "status": JudgmentStatus.LABELLED}
        for id_, realism in zip(ids, realism_of.values(), strict=True):
            db.add(Score(candidate_id=id_, note="secret", **scored, **GOOD | {"realism": realism}))
        pool_id = pool.id
    check_pool(studio.workspace, OPERATOR, project, pool_id)
    return pool_id


def rulings(studio, pool_id):
    with studio.workspace.read() as db:
        own = select(Candidate.prompts, Triage).join(Triage).where(Candidate.pool_id == pool_id)
        rows = db.exec(own.order_by(col(Triage.id)))
        return [((each.prompts or written)[0], each.ruling, each.reason) for written, each in rows]


def on_screen(tab, count):
    expect(tab.page.locator(".count")).to_have_text(count)
    return tab.page.locator(".candidate .passage").inner_text()


def test_a_reviewer_rules_blind_by_keys_and_changes_a_ruling(studio, visit):
    pool_id = plant(studio, {**{sentence(n): 5 for n in range(4)}, HOSTILE: 1})
    tab = visit(studio.url(""), token=studio.app.token("reviewer"))
    tab.page.get_by_role("link", name="Triage them").click()
    keys = tab.page.keyboard

    first = on_screen(tab, "4 left")
    expect(tab.page.locator(".origin .passage")).to_have_text("Why do locks rust?")
    tab.key("k")
    keys.down("k")
    second = on_screen(tab, "3 left · 1 ruled on")
    tab.page.wait_for_timeout(320)
    keys.down("k")  # Still held.
    keys.up("k")
    tab.key("d")
    keys.press("2")
    third = on_screen(tab, "2 left · 2 ruled on")
    tab.key("e")
    keys.type(" Asked by a desk clerk.")
    keys.press("Control+Enter")
    on_screen(tab, "1 left · 3 ruled on")
    keys.press("s")
    tab.sees("Only what you skipped is left")
    keys.press("Backspace")
    tab.sees("Your ruling: kept with your edit")
    keys.press("d")
    keys.type("A clerk has 2 keys")
    keys.press("Enter")
    tab.sees("Only what you skipped is left")
    tab.key("Enter")
    fourth = on_screen(tab, "1 left · 3 ruled on")
    tab.key("k")
    tab.sees("This queue is finished")
    assert rulings(studio, pool_id) == [
        (first, "keep", ""),
        (second, "drop", "It asks for something else"),
        (f"{third} Asked by a desk clerk.", "edit", ""),
        (third, "drop", "A clerk has 2 keys"),
        (fourth, "keep", ""),
    ]

    tab.choose("Queue", "Dropped by the filter")
    assert on_screen(tab, "1 left") == HOSTILE
    tab.sees("low realism")
    expect(tab.page.locator(".card img, .card b")).to_have_count(0)
    replies = [reply.text() for reply in tab.replies if "/api/triage/" in reply.url]
    sent = "".join([*replies, *map(str, tab.frames)])
    assert first in sent
    assert [word for word in ("secret", "1 of 5", "faithfulness") if word in sent] == []


def test_the_desk_moves_on_from_a_candidate_that_another_has_ruled_on(studio, visit):
    pool_id = plant(studio, {sentence(n): 5 for n in range(2)})
    tab = visit(studio.url("triage"), token=studio.app.token("reviewer"))
    taken = on_screen(tab, "2 left")
    other = (studio.workspace, studio.people["second reviewer"], studio.project.id, pool_id)
    (card,) = (each for each in deal(*other, Queue.KEPT).cards if each.prompts == (taken,))
    rule(*other, NewRuling(card.id, Ruling.KEEP))

    tab.key("d")
    tab.page.keyboard.press("1")

    tab.sees("The last one was not saved. second reviewer ruled")
    assert on_screen(tab, "1 left") != taken
    assert rulings(studio, pool_id) == [(taken, "keep", "")]


def test_a_ruling_that_is_not_saved_says_so_and_keeps_what_was_typed(studio, visit):
    pool_id = plant(studio, {sentence(1): 5})
    tab = visit(studio.url("triage?pool=none&queue=audit"), token=studio.app.token("reviewer"))
    tab.sees("The pool in that link is not here")
    on_screen(tab, "1 left")
    typed = f"{sentence(1)} Write to clerk@example.com"

    tab.key("e")
    tab.page.get_by_label("Edit the prompt").fill(typed)
    tab.page.route("**/api/triage/rule", lambda route: route.abort(), times=1)
    tab.page.keyboard.press("Control+Enter")
    tab.sees("Not saved. The server did not answer")
    tab.page.reload()
    tab.holds("Edit the prompt", typed)
    tab.page.keyboard.press("Control+Enter")
    tab.sees("Not saved. The edit holds what looks like an e-mail address")

    with studio.workspace.read() as db:
        id_ = db.exec(select(Candidate.public_id).where(Candidate.pool_id == pool_id)).one()
    other = (studio.workspace, studio.people["second reviewer"], studio.project.id, pool_id)
    rule(*other, NewRuling(id_, Ruling.KEEP))
    tab.page.get_by_label("Edit the prompt").fill(sentence(2))
    tab.press("Save and keep")
    tab.sees("Not saved. second reviewer ruled on this candidate meanwhile")
    tab.holds("Edit the prompt", sentence(2))
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("s")
    tab.sees("Nothing waits in this queue")

    whose = {"project": studio.project.id, "person": studio.people["reviewer"].person_id}
    body = whose | {"pool": pool_id, "id": "\0", "ruling": "keep", "reason": "", "prompts": []}
    body |= {"seedFlag": "", "replaces": 0}
    changes = ({}, {"pool": 0}, {"prompts": [1]}, {"ruling": "burn"}, {"person": 0})
    url = f"{studio.app.url}/api/triage/rule"
    statuses = [tab.page.request.post(url, data=body | change).status for change in changes]
    assert statuses == [404, 404, 400, 400, 403]
    assert rulings(studio, pool_id) == [(sentence(1), "keep", "")]
