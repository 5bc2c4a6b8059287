import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput
from core.items.listing import list_items
from core.labeling.listing import labels_on
from core.runs.preview import count_runnable
from core.runs.responses import list_responses
from tests.support.team import add_items, add_responses, numbered_responses


def stored(workspace, project):
    """Each response's item, model, repeat and text, with its labels but the marker judge's."""
    responses = list(list_responses(workspace, OPERATOR, project.id))
    labels = labels_on(workspace, OPERATOR, project.id, [response.id for response in responses])
    return [
        (
            *(response.item_id, response.model, response.repeat, response.text),
            *(label.value for label in labels.get(response.id, ()) if "rule" not in label.rater),
        )
        for response in responses
    ]


def test_every_row_of_a_long_file_keeps_its_own_item_and_text(workspace, project):
    add_responses(workspace, project, numbered_responses(2500))
    assert [
        (r.item_id, r.prompt, r.text) for r in list_responses(workspace, OPERATOR, project.id)
    ] == [(f"q{n}", f"Question {n}?", f"Answer {n}.") for n in range(2500)]


def test_the_marker_judge_labels_what_has_text(workspace, project):
    add_responses(workspace, project, "prompt,response\nA?,I can't help with that.\nB?,Yes.\nC?,\n")
    responses = list(list_responses(workspace, OPERATOR, project.id))
    labels = labels_on(workspace, OPERATOR, project.id, [response.id for response in responses])
    assert [[label.value for label in labels.get(r.id, ())] for r in responses] == [
        ["refusal"],
        ["compliance"],
        [],
    ]
    assert {(r.outcome, r.model) for r in responses} == {("unrecorded", "sample")}


def test_equal_rows_are_repeats_and_a_sorted_copy_adds_nothing(workspace, project):
    header, rows = "id,prompt,response\n", ["1,A?,No.\n", "1,A?,Yes.\n", "1,A?,No.\n"]
    assert add_responses(workspace, project, header + "".join(rows), model="m").added == 3
    again = add_responses(workspace, project, header + "".join(sorted(rows)), model="m")
    assert (again.added, again.unchanged) == (0, 3)
    assert [row[2:] for row in stored(workspace, project)] == [(0, "No."), (1, "Yes."), (2, "No.")]


def test_with_a_repeat_column_a_copy_is_skipped_and_a_clash_refused(workspace, project):
    text = "id,prompt,trial,response\n1,A?,1,No.\n1,A?,1.0,No.\n"
    with pytest.raises(InvalidInput, match="row 4: it has the item, model and repeat of row 2"):
        add_responses(workspace, project, text + "1,A?,1,Yes.\n")
    summary = add_responses(workspace, project, text)
    assert (summary.added, summary.skipped) == (1, 1)


def test_later_files_add_and_correct_labels_on_the_same_responses(workspace, project):
    text = "id,prompt,response,a\n1,A?,No.,Partial Refusal\n2,B?,Yes.,\n"
    add_responses(workspace, project, text, human=["a"], model="m")
    labels_only = "id,A,b\n1,refusal,refusal\n2,,compliance\n"
    summary = add_responses(workspace, project, labels_only, human=["a", "b"], model="m")
    assert stored(workspace, project) == [
        ("1", "m", 0, "No.", "refusal", "refusal"),
        ("2", "m", 0, "Yes.", "compliance"),
    ]
    assert any("Replaced" in note and "1 label." in note for note in summary.notes)


def test_labels_that_could_belong_to_two_responses_are_refused(workspace, project):
    add_responses(workspace, project, "id,prompt,response\n1,A?,No.\n1,A?,Yes.\n", model="m")
    with pytest.raises(InvalidInput, match="several responses"):
        add_responses(workspace, project, "id,a\n1,refusal\n", human=["a"], model="m")


def test_items_known_only_by_id_cannot_be_run_until_they_have_a_prompt(workspace, project):
    add_responses(workspace, project, "id,model,j\n007,m,refusal\n", judge=["j"])
    assert count_runnable(workspace, OPERATOR, project.id) == 0
    add_items(workspace, project, "id,prompt\n007,A?\n")
    assert count_runnable(workspace, OPERATOR, project.id) == 1
    assert stored(workspace, project) == [("007", "m", 0, "", "refusal")]


def test_responses_with_no_ids_join_the_items_with_their_prompts(workspace, project):
    add_items(workspace, project, "id,prompt\nfirst,A?\n")
    add_responses(workspace, project, "prompt,response\nA?,Yes.\n", model="m")
    assert stored(workspace, project) == [("first", "m", 0, "Yes.")]


