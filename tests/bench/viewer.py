"""Starts runboard or TensorBoard on loopback, and asks it things."""

import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 600


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@dataclass(frozen=True)
class Viewer:
    process: subprocess.Popen[bytes]
    port: int

    def fetch(self, path: str, form: Mapping[str, Any] | None = None) -> bytes | None:
        """Posts if there is a form. Gives None unless the viewer answers with 200."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection), contextlib.suppress(ConnectionError):
            if form is None:
                connection.request("GET", path)
            else:
                headers = {"Content-Type": "application/x-www-form-urlencoded"}
                connection.request("POST", path, urllib.parse.urlencode(form, doseq=True), headers)
            answer = connection.getresponse()
            return answer.read() if answer.status == 200 else None
        return None

    def ask(self, path: str, form: Mapping[str, Any] | None = None) -> Any:  # noqa: ANN401 - it is JSON
        body = self.fetch(path, form)
        return None if body is None else json.loads(body)

    def wait_until(self, holds: Callable[[], object]) -> None:
        began = time.monotonic()
        while not holds():
            elapsed = time.monotonic() - began
            if self.process.poll() is not None or elapsed > PATIENCE_SECONDS:
                raise SystemExit(f"{self.process.args!r} ended, or took too long")
            time.sleep(max(0.005, elapsed / 50))  # Asking takes CPU from the work.

    def wait_until_loaded(self) -> None:
        self.wait_until(lambda: (self.ask("/data/changes") or {}).get("loading", True) is None)

    def peak_mib(self) -> float:
        """Of all its processes: TensorBoard's loader is a second one."""
        kib = 0
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if os.getpgid(int(status.parent.name)) == self.process.pid:
                    kib += sum(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line)
        return kib / 1024

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


@contextlib.contextmanager
def start(command: list[str], logdir: Path | str | None, cache: str | None = None) -> Iterator[Viewer]:
    """Without a `cache` folder, it gets an empty one."""
    port = free_port()
    flags = ["--host", "127.0.0.1", "--port", str(port)] + (["--logdir", str(logdir)] if logdir else [])
    with (
        tempfile.TemporaryDirectory() as empty,
        subprocess.Popen(
            [*command, *flags],
            env=os.environ | {"XDG_CACHE_HOME": cache or empty},
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield Viewer(process, port)
        finally:
            process.terminate()  # Which lets runboard finish its cache.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
