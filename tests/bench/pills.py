"""Measures how fast runboard and TensorBoard 1.14 take health pills, and how soon they find those of one step."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from viewer import Viewer, free_port, start

RUNS, NODES = 100, 1_000
ASKED_STEPS = (25, 50, 75)


def seconds_to_find(viewer: Viewer, step: int) -> float:
    form = {"run": "__debugger_data__", "node_names": '["layer7/Relu"]', "step": step}
    began = time.monotonic()
    pills = viewer.ask("/data/plugin/debugger/health_pills", form)
    seconds = time.monotonic() - began
    if not pills or [pill["step"] for pill in pills["layer7/Relu"]] != [step]:
        raise SystemExit(f"{viewer.process.args!r} gave a wrong answer for step {step}: {pills}")
    return seconds


def measure(program: str, sender: Path) -> tuple[float, float]:
    """The pills taken in a second, and the seconds for a query."""
    port = str(free_port())
    with (
        tempfile.TemporaryDirectory() as logdir,
        start([program, "--debugger_data_server_grpc_port", port], Path(logdir)) as viewer,
    ):
        viewer.wait_until(
            lambda: subprocess.call([sender, port, "1", "0"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0
        )
        viewer.wait_until(lambda: viewer.fetch("/data/plugins_listing"))
        seconds = float(subprocess.check_output([sender, port, str(RUNS), str(NODES)]))
        return RUNS * NODES / seconds, statistics.median(seconds_to_find(viewer, step) for step in ASKED_STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench pills", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tensorboard", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    sender = options.build / "tests/send_pills"
    our_rate, our_time = measure(str(options.build / "bin/runboard"), sender)
    their_rate, their_time = measure(options.tensorboard, sender)
    print("| | runboard | TensorBoard 1.14 | Better |\n| --- | --- | --- | --- |")
    print(f"| Pills taken in a second | {our_rate:,.0f} | {their_rate:,.0f} | {our_rate / their_rate:,.0f} times |")
    print(f"| One step | {our_time * 1e3:.1f} ms | {their_time * 1e3:,.0f} ms | {their_time / our_time:,.0f} times |")


if __name__ == "__main__":
    main()
