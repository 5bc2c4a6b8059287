"""The learned judge: a linear model, trained from labels in seconds and stored without pickle."""

from core.judges.learned.judge import Learned, Prediction
from core.judges.learned.lessons import Example
from core.judges.learned.training import train

__all__ = ["Example", "Learned", "Prediction", "train"]
