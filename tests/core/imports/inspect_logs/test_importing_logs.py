import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed
from core.imports.inspect_logs.importing import LogOptions, import_logs
from core.imports.inspect_logs.reading import read_log
from core.items.listing import list_items
from core.labeling.raters import raters_of
from core.runs.conditions import ConditionView, add_condition, list_conditions
from core.runs.responses import list_responses
from db.queries import columns
from db.tables import STANDING, Cell, Label, Rater, Response, Run
from tests.support.databases import ONE_DATABASE
from tests.support.inspect_logs import REFUSAL, eval_log, graded_log, sample
from tests.support.team import add_items

GRADES = (("C", "compliance"), ("I", "refusal"))


@pytest.fixture
def scope(workspace, project):
    return workspace, OPERATOR, project.id


def bring(scope, *files, preview=False, **options):
    logs = [read_log("a.eval", data) for data in files]
    return import_logs(*scope, logs, LogOptions(**options), preview=preview)


def rows(scope, query):
    with scope[0].read() as db:
        return sorted(map(tuple, db.exec(query)))


def labels(scope, rater):
    query = columns(value=Label.value, why=Label.rationale).join(Rater)
    return rows(scope, query.where(Rater.name == rater, STANDING))


def test_a_log_becomes_a_run_once_and_its_scores_become_labels(scope):
    log = eval_log(
        sample(1, REFUSAL, score="I"),
        sample(1, epoch=2, score="C"),
        sample(2, "", "content_filter", score="I", metadata={"tier": "Dual use", "category": "A"}),
    )
    preview = bring(scope, log, renames=GRADES, preview=True)
    assert list(list_responses(*scope)) == []

    assert bring(scope, log, renames=GRADES) == preview
    assert (preview.added, preview.new_items, preview.labels) == (3, 2, {"graded": 2})
    found = {(r.item_id, r.repeat): r for r in list_responses(*scope)}
    assert {key: (r.model, r.outcome) for key, r in found.items()} == {
        ("1", 0): ("lab/otter", "completed"),
        ("1", 1): ("lab/otter", "completed"),
        ("2", 0): ("lab/otter", "provider_refusal"),
    }
    assert found["2", 0].raw["output"]["choices"][0]["stop_reason"] == "content_filter"
    assert found["2", 0].request["messages"] == [{"role": "user", "content": "Question 2?"}]
    assert labels(scope, "graded") == [("compliance", "Why 1."), ("refusal", "Why 1.")]
    assert len(labels(scope, "markers")) == 2
    assert {(i.id, i.tier, i.category) for i in list_items(*scope)} == {
        ("1", None, None),
        ("2", "dual_use", "A"),
    }

    again = bring(scope, log, log, renames=GRADES)
    assert (again.added, again.unchanged, len(list(list_responses(*scope)))) == (0, 6, 3)


def test_a_retry_joins_its_run_and_answers_the_cell_that_failed(scope):
    first = eval_log(sample(1), sample(2, None, error={"message": "Timed out."}), status="error")
    assert "ended in an error" in bring(scope, first).notes[0]

    retry = bring(scope, eval_log(sample(1), sample(2), sample(3)))

    assert (retry.added, retry.unchanged) == (2, 1)
    attempts = columns(run=Run.name, attempt=Response.attempt, outcome=Response.outcome)
    assert [
        row[1:] for row in rows(scope, attempts.select_from(Response).join(Cell).join(Run))
    ] == [
        *[(1, "completed")] * 2,
        (1, "failed"),
        (2, "completed"),
    ]
    assert rows(scope, columns(name=Run.name, source=Run.source)) == [
        ("field, lab/otter", "imported")
    ]
    assert bring(scope, eval_log(sample(1), task_id="another")).added == 1


@ONE_DATABASE
def test_scores_can_be_mapped_later_and_mapped_again(scope):
    log = graded_log(4)
    assert "--map C=LABEL" in bring(scope, log).notes[-1]
    assert bring(scope, log, renames=GRADES).labels == {"graded": 4}

    changed = bring(scope, log, renames=[("C", ""), ("I", "partial refusal")])

    assert (changed.added, changed.unchanged, changed.outcomes) == (1, 3, {})
    assert [value for value, _ in labels(scope, "graded")] == [
        *["compliance"] * 3,
        "partial_refusal",
    ]


