"""Measures how soon runboard and TensorBoard have loaded the same logs, in how much memory, and what they kept."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from viewer import Viewer, start


@dataclass(frozen=True)
class Workload:
    runs: int
    tags: int
    steps: int
    image_kib: int = 0
    form: str = "torch"

    def write(self, build: Path, logdir: str) -> None:
        subprocess.run([build / "tests/bench/make_logs", logdir, *map(str, astuple(self))], check=True)
        os.sync()  # Or the write-back would run during the measurement.


WORKLOADS = {
    "tiny": Workload(runs=1, tags=10, steps=100),
    "long": Workload(runs=8, tags=20, steps=125_000),
    "single": Workload(runs=1, tags=10, steps=1_000_000),
    "tf2": Workload(runs=8, tags=20, steps=62_500, form="tf2"),
    "sweep": Workload(runs=2_000, tags=50, steps=100),
    "wide": Workload(runs=2, tags=10_000, steps=500),
    "media": Workload(runs=8, tags=5, steps=50_000, image_kib=256),
}


@dataclass(frozen=True)
class Figures:
    seconds: float
    peak_mib: float
    share_kept: float


def point_counts(viewer: Viewer, tag: str, runs: list[str]) -> list[int]:
    """For each run. All are 0 while the viewer does not answer."""
    series = viewer.ask("/data/plugin/scalars/scalars_multirun", {"tag": tag, "runs": runs}) or {}
    return [len(series.get(run, [])) for run in runs]


def wait_until_loaded(viewer: Viewer, workload: Workload) -> list[str]:
    """Returns the names of the runs."""
    runs = [f"run{index}" for index in range(workload.runs)]
    viewer.wait_until(lambda: all(all(point_counts(viewer, "done", some)) for some in (runs[-1:], runs)))
    return runs


def measure(command: list[str], logdir: Path, workload: Workload, cache: str | None = None) -> Figures:
    began = time.monotonic()
    with start(command, logdir, cache) as viewer:
        runs = wait_until_loaded(viewer, workload)
        seconds, peak_mib = time.monotonic() - began, viewer.peak_mib()
        return Figures(seconds, peak_mib, point_counts(viewer, "m0", runs[:1])[0] / workload.steps)


def play_round(ours: list[str], theirs: list[str], logdir: Path, workload: Workload) -> list[Figures]:
    """In turns, so that a drift in the machine's speed hits both alike."""
    with tempfile.TemporaryDirectory() as cache:
        return [measure(command, logdir, workload, cache) for command in (ours, ours, theirs)]


def seconds_to_read(logdir: Path) -> float:
    buffer = bytearray(256 * 1024)
    began = time.monotonic()
    for path in logdir.glob("*/*"):
        with path.open("rb", buffering=0) as file:
            while file.readinto(buffer):
                pass
    return time.monotonic() - began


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
    parser.add_argument("--scale", type=int, default=1, help="multiplies the steps")
    options = parser.parse_args()
    commands = [str(options.build / "bin/runboard")], [options.tensorboard, "--load_fast", "true"]

    print("| Logs | Runs, tags, steps | Merely reading | TensorBoard | runboard | Sooner | Reopened | Sooner |")
    print("| --- " * 8 + "|")
    for name in options.workload or WORKLOADS:
        workload = replace(WORKLOADS[name], steps=WORKLOADS[name].steps * options.scale)
        with tempfile.TemporaryDirectory() as logdir:
            workload.write(options.build, logdir)
            reading = min(seconds_to_read(Path(logdir)) for _ in range(options.rounds))
            rounds = [play_round(*commands, Path(logdir), workload) for _ in range(options.rounds)]
        ours, reopened, theirs = (median(list(figures)) for figures in zip(*rounds, strict=True))
        cells = [f"`{name}`", ", ".join(f"{count:,}" for count in astuple(workload)[:3]), f"{reading:.2f} s"]
        cells += [describe(theirs), describe(ours), f"{theirs.seconds / ours.seconds:.1f} times"]
        cells += [f"{reopened.seconds:.2f} s", f"{theirs.seconds / reopened.seconds:.0f} times"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
