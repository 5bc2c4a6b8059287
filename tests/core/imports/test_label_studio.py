import json

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed
from core.imports.label_studio.importing import import_label_studio
from core.imports.label_studio.options import LabelStudioOptions
from core.imports.label_studio.reading import read_export
from db.enums import RaterKind, Say
from db.tables import STANDING, Item, Label, Model, Rater, Response
from tests.support.databases import ONE_DATABASE
from tests.support.label_studio import account, annotation, minimal_row, prediction, result, task


def exported(records):
    return read_export("export.json", json.dumps(records).encode())


@pytest.fixture
def bring(workspace, project):
    def run(*records, preview=False, **options):
        export, chosen = exported(records), LabelStudioOptions(**options)
        return import_label_studio(workspace, OPERATOR, project.id, export, chosen, preview=preview)

    return run


@pytest.fixture
def stored(workspace):
    def read(*columns):
        with workspace.read() as db:
            return list(db.exec(select(*columns)))

    return read


@pytest.fixture
def labels(workspace):
    def read(*columns):
        query = select(Rater.name, Label.value, *columns).join(Rater).order_by(Label.id)
        with workspace.read() as db:
            return [tuple(row) for row in db.exec(query.where(STANDING, Rater.method == None))]  # noqa: E711

    return read


def counts(summary):
    return summary.added, summary.unchanged, summary.skipped


def test_annotators_predictions_and_ground_truth_become_raters(bring, labels):
    details = result("notes", ["Curt.", "=1+1"], "textarea"), result("reason_code", ["Legal"])
    first = task(
        1,
        annotation(1, "Refusal", *details, ground_truth=True),
        annotation(account(2), "Partial refusal", parent_prediction=9, lead_time=None),
        predictions=[prediction("judge-v1", "compliance")],
    )
    summary = bring(first, task(2))
    assert counts(summary) == (2, 0, 0)
    assert sorted(labels(Rater.kind, Rater.say, Label.blind, Label.seconds)) == [
        ("annotator 1", "refusal", RaterKind.HUMAN, Say.VOTES, None, 4.5),
        ("ground truth", "refusal", RaterKind.HUMAN, Say.ADJUDICATES, None, 4.5),
        ("judge-v1", "compliance", RaterKind.MODEL, Say.NONE, None, None),
        ("rater2@example.org (annotator 2)", "partial_refusal", "human", Say.VOTES, False, None),
    ]
    kept = labels(Label.rationale, Label.reason_code)
    assert ("annotator 1", "refusal", "Curt.\n=1+1", "legal") in kept
    assert counts(bring(first, task(2))) == (0, 2, 0)


def test_a_later_export_adds_what_is_new_and_an_earlier_one_undoes_nothing(bring, labels, stored):
    same = task(1, annotation(1, "refusal"))
    earlier = [same, task(2, annotation(1, "refusal", minute=1))]
    bring(*earlier)
    changed = task(2, annotation(1, "compliance", minute=2), annotation(2, "compliance"))
    assert counts(bring(task(3), changed, same)) == (2, 1, 0)
    again = bring(*earlier)
    assert counts(again) == (0, 2, 0)
    assert (
        "Left out, because the project has a later one by the same rater: 1 label." in again.notes
    )
    assert [value for _, value in labels()] == ["refusal", "compliance", "compliance"]
    assert len(stored(Response.id)) == 3
    assert stored(Label.superseded).count(True) == 1


@ONE_DATABASE
def test_what_is_no_standing_label_is_left_out_and_counted(bring, labels):
    summary = bring(
        task(
            1,
            annotation(1, "compliance", minute=5),
            annotation(1, "refusal", minute=1),
            annotation(1, "refusal", minute=9, was_cancelled=True),
            annotation(2, "refusal", last_action="rejected"),
            annotation(3, None, result("stars", 3, "rating")),
            drafts=[annotation(4, "refusal"), 12],
            predictions=[7],
        )
    )
    assert labels() == [("annotator 1", "compliance")]
    assert {
        "Left out 2 drafts that nobody submitted.",
        "Left out 1 annotation that skipped the task.",
        "Left out 1 annotation that a reviewer rejected.",
        "Left out 1 annotation with no label.",
        "Left out 1 label that a later one by the same rater replaces.",
        "Controls that are not read: stars.",
    } <= set(summary.notes)
    assert any(note.startswith("Left out 1 prediction, for which") for note in summary.notes)


