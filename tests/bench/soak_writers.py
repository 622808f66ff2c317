"""The soak's jobs, in each format that is followed as it grows."""

import asyncio
import json
import random
import shutil
import struct
import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import records
import viewer

FIRST_POINTS = 1000  # Enough for the file to get an entry in the cache.
SCALARS = "/data/plugin/scalars/"
WANDB_BLOCK = 32_768
WANDB_CHUNK_HEADER = 7


def wandb_row(step: int, value: int, offset: int) -> bytes:
    """A record that does not fit into the rest of its block begins the next."""
    items = {b"_step": step, b"_timestamp": 1_700_000_000 + step, b"loss": value}
    fields = (records.field(1, key) + records.field(16, b"%d" % number) for key, number in items.items())
    chunk = b"\1" + records.field(2, b"".join(records.field(1, each) for each in fields))
    room = WANDB_BLOCK - offset % WANDB_BLOCK
    padding = bytes(room if room < WANDB_CHUNK_HEADER - 1 + len(chunk) else 0)
    return padding + struct.pack("<IH", zlib.crc32(chunk), len(chunk) - 1) + chunk


@dataclass(frozen=True)
class Format:
    file: str
    row: Callable[[int, int, int], bytes]  # Takes the step, the value, and the row's place in the file.
    header: bytes = b""
    other_files: dict[str, str] = field(default_factory=dict)


FORMATS = [
    Format("events.out.tfevents.1700000000.soak", lambda step, value, _: records.scalar(step, value)),
    Format("metrics.csv", lambda step, value, _: b"%d,%d\n" % (step, value), b"step,loss\n"),
    Format("metrics.jsonl", lambda step, value, _: json.dumps({"step": step, "loss": value}).encode() + b"\n"),
    Format("run-soak.wandb", wandb_row, b":W&B\xe1\xbe\0"),
    Format(
        "metrics/loss",
        lambda step, value, _: b"%d %d %d\n" % (1_700_000_000_000 + step, value, step),
        other_files={"meta.yaml": "run_id: {name}\nrun_name: {name}\nexperiment_id: '1'\nstatus: 1\n"},
    ),
]


def run_name(number: int) -> str:
    """As MLflow names its folders."""
    return f"{number:032x}"


class Writer:
    """One run. Its value at a step is a number that each replacement raises, less that step."""

    def __init__(
        self, folder: Path, form: Format, first_value: int, chance: random.Random, counts: Counter[str]
    ) -> None:
        self.folder = folder
        self.form = form
        self.file = folder / form.file
        self.chance = chance
        self.counts = counts
        self.shift = first_value
        self.size = 0
        self.offset = 0
        self.replace()

    def points(self, count: int) -> bytes:
        steps = range(self.size, self.size + count)
        self.size += count
        self.counts["points"] += count
        rows = []
        for step in steps:
            rows.append(self.form.row(step, self.shift - step, self.offset))
            self.offset += len(rows[-1])
        return b"".join(rows)

    def replace(self) -> None:
        self.shift, self.size, self.offset = self.shift + 1, 0, len(self.form.header)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        for name, text in self.form.other_files.items():
            (self.folder / name).write_text(text.format(name=self.folder.name))
        draft = self.folder / "draft"
        draft.write_bytes(self.form.header + self.points(FIRST_POINTS))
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
                shutil.rmtree(self.folder)
                await asyncio.sleep(self.chance.uniform(0, 1))
            if action == "appends":
                await self.append()
            else:
                self.replace()
            await asyncio.sleep(self.chance.uniform(0, 0.2))

    def is_served_by(self, running: viewer.Viewer) -> bool:
        served = running.ask(f"{SCALARS}scalars?tag=loss&run={self.folder.name}") or []
        return [point[1:] for point in served] == [[step, self.shift - step] for step in range(self.size)]
