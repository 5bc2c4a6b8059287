"""What the processes share from before their start, since importing it takes seconds each time."""

import gc
from importlib import import_module

from core.providers.call import check_model
from core.providers.evidence import Endpoint

_MODULES = (
    "app",
    "alembic.command",
    "pandas",
    "uvicorn",
    "pages.importing.screen",
    "pages.releases.screen",
    "cli.main",
    "exports.release.folder",
    "tests.crashes.processes",
)

for module in _MODULES:
    import_module(module)
# This loads litellm as Demur does, with no look at the network.
check_model(Endpoint("openai/loopback"))
gc.freeze()
