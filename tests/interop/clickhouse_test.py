"""RUNBOARD_MORE_LOGS may name further log directories, with colons between them, to compare as well."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

import clickhouse
import hard_logs
from answers import answers_from, first_difference, run

import viewer

HERE = Path(__file__).parent
RUNBOARD = os.environ["RUNBOARD_BINARY"]


class Engine:
    """What holds for any ClickHouse."""

    @classmethod
    def make_folder(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        home = {f"XDG_{kind}_HOME": str(cls.folder / kind) for kind in ("CACHE", "CONFIG", "DATA")}
        cls.enterClassContext(mock.patch.dict(os.environ, home | {"no_proxy": "*"}))

    def push_command(self, logdir, database):
        return [RUNBOARD, "push", f"--logdir={logdir}", f"--to={self.url(database)}", *self.push_flags]

    def push(self, logdir, database):
        done = subprocess.run(self.push_command(logdir, database), capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def assert_same_answers(self, logdir, database):
        from_files = answers_from(f"--logdir={logdir}")
        self.assertEqual(first_difference(answers_from(f"--source={self.url(database)}"), from_files), "")
        count = int(self.ask(f"SELECT count() FROM {database}.scalars"))
        rows = run("export", "--format=jsonl", f"--logdir={logdir}").stdout.splitlines()
        self.assertEqual(count, len(rows))

    def test_two_pushers_of_which_one_is_killed_give_the_answers_of_the_files(self):
        hard = self.folder / "hard"
        hard_logs.write_all(hard, 20_000)
        more = [Path(each) for each in os.environ.get("RUNBOARD_MORE_LOGS", "").split(":") if each]
        chance = random.Random(1)
        for number, logdir in enumerate(
            [hard, HERE.parent / "fixtures/logs", HERE.parent / "fixtures/trainers", *more]
        ):
            with self.subTest(logdir):
                command = self.push_command(logdir, f"same{number}")
                with subprocess.Popen(command, stderr=subprocess.PIPE) as steady:
                    for _ in range(6):
                        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as doomed:
                            time.sleep(chance.uniform(0.02, 0.5))
                            doomed.kill()
                    self.assertEqual(steady.wait(), 0, steady.stderr.read())
                self.push(logdir, f"same{number}")
                self.assertIn("sent 0 points", self.push(logdir, f"same{number}"))
                self.assert_same_answers(logdir, f"same{number}")

    def test_a_follower_that_is_killed_at_random_keeps_up_with_ranks_and_resumes(self):
        logdir = self.folder / "live"
        logdir.mkdir()
        chance = random.Random(2)
        for turn in range(12):
            with subprocess.Popen(
                [*self.push_command(logdir, "live"), "--follow"], stderr=subprocess.DEVNULL
            ) as pusher:
                for rank in range(2):
                    steps = range(200 * turn, 200 * turn + 200)
                    hard_logs.append(logdir / "ranks", rank / 10, steps, host=f"rank{rank}")
                    hard_logs.append(
                        logdir / "resumed",
                        10_000 * turn,
                        range(1000 + 150 * turn + 100 * rank, 1100 + 150 * turn + 100 * rank),
                    )
                    time.sleep(chance.choice([0.05, 0.2, 2.2]))
                pusher.kill()
        self.push(logdir, "live")
        self.assert_same_answers(logdir, "live")

    def test_a_job_stays_whole_when_its_earlier_files_are_deleted(self):
        logdir, whole = self.folder / "pruned", self.folder / "unpruned"
        for opened, steps in ((0, range(3000)), (5000, range(2000, 4000)), (9000, range(4000, 6000))):
            for each in (logdir, whole):
                hard_logs.append(each / "a", opened, steps)
            if opened == 9000:
                (logdir / "a/events.out.tfevents.1700000000.node").unlink()
            self.push(logdir, "pruned")
        self.assert_same_answers(whole, "pruned")

    def test_the_views_answer_by_name(self):
        logdir = self.folder / "views"
        hard_logs.append(logdir / "a", 0, range(150))
        hard_logs.append(logdir / "a", 1000, range(100, 120))
        (logdir / "a/hparams.yaml").write_text("lr: 0.5")
        self.push(logdir, "views")
        roles = self.ask("SELECT role, count() FROM views.scalars WHERE job = 'a' GROUP BY role ORDER BY role")
        self.assertEqual(roles.split(), ["abandoned", "50", "main", "120"])
        series = self.ask("SELECT tag, steps, last_step, max_value < 2, min_value > 1 FROM views.series")
        self.assertEqual(series.split(), ["loss", "120", "119", "1", "1"])
        lr = self.ask("SELECT job, attempt, attribute_values[indexOf(attribute_keys, 'hparam/lr')] FROM views.jobs")
        self.assertEqual(lr.split(), ["a", "1", "0.5"])


class TwoShards(Engine, unittest.TestCase):
    push_flags = (f"--cluster={clickhouse.CLUSTER}",)

    @classmethod
    def setUpClass(cls):
        cls.make_folder()
        cls.cluster = cls.enterClassContext(clickhouse.Cluster(cls.folder))
        cls.url, cls.ask = cls.cluster.url, cls.cluster.ask
        cls.logdir = cls.folder / "small"
        for job in range(8):
            hard_logs.append(cls.logdir / f"job{job}", job, range(3000))
        subprocess.run(cls.push_command(cls, cls.logdir, "small"), check=True, capture_output=True)

    def runs_as(self, user, *flags, url=None):
        source = (url or self.url("small")).replace("://", f"://{user}@")
        with mock.patch.dict(os.environ, CLICKHOUSE_PASSWORD=clickhouse.PASSWORD):
            return run("runs", "--format=json", f"--source={source}", *flags)

    def test_each_job_lies_on_one_shard(self):
        sql = "SELECT DISTINCT job FROM small.scalars_local"
        jobs = [clickhouse.ask(node.http, sql).split() for node in self.cluster.nodes]
        self.assertTrue(all(jobs))
        self.assertEqual(sorted(jobs[0] + jobs[1]), [f"job{job}" for job in range(8)])

    def test_a_chart_of_all_runs_is_one_query(self):
        def count_queries():
            self.ask("SYSTEM FLUSH LOGS")
            ours = "is_initial_query AND query LIKE 'SELECT 1,%point_rows%'"
            return int(self.ask(f"SELECT count() FROM system.query_log WHERE type = 1 AND {ours}"))

        with viewer.start([RUNBOARD, f"--source={self.url('small')}"], None) as server:
            server.wait_until_loaded()
            before = count_queries()
            for view in ("", "&from=100&to=2000"):
                self.assertTrue(server.fetch(f"/data/plugin/scalars/chart?tag=loss&runs=0-7&width=50{view}"))
            self.assertEqual(count_queries(), before + 2)

    def test_a_read_only_account_serves_over_tls(self):
        url = f"clickhouses://127.0.0.1:{self.cluster.nodes[0].https}/small"
        self.assertIn("--clickhouse_ca_file", self.runs_as("reader", url=url).stderr)
        done = self.runs_as("reader", f"--clickhouse_ca_file={self.cluster.certificate}", url=url)
        self.assertEqual(len(json.loads(done.stdout)), 8)

    def test_with_a_shard_down_nothing_passes_for_the_whole(self):
        chart = "/data/plugin/scalars/chart?tag=loss&runs=0-7&width=50"
        self.assertIn("may not set skip_unavailable_shards=0", self.runs_as("stubborn").stderr)
        with viewer.start([RUNBOARD, f"--source={self.url('small')}"], None) as server:
            server.wait_until_loaded()
            self.cluster.nodes[1].kill()
            try:
                server.wait_until(lambda: b"a shard does not answer" in server.fetch("/data/changes"))
                self.assertIsNone(server.fetch(chart))
                for user in ("reader", "careless"):
                    done = self.runs_as(user)
                    self.assertEqual((done.returncode, done.stdout), (1, ""))
                    self.assertIn("a shard does not answer", done.stderr)
            finally:
                self.cluster.nodes[1].start()
            server.wait_until(lambda: b"shard" not in server.fetch("/data/changes"))
            self.assertTrue(server.fetch(chart))

    def test_a_shard_without_the_tables_is_named_with_the_cure(self):
        first = f"--to=clickhouse://127.0.0.1:{self.cluster.nodes[0].http}/half"
        self.assertIn("every node in --to", run("push", f"--logdir={self.logdir}", first, *self.push_flags).stderr)
        self.push(self.logdir, "half")
        with_dead_node = first.replace("//", f"//127.0.0.1:{viewer.free_port()},")
        self.assertEqual(run("push", f"--logdir={self.logdir}", with_dead_node).returncode, 0)


class GrowingCluster(unittest.TestCase):
    def test_jobs_stay_on_their_shards_when_one_is_added(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(folder / "cache"), no_proxy="*"))
        cluster = self.enterContext(clickhouse.Cluster(folder))
        logs = f"--logdir={folder / 'logs'}"
        for turn, job_count in enumerate((12, 36)):
            if turn == 1:
                cluster.add_shard()
            for job in range(job_count):
                hard_logs.append(folder / f"logs/job{job}", job, range(50 * turn, 50 * turn + 50))
            done = run("push", logs, f"--to={cluster.url('grown')}", f"--cluster={clickhouse.CLUSTER}")
            self.assertEqual(done.returncode, 0, done.stderr)
        jobs = [clickhouse.ask(node.http, "SELECT job FROM grown.jobs_local").split() for node in cluster.nodes]
        self.assertTrue(all(jobs))
        self.assertEqual(sum(map(len, jobs)), 36)
        self.assertEqual(run("export", f"--source={cluster.url('grown')}").stdout, run("export", logs).stdout)


class Current(Engine, unittest.TestCase):
    push_flags = ()

    @classmethod
    def setUpClass(cls):
        cls.make_folder()
        cls.port = viewer.free_port()
        prefix = Path(os.environ["RUNBOARD_FRAMEWORKS"], "chdb")
        command = [shutil.which("node"), HERE / "programs/chdb_server.mjs", prefix, cls.folder, str(cls.port)]
        server = viewer.Viewer(cls.enterClassContext(subprocess.Popen(command)), cls.port)
        cls.addClassCleanup(server.process.kill)
        server.wait_until(lambda: server.fetch("/?query=SELECT+1"))

    def url(self, database):
        return f"clickhouse://127.0.0.1:{self.port}/{database}"

    def ask(self, sql):
        return clickhouse.ask(self.port, sql)
