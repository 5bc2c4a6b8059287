"""What the funnel's counts alone do not say."""

from core.filtering.funnel import Funnel
from core.filtering.wording import funnel_notes
from core.generation.progress import pool_generations, unfinished_notes
from pages.visit import Visit
from pages.widgets.text import notice


def show_notes(visit: Visit, funnel: Funnel) -> None:
    generations = pool_generations(*visit.scope, funnel.stock.pool_id)
    if notes := [*unfinished_notes(generations), *funnel_notes(funnel)]:
        notice("info", "\n".join(notes))
