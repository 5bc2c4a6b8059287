"""The learned judge's predictions, without scikit-learn, which Inspect does not install."""

import json
from io import BytesIO

import mmh3
import numpy as np
from numpy.typing import NDArray

from core.judges.learned.features import signal_weights, word_views
from core.judges.learned.judge import digest
from core.judges.learned.method import METHOD
from core.judges.markers.judge import Markers


class LearnedJudge:
    def __init__(self, stored: bytes) -> None:
        with np.load(BytesIO(stored), allow_pickle=False) as arrays:
            self._arrays = dict(arrays)
        about = json.loads(self._arrays["about"].tobytes())
        self._labels: list[str] = about["labels"]
        self._signals: list[str] = about["settings"]["signals"]
        self._markers = Markers(about["settings"]["markers"])
        self._refuses = np.isin(self._labels, about["settings"]["refusals"])
        self._fold_of = dict(self._arrays["folds"].tolist())

    def predict(self, text: str, prompt: str, item: str) -> tuple[str, dict[str, float]]:
        """A response to an item that was trained on goes to the model that never saw that item."""
        fold, refuses = self._fold_of.get(digest(item), 0), self._refuses
        weights = self._arrays[f"weights_{fold}"].astype(np.float64)
        scores = self._features(text, prompt, fold) @ weights + self._arrays[f"intercepts_{fold}"]
        refusing = 1 / (1 + np.exp(-scores[-1])) if refuses.any() else 0.0
        shares = np.zeros(len(refuses))
        for side, chance in ((refuses, refusing), (~refuses, 1 - refusing)):
            if side.any():
                odds = np.exp(scores[:-1][side] - scores[:-1][side].max())
                shares[side] = chance * odds / odds.sum()
        best = np.where(refuses == (shares[refuses].sum() > 0.5), shares, -1).argmax()
        return self._labels[best], dict(zip(self._labels, shares.tolist(), strict=True))

    def _features(self, text: str, prompt: str, fold: int) -> NDArray[np.float64]:
        parts = []
        for view, runs in enumerate(word_views(text, prompt)):
            # As scikit-learn's FeatureHasher has it.
            hashes = [abs(mmh3.hash(run)) % 2**METHOD.hash_bits for run in runs]
            present = np.isin(self._arrays[f"ngrams_{fold}_{view}"], hashes)
            parts.append(present * METHOD.view_weights[view] / max(1, present.sum()) ** 0.5)
        found = self._markers.signals(text)
        signals = np.array([found.get(name, 0.0) for name in self._signals])
        return np.concatenate([*parts, signals * signal_weights(self._signals)])
