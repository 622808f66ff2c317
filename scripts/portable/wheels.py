"""Writes runboard's two wheels."""

import base64
import csv
import hashlib
import io
import zipfile
from pathlib import Path

from bundle import OLDEST_GLIBC

ROOT = Path(__file__).resolve().parents[2]
PYTHON = ROOT / "sdk/python"
MOST_BYTES = 25_000_000


def files_below(folder: Path, place: str) -> dict[str, Path]:
    files = (each for each in sorted(folder.rglob("*")) if each.is_file() and "__pycache__" not in each.parts)
    return {f"{place}/{each.relative_to(folder)}": each for each in files}


def write_wheel(output: Path, name: str, tag: str, metadata: list[str], files: dict[str, Path]) -> Path:
    """`name` ends with the version."""
    project, version = name.split("-")
    head = ["Metadata-Version: 2.1", f"Name: {project.replace('_', '-')}", f"Version: {version}", "License: Apache-2.0"]
    texts = {
        "METADATA": [*head, "Requires-Python: >=3.9", *metadata],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: runboard",
            f"Root-Is-Purelib: {str(tag.endswith('any')).lower()}",
            f"Tag: {tag}",
        ],
    }
    path, record = output / f"{name}-{tag}.whl", io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(path, "w") as wheel:

        def add(place: str, content: bytes, mode: int = 0o644) -> None:
            entry = zipfile.ZipInfo(place)
            entry.external_attr = (0o100000 | mode) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=9)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            rows.writerow([place, f"sha256={digest}", len(content)])

        for place, file in {**files, f"{name}.dist-info/LICENSE": ROOT / "LICENSE"}.items():
            add(place, file.read_bytes(), 0o755 if file.stat().st_mode & 0o100 else 0o644)
        for place, lines in texts.items():
            add(f"{name}.dist-info/{place}", "".join(line + "\n" for line in lines).encode())
        rows.writerow([f"{name}.dist-info/RECORD", "", ""])
        add(f"{name}.dist-info/RECORD", record.getvalue().encode())
    return path


def write_viewer_wheel(output: Path, tree: Path, version: str, architecture: str) -> Path:
    """The environment becomes the installation's prefix. So the command is the binary itself, and a plugin's wheel
    need only put its module beside ours."""
    name = f"runboard_viewer-{version}"
    files = files_below(PYTHON / "runboard_viewer", "runboard_viewer") | files_below(tree, f"{name}.data/data")
    files[f"{name}.data/scripts/runboard"] = files.pop(f"{name}.data/data/bin/runboard")
    metadata = [
        "Summary: A fast viewer for training logs that keeps every point",
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / "README.md").read_text(),
    ]
    tag = "py3-none-manylinux_{}_{}_{}".format(*OLDEST_GLIBC, architecture)
    path = write_wheel(output, name, tag, metadata, files)
    if (size := path.stat().st_size) > MOST_BYTES:
        raise SystemExit(f"{path.name} has {size:,} bytes, and the limit is {MOST_BYTES:,}")
    return path


def write_stand_in_wheel(output: Path, version: str) -> Path:
    metadata = [
        "Summary: Makes TensorBoard's launchers start runboard",
        f"Requires-Dist: runboard-viewer=={version}",
        "Requires-Dist: tensorboard",
    ]
    files = {file.name: file for file in PYTHON.glob("runboard_tensorboard.*")}
    return write_wheel(output, f"runboard_tensorboard-{version}", "py3-none-any", metadata, files)
