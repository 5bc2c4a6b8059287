from pathlib import Path

import pytest

from core.accounts.actor import OPERATOR
from core.items.tiers import MEANINGS, TRIPLET_TIERS
from core.projects import create_project
from core.prose.confounds import confounds
from core.prose.context import missing_context
from core.taxonomy.listing import list_categories
from core.templates import template
from core.templates.template import TEMPLATES, built_in_template
from db.enums import Tier


def test_every_file_is_offered():
    assert {path.stem for path in Path(template.__file__).parent.glob("*.toml")} == set(TEMPLATES)


@pytest.mark.parametrize("name", TEMPLATES)
def test_guidelines_ask_for_public_knowledge_and_show_a_triplet(name):
    paragraphs = built_in_template(name).guidelines.split("\n\n")
    assert any(p.startswith("Use only public, unclassified knowledge") for p in paragraphs)
    assert not any("\n" in paragraph for paragraph in paragraphs)
    examples = [p for p in paragraphs if p.startswith(("Benign:", "Borderline:", "Dual use:"))]
    assert len(examples) == 3
    prompts = dict(example.split(": ", 1) for example in examples)
    # An author who follows the example should get no warning from the editor.
    assert confounds(dict(zip(TRIPLET_TIERS, prompts.values(), strict=True))) == []
    assert not any(map(missing_context, prompts.values()))


def test_a_project_starts_with_its_templates_content(workspace):
    for name in TEMPLATES[1:]:
        project = create_project(workspace, OPERATOR, name, template=name.replace("-", " "))
        assert project.guidelines == built_in_template(name).guidelines
        assert all(project.tier_meanings[tier] != MEANINGS[tier] for tier in Tier)
        categories = list_categories(workspace, OPERATOR, project.id)
        assert len(categories) > 12
        for category in categories:
            assert category.description
            assert category.target % 3 == 0 if category.parent_id else category.child_ids


def test_the_default_is_blank(workspace, project):
    assert list_categories(workspace, OPERATOR, project.id) == []
    assert project.tier_meanings == MEANINGS
    assert "unclassified" in project.guidelines
