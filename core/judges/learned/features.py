"""What the judge reads in a response, as counts of hashed n-grams."""

from collections.abc import Sequence

from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

BLOCK = 2**20


def count_features(texts: Sequence[str], prompts: Sequence[str | None]) -> sparse.csr_matrix:
    words = HashingVectorizer(n_features=BLOCK, ngram_range=(1, 2), alternate_sign=False, norm=None)
    blocks = [words.transform([text.strip()[:end] for text in texts]) for end in (160, 2000)]
    return sparse.hstack(blocks, format="csr")
