"""Parquet as three readers see it, and read() and runs() on top of that."""

import csv
import importlib.util
import io
import math
import os
import pty
import random
import re
import subprocess
import unittest
import warnings
from unittest import mock

from clickhouse_mock import Mock

from logs import LogsTest
from records import field, scalar, tensor
from runboard_viewer import RunboardError, RunboardWarning, program, read, runs, serve

HAS_READERS = all(map(importlib.util.find_spec, ("duckdb", "pandas", "polars", "pyarrow")))
if HAS_READERS:
    import duckdb
    import polars
    import pyarrow.parquet

STRING = 7


def texts(*strings):
    return tensor(b"text", STRING, [], b"".join(field(8, each) for each in strings))


@unittest.skipUnless(HAS_READERS, "they come from conda-forge")
class ParquetTest(LogsTest):
    def export(self, *flags):
        return subprocess.run(
            [program(), "export", "--logdir", self.logdir, *flags], check=True, capture_output=True
        ).stdout

    def rows(self, *flags):
        """As texts, so that NaN equals itself."""
        path = self.home / "points.parquet"
        path.write_bytes(self.export("--format=parquet", *flags))
        table = pyarrow.parquet.read_table(path)
        table.validate(full=True)
        rows = [repr(tuple(row.values())) for row in table.to_pylist()]
        self.assertTrue(rows == list(map(repr, polars.read_parquet(path).rows())), "Polars differs")
        self.assertTrue(rows == list(map(repr, duckdb.read_parquet(str(path)).fetchall())), "DuckDB differs")
        return rows

    def test_columns_have_types_and_a_missing_time_is_null(self):
        self.put_events("=é", scalar(2**40, math.nan), scalar(2**40 + 1, -math.inf))
        self.put("table/metrics.csv", "step,loss\n-3,0.1\n")
        self.assertEqual(
            self.rows("--run=table") + [row.split(", ")[4] for row in self.rows("--run==é")],
            ["('table', 'loss', -3, None, 0.1, 1, True)", "nan", "-inf"],
        )
        schema = pyarrow.parquet.read_schema(io.BytesIO(self.export("--format=parquet")))
        self.assertEqual(
            " ".join(f"{each.name}:{each.type}" for each in schema),
            "run:string tag:string step:int64 wall_time:double value:double attempt:int64 main:bool",
        )

    def test_many_row_groups_equal_the_csv(self):
        generator = random.Random(0)
        tags = [f"loss{index}" for index in range(300)]
        lines = (",".join(map(str, [step, *(generator.random() for _ in tags)])) for step in range(120))
        self.put("wide/metrics.csv", "\n".join(["step," + ",".join(tags), *lines, ""]))
        self.put_events("repeats", *(scalar(step // 3, step) for step in range(33_001)))
        expected = [
            repr((run, tag, int(step), float(time) if time else None, float(value), int(attempt), main == "true"))
            for run, tag, step, time, value, attempt, main in list(csv.reader(io.StringIO(self.export().decode())))[1:]
        ]
        self.assertEqual(len(expected), 300 * 120 + 33_001)
        self.assertTrue(self.rows() == expected)

    def test_no_points_are_an_empty_table(self):
        self.assertEqual(self.rows(), [])

    def test_texts_are_kept_and_mended(self):
        for index in range(20):
            self.put_events(f"long{index:02}", texts(b"x" * 2**20))
        self.put_events("bad", texts(b"caf\xe9"))
        rows = self.rows("--kind=text", "--points=main")
        self.assertEqual(rows[0], "('bad', 't', 0, 1700000000.0, 'caf\ufffd')")
        self.assertEqual([row.count("x") for row in rows[1:]], [2**20] * 20)

    def test_a_terminal_is_spared(self):
        ends = pty.openpty()
        command = [program(), "export", "--logdir", self.logdir, "--format=parquet"]
        refused = subprocess.run(command, check=False, stdout=ends[1], stderr=subprocess.PIPE)
        for end in ends:
            os.close(end)
        self.assertIn(b"not for a terminal", refused.stderr)


@unittest.skipUnless(HAS_READERS, "they come from conda-forge")
class FramesTest(LogsTest):
    def setUp(self):
        super().setUp()
        self.put("a/metrics.csv", "step,loss,val/loss,f(x)\n1,4,5,1\n2,3,nan,2\n")
        self.put("a/hparams.yaml", "lr: 0.1\nloss: mse\nseed: 7\nclip: null\n")
        self.put("b [2]/metrics.csv", "step,loss\n1,2\n")
        self.put("b [2]/hparams.yaml", "lr: auto\nseed: 8\nclip: .inf\n")

    def test_a_text_is_a_pattern_and_a_list_has_names(self):
        self.assertEqual(len(read(self.logdir)), 7)
        self.assertEqual(set(read(self.logdir, tags="LOSS").tag), {"loss", "val/loss"})
        self.assertEqual(list(read(self.logdir, tags=["loss", "f(x)"], runs=["a"]).value), [1, 2, 4, 3])
        self.assertEqual(read(self.logdir, runs=["b [2]"], library="polars")["value"].to_list(), [2])
        self.assertEqual(len(read(self.logdir, tags=[])), 0)
        self.assertEqual(len(read(self.logdir, tags=re.compile("LOSS"))), 0)
        many = ["loss", *(f"gradients/layer{index}" for index in range(10_000))]
        self.assertEqual(list(read(self.logdir, tags=many).value), [4, 3, 2])
        self.assertEqual(read(self.logdir, tags=many, library="polars")["value"].to_list(), [4, 3, 2])
        self.assertEqual(set(read(self.logdir, exclude={"a"}).run), {"b [2]"})
        self.assertRaisesRegex(TypeError, "tag=", read, self.logdir, tags="loss", tag="other")
        self.assertEqual(set(read(self.logdir.iterdir()).run), {"a", "b [2]"})

    def test_the_run_table_has_results_and_settings(self):
        table = runs(self.logdir).set_index("run")
        self.assertEqual(
            (list(table.loss), list(table.lr), table["loss (hparam)"]["a"]), ([3, 2], ["0.1", "auto"], "mse")
        )
        self.assertTrue(math.isnan(table["val/loss"]["a"]))
        self.assertEqual(runs(self.logdir, library="polars", sort="-run")["lr"].to_list(), ["auto", "0.1"])
        self.assertEqual(repr(runs(self.logdir, library="polars")["seed", "clip"].rows()), "[(7, None), (8, inf)]")
        self.assertEqual(list(runs(self.logdir, where="loss < 0").run), [])

    def test_a_server_gives_the_same_with_its_token_and_past_a_proxy(self):
        self.enterContext(mock.patch.dict(os.environ, http_proxy="http://127.0.0.1:1", no_proxy=""))
        with serve(self.logdir, port=0, auth=True, path_prefix="/board") as server:
            self.assertTrue(read(server.url + "#tab=scalars", tags="loss").equals(read(self.logdir, tags="loss")))
            self.assertTrue(
                runs(server, metric=["loss", "min(loss)"]).equals(runs(self.logdir, metric="loss,min(loss)"))
            )
            self.assertRaisesRegex(RunboardError, "does not take exclude=", read, server, exclude="a")
            with self.assertRaisesRegex(RunboardError, "needs its token"):
                read(server.url.partition("?")[0])
            with self.assertRaisesRegex(RunboardError, "^the pattern is faulty"):
                read(server, tags="(")
        with self.assertRaisesRegex(RunboardError, "cannot read from http://localhost.*refused"):
            read(server)

    def test_a_database_gives_the_same(self):
        with Mock() as engine, mock.patch.dict(os.environ, no_proxy="*"):
            subprocess.run(
                [program(), "push", f"--logdir={self.logdir}", f"--to={engine.url}"], check=True, capture_output=True
            )
            self.assertTrue(read(engine.url).equals(read(self.logdir)))
            self.assertEqual(list(runs(engine.url)["run"]), list(runs(self.logdir)["run"]))

    def test_faults_are_exceptions_and_damage_is_a_warning(self):
        with self.assertRaisesRegex(RunboardError, "none does not exist"):
            read(self.home / "none")
        with self.assertRaisesRegex(RunboardError, "^the pattern is faulty"):
            read(self.logdir, tags="(")
        self.put("c/metrics.csv", "step,loss\n1,2\n2,3,4\n")
        with self.assertWarnsRegex(RunboardWarning, "line 3") as warned:
            self.assertEqual(len(read(self.logdir, runs=["c"])), 1)
        self.assertEqual(warned.filename, __file__)
        with serve([self.logdir, self.home / "none"], port=0) as server, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RunboardWarning)
            read(server)
        self.assertRegex(" ".join(str(each.message) for each in caught), "none does not exist.*line 3")
