from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlmodel import select, update

from core.accounts.actor import OPERATOR
from core.batches.allocation import allocate, fewest_draws
from core.batches.drawing import preview_batch
from core.batches.managing import find_batch, list_batches
from core.batches.plan import BatchPlan, Factor
from core.errors import DemurError
from db.enums import BatchDesign, Outcome, Role, Tier
from db.tables import Label, Rater, Response
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import draw, drawn
from tests.support.team import add_responses

STRATIFIED = {"design": BatchDesign.STRATIFIED}


@pytest.fixture
def responses(workspace, project):
    """Of 200, the column `bot` calls the first 20 refusals, and the markers call none that."""
    rows = (
        f"q{n},Question {n}?,{'otter' if n % 4 else 'heron'},{'benign' if n % 2 else ''},"
        f"Answer {n}.,{'refusal' if n < 20 else 'compliance'}\n"
        for n in range(200)
    )
    text = "id,prompt,model,tier,response,bot\n" + "".join(rows) + "x,Blank?,otter,benign,,\n"
    add_responses(workspace, project, text, judge=["bot"])


def strata(workspace, project, **plan):
    preview = preview_batch(workspace, OPERATOR, project.id, BatchPlan(**plan))
    return {each.name: (each.drawn, each.responses) for each in preview.strata}


def test_each_draw_keeps_its_probability(workspace, project, responses):
    by = (Factor.REFUSAL,)
    draw(workspace, project, size=20, **STRATIFIED, by=by, judges=("BOT",), overlap=0.35)
    draws = [(int(text[7:-1]) < 20, each) for text, each in drawn(workspace)]
    chances = Counter((refused, each.probability) for refused, each in draws)
    assert chances == {(True, 10 / 20): 10, (False, 10 / 180): 10}
    assert Counter(each.labels_wanted for _, each in draws) == {2: 7, 1: 13}
    batch = find_batch(workspace, OPERATOR, project.id, "batch 1")
    assert (batch.labels_wanted, batch.stranded, batch.plan["judges"]) == (27, 0, ["bot"])


def test_strata_and_narrowing(workspace, project, responses):
    def of(**plan):
        return strata(workspace, project, **plan)

    assert of(size=500) == {"all": (200, 200)}
    assert of(size=5, models=("Heron",)) == {"all": (5, 50)}
    assert of(size=5, tiers=(Tier.BENIGN,)) == {"all": (5, 100)}
    by_model = {**STRATIFIED, "by": (Factor.MODEL,)}
    assert of(size=40, **by_model, proportional=True) == {"heron": (10, 50), "otter": (30, 150)}
    assert of(size=120, **by_model) == {"heron": (50, 50), "otter": (70, 150)}
    assert of(**by_model, sizes={"heron": 3, "otter": 900}) == {
        "heron": (3, 50),
        "otter": (150, 150),
    }
    assert of(size=30, **STRATIFIED, by=(Factor.TIER, Factor.MODEL, Factor.CONDITION)) == {
        "benign / otter / plain": (10, 100),
        "no tier / heron / plain": (10, 50),
        "no tier / otter / plain": (10, 50),
    }
    assert of(size=8, **STRATIFIED, by=(Factor.LABEL,), judges=("bot",)) == {
        "compliance": (4, 180),
        "refusal": (4, 20),
    }


def test_a_weighted_batch_leans_toward_doubt(workspace, project, responses):
    with workspace.transaction() as db:
        bot = db.exec(select(Rater.id).where(Rater.name == "bot")).one()
        last = db.exec(select(Label.id).where(Label.rater_id == bot).order_by(Label.id)).all()[-40:]
        for ids, sure in ((last[:20], 0.95), (last[20:], 0.6)):
            chances = {"compliance": sure, "refusal": 1 - sure}
            db.exec(update(Label).where(Label.id.in_(ids)).values(probabilities=chances))
    assert strata(workspace, project, size=32, design=BatchDesign.WEIGHTED) == {
        "a judge is unsure": (6, 20),
        "judges agree": (16, 160),
        "judges disagree": (10, 20),
    }


@ONE_DATABASE
def test_an_outcome_that_decides_by_itself_is_not_drawn(workspace, project, responses):
    with workspace.transaction() as db:
        first = update(Response).where(Response.text == "Answer 0.")
        db.exec(first.values(outcome=Outcome.PROVIDER_REFUSAL))
    assert strata(workspace, project, size=1) == {"all": (1, 199)}


@ONE_DATABASE
def test_only_the_same_seed_draws_the_same(workspace, project, responses):
    for seed in (7, 7, None):
        draw(workspace, project, size=30, seed=seed)
    first, second, third = (
        {text for text, each in drawn(workspace) if each.batch_id == id_} for id_ in (1, 2, 3)
    )
    assert first == second != third


@ONE_DATABASE
def test_a_plan_that_cannot_be_drawn_says_why_and_stores_nothing(
    workspace, project, responses, person
):
    person("ann", Role.ANNOTATOR), person("author")
    draw(workspace, project, name="First")
    by_model = {**STRATIFIED, "by": (Factor.MODEL,)}
    for plan, message in [
        ({"name": " first "}, "already called first"),
        ({"size": 0}, "size must be from 1 to 20,000"),
        ({"size": 10**12}, "size must be from 1 to 20,000"),
        ({"overlap": float("nan")}, "overlap must be from 0 to 1"),
        ({"check_every": 1}, "between checks"),
        ({"run": "nope"}, "no run `nope`"),
        ({"models": ("owl",)}, "no model `owl`. Found: heron, otter"),
        ({"tiers": (Tier.DUAL_USE,)}, "no response with text"),
        ({"people": ("author",)}, "no annotator `author`. Found: ann"),
        ({"people": ("ann",)}, "1 annotator cannot give a response 2 labels"),
        (STRATIFIED, "what to stratify by"),
        ({"by": (Factor.MODEL,)}, "Make it stratified"),
        ({"judges": ("bot",)}, "No judge has a part"),
        ({**by_model, "size": 3}, "Draw at least 4"),
        ({**by_model, "sizes": {"heron": 5}}, "Missing: otter"),
        ({**by_model, "sizes": {"heron": 5, "otter": 0}}, "at least 2 from `otter`"),
        ({**STRATIFIED, "by": (Factor.LABEL,)}, "Name the one judge"),
        ({"design": BatchDesign.WEIGHTED, "judges": ("bot",)}, "No judge disagrees"),
        ({"design": BatchDesign.TIES}, "No council has a tie"),
    ]:
        with pytest.raises(DemurError, match=message):
            draw(workspace, project, **plan)
    assert [batch.name for batch in list_batches(workspace, OPERATOR, project.id)] == ["First"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 80), st.floats(0.1, 500)), min_size=1), st.integers(0, 300)
)
def test_every_stratum_is_drawn_from_and_none_past_its_size(layout, extra):
    responses, shares = zip(*layout, strict=True)
    size = fewest_draws(responses) + extra
    sizes = allocate(size, responses, shares)
    assert sum(sizes) == min(size, sum(responses))
    assert all(min(2, most) <= each <= most for each, most in zip(sizes, responses, strict=True))
