"""Writers, clients, plugins, notes, alerts, mishaps to the cache and kill -9, all at once. Nothing may be lost."""

import argparse
import asyncio
import contextlib
import http.client
import json
import os
import random
import resource
import shutil
import socket
import statistics
import struct
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from soak_promises import Alerts, Notes
from soak_writers import FORMATS, SCALARS, Writer, run_name

import viewer

WRITERS = 50
CLIENTS = 200
MOST_GROWTH = 1.15  # From the middle third of the calm half to its last.
LOST = b"the cache has lost some points"
WRONG = "wrong series"
ALERT_PATIENCE_SECONDS = 90  # Beyond five messages in a minute, the rest wait for its end.


def outcome_of(status: str, answer: bytes) -> str:
    if status == "503" and LOST in answer:
        return "lost points"
    if status.startswith("5"):
        return f"status {status}: {answer.splitlines()[-1].decode()}"
    return f"status {status or 'cut off'}"


async def visit(port: int, manner: str, chance: random.Random, counts: Counter[str]) -> None:
    targets = ["/", "/data/changes", "/data/runs", f"{SCALARS}tags", f"{SCALARS}export?run=1.$", "/static/kit.js"]
    targets += [f"{SCALARS}scalars?tag=loss&run={run_name(chance.randrange(WRITERS))}", "/data/plugin/health/findings"]
    targets += [f"{SCALARS}chart?tag=loss&width=500&smoothing=0.6&runs=0-20", "/data/plugin/hello/greeting"]
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1024)
    try:
        request = f"GET {chance.choice(targets)} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode()
        if manner == "vanishing":
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            writer.write(request[: chance.choice([20, len(request)])])
            await asyncio.sleep(chance.uniform(0, 0.02))
            counts["vanished"] += 1
            return
        writer.write(request)
        status = (await reader.readline())[9:12].decode()
        answer = b""
        while part := await reader.read(16384):
            answer = answer[-1000:] + part
            await asyncio.sleep(0.3 if manner == "slow" else 0)
        counts[outcome_of(status, answer)] += 1
    finally:
        writer.transport.abort()


async def follow_changes(port: int, counts: Counter[str]) -> None:
    query = ""
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with contextlib.closing(writer):
            writer.write(f"GET /data/changes?{query} HTTP/1.0\r\n\r\n".encode())
            news = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
        query = f"instance={news['instance']}&since={news['version']}"
        counts["long polls"] += 1
        await asyncio.sleep(0.5)


async def client(port: int, number: int, counts: Counter[str]) -> None:
    chance = random.Random(number)
    manner = ["slow", "vanishing", "polling", "quick", "quick"][number % 5]
    while True:
        await asyncio.sleep(chance.uniform(0, 1))
        with contextlib.suppress(OSError, json.JSONDecodeError):  # The server may just have been killed.
            await (follow_changes(port, counts) if manner == "polling" else visit(port, manner, chance, counts))


