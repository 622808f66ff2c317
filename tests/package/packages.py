"""What `./dev try_packages` has made and installed."""

import contextlib
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import viewer

ROOT = Path(__file__).parents[2]
BUILD, TOOLS, TOOLCHAIN = (Path(os.environ[f"RUNBOARD_{name}"]) for name in ("BUILD", "TOOLS", "TOOLCHAIN"))
DEMO = BUILD / "examples/demo/logs"


def package(pattern):
    return max((BUILD / "packages").glob(pattern), key=os.path.getmtime)


VIEWER_WHEEL = package("runboard_viewer-*x86_64.whl")


def run(*command, **options):
    done = subprocess.run(command, check=False, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def sysroot(architecture):
    return TOOLCHAIN / architecture / f"compiler/{architecture}-conda-linux-gnu/sysroot"


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, XDG_CONFIG_HOME=str(self.scratch), PIP_NO_INDEX="1"))
        for name in ("PYTHONPATH", "RUNBOARD_BINARY"):
            os.environ.pop(name, None)

    def install(self, *wheels, beside="installers"):
        """Returns bin/ of a new virtual environment, which also sees the packages of that one of our tools."""
        run(TOOLS / beside / "bin/python", "-m", "venv", "--system-site-packages", self.scratch / "env")
        run(self.scratch / "env/bin/pip", "install", *wheels)
        return self.scratch / "env/bin"

    @contextlib.contextmanager
    def serving(self, *command, logdir=DEMO):
        with viewer.start(list(map(str, command)), logdir) as board:
            board.wait_until(lambda: (board.ask("/data/changes") or {}).get("loading", True) is None)
            self.assertTrue(board.ask("/data/plugin/scalars/tags"))
            yield board
