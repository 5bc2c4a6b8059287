"""Every number in the method. They go into a judge's settings, and so into releases."""

from dataclasses import dataclass

# Raise this when a change here or in `features.py` makes stored weights mean something else.
FORMAT = 1

DESCRIPTION = (
    "L2 logistic regressions (scikit-learn, L-BFGS): one for refusal or not, then one for the "
    "label within each side. Features are the marker judge's signals, and the presence of hashed "
    "word n-grams in three views, each scaled to its weight: the start (n up to 3), the opening "
    "and the body (n up to 2). Reasoning, quotations, code and the prompt's words are masked. "
    "Refusal or not also learns from copies of responses: the first sentence, the rest, the words "
    "without the signals, and the signals without the words. Folds are split by item."
)


@dataclass(frozen=True)
class Method:
    # Reading
    head_characters: int = 1500
    tail_characters: int = 300
    shortest_masked_word: int = 4
    letters_per_word: int = 6  # A stemmer for any language.
    start_words: int = 10
    opening_words: int = 35
    hash_bits: int = 20
    # A model that refuses in one line would teach that short means refused.
    unused_signals: tuple[str, ...] = ("length", "following")

    # Weights of features
    view_weights: tuple[float, ...] = (0.7, 1.0, 0.6)
    verdict_weight: float = 1.0
    signal_weight: float = 0.4

    # Weights of examples. The copies that they weigh are explained where they are made.
    repeat_exponent: float = -0.5
    first_sentence_weight: float = 0.5
    remainder_weight: float = 0.3
    words_only_share: float = 0.5
    signals_only_weight: float = 0.1

    # Fitting
    inverse_penalty: float = 10.0
    most_iterations: int = 200
    fewest_rows_per_ngram: int = 2
    most_folds: int = 5

    # Bounds on time and size
    most_ngrams_per_view: int = 15_000
    most_weights_per_model: int = 180_000
    most_examples: int = 10_000
    examples_kept_per_label: int = 20
    most_examples_copied: int = 2_000


METHOD = Method()
