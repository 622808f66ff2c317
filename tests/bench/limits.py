"""The cost of bad input and of input just past a limit, under caps on memory and time; and of ten times the usual."""

import argparse
import contextlib
import http.client
import math
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import limit_cases
import peer_cases
from limit_cases import Case, Files

import viewer

CAPS = ["prlimit", f"--data={2**30}", "--cpu=20"]
REPEATS = 3  # Of each growing case. The cheapest counts.


def write(files: Files) -> None:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with Path(name).open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.writelines([content] if isinstance(content, bytes) else content)


def ask(running: viewer.Viewer, case: Case) -> str:
    while True:
        connection = http.client.HTTPConnection("127.0.0.1", running.port)
        connection.request("GET" if case.body is None else "POST", case.target, case.body, case.headers)
        answer = connection.getresponse()
        if answer.status != http.client.ACCEPTED:
            return answer.read().decode(errors="replace")
        time.sleep(0.01)


def check(case: Case, answer: str) -> None:
    if case.words not in answer:
        raise SystemExit(f'{case.name}: expected "{case.words}", but got {answer[:500]}')


def cost_of_answer(command: list[str], case: Case) -> tuple[float, float]:
    with viewer.start(command, Path.cwd()) as running:
        running.wait_until(lambda: (running.ask("/data/changes") or {}).get("loading", True) is None)
        case.before()
        check(case, ask(running, case))
        return running.cpu_seconds(), running.peak_mib()


def cost_of_refusal_to_start(command: list[str], case: Case) -> tuple[float, float]:
    """The peak of a process that has ended would include ours, from before its exec, so none is given."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(
        [*command, "--logdir=.", "--port=0"], capture_output=True, text=True, timeout=20, check=False
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    check(case, ended.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, math.nan


def cost_of(build: Path, case: Case, repeats: int = 1) -> tuple[float, float]:
    """CPU seconds and peak MiB, from launch to the answer."""
    command = [*CAPS, "env", "-i", *case.environment, str(build / "bin/runboard"), "--no_cache", *case.flags]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write(case.files)
        return min((cost_of_answer if case.target else cost_of_refusal_to_start)(command, case) for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    build = parser.parse_args().build.resolve()
    os.umask(0o077)  # Or a module or a token would be refused for another reason.
    idle_seconds, idle_mib = cost_of(build, Case("", "/data/runs", "[]"), REPEATS)
    print(f"{'an empty folder':42} {idle_seconds:5.2f} s {idle_mib:5.0f} MiB")
    for case in (case for kind in limit_cases.KINDS + peer_cases.KINDS for case in kind()):
        seconds, mib = cost_of(build, case)
        print(f"{case.name:42} {seconds:5.2f} s" + ("" if math.isnan(mib) else f" {mib:5.0f} MiB"))
    for name, make in limit_cases.growing().items():
        (seconds, mib), (more_seconds, more_mib) = (cost_of(build, make(times), REPEATS) for times in (1, 10))
        ratios = (more_seconds - idle_seconds) / (seconds - idle_seconds), (more_mib - idle_mib) / (mib - idle_mib)
        print(
            f"ten times {name:32} {more_seconds:5.2f} s {more_mib:5.0f} MiB: {ratios[0]:.1f} and {ratios[1]:.1f} times"
        )


if __name__ == "__main__":
    main()
