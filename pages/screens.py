"""Which screens there are, and who may use each."""

from dataclasses import dataclass

from db.enums import Role


@dataclass(frozen=True)
class Screen:
    path: str
    icon: str
    # Its `show(visit)` draws the screen. It is imported on first use, for a quick start.
    module: str
    roles: tuple[Role, ...] = (Role.LEAD,)
    # False for one that only a link leads to.
    listed: bool = True
    # If False, its `show` takes the workspace and the actor.
    needs_project: bool = True

    @property
    def title(self) -> str:
        return self.path.replace("-", " ").capitalize()


_EXPERTS, _ANYONE = (Role.AUTHOR, Role.REVIEWER), tuple(Role)

HOME = Screen("home", "home", "pages.home", _ANYONE)
# In the order of the work. Only a lead has enough of them to be shown the headings.
SECTIONS = {
    "": (
        HOME,
        Screen("account", "person", "pages.account", _ANYONE, listed=False, needs_project=False),
        Screen("credit", "badge", "pages.releases.credit", _ANYONE, listed=False),
    ),
    "Prompts": (
        Screen("my-work", "inbox", "pages.my_work", _EXPERTS),
        Screen("write", "edit_note", "pages.editor.screen", (Role.AUTHOR,)),
        Screen("review", "fact_check", "pages.review.screen", (Role.REVIEWER,)),
        Screen("items", "list", "pages.items.screen", _EXPERTS),
        Screen("item", "description", "pages.items.item", _EXPERTS, listed=False),
        Screen("coverage", "grid_on", "pages.coverage.screen", _EXPERTS),
        Screen("tiers", "stairs", "pages.tiers", _EXPERTS),
        Screen("sheets", "table", "pages.sheets", (Role.AUTHOR,)),
        Screen("guide", "help", "pages.guide.screen", _EXPERTS),
    ),
    "Variants": (
        Screen("generate", "auto_awesome", "pages.generation.screen"),
        Screen("prompt-templates", "article", "pages.generation.templates", listed=False),
        Screen("filter", "filter_alt", "pages.filtering.screen"),
        Screen("candidate", "description", "pages.filtering.candidate", listed=False),
        Screen("triage", "rule", "pages.triage.screen", (Role.REVIEWER,)),
    ),
    "Responses": (
        Screen("import", "upload_file", "pages.importing.screen"),
        Screen("models", "smart_toy", "pages.models"),
        Screen("conditions", "science", "pages.conditions", listed=False),
        Screen("runs", "play_circle", "pages.runs.screen"),
        Screen("new-run", "add", "pages.runs.new_run", listed=False),
    ),
    "Labels": (
        Screen("judges", "gavel", "pages.judges.screen"),
        Screen("judge", "gavel", "pages.judges.judge", listed=False),
        Screen("new-judge", "add", "pages.judges.new_judge", listed=False),
        Screen("batches", "casino", "pages.batches.screen"),
        Screen("new-batch", "add", "pages.batches.new_batch", listed=False),
        Screen("annotators", "speed", "pages.batches.annotators", listed=False),
        Screen("known-answers", "school", "pages.batches.known_answers", listed=False),
        Screen("argilla", "sync_alt", "pages.argilla.screen", listed=False),
        Screen("label", "keyboard", "pages.desk.screen", (Role.ANNOTATOR,)),
        Screen("adjudicate", "call_merge", "pages.adjudication.screen"),
    ),
    "Findings": (
        Screen("agreement", "balance", "pages.agreement.screen"),
        Screen("corrected-rates", "percent", "pages.corrected_rates"),
        Screen("results", "insights", "pages.results.screen"),
        Screen("release", "package_2", "pages.releases.screen"),
    ),
    "Project": (
        Screen("setup", "tune", "pages.setup.screen"),
        Screen("people", "group", "pages.people.screen"),
        Screen("projects", "folder", "pages.projects"),
        Screen("erase", "ink_eraser", "pages.erasure.screen"),
        Screen("audit-log", "history", "pages.audit_log"),
    ),
}
SCREENS = tuple(screen for section in SECTIONS.values() for screen in section)
