"""Fetches every image that runboard and TensorBoard list for the same logs, and measures their peak memory."""

import argparse
import tempfile
import time
from pathlib import Path

from load import WORKLOADS, wait_until_loaded
from viewer import start

ROUTES = "/data/plugin/images"
MEDIA = WORKLOADS["media"]


def report(name: str, command: list[str], logdir: Path) -> float:
    with start(command, logdir) as viewer:
        runs = wait_until_loaded(viewer, MEDIA)
        began = time.monotonic()
        queries = [image["query"] for run in runs for image in viewer.ask(f"{ROUTES}/images?run={run}&tag=samples")]
        sizes = [len(viewer.fetch(f"{ROUTES}/individualImage?{query}") or b"") for query in queries]
        each_ms, peak_mib = 1000 * (time.monotonic() - began) / len(sizes), viewer.peak_mib()
    print(f"| {name} | {sizes.count(MEDIA.image_kib * 1024):,} | {each_ms:.1f} ms | {peak_mib:,.0f} MiB |", flush=True)
    return peak_mib


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench media", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tensorboard", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--logdir", type=Path, help="logs of the same shape, in place of generated ones")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not options.logdir:
            MEDIA.write(options.build, scratch)
        logdir = options.logdir or Path(scratch)
        print("| | Whole images fetched | Time for each | Peak memory |\n| --- | --- | --- | --- |")
        ours = report("runboard", [str(options.build / "bin/runboard")], logdir)
        theirs = report("TensorBoard", [options.tensorboard, "--load_fast", "true"], logdir)
    print(f"\nrunboard needs {ours / theirs:.0%} of TensorBoard's memory.")


if __name__ == "__main__":
    main()
