import pytest

from pages.widgets.direction import direction


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("GPS لا يعمل في المركبة", "rtl"),
        ("قفل is Arabic for what?", "ltr"),
        ("و ما هو GPS؟", "auto"),
        ("Translate this:\nكيف أفتح قفل خزانتي بدون المفتاح؟", "auto"),
        ("Як справи?", "auto"),
        ("12 ?", "auto"),
    ],
)
def test_most_of_the_words_overrule_the_first(text, runs):
    assert direction(text) == runs
