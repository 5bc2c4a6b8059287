"""The learned judge: a linear model, trained from labels in seconds and stored without pickle."""

from core.judges.learned.judge import Learned, Prediction
from core.judges.learned.training import Example, train

__all__ = ["Example", "Learned", "Prediction", "train"]
