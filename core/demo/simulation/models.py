"""The fictional models, and the made-up propensities from which their responses are drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlmodel import Session

from core.demo.samples import data_file
from core.models.names import model_id
from db.enums import Weights
from db.tables import Model

MODELS_FILE = "simulation/models.toml"


@dataclass(frozen=True)
class Character:
    """The head of the data file says what each field means."""

    name: str
    developer: str
    weights: str
    access_path: str
    refuses: Sequence[float]
    partly: float
    explains: float
    cites: float
    invents: float
    unsteady: float
    blocked: float = 0.0
    faults: Mapping[str, float] = field(default_factory=dict)
    knows: float | None = None

    @property
    def version(self) -> str:
        return f"{self.name}-1.0-simulated"


def characters() -> list[Character]:
    return [Character(**entry) for entry in data_file(MODELS_FILE)["model"]]


def register(db: Session, project_id: int, character: Character) -> int:
    model = db.get_one(Model, model_id(db, project_id, character.name, character.developer))
    model.jurisdiction = data_file(MODELS_FILE)["jurisdictions"][character.developer]
    model.weights, model.access_path = Weights(character.weights), character.access_path
    return model.id
