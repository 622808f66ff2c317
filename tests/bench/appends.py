"""Measures what one new point costs in runs that are hard to keep in order: many files, and writers side by side."""

import argparse
import json
import statistics
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import records
from viewer import Viewer, start

APPENDS = 21
CHART = "/data/plugin/scalars/chart?tag=m0&runs=0-9&width=1000"
FINDINGS = "/data/plugin/health/findings"


@dataclass(frozen=True)
class Append:
    file: Path
    step: int


def event_file(folder: Path, number: int) -> Path:
    return folder / f"events.out.tfevents.{1_700_000_000 + number}.node"


def point(step: int, tag: int = 0) -> bytes:
    return records.scalar(step, 1 / (1 + step), b"m%d" % tag)


def write_one_file(folder: Path) -> Iterator[Append]:
    event_file(folder, 0).write_bytes(b"".join(point(step) for step in range(1000)))
    return (Append(event_file(folder, 0), 1000 + count) for count in range(APPENDS))


def write_many_files(folder: Path) -> Iterator[Append]:
    """Each of 1,000 files goes on for three steps of 1,000 tags."""
    for number in range(1000):
        steps = range(3 * number, 3 * number + 3)
        event_file(folder, number).write_bytes(b"".join(point(step, tag) for step in steps for tag in range(1000)))
    return (Append(event_file(folder, 999), 3000 + count) for count in range(APPENDS))


def write_two_writers(folder: Path) -> Iterator[Append]:
    """They take turns, for two million steps."""
    for rank in range(2):
        event_file(folder, rank).write_bytes(b"".join(point(step) for step in range(rank, 2_000_000, 2)))
    return (Append(event_file(folder, count % 2), 2_000_000 + count) for count in range(APPENDS))


def write_two_ranks(folder: Path) -> Iterator[Append]:
    """Both write each of a million steps, and the second replaces the first's point on the main line."""
    for rank in range(2):
        event_file(folder, rank).write_bytes(b"".join(point(step) for step in range(1_000_000)))
    return (Append(event_file(folder, count % 2), 1_000_000 + count // 2) for count in range(APPENDS))


def charted_points(viewer: Viewer) -> int:
    body = viewer.fetch(CHART)
    if not body:
        return 0
    (length,) = struct.unpack_from("<I", body)
    return sum(series["count"] for series in json.loads(body[4 : 4 + length])["series"])


def cost_of(append: Append, viewer: Viewer) -> tuple[float, float]:
    """In seconds of the clock and of CPU. It asks as the page does: a long poll, the chart and the findings."""
    news = viewer.ask("/data/changes")
    began, cpu = time.monotonic(), viewer.cpu_seconds()
    with append.file.open("ab") as file:
        file.write(point(append.step))
    viewer.ask(f"/data/changes?instance={news['instance']}&since={news['version']}")
    viewer.wait_until(lambda: charted_points(viewer) > append.step)
    viewer.fetch(FINDINGS)
    return time.monotonic() - began, viewer.cpu_seconds() - cpu


def report(name: str, write: Callable[[Path], Iterator[Append]], runboard: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        appends = list(write(Path(folder)))
        began = time.monotonic()
        with start([runboard, "--no_cache"], folder) as viewer:
            viewer.wait_until(lambda: charted_points(viewer) == appends[0].step)
            viewer.wait_until(lambda: viewer.ask("/data/changes")["loading"] is None)
            viewer.fetch(FINDINGS)
            loaded = time.monotonic() - began
            costs = [cost_of(append, viewer) for append in appends]
            delay = statistics.median(seconds for seconds, _ in costs)
            cpu = statistics.median(seconds for _, seconds in costs)
            print(
                f"{name}: loaded in {loaded:.2f} s, and {viewer.peak_mib():.0f} MiB at the peak. "
                f"A new point is charted after {1000 * delay:.0f} ms, for {1000 * cpu:.1f} ms of CPU."
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench appends", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    runboard = str(parser.parse_args().build / "bin/runboard")
    report("One short file", write_one_file, runboard)
    report("1,000 files of 1,000 tags", write_many_files, runboard)
    report("Two writers in turn", write_two_writers, runboard)
    report("Two ranks", write_two_ranks, runboard)


if __name__ == "__main__":
    main()
