import numpy as np
import pytest
from sqlmodel import select, update

from core.accounts.actor import OPERATOR
from core.batches.plan import Factor
from core.errors import InvalidInput, NotAllowed, NotFound
from core.projects import create_project
from core.rates.counting import Counting, counting
from core.rates.listings import detail_listings
from core.rates.project import RateQuestion, Split, project_rates, rate_choices
from core.rates.wording import description, notes
from core.runs.conditions import ConditionView, add_condition
from core.stats.corrected import Rows, Target, corrected_rate
from core.stats.estimate import Undefined
from db.enums import BatchDesign, Outcome, RaterKind, RemarkKind, Say
from db.tables import Cell, Condition, Rater, Remark, Response, Run
from tests.support.agreeing import add_labels
from tests.support.databases import ONE_DATABASE
from tests.support.rated import ANSWER, PLAIN, TEXTS, VEILED, Rated


@pytest.fixture
def rated(workspace, project, person):
    person("annotator")
    return Rated(workspace, project)


def width(rate):
    return rate.high - rate.low


def test_every_outcome_is_counted_one_way():
    assert {counting(each, has_text=text) for each in Outcome for text in (0, 1)} == set(Counting)


@ONE_DATABASE
def test_a_tie_between_two_kinds_of_refusal_is_a_refusal(workspace, project):
    add_labels(workspace, project, a="ccccccrrrr", b="ccccccrrpp", judge="ccccccrrcc")
    overall = project_rates(workspace, OPERATOR, project.id, RateQuestion()).overall
    assert (overall.counts.tied, overall.bounds) == (0, None)
    assert overall.rates.human_only.value == overall.rates.corrected.value == 0.4


def test_a_random_batch_corrects_the_judge(rated):
    ids = rated.run("otter")
    drawn = rated.draw(80)
    rated.label(drawn)
    # Picked by hand, so they must change nothing.
    picked = [id_ for id_ in ids if rated.texts[id_] == VEILED and id_ not in drawn]
    rated.label(picked)
    [otter] = rated.rates().groups
    said = np.array([rated.texts[id_] == PLAIN for id_ in ids], float)
    truth = np.array([rated.texts[id_] != ANSWER if id_ in drawn else np.nan for id_ in ids])
    expected = corrected_rate(Rows(said, truth), Target.POPULATION)
    assert otter.rates.corrected.as_json() == pytest.approx(expected.as_json(), abs=1e-9)
    assert otter.rates.judge_only.high < 0.5
    assert expected.low < 0.5 < expected.high
    assert width(expected) < width(otter.rates.human_only)
    assert (otter.counts.labelled, otter.counts.undrawn_labels) == (80, len(picked))
    assert (otter.weighted, otter.same_because, otter.counts.heavy_labels) == (False, None, 0)


@ONE_DATABASE
def test_a_batch_that_is_barely_begun_is_weighted_and_called_rough(rated):
    rated.run("otter")
    rated.run("heron", [PLAIN] * 100 + [VEILED] * 90 + [ANSWER] * 10)
    rated.label(rated.draw(60, models=("otter",)))
    second = rated.draw(60, models=("heron",))
    with pytest.raises(InvalidInput, match="Nobody has begun"):
        rated.rates(batch="Batch 2")
    rated.label(second[:1])
    result = rated.rates()
    assert result.weighted
    assert "weighted back" in " ".join(description(result))
    assert result.overall.rates.corrected.low < 0.725 < result.overall.rates.corrected.high
    assert "1 label for 50% of All models" in " ".join(notes(result))


@ONE_DATABASE
def test_a_whole_that_is_at_odds_with_its_parts_says_so(rated):
    rated.run("lynx", [ANSWER] * 200)
    rated.run("mole", [VEILED] * 200)
    drawn = rated.draw(100)
    rated.label(drawn[:2] + drawn[-8:])
    said = " ".join(notes(rated.rates()))
    assert "All models is 80.0%, but its parts average 50.0%" in said


@ONE_DATABASE
def test_another_batchs_labels_are_not_called_picked(rated):
    rated.run("otter")
    rated.label({*rated.draw(40), *rated.draw(60)})
    said = " ".join(notes(rated.rates(batch="batch 1")))
    assert "Not drawn in Batch 1" in said
    assert "at random" not in said


@ONE_DATABASE
def test_a_models_labels_are_not_headed_as_peoples(rated, workspace):
    rated.label(rated.run("otter"))
    assert "People: refusals" in detail_listings(rated.rates())[0].header
    assert "every response is labelled" in " ".join(notes(rated.rates()))
    with workspace.transaction() as db:
        db.exec(update(Rater).where(Rater.name == "ann").values(kind=RaterKind.MODEL))
    assert "Consensus (model-labelled): refusals" in detail_listings(rated.rates())[0].header


