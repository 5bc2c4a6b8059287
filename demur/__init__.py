"""The launcher. Demur is an application: its interfaces are its pages, commands and files."""

import gc
import sys
from pathlib import Path


def main() -> None:
    # A wheel keeps the application inside this package; a checkout keeps it one level up.
    here = Path(__file__).resolve().parent
    root = here if (here / "app.py").exists() else here.parent
    sys.path.insert(0, str(root))

    # Commands build many objects and few cycles, so frequent searches for cycles find little.
    gc.set_threshold(50_000)

    from cli.main import main as run_command

    run_command()
