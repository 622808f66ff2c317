"""Times a CSV and a JSON-lines log beside pandas, at a size and at a tenth of it."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

COLUMNS = ("loss", "grad_norm", "lr", "accuracy", "tokens_per_second", "val_loss", "entropy", "kl")
READERS = {"metrics.csv": "pandas.read_csv(path)", "metrics.jsonl": "pandas.read_json(path, lines=True)"}


def write_log(path: Path, size: int) -> int:
    """Returns the number of rows. Values have all the digits that Python prints."""
    generator = random.Random(0)
    is_csv = path.suffix == ".csv"
    rows = [[generator.random() for _ in COLUMNS] for _ in range(50_000)]
    tails = [
        ",".join(map(repr, row)) if is_csv else json.dumps(dict(zip(COLUMNS, row, strict=True)))[1:] for row in rows
    ]
    count = 0
    with path.open("w") as file:
        if is_csv:
            print("step", *COLUMNS, sep=",", file=file)
        while file.tell() < size:
            for step in range(count, count + 1000):
                file.write((f"{step}," if is_csv else f'{{"step": {step}, ') + tails[step % len(tails)] + "\n")
            count += 1000
    return count


def run(command: list[str | Path]) -> tuple[float, float, str]:
    """Gives seconds, peak MiB and the output."""
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return time.monotonic() - began, usage.ru_maxrss / 1024, output


def measure(binary: Path, python: Path, path: Path, size: int) -> None:
    rows = write_log(path, size)
    command: list[str | Path] = [binary, "runs", "--logdir", path.parent, "--no_cache", "--format", "json"]
    seconds, mib, output = min(run(command) for _ in range(3))
    if json.loads(output)[0]["step"] != rows - 1:
        raise SystemExit(f"runboard did not read all of {path}")
    # pandas is not charged for starting Python or for its import.
    script = f"import pandas, sys, time; path = sys.argv[1]; t = time.monotonic(); {READERS[path.name]}"
    peers = [run([python, "-c", script + "; print(time.monotonic() - t)", path]) for _ in range(3)]
    peer_seconds = min(float(output) for _, _, output in peers)
    print(
        f"| `{path.name}`, {size // 10**6} MB | {seconds:.2f} s | {peer_seconds:.2f} s | {peer_seconds / seconds:.1f} "
        f"| {mib:.0f} MiB | {mib * 2**20 / (rows * len(COLUMNS)):.0f} | {peers[0][1]:.0f} MiB |",
        flush=True,
    )
    path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--python", type=Path, required=True, help="one that has pandas")
    parser.add_argument("--megabytes", type=int, default=500)
    options = parser.parse_args()
    print("| Log | runboard | pandas | Ratio | Memory | Bytes a point | pandas' memory |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name in READERS:
            for size in (options.megabytes * 10**5, options.megabytes * 10**6):
                measure(options.build / "bin/runboard", options.python, Path(folder, name), size)


if __name__ == "__main__":
    main()