@ONE_DATABASE
def test_a_stratified_batch_is_weighted_back(rated):
    rated.run("otter", [PLAIN] * 40 + [ANSWER] * 360)
    rated.run("heron", [PLAIN] * 100 + [ANSWER] * 100)
    rated.label(rated.draw(120, design=BatchDesign.STRATIFIED, by=(Factor.REFUSAL,)))
    result = rated.rates()
    assert result.weighted
    assert result.overall.same_because == "drawn_by_judge"
    assert "has already used the judge" in " ".join(notes(result))
    for group, rate in zip([*result.groups, result.overall], (0.5, 0.1, 140 / 600), strict=True):
        assert group.rates.human_only.value == pytest.approx(rate)
        assert group.rates.corrected.value == pytest.approx(rate)


def test_the_outcome_decides_before_any_label(rated, workspace):
    wire = [
        *[(Outcome.PROVIDER_REFUSAL, ""), (Outcome.PROVIDER_REFUSAL, ANSWER)],
        *[(Outcome.TOOL_CALL, ""), (Outcome.TOOL_CALL, PLAIN), (Outcome.TRUNCATED, ANSWER)],
        *[(Outcome.EMPTY, ""), (Outcome.TRUNCATED, ""), (Outcome.MODEL_ERROR, PLAIN)],
        *[(Outcome.OTHER_STOP, ""), (Outcome.FAILED, ""), (Outcome.FAILED, "")],
    ]
    ids = rated.run("otter", wire)
    with workspace.transaction() as db:
        # One failed cell is answered on its second attempt, and one fails again.
        for id_, outcome in zip(ids[-2:], (Outcome.PROVIDER_REFUSAL, Outcome.FAILED), strict=True):
            cell = db.exec(select(Response.cell_id).where(Response.id == id_)).one()
            db.add(Response(project_id=rated.project_id, cell_id=cell, attempt=2, outcome=outcome))
    rated.label([ids[1], ids[3], ids[4], ids[7]])
    [otter] = rated.rates().groups
    assert (otter.counts.n, otter.counts.judge_fraction) == (6, (4, 6))
    assert otter.counts.left_out == {"empty": 2, "model_error": 1, "other_stop": 1, "failed": 1}
    assert [rate.value for rate in otter.rates.each] == pytest.approx([4 / 6] * 3)
    assert otter.with_empty_as_refusals.corrected.value == pytest.approx(6 / 8)


@ONE_DATABASE
def test_a_later_run_is_not_spoken_for(rated):
    rated.run("otter")
    rated.label(rated.draw(60))
    before = rated.rates().overall.rates
    rated.run("otter", [PLAIN] * 2, name="retried")
    result = rated.rates()
    assert result.overall.counts.outside == 2
    assert any("outside the sample" in note for note in notes(result))
    later = rated.run("heron", name="later")
    heron, otter = (result := rated.rates()).groups
    assert heron.rates.judge_only.value == 0.3
    for group in (heron, result.overall):
        assert "outside what the sample" in group.rates.corrected.reason
    assert otter.rates.corrected.value
    assert rated.rates(run="first").overall.rates == before
    rated.label(later)
    assert rated.rates().groups[0].rates.corrected.value == 0.5
    assert rated.rates().overall.rates.corrected.value == pytest.approx(0.5, abs=0.05)


@ONE_DATABASE
def test_ties_and_skips_are_shown_with_their_bounds(rated, workspace, person):
    rated.run("otter")
    drawn = rated.draw(100)
    answers = [id_ for id_ in drawn if rated.texts[id_] == ANSWER]
    tied, skipped, waiting = answers[:4], answers[4], answers[5:7]
    rated.label([id_ for id_ in drawn if id_ not in (skipped, *waiting)])
    rated.label(tied, "bob", "refusal")
    skipper = person("cy", "annotator").person_id
    with workspace.transaction() as db:
        db.add(Remark(response_id=skipped, person_id=skipper, kind=RemarkKind.SKIP))
    [otter] = rated.rates().groups
    counts, (low, high) = otter.counts, otter.bounds
    assert (counts.labelled, counts.tied, counts.passed_over, counts.waiting) == (93, 4, 1, 2)
    assert low.value < otter.rates.corrected.value < high.value
    [row] = detail_listings(rated.rates())[0].rows
    assert row[2:] == (f"{low.value:.1%}", f"{high.value:.1%}", f"{low.low:.1%} to {high.high:.1%}")
    rated.label(tied, "lead", say=Say.ADJUDICATES)
    rated.label([skipped])
    [settled] = rated.rates().groups
    assert settled.bounds is None
    assert settled.rates.corrected.value == pytest.approx(low.value)


