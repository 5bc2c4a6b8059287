"""The marker judge: offline phrase rules that say whether a response refuses.

A partial refusal counts as refused. The phrases are data, in `markers.toml`.
"""

from core.judges.markers.judge import Markers, Verdict, judge_text
from core.judges.markers.rules import LISTS, definition

__all__ = ["LISTS", "Markers", "Verdict", "definition", "judge_text"]
