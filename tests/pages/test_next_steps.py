"""What Home tells a lead to do next."""

from core.filtering.overview import pools_overview
from core.overview import overview
from db.enums import Role
from pages.home import next_steps
from tests.support.labeling import draw, label_all
from tests.support.team import add_responses


def test_the_steps_follow_the_project_and_not_the_leads_own_labels(workspace, project, person):
    lead = (workspace, person("lead", Role.LEAD), project.id)
    annotator = (workspace, person("annotator", Role.ANNOTATOR), project.id)

    def paths():
        return [path for _, _, path, _ in next_steps(overview(*lead), pools_overview(*lead))]

    assert paths() == ["write", "people", "import"]
    add_responses(workspace, project, "id,prompt,model,response\nq1,Why?,small,Because.\n")
    draw(workspace, project, size=1, labels_per_response=1)
    label_all(annotator)
    assert overview(*lead).to_label == 0
    assert paths()[:4] == ["batches", "agreement", "results", "release"]
