"""Makes an installed tree independent of the system, by adding every library that it needs but glibc."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

OLDEST_GLIBC = (2, 28)
PART_OF_GLIBC = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so")
# A process must have only one of each, so a plugin that was built elsewhere gets ours.
RUNTIMES = ("libstdc++.so.6", "libgcc_s.so.1")
COMPILED_IN = ("cmark-gfm*", "libcmark-gfm*", "libprotozero*", "protozero", "libcsv*")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needs_of(binary: Path) -> list[str]:
    return [name for name in output_of("patchelf", "--print-needed", binary).split() if not PART_OF_GLIBC.match(name)]


def private_name(name: str) -> str:
    """Under its usual name, a library would be taken for the system's by libcurl, or by someone's plugin."""
    return name if name in RUNTIMES or "runboard" in name else name.replace(".so", "-runboard.so", 1)


@dataclass(frozen=True)
class Toolchain:
    folder: Path
    architecture: str

    @property
    def libraries(self) -> Path:
        return self.folder / self.architecture / "libraries"

    def run(self, tool: str, *arguments: str | Path) -> str:
        name = f"{self.architecture}-conda-linux-gnu-{tool}"
        return output_of(self.folder / self.architecture / "compiler/bin" / name, *arguments)


def add_libraries(toolchain: Toolchain, binaries: list[Path], folder: Path) -> set[str]:
    """Appends the copies to `binaries`, and returns their usual names."""
    added = set()
    for binary in binaries:
        for name in needs_of(binary):
            copy = folder / private_name(name)
            if not copy.exists():
                shutil.copyfile(toolchain.libraries / "lib" / name, copy)
                binaries.append(copy)
                added.add(name)
    return added


def private_protobuf_symbols(toolchain: Toolchain, binaries: list[Path]) -> str:
    """The host's symbols come first for every plugin, even for one that links another version of protobuf."""
    listing = toolchain.run("nm", "--dynamic", "--defined-only", "--format=just-symbols", *binaries)
    symbols = sorted({symbol for symbol in listing.split() if "google" in symbol})
    return "".join(f"{each} {each.replace('6google', 'google').replace('google', '8runboard')}\n" for each in symbols)


def relink(binary: Path, folder: Path, symbols: Path) -> None:
    changes = [word for name in needs_of(binary) for word in ("--replace-needed", name, private_name(name))]
    if binary.parent == folder:
        changes += ["--set-soname", binary.name]
    output_of("patchelf", "--rename-dynamic-symbols", symbols, binary)
    output_of("patchelf", *changes, "--remove-rpath", binary)
    if binary.parent.name == "bin":
        # RPATH, unlike RUNPATH, serves all that the program loads, and comes before LD_LIBRARY_PATH.
        output_of(
            "patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, binary.parent)}", binary
        )


def check_glibc(toolchain: Toolchain, binary: Path) -> None:
    versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", toolchain.run("readelf", "--version-info", binary))
    newest = max(((int(major), int(minor)) for major, minor in versions), default=OLDEST_GLIBC)
    if newest > OLDEST_GLIBC:
        raise SystemExit(f"{binary.name} needs glibc {newest[0]}.{newest[1]}, which is too new for a portable package")


def add_licenses(toolchain: Toolchain, libraries: set[str], target: Path) -> None:
    known = toolchain.libraries / "licenses"
    folders = [
        *(toolchain.folder / "headers/licenses").iterdir(),
        *(each for glob in COMPILED_IN for each in known.glob(glob)),
    ]
    folders += (toolchain.libraries / "share/licenses").iterdir()
    for record in (toolchain.libraries / "conda-meta").glob("*.json"):
        if any(Path(file).name in libraries for file in json.loads(record.read_text())["files"]):
            folders.append(known / record.stem)
    for folder in filter(Path.is_dir, folders):
        shutil.copytree(folder, target / folder.name, dirs_exist_ok=True)


def bundle(toolchain: Toolchain, tree: Path) -> None:
    folder = tree / "lib/runboard"
    # They would have to be built with exactly our protobuf.
    shutil.rmtree(tree / "include/runboard/proto")
    for file in [*tree.glob("lib/cmake/runboard/runboard-proto-*"), folder / "librunboard_graph_def.a"]:
        file.unlink()

    binaries = [tree / "bin/runboard", *folder.rglob("*.so")]
    libraries = add_libraries(toolchain, binaries, folder)
    toolchain.run("strip", "--strip-unneeded", *binaries)
    with tempfile.NamedTemporaryFile("w") as symbols:
        print(private_protobuf_symbols(toolchain, binaries), end="", file=symbols, flush=True)
        for binary in binaries:
            relink(binary, folder, Path(symbols.name))
            check_glibc(toolchain, binary)
    add_licenses(toolchain, libraries, tree / "share/doc/runboard/licenses")
