"""`runboard push` and --source against a server that fails."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from unittest import mock

import hard_logs
from answers import answers_from, first_difference, run
from clickhouse_mock import Mock, no_fault

import viewer
from logs import LogsTest
from records import scalar

RUNBOARD = os.environ["RUNBOARD_BINARY"]
FIXTURES = Path(__file__).parent.parent / "fixtures"
LASTING_ERROR = 500, b"Code: 497. DB::Exception: Not enough privileges. (ACCESS_DENIED) (version 25.1)"
LATE_ERROR = b"Code: 241. DB::Exception: Memory limit exceeded. (MEMORY_LIMIT_EXCEEDED) (version 25.1)\n"


def fails_from_insert(number):
    """The server then holds what it would if the pusher had been killed there."""
    inserts = itertools.count()
    return (
        lambda sql, answer: LASTING_ERROR if sql.startswith("INSERT") and next(inserts) >= number else (200, answer())
    )


class ClickHouseTest(LogsTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, no_proxy="*", CLICKHOUSE_PASSWORD="", CLICKHOUSE_USER=""))
        self.engine = self.enterContext(Mock())
        self.source = f"--source={self.engine.url}"

    def try_push(self, *flags, logdir=None):
        return run("push", f"--logdir={logdir or self.logdir}", f"--to={self.engine.url}", *flags)

    def push(self, *flags, logdir=None):
        done = self.try_push(*flags, logdir=logdir)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def assert_holds_the_logs(self):
        for command in ("export", "check"):
            self.assertEqual(run(command, self.source).stdout, run(command, f"--logdir={self.logdir}").stdout)

    def points_by_job(self, *flags):
        rows = [json.loads(line) for line in run("export", "--format=jsonl", self.source, *flags).stdout.splitlines()]
        return {job: len(list(own)) for job, own in itertools.groupby(rows, lambda row: row["run"])}

    def writes(self):
        return [sql for sql, _ in self.engine.requests if not sql.startswith("SELECT")]

    @contextlib.contextmanager
    def follower(self):
        command = [RUNBOARD, "push", "--follow", f"--logdir={self.logdir}", f"--to={self.engine.url}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    def test_all_answers_are_those_of_the_files(self):
        hard_logs.write_all(self.logdir, 300)
        shutil.copytree(FIXTURES / "logs/torch_media", self.logdir / "media")
        shutil.copytree(FIXTURES / "logs/keras_fit", self.logdir / "keras")
        self.push()
        self.assertEqual(first_difference(answers_from(self.source), answers_from(f"--logdir={self.logdir}")), "")
        self.assertFalse([sql for sql, _ in self.engine.requests if "brien" in sql or "loss" in sql])
        stored = b"".join(raw["attempts_attributes"] for _, raw in self.engine.tables["job_rows"].rows.values())
        self.assertIn(b"api_key", stored)
        self.assertNotIn(b"hunter2", stored)

    def test_only_what_is_missing_is_sent(self):
        hard_logs.append(self.logdir / "a", 0, range(1000))
        self.assertIn("sent 1,000 points", self.push())
        self.engine.requests.clear()
        self.assertIn("sent 0 points", self.push())
        self.assertEqual(self.writes(), [])
        hard_logs.append(self.logdir / "a", 0, range(1000, 1007))
        self.assertIn("sent 7 points", self.push())
        self.assertTrue(
            all(each.get("insert_distributed_sync") for sql, each in self.engine.requests if "INSERT" in sql)
        )
        self.assert_holds_the_logs()

    def test_a_push_may_end_after_any_insert_and_leaves_the_series_as_it_was_or_will_be(self):
        resumes = [range(0, 3000, 10), range(2000, 2100), range(2050, 2300), range(1000, 1100), range(500, 600)]
        before = ""
        for turn, steps in enumerate(resumes):
            hard_logs.append(self.logdir / "a", 1000 * turn, steps)
            after = run("export", f"--logdir={self.logdir}").stdout
            for number in itertools.count():
                self.engine.fault = fails_from_insert(number)
                if self.try_push().returncode == 0:
                    break
                if turn > 0:
                    self.assertIn(run("export", self.source).stdout, (before, after))
            self.assertGreater(number, 1)
            self.assert_holds_the_logs()
            before = after

    def test_logs_that_grow_in_any_format_stay_one_job_each(self):
        for source in ("logs/keras_fit", "trainers/hf"):
            shutil.copytree(FIXTURES / source, self.logdir / source)
        self.put("table/metrics.csv", "step,loss\n" + "".join(f"{step},{1 / (step + 1)}\n" for step in range(90)))
        whole = {path: path.read_bytes() for path in self.logdir.rglob("*") if "tfevents" in path.name}
        whole[self.logdir / "table/metrics.csv"] = (self.logdir / "table/metrics.csv").read_bytes()
        for share in (0.1, 0.5, 0.8, 1):
            for path, content in whole.items():
                part = content[: int(share * len(content))]
                path.write_bytes(part[: part.rfind(b"\n") + 1] if path.suffix == ".csv" else part)
            self.push()
        self.assert_holds_the_logs()

    def test_lost_replies_and_passing_errors_count_no_point_twice(self):
        tries = itertools.count()

        def unreliable(sql, answer):
            turn = next(tries) % 4 if sql.startswith("INSERT") else 3
            if turn == 0:
                return 500, b"Code: 252. DB::Exception: Too many parts."
            if turn == 1:
                return 200, LATE_ERROR
            body = answer()
            return None if turn == 2 else (200, body)

        hard_logs.append(self.logdir / "a", 0, range(100))
        self.engine.fault = unreliable
        self.assertIn("Too many parts; trying again", self.push())
        self.assert_holds_the_logs()

    def test_an_answer_that_is_not_whole_is_an_error(self):
        hard_logs.append(self.logdir / "a", 0, range(100))
        self.push()
        point_bytes = 55
        for table, spoil, reason in [
            ("job_rows", lambda body: body + LATE_ERROR, "Memory limit exceeded"),
            ("series_rows", lambda body: body[:-3], "cut short"),
            ("series_rows", lambda _: b"", "are missing"),
            (
                "point_rows",
                lambda body: body[: 10 * point_bytes] + b"\r\n__exception__\r\n" + LATE_ERROR,
                "Memory limit",
            ),
            ("point_rows", lambda body: body[:-point_bytes], "as a replica that is behind"),
        ]:
            with self.subTest(reason):
                self.engine.fault = lambda sql, answer, table=table, spoil=spoil: (
                    200,
                    spoil(answer()) if table in sql else answer(),
                )
                for command in ("export", "runs", "check"):
                    done = run(command, self.source)
                    self.assertEqual((done.returncode, done.stdout), (1, ""))
                    self.assertIn(reason, done.stderr)

    def test_a_newer_schema_and_a_strangers_table_are_left_untouched(self):
        hard_logs.append(self.logdir / "a", 0, range(5))
        self.engine.tables["jobs"] = None
        self.assertIn("a table jobs that is not runboard's", self.try_push().stderr)
        self.engine.tables["runboard_schema"] = None
        self.engine.version = 2
        for done in (self.try_push(), run("runs", self.source)):
            self.assertEqual(done.returncode, 1)
            self.assertIn("its schema has version 2", done.stderr)
        self.assertEqual(self.writes(), [])

    def test_a_password_is_shown_nowhere(self):
        hard_logs.append(self.logdir / "a", 0, range(5))
        self.engine.account = "ann: s3cret é"
        self.engine.url = self.engine.url.replace("//", "//ann@")
        self.assertIn("refuses the account or its password", self.try_push().stderr)
        file = self.home / "password"
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            file.write_text(" s3cret é\r\n", encoding)
            self.assertNotIn("s3cret", self.push(f"--clickhouse_password_file={file}"))
        typed = run("runs", f"--source={self.engine.url.replace('@', ':s3cret@')}")
        self.assertIn("a password in the URL", typed.stderr)
        self.assertNotIn("s3cret", typed.stderr)
        os.environ["CLICKHOUSE_PASSWORD"] = " s3cret é"
        with viewer.start([RUNBOARD, f"--source={self.engine.url}"], None) as server:
            server.wait_until(lambda: server.ask("/data/runs") == ["a"])
            for route in ("environment", "logdir", "modules", "changes"):
                self.assertNotIn(b"s3cret", server.fetch(f"/data/{route}"))
        self.assertFalse([each for each in self.engine.requests if "s3cret" in str(each)])

    def test_another_job_of_the_same_name_replaces_none(self):
        for opened, length in ((0, 10), (5000, 20)):
            shutil.rmtree(self.logdir)
            hard_logs.append(self.logdir / "a", opened, range(length))
            self.put("b/metrics.csv", "step,loss\n" + "".join(f"{step},{length}\n" for step in range(length)))
            self.push()
        self.push("--as=gpu7/")
        self.assertEqual(self.points_by_job(), {"a": 10, "a (2)": 20, "b": 10, "b (2)": 20, "gpu7/a": 20, "gpu7/b": 20})

    def test_jobs_that_begin_alike_and_then_differ_are_both_kept(self):
        for value, length in ((1, 500), (2, 110), (3, 600), (1, 500)):
            self.put_events("a", *(scalar(step, 0 if step < 100 else value) for step in range(length)))
            self.put("b/metrics.csv", f"step,epoch,metric{value}\n0,0,1\n")
            self.push()
        self.assertEqual(self.points_by_job(), {"a": 500, "a (2)": 110, "a (3)": 600, "b": 2, "b (2)": 2, "b (3)": 2})

    def test_files_that_are_deleted_take_nothing_away(self):
        for part in range(3):
            hard_logs.append(self.logdir / "a", 1000 * part, range(100 * part, 100 * part + 100))
        hard_logs.append(self.logdir / "b", 0, range(10))
        hard_logs.append(self.logdir / "b", 1, range(7), "accuracy")
        self.put("b/hparams.yaml", "lr: 0.25")
        self.push()
        for lost in (
            "a/events.out.tfevents.1700001000.node",
            "b/events.out.tfevents.1700000001.node",
            "b/hparams.yaml",
        ):
            (self.logdir / lost).unlink()
        hard_logs.append(self.logdir / "a", 2000, range(300, 450))
        hard_logs.append(self.logdir / "b", 0, range(10, 12))
        self.push()
        self.assertEqual(self.points_by_job(), {"a": 300, "a (2)": 350, "b": 19})
        self.assertIn("0.25", run("runs", "--format=json", self.source).stdout)

    def test_the_last_round_has_what_came_just_before_the_signal(self):
        hard_logs.append(self.logdir / "a", 0, range(10))
        with self.follower() as pusher:
            while not any("INSERT INTO `team`.job_rows" in sql for sql in self.writes()):
                time.sleep(0.02)
            hard_logs.append(self.logdir / "b", 0, range(5))
            pusher.terminate()
            self.assertEqual(pusher.wait(), 0)
        self.assertEqual(self.points_by_job(), {"a": 10, "b": 5})

    def test_an_older_copy_takes_nothing_away(self):
        hard_logs.append(self.logdir / "a", 0, range(10))
        shutil.copytree(self.logdir, self.home / "copy")
        hard_logs.append(self.logdir / "a", 0, range(10, 30))
        self.push()
        self.assertIn("has more of", self.push(logdir=self.home / "copy"))
        self.assert_holds_the_logs()

    def test_a_run_that_joins_a_job_is_not_counted_twice(self):
        hard_logs.append(self.logdir / "a/Loss_train", 1, range(10), "Loss")
        self.push()
        shutil.copytree(self.logdir, self.home / "copy")
        hard_logs.append(self.logdir / "a", 0, range(5))
        for logdir in (self.logdir, self.home / "copy"):
            self.push(logdir=logdir)
            self.assertEqual(self.points_by_job(), {"a": 15})

    def test_a_served_database_follows_pushes_and_outages_beside_local_jobs(self):
        hard_logs.append(self.logdir / "a", 0, range(100))
        hard_logs.append(self.home / "local/b", 0, range(5))
        self.push()
        with self.follower() as pusher, viewer.start([RUNBOARD, self.source], self.home / "local") as server:

            def steps():
                return [step for _, step, _ in server.ask("/data/plugin/scalars/scalars?run=team/a&tag=loss") or []]

            server.wait_until(lambda: server.ask("/data/runs") in (["b", "team/a"], ["team/a", "b"]))
            self.assertEqual(server.ask("/data/plugin/health/findings"), [])
            self.engine.fault = lambda *_: (500, b"Code: 279. DB::NetException: All connection tries failed.")
            server.wait_until(lambda: b"a shard does not answer" in server.fetch("/data/changes"))
            hard_logs.append(self.logdir / "a", 1000, range(50, 60))
            self.engine.fault = no_fault
            server.wait_until(lambda: steps() == list(range(60)))
            server.wait_until(lambda: server.ask("/data/changes")["problems"] == [])
            self.assertEqual([each["kind"] for each in server.ask("/data/plugin/health/findings")], ["restart"])
            pusher.terminate()
            self.assertEqual(pusher.wait(), 0)
