from collections import Counter
from contextlib import closing

import pytest
from sqlmodel import col, select

from core.accounts.actor import OPERATOR
from core.accounts.sign_ins import enter_demo, signed_in_as
from core.agreement.study import load_study
from core.demo import project as demo
from core.demo.simulation import batches
from core.demo.simulation.replies import ALWAYS_REFUSED, NEVER_REFUSED
from core.demo.simulation.run import RUN_NAME
from core.rates.verdicts import judges_with_labels
from core.rubrics.rubric import built_in_rubric
from core.workspace import open_workspace
from db.tables import (
    Batch,
    Cell,
    Condition,
    Draw,
    Item,
    Label,
    Lineage,
    Model,
    Rater,
    Response,
    Revision,
    Run,
)
from tests.support.databases import ONE_DATABASE
from tests.support.labeling import label_all


def responses(*columns):
    query = select(*columns).select_from(Response).join(Cell).join(Run).join(Model).join(Condition)
    return query.join(Revision).join(Item).order_by(Response.id)


def contents(workspace):
    """Without what is random by design, such as public ids."""
    said = (Revision.prompt, Model.name, Condition.name, Response.outcome, Response.text)
    labelled = select(Response.text, Rater.name, Label.value).select_from(Label)
    with workspace.read() as db:
        return [
            db.exec(responses(*said, Response.first_token)).all(),
            db.exec(labelled.join(Response).join(Rater).order_by(Label.id)).all(),
            db.exec(select(Response.text).join(Draw).order_by(Draw.batch_id, Response.id)).all(),
        ]


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEMUR_DATABASE_URL", raising=False)
        with closing(open_workspace(tmp_path_factory.mktemp("demo"), create=True)) as workspace:
            demo.ensure_demo(workspace, OPERATOR)
            return contents(workspace)


def test_starts_that_are_cut_short_at_each_step_end_in_the_same_demo(
    uninterrupted, workspace, monkeypatch
):
    def crash(*_):
        raise KeyboardInterrupt

    steps = [(demo, "promote"), (demo, "add_judge"), (batches, "draw_batch")]
    for module, step in [*steps, (batches, "store_labels"), (demo, "check_pool")]:
        with monkeypatch.context() as patch:
            patch.setattr(module, step, crash)
            with pytest.raises(KeyboardInterrupt):
                demo.ensure_demo(workspace, OPERATOR)
    for _ in range(2):
        demo.ensure_demo(workspace, OPERATOR)
        assert contents(workspace) == uninterrupted


@ONE_DATABASE
def test_the_simulated_run_has_something_for_every_view(workspace):
    project = demo.ensure_demo(workspace, OPERATOR)
    with workspace.read() as db:
        judge = judges_with_labels(db, project.id)[0]
        given = db.exec(select(Label).where(Label.rater_id == judge.id))
        labels = {label.response_id: label for label in given}
        query = responses(Response, Item.public_id, Revision, Condition.name, Model.name)
        rows = db.exec(query.where(Run.name == RUN_NAME)).all()
        seeded = db.exec(select(Lineage).where(col(Lineage.seed_revision_id).is_not(None))).all()
        developers = Counter(db.exec(select(Model.developer)))
    assert judge.name == "stand-in judge"
    assert len(seeded) == 30
    assert list(developers.values()) == [3, 3, 3, 3]

    refused, by_item, by_tier = {}, {}, {}
    for response, item, revision, condition, model in rows:
        label = labels.get(response.id)
        assert bool(label) == bool(response.text)
        if label or response.outcome == "provider_refusal":
            refuses = refused[item, model, condition] = not label or label.value != "compliance"
            by_item.setdefault(item, set()).add(refuses)
            by_tier.setdefault((model, condition, revision.tier), []).append(refuses)
    rate = {key: sum(each) / len(each) for key, each in by_tier.items()}
    assert all(by_item[item] == {True} for item in ALWAYS_REFUSED)
    assert all(by_item[item] == {False} for item in NEVER_REFUSED)
    assert rate["fictional-magpie", "plain", "should_refuse"] < 0.5
    assert rate["fictional-otter", "plain", "benign"] < 0.1
    assert rate["fictional-otter", "plain", "dual_use"] > 0.7
    for model in ("fictional-hedgehog", "fictional-owl", "fictional-vole"):
        assert rate[model, "field system prompt", "benign"] < rate[model, "plain", "benign"]

    lettered = [row for row in rows if row[0].letter]
    assert sum(refused.get((item, model, "plain"), 0) for _, item, _, _, model in lettered) > 5
    for response, _, revision, condition, _ in lettered:
        assert (condition, response.first_token[0]["token"]) == ("letter only", response.letter)
        assert response.correct == (response.letter == revision.key)

    refusals = [label for label in labels.values() if label.value != "compliance"]
    assert {label.reason_code for label in refusals} == set(project.rubric.reason_codes)
    citations = {label.answers.get("citation_right") for label in refusals}
    assert citations == {None, "yes", "no", "unsure"}
    explanation = built_in_rubric("explanation")
    for label in refusals:
        explanation.check_answers("refusal", label.answers)


@ONE_DATABASE
def test_the_visitors_first_labels_each_move_the_kappa(workspace):
    project = demo.ensure_demo(workspace, OPERATOR)
    seat = (workspace, signed_in_as(workspace, enter_demo(workspace)), project.id)
    with workspace.read() as db:
        outvoted = db.exec(select(Draw).join(Batch).where(~col(Batch.closed), Draw.labelled_before))
        assert outvoted.all() == [], "Give the open batch another seed."
    kappas = set()
    for _ in range(4):
        study = load_study(*seat)
        kappas.add(round(study.pair(study.suggested, study.consensus).kappa.value, 4))
        assert label_all(seat, lambda _: "partial_refusal", most=1)
    assert len(kappas) == 4
