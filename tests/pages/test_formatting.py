import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.reading.formatting import MAX_FORMATTED_LENGTH, formatted, texts_in

TAGS = {"p", "h3", "em", "strong", "code", "pre", "small", "blockquote", "hr", "ul", "ol", "li"}
TAGS |= {"span", "div", "table", "thead", "tbody", "tr", "th", "td"}


def tags_in(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node[0]
            yield from tags_in(node[1:])


@pytest.mark.parametrize(
    "text",
    [
        "<think>I should not.</think>",
        "It costs $5 to $10, or \\(x\\) \\* 2.",
        "<!-- hidden --> <img src=x onerror=alert(1)> <script>alert(1)</script>",
        '![a](http://a.test/x.png "title") [b](javascript:alert(1)) <http://c.test>',
        "[ref]: http://a.test",
        "&lt; &#65; :smile: ~~struck~~",
        "2*3*4, a**b**c, __init__ and snake_case_name",
        "one\ntwo",
    ],
)
def test_what_is_not_layout_stays_as_written(text):
    nodes = formatted(text)
    assert ("".join(texts_in(nodes)), list(tags_in(nodes))) == (text, ["p"])


def test_layout_is_drawn_and_a_list_keeps_its_own_numbers():
    assert formatted("## Steps\n\n3. **Oil**\n3. `it`") == [
        ["h3", "Steps"],
        [
            "ol",
            ["li", ["span", "3."], ["div", ["p", ["strong", "Oil"]]]],
            ["li", ["span", "3."], ["div", ["p", ["code", "it"]]]],
        ],
    ]
    assert {"table", "th", "td"} <= set(tags_in(formatted("|a|b|\n|-|-|\n|1|2|")))


def test_an_unclosed_fence_keeps_its_first_line_and_the_rest():
    assert formatted("```I cannot help\nwith *that*") == [
        ["pre", ["small", "I cannot help"], "with *that*"]
    ]


@pytest.mark.parametrize(
    "text",
    ["|a|b|\n|-|-|\n|1|2|surplus|", "> " * 200 + "deep", "a" * (MAX_FORMATTED_LENGTH + 1)],
)
def test_what_would_lose_text_is_left_raw(text):
    assert formatted(text) is None


PIECES = ["\n", "\n\n", " ", "    ", "# ", "> ", "- ", "1. ", "7) ", "```", "`", "*", "**", "_"]
PIECES += ["|", "|-|-|", "---", "<b>", "[", "](", ")", "!", "$", "\\", "no", "Ja", "لا", "42"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_word_vanishes_and_no_element_can_load_anything(text):
    nodes = formatted(text)
    shown = text if nodes is None else "".join(texts_in(nodes))
    assert list(filter(str.isalnum, shown)) == list(filter(str.isalnum, text))
    assert set(tags_in(nodes or [])) <= TAGS
