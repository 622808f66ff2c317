"""What users have stored opens in every later release. A sample in fixtures/stored is never written again."""

import base64
import json
import os
from pathlib import Path
from unittest import mock

from answers import run
from clickhouse_mock import Mock

import viewer
from logs import LogsTest
from records import scalar

RUNBOARD = os.environ["RUNBOARD_BINARY"]
STORED = Path(__file__).parent.parent / "fixtures/stored"


class StoredTest(LogsTest):
    def test_a_state_file_of_version_1(self):
        self.put_events("a", scalar(0, 1))
        sample = json.loads((STORED / "state-1.json").read_text())
        state = self.home / "state.json"
        state.write_text(json.dumps(sample).replace("/logs", str(self.logdir.resolve())))
        with viewer.start([RUNBOARD, f"--state_file={state}"], self.logdir) as server:
            server.wait_until_loaded()
            self.assertEqual(server.ask("/data/plugin/workspace/state")["sections"], sample["logs"]["/logs"])

    def test_a_record_of_alerts_of_version_1(self):
        self.put_events("a", scalar(0, 1), scalar(1, float("nan")))
        received = self.home / "received"
        command = [RUNBOARD, f"--alert_command=cat > {received}.part && mv {received}.part {received}"]
        records = self.home / "DATA/runboard/alerts"
        with viewer.start(command, self.logdir) as server:
            server.wait_until(lambda: list(records.glob("*.json")))
        next(records.glob("*.json")).write_bytes((STORED / "alerts-1.json").read_bytes())
        with viewer.start(command, self.logdir) as server:
            server.wait_until(received.exists)
        self.assertIn("loss has been NaN since step 1", json.loads(received.read_text())["text"])

    def test_a_clickhouse_database_of_version_1(self):
        with Mock() as engine, mock.patch.dict(os.environ, no_proxy="*", CLICKHOUSE_PASSWORD="", CLICKHOUSE_USER=""):
            for sql, rows in json.loads((STORED / "clickhouse-1.json").read_text()):
                engine.answer(sql, base64.b64decode(rows))
            source = f"--source={engine.url}"
            self.assertEqual(run("export", source).stdout, (STORED / "clickhouse-1.csv").read_text())
            self.assertIn("It began", run("export", "--kind=text", source).stdout)
            self.assertIn("0.25", run("runs", "--format=json", source).stdout)
