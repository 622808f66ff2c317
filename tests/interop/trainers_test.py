import json
import unittest
import urllib.parse

from frameworks import board, program

RUNS = "/data/plugin/hparams/runs?format=json"


def exported(running, tag, kind="scalars"):
    query = urllib.parse.urlencode({"format": "jsonl", "kind": kind, "tag": f"^{tag}$"})
    return [json.loads(line) for line in running.fetch(f"/data/plugin/scalars/export?{query}").splitlines()]


class Trainers(unittest.TestCase):
    def follow(self, library, tag, status, learning_rate=0.01, check=lambda running: None):
        """The job is live while it pauses halfway, and in the end is one job that has each point once."""
        with (
            board("--reload_interval=0.5") as (running, logdir),
            program("trainers", "trainers.py", library, logdir, offline=True) as process,
        ):
            self.assertEqual(process.stdout.readline(), "halfway\n")
            running.wait_until(lambda: len(exported(running, tag)) > 2)
            self.assertEqual({row["status"] for row in running.ask(RUNS)}, {"live"})
            print(file=process.stdin, flush=True)
            logged = json.loads(process.stdout.readline())
            self.assertEqual(process.wait(120), 0)

            steps = [step for step, _ in logged]
            running.wait_until(lambda: sorted(row["step"] for row in exported(running, tag)) == steps)
            running.wait_until(lambda: [row["status"] for row in running.ask(RUNS)] == [status])
            values = {row["step"]: row["value"] for row in exported(running, tag)}
            for step, value in logged:
                self.assertAlmostEqual(values[step] / value, 1, places=5)
            self.assertEqual(running.ask(RUNS)[0]["hparams"].get("learning_rate"), learning_rate)
            self.assertEqual(running.ask("/data/changes")["problems"], [])
            check(running)

    def test_transformers_by_its_checkpoints_alone(self):
        self.follow("transformers", "train/loss", "finished", learning_rate=None)

    def test_transformers_in_four_formats_is_one_job(self):
        self.follow("transformers_everywhere", "(train/)?loss", "finished")

    def test_lightning_rewrites_its_csv(self):
        self.follow(
            "lightning", "train_loss", "live", check=lambda running: self.assertTrue(exported(running, "late_column"))
        )

    def test_stable_baselines3_in_two_formats(self):
        self.follow("sb3", "train/value_loss", "live", learning_rate=None)

    def check_table(self, running):
        running.wait_until(lambda: exported(running, "words", "text"))
        self.assertEqual(exported(running, "words", "text")[0]["value"], [["word", "count"], ["cat", "2"]])

    def test_mlflow_in_folders(self):
        self.follow("mlflow_folders", "loss", "finished", check=self.check_table)

    def test_mlflow_in_a_database(self):
        self.follow("mlflow_database", "loss", "finished", check=self.check_table)

    def test_wandb_with_media_and_console(self):
        def check(running):
            self.assertEqual(exported(running, "weights", "histograms")[0]["value"], [[0, 3.5, 4], [3.5, 7, 4]])
            self.assertEqual(exported(running, "words", "text")[0]["value"], [["word", "count"], ["cat", "2"]])
            self.assertIn("a thousand steps", "".join(row["value"] for row in exported(running, "console", "text")))
            self.assertTrue(exported(running, "system/.*"))
            for tag, sample in (("picture", 0), ("pictures", 1)):
                image = running.fetch(
                    f"/data/plugin/images/individualImage?run=wandb/job&tag={tag}&sample={sample}&step=2000"
                )
                self.assertTrue(image.startswith(b"\x89PNG"))

        self.follow("wandb", "loss", "finished", check=check)
