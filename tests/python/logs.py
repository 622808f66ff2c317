"""A log directory for each test, and a home without the user's own flags, plugins and cache."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock


class LogsTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        folders = {f"XDG_{kind}_HOME": str(self.home / kind) for kind in ("CACHE", "CONFIG", "DATA")}
        self.enterContext(mock.patch.dict(os.environ, folders))
        self.logdir = self.home / "logs"
        self.logdir.mkdir()

    def put(self, name, content):
        path = self.logdir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def put_events(self, run, *records):
        self.put(f"{run}/events.out.tfevents.1700000000.host", b"".join(records))
