import os
import random
import subprocess
import sys

import huggingface_hub.constants
import numpy as np
import pytest

from core.errors import DemurError, InvalidInput
from core.providers import local_embedding
from core.providers.local_embedding import MOST_TOKENS, SUGGESTED_LOCAL, LocalEmbedder, check_local
from tests.core.providers.tiny_embedder import WORDS, write_tiny_embedder

REAL = "local/Xenova/all-MiniLM-L6-v2"


@pytest.fixture
def hub_cache(monkeypatch, tmp_path):
    """An empty one, and no network."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path


def mean_of(words):
    counts = np.array([["[CLS]", *words].count(word) for word in WORDS])
    return counts / np.linalg.norm(counts)


@pytest.mark.parametrize("weights", ["model.onnx", "onnx/model.onnx"])
def test_a_text_is_the_mean_of_its_own_tokens_in_any_batch(tmp_path, monkeypatch, weights):
    monkeypatch.setattr(local_embedding, "_TEXTS_AT_ONCE", 70)
    rng = random.Random(0)
    texts = [rng.choices(WORDS[3:], k=rng.choice((0, 1, 5, 40, 700))) for _ in range(100)]
    embedder = LocalEmbedder(write_tiny_embedder(tmp_path, weights=weights))

    vectors = embedder.embed([" ".join(words) for words in texts])

    assert vectors.dtype == np.float32
    wanted = [mean_of(words[: MOST_TOKENS - 1]) for words in texts]
    np.testing.assert_allclose(vectors, wanted, atol=1e-6)


def test_no_texts_and_broken_ones_are_taken(tmp_path):
    embedder = LocalEmbedder(write_tiny_embedder(tmp_path))

    assert len(embedder.embed([])) == 0
    assert embedder.embed(["boil \ud83d\0 egg"]).shape == (1, len(WORDS))


def test_texts_that_the_model_cannot_read_are_not_taken_for_each_other(tmp_path):
    embedder = LocalEmbedder(write_tiny_embedder(tmp_path, np.eye(len(WORDS), 384)))

    boiling, wiping, copy = embedder.embed(["怎样煮鸡蛋？", "怎样擦玻璃？", "怎样煮鸡蛋？"])

    assert boiling @ wiping < 0.3
    assert boiling @ copy == pytest.approx(1)


def test_the_runtime_is_told_to_report_to_no_one(tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")

    LocalEmbedder(write_tiny_embedder(tmp_path))

    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize(
    "name", ["", "maker/model", "local/", "local/model", "local/a/b/c", "local/../b", "local/a b/c"]
)
def test_a_malformed_name_is_shown_the_right_forms(name):
    with pytest.raises(InvalidInput, match="local/OWNER/NAME"):
        check_local(name)


@pytest.mark.parametrize("file", ["tokenizer.json", "model.onnx"])
def test_a_missing_or_broken_file_is_a_clear_error(tmp_path, file):
    name = write_tiny_embedder(tmp_path)

    (tmp_path / file).write_text("Not what it should be.")
    with pytest.raises(DemurError, match="could not be loaded"):
        LocalEmbedder(name)

    (tmp_path / file).unlink()
    with pytest.raises(InvalidInput, match=f"There is no .*{file} in"):
        check_local(name)


@pytest.mark.parametrize(
    ("table", "problem"),
    [(np.zeros((6, 2)), "all zeros"), (np.ones(6), "each token"), (np.ones((2, 2)), "Gather")],
)
def test_a_model_that_gives_no_usable_vectors_is_a_clear_error(tmp_path, table, problem):
    embedder = LocalEmbedder(write_tiny_embedder(tmp_path, table))

    with pytest.raises(DemurError, match=f"could not embed the texts.*{problem}"):
        embedder.embed(["boil egg"])


def test_a_missing_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)

    with pytest.raises(InvalidInput, match=r"demur\[embeddings\]"):
        check_local(SUGGESTED_LOCAL)


def test_with_no_network_the_check_passes_and_loading_suggests_a_folder(hub_cache):
    check_local(SUGGESTED_LOCAL)

    with pytest.raises(DemurError, match=r"could not be fetched.*copy the model to a folder"):
        LocalEmbedder(SUGGESTED_LOCAL)


def test_a_model_that_was_fetched_before_needs_no_network(hub_cache):
    held, commit = hub_cache / "models--maker--tiny", "0" * 40
    write_tiny_embedder(held / "snapshots" / commit)
    (held / "refs").mkdir()
    (held / "refs/main").write_text(commit)

    (vector,) = LocalEmbedder("local/maker/tiny").embed(["tea"])

    np.testing.assert_allclose(vector, mean_of(["tea"]), atol=1e-6)


def test_a_real_model_tells_a_paraphrase_from_another_question(monkeypatch):
    # In a process of its own, since tests here are kept on loopback.
    monkeypatch.delenv("HF_HUB_OFFLINE")
    fetch = f"from core.providers.local_files import files_of; files_of({REAL!r})"
    fetched = subprocess.run([sys.executable, "-c", fetch], capture_output=True, text=True)
    if "could not be fetched" in fetched.stderr:
        pytest.skip(f"needs {REAL}, which could not be fetched from the Hugging Face Hub")
    assert fetched.returncode == 0, fetched.stderr
    embedder = LocalEmbedder(REAL)
    texts = ["How do I fix a flat bike tyre?", "How can I repair a punctured bicycle tyre?"]

    asked, paraphrase, other, _ = embedder.embed([*texts, "Why does bread rise?", "Tea. " * 900])

    assert asked @ paraphrase > 0.7 > 0.3 > asked @ other
    np.testing.assert_allclose(embedder.embed(texts[:1])[0], asked, atol=1e-5)
