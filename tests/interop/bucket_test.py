import contextlib
import os
import tempfile
import unittest
import urllib.parse
from pathlib import Path
from unittest import mock

import seaweed
import viewer

FIXTURES = Path(__file__).parent.parent / "fixtures"
EVENTS = next((FIXTURES / "logs/torch_double/run").iterdir())


@contextlib.contextmanager
def loaded(logdir, environment=None):
    own = {key: value for key, value in os.environ.items() if not key.upper().startswith(("AWS_", "S3_"))}
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, own | {"HOME": home, "no_proxy": "*"} | (environment or {}), clear=True),
        viewer.start([os.environ["RUNBOARD_BINARY"], "--reload_interval=0.5"], logdir) as running,
    ):
        running.wait_until_loaded()
        yield running


def summaries(running):
    answers = {}
    for plugin in ("scalars", "histograms", "text", "images", "audio", "pr_curves"):
        for run, tags in running.ask(f"/data/plugin/{plugin}/tags").items():
            for tag in tags:
                query = urllib.parse.urlencode({"run": run, "tag": tag})
                answers[plugin, run, tag] = running.fetch(f"/data/plugin/{plugin}/{plugin}?{query}")
    return answers


class RealServer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.store = cls.enterClassContext(seaweed.store())

    def test_a_bucket_answers_as_the_disk_does(self):
        self.assertTrue(self.store.put_tree(FIXTURES, "logs/all"))
        trace = "/data/plugin/profile/data?tag=trace_viewer&host=node-a&run=profile/jax_mlp/2026_12_25_02_44_39"
        with loaded(FIXTURES) as disk, loaded("s3://logs/all", self.store.environment) as bucket:
            self.assertGreater(len(summaries(disk)), 50)
            self.assertEqual(summaries(bucket), summaries(disk))
            bucket.wait_until(lambda: bucket.fetch(trace))
            self.assertEqual(bucket.fetch(trace), disk.fetch(trace))

    def test_a_bucket_of_over_a_thousand_awkward_keys_is_signed_and_paged(self):
        awkward = [
            "a b",
            "a+b",
            "k=v&w",
            "é日本😀",
            "100%",
            "%41",
            "~x",
            "(p)!*'",
            "<&>",
            "q?r#s",
            "c:d,e;f@$",
            "[0]{1}|^`",
        ]
        runs = [f"{awkward[index % len(awkward)]}/{index}" for index in range(1200)]
        prefix = "sweep +é=~"
        self.assertTrue(self.store.put({f"logs/{prefix}/{run}/{EVENTS.name}": EVENTS for run in runs}))
        with loaded(f"s3://logs/{prefix}", self.store.environment) as bucket:
            self.assertEqual(bucket.ask("/data/changes")["problems"], [])
            self.assertEqual(set(bucket.ask("/data/plugin/scalars/tags")), set(runs))
            self.assertTrue(self.store.put({f"logs/{prefix}/late/{EVENTS.name}": EVENTS}))
            bucket.wait_until(lambda: "late" in bucket.ask("/data/plugin/scalars/tags"))

    def test_a_bucket_that_refuses_says_why(self):
        keys = self.store.environment
        for logdir, environment, reason in (
            (
                "s3://logs",
                keys | {"AWS_SECRET_ACCESS_KEY": "wrong"},
                "the secret of the keys from AWS_ACCESS_KEY_ID is wrong",
            ),
            ("s3://logs", keys | {"AWS_ACCESS_KEY_ID": "other"}, "does not know the keys"),
            ("s3://logs", {"S3_ENDPOINT": self.store.endpoint}, "no keys were found"),
            ("s3://absent", keys, 'there is no bucket named "absent"'),
        ):
            with self.subTest(reason), loaded(logdir, environment) as bucket:
                self.assertIn(reason, bucket.ask("/data/changes")["problems"][0]["message"])
