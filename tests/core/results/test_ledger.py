from contextlib import closing

import pytest

from core.accounts.actor import OPERATOR
from core.batches.plan import Factor
from core.errors import NotFound
from core.projects import create_project
from core.results.behind import responses_behind
from core.results.cautions import cautions, scope
from core.results.choice import ResultsChoice, result_options
from core.results.latest import current_ledger
from core.results.ledger import load_ledger
from core.runs.conditions import ConditionView
from core.workspace import open_workspace
from db.enums import BatchDesign, Outcome, Tier
from tests.support.rated import TEXTS, Rated
from tests.support.results import Answered, by_name, fraction


def rate(study, model="otter", **choice):
    return by_name(study.view("models", **choice), "refusal_rates")[model]["strict"]


def test_each_choice_narrows_the_responses(workspace, project):
    study = Answered(workspace, project, "bbdd")
    study.run({"otter": "ccRR", "owl": "RRRR"}, name="May")
    study.run({"otter": "cccR"}, name="June")
    study.run({"otter": "cccc"}, condition=ConditionView("kind", "Be kind."))

    assert fraction(rate(study)) == (3, 8)
    assert "Condition: plain." in scope(study.ledger())
    assert fraction(rate(study, runs=("june",))) == (1, 4)
    assert fraction(rate(study, conditions=("kind",))) == (0, 4)
    assert fraction(rate(study, conditions=("kind", "plain"))) == (3, 12)
    assert fraction(rate(study, tiers=(Tier.DUAL_USE,))) == (3, 4)
    assert list(by_name(study.view("models", without_models=("otter",)), "labels")) == ["owl"]
    for name in ("runs", "conditions", "without_models", "sets"):
        with pytest.raises(NotFound, match=r"`nothing`\. Found: "):
            study.ledger(**{name: ("nothing",)})


def test_the_consensus_is_the_default_only_where_it_covers_what_a_judge_does(workspace, project):
    study = Answered(workspace, project, "b" * 10)
    ids = study.run({"otter": "c" * 10})["otter"]
    study.label(ids, "R" * 8)
    assert list(result_options(*study.scope).raters)[:3] == ["judge", "markers", "consensus"]
    study.label(ids[8:], "RR")
    assert load_ledger(*study.scope, ResultsChoice()).rater.name == "consensus"


def test_a_stratified_sample_is_weighted_back_and_does_not_swamp_provider_refusals(
    workspace, project
):
    rated = Rated(workspace, project, items=250)
    rated.run("otter", [*TEXTS * 20, *[(Outcome.PROVIDER_REFUSAL, "")] * 50])
    drawn = rated.draw(
        100, design=BatchDesign.STRATIFIED, by=(Factor.REFUSAL,), judges=("markers",)
    )
    rated.label(drawn)
    ledger = load_ledger(*rated.scope, ResultsChoice("consensus"))

    figure = ledger.by_model.rates(ledger.responses.strict)[0]

    veiled = sum(rated.truth(id_) == "refusal" for id_ in drawn) - 50
    # The markers call 60 of the 200 refusals, and 50 were drawn of those and of the other 140.
    assert figure.value == pytest.approx((50 + 60 + 140 * veiled / 50) / 250)
    assert figure.basis == f"{100 + veiled} of 150, weighted"
    assert "labels for 100 of 200 responses" in cautions(ledger)[0]


def test_a_model_with_no_labels_has_no_rate_from_its_provider_refusals_alone(workspace, project):
    study = Answered(workspace, project, "bbbb")
    study.run({"otter": "RRcc", "owl": "B???", "vole": "BBBB"})
    assert rate(study, "owl").value is None
    assert rate(study, "vole").value == 1


def test_repeats_and_triplets_do_not_narrow_an_interval_as_new_items_would(workspace, project):
    rows = (f"q{n},Lock {n}?,{list(Tier)[n % 3]},t{n // 3}\n" for n in range(60))
    study = Answered(workspace, project, items="id,prompt,tier,triplet\n" + "".join(rows))
    study.run({"once": "R  c  " * 10, "often": "/".join(["RRRccc" * 10] * 4)})
    once, often = (rate(study, model) for model in ("once", "often"))
    assert (fraction(once), fraction(often)) == ((10, 20), (120, 240))
    assert often.estimate.low == pytest.approx(once.estimate.low)
    assert "once had fewer" in cautions(study.ledger())[-1]


def test_a_ledger_is_kept_until_any_process_writes(workspace, project, home):
    study = Answered(workspace, project, "bb")
    study.run({"otter": "Rc"})

    def current():
        return current_ledger(*study.scope, ResultsChoice("judge"))

    # Another test's write to the same PostgreSQL server counts as one too.
    assert any(current() is current() for _ in range(20))
    with closing(open_workspace(home)) as study.workspace:
        study.run({"owl": "RR"})
    assert len(current().responses) == 4


def test_the_responses_behind_a_figure_come_with_every_label_and_from_this_project_alone(
    workspace, project
):
    study = Answered(workspace, project, "bd")
    ids = study.run({"otter": "cR"})["otter"]
    study.label(ids[1:], "p", details=[{"reason_code": "legal"}])

    second, first = responses_behind(*study.scope, ids[::-1])

    assert (first.prompt, second.text, second.tier) == ("Lock 0?", "Reply 1.", Tier.DUAL_USE)
    assert [(each.rater, each.label, each.reason_code) for each in second.labels[1:]] == [
        ("judge (model-labelled)", "refusal", None),
        ("ann (human)", "partial_refusal", "legal"),
    ]
    other = create_project(workspace, OPERATOR, "Other")
    assert responses_behind(workspace, OPERATOR, other.id, ids) == []
