"""What importing a release did, or would do."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.imports.release.checked import CheckedRelease
from core.imports.release.destination import TargetProject
from core.imports.release.item_plan import ReleasedItemPlan
from core.phrases import count_of, some_of
from db.enums import JudgeMethod


@dataclass(frozen=True)
class ReleaseImport:
    title: str
    version: str
    simulated: bool
    project: str
    # None in the preview of a project that is yet to be made.
    project_id: int | None
    is_new: bool
    # These count items. The first four add up to the release's.
    added: int
    revised: int
    unchanged: int
    skipped: int
    retired: int
    # By config: the release's rows, and of the last three configs, those that were new here.
    rows: dict[str, int]
    new_rows: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def counts(self) -> str:
        others = {"revised": self.revised, "retired": self.retired, "unchanged": self.unchanged}
        said = (f"{count:,} {what}" for what, count in others.items() if count)
        items = ", ".join([f"{count_of(self.added, 'item')} added", *said])
        new = [count_of(n, config.removesuffix("s")) for config, n in self.new_rows.items() if n]
        return f"{items}; {', '.join(new)} added" if new else items


def summary_of(
    release: CheckedRelease, into: TargetProject, plan: ReleasedItemPlan
) -> ReleaseImport:
    return ReleaseImport(
        release.title,
        release.source.version,
        release.stated.simulated,
        project=into.name,
        project_id=into.project.id if into.project else None,
        is_new=not into.has_release,
        added=len(plan.added),
        revised=len(plan.revised),
        unchanged=len(plan.unchanged),
        skipped=0,
        retired=len(plan.retired),
        rows={config: sum(splits.values()) for config, splits in release.stated.rows.items()},
        notes=[] if into.has_release else list(_notes(release, into)),
    )


def _notes(release: CheckedRelease, into: TargetProject) -> Iterator[str]:
    stated = release.stated
    if into.project and into.is_empty:
        yield (
            f"The project {into.name} is empty, so it takes the release's rubric and guidelines"
            + (", and becomes simulated like the release." if stated.simulated else ".")
        )
    elif into.earlier:
        yield f"It goes on top of version {into.earlier[0].version}."
    elif into.project:
        yield f"It is added to the work in {into.name}, which keeps its own guidelines."
    if withheld := release.responses.withheld:
        yield (
            f"The release withholds the text of {count_of(withheld, 'response')}. Such a response "
            "counts by its labels, and cannot be given new ones."
        )
    judges = [each.name for each in stated.methods.judges if each.method is not JudgeMethod.MARKERS]
    if judges:
        yield f"These judges come with their labels, and cannot judge here: {some_of(judges)}."
