"""The only module that imports Argilla's SDK.

It uses the SDK's `api` layer. The one above it makes a dataset in steps that cannot be resumed,
reads guidelines that happen to name a file from that file, and draws progress bars.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from html import escape
from itertools import count
from typing import Any

import httpx

from core.argilla.answers import Answer, Status
from core.argilla.form import LABEL, PROMPT, RESPONSE
from core.argilla.parcel import Parcel, ParcelRecord
from core.errors import DemurError, NotAllowed
from core.phrases import excerpt
from exports.argilla.access import KEY_VARIABLE, api_key, require_sdk

RECORDS_AT_ONCE = 250
_TIMEOUT = httpx.Timeout(120, connect=10)


@dataclass(frozen=True)
class RemoteDataset:
    id: str
    name: str
    workspace_id: str
    guidelines: str
    is_published: bool


@contextmanager
def connected(address: str) -> Iterator["Server"]:
    """As an owner or an admin. Whatever the server refuses in the block becomes a `DemurError`."""
    require_sdk()
    key = api_key()
    from argilla._api import APIClient

    with _explained(address, key):
        client = APIClient(address, key, timeout=_TIMEOUT, retries=1)
    with closing(client.http_client):
        yield Server(address, key, client.api)


@contextmanager
def _explained(address: str, key: str) -> Iterator[None]:
    from argilla._exceptions import ArgillaAPIError, ArgillaCredentialsError, UnauthorizedError

    not_argilla = (
        f"What answers at {address} is not Argilla 2. Give the address of its front page, with "
        "the right one of http and https."
    )
    try:
        yield
    except (ArgillaCredentialsError, UnauthorizedError):
        raise NotAllowed(
            f"Argilla at {address} does not accept the key in {KEY_VARIABLE}. "
            "Copy it again from My settings there."
        ) from None
    except ArgillaAPIError as error:
        status, said = error.status_code, str(error).partition("Details: ")[2]
        if status < 400 or (status == 404 and "not found" not in said):
            raise DemurError(not_argilla) from None
        raise DemurError(
            f"Argilla at {address} answered {status}: {excerpt(said.replace(key, '…'), 300)} "
            "Check the server and the key's role, and try again. Nothing is sent or stored twice."
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = excerpt(str(error).replace(key, "…"), 200) or type(error).__name__
        raise DemurError(
            f"Cannot reach Argilla at {address}: {cause.rstrip('.')}. Check the address and that "
            "the server is up, and try again. Nothing is sent or stored twice."
        ) from None
    except (ValueError, KeyError, TypeError):
        # The SDK could not read the reply.
        raise DemurError(not_argilla) from None


class Server:
    def __init__(self, address: str, key: str, api: Any) -> None:
        self.address, self._key, self._api = address, key, api
        me = self._call(api.users.get_me)
        self.username: str = me.username
        self._is_owner = me.role == "owner"
        if me.role == "annotator":
            raise NotAllowed(
                f"The key in {KEY_VARIABLE} is that of `{excerpt(me.username)}`, an annotator, "
                "who may not make datasets or read others' answers. Use an owner's or an admin's."
            )

    def _call(self, method: Any, *arguments: Any, **options: Any) -> Any:
        with _explained(self.address, self._key):
            return method(*arguments, **options)

    def workspaces(self) -> dict[str, str]:
        """The names of those that the key can use, by id."""
        return {str(each.id): each.name for each in self._call(self._api.workspaces.list)}

    def members(self, workspace_id: str) -> dict[str, str]:
        return _usernames(self._call(self._api.users.list_by_workspace_id, workspace_id))

    def usernames(self, workspace_id: str) -> dict[str, str]:
        """An owner also sees those who have left the workspace."""
        if self._is_owner:
            return _usernames(self._call(self._api.users.list))
        return self.members(workspace_id)

    def datasets(self) -> list[RemoteDataset]:
        return list(map(_remote, self._call(self._api.datasets.list)))

    def create_draft(self, workspace_id: str, parcel: Parcel) -> RemoteDataset:
        """In one request with its guidelines, so that it never exists without our mark."""
        from argilla._models import DatasetModel

        draft = DatasetModel(
            name=parcel.dataset,
            workspace_id=workspace_id,
            guidelines=parcel.guidelines,
            allow_extra_metadata=False,
            distribution={"strategy": "overlap", "min_submitted": parcel.labels_wanted},
        )
        return _remote(self._call(self._api.datasets.create, draft))

    def publish(self, dataset_id: str, parcel: Parcel) -> None:
        """First adds the fields and questions that the draft lacks."""
        from argilla._models import FieldModel, QuestionModel

        fields, questions = self._api.fields, self._api.questions
        made = [*self._call(fields.list, dataset_id), *self._call(questions.list, dataset_id)]
        names = {each.name for each in made}
        for name in (name for name in (PROMPT, RESPONSE) if name not in names):
            field = FieldModel(
                dataset_id=dataset_id,
                name=name,
                title=name.capitalize(),
                required=name == RESPONSE,
                settings={"type": "text", "use_markdown": False},
            )
            self._call(fields.create, field)
        for each in (each for each in parcel.questions if each.name not in names):
            options = [{"value": option, "text": option} for option in each.options]
            question = QuestionModel(
                dataset_id=dataset_id,
                name=each.name,
                title=each.title,
                required=each.required,
                settings={"type": "label_selection", "options": options},
            )
            self._call(questions.create, question)
        self._call(self._api.datasets.publish, dataset_id)

    def send(self, dataset_id: str, records: Sequence[ParcelRecord]) -> Iterator[int]:
        """Gives how many have gone so far. A record that is there already keeps its answers."""
        asked = {each.name: each.id for each in self._call(self._api.questions.list, dataset_id)}
        for start in range(0, len(records), RECORDS_AT_ONCE):
            some = [_model(each, asked[LABEL]) for each in records[start : start + RECORDS_AT_ONCE]]
            self._call(self._api.records.bulk_upsert, dataset_id, some)
            yield start + len(some)

    def answers(self, dataset_id: str) -> list[Answer]:
        # By record, since one that is added meanwhile can bring another onto two pages.
        found: dict[str, list[Answer]] = {}
        for offset in count(0, RECORDS_AT_ONCE):
            page = self._call(self._api.records.list, dataset_id, offset, RECORDS_AT_ONCE)
            found |= {str(record.id): _answers(record) for record in page}
            if len(page) < RECORDS_AT_ONCE:
                break
        return [answer for answers in found.values() for answer in answers]


def _usernames(users: Sequence[Any]) -> dict[str, str]:
    return {str(user.id): user.username for user in users}


def _remote(dataset: Any) -> RemoteDataset:
    return RemoteDataset(
        str(dataset.id),
        dataset.name,
        str(dataset.workspace_id),
        dataset.guidelines or "",
        is_published=dataset.status == "ready",
    )


def _model(record: ParcelRecord, question_id: object) -> Any:
    from argilla._models import RecordModel, SuggestionModel

    texts = {PROMPT: record.prompt, RESPONSE: record.response}
    suggestion = SuggestionModel(question_id=question_id, value=record.suggestion, type="model")
    return RecordModel(
        id=None,
        external_id=record.id,
        # Even with Markdown off, Argilla's page reads a text field as HTML.
        fields={name: escape(text, quote=False) for name, text in texts.items() if text},
        suggestions=[suggestion] if record.suggestion else [],
    )


def _answers(record: Any) -> list[Answer]:
    return [
        Answer(
            str(record.external_id),
            str(each.user_id),
            Status(each.status.value),
            {name: given.get("value") for name, given in (each.values or {}).items()},
            suggested=bool(record.suggestions),
        )
        for each in record.responses
    ]