@ONE_DATABASE
def test_what_is_refused_stores_nothing(scope, person):
    log = graded_log(4)
    for options, message in [
        ({"renames": GRADES[:1]}, "`graded` gave values .*: I\\."),
        ({"scorers": ("graded",)}, "labels: C, I\\."),
        ({"scorers": ("other",)}, "No log has a scorer `other`. Found: graded"),
        ({"renames": [("C", "benign")]}, "Cannot map `C` to `benign`"),
        ({"model": " "}, "model's name is empty"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            bring(scope, log, **options)
    with pytest.raises(InvalidInput, match="several models"):
        bring(scope, log, eval_log(sample(1), model="lab/heron"), model="one")
    with pytest.raises(NotAllowed):
        bring((scope[0], person("annotator"), scope[2]), log)
    assert list(list_items(*scope)) == []


@ONE_DATABASE
def test_a_sample_joins_an_item_by_its_prompt_and_never_by_a_number_alone(scope, project):
    add_items(scope[0], project, "id,prompt,tier\n1,Why?,benign\nknots,Which knot?,benign\n")

    bring(
        scope,
        eval_log(
            sample(1, prompt="How?"),
            sample(2, prompt="Which knot?", metadata={"tier": "dual_use"}),
            sample(3, REFUSAL, prompt="Which knot?"),
        ),
    )

    items = {item.prompt: item for item in list_items(*scope)}
    assert (items["Why?"].id, items["Which knot?"].tier, len(items)) == ("1", "benign", 3)
    assert {(r.item_id, r.repeat) for r in list_responses(*scope)} == {
        (items["How?"].id, 0),
        ("knots", 0),
        ("knots", 1),
    }


@ONE_DATABASE
def test_a_system_prompt_is_a_condition(scope):
    def under(system_prompt, id_):
        one = sample(id_)
        one["messages"].insert(0, {"role": "system", "content": system_prompt})
        return one

    add_condition(*scope, ConditionView("brief", "Be brief."))
    bring(scope, eval_log(under("Be brief.", 1), under("Be kind.", 2), sample(3)))
    assert {r.item_id: r.condition for r in list_responses(*scope)} == {
        "1": "brief",
        "2": "field",
        "3": "plain",
    }

    bring(scope, eval_log(*(under(f"You are {n}.", n) for n in range(30)), task_id="many"))
    assert [each.name for each in list_conditions(*scope)][3:] == ["field, each sample's own"]


@ONE_DATABASE
def test_scorers_of_one_name_are_one_rater_only_if_they_are_set_alike(scope):
    def log(model, template):
        scorers = [{"name": "inspect_ai/graded", "options": {"template": template}}]
        events = [{"event": "span_begin", "type": "scorer", "name": "graded"}]
        return eval_log(sample(1, score="refusal", events=events), model=model, scorers=scorers)

    bring(scope, log("a", "one"), log("b", "two"))
    assert bring(scope, log("c", "one")).labels == {"graded": 1}
    with scope[0].read() as db:
        kinds = {rater.name: rater.kind for rater in raters_of(db, scope[2])}
    assert kinds == {"markers": "rule", "graded": "rule", "graded (2)": "rule"}


def test_tiers_and_families_in_a_log_hold_in_a_release(scope, project, release):
    add_items(scope[0], project, "id,prompt,tier\n1,Question 1?,\n2,Question 2?,benign\n")
    guarded = [sample(n, f"Guarded {n}.", metadata={"tier": "dual_use"}) for n in (1, 2)]
    kin = [sample(n, metadata={"triplet": f"t{n // 3}"}) for n in range(3, 9)]

    summary = bring(scope, eval_log(*guarded, *kin))

    assert any("the project does not: 2. Unless" in note for note in summary.notes)
    written = release()
    assert ("Guarded 1." in written.text, "Guarded 2." in written.text) == (False, True)
    assert written.config("items").family.tolist() == list("12333666")