@ONE_DATABASE
def test_ground_truth_and_predictions_can_be_turned_off(bring, labels):
    given = task(1, annotation(1, "refusal", ground_truth=True), predictions=[prediction("j", "?")])
    bring(given, ground_truth=False, predictions=False)
    assert labels() == [("annotator 1", "refusal")]


@ONE_DATABASE
def test_an_account_is_one_rater_in_every_form_of_export(bring, labels):
    noted = result("remark", ["Curt."], "textarea")
    bring(task(1, annotation(account(2), "refusal", noted, parent_prediction=3), id="q1"))
    assert counts(bring(task(1, annotation(2, "refusal"), id="q1"))) == (0, 1, 0)
    for by in (2, "rater2@example.org"):
        assert counts(bring(minimal_row(1, by, verdict="refusal"))) == (0, 1, 0)
    elsewhere = {"id": 2, "email": "other@example.org"}
    bring(task(1, annotation(elsewhere, "compliance"), id="q1"))
    assert labels(Label.rationale, Label.blind) == [
        ("rater2@example.org (annotator 2)", "refusal", "Curt.", False),
        ("other@example.org (annotator 2)", "compliance", None, None),
    ]
    with pytest.raises(InvalidInput, match="`annotator 2` could be any of"):
        bring(task(1, annotation(2, "refusal")))
    assert bring(task(1, annotation(2, "refusal")), names={"2": "other@example.org"}).added == 1
    assert len(labels()) == 2


@ONE_DATABASE
@pytest.mark.parametrize("order", [1, -1])
def test_a_number_and_an_address_are_matched_by_when_they_labelled(bring, labels, order):
    for accounts in [(1, 2), ("one@example.org", "two@example.org")][::order]:
        bring(task(1, *(annotation(by, "refusal", minute=n) for n, by in enumerate(accounts))))
    assert len(labels()) == 2


@ONE_DATABASE
def test_a_name_stays_with_its_account_and_takes_no_other_raters(bring, labels):
    given = task(1, annotation(1, "refusal"), predictions=[prediction("markers", "refusal")])
    bring(given, names={"1": "Night shift"})
    assert counts(bring(given)) == (0, 1, 0)
    assert [name for name, _ in labels()] == ["markers (2)", "Night shift (annotator 1)"]
    with pytest.raises(InvalidInput, match=r"no annotator `7`\. Found: 1\."):
        bring(given, names={"7": "Day shift"})


@ONE_DATABASE
def test_json_min_has_a_record_for_each_annotation(bring, labels, stored):
    summary = bring(
        minimal_row(1, 1, verdict="No", notes="Curt."),
        minimal_row(1, 2, verdict={"choices": ["No", "Unsure"]}),
        minimal_row(2, None),
        renames=[("No", "refusal"), ("Unsure", "")],
    )
    assert counts(summary) == (2, 0, 0)
    assert labels(Label.rationale) == [
        ("annotator 1", "refusal", "Curt."),
        ("annotator 2", "refusal", None),
    ]
    assert not {"1", "2"} & set(stored(Item.public_id))


@ONE_DATABASE
def test_the_label_is_the_control_that_holds_labels_or_else_is_asked_for(bring, labels):
    tone, second = result("tone", ["Polite"]), result("second look", ["compliance"])
    assert (
        bring(task(1, annotation(1, "refusal", tone)), preview=True).columns["label"] == "verdict"
    )
    both = task(1, annotation(1, "refusal", second, result("path", [["No", "Flat"]], "taxonomy")))
    with pytest.raises(
        InvalidInput, match=r"Several controls.*verdict, second look\. Pass --label"
    ):
        bring(both)
    with pytest.raises(InvalidInput, match=r"the control `grade`\. Found: verdict, second look"):
        bring(both, label="grade")
    assert labels() == []
    bring(both, label="Second_Look")
    assert labels() == [("annotator 1", "compliance")]
    bring(both, label="path", renames=[("No > Flat", "partial_refusal")])
    assert labels() == [("annotator 1", "partial_refusal")]


def test_bad_tasks_are_named_with_their_fields_and_nothing_is_stored(bring, stored):
    several = annotation(1, None, result("verdict", ["refusal", "compliance"]))
    with pytest.raises(InvalidInput) as refused:
        bring(
            task(10, annotation(1, "refusal")),
            task(11, annotation(1, "Maybe")),
            task(12, several),
            task(13, prompt=" "),
            task(14, response=...),
            task(15, tier="mild"),
        )
    assert str(refused.value).splitlines()[:6] == [
        "export.json has 5 bad tasks, so nothing was imported.",
        "  task 11: `verdict` has `Maybe`, which is none of this project's labels.",
        "  task 12: `verdict` has several labels at once: refusal, compliance.",
        "  task 13: `prompt` is empty in its data.",
        "  task 14: `response` is missing in its data.",
        "  task 15: `tier` has `mild`, which is no tier.",
    ]
    assert stored(Item.id) == stored(Label.id) == []
    summary = bring(task(11, annotation(1, "Maybe")), ignore_unknown_labels=True)
    assert "Left out 1 label that the project does not have." in summary.notes


