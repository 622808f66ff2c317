"""The main parts of the page in Firefox. tests/browser has all of them, in Chromium."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from webdriver import firefox

from frameworks import board

ENTER = "\ue007"


def card(title):
    return f"//section[@aria-label='{title}']"


def text(words):
    return f"//*[contains(text(), '{words}')]"


class Firefox(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(firefox())

    def setUp(self):
        state = Path(self.enterContext(tempfile.TemporaryDirectory()), "state.json")
        self.running, self.logdir = self.enterContext(board("--reload_interval=0.2", f"--state_file={state}"))
        shutil.copytree(Path(__file__).parent.parent / "fixtures/trainers/hf", self.logdir, dirs_exist_ok=True)

    def open(self, fragment=""):
        self.browser.open(f"http://127.0.0.1:{self.running.port}/#{fragment}")

    def write(self, name, rows):
        (self.logdir / name).parent.mkdir(exist_ok=True)
        (self.logdir / name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    def wait_for_ink(self, title, canvas="canvas.rb-lines"):
        self.browser.wait_for(
            f"""[...document.querySelectorAll('[aria-label="{title}"] {canvas}')].some((canvas) =>
              canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""
        )

    def test_the_first_screen_and_a_zoom(self):
        self.open()
        self.browser.find(card("Best so far") + "//*[@data-is-best='true'][text()='lr1e-2']")
        self.browser.find(card("train/loss") + text("off the chart"))
        self.wait_for_ink("train/loss")
        self.browser.drag(card("train/loss") + "//*[@class='rb-plot']", 80)
        self.browser.wait_for("location.hash.includes('scalars.zoom.step.train/loss')")

    def test_the_table_and_a_jobs_page_with_its_name(self):
        self.open("table=1&baseline=lr1e-2")
        self.browser.click("//*[@role='table']//a[@title='preempted']")
        self.browser.find(card("Findings") + text("It fell silent at step 130 of 300."))
        self.browser.type("//input[@aria-label='Name']", "unlucky")
        self.browser.find("//*[@role='treeitem']" + text("unlucky"))

    def test_a_formula(self):
        self.open()
        self.wait_for_ink("train/loss")
        self.browser.click("//button[@aria-label='Formula']")
        self.browser.type("//label[span='Name']/input", "root")
        self.browser.type("//label[span='Formula']/input", "sqrt({train/loss})" + ENTER)
        self.wait_for_ink("root")

    def test_a_heat_map_and_samples(self):
        self.write("x/metrics.jsonl", [{"step": s} | {f"norm/{n}": n * s for n in range(40)} for s in range(9)])
        self.write("x/rollouts.jsonl", [{"step": 1, "prompt": "Sky?", "completion": "Blue."}])
        self.open("scalars.tags=^norm")
        self.wait_for_ink("norm/*", "canvas")
        self.open("tab=samples")
        self.browser.find("//td" + text("Blue."))

    def test_a_report(self):
        self.running.wait_until(lambda: len(self.running.ask("/data/plugin/hparams/table")) == 8)
        report = self.logdir / "report.html"
        report.write_bytes(self.running.fetch("/data/plugin/report/report"))
        self.browser.open(report.as_uri())
        self.wait_for_ink("eval/loss")
