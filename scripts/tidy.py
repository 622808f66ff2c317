#!/usr/bin/env python3
"""Runs clang-tidy on the project's own sources, on all cores. Usage: tidy.py BUILD_DIR [PATH_PART...]

BUILD_DIR must be built. A source that passed is not checked again until it, a header that it includes, its flags or
the checks change. Most of clang-tidy's time goes into system headers, so sources are checked several to a unit.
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
MOST_IN_UNIT = 20
INCLUDED = re.compile(r'#include "(.*)"')
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
DECLARED = re.compile(r"^(?:struct|class|enum class|enum|using) (\w+)|^[\w\[][^(={\n]*[ &*](\w+) ?[({=]", re.MULTILINE)
CONSTANT = re.compile(r"^(?:inline )?(?:constexpr|enum) [^;]*", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    checks: str
    fingerprint: str
    private_names: frozenset[str]
    visible_names: frozenset[str]

    def can_join(self, other: "Source") -> bool:
        return (
            (self.flags, self.checks, self.path.suffix) == (other.flags, other.checks, ".cc")
            and self.private_names.isdisjoint(other.visible_names)
            and other.private_names.isdisjoint(self.visible_names)
        )


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def names_in(code: str) -> frozenset[str]:
    """What the code declares outside functions and classes. The project's formatting makes a pattern enough."""
    names = {kind or other for kind, other in DECLARED.findall(code)} - {"runboard", "testing", "namespace"}
    return frozenset(names.union(*(re.findall(r"\bk[A-Z]\w*", line) for line in CONSTANT.findall(code))))


@cache
def names_of(path: Path) -> frozenset[str]:
    return names_in(path.read_text()) if ROOT in path.parents else frozenset()


@cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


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


def commands_of(build: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each source with the command that compiles it, which for a unity build is that of its batch."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"])
        for member in INCLUDED.findall(path.read_text()) if path.parent.name == "Unity" else [path]:
            yield Path(member), shlex.split(entry["command"])


def sources_of(build: Path, parts: list[str]) -> list[Source]:
    version, included = output_of(TIDY, "--version"), dependencies(build)
    sources: dict[Path, Source] = {}
    for path, words in commands_of(build):
        if build in path.parents or not any(part in str(path) for part in parts):
            continue
        flags, files = tuple(words[1 : words.index("-o")]), included[words[words.index("-o") + 1]]
        checks, code = checks_for(path.parent), path.read_text()
        inputs = [version, checks, code, *(flag.replace(str(ROOT), "") for flag in flags), *map(digest_of, files)]
        visible = frozenset[str]().union(*map(names_of, files), ["#"])
        # A macro or a main() of its own keeps a source apart from all others.
        is_loner = re.search(r"^(#define|int main\()", code, re.MULTILINE)
        private = frozenset("#") if is_loner else names_in("".join(UNNAMED_NAMESPACE.findall(code)))
        sources[path] = Source(
            path, flags, checks, hashlib.sha256("\n".join(inputs).encode()).hexdigest(), private, visible
        )
    return list(sources.values())


def units_of(sources: list[Source]) -> list[list[Source]]:
    units: list[list[Source]] = []
    for source in sources:
        unit = next((unit for unit in units if len(unit) < MOST_IN_UNIT and all(map(source.can_join, unit))), None)
        if unit is None:
            units.append([source])
        else:
            unit.append(source)
    return sorted(units, key=len, reverse=True)


def passes(unit: list[Source]) -> bool:
    first = unit[0]
    with tempfile.TemporaryDirectory() as folder:
        # The static analyser follows included sources only from a file with this name.
        joined = Path(folder, "UnifiedSource.cc")
        joined.write_text("".join(f'#include "{each.path}"  // NOLINT(bugprone-suspicious-include)\n' for each in unit))
        main_file = joined if len(unit) > 1 else first.path
        command = [TIDY, "--quiet", f"--config={first.checks}", str(main_file), "--", *first.flags]
        result = subprocess.run([*command, "-Wno-unknown-warning-option"], check=False, capture_output=True, text=True)
    if result.returncode == 0:
        for source in unit:
            (PASSED / source.fingerprint).touch()
        return True
    clash = re.search(r".*\[clang-diagnostic-error\]", result.stdout)
    if clash and len(unit) > 1:
        print(f"clang-tidy: splitting a unit, because of {clash[0]}", flush=True)
        first_half, second_half = passes(unit[: len(unit) // 2]), passes(unit[len(unit) // 2 :])
        return first_half and second_half
    print(result.stdout or result.stderr, flush=True)
    return False


def main() -> int:
    sources = sources_of(Path(sys.argv[1]).resolve(), sys.argv[2:] or [""])
    PASSED.mkdir(parents=True, exist_ok=True)
    units = units_of([source for source in sources if not (PASSED / source.fingerprint).exists()])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, units))
    print(f"clang-tidy: {len(sources)} sources; {sum(results)} of the {len(units)} units that were due are clean")
    return 0 if sources and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
