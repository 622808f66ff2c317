"""Measures how soon runboard and torch-tb-profiler have the tables of a large PyTorch trace, and in how much memory."""

import argparse
import gzip
import re
import tempfile
import time
from pathlib import Path

from viewer import Viewer, start

SAMPLE = Path(__file__).parents[1] / "fixtures/profile/torch_synthetic/gpu.pt.trace.json.gz"
COPIES = 50
# What differs between one stretch of training and the next, and by how much.
MOVING = re.compile(r'("ts": |"id": |"External id": |"correlation": |"Ev Idx": |ProfilerStep#)(\d+)')
STRIDES = {'"ts": ': 30_000, "ProfilerStep#": 3}
ID_STRIDE = 10_000


def shifted(events: str, copy: int) -> str:
    return MOVING.sub(lambda found: f"{found[1]}{int(found[2]) + copy * STRIDES.get(found[1], ID_STRIDE)}", events)


def write_trace(path: Path, copies: int) -> None:
    """The sample's three steps, again and again."""
    head, events = gzip.decompress(SAMPLE.read_bytes()).decode().split('"traceEvents": [')
    events = events[: events.rindex("]")].rstrip()
    path.parent.mkdir()
    with path.open("w") as trace:
        trace.write(f'{head}"traceEvents": [{events}')
        for copy in range(1, copies):
            trace.write("," + shifted(events, copy))
        trace.write("]}")


def runboard_has_tables(viewer: Viewer) -> bool:
    return all(
        viewer.ask(f"/data/plugin/profile/data?run=run&host=worker&tag={tool}") for tool in ("op_stats", "kernel_stats")
    )


def peer_has_tables(viewer: Viewer) -> bool:
    routes = "/data/plugin/pytorch_profiler"
    if "run" not in (viewer.ask(f"{routes}/runs") or {}).get("runs", ()):
        return False
    return all(
        viewer.ask(f"{routes}/{table}/table?run=run&worker=worker&span=default&group_by={group}")
        for table, group in (("operation", "Operation"), ("kernel", "Kernel"))
    )


def report(name: str, program: str, trace: Path) -> tuple[float, float]:
    has_tables = runboard_has_tables if name == "runboard" else peer_has_tables
    peak_mib = 0.0

    def is_ready() -> bool:
        nonlocal peak_mib
        ready = has_tables(viewer)
        peak_mib = max(peak_mib, viewer.peak_mib())  # The peer parses in a process that then ends.
        return ready

    began = time.monotonic()
    with start([program], trace.parents[1]) as viewer:
        viewer.wait_until(is_ready)
        seconds = time.monotonic() - began
    print(f"| {name} | {trace.stat().st_size / 1e6:,.0f} MB | {seconds:.2f} s | {peak_mib:,.0f} MiB |", flush=True)
    return seconds, peak_mib


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench traces", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tensorboard", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--traces", type=Path, nargs=2, help="a trace and a larger one, in place of generated ones")
    options = parser.parse_args()
    runboard = str(options.build / "bin/runboard")
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        usual, large = (Path(logdir, "run/worker.pt.trace.json") for logdir in (first, second))
        for index, (path, copies) in enumerate(((usual, COPIES), (large, 10 * COPIES))):
            if options.traces:
                path.parent.mkdir()
                path.symlink_to(options.traces[index].resolve())
            else:
                write_trace(path, copies)
        print("| | Trace | Tables ready | Peak memory |\n| --- | --- | --- | --- |")
        their_seconds, their_mib = report("torch-tb-profiler", options.tensorboard, usual)
        seconds, mib = report("runboard", runboard, usual)
        report("runboard", runboard, large)
    print(f"\n{their_seconds / seconds:.0f} times sooner, in {mib / their_mib:.0%} of the memory.")


if __name__ == "__main__":
    main()
