"""Times runboard_viewer.read() beside TensorBoard's EventAccumulator, each keeping all of two million points."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from load import Workload

WORKLOAD = Workload(runs=4, tags=10, steps=50_000)
# Neither is charged for starting Python or for its imports.
OURS = """
import pandas, polars, pyarrow.parquet, runboard_viewer, sys, time
began = time.monotonic()
count = len(runboard_viewer.read(sys.argv[1], library=sys.argv[2], no_cache=True))
print(time.monotonic() - began, count)
"""
PEER = """
import pathlib, sys, time
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
began, count = time.monotonic(), 0
for run in pathlib.Path(sys.argv[1]).iterdir():
    events = EventAccumulator(str(run), size_guidance={"scalars": 0}).Reload()
    count += sum(len(events.Scalars(tag)) for tag in events.Tags()["scalars"])
print(time.monotonic() - began, count)
"""


def measure(python: Path, script: str, *arguments: str) -> tuple[float, int]:
    output = subprocess.run([python, "-B", "-c", script, *arguments], check=True, stdout=subprocess.PIPE).stdout
    seconds, count = output.split()
    return float(seconds), int(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--tensorboard", type=Path, required=True)
    parser.add_argument("--python", type=Path, required=True, help="one that has pandas, pyarrow and Polars")
    options = parser.parse_args()
    os.environ["RUNBOARD_BINARY"] = str(options.build / "bin/runboard")
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[2] / "sdk/python")
    with tempfile.TemporaryDirectory() as logdir:
        WORKLOAD.write(options.build, logdir)
        peer_seconds, peer_count = measure(options.tensorboard.with_name("python"), PEER, logdir)
        print(f"EventAccumulator: {peer_count:,} points in {peer_seconds:.1f} s")
        for library in ("pandas", "polars"):
            seconds, count = sorted(measure(options.python, OURS, logdir, library) for _ in range(3))[1]
            if count != peer_count:
                raise SystemExit(f"read() gave {count:,} points")
            print(f"read() into {library}: {seconds:.2f} s, {peer_seconds / seconds:.0f} times as fast")


if __name__ == "__main__":
    main()
