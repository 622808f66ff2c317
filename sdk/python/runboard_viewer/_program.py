"""Finds and runs the binary, and turns its messages into Python's."""

from __future__ import annotations

import os
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Union

Location = Union[str, "os.PathLike[str]"]
Logdir = Union[Location, Iterable[Location]]

_ERROR, _WARNING = "runboard: error: ", "runboard: warning: "


class RunboardError(Exception):
    """runboard could not do what was asked. The message is its own."""


class RunboardWarning(UserWarning):
    """Something in the logs was damaged or passed over."""


def program() -> Path:
    """The binary that was installed with this package, or the one that $RUNBOARD_BINARY names."""
    if chosen := os.environ.get("RUNBOARD_BINARY"):
        return Path(chosen)
    for prefix in Path(__file__).parents:
        if (prefix / "lib/runboard/bundled-plugins.txt").exists():
            return prefix / "bin/runboard"
    raise RunboardError(
        "the program runboard is missing; install the wheel without --target, or set RUNBOARD_BINARY to its path"
    )


def as_texts(given: object) -> list[str]:
    """The values of a flag. A collection repeats it, a dict is one list of KEY=VALUE, and None leaves it out."""
    if isinstance(given, (str, bytes, os.PathLike)):
        return [os.fsdecode(given)]
    if isinstance(given, Mapping):
        return [",".join(f"{key}={value}" for key, value in given.items())]
    if isinstance(given, Iterable):
        return [text for each in given for text in as_texts(each)]
    return [] if given is None else [str(given).lower() if isinstance(given, bool) else str(given)]


def _argument(name: str, text: str) -> str:
    is_database = name == "logdir" and text.startswith(("clickhouse://", "clickhouses://"))
    return f"--{'source' if is_database else name}={text}"


def as_arguments(flags: Mapping[str, object]) -> list[str]:
    return [_argument(name, text) for name, given in flags.items() for text in as_texts(given)]


def start(arguments: Sequence[str], stdout: int) -> subprocess.Popen[bytes]:
    try:
        # A session of its own keeps a notebook's interrupt from ending a server.
        return subprocess.Popen(
            [program(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise RunboardError(f"cannot start {program()}: {error.strerror}") from None


def failure(lines: Iterable[str], code: int) -> RunboardError:
    """The lines before the error often name its cause."""
    said = (line.removeprefix(_ERROR).removeprefix(_WARNING).removeprefix("runboard: ") for line in lines)
    return RunboardError("\n".join(said) or f"runboard ended with the code {code}, and said nothing")


def warn_of(lines: Iterable[str]) -> None:
    for line in lines:
        if line.startswith(_WARNING):
            warnings.warn(line.removeprefix(_WARNING), RunboardWarning, stacklevel=5)


def output_of(arguments: Sequence[str]) -> bytes:
    process = start(arguments, subprocess.PIPE)
    assert process.stdout and process.stderr
    # communicate() would read a large output in small parts.
    with process, ThreadPoolExecutor(1) as listener:
        try:
            errors = listener.submit(process.stderr.read)
            output = process.stdout.read()
            process.wait()
        finally:
            process.kill()
    lines = errors.result().decode(errors="replace").splitlines()
    if process.returncode != 0:
        raise failure((line for line in lines if not line.startswith("runboard: read ")), process.returncode)
    warn_of(lines)
    return output
