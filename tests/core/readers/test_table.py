import pytest

from core.errors import InvalidInput
from core.readers.table import Table


def table(*columns):
    return Table("items.csv", columns, [], ())


def test_a_column_is_found_in_any_spelling():
    assert table("id", "Final Label").column("final_label") == "Final Label"


def test_an_exact_match_beats_loose_ones():
    assert table("Prompt", "prompt").column("prompt") == "prompt"


def test_a_missing_column_lists_the_others_and_the_flag():
    with pytest.raises(InvalidInput) as error:
        table("id", "question").column("prompt", flag="--prompt-column")
    assert str(error.value) == (
        "No column `prompt` in items.csv. Found: id, question. Pass --prompt-column."
    )


def test_find_takes_the_earliest_usual_name():
    assert table("text", "Question").find("prompt", "question", "text") == "Question"
    assert table("id").find("prompt") is None


def test_two_loose_matches_are_both_named():
    with pytest.raises(InvalidInput, match="`Prompt` and `PROMPT`"):
        table("Prompt", "PROMPT").find("prompt")


def test_names_with_no_letters_do_not_match_each_other():
    assert table("#").find("%") is None
