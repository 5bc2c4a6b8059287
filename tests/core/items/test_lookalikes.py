from core.items import lookalikes
from tests.support.team import add_items

PROMPTS = [f"How do I oil a {part}?" for part in ("hinge", "chain", "winch", "padlock", "bearing")]


def test_prompts_read_ahead_in_steps_are_each_found_once(workspace, project, monkeypatch):
    add_items(workspace, project, "\n".join(["prompt", *PROMPTS]))
    monkeypatch.setattr(lookalikes, "_PROMPTS_A_STEP", 2)
    steps = []
    lookalikes.read_all_prompts(workspace, between_steps=lambda: steps.append(1))
    assert len(steps) == 3
    index = lookalikes._prompts_of(workspace, project.id).index
    assert [sum(m.similarity == 1 for m in index.similar(each)) for each in PROMPTS] == [1] * 5
