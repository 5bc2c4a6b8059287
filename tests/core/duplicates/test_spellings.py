import random

import numpy as np
import pytest
from rapidfuzz.distance import OSA

from core.duplicates.similarity import MAX_TYPOS, SHORT
from core.duplicates.spellings import Spellings


@pytest.mark.parametrize("length", [4, 12, SHORT])
@pytest.mark.parametrize("alphabet", ["ab", "abcdefghijklmnop", "àя水🙂0p"])
def test_no_bound_rules_out_a_text_that_is_a_typo_or_two_away(alphabet, length):
    rng = random.Random(length)

    def misspelt(text):
        at, letter = rng.randrange(len(text) - 1), rng.choice(alphabet)
        one, next_one = text[at : at + 2]
        typos = [next_one + one, one, next_one, one + letter, letter + one + next_one]
        return (text[:at] + rng.choice(typos) + text[at + 2 :])[:SHORT]

    text = "".join(rng.choices(alphabet, k=length))
    texts = [text, *(misspelt(misspelt(text)) for _ in range(2000))]
    spellings = Spellings(texts)
    typos = np.array([OSA.distance(text, each) for each in texts])
    (near,) = (typos <= MAX_TYPOS).nonzero()

    assert len(near) > 1000
    assert (spellings.out_of_place(0, near) <= typos[near]).all()
    changed = np.bitwise_count(spellings.tallies[near] ^ spellings.tallies[0])
    assert (changed <= 2 * typos[near]).all()


def test_a_changed_word_is_out_of_place():
    assert Spellings(["mendthekettle", "mendthecanvas"]).out_of_place(0, np.array([1])) == [6]