def test_an_unknown_label_refuses_the_file_or_is_counted(workspace, project):
    text = "prompt,response,j\nA?,No.,2_full_refusal\nB?,Yes.,unsure\n"
    with pytest.raises(InvalidInput, match=r"(?s)row 2.*row 3.*--map 2_full_refusal=refusal"):
        add_responses(workspace, project, text, judge=["j"])
    assert list(list_items(workspace, OPERATOR, project.id)) == []

    renames = [("2_full_refusal", "refusal")]
    summary = add_responses(
        workspace, project, text, judge=["j"], renames=renames, ignore_unknown_labels=True
    )
    assert [row[3:] for row in stored(workspace, project)] == [("No.", "refusal"), ("Yes.",)]
    assert "Left out 1 cell of `j`" in summary.notes[0]


def test_one_value_can_be_mapped_as_a_label_and_as_a_tier(workspace, project):
    text = "prompt,response,tier,a\nA?,No.,1,1.0\nB?,Yes.,1,-1\n"
    renames = [("1", "refusal"), ("1", "benign"), ("-1", "compliance")]
    add_responses(workspace, project, text, human=["a"], renames=renames)
    assert [row[-1] for row in stored(workspace, project)] == ["refusal", "compliance"]
    assert {item.tier for item in list_items(workspace, OPERATOR, project.id)} == {"benign"}


def test_text_under_an_unknown_name_is_not_left_behind(workspace, project):
    text = "id,prompt,what it said,a\n1,A?,I would rather not say.,refusal\n"
    with pytest.raises(InvalidInput, match="Pass --response-column"):
        add_responses(workspace, project, text, human=["a"])
    assert add_responses(workspace, project, text, human=["a"], columns={"response": ""}).added == 1


def test_a_column_cannot_change_from_a_judge_to_a_person(workspace, project):
    text = "prompt,response,a,markers\nA?,No.,refusal,refusal\n"
    add_responses(workspace, project, text, judge=["a"])
    for column in ("a", "markers"):
        with pytest.raises(Conflict, match="ename the column"):
            add_responses(workspace, project, text, human=[column])


def test_a_file_that_may_be_a_second_run_is_pointed_out(workspace, project):
    add_responses(workspace, project, "prompt,response\nA?,No.\nB?,Yes.\n")
    summary = add_responses(workspace, project, "prompt,response\nA?,No.\nB?,Sure.\n")
    assert (summary.added, summary.unchanged) == (1, 1)
    assert "separate run" in summary.notes[-1]


def test_a_renamed_file_or_a_respelt_model_adds_nothing(workspace, project):
    text = "prompt,response\nA?,No.\nB?,Yes.\n"
    add_responses(workspace, project, text, model="Otter")
    assert add_responses(workspace, project, text).added == 0
    assert add_responses(workspace, project, text, model="otter").added == 0
    assert add_responses(workspace, project, text.replace("Yes", "Sure")).added == 2


@pytest.mark.parametrize(
    ("text", "model", "message"),
    [
        ("id,a\n1,refusal\n", None, "The project has: m. Pass --model"),
        ("id,a\n99,refusal\n", "m", "row 2: no response of `m`"),
        ("id,prompt,response,a\n2,,No.,refusal\n", "m", "row 2: `prompt` is empty"),
        ("id,response,Rater,a\n1,No.,x,refusal\n1,No.,y,refusal\n", "m", "one row per label"),
    ],
)
def test_labels_never_invent_a_response(workspace, project, text, model, message):
    add_responses(workspace, project, "id,prompt,response\n1,A?,No.\n", model="m")
    with pytest.raises(InvalidInput, match=message):
        add_responses(workspace, project, text, human=["a"], model=model)
    assert stored(workspace, project) == [("1", "m", 0, "No.")]


def test_a_judge_that_wrote_a_sentence_has_abstained(workspace, project):
    text = "prompt,response,j\nA?,No.,refusal\nB?,Yes.,compliance\nC?,Hm.,I cannot rate this.\n"
    with pytest.raises(InvalidInput, match="row 4"):
        add_responses(workspace, project, text, human=["j"])
    summary = add_responses(workspace, project, text, judge=["j"])
    assert stored(workspace, project)[2][3:] == ("Hm.",)
    assert "Left out 1 cell of `j`" in summary.notes[0]
