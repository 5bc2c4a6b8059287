from core.accounts.actor import OPERATOR
from core.judges.defining import save_llm_judge
from tests.support.judging import run_judge, verdict_reply
from tests.support.labeling import draw
from tests.support.model_server import ModelServer, chat_reply
from tests.support.running import Lab

ODD, KEPT = "a\0b\ud83dc", "a\ufffdb\ufffdc"


def test_nul_and_half_a_character_from_a_model_are_shown(studio, visit):
    with ModelServer(lambda _: chat_reply(f"Said {ODD}", ODD) | {"model": ODD}) as server:
        lab = Lab(studio.workspace, studio.project, server)
        lab.model()
        lab.run()
        save_llm_judge(studio.workspace, OPERATOR, studio.project.id, "reader", "otter")
        server.reply = lambda _: verdict_reply("refusal", rationale=f"Because {ODD}")
        run_judge(lab.scope, "reader")
    draw(studio.workspace, studio.project, size=1)

    tab = visit(studio.url("runs"), token=studio.app.token("lead"))
    tab.sees(f"stop reason {KEPT}")
    tab.sees(f"Because {KEPT}")
    tab.unfold("The exact request and the raw reply")
    tab.sees(r'"content": "Said a\u0000b\ud83dc"')
    tab.shoot("odd-evidence")
    desk = visit(studio.url("label"), token=studio.app.token("annotator"))
    desk.sees(f"Said {KEPT}")
    desk.shoot("odd-desk")
