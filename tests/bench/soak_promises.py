"""What the soak's server must not forget, however it is killed: confirmed notes, and alerts that are due."""

import asyncio
import contextlib
import http.client
import http.server
import json
import math
import threading
from collections.abc import Callable
from pathlib import Path

import records
import viewer

WORKSPACE = "/data/plugin/workspace/"


class Notes:
    def __init__(self) -> None:
        self.confirmed: dict[str, str] = {}

    async def write(self, running: Callable[[], viewer.Viewer]) -> None:
        while True:
            await asyncio.sleep(0.2)
            key = f"job{len(self.confirmed)}"
            entry = {"section": "notes", "key": key, "value": f"A note on {key}"}
            with contextlib.suppress(http.client.HTTPException):  # It may be killed while it answers.
                if await asyncio.to_thread(running().fetch, f"{WORKSPACE}set", entry) is not None:
                    self.confirmed[key] = entry["value"]

    def lost_by(self, running: viewer.Viewer) -> list[str]:
        kept = running.ask(f"{WORKSPACE}state")["sections"].get("notes", {})
        return [key for key, value in self.confirmed.items() if kept.get(key) != value]


class Alerts(http.server.ThreadingHTTPServer):
    """A webhook, and jobs whose loss turns NaN."""

    def __init__(self) -> None:
        self.due: set[str] = set()
        self.told: set[str] = set()
        self.unlisted: list[int] = []  # For each message, how many alerts it only counted.
        told, unlisted = self.told, self.unlisted

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                told.update(alert["run"] for alert in message["alerts"] if alert["kind"] == "nonfinite")
                unlisted.append(message["count"] - len(message["alerts"]))
                self.send_response(204)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """The sender may be killed in the middle of a message."""

    async def cause(self, logdir: Path) -> None:
        while True:
            folder = logdir / f"diverged{len(self.due)}"
            folder.mkdir()
            points = (records.scalar(step, 1 if step < 20 else math.nan) for step in range(40))
            (folder / "events.out.tfevents.1700000000.soak").write_bytes(b"".join(points))
            self.due.add(folder.name)
            await asyncio.sleep(5)
