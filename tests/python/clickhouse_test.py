"""`runboard push` and --source against a server that fails."""

import itertools
import json
import os
import shutil
import struct
import subprocess
import time

import hard_logs
from answers import answers_from, first_difference, run
from clickhouse_case import FIXTURES, RUNBOARD, ClickHouseCase
from clickhouse_mock import no_fault

import viewer
from records import field, scalar, summary

LASTING_ERROR = 500, b"Code: 497. DB::Exception: Not enough privileges. (ACCESS_DENIED) (version 25.1)"
LATE_ERROR = b"Code: 241. DB::Exception: Memory limit exceeded. (MEMORY_LIMIT_EXCEEDED) (version 25.1)\n"


def fails_from_insert(number):
    """The server then holds what it would if the pusher had been killed there."""
    inserts = itertools.count()
    return (
        lambda sql, answer: LASTING_ERROR if sql.startswith("INSERT") and next(inserts) >= number else (200, answer())
    )


class ClickHouseTest(ClickHouseCase):
    def test_all_answers_are_those_of_the_files(self):
        hard_logs.write_all(self.logdir, 300)
        shutil.copytree(FIXTURES / "logs/torch_media", self.logdir / "media")
        shutil.copytree(FIXTURES / "logs/keras_fit", self.logdir / "keras")
        shutil.copytree(FIXTURES / "trainers/hf/resumed", self.logdir / "hf")
        self.push()
        self.assertEqual(first_difference(answers_from(self.source), answers_from(f"--logdir={self.logdir}")), "")
        self.assertFalse([sql for sql, _ in self.engine.requests if "brien" in sql or "loss" in sql])
        stored = b"".join(raw["attempts_attributes"] for _, raw in self.engine.tables["job_rows"].rows.values())
        self.assertIn(b"api_key", stored)
        self.assertNotIn(b"hunter2", stored)

    def test_credentials_among_hyperparameters_stay_on_the_machine(self):
        def logged(tag, plugin, content=b"", text=b""):
            tensor = field(1, 7) + field(8, text)
            return summary(
                0, field(1, tag) + field(8, tensor) + field(9, field(1, field(1, plugin) + field(2, content)))
            )

        def hparam(name, value):
            return field(1, field(1, name) + field(2, value))

        session = hparam(b"api_key", field(3, b"hunter1")) + hparam(b"lr", b"\x11" + struct.pack("<d", 0.25))
        domain = field(4, field(1, b"hub_token") + field(5, field(1, field(3, b"hunter2"))))
        nested = {
            "secrets": {"a": "hunter3"},
            "db": ["pg://me:hunter4@host"],
            "clip": float("inf"),
            "eos_token": "</s>",
        }
        table = b"|param|value|\n|-|-|\n|wandb_api_key|hunter5|\n|cmd|run --token=hunter6|\n|seed|1|"
        jobs = {
            "session": [
                logged(b"_hparams_/session_start_info", b"hparams", field(3, session)),
                logged(b"_hparams_/experiment", b"hparams", field(2, domain)),
            ],
            "json": [logged(b"args/text_summary", b"text", text=json.dumps(nested, indent=2).encode())],
            "table": [logged(b"hyperparameters/text_summary", b"text", text=table)],
            "plain": [logged(b"args/text_summary", b"text", text=b'{\n  "seed": 1\n}')],
        }
        for name, records in jobs.items():
            self.put_events(name, *records, scalar(1, 1))
        self.push()
        tables = [table for table in self.engine.tables.values() if table]
        stored = b"".join(column for table in tables for _, raw in table.rows.values() for column in raw.values())
        self.assertNotIn(b"hunter", stored)
        self.assertIn(b'{\n  "seed": 1\n}', stored)
        from_files = run("runs", "--format=json", f"--logdir={self.logdir}").stdout
        self.assertEqual(run("runs", "--format=json", self.source).stdout, from_files)
        self.assertIn("</s>", from_files)

    def test_watch_alerts_on_what_is_pushed(self):
        self.put_events("a", *(scalar(step, 1) for step in range(50)))
        self.push()
        told = self.home / "told"
        flags = [self.source, f"--alert_command=cat >> {told}", "--alert_when=max(loss) > 5"]
        with subprocess.Popen(
            [RUNBOARD, "watch", *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as watch:
            try:
                watching = viewer.Viewer(watch, 0)
                watching.wait_until(lambda: list(self.home.glob("DATA/runboard/alerts/*.json")))
                self.put_events("a", *(scalar(step, 1 if step < 50 else 9) for step in range(51)))
                self.push()
                watching.wait_until(lambda: told.exists() and '"kind":"condition"' in told.read_text())
            finally:
                watch.terminate()
        self.assertIn('"run":"a"', told.read_text())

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

    def test_the_last_round_has_what_came_just_before_the_signal(self):
        hard_logs.append(self.logdir / "a", 0, range(10))
        with self.follower() as pusher:
            self.wait_until(lambda: any("INSERT INTO `team`.job_rows" in sql for sql in self.writes()))
            hard_logs.append(self.logdir / "b", 0, range(5))
            pusher.terminate()
            self.assertEqual(pusher.wait(), 0)
        self.assertEqual(self.points_by_job(), {"a": 10, "b": 5})

    def test_a_job_that_appears_with_a_clock_that_may_be_behind_sends_no_alert(self):
        hard_logs.append(self.logdir / "a", 0, range(120))
        self.push()
        received = self.home / "received"
        command = [RUNBOARD, self.source, f"--alert_command=cat > {received}.part && mv {received}.part {received}"]
        with viewer.start(command, None) as server:
            server.wait_until(lambda: list((self.home / "DATA/runboard/alerts").glob("*.json")))
            hours_ago = time.time() - 1.7e9 - 7200
            self.put_events("late", *(scalar(step, 1, time=hours_ago + step) for step in range(120)))
            hard_logs.append(self.logdir / "old", 0, range(120))
            self.push()
            server.wait_until(received.exists)
        self.assertEqual([each["run"] for each in json.loads(received.read_text())["alerts"]], ["old"])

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
