import json
import os
import re
import subprocess
import tempfile
import unittest
import urllib.parse
from pathlib import Path
from unittest import mock

import viewer
from frameworks import program

RUNBOARD = os.environ["RUNBOARD_BINARY"]
TOOLS = Path(os.environ["RUNBOARD_FRAMEWORKS"])
LOGS = Path(__file__).parent.parent / "fixtures/logs"


class StandIn(unittest.TestCase):
    def test_the_notebooks_manager_starts_reuses_and_forgets_it(self):
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch.dict(os.environ, TENSORBOARD_BINARY=RUNBOARD, TMPDIR=folder, XDG_CACHE_HOME=folder),
            program("tensorboard", "notebook.py", LOGS) as process,
        ):
            self.assertEqual(json.load(process.stdout), ["StartLaunched", "StartReused", 'é 😀 "q"', 0])

    def test_every_flag_in_tensorboards_help_is_known(self):
        listed = subprocess.run(
            [TOOLS / "tensorboard/bin/tensorboard", "--helpfull"], capture_output=True, text=True, check=False
        )
        names = set(re.findall(r"^  (?:-\S, ?)?--(?:\[no\])?(\w+)", listed.stdout, re.MULTILINE))
        self.assertGreater(len(names), 40)
        for name in names:
            outcome = subprocess.run(
                [RUNBOARD, f"--{name}=1", "--only_check_args"], capture_output=True, text=True, check=False
            )
            self.assertNotIn("unknown flag", outcome.stderr)

    def test_tensorboard_1_opens_an_imported_database(self):
        with tempfile.TemporaryDirectory() as folder:
            database = f"--db=sqlite:{folder}/runs.sqlite"
            series = {"run": "train"}
            with viewer.start([RUNBOARD, "--db_import", database], LOGS) as ours:
                ours.wait_until(lambda: (ours.ask("/data/changes") or {}).get("loading", True) is None)
                experiments = ours.ask("/data/experiments")
                series["experiment"] = next(each["id"] for each in experiments if each["name"] == "tf1_classic")
                scalars = {}
                for tag in ours.ask("/data/plugin/scalars/tags")["tf1_classic/train"]:
                    target = "/data/plugin/scalars/scalars?" + urllib.parse.urlencode(series | {"tag": tag})
                    scalars[target] = ours.ask(target)
            with viewer.start([str(TOOLS / "tensorflow1/bin/tensorboard"), database], "") as theirs:
                theirs.wait_until(lambda: theirs.ask("/data/experiments"))
                self.assertEqual(theirs.ask("/data/experiments"), experiments)
                self.assertTrue(scalars)
                for target, points in scalars.items():
                    self.assertEqual(theirs.ask(target), points)
                run, tags = next(iter(theirs.ask("/data/plugin/images/tags").items()))
                query = urllib.parse.urlencode({"run": run, "tag": next(iter(tags)), "index": 0, "sample": 0})
                self.assertTrue(theirs.fetch(f"/data/plugin/images/individualImage?{query}").startswith(b"\x89PNG"))
