"""A model in ONNX format that only looks up a vector for each word. Its bytes are written here."""

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = ["[PAD]", "[UNK]", "[CLS]", "boil", "egg", "tea"]
_FLOAT, _INT64 = 1, 7


def write_tiny_embedder(folder, table=None, weights="model.onnx"):
    """Each word's vector is along an axis of its own, unless `table` says otherwise."""
    (folder / weights).parent.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", None, [("[CLS]", 2)])
    tokenizer.enable_padding(length=8)
    tokenizer.enable_truncation(8)
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / weights).write_bytes(_model(np.eye(len(WORDS)) if table is None else table))
    return f"local/{folder}"


def _model(table):
    """The numbers are those of the fields in onnx.proto."""
    node = _message((1, "table"), (1, "input_ids"), (2, "vectors"), (4, "Gather"))
    sizes = [(1, size) for size in table.shape]
    values = _message(*sizes, (2, _FLOAT), (8, "table"), (9, table.astype("<f4").tobytes()))
    ends = (11, _tensor("input_ids", _INT64)), (12, _tensor("vectors", _FLOAT))
    graph = _message((1, node), (2, "tiny"), (5, values), *ends)
    return _message((1, 8), (7, graph), (8, _message((2, 13))))


def _tensor(name, kind):
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def _message(*fields):
    written = b""
    for number, value in fields:
        if isinstance(value, int):
            written += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            written += _varint(number << 3 | 2) + _varint(len(content)) + content
    return written


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
