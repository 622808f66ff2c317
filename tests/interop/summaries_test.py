import struct
import unittest
import urllib.parse

from frameworks import board, program


class Keras(unittest.TestCase):
    def test_the_callbacks_embedding_is_read_from_the_weights_that_it_saves(self):
        routes = "/data/plugin/projector/"
        with board() as (running, logdir), program("tensorflow2", "embedding.py", logdir) as process:
            self.assertEqual(process.wait(120), 0)
            running.wait_until(lambda: running.ask(routes + "runs") == ["checkpoint", "keras3"])
            for run in ("checkpoint", "keras3"):
                name = running.ask(f"{routes}info?run={run}")["embeddings"][0]["tensorName"]
                query = urllib.parse.urlencode({"run": run, "name": name})
                self.assertEqual(struct.unpack("18f", running.fetch(f"{routes}tensor?{query}")), tuple(range(18)))

    def test_in_real_training_the_one_bad_batch_is_the_only_spike(self):
        with board() as (running, logdir), program("tensorflow2", "training.py", logdir / "run") as process:
            self.assertEqual(process.wait(300), 0)
            rates = "/data/plugin/scalars/scalars?run=run&tag=rate"
            running.wait_until(lambda: len(running.ask(rates) or ()) == 1500)
            found = {(each["kind"], each["tag"], each["step"]) for each in running.ask("/data/plugin/health/findings")}
            self.assertEqual(found - {("spike", "grad_norm", 900)}, {("spike", "loss", 900)})
