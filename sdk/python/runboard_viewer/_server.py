"""A server that belongs to this process."""

from __future__ import annotations

import logging
import os
import re
import subprocess
import threading
from collections.abc import Sequence

from runboard_viewer._program import Logdir, RunboardError, as_arguments, failure, start, warn_of

_START_SECONDS = 30
_STOP_SECONDS = 5
_READY_LINE = re.compile(r"runboard \S+ at (.+) \(Press CTRL\+C to quit\)")


class Server:
    """It serves until `stop()`, the end of a `with` block, or the end of this process, however that comes."""

    url: str
    """The address of the page, with the token if runboard has made one."""

    def __init__(self, arguments: Sequence[str]) -> None:
        """Takes words of runboard's command line, and returns once it listens."""
        self.url = ""
        self._said: list[str] = []
        self._has_answered = threading.Event()
        self._process = start([f"--parent_pid={os.getpid()}", "--open=false", *arguments], subprocess.DEVNULL)
        threading.Thread(target=self._listen, name="runboard", daemon=True).start()
        try:
            if not self._has_answered.wait(_START_SECONDS):
                raise RunboardError(f"runboard did not listen within {_START_SECONDS} s, and was stopped")
            if not self.url:
                raise failure(self._said, self._process.wait())
            warn_of(self._said)
        except BaseException:
            self._process.kill()
            raise

    def _listen(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            for line in (each.decode(errors="replace").rstrip() for each in stream):
                if self.url:
                    is_fault = line.startswith(("runboard: warning:", "runboard: error:"))
                    logging.getLogger("runboard").log(logging.WARNING if is_fault else logging.INFO, "%s", line)
                elif ready := _READY_LINE.fullmatch(line):
                    self.url = ready[1]
                    self._has_answered.set()
                else:
                    self._said.append(line)
        self._has_answered.set()
        self._process.wait()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<runboard at {self.url.partition('?')[0]}{'' if self.is_running else ', stopped'}>"


def serve(logdir: Logdir | None = None, **flags: object) -> Server:
    """Starts a server in the background. The keywords are runboard's flags, such as `port=0` or `auth=True`."""
    return Server(as_arguments({"logdir": logdir, **flags}))
