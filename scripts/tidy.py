#!/usr/bin/env python3
"""Runs clang-tidy on the project's own sources, on all cores. Usage: tidy.py BUILD_DIR [PATH_PART...]

BUILD_DIR must be built. Sources are checked in the units in which they are compiled. A unit that passed is not checked
again until a file that it includes, its flags or the checks change.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "runboard-dev" / "tidy"
INCLUDED = re.compile(r'#include "(.*)"')


@dataclass(frozen=True)
class Unit:
    sources: list[Path]
    flags: list[str]
    checks: str
    fingerprint: str


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def digest_of(path: Path) -> str:
    # A unity source names its members by their absolute paths, which differ from one checkout to the next.
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).hexdigest()


@cache
def checks_for(folder: Path) -> str:
    # clang-tidy rejects some of the options that it prints.
    return re.sub(r".*Hungarian.*\n", "", output_of(TIDY, "--dump-config", folder / "any.cc", "--"))


def dependencies(build: Path) -> dict[str, list[Path]]:
    """By object file, as the last build found them."""

    @cache
    def resolved(name: str) -> Path:
        return (build / name).resolve()

    records = (record.split("\n    ") for record in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"))
    return {head.split(": #deps")[0]: [resolved(name) for name in names] for head, *names in records}


def units_of(build: Path, parts: list[str]) -> Iterator[Unit]:
    version, included = output_of(TIDY, "--version"), dependencies(build)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        members = map(Path, INCLUDED.findall(path.read_text())) if path.parent.name == "Unity" else [path]
        sources = [member for member in members if build not in member.parents]
        if not any(part in str(source) for part in parts for source in sources):
            continue
        flags, files = words[1 : words.index("-o")], included[words[words.index("-o") + 1]]
        checks = checks_for(sources[0].parent)
        inputs = [version, checks, *(flag.replace(str(ROOT), "") for flag in flags), *map(digest_of, files)]
        yield Unit(sources, flags, checks, hashlib.sha256("\n".join(inputs).encode()).hexdigest())


def passes(unit: Unit) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # The static analyser follows included sources only from a file with this name.
        joined = Path(folder, "UnifiedSource").with_suffix(unit.sources[0].suffix)
        includes = (f'#include "{each}"  // NOLINT(bugprone-suspicious-include)\n' for each in unit.sources)
        joined.write_text("".join(includes))
        command = [TIDY, "--quiet", f"--config={unit.checks}", str(joined), "--", *unit.flags]
        result = subprocess.run([*command, "-Wno-unknown-warning-option"], check=False, capture_output=True, text=True)
    if result.returncode == 0:
        (PASSED / unit.fingerprint).touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    units = list(units_of(Path(sys.argv[1]).resolve(), sys.argv[2:] or [""]))
    PASSED.mkdir(parents=True, exist_ok=True)
    due = [unit for unit in units if not (PASSED / unit.fingerprint).exists()]
    due.sort(key=lambda unit: len(unit.sources), reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, due))
    sources = {source for unit in units for source in unit.sources}
    print(f"clang-tidy: {len(sources)} sources; {sum(results)} of the {len(due)} units that were due are clean")
    return 0 if units and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