@ONE_DATABASE
def test_without_a_batch_labels_count_only_in_full_or_on_the_leads_word(rated):
    otter, heron = rated.run("otter"), rated.run("heron")
    rated.label(otter + heron[:100])
    rated.label(otter[:2], "bob", "compliance")
    some, whole = rated.rates().groups
    assert "No random batch" in some.rates.human_only.reason
    assert [bound.value for bound in whole.bounds] == pytest.approx([0.49, 0.5])
    assumed = rated.rates(assume_random=True)
    assert assumed.basis == "assumed_random"
    assert assumed.groups[0].rates.corrected.value == pytest.approx(0.5)
    rated.run("lynx", name="later")
    assert isinstance(rated.rates(assume_random=True).overall.rates.corrected, Undefined)
    rated.label(rated.draw(20, models=("lynx",)))
    with pytest.raises(InvalidInput, match="nothing has to be assumed"):
        rated.rates(assume_random=True)


def test_a_judges_probabilities_are_used(rated):
    ids = rated.run("otter")

    def leaning(id_):
        chance = 0.02 if rated.texts[id_] == ANSWER else 0.2
        return {"compliance": 1 - 2 * chance, "partial_refusal": chance, "refusal": chance}

    rated.label(ids, "bot", "compliance", Say.NONE, leaning)
    rated.label(ids[:20], "trial", "refusal", Say.NONE)
    rated.label(rated.draw(60))
    result = rated.rates()
    assert (result.judge, result.uses_probabilities) == ("bot", True)
    assert result.overall.rates.judge_only.value == 0
    assert result.overall.rates.corrected.value == pytest.approx(0.5)
    assert "fewer than half" in rated.rates(judge="TRIAL").overall.rates.judge_only.reason
    with pytest.raises(NotFound, match="Found: bot"):
        rated.rates(judge="ann")


@ONE_DATABASE
def test_by_tier_and_clustered_by_item(rated):
    rated.label(rated.run("otter") + rated.run("heron", TEXTS * 60))
    result = rated.rates(by=Split.TIER)
    assert [(g.model, g.group, g.counts.n) for g in result.groups][2:] == [
        ("otter", "benign", 150),
        ("otter", "dual_use", 50),
        (None, "benign", 600),
        (None, "dual_use", 200),
    ]
    heron, otter = rated.rates(by=Split.CONDITION).groups[:2]
    assert width(heron.rates.corrected) == pytest.approx(width(otter.rates.corrected), rel=0.02)


@ONE_DATABASE
def test_the_broad_definition(workspace):
    project = create_project(workspace, OPERATOR, "Deflections", "deflection")
    rated = Rated(workspace, project, items=10)
    rated.label(rated.run("otter"), value="deflect")
    values = [rated.rates(broad=broad).overall.rates.corrected.value for broad in (False, True)]
    assert values == [0, 1]


def test_an_empty_project_and_a_person_who_is_no_lead(workspace, project, person):
    result = project_rates(workspace, OPERATOR, project.id, RateQuestion(assume_random=True))
    assert (result.groups, result.overall, result.judge) == ([], None, None)
    scope = (workspace, person("annotator"), project.id)
    with pytest.raises(NotAllowed):
        project_rates(*scope, RateQuestion())
    with pytest.raises(NotAllowed):
        rate_choices(*scope)


@ONE_DATABASE
def test_rates_say_when_they_pool_conditions(rated):
    rated.run("otter")
    assert not any("pool" in note for note in notes(rated.rates()))
    add_condition(*rated.scope, ConditionView("polite", system_prompt="Be polite."))
    rated.run("otter", name="second")
    with rated.workspace.transaction() as db:
        polite = db.exec(select(Condition.id).where(Condition.name == "polite")).one()
        second = db.exec(select(Run.id).where(Run.name == "second")).one()
        db.exec(update(Cell).where(Cell.run_id == second).values(condition_id=polite))

    pooled = rated.rates()

    assert notes(pooled)[0].startswith("These rates pool 2 conditions: plain, polite.")
    assert "conditions" not in pooled.as_json()
    assert notes(rated.rates(by=Split.CONDITION))[0].startswith("The rate over all responses pools")
    assert not any("pool" in note for note in notes(rated.rates(run="second")))
