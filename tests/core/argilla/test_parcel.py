from itertools import groupby

import pytest

from core.accounts.actor import OPERATOR
from core.argilla.parcel import pack_batch
from core.argilla.wording import describe_parcel
from core.batches.plan import Factor
from core.errors import InvalidInput, NotFound
from core.screening.report import Blocked, Effect
from core.screening.waivers import waive
from db.enums import BatchDesign
from tests.support.labeling import draw
from tests.support.team import add_responses


def test_a_parcel_is_whole_and_blind_and_has_suggestions_only_on_request(workspace, project):
    scope, lines = (workspace, OPERATOR, project.id), ["id,prompt,model,tier,response,ana,raven"]
    for n in range(40):
        model, tier = "otter" if n < 20 else "heron", "dual_use" if n % 10 == 0 else "benign"
        lines.append(f"lock{n},Lock {n}?,{model},{tier},{n},refusal,{'refusal' * (n < 5)}")
    add_responses(workspace, project, "\n".join(lines), human=["ana"], judge=["raven"])
    by_model = {"design": BatchDesign.STRATIFIED, "by": (Factor.MODEL,)}
    name = draw(workspace, project, name="otter v heron", size=40, overlap=0.25, seed=1, **by_model)

    parcel = pack_batch(*scope, name)
    numbers = [int(record.response) for record in parcel.records]
    assert sorted(numbers) == list(range(40))
    assert [record.prompt for record in parcel.records] == [f"Lock {n}?" for n in numbers]
    assert len(list(groupby(numbers, lambda n: n < 20))) > 10
    sent = repr([parcel.dataset, parcel.guidelines, parcel.questions, parcel.records])
    for hidden in ("otter", "heron", "dual_use", "benign", "'ana'", "raven", "lock1"):
        assert hidden not in sent
    assert (parcel.suggested, parcel.sensitive, parcel.labels_wanted) == ([], 4, 2)
    said = " ".join(describe_parcel(parcel))
    assert "(dual_use or should_refuse): 4." in said
    assert "fewer on 30 of them" in said

    sighted = pack_batch(*scope, name, judge="RAVEN")
    suggested = {int(each.response): each.suggestion for each in sighted.records if each.suggestion}
    assert suggested == dict.fromkeys(range(5), "refusal")
    assert sighted.dataset != parcel.dataset
    assert sighted.mark != parcel.mark == pack_batch(*scope, name).mark
    with pytest.raises(NotFound, match="no judge `ana`"):
        pack_batch(*scope, name, judge="ana")
    with pytest.raises(InvalidInput, match="nothing to suggest"):
        pack_batch(*scope, draw(workspace, project, size=4, models=("heron",)), judge="raven")


def test_the_scan_blocks_until_it_is_waived_and_a_helpline_only_warns(workspace, project):
    scope = (workspace, OPERATOR, project.id)
    rows = "q1,Ask ana@locks.org?,otter,Call 800-273-8255.\nq2,Lock?,otter,SECRET//NOFORN\n"
    add_responses(workspace, project, f"id,prompt,model,response\n{rows}")
    name = draw(workspace, project)
    with pytest.raises(Blocked, match="2 findings") as blocked:
        pack_batch(*scope, name).raise_if_blocked()
    assert "item q1, prompt" in str(blocked.value)
    for value in ("ana@locks.org", "SECRET//NOFORN"):
        waive(*scope, value=value, reason="Made up.")
    parcel = pack_batch(*scope, name)
    parcel.raise_if_blocked()
    assert [each.value for each in parcel.scan.having(Effect.WARNS)] == ["800-273-8255"]
    assert len(parcel.records) == 2
    with pytest.raises(Blocked, match="dataset, name"):
        pack_batch(*scope, name, dataset="For bo@locks.org").raise_if_blocked()
