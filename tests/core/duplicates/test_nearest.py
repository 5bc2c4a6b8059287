import random
from functools import cache

import pytest

from benchmarks.made_up.candidate_texts import candidate_families
from benchmarks.nearest import CORPORA, all_pairs, recall
from core.duplicates import overlap_search
from core.duplicates.index import Match
from core.duplicates.nearest import nearest
from core.duplicates.similarity import NEAR, similarity

KETTLE = "How do I descale a kettle?"
ODD = [
    *("", " ", "???", "? ? ?", "🙂", "🙂🙂", "a", "ab", "ba", "the", "half \ud83d of one"),
    *("如果河水很浑浊，饮用前应该煮沸多久？", "如果河水浑浊，饮用前应该煮沸多久？", "水"),
    *("Як довго кип'ятити воду?", "Як довго кипятити вдоу?", KETTLE, KETTLE.upper()),
    *("How do I descael a ketle?", "Howdo I descale akettle", "How do I descale my kettle?"),
]

scored = cache(similarity)


def pair_by_pair(queries, among, before, most):
    def matches(query, rows):
        every = [Match(row, scored(query, text)) for row, text in enumerate(rows)]
        every.sort(key=lambda match: -match.similarity)
        return [match for match in every[:most] if match.similarity >= NEAR]

    return [matches(query, among[:end]) for query, end in zip(queries, before, strict=True)]


def mixed_texts(seed):
    rng = random.Random(seed)
    variants = [text for _, family in candidate_families(25, seed) for text in family]
    tiny = ["".join(rng.choices("ab c", k=rng.randint(1, 9))) for _ in range(15)]
    return rng.choices([*variants, *tiny, *ODD], k=60)


@pytest.mark.parametrize("search", [nearest, all_pairs])
@pytest.mark.parametrize("seed", range(6))
def test_the_matches_are_those_of_similarity_pair_by_pair(search, seed):
    rng, texts = random.Random(seed), mixed_texts(seed)
    queries, among = texts[:25], texts[15:]
    before, most = [rng.randint(0, 50) for _ in queries], rng.choice((1, 2, 5, 100))

    wanted = pair_by_pair(queries, among, before, most)

    assert any(wanted)
    assert search(queries, among, before=before, most=most) == wanted


@pytest.mark.parametrize("most", [1, 5])
@pytest.mark.parametrize("corpus", CORPORA)
def test_a_pool_is_searched_as_if_all_pairs_were_compared(corpus, most):
    texts = CORPORA[corpus](100 if "Long" in corpus else 340, random.Random(most))
    texts += [text[3:] for text in texts[::9]]
    before = range(len(texts))

    found = nearest(texts, texts, before=before, most=most)

    assert found == all_pairs(texts, texts, before=before, most=most)


@pytest.mark.parametrize("length", [8, 80, 600, 5_000])
def test_a_crowd_of_near_copies_gives_the_best_of_them(length):
    rng = random.Random(length)
    letters = rng.choices("etaoinshrd  ", k=length)

    def misspelt():
        changed = list(letters)
        for _ in range(rng.randint(0, 2 + length // 80)):
            changed[rng.randrange(length)] = rng.choice("etaoin ")
        return "".join(changed)

    queries, among = [misspelt() for _ in range(30)], [misspelt() for _ in range(500)]

    assert nearest(queries, among, most=3) == all_pairs(queries, among, most=3)


@pytest.mark.parametrize("corpus", ["Three templates", "Numbered", "Families"])
def test_the_shortcut_in_a_crowd_loses_no_place_and_gives_true_scores(monkeypatch, corpus):
    monkeypatch.setattr(overlap_search, "CROWD", 20)
    texts = CORPORA[corpus](500, random.Random(0))
    before = range(len(texts))

    found = nearest(texts, texts, before=before, most=5)

    every = all_pairs(texts, texts, before=before, most=len(texts))
    for ours, near in zip(found, every, strict=True):
        assert len(ours) == len(near[:5])
        assert all(match in near for match in ours)


@pytest.mark.parametrize("corpus", ["Three templates", "Numbered", "One word changed"])
def test_among_thousands_from_a_template_nearly_all_of_the_best_are_found(corpus):
    texts = CORPORA[corpus](3100, random.Random(0))
    queries, among = texts[::31], [text for at, text in enumerate(texts) if at % 31]

    hits, pairs = recall(nearest(queries, among, most=5), all_pairs(queries, among, most=5), NEAR)

    assert hits >= 0.98 * pairs > 0


def test_the_best_comes_first_and_the_lower_row_among_equals():
    among = ["How do I descale my kettle?", "Why is the sky blue?", KETTLE.upper(), KETTLE]

    (matches,) = nearest([KETTLE], among, most=5)

    assert [match.key for match in matches] == [2, 3, 0]


def test_nothing_to_search_gives_no_matches():
    assert nearest([], [KETTLE]) == []
    assert nearest([KETTLE], []) == [[]]
    assert nearest([KETTLE], [KETTLE], before=[0]) == [[]]
    assert nearest(["", " "], ["", " "]) == [[], []]


def test_before_needs_a_row_for_each_query():
    with pytest.raises(ValueError, match="1 rows for 2 queries"):
        nearest([KETTLE, KETTLE], [KETTLE], before=[1])
