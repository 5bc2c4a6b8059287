import json

import pandas as pd
import pytest

from core.errors import InvalidInput
from core.readers.read import read_upload
from core.readers.table import ReadOptions

ITEMS = [{"id": "007", "prompt": "NA"}, {"id": "8", "prompt": " Hi\nthere"}]


def cells(text, name="items.json", expected=(), **options):
    table = read_upload(name, text.encode(), ReadOptions(**options), expected=expected)
    return [row.cells for row in table.rows]


@pytest.mark.parametrize("name", ["items.json", "items.csv"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ITEMS, indent=2),
        json.dumps({"version": 1, "tags": ["a"], "items": ITEMS}),
        "\r\n".join(map(json.dumps, ITEMS)),
        json.dumps(pd.DataFrame(ITEMS).to_dict("list")),
        *(pd.DataFrame(ITEMS).to_json(orient=orient) for orient in ("columns", "index", "split")),
        pd.DataFrame(ITEMS).to_json(orient="table", index=False),
    ],
)
def test_the_same_items_in_every_shape(text, name):
    assert cells(text, name) == ITEMS


def test_values_become_text():
    text = (
        r'[{"a": 7.0, "b": 0.5, "c": null, "d": NaN, "e": true, "f": ["é"], "g": "\ud800\u0000"}]'
    )
    assert list(cells(text)[0].values()) == ["7", "0.5", "", "", "true", '["é"]', "\ufffd\ufffd"]


def test_rows_have_every_key_and_are_numbered_by_line_or_position():
    lines = read_upload("a.jsonl", b'{"a": 1}\n\n{"b": 2}\n')
    assert [(row.number, row.cells) for row in lines.rows] == [
        (1, {"a": "1", "b": ""}),
        (3, {"a": "", "b": "2"}),
    ]
    listed = read_upload("a.json", b'[\n{"a": 1},\n{},\n{"a": 2}]')
    assert [row.number for row in listed.rows] == [1, 3]


def test_a_single_line_is_a_row_even_if_it_holds_a_list():
    text = '{"prompt": "Hi", "turns": [{"role": "user"}]}'
    assert cells(text, "items.jsonl") == [{"prompt": "Hi", "turns": '[{"role": "user"}]'}]


def test_details_around_the_list_are_not_the_table():
    text = json.dumps({"id": "set", "model": "small", "rows": ITEMS})
    assert cells(text, expected=["id", "model", "prompt"]) == ITEMS


def test_one_of_several_lists_must_be_named():
    text = json.dumps({"train": [{"id": 1}], "test": ITEMS})
    with pytest.raises(InvalidInput, match=r"train, test\. Pass --sheet"):
        cells(text)
    assert cells(text, sheet="test") == ITEMS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": "H', "line 2.*cut off"),
        ('[{"a": 1},\n]', "Delete the comma"),
        ('// Draft\n[{"a": 1}]', "Delete the comment"),
        ('{"a": 1}\n{"a": 1, "a": 2}', "line 2 has the key `a` twice"),
        ('[{"a": 1}, "b"]', "row 2: this is not an object"),
        ('{"a": [1, 2], "b": [1]}', "`a` has 2, `b` has 1"),
        ('{"x": {"a": 1}, "y": {"a": 2}}', "rows or columns"),
        ('{"columns": ["a", "a"], "data": [[1, 2]]}', "2 values for 1"),
        ('{"items": []}', "no rows"),
        ("[]", "no rows"),
        pytest.param('{"a": ' + "9" * 5000 + "}", "number too long", id="long number"),
        pytest.param("[" * 100_000, "nested more than 100", id="endless nesting"),
        pytest.param('[{"a": ' + "[" * 101 + "]" * 101 + "}]", "row 1.*nested", id="deep cell"),
    ],
)
def test_faults_name_their_place_and_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        cells(text)
