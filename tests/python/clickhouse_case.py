"""A mock of ClickHouse for each test, and ways to push to it."""

import contextlib
import itertools
import json
import os
import subprocess
import time
from pathlib import Path
from unittest import mock

import hard_logs
from answers import answers_from, first_difference, run
from clickhouse_mock import Mock

from logs import LogsTest

RUNBOARD = os.environ["RUNBOARD_BINARY"]
FIXTURES = Path(__file__).parent.parent / "fixtures"


def points_in(flag):
    rows = map(json.loads, run("export", "--format=jsonl", flag).stdout.splitlines())
    return sorted((row["run"], row["tag"], row["step"], row["wall_time"], str(row["value"])) for row in rows)


class ClickHouseCase(LogsTest):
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

    def wait_until(self, is_true):
        deadline = time.monotonic() + 60
        while not is_true():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    @contextlib.contextmanager
    def follower(self):
        command = [RUNBOARD, "push", "--follow", f"--logdir={self.logdir}", f"--to={self.engine.url}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()


class PartialLogsCase(ClickHouseCase):
    """For a job "a" whose logs lack some of what has been pushed."""

    def setUp(self):
        super().setUp()
        self.whole = self.home / "whole"  # The logs, had no file been deleted.

    def append(self, *arguments, **keywords):
        for logdir in (self.logdir, self.whole):
            hard_logs.append(logdir / "a", *arguments, **keywords)

    def delete(self, opened, host="node"):
        (self.logdir / f"a/events.out.tfevents.{1_700_000_000 + opened}.{host}").unlink()

    def assert_holds_the_whole(self):
        self.assertEqual(first_difference(answers_from(self.source), answers_from(f"--logdir={self.whole}")), "")
        self.assertIn("sent 0 points", self.push())
