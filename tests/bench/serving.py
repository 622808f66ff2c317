"""Measures what runboard costs once it is up: charts of long series, many requests, and watching a large folder."""

import argparse
import contextlib
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from load import WORKLOADS, Workload, point_counts, wait_until_loaded
from viewer import Viewer, start

SERIES = "/data/plugin/scalars/scalars?run=short/run0&tag=m0"
SHORT = Workload(runs=1, tags=1, steps=1_000)


@contextlib.contextmanager
def logs(build: Path, workload: Workload) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as logdir:
        workload.write(build, logdir)
        yield Path(logdir)


def chart_ms(build: Path, runboard: list[str], steps: int) -> float:
    workload = Workload(runs=1, tags=1, steps=steps)
    with logs(build, workload) as logdir, start(runboard, logdir) as viewer:
        wait_until_loaded(viewer, workload)
        run = viewer.ask("/data/changes")["run_ids"]
        times = []
        for _ in range(101):
            began = time.monotonic()
            chart = viewer.fetch(f"/data/plugin/scalars/chart?tag=m0&runs={run}&width=1000")
            times.append(time.monotonic() - began)
            if not chart or f'"count":{steps}'.encode() not in chart:
                raise SystemExit(f"the chart does not cover {steps:,} points")
    return 1000 * statistics.median(times)


def requests_a_second(viewer: Viewer, seconds: int) -> float:
    command = [
        "wrk",
        "--threads=1",
        "--connections=8",
        f"--duration={seconds}",
        f"http://127.0.0.1:{viewer.port}{SERIES}",
    ]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rate = re.search(r"Requests/sec:\s*(\S+)", report)
    if not rate or "Non-2xx" in report:
        raise SystemExit(report)
    return float(rate[1])


def rates(command: list[str], logdir: Path) -> tuple[float, float]:
    """In the first second of a load, and after it."""
    with start(command, logdir) as viewer:
        viewer.wait_until(lambda: point_counts(viewer, "m0", ["short/run0"]) == [SHORT.steps])
        loading = requests_a_second(viewer, 1)
        wait_until_loaded(viewer, WORKLOADS["long"])
        time.sleep(2)
        return loading, requests_a_second(viewer, 5)


def idle_share(runboard: list[str], logdir: Path) -> float:
    with start(runboard, logdir) as viewer:
        wait_until_loaded(viewer, WORKLOADS["sweep"])
        time.sleep(10)
        before, began = viewer.cpu_seconds(), time.monotonic()
        time.sleep(60)
        return (viewer.cpu_seconds() - before) / (time.monotonic() - began)


def seconds_to_load(runboard: list[str], logdir: Path, workload: Workload) -> float:
    def once() -> float:
        began = time.monotonic()
        with start(runboard, logdir) as viewer:
            wait_until_loaded(viewer, workload)
            return time.monotonic() - began

    return statistics.median(once() for _ in range(5))


def report_checkpoints(build: Path, runboard: list[str]) -> None:
    workload = Workload(runs=10, tags=10, steps=1_000)
    with logs(build, workload) as logdir:
        alone = seconds_to_load(runboard, logdir, workload)
        for run in range(workload.runs):
            for step in range(100):
                folder = logdir / f"run{run}/checkpoints/{step}"
                folder.mkdir(parents=True)
                for shard in range(100):
                    (folder / f"shard{shard}.pt").touch()
        beside = seconds_to_load(runboard, logdir, workload)
    print(f"Ten runs are served after {alone:.3f} s, and beside 100,000 checkpoint files after {beside:.3f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench serving", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tensorboard", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    build, runboard = options.build, [str(options.build / "bin/runboard")]

    small, large = (chart_ms(build, runboard, steps) for steps in (100_000, 10_000_000))
    print(
        f"A chart of 100,000 points takes {small:.2f} ms, and of 10 million {large:.2f} ms: {large / small:.1f} times."
    )
    with logs(build, WORKLOADS["long"]) as logdir:
        SHORT.write(build, str(logdir / "short"))
        both = rates(runboard, logdir), rates([options.tensorboard, "--load_fast", "true"], logdir)
    for when, ours, theirs in zip(("during a load", "at rest"), *both, strict=True):
        print(f"Requests a second {when}: {ours:,.0f}, and TensorBoard {theirs:,.0f}: {ours / theirs:.0f} times.")
    with logs(build, WORKLOADS["sweep"]) as logdir:
        print(f"Watching 2,000 finished runs takes {idle_share(runboard, logdir):.2%} of a core.")
    report_checkpoints(build, runboard)


if __name__ == "__main__":
    main()
