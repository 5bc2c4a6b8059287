"""Time and peak memory of each command, on a made-up project.

python -m benchmarks.loop [RESPONSES]
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.made_up.response_files import write_responses
from benchmarks.support.measuring import measure


def main(responses: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DEMUR_HOME"] = str(Path(folder, "home"))
        files = write_responses(Path(folder), responses)
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        print(f"{responses:,} responses, {megabytes:.0f} MB of CSV, files: {len(files)}")
        measure("init", "init", "--project", "Benchmark")
        people = ("--human", "a", "--human", "b")
        for file in files:
            measure(f"import {file.name}", "import", "responses", file, *people)
        measure("the same file again", "import", "responses", files[-1], *people)
        measure("agreement", "agreement", "--json")
        measure("responses --json", "responses", "--json")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
