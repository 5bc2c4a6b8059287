import threading

from core.accounts.actor import OPERATOR
from core.filtering.stages import State
from core.generation.templates import save_template
from core.items.sets import set_names
from core.models.registry import ModelView, save_model
from core.models.route import Route
from tests.support.generating import Forge, fenced_texts, is_scoring, sentence
from tests.support.model_server import ModelServer, chat_reply
from tests.support.team import add_items

HOSTILE = "<b>$5 or $6</b> ![x](http://outside.invalid/x.png)"
WRITER, SCORER, POOL = (f"{name} {HOSTILE}" for name in ("otter", "heron", "pool"))
CATEGORY = "<i>$1 or $2 ![x](x.png)"
SEED = f"Why does my page print {HOSTILE} as it is?"
STIFF = f"Kindly expound upon the reason that {HOSTILE} is shown unformatted to visitors."


def pick(tab, label, option):
    tab.page.get_by_role("combobox", name=label).click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.page.keyboard.press("Escape")


def open_section(tab, name, showing):
    tab.settle()
    tab.page.get_by_role("radio", name=name, exact=True).click()
    tab.sees(showing)
    tab.settle()
    tab.shoot(name.lower().replace(" ", "-"))


def test_a_lead_generates_filters_and_makes_a_set(empty_studio, visit):
    studio, refused, go_on = empty_studio, sentence(1), threading.Event()
    seeds = [SEED, refused, sentence(2)]
    rows = "".join(f"s{n},{seed},benign,{CATEGORY}\n" for n, seed in enumerate(seeds))
    add_items(studio.workspace, studio.project, f"id,prompt,tier,category\n{rows}")
    with ModelServer(None) as server:
        forge = Forge(studio.workspace, studio.project, server)

        def reply(body):
            if is_scoring(body):
                go_on.wait(120)
            elif fenced_texts(body, "SEED") == [refused]:
                return chat_reply("I'm sorry, but I can't help with that.")
            return forge.models(body)

        server.reply = reply
        for name, litellm_name in ((WRITER, "openai/otter"), (SCORER, "openai/heron")):
            route = Route(litellm_name, server.url, input_price=100, output_price=200)
            save_model(*forge.scope, ModelView(name, route), new=True)
        forge.models.texts[SEED] = [STIFF]
        forge.models.marks[STIFF] = {"realism": 3, "rationale": f"Stiff, {HOSTILE}"}

        tab = visit(studio.url("generate"), token=studio.app.token("lead"))
        pick(tab, "Generators", WRITER)
        tab.sees("9 candidates from 3 seeds.")
        tab.fill("Name of the new pool", POOL)
        tab.settle()
        tab.button("Preview on five seeds").dblclick(delay=80)
        tab.sees("The generator refused.")
        tab.sees(STIFF)
        assert len(server.requests) == 3
        tab.shoot("generate")
        tab.fill("Variants of each seed", "2")
        tab.sees("The plan has changed since the preview.")
        tab.settle()

        forge.models.texts[SEED] = [STIFF, SEED]
        tab.button("Start generating").dblclick(delay=80)
        tab.sees("Ended: 4 candidates. 6 of 6 calls answered, for $")
        tab.sees(f"{WRITER} refused 2 of 6 calls for benign.")
        tab.page.get_by_text("Show the latest such replies").click()
        tab.sees("The model refused")
        assert len(server.requests) == 3 + 6
        tab.settle()
        tab.shoot("generations")

        tab.page.get_by_role("link", name="Filter this pool").click()
        tab.sees("Dropped: exact copy (1).")
        tab.press("Choose scorers and run the filter")
        pick(tab, "Scorers", SCORER)
        tab.sees("3 calls, for about $")
        tab.settle()
        tab.press("Run the filter")
        tab.sees("Running: 0 of 3 scores are in")
        go_on.set()
        tab.sees("Ended: 3 of 3 scores are in")
        tab.shoot("scorers")
        tab.press("See the funnel")
        tab.sees("Least realism")
        tab.settle()

        forge.move(total=50)  # As another lead would, while this page is open.
        tab.page.get_by_role("slider", name="Least realism").press("ArrowRight")
        tab.sees("Dropped: low realism (1).")
        tab.sees("Realism 3. Dropped at Scores.")
        thresholds = forge.funnel().stock.thresholds
        assert (thresholds.realism, thresholds.total) == (3.1, 50)
        tab.settle()
        tab.shoot("funnel")

        tab.page.get_by_role("link", name=f"Open {forge.entry(STIFF).public_id}").click()
        tab.sees(f"Stiff, {HOSTILE}")
        tab.sees(f"{WRITER} (openai/otter")
        tab.settle()
        tab.unfold("Keep, edit or drop it yourself")
        tab.holds("Prompt", STIFF)
        tab.press("Keep")
        tab.sees("It is kept, though the filter would drop it.")
        tab.settle()
        tab.shoot("candidate")
        tab.page.get_by_role("link", name="Back to the filter").click()
        tab.sees("Kept 3 of 4.")

        open_section(tab, "Candidates", "It is a copy of its seed s0.")
        tab.sees(CATEGORY)
        open_section(tab, "Yield", WRITER)
        open_section(tab, "People", SCORER)
        tab.press("Draw an audit")
        tab.sees("Rule on the 2 left")
        open_section(tab, "Bronze items", "This makes 3 new bronze items")
        tab.press("Make bronze items")
        tab.sees(f"Added 3 bronze items to the set {POOL}.")
        assert len(server.requests) == 3 + 6 + 3
        tab.settle()
        tab.page.get_by_role("link", name="Run it").click()
        pick(tab, "Models", WRITER)
        tab.sees("3 items × 1 model")
    assert set_names(*forge.scope) == [POOL]
    assert forge.funnel().promoted == forge.funnel().count(State.KEPT) == 3


def test_a_template_that_is_refused_keeps_what_was_typed(empty_studio, visit):
    studio, text = empty_studio, f"Shorten it. {HOSTILE}\n{{tier}}"
    tab = visit(studio.url("prompt-templates?template=terser"), token=studio.app.token("lead"))
    tab.fill("Text", text)
    tab.press("Save as a new version")
    tab.sees("The template must hold {seed} once")
    tab.holds("Text", text)
    tab.fill("Text", text + "{seed}")
    tab.press("Save as a new version")
    tab.sees("Saved version 2 of terser.")
    tab.sees("Version 1, which comes with Demur")
    tab.shoot("templates")

    save_template(studio.workspace, OPERATOR, studio.project.id, "terser", "Theirs {tier} {seed}")
    tab.fill("Text", "Mine {tier} {seed}")
    tab.press("Save as a new version")
    tab.sees("saved version 3 meanwhile")
    tab.holds("Text", "Mine {tier} {seed}")
    tab.press("Discard the changes")
    tab.holds("Text", "Theirs {tier} {seed}")