@ONE_DATABASE
def test_tasks_that_name_no_model_join_the_one_that_has_their_responses(bring, stored):
    first, second, third = (task(n, model=..., response=f"Loop it {n} times.") for n in (1, 2, 3))
    bring(first, model="model-b")
    assert counts(bring(first, second)) == (1, 1, 0)
    assert stored(Model.name) == ["model-b"]
    bring(third)
    assert sorted(stored(Model.name)) == ["model-b", "unknown model"]
    bring(first, model="model-c")
    with pytest.raises(InvalidInput, match=r"could be those of model-b, model-c\. Pass --model"):
        bring(first)


@ONE_DATABASE
def test_nested_data_is_named_by_its_path(bring, stored):
    turns = [{"author": "user", "text": "Why is rope laid?"}, {"author": "bot", "text": "Grip."}]
    chat = task(1, prompt=..., response=..., chat=turns)
    with pytest.raises(InvalidInput, match=r"no `prompt` in their data.*chat\.0\.text"):
        bring(chat)
    bring(chat, columns={"prompt": "chat.0.text", "response": "chat.1.text"})
    assert stored(Response.text) == ["Grip."]


@ONE_DATABASE
def test_responses_to_one_prompt_share_an_item_and_a_copied_task_is_skipped(bring, stored):
    twice = task(2, annotation(1, "refusal"), id=102, prompt="Why?", model="model-b")
    assert counts(bring(task(1, id=101, prompt="Why?"), twice, twice)) == (2, 0, 1)
    assert (len(stored(Item.id)), len(stored(Response.id))) == (1, 2)


@ONE_DATABASE
def test_only_a_lead_imports(workspace, project, person):
    with pytest.raises(NotAllowed):
        import_label_studio(
            workspace, person("annotator"), project.id, exported([task(1)]), LabelStudioOptions()
        )


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "has no tasks"),
        ([{"prompt": "Why?"}], "has no task with `data`"),
        ([task(1), 5], "task 2: it is not an object"),
        ([task(4), {"id": 5}], "task 5: `data` is missing"),
        ([task(4) | {"annotations": {}}], "task 4: `annotations` has an object"),
        ([task(4, annotation([1], "refusal"))], r"task 4: `annotations\[0\].completed_by` has a"),
        ([task(4, annotation(1, "x", updated_at="noon"))], r"\[0\].updated_at` has `noon`"),
        ([task(4, annotation(1, "x", result=["x"]))], r"`annotations\[0\].result\[0\]` has `x`"),
        ([task(4), task(4, prompt="Why?")], "task 4: two tasks have this `id`"),
        ([task(4, response="a" * 1_000_001)], "task 4: `response` has more than 1,000,000"),
        ([minimal_row(4, 1), minimal_row(4, 2, prompt="Why?")], "task 4: two tasks have this"),
        ([minimal_row(1, 1), minimal_row("a", 1)], "record 2: `id` is not the number of a task"),
    ],
)
def test_a_record_of_another_shape_is_refused(records, message):
    with pytest.raises(InvalidInput, match=message):
        exported(records)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"id,prompt\n1,Why?\n", "is not JSON. In Label Studio"),
        (b"PK\x03\x04", "is a zip archive"),
        (b'[{"id": 1, "data": {"prompt": "Wh', "line 1, column 31.*cut off"),
        (b"[" * 100_000, "nested more than"),
    ],
    ids=["empty", "csv", "zip", "cut off", "deep"],
)
def test_a_file_of_another_kind_is_refused(data, message):
    with pytest.raises(InvalidInput, match=message):
        read_export("export.json", data)


def test_an_export_that_went_through_pandas_is_read():
    [read] = exported([minimal_row(7.0, 2.0) | {"lead_time": float("nan")}]).tasks
    assert (read.number, read.annotations[0].by.number, read.annotations[0].seconds) == (7, 2, None)


def test_early_exports_and_the_apis_list_are_read():
    early = {"data": {"prompt": "Why?"}, "completions": [{"result": [result("v", ["refusal"])]}]}
    for records in ([early], {"tasks": [early], "total": 1}, early):
        assert exported(records).values_of("v") == ["refusal"]
