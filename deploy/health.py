"""The image's health check. It runs often, so it imports nothing of Demur.

`demur serve` leaves its address in DEMUR_HEALTH_FILE. Any other command, such as a worker, serves
nothing to ask, and is well for as long as it runs.
"""

import os
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

note = Path(os.environ["DEMUR_HEALTH_FILE"])
if note.exists():
    try:
        # Not through the proxy that the operator may have set for calls to models.
        build_opener(ProxyHandler({})).open(note.read_text("utf-8"), timeout=15).close()
    except OSError as error:
        sys.exit(f"Demur or its database does not answer: {error}")
