"""The cost of bad input and of input just past a limit, under caps on memory and time; and of ten times the usual."""

import argparse
import gzip
import http.client
import os
import struct
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import records
import viewer

CAPS = ["prlimit", f"--data={2**30}", "--cpu=20"]
DEEP = 100_000
MIB = 2**20
FLOAT32, STRING = 1, 7
EVENTS = "run/events.out.tfevents.1"
TRACE = "run/h.pt.trace.json"
ABOUT_TRACE = "/data/plugin/profile/about?run=run&host=h"
HISTOGRAMS = "/data/plugin/histograms/histograms?run=run&tag=t"


@dataclass(frozen=True)
class Case:
    name: str
    target: str
    words: str  # That the answer must have.
    files: dict[str, bytes | Iterator[bytes]] = field(default_factory=dict)
    body: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)


def nested_graph() -> bytes:
    """A node's attribute holds a function, whose attribute holds a function."""
    heads, size = [], 0
    for number in (2, 2, 10) * (DEEP // 3):
        heads.append(records.varint(number << 3 | 2) + records.varint(size))
        size += len(heads[-1])
    return records.field(1, records.field(5, records.field(2, b"".join(reversed(heads)))))


def cases() -> Iterator[Case]:
    sound = records.scalar(0, 1)
    claim = records.checksummed(struct.pack("<Q", 2**60))
    yield Case("a record of 2^60 bytes", "/data/changes", "more than the limit", {EVENTS: claim + sound})
    noise = (os.urandom(MIB) for _ in range(1024))
    yield Case("1 GiB of noise", "/data/changes", "nothing in it is an event record", {EVENTS: noise})
    bomb = gzip.compress(b'{"traceEvents":[') + gzip.compress(b" " * 64 * MIB) * 160
    yield Case("a gzip bomb of 10 GiB", ABOUT_TRACE, "inflates more than", {TRACE + ".gz": bomb})
    for name, shape, words in (
        ("a shape of 10^18 elements", [10**9, 10**9], "no record can hold"),
        ("255 dimensions", [1] * 255, "the limit is 254"),
        ("a tensor to be filled in to 64 MiB + 4", [16 * MIB + 2], "at most 64 MiB"),
    ):
        yield Case(
            name, HISTOGRAMS, words, {EVENTS: records.tensor(b"histograms", FLOAT32, shape, records.field(5, bytes(4)))}
        )
    yield Case(
        "a trace nested 100,000 deep",
        ABOUT_TRACE,
        "nest",
        {TRACE: b'[{"ph":"X","args":' + b"[" * DEEP + b"]" * DEEP + b"}]"},
    )
    yield Case("a graph nested so", "/data/plugin/graphs/upload", "error", body=nested_graph())
    yield Case("a graph's text nested so", "/data/plugin/graphs/upload", "error", body=b"node { x " + b"{ x " * DEEP)
    config = records.tensor(b"graph_keras_model", STRING, [], records.field(8, b"[" * DEEP + b"]" * DEEP))
    yield Case(
        "a Keras model nested so", "/data/plugin/graphs/graph?run=run&tag=t&conceptual=true", "error", {EVENTS: config}
    )
    quotes = records.tensor(b"text", STRING, [], records.field(8, b">" * DEEP + b"deepest"))
    yield Case("Markdown nested so", "/data/plugin/text/text?run=run&tag=t", "deepest", {EVENTS: quotes})
    yield Case("a request's JSON nested so", "/data/plugin/hparams/session_groups", "error", body=b"[" * DEEP)
    config = b"embeddings { x " + b"{ x " * DEEP
    yield Case(
        "a projector's config nested so", "/data/plugin/projector/index", "too deep", {"projector_config.pbtxt": config}
    )
    yield Case("folders 129 deep", "/data/changes", "more than 128 deep", {"d/" * 128 + EVENTS: sound})
    yield Case("headers of 64 KiB + 1", "/data/runs", "limit of 64 KiB", headers={"X": "x" * 65537})
    yield Case(
        "a body of 64 MiB + 1", "/data/runs", "limit of 64 MiB", body=b"", headers={"Content-Length": str(64 * MIB + 1)}
    )
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    yield Case("200,001 parameters", "/data/runs", "at most 200000", body=b"a&" * 200_001, headers=form)
    yield Case("a chart 8,193 wide", "/data/plugin/scalars/chart?tag=loss&runs=0&width=8193", "from 1 to 8192")
    condition = urllib.parse.quote("(" * 2001)
    yield Case("a condition of 2,001 bytes", f"/data/plugin/hparams/table?where={condition}", "2,000 bytes")


def ask(running: viewer.Viewer, case: Case) -> str:
    while True:
        connection = http.client.HTTPConnection("127.0.0.1", running.port)
        connection.request("GET" if case.body is None else "POST", case.target, case.body, case.headers)
        answer = connection.getresponse()
        if answer.status != http.client.ACCEPTED:
            return answer.read().decode(errors="replace")
        time.sleep(0.01)


def cost_of(build: Path, case: Case) -> tuple[float, float]:
    """CPU seconds and peak MiB, from launch to the answer."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in case.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            with Path(folder, name).open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
        with viewer.start([*CAPS, str(build / "bin/runboard"), "--no_cache"], folder) as running:
            running.wait_until(lambda: (running.ask("/data/changes") or {}).get("loading", True) is None)
            if case.words not in (answer := ask(running, case)):
                raise SystemExit(f'{case.name}: expected "{case.words}", but got {answer[:500]}')
            return running.cpu_seconds(), running.peak_mib()


def growing() -> dict[str, Callable[[int], Case]]:
    def of_events(files: dict[str, bytes | Iterator[bytes]]) -> Case:
        return Case("", "/data/plugin/scalars/tags", "loss", files)

    def of_trace(count: int) -> Case:
        events = (b'{"ph":"X","name":"op","pid":1,"tid":1,"ts":%d,"dur":1},' % (2 * index) for index in range(count))
        return Case("", ABOUT_TRACE, "{", {TRACE: b"[" + b"".join(events) + b"{}]"})

    series = b"".join(records.scalar(step, 1) for step in range(100))
    return {
        "1,000 runs": lambda times: of_events({f"{run}{EVENTS}": series for run in range(1000 * times)}),
        "1,000 files in a run": lambda times: of_events({f"{EVENTS}.{part}": series for part in range(1000 * times)}),
        "10,000 tags": lambda times: of_events(
            {EVENTS: (records.scalar(0, 1, b"loss%d" % tag) for tag in range(10_000 * times))}
        ),
        "10,000 restarts": lambda times: Case(
            "", "/data/plugin/scalars/chart?tag=loss&runs=0&width=500", "restarts", {EVENTS: series * 10_000 * times}
        ),
        "200,000 trace events": lambda times: of_trace(200_000 * times),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    build = parser.parse_args().build
    idle_seconds, idle_mib = cost_of(build, Case("", "/data/runs", "[]"))
    print(f"{'an empty folder':42} {idle_seconds:5.2f} s {idle_mib:5.0f} MiB")
    for case in cases():
        seconds, mib = cost_of(build, case)
        print(f"{case.name:42} {seconds:5.2f} s {mib:5.0f} MiB")
    for name, make in growing().items():
        (seconds, mib), (more_seconds, more_mib) = cost_of(build, make(1)), cost_of(build, make(10))
        ratios = (more_seconds - idle_seconds) / (seconds - idle_seconds), (more_mib - idle_mib) / (mib - idle_mib)
        print(
            f"ten times {name:32} {more_seconds:5.2f} s {more_mib:5.0f} MiB: {ratios[0]:.1f} and {ratios[1]:.1f} times"
        )


if __name__ == "__main__":
    main()
