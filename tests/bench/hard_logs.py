"""Jobs whose points are hard to keep in order, or to find again."""

import math
import random
from collections.abc import Iterable
from pathlib import Path

from records import scalar

AWKWARD_NAME = "o'brien\\`); DROP TABLE jobs; --"


def append(folder: Path, opened: float, steps: Iterable[int], tag: str = "loss", host: str = "node") -> None:
    """Logs a point a second, from where the file that was opened at that time has come to."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"events.out.tfevents.{1_700_000_000 + int(opened)}.{host}"
    time = opened + (path.stat().st_size // 60 if path.exists() else 0)
    chance = random.Random(time)
    with path.open("ab") as file:
        for count, step in enumerate(steps):
            value = math.nan if step % 1999 == 1998 else chance.uniform(1, 2)
            file.write(scalar(step, value, tag.encode(), time + count / 2))


def write_all(logdir: Path, length: int) -> None:
    chance = random.Random(1)
    append(logdir / "plain", 0, range(length))
    append(logdir / "negative", 0, range(-length, length, 3))
    append(logdir / "uneven", 0, sorted({int(chance.expovariate(1 / length) ** 2) for _ in range(length)}))
    append(logdir / "resumed", 0, range(length))
    append(logdir / "resumed", length, range(length // 3, length // 2))
    append(logdir / "rolled_back", 0, [*range(length), *range(length // 2, length), *range(length - 5, length)])
    append(logdir / "rerun", 0, range(length))
    append(logdir / "rerun", 10 * length, range(length // 4))
    for rank in range(3):
        append(logdir / "ranks", rank / 10, range(length - rank), host=f"rank{rank}")
    append(logdir / "stray", 0, [10, 30, 20, 50, 40, 20, 60])
    append(logdir / "no_steps", 0, [0] * 50)
    append(logdir / AWKWARD_NAME, 0, range(5), AWKWARD_NAME)
    (logdir / "plain/hparams.yaml").write_text("lr: 0.001\nclip: .inf\nname: '007'\napi_key: hunter2hunter2\n")
    (logdir / "table").mkdir()
    (logdir / "table/metrics.csv").write_text("step,loss\n" + "".join(f"{n},{1 / (n + 1)}\n" for n in range(30)))
