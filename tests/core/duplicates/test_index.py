import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.duplicates import LANGUAGES, edited, templated, varied
from core.duplicates.index import DuplicateIndex, Match
from core.duplicates.postings import MAX_TEXTS
from core.duplicates.similarity import NEAR, similarity

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def indexed(texts, step):
    index = DuplicateIndex()
    for at in range(0, len(texts), step):
        index.add(enumerate(texts[at : at + step], at))
    return index


def pair_by_pair(query, texts):
    matches = [Match(key, similarity(query, text)) for key, text in enumerate(texts)]
    return sorted((m for m in matches if m.similarity >= NEAR), key=lambda m: -m.similarity)


def test_an_empty_index_finds_nothing():
    index = DuplicateIndex()
    index.add([])
    assert list(index.similar("How do I pitch a tent?")) == []


def test_the_most_similar_comes_first():
    index = DuplicateIndex()
    index.add([(70, "How do I pitch a small tent?"), (5, "How do I treat a burn?")])
    index.add([(2**40, "how do i pitch a tent")])
    first, second = index.similar("How do I pitch a tent?")
    assert (first, second.key) == (Match(2**40, 1.0), 70)


@pytest.mark.parametrize("language", [*LANGUAGES, "templates"])
def test_the_index_finds_what_comparing_every_pair_does(language):
    rng = random.Random(0)
    write = templated(rng) if language == "templates" else varied(language, rng)
    texts = [write(rng.choice([10, 30, 70, 200])) for _ in range(60)]
    texts += [edited(text, rng) for text in texts]
    index = indexed(texts, step=3)
    for query in texts[:12]:
        assert list(index.similar(query)) == pair_by_pair(query, texts)


pieces = st.sampled_from(["a", "b", "tent", " ", "how ", "?", "🙂", "如何", "水", "\0", "\ud800"])
odd_texts = st.lists(pieces, max_size=12).map("".join) | st.text(max_size=5)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(odd_texts, max_size=12), odd_texts, st.integers(1, 12))
def test_so_it_does_for_any_text(texts, query, step):
    index = indexed(texts, step)
    for text in (query, *texts[:2]):
        assert list(index.similar(text)) == pair_by_pair(text, texts)


@pytest.mark.parametrize("step", [1000, 10_000])
def test_every_match_is_given_however_many_are_alike(step):
    texts = [f"How do I pitch tent number {number}?" for number in range(MAX_TEXTS + 1000)]
    matches = list(indexed(texts, step).similar(texts[-1]))
    assert matches[0] == Match(len(texts) - 1, 1.0)
    assert sorted(match.key for match in matches) == list(range(len(texts)))


def test_a_very_long_text_finds_its_copy_and_not_its_parts():
    rng = random.Random(0)
    text = varied("English", rng)(20_000)
    index = indexed([text[:200], text], step=1)
    assert [match.key for match in index.similar(f"Hello. {text}")] == [1]


def test_adding_does_not_disturb_matches_being_read():
    index = indexed(["Pitch a tent"] * 2, step=1)
    matches = index.similar("pitch a tent")
    index.add([(9, "Pitch a tent")])
    assert [match.key for match in matches] == [0, 1]
