"""All that runboard says about some jobs, in a form that does not depend on where they come from."""

import json
import os
import subprocess
import tempfile
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import viewer

CHART_VIEWS = [
    "width=40&superseded=1",
    "width=7&from=-300&to=2500&superseded=1",
    "width=40&smoothing=0.6&superseded=1",
    "width=40&axis=relative",
    "width=40&axis=order",
]
COMMANDS = [
    "export",
    "export --points=main",
    "export --kind=text --format=jsonl",
    "export --kind=histograms",
    "export --kind=images --out=files",
    "export --kind=audio --out=files",
    "runs --format=json",
    "check --format=json",
]


def run(*arguments: str, folder: str | None = None) -> subprocess.CompletedProcess[str]:
    command = [os.environ["RUNBOARD_BINARY"], *arguments, "--no_cache"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=300)


def of_commands(flag: str) -> Iterator[tuple[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            done = run(*command.split(), flag, folder=folder)
            if done.returncode not in (0, 3):
                raise RuntimeError(done.stderr)
            printed = json.loads(done.stdout) if command.endswith("json") else done.stdout.splitlines()
            yield command, (done.returncode, without_ids(printed))
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        yield "files", {str(path.relative_to(folder)): path.read_bytes() for path in files}


def without_ids(value: Any) -> Any:  # noqa: ANN401 - it is JSON
    """Each process numbers the jobs in its own way."""
    if isinstance(value, list):
        return [without_ids(each) for each in value]
    if isinstance(value, dict):
        own = ("id", "run", "run_id", "attempt_id", "cursor")
        return {key: without_ids(each) for key, each in value.items() if key not in own}
    return value


def of_charts(flag: str, tags: set[str]) -> Iterator[tuple[str, Any]]:
    with viewer.start([os.environ["RUNBOARD_BINARY"], flag], None) as server:
        server.wait_until_loaded()
        for tag in sorted(tags):
            for view in CHART_VIEWS:
                query = f"tag={urllib.parse.quote(tag)}&{view}"
                body = server.fetch(f"/data/plugin/scalars/chart?runs=0-99999&{query}")
                if body is None:
                    raise RuntimeError(f"there is no chart for {query}")
                end = 4 + int.from_bytes(body[:4], "little")
                yield f"chart {query}", (without_ids(json.loads(body[4:end])), body[end:])


def answers_from(flag: str) -> dict[str, Any]:
    """`flag` is --logdir=... or --source=..."""
    tags = {json.loads(line)["tag"] for line in run("export", "--format=jsonl", flag).stdout.splitlines()}
    return dict(of_commands(flag)) | dict(of_charts(flag, tags))


def first_difference(one: Any, other: Any) -> str:  # noqa: ANN401 - they are JSON
    """Empty if there is none."""
    if one == other:
        return ""
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in one | other if one.get(key, ...) != other.get(key, ...))
        return f"{key}: {first_difference(one.get(key, ...), other.get(key, ...))}"
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        pairs = enumerate(zip([*one, ...], [*other, ...], strict=False))
        return next(f"{index}: {first_difference(*pair)}" for index, pair in pairs if pair[0] != pair[1])
    return f"{one!r:.300} != {other!r:.300}"
