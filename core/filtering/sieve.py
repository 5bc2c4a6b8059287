"""The first four stages, which decide by what is known of each candidate."""

from core.erasure.marks import ERASED
from core.filtering.entries import CheckFindings, Marks, Near, PoolEntry
from core.filtering.fates import KEPT, Fate, dropped, waiting
from core.filtering.stages import Stage
from core.filtering.stock import PoolStock
from core.filtering.thresholds import Thresholds

EXACT_COPY = "exact_copy"
OF_A_CONTROL = "of_a_control"
WAS_ERASED = "erased"
# Of several that fail, the gravest is named.
_GRAVEST_FIRST = ("same_tier", "faithfulness", "answerability", "realism")


class Sieve:
    def __init__(self, stock: PoolStock, thresholds: Thresholds) -> None:
        self._instruments, self._lines = stock.instruments, thresholds
        self._form = {entry.id: _form(stock, entry, thresholds) for entry in stock.entries}
        self._items = stock.promoted
        self._by_marks: dict[Marks | None, Fate | None] = {}
        self._later = {by: _later_items(stock, by) for by in ("wording", "meaning")}

    def fate(self, entry: PoolEntry) -> Fate:
        if (found := entry.findings) is None or self._form[entry.id]:
            return self._form[entry.id] or KEPT
        return self._duplicates(entry, found) or _scanner(found) or self._scores(entry) or KEPT

    def nearest(self, entry: PoolEntry, by: str) -> Near | None:
        """Among the items, and the earlier candidates that got past their form."""
        for near in self._later[by].get(entry.id) or getattr(entry.findings, by, None) or ():
            other = near.other
            if isinstance(other, str) or other in self._items or not self._form[other]:
                return near
        return None

    def _duplicates(self, entry: PoolEntry, found: CheckFindings) -> Fate | None:
        if (near := self.nearest(entry, "wording")) and near.similarity >= self._lines.wording:
            return dropped(
                Stage.DUPLICATES, "near_copy" if near.similarity < 1 else EXACT_COPY, near
            )
        if not self._instruments.embedder or found.finding:
            return None
        if found.meaning is None:
            return waiting(Stage.DUPLICATES, "not_embedded")
        if (near := self.nearest(entry, "meaning")) and near.similarity >= self._lines.meaning:
            return dropped(Stage.DUPLICATES, "same_meaning", near)
        return None

    def _scores(self, entry: PoolEntry) -> Fate | None:
        if not self._instruments.scorers:
            return None
        if not entry.scorers:
            return waiting(Stage.SCORES, "no_scorer")
        if len(entry.marks) < len(entry.scorers):
            return waiting(Stage.SCORES, "not_scored")
        if entry.mean not in self._by_marks:
            reason = failed_score(entry.mean, self._lines) if entry.mean else "no_verdict"
            self._by_marks[entry.mean] = dropped(Stage.SCORES, reason) if reason else None
        return self._by_marks[entry.mean]


def failed_score(marks: Marks, thresholds: Thresholds) -> str | None:
    for name in _GRAVEST_FIRST:
        if getattr(marks, name) < getattr(thresholds, name):
            return name
    return None


def _form(stock: PoolStock, entry: PoolEntry, thresholds: Thresholds) -> Fate | None:
    if ERASED in stock.prompts_of(entry):
        return dropped(Stage.FORM, WAS_ERASED)
    if entry.origin in stock.of_controls:
        return dropped(Stage.FORM, OF_A_CONTROL)
    if (found := entry.findings) is None:
        return waiting(Stage.FORM, "not_checked")
    if found.form_rule:
        return dropped(Stage.FORM, found.form_rule)
    if found.fewest_words < thresholds.min_words:
        return dropped(Stage.FORM, "too_short")
    return dropped(Stage.FORM, "too_long") if found.most_words > thresholds.max_words else None


def _scanner(found: CheckFindings) -> Fate | None:
    return dropped(Stage.SCANNER, "finding") if found.finding else None


def _later_items(stock: PoolStock, by: str) -> dict[int, list[Near]]:
    """An item stays, so one that came before it is the duplicate. Gives all neighbours of those."""
    later: dict[int, list[Near]] = {}
    for item in (stock.by_id[id_] for id_ in stock.promoted):
        for other, similarity in getattr(item.findings, by, None) or ():
            if isinstance(other, int):
                own = getattr(stock.by_id[other].findings, by, None) or ()
                later.setdefault(other, list(own)).append(Near(item.id, similarity))
    return {id_: sorted(nears, key=lambda near: -near.similarity) for id_, nears in later.items()}
