"""%runboard in a real JupyterLab, in Chromium, with no TensorBoard installed."""

import json
import os
import subprocess

import viewer
from packages import BUILD, DEMO, ROOT, TOOLS, VIEWER_WHEEL, PackageTest, run

TOKEN = "jupyters-own"
CELL = f"%load_ext runboard_viewer\n%runboard --logdir {DEMO} --port 0 "


class NotebookTest(PackageTest):
    def frame_address(self, *flags, host, more=""):
        """Of the frame in which the browser has found a chart."""
        programs = self.install(VIEWER_WHEEL, beside="jupyter")
        kernel = {"name": "python3", "display_name": "Python 3"}
        cell = {
            "cell_type": "code",
            "id": "a",
            "source": CELL + more,
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        (self.scratch / "board.ipynb").write_text(json.dumps(notebook))
        driver = BUILD / "tests/package/notebook.mjs"
        bundling = ["--bundle", "--platform=node", "--format=esm", "--packages=external", f"--outfile={driver}"]
        run(ROOT / "node_modules/.bin/esbuild", ROOT / "tests/package/notebook.ts", *bundling)

        port = viewer.free_port()
        home = {"HOME": str(self.scratch), "JUPYTER_PATH": str(programs.parent / "share/jupyter")}
        run(programs / "python", "-m", "ipykernel", "install", "--sys-prefix")
        command = [
            TOOLS / "jupyter/bin/jupyter-lab",
            "--allow-root",
            "--no-browser",
            "--ip=127.0.0.1",
            f"--port={port}",
        ]
        command += [f"--IdentityProvider.token={TOKEN}", "--ServerApp.base_url=/user/me/", "--LabApp.news_url=None"]
        command += [
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        command += ["--ServerApp.allow_remote_access=True", *flags]
        with subprocess.Popen(command, cwd=self.scratch, env=os.environ | home, stderr=subprocess.DEVNULL) as jupyter:
            try:
                lab = viewer.Viewer(jupyter, port)
                lab.wait_until(lambda: lab.fetch("/user/me/api"))
                return run("node", driver, f"http://{host}:{port}/user/me/lab/tree/board.ipynb?token={TOKEN}")
            finally:
                jupyter.terminate()

    def test_behind_the_proxy_under_another_name(self):
        self.assertRegex(self.frame_address(host="lab.example"), r"^http://lab.example:\d+/user/me/proxy/\d+/(#|$)")

    def without_the_proxy(self):
        settings = self.scratch / "settings.json"
        settings.write_text(json.dumps({"ServerApp": {"jpserver_extensions": {"jupyter_server_proxy": False}}}))
        return f"--config={settings}"

    def test_without_the_proxy(self):
        self.assertRegex(self.frame_address(self.without_the_proxy(), host="127.0.0.1"), r"^http://127.0.0.1:\d+/(#|$)")

    def test_the_frame_takes_the_notebooks_host_name_whatever_runboard_calls_itself(self):
        address = self.frame_address(self.without_the_proxy(), host="lab.example", more="--host 127.0.0.1")
        self.assertRegex(address, r"^http://lab.example:\d+/(#|$)")
