"""Measures Debugger V2 on a million executions and a million graph traces. Usage: measure.py RUNBOARD FOLDER

The dump is the fixture's, with its two timelines repeated. Its 800 MB go to FOLDER, unless that exists.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

FIXTURE = Path(__file__).parents[2] / "fixtures/debugger_v2/full_health"
RECORDS = {".execution": 8, ".graph_execution_traces": 15}
STEPS = 1_000_000
PORT = 16412
QUERIES = [
    "overview?",
    "rows?timeline=graph&count=128&begin={}",
    "rows?timeline=eager&count=128&begin={}",
    "rows?timeline=graph&count=128&filter=log&begin=1000",
    "seek?timeline=graph&alerts=1&by=1&index={}",
    "step?timeline=graph&index={}",
    "step?timeline=eager&index={}",
]


def write_dump(folder: Path) -> None:
    shutil.copytree(FIXTURE, folder)
    for path in folder.iterdir():
        if path.suffix in RECORDS:
            path.write_bytes(path.read_bytes() * -(-STEPS // RECORDS[path.suffix]))


def ask(query: str) -> dict[str, Any]:
    url = f"http://127.0.0.1:{PORT}/data/plugin/debugger-v2/{query}&run=__default_debugger_run__"
    with urllib.request.urlopen(url) as answer:
        return dict(json.load(answer))


def is_loaded() -> bool:
    try:
        return not ask("overview?")["loading"]
    except OSError:
        return False


def milliseconds(query: str) -> float:
    began = time.perf_counter()
    ask(query.format(random.randrange(STEPS)))
    return (time.perf_counter() - began) * 1000


def measure(program: str, folder: str) -> None:
    began = time.perf_counter()
    server = subprocess.Popen([program, f"--logdir={folder}", "--host=127.0.0.1", f"--port={PORT}"])
    try:
        while not is_loaded():
            if server.poll() is not None:
                sys.exit("runboard has ended")
            time.sleep(0.02)
        print(f"loaded in {time.perf_counter() - began:.2f} s")
        for query in QUERIES:
            times = [milliseconds(query) for _ in range(100)]
            print(f"{statistics.median(times):6.1f} ms median, {max(times):6.1f} ms worst  {query}")
        status = Path(f"/proc/{server.pid}/status").read_text().splitlines()
        print(*(line for line in status if line.startswith(("VmHWM", "VmRSS"))), sep="\n")
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    if not Path(sys.argv[2]).exists():
        write_dump(Path(sys.argv[2]))
    measure(sys.argv[1], sys.argv[2])
