#!/usr/bin/env python3
"""Runs clang-tidy on the project's own sources, on all cores. Usage: tidy.py BUILD_DIR [PATH_PART...]

A source that passed is not checked again until it, a header that it includes, its flags or the checks change.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "runboard-dev" / "tidy"


@dataclass(frozen=True)
class Source:
    path: Path
    directory: Path
    command: str


def output_of(command: list[str], directory: Path) -> bytes:
    return subprocess.run(command, cwd=directory, check=True, stdout=subprocess.PIPE).stdout


def fingerprint(source: Source, build: Path) -> str:
    compiler = shlex.split(source.command)
    del compiler[compiler.index("-o") : compiler.index("-o") + 2]
    # Comments count, because of NOLINT, so the files themselves are read and not the preprocessor's output.
    rule = output_of([*compiler, "-M"], source.directory).decode().replace("\\\n", " ")
    digest = hashlib.sha256(source.command.replace(str(ROOT), "").encode())
    digest.update(output_of([TIDY, "--version"], ROOT))
    digest.update(output_of([TIDY, "-p", str(build), "--dump-config", str(source.path)], ROOT))
    for dependency in shlex.split(rule)[1:]:
        digest.update((source.directory / dependency).read_bytes())
    return digest.hexdigest()


def passes(source: Source, build: Path) -> bool:
    mark = PASSED / fingerprint(source, build)
    if mark.exists():
        return True
    command = [TIDY, "-p", str(build), "--quiet", "--extra-arg=-Wno-unknown-warning-option", str(source.path)]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    build, parts = Path(sys.argv[1]).resolve(), sys.argv[2:] or [""]
    entries = json.loads((build / "compile_commands.json").read_text())
    by_path = {
        entry["file"]: Source(Path(entry["file"]), Path(entry["directory"]), entry["command"]) for entry in entries
    }
    sources = [
        source
        for path, source in by_path.items()
        if build not in source.path.parents and any(part in path for part in parts)
    ]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(source, build), sources))
    print(f"clang-tidy: {sum(results)} of {len(results)} sources are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
