"""Measures how soon runboard and TensorBoard have loaded the same logs, in how much memory, and what they kept."""

import argparse
import contextlib
import http.client
import json
import os
import signal
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.parse
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Workload:
    runs: int
    tags: int
    steps: int


WORKLOADS = {
    "long": Workload(runs=8, tags=20, steps=125_000),
    "single": Workload(runs=1, tags=10, steps=1_000_000),
    "sweep": Workload(runs=2_000, tags=50, steps=100),
    "wide": Workload(runs=2, tags=10_000, steps=500),
}


@dataclass(frozen=True)
class Figures:
    seconds: float
    peak_mib: float
    share_kept: float


@dataclass(frozen=True)
class Viewer:
    process: subprocess.Popen[bytes]
    port: int

    def point_counts(self, tag: str, runs: list[str]) -> list[int]:
        """For each run. All are 0 while the viewer does not answer."""
        form = urllib.parse.urlencode({"tag": tag, "runs": runs}, doseq=True)
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        series = {}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection), contextlib.suppress(ConnectionError):
            connection.request("POST", "/data/plugin/scalars/scalars_multirun", form, headers)
            answer = connection.getresponse()
            series = json.load(answer) if answer.status == 200 else {}
        return [len(series.get(run, [])) for run in runs]

    def peak_mib(self) -> float:
        """Of all its processes: TensorBoard's loader is a second one."""
        kib = 0
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if os.getpgid(int(status.parent.name)) == self.process.pid:
                    kib += sum(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line)
        return kib / 1024


@contextlib.contextmanager
def start(command: list[str], logdir: Path) -> Iterator[Viewer]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = ["--logdir", str(logdir), "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, *flags], stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            yield Viewer(process, port)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def measure(command: list[str], logdir: Path, workload: Workload) -> Figures:
    runs = [f"run{index}" for index in range(workload.runs)]
    began = time.monotonic()
    with start(command, logdir) as viewer:
        while not (all(viewer.point_counts("done", runs[-1:])) and all(viewer.point_counts("done", runs))):
            elapsed = time.monotonic() - began
            if viewer.process.poll() is not None or elapsed > PATIENCE_SECONDS:
                raise SystemExit(f"{command[0]} ended, or did not load {logdir} in time")
            time.sleep(max(0.005, elapsed / 50))  # Asking takes CPU from loading.
        seconds, peak_mib = time.monotonic() - began, viewer.peak_mib()
        return Figures(seconds, peak_mib, viewer.point_counts("m0", runs[:1])[0] / workload.steps)


def median(rounds: list[Figures]) -> Figures:
    return Figures(*(statistics.median(column) for column in zip(*map(astuple, rounds), strict=True)))


def describe(figures: Figures) -> str:
    return f"{figures.seconds:.2f} s, {figures.peak_mib:,.0f} MiB, {100 * figures.share_kept:.3g} %"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench load", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tensorboard", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--workload", action="append", choices=WORKLOADS, help="repeatable; default: all")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    commands = [[str(options.build / "bin/runboard")], [options.tensorboard, "--load_fast", "true"]]

    print("| Logs | Runs, tags, steps | runboard | TensorBoard | Sooner |\n| --- | --- | --- | --- | --- |")
    for name in options.workload or WORKLOADS:
        workload = WORKLOADS[name]
        with tempfile.TemporaryDirectory() as logdir:
            subprocess.run([options.build / "tests/bench/make_logs", logdir, *map(str, astuple(workload))], check=True)
            os.sync()  # Or the write-back would run during the first round.
            # In turns, so that a drift in the machine's speed hits both alike.
            rounds = [[measure(command, Path(logdir), workload) for command in commands] for _ in range(options.rounds)]
        ours, theirs = (median(list(figures)) for figures in zip(*rounds, strict=True))
        size = ", ".join(f"{count:,}" for count in astuple(workload))
        ratio = theirs.seconds / ours.seconds
        print(f"| `{name}` | {size} | {describe(ours)} | {describe(theirs)} | {ratio:.1f} times |", flush=True)


if __name__ == "__main__":
    main()
