"""A trained judge, and its stored form."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from io import BytesIO
from typing import Any

import numpy as np

from core.judges.learned.features import count_features
from core.judges.learned.model import Model


@dataclass(frozen=True)
class Prediction:
    label: str
    probabilities: dict[str, float]


def item_key(item: str) -> int:
    return int.from_bytes(blake2b(item.encode(errors="replace"), digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class Learned:
    labels: tuple[str, ...]
    settings: dict[str, Any]
    models: tuple[Model, ...]
    held_out: dict[int, int]

    def predict(
        self, texts: Sequence[str], prompts: Sequence[str | None], items: Sequence[str]
    ) -> list[Prediction]:
        if not texts:
            return []
        counts = count_features(texts, prompts)
        chosen = np.array([self.held_out.get(item_key(item), 0) for item in items])
        shares = np.zeros((len(texts), len(self.labels)))
        for index in np.unique(chosen):
            shares[chosen == index] = self.models[index].probabilities(counts[chosen == index])
        return [
            Prediction(self.labels[row.argmax()], dict(zip(self.labels, row.tolist(), strict=True)))
            for row in shares
        ]

    def to_bytes(self) -> bytes:
        about = {"labels": self.labels, "settings": self.settings, "models": len(self.models)}
        arrays = {
            f"{name}_{index}": array
            for index, model in enumerate(self.models)
            for name, array in vars(model).items()
        }
        arrays["about"] = np.frombuffer(json.dumps(about | {"format": 0}).encode(), np.uint8)
        arrays["held_out"] = np.array(list(self.held_out.items()), np.uint64)
        buffer = BytesIO()
        np.savez_compressed(buffer, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Learned":
        arrays = np.load(BytesIO(data), allow_pickle=False)
        about = json.loads(arrays["about"].tobytes())
        models = tuple(
            Model(*(arrays[f"{name}_{index}"] for name in ("columns", "weights", "intercepts")))
            for index in range(about["models"])
        )
        held_out = dict(arrays["held_out"].tolist())
        return cls(tuple(about["labels"]), about["settings"], models, held_out)
