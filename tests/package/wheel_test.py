"""The wheels, as pip and uv install them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from packages import DEMO, ROOT, TOOLS, VIEWER_WHEEL, PackageTest, package, run

HIDE = 'mount -t tmpfs none "$0" && mount -t tmpfs none "$1" && shift && exec "$@"'

# VS Code's extension starts TensorBoard so.
LAUNCHER = """
import sys
from torch.utils.tensorboard import SummaryWriter
from tensorboard import default, program
with SummaryWriter(sys.argv[1] + "/torch") as writer:
    writer.add_scalar("loss", 1.0, 0)
board = program.TensorBoard(default.get_plugins())
board.configure(bind_all=False, logdir=sys.argv[1], port=0, samples_per_plugin={"images": 0})
print(board.launch(), flush=True)
sys.stdin.read()
"""
MAGIC = """
import sys, os
from tensorboard import manager
info = manager.start(["--logdir", sys.argv[1], "--port", "0"]).info
print(os.readlink(f"/proc/{info.pid}/exe"))
os.kill(info.pid, 15)
"""


class WheelTest(PackageTest):
    def assert_serves_alone(self, program):
        """With the checkout and the toolchain out of sight."""
        logs = shutil.copytree(DEMO, self.scratch / "logs")
        hidden = ["unshare", "--map-root-user", "--mount", "sh", "-c", HIDE, ROOT, TOOLS]
        with self.serving(*hidden, program, logdir=logs) as board:
            self.assertIn(b"<html", board.fetch("/"))

    def test_pip_installs_the_binary_itself_and_removes_it(self):
        programs = self.install(VIEWER_WHEEL)
        self.assertEqual((programs / "runboard").read_bytes()[:4], b"\x7fELF")
        self.assert_serves_alone(programs / "runboard")
        script = "import runboard_viewer, sys; print(runboard_viewer.serve(sys.argv[1], port=0).url)"
        self.assertRegex(run(programs / "python", "-c", script, DEMO, cwd=self.scratch), "^http://localhost")
        self.assertRegex(run(programs / "pip", "show", "runboard-viewer"), r"(?m)^Requires: *$")
        run(programs / "pip", "uninstall", "--yes", "runboard-viewer")
        self.assertEqual([each for each in programs.parent.rglob("*runboard*") if each.is_file()], [])

    def test_uv_installs_it_as_a_tool(self):
        folders = {name: str(self.scratch / name) for name in ("UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "UV_CACHE_DIR")}
        uv = TOOLS / "installers/bin/uv"
        run(
            uv,
            "tool",
            "install",
            "--offline",
            "--python",
            uv.with_name("python"),
            VIEWER_WHEEL,
            env=os.environ | folders,
        )
        self.assert_serves_alone(self.scratch / "UV_TOOL_BIN_DIR/runboard")

    def test_pip_builds_the_last_commit_from_a_git_url(self):
        self.assert_serves_alone(self.install(f"git+file://{ROOT}") / "runboard")

    def test_a_plugins_wheel_adds_its_tab(self):
        programs = self.install(VIEWER_WHEEL)
        run(programs / "runboard", "plugins", "new", "loss_radar", cwd=self.scratch)
        run(programs / "pip", "wheel", "--no-deps", "--no-build-isolation", "./loss_radar", cwd=self.scratch)
        run(programs / "pip", "install", *self.scratch.glob("runboard_loss_radar-*-py3-none-*.whl"))
        with self.serving(programs / "runboard") as board:
            self.assertIn("loss_radar", board.ask("/data/plugins_listing"))
            self.assertTrue(board.fetch("/data/plugin/loss_radar/static/index.js"))

    def test_the_second_wheel_takes_over_tensorboards_launchers(self):
        programs = self.install(VIEWER_WHEEL, package("runboard_tensorboard-*.whl"), beside="trainers")
        command = [programs / "python", "-c", LAUNCHER, self.scratch / "logs"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as launcher:
            url = launcher.stdout.readline().strip()
            script = "import runboard_viewer, sys; print(runboard_viewer.read(sys.argv[1]).run.to_json())"
            self.assertEqual(json.loads(run(programs / "python", "-c", script, url)), {"0": "torch"})
        self.assertEqual(run(programs / "python", "-c", MAGIC, DEMO).strip(), str(programs / "runboard"))
        with self.serving(programs / "python", "-m", "tensorboard.main", "--no_cache") as board:
            self.assertEqual(Path(f"/proc/{board.process.pid}/exe").readlink(), programs / "runboard")
