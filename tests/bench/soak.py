"""Writers, clients, new plugins, mishaps to the cache and kill -9, all at once. Then every point must be served."""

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

import records
import viewer

WRITERS = 50
CLIENTS = 200
FIRST_POINTS = 1000  # Enough for the file to get an entry in the cache.
EVENT_FILE = "events.out.tfevents.1700000000.soak"
MOST_GROWTH = 1.15  # From the middle third of the calm half to its last.
LOST = b"the cache has lost some points"
WRONG = "wrong series"
SCALARS = "/data/plugin/scalars/"


class Writer:
    """One run. Its value at a step is that step plus a number that each replacement raises."""

    def __init__(self, folder: Path, chance: random.Random, counts: Counter[str]) -> None:
        self.file = folder / EVENT_FILE
        self.chance = chance
        self.counts = counts
        self.shift = 0
        self.size = 0
        self.replace()

    def points(self, count: int) -> bytes:
        steps = range(self.size, self.size + count)
        self.size += count
        self.counts["points"] += count
        return b"".join(records.scalar(step, step + self.shift) for step in steps)

    def replace(self) -> None:
        self.shift, self.size = self.shift + 1, 0
        self.file.parent.mkdir(exist_ok=True)
        draft = self.file.with_name("draft")
        draft.write_bytes(self.points(FIRST_POINTS))
        if self.chance.randrange(2):
            draft.replace(self.file)
        else:
            shutil.copyfile(draft, self.file)

    async def append(self) -> None:
        data = self.points(self.chance.randint(1, 10))
        cut = self.chance.randrange(len(data))
        with self.file.open("ab", buffering=0) as file:
            file.write(data[:cut])
            await asyncio.sleep(self.chance.uniform(0, 0.2))
            file.write(data[cut:])

    async def work(self, until: float) -> None:
        while time.monotonic() < until:
            action = self.chance.choices(["appends", "replacements", "deletions"], [98, 1, 1])[0]
            self.counts[action] += 1
            if action == "deletions":
                shutil.rmtree(self.file.parent)
                await asyncio.sleep(self.chance.uniform(0, 1))
            await self.append() if action == "appends" else self.replace()
            await asyncio.sleep(self.chance.uniform(0, 0.2))

    def is_served_by(self, running: viewer.Viewer) -> bool:
        served = running.ask(f"{SCALARS}scalars?tag=loss&run={self.file.parent.name}") or []
        return [point[1:] for point in served] == [[step, step + self.shift] for step in range(self.size)]


async def visit(port: int, manner: str, chance: random.Random, counts: Counter[str]) -> None:
    targets = ["/", "/data/changes", "/data/runs", f"{SCALARS}tags", f"{SCALARS}export?run=run1", "/static/kit.js"]
    targets += [f"{SCALARS}scalars?tag=loss&run=run{chance.randrange(WRITERS)}", "/data/plugin/health/findings"]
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
        counts["lost points" if status == "503" and LOST in answer else f"status {status or 'cut off'}"] += 1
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
        return subprocess.Popen(self.command, stderr=subprocess.DEVNULL, env=os.environ | {"TMPDIR": str(self.folder)})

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
        most_bytes = 0 if mishap == "filled up" else resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most_bytes, resource.RLIM_INFINITY))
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
    """Whatever state of a run is served, each of its values is its step plus one and the same number."""
    chance = random.Random(0)
    while True:
        await asyncio.sleep(0.05)
        target = f"{SCALARS}scalars?tag=loss&run=run{chance.randrange(WRITERS)}"
        with contextlib.suppress(http.client.HTTPException):  # It may be killed while it answers.
            served = await asyncio.to_thread(viewer.Viewer(server.process, server.port).ask, target) or []
            is_sound = all(point[1:] == [step, step + served[0][2]] for step, point in enumerate(served))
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
            samples.append(server.usage())
        elif chance.randrange(4) == 0:
            await asyncio.sleep(chance.random())
            server.kill()
            server.process = server.start()
            counts["kills"] += 1
        else:
            counts[f"times the cache was {harm_cache(server, chance)}"] += 1
    return samples


def report(writers: list[Writer], server: Server, samples: list[tuple[float, int]], counts: Counter[str]) -> None:
    running, deadline = viewer.Viewer(server.process, server.port), time.monotonic() + 30
    while (wrong := [each for each in writers if not each.is_served_by(running)]) and time.monotonic() < deadline:
        time.sleep(0.5)
    time.sleep(3)
    print(", ".join(f"{count:,} {name}" for name, count in sorted(counts.items())))
    points = sum(each.size for each in writers)
    print(f"{len(writers) - len(wrong)} of {len(writers)} runs are served whole, of {points:,} points")
    faults = [f"{each.file.parent.name} is served wrongly" for each in wrong]
    faults += [f"there were answers of {name}" for name in counts if name.startswith("status 5")]
    faults += [f"there were {WRONG}"] if counts[WRONG] else []
    third = len(samples) // 3
    for index, name in enumerate(("MiB", "open files")):
        thirds = [statistics.median(sample[index] for sample in samples[part * third :][:third]) for part in range(3)]
        listed = ", ".join(f"{median:.0f}" for median in thirds)
        print(f"{name} in each third after the kills: {listed}; at rest {server.usage()[index]:.0f}")
        faults += [f"{name} has not levelled off"] if thirds[2] > MOST_GROWTH * thirds[1] + 5 else []
    if faults:
        raise SystemExit("; ".join(faults))


async def soak(build: Path, folder: Path, seconds: float, beside: Path) -> None:
    os.umask(0o077)  # Or the plugins would be refused.
    for name in ("logdir", "plugin_dir"):
        (folder / name).mkdir()
    counts: Counter[str] = Counter()
    writers = [Writer(folder / f"logdir/run{number}", random.Random(number), counts) for number in range(WRITERS)]
    server = Server(build / "bin/runboard", folder, "--memory_bytes=1000000")
    neighbour = Server(beside, folder)
    try:
        clients = [asyncio.create_task(client(server.port, number, counts)) for number in range(CLIENTS)]
        clients += [asyncio.create_task(check_points(each, counts)) for each in (server, neighbour)]
        writing = asyncio.gather(*(writer.work(time.monotonic() + seconds) for writer in writers))
        samples = await disturb(server, build, seconds, counts)
        await writing
        for task in clients:
            task.cancel()
        await asyncio.gather(*clients, return_exceptions=True)
        report(writers, server, samples, counts)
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
