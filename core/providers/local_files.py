"""Finds the files of a local embedding model, in a folder or on the Hugging Face Hub."""

import re
from dataclasses import dataclass
from os.path import expanduser, isfile
from pathlib import Path

from core.errors import DemurError, InvalidInput
from core.phrases import excerpt

LOCAL_PREFIX = "local/"

_TOKENIZER = ("tokenizer.json",)
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"(?!.*(--|\.\.))\w([\w.-]{0,94}\w)?/\w([\w.-]{0,94}\w)?", re.ASCII)


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    weights: Path


def source_of(name: str) -> ModelFiles | str:
    """A folder's files, or else a name on the Hub. Uses no network."""
    place = name.removeprefix(LOCAL_PREFIX)
    if place != name:
        # A relative path would lead elsewhere for a worker that started in another folder.
        if (folder := Path(expanduser(place))).is_absolute():  # noqa: PTH111 (it never raises)
            return ModelFiles(_in_folder(folder, _TOKENIZER), _in_folder(folder, _WEIGHTS))
        if _HUB_NAME.fullmatch(place):
            return place
    raise InvalidInput(
        f"“{excerpt(name)}” names no local model. Write {LOCAL_PREFIX}OWNER/NAME for one on the "
        f"Hugging Face Hub, or {LOCAL_PREFIX} and a folder's full path, as in "
        f"{LOCAL_PREFIX}/srv/models/minilm."
    )


def files_of(name: str) -> ModelFiles:
    """Downloads those of a model on the Hub, the first time."""
    if isinstance(source := source_of(name), ModelFiles):
        return source
    return ModelFiles(_from_hub(source, _TOKENIZER), _from_hub(source, _WEIGHTS))


def _in_folder(folder: Path, choices: tuple[str, ...]) -> Path:
    for choice in choices:
        if isfile(folder / choice):  # noqa: PTH113 (it never raises)
            return folder / choice
    raise InvalidInput(_lacks(str(folder), choices))


def _from_hub(repository: str, choices: tuple[str, ...]) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        # A copy here wins over a newer one, whose vectors might not match those already made.
        for choice in choices:
            if isinstance(held := try_to_load_from_cache(repository, choice), str):
                return Path(held)
        for choice in choices:
            try:
                return Path(hf_hub_download(repository, choice))
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:
        raise DemurError(
            f"{repository} could not be fetched from the Hugging Face Hub "
            f"({type(error).__name__}). Check its name, the network and the free disk space. "
            f"With no network, copy the model to a folder and name it {LOCAL_PREFIX}/FULL/PATH."
        ) from error
    raise InvalidInput(_lacks(repository, choices))


def _lacks(place: str, choices: tuple[str, ...]) -> str:
    return (
        f"There is no {' or '.join(choices)} in {place}. "
        "Name an embedding model that was exported to ONNX, with its tokenizer."
    )
