"""Embeds texts on this machine, with a small model that needs no key."""

import os
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import DemurError, InvalidInput
from core.providers.local_files import LOCAL_PREFIX, ModelFiles, files_of, source_of
from core.providers.vectors import of_unit_length
from db.text import storable

__all__ = ["LOCAL_PREFIX", "SUGGESTED_LOCAL", "LocalEmbedder", "check_local"]

# Trained to find paraphrases, with mean pooling, in 50 languages.
SUGGESTED_LOCAL = f"{LOCAL_PREFIX}sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# All that BERT and its kin can take. Tokenizers often stop sooner, and prompts that begin alike
# would then be copies.
MOST_TOKENS = 512

# An English model reads most of Chinese or Thai as one unknown token, so two questions in them can
# have a cosine of 1. A text with a larger share of such tokens is not given the model's vector.
_MOST_UNKNOWN = 0.1
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
_PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
# These two bound the working memory.
_TEXTS_AT_ONCE = 2048
_TOKENS_AT_ONCE = 2048


def check_local(name: str) -> None:
    """Raises InvalidInput for a bad name or folder, or a missing package. Uses no network."""
    source_of(name)
    if not all(map(find_spec, _PACKAGES)):
        raise InvalidInput(
            "A local embedding model needs the extra demur[embeddings]. In Demur's folder and "
            "its Python environment, run: pip install '.[embeddings]'"
        )


class LocalEmbedder:
    def __init__(self, name: str) -> None:
        """Loads the model, after a download if need be. Raises a DemurError if it cannot."""
        check_local(name)
        self._name = name
        files = files_of(name)
        try:
            self._tokenizer, self._model = _loaded(files)
        except Exception as error:  # neither library has a class of its own for all its errors
            raise self._failure("could not be loaded", error) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of unit length for each text: the mean over its first MOST_TOKENS tokens.

        A text that the model cannot read gets a row that is close to that of its copies only.
        """
        if not len(texts):
            return np.zeros((0, 0), dtype=np.float32)
        starts = range(0, len(texts), _TEXTS_AT_ONCE)
        try:
            return np.concatenate([self._some(texts[at : at + _TEXTS_AT_ONCE]) for at in starts])
        except Exception as error:
            raise self._failure("could not embed the texts", error) from error

    def _some(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [each.ids for each in self._tokenizer.encode_batch(list(map(storable, texts)))]
        order = sorted(range(len(texts)), key=lambda at: -len(tokens[at]))
        batches = _batches([tokens[at] for at in order])
        means = np.concatenate(list(map(self._means, batches)))[np.argsort(order)]
        unknown = set(map(self._tokenizer.token_to_id, _UNKNOWN_TOKENS))
        for at, ids in enumerate(tokens):
            if sum(each in unknown for each in ids) > _MOST_UNKNOWN * len(ids):
                seed = list(sha256(storable(texts[at]).encode()).digest())
                means[at] = np.random.default_rng(seed).standard_normal(means.shape[1])
        return of_unit_length(means)

    def _means(self, batch: list[list[int]]) -> NDArray[np.float32]:
        lengths = np.array([len(tokens) for tokens in batch])[:, None]
        mask = np.arange(lengths.max()) < lengths
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate(batch)
        offered = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        taken = {each.name for each in self._model.get_inputs()}
        by_token = self._model.run(None, {name: offered[name] for name in taken & {*offered}})[0]
        if by_token.shape[:-1] != mask.shape:
            raise ValueError("it does not give a vector for each token")
        means: NDArray[np.float32] = np.mean(by_token, 1, np.float32, where=mask[:, :, None])
        return means

    def _failure(self, what: str, error: Exception) -> DemurError:
        detail = " ".join(str(error).split())[:300].rstrip(".")
        return DemurError(
            f"{self._name} {what}: {detail}. Check that it is a sentence embedding model in ONNX "
            "format, and that its files are whole."
        )


def _loaded(files: ModelFiles) -> tuple[Any, Any]:
    # Its official builds report to Microsoft unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(files.tokenizer))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    model = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
    return tokenizer, model


def _batches(longest_first: list[list[int]]) -> Iterator[list[list[int]]]:
    """Texts of like length go together, so that little work is spent on padding."""
    start = 0
    while start < len(longest_first):
        count = _TOKENS_AT_ONCE // max(1, len(longest_first[start]))
        yield longest_first[start : start + count]
        start += count
