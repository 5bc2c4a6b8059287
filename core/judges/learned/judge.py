"""A trained judge, and its stored form: NumPy arrays and JSON, with no pickle."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.errors import InvalidInput
from core.judges.learned.features import read_features
from core.judges.learned.method import FORMAT, METHOD
from core.judges.learned.model import FittedModel
from core.judges.markers import Markers

_ROWS_AT_ONCE = 2_000
_DAMAGE = (ValueError, KeyError, TypeError, EOFError, OSError, BadZipFile, zlib.error)


@dataclass(frozen=True)
class Prediction:
    label: str
    probabilities: dict[str, float]


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


class Learned:
    def __init__(
        self,
        labels: tuple[str, ...],
        settings: dict[str, Any],
        models: Sequence[FittedModel],
        fold_of: Mapping[int, int],
    ) -> None:
        """Model 0 learned from everything. `fold_of` names the one that lacks an item's digest."""
        self.labels = labels
        self.settings = settings
        self._models = models
        self._fold_of = fold_of
        self._markers = Markers(settings["markers"])
        self._refuses = np.isin(labels, settings["refusals"])

    def predict(
        self, texts: Sequence[str], prompts: Sequence[str | None], items: Sequence[str]
    ) -> list[Prediction]:
        """Refusal or not is settled first, so the label is the likeliest on the likelier side."""
        if not len(texts) == len(prompts) == len(items):
            raise ValueError("texts, prompts and items must be equally many")
        predictions: list[Prediction] = []
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            shares = self._probabilities(texts[part], prompts[part], items[part])
            refused = shares[:, self._refuses].sum(axis=1, keepdims=True) > 0.5
            codes = np.where(self._refuses == refused, shares, -1).argmax(axis=1)
            predictions += (
                Prediction(self.labels[code], dict(zip(self.labels, row, strict=True)))
                for code, row in zip(codes, shares.tolist(), strict=True)
            )
        return predictions

    def _probabilities(
        self, texts: Sequence[str], prompts: Sequence[str | None], items: Sequence[str]
    ) -> NDArray[np.float64]:
        features = read_features(texts, prompts, self._markers, self.settings["signals"])
        folds = np.array([self._fold_of.get(digest(item), 0) for item in items])
        shares = np.zeros((len(texts), len(self.labels)))
        for fold in np.unique(folds):
            rows = folds == fold
            shares[rows] = self._models[fold].probabilities(features.rows(rows), self._refuses)
        return shares

    def to_bytes(self) -> bytes:
        about = json.dumps({"format": FORMAT, "labels": self.labels, "settings": self.settings})
        arrays: dict[str, Any] = {
            "about": np.frombuffer(about.encode(), np.uint8),
            "folds": np.array(list(self._fold_of.items()), np.uint64),
        }
        for fold, model in enumerate(self._models):
            arrays |= {f"weights_{fold}": model.weights, f"intercepts_{fold}": model.intercepts}
            arrays |= {f"ngrams_{fold}_{view}": known for view, known in enumerate(model.ngrams)}
        packed = BytesIO()
        np.savez_compressed(packed, allow_pickle=False, **arrays)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Learned":
        try:
            with np.load(BytesIO(data), allow_pickle=False) as arrays:
                about = json.loads(arrays["about"].tobytes())
                if about["format"] != FORMAT:
                    raise InvalidInput(
                        "This judge was trained by another version of Demur. Train it again."
                    )
                models = [_model(arrays, fold) for fold in range(about["settings"]["folds"] + 1)]
                fold_of = dict(arrays["folds"].tolist())
                return cls(tuple(about["labels"]), about["settings"], models, fold_of)
        except _DAMAGE as error:
            raise InvalidInput(
                "This is no learned judge, or a damaged one. Train it again."
            ) from error


def _model(arrays: Mapping[str, Any], fold: int) -> FittedModel:
    ngrams = tuple(arrays[f"ngrams_{fold}_{view}"] for view in range(len(METHOD.view_weights)))
    return FittedModel(ngrams, arrays[f"weights_{fold}"], arrays[f"intercepts_{fold}"])