class Server:
    def __init__(self, program: Path, folder: Path, *flags: str) -> None:
        self.port = viewer.free_port()
        self.folder = folder
        self.command = [str(program), f"--port={self.port}", "--reload_interval=1", *flags]
        self.command += [f"--{flag}={folder / flag}" for flag in ("logdir", "cache_dir", "plugin_dir")]
        self.process = self.start()

    def start(self) -> subprocess.Popen[bytes]:
        own = {"TMPDIR": str(self.folder), "XDG_DATA_HOME": str(self.folder / "data"), "no_proxy": "*"}
        return subprocess.Popen(self.command, stderr=subprocess.DEVNULL, env=os.environ | own)

    def running(self) -> viewer.Viewer:
        return viewer.Viewer(self.process, self.port)

    def limit_files_to(self, most_bytes: int) -> None:
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (most_bytes, resource.RLIM_INFINITY))

    def kill(self) -> None:
        if (code := self.process.poll()) is not None:
            raise SystemExit(f"runboard ended by itself, with {code}")
        self.process.kill()
        self.process.wait()

    def usage(self) -> tuple[float, int]:
        """Resident MiB, and open files."""
        proc = Path(f"/proc/{self.process.pid}")
        pages = int((proc / "statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20, len(list((proc / "fd").iterdir()))


def modules(build: Path) -> Iterator[tuple[str, bytes]]:
    """Sound ones, the same again, and ones that are cut off or crash."""
    paths = [
        build / "examples/hello/hello.so",
        *(build / f"tests/fixtures/modules/{name}.so" for name in ("sound", "crashes")),
    ]
    while True:
        for path in paths:
            yield path.name, path.read_bytes()
        yield "cut.so", paths[0].read_bytes()[:5000]


def harm_cache(server: Server, chance: random.Random) -> str:
    """Returns what it did."""
    mishap = chance.choice(["deleted", "cut short", "overwritten", "filled up", "given room"])
    if mishap in {"filled up", "given room"}:
        server.limit_files_to(0 if mishap == "filled up" else resource.RLIM_INFINITY)
        return mishap
    if mishap == "deleted":
        shutil.rmtree(server.folder / "cache_dir", ignore_errors=True)
        return mishap
    for path in (server.folder / "cache_dir").glob("*"):
        with contextlib.suppress(OSError), path.open("r+b") as file:
            file.seek(chance.randrange(path.stat().st_size + 1))
            if mishap == "cut short":
                file.truncate()
            else:
                file.write(chance.randbytes(100))
    return mishap


async def check_points(server: Server, counts: Counter[str]) -> None:
    """Whatever state of a run is served, each of its values is one and the same number less its step."""
    chance = random.Random(0)
    while True:
        await asyncio.sleep(0.05)
        target = f"{SCALARS}scalars?tag=loss&run={run_name(chance.randrange(WRITERS))}"
        with contextlib.suppress(http.client.HTTPException):  # It may be killed while it answers.
            served = await asyncio.to_thread(server.running().ask, target) or []
            is_sound = all(point[1:] == [step, served[0][2] - step] for step, point in enumerate(served))
            counts["sound series" if is_sound else WRONG] += 1


async def disturb(server: Server, build: Path, seconds: float, counts: Counter[str]) -> list[tuple[float, int]]:
    """Drops plugins in throughout, and does harm for the first half. Returns the usage in each second of the other."""
    chance, dropped, samples = random.Random(0), modules(build), []
    began = time.monotonic()
    while (elapsed := time.monotonic() - began) < seconds:
        await asyncio.sleep(1)
        if chance.randrange(3) == 0:
            name, content = next(dropped)
            (server.folder / "plugin_dir" / name).write_bytes(content)
            counts["plugins dropped in"] += 1
        if elapsed >= seconds / 2:
            server.limit_files_to(resource.RLIM_INFINITY)
            samples.append(server.usage())
        elif chance.randrange(4) == 0:
            await asyncio.sleep(chance.random())
            server.kill()
            server.process = server.start()
            counts["kills"] += 1
        else:
            counts[f"times the cache was {harm_cache(server, chance)}"] += 1
    return samples


def broken_promises(notes: Notes, alerts: Alerts, server: Server) -> list[str]:
    deadline = time.monotonic() + ALERT_PATIENCE_SECONDS
    while alerts.due - alerts.told and time.monotonic() < deadline:
        time.sleep(0.5)
    lost, untold = notes.lost_by(server.running()), sorted(alerts.due - alerts.told)
    print(f"{len(notes.confirmed) - len(lost)} of {len(notes.confirmed)} confirmed notes are kept")
    print(f"{len(alerts.due) - len(untold)} of {len(alerts.due)} jobs that diverged were alerted")
    print(f"{len(alerts.unlisted)} messages came, which left {sum(alerts.unlisted)} alerts unlisted")
    faults = [] if notes.confirmed else ["no note was confirmed"]
    return faults + [f"the note on {key} is lost" for key in lost] + [f"{job} was not alerted" for job in untold]


def report(writers: list[Writer], server: Server, samples: list[tuple[float, int]], counts: Counter[str]) -> list[str]:
    """Returns the faults."""
    running, deadline = server.running(), time.monotonic() + 30
    while (wrong := [each for each in writers if not each.is_served_by(running)]) and time.monotonic() < deadline:
        time.sleep(0.5)
    time.sleep(3)
    print(", ".join(f"{count:,} {name}" for name, count in sorted(counts.items())))
    points = sum(each.size for each in writers)
    print(f"{len(writers) - len(wrong)} of {len(writers)} runs are served whole, of {points:,} points")
    faults = [f"{each.folder.name} is served wrongly" for each in wrong]
    faults += [f"there were answers of {name}" for name in counts if name.startswith("status 5")]
    faults += [f"there were {WRONG}"] if counts[WRONG] else []
    third = len(samples) // 3
    for index, name in enumerate(("MiB", "open files")):
        thirds = [statistics.median(sample[index] for sample in samples[part * third :][:third]) for part in range(3)]
        listed = ", ".join(f"{median:.0f}" for median in thirds)
        print(f"{name} in each third after the kills: {listed}; at rest {server.usage()[index]:.0f}")
        faults += [f"{name} has not levelled off"] if thirds[2] > MOST_GROWTH * thirds[1] + 5 else []
    return faults


def writer_for(number: int, logdir: Path, counts: Counter[str]) -> Writer:
    first_value = 100_000 * (number + 1)  # Runs with about the same values in two formats would be one job.
    return Writer(logdir / run_name(number), FORMATS[number % len(FORMATS)], first_value, random.Random(number), counts)


async def soak(build: Path, folder: Path, seconds: float, beside: Path) -> None:
    os.umask(0o077)  # Or the plugins would be refused.
    for name in ("logdir", "plugin_dir"):
        (folder / name).mkdir()
    counts: Counter[str] = Counter()
    writers = [writer_for(number, folder / "logdir", counts) for number in range(WRITERS)]
    notes, alerts = Notes(), Alerts()
    server = Server(build / "bin/runboard", folder, "--memory_bytes=1000000", f"--alert_webhook={alerts.url}")
    neighbour = Server(beside, folder)
    try:
        # Nothing fires for what is in the logs before a receiver has its record.
        server.running().wait_until(lambda: list(folder.glob("data/runboard/alerts/*.json")))
        clients = [asyncio.create_task(client(server.port, number, counts)) for number in range(CLIENTS)]
        clients += [asyncio.create_task(check_points(each, counts)) for each in (server, neighbour)]
        clients += map(asyncio.create_task, (notes.write(server.running), alerts.cause(folder / "logdir")))
        writing = asyncio.gather(*(writer.work(time.monotonic() + seconds) for writer in writers))
        samples = await disturb(server, build, seconds, counts)
        await writing
        for task in clients:
            task.cancel()
        await asyncio.gather(*clients, return_exceptions=True)
        if faults := report(writers, server, samples, counts) + broken_promises(notes, alerts, server):
            raise SystemExit("; ".join(faults))
    finally:
        try:
            server.kill()
        finally:
            neighbour.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--beside", type=Path, help="a runboard that shares the cache; by default, this one again")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(
            soak(arguments.build, Path(folder), arguments.seconds, arguments.beside or arguments.build / "bin/runboard")
        )


if __name__ == "__main__":
    main()
