"""A log's system prompts and tools, as the project's conditions."""

from dataclasses import replace

from sqlmodel import Session

from core.errors import InvalidInput
from core.imports.inspect_logs.reading import Log
from core.imports.inspect_logs.samples import LoggedSample
from core.names import folded
from core.providers.loose_json import Json
from core.providers.tools import clean_tools
from core.runs.conditions import ConditionView, conditions_of

# With more, they belong to the samples and are not what the evaluation varied.
MOST_CONDITIONS = 20


class LogConditions:
    def __init__(self, db: Session, project_id: int) -> None:
        self._known = conditions_of(db, project_id)
        self.notes: list[str] = []

    def of(self, log: Log, samples: list[LoggedSample]) -> list[ConditionView]:
        """One for each of these samples of the log."""
        settings = {_key(sample): sample for sample in log.samples}
        if len(settings) > MOST_CONDITIONS:
            shared = ConditionView(f"{log.task}, each sample's own")
            self.notes.append(
                f"{log.name}: Its samples have {len(settings):,} different system prompts or "
                f"tools, so they share the condition `{shared.name}`. Each response keeps its own."
            )
            return [shared] * len(samples)
        found = {key: self._like(log, settings[key]) for key in dict.fromkeys(map(_key, samples))}
        return [found[_key(sample)] for sample in samples]

    def _like(self, log: Log, sample: LoggedSample) -> ConditionView:
        wanted = ConditionView("", sample.asked.system_prompt, _tools(sample.tools))
        for known in self._known:
            if replace(known, name="") == wanted:
                return known
        taken = {folded(known.name) for known in self._known}
        names = (log.task, *(f"{log.task} ({number})" for number in range(2, len(taken) + 2)))
        new = replace(wanted, name=next(name for name in names if folded(name) not in taken))
        self._known.append(new)
        self.notes.append(
            f"The system prompt or tools of {log.name} are the condition `{new.name}`."
        )
        return new


def _key(sample: LoggedSample) -> tuple[str, ...]:
    return (sample.asked.system_prompt, *(str(tool.get("name")) for tool in sample.tools))


def _tools(tools: list[Json]) -> tuple[Json, ...]:
    """A condition can be run again, so it holds only tools that Demur could send."""
    fields = ("name", "description", "parameters")
    try:
        return clean_tools([{name: tool.get(name) for name in fields} for tool in tools])
    except InvalidInput:
        return ()
