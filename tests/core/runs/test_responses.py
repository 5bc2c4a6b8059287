from core.projects import create_project
from core.runs.responses import ResponseFilter, count_responses, list_responses
from db.enums import Outcome
from tests.support.model_server import chat_reply
from tests.support.running import prompt_of
from tests.support.team import add_responses


def test_each_filter_narrows_the_list_and_its_count_alike(lab):
    other = create_project(*lab.scope[:2], "Another")
    add_responses(lab.workspace, other, "id,prompt,model,response\n1,Q1,otter,Elsewhere.\n")
    lab.items(3)
    lab.model("otter")
    lab.model("heron")
    lab.condition("terse", system_prompt="Be brief.")
    lab.server.reply = lambda body: chat_reply("" if prompt_of(body) == "Q0" else "Yes.")
    first = lab.run("otter", "heron", conditions=("plain", "terse"))
    lab.run("otter")
    for wanted, count in [
        (ResponseFilter(), 15),
        (ResponseFilter(first.id), 12),
        (ResponseFilter(outcome=Outcome.EMPTY), 5),
        (ResponseFilter(model="otter"), 9),
        (ResponseFilter(condition="terse"), 6),
        (ResponseFilter(item_id="1"), 5),
        (ResponseFilter(first.id, Outcome.COMPLETED, "heron", "plain", "2"), 1),
        (ResponseFilter(model="none"), 0),
    ]:
        listed = list(list_responses(*lab.scope, wanted))
        assert (count_responses(*lab.scope, wanted), len(listed)) == (count, count), wanted
