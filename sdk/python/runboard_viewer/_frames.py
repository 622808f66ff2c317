"""Points and jobs as DataFrames."""

from __future__ import annotations

import importlib.util
import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Union, overload

from runboard_viewer._program import Logdir, RunboardError, as_arguments, as_texts, output_of
from runboard_viewer._remote import Remote
from runboard_viewer._server import Server

if TYPE_CHECKING:
    import pandas
    import polars

Source = Union[Logdir, Server]
Names = Union[str, "re.Pattern[str]", Iterable[str], None]

# The plugin that has each command, and the flags of it that a server takes.
_COMMANDS = {"export": ("scalars", {"points", "kind"}), "runs": ("hparams", {"where", "sort", "metric"})}
_LONGEST_PATTERN = 2000  # It must fit in an address.
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def _ask(source: Source, command: str, ours: Mapping[str, object], flags: Mapping[str, object]) -> bytes:
    if taken := sorted(ours.keys() & flags.keys()):
        raise TypeError(f"{taken[0]}= cannot be given here; help() has the arguments")
    address = source.url if isinstance(source, Server) else source
    if not (isinstance(address, str) and address.startswith(("http://", "https://", "unix://"))):
        return output_of([command, *as_arguments({"logdir": source, **ours, **flags})])
    if address.startswith("unix://"):
        raise RunboardError("a server on a Unix socket cannot be read from Python; give its log directory")
    plugin, known = _COMMANDS[command]
    if unknown := sorted(flags.keys() - known):
        raise RunboardError(f"a server does not take {unknown[0]}=; it takes {', '.join(sorted(known))}")
    server = Remote(address)
    server.wait_until_loaded()
    return server.get(f"plugin/{plugin}/{command}", {**ours, **flags})


def _selection(names: Names) -> tuple[str | None, list[str] | None]:
    """A pattern for runboard, or else a list that is too long for one."""
    if names is None or isinstance(names, str):
        return names, None
    if isinstance(names, re.Pattern):
        return ("" if names.flags & re.IGNORECASE else "(?-i)") + names.pattern, None
    exact = as_texts(names)
    pattern = "|".join(re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name) for name in exact)
    return (f"(?-i)^(?:{pattern})$", None) if len(pattern) <= _LONGEST_PATTERN else (None, exact)


def _library(name: str | None) -> Any:
    needs = {"pandas": ("pandas", "pyarrow"), "polars": ("polars",)}
    if name not in (None, *needs):
        raise ValueError(f"the library must be pandas or polars, not {name!r}")
    choices = [name] if name else list(needs)
    for each in choices:
        if all(map(importlib.util.find_spec, needs[each])):
            return importlib.import_module(each)
    raise ImportError("for a DataFrame, install " + ", or ".join(" and ".join(needs[each]) for each in choices))


@overload
def read(
    logdir: Source, runs: Names = ..., tags: Names = ..., *, library: Literal["polars"], **flags: object
) -> polars.DataFrame: ...
@overload
def read(
    logdir: Source, runs: Names = ..., tags: Names = ..., *, library: Literal["pandas"] | None = ..., **flags: object
) -> pandas.DataFrame: ...
def read(logdir: Source, runs: Names = None, tags: Names = None, *, library: str | None = None, **flags: object) -> Any:
    """Every point, with the columns run, tag, step, wall_time, value, attempt and main.

    `logdir` is a folder, bucket or database, a list of them, or a server or its address. For `runs` and `tags`, a text
    is a regular expression that matches anywhere, in any case, and a list has exact names. `library` is pandas if that
    is installed, and otherwise polars. The other keywords are flags of `runboard export`, such as `points="main"`.
    """
    frames = _library(library)
    chosen = {"run": _selection(runs), "tag": _selection(tags)}
    patterns = {column: pattern for column, (pattern, _) in chosen.items()}
    lists = {column: names for column, (_, names) in chosen.items() if names}
    points = _ask(logdir, "export", {"format": "parquet", **patterns}, flags)
    if frames.__name__ == "polars":
        table = frames.read_parquet(points)
        for column, names in lists.items():
            table = table.filter(table[column].is_in(names))
        return table
    import pyarrow.parquet

    # pandas.read_parquet() would copy the bytes, and take twice as long.
    table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(points)).read().to_pandas()
    for column, names in lists.items():
        table = table[table[column].isin(names)].reset_index(drop=True)
    return table


def _typed(logged: list[Any]) -> list[Any]:
    """Logs keep every number as a double, and None as a text. A column of several types becomes one of texts."""
    values = [None if each == "None" else float(each) if each in _NOT_FINITE else each for each in logged]
    present = [each for each in values if each is not None]
    if all(isinstance(each, bool) for each in present):
        return values
    if all(type(each) in (int, float) for each in present):
        kind = int if all(float(each).is_integer() and abs(each) <= 2**53 for each in present) else float
        return [None if each is None else kind(each) for each in values]
    return [each if each is None or isinstance(each, str) else str(each).removesuffix(".0") for each in values]


def _columns_of(rows: list[dict[str, Any]]) -> dict[str, list[object]]:
    columns = {name: [row[name] for row in rows] for name in ("run", "label", "status", "step")}
    columns["serious"] = [" ".join(row["serious"]) for row in rows]
    for tag in dict.fromkeys(tag for row in rows for tag in row["metrics"]):
        values = (row["metrics"].get(tag) for row in rows)
        name = f"{tag} (metric)" if tag in columns else tag
        columns[name] = [None if each is None else float(each) for each in values]
    for name in dict.fromkeys(name for row in rows for name in row["hparams"]):
        columns[f"{name} (hparam)" if name in columns else name] = _typed([row["hparams"].get(name) for row in rows])
    return columns


@overload
def runs(logdir: Source, *, library: Literal["polars"], **flags: object) -> polars.DataFrame: ...
@overload
def runs(logdir: Source, *, library: Literal["pandas"] | None = ..., **flags: object) -> pandas.DataFrame: ...
def runs(logdir: Source, *, library: str | None = None, **flags: object) -> Any:
    """The run table: a row for each job, with its status, step, serious findings, last values and hyperparameters.

    `logdir` and `library` are as for `read`. The other keywords are flags of `runboard runs`, such as `where="lr < 1"`.
    To group the jobs, use the DataFrame.
    """
    frames = _library(library)
    return frames.DataFrame(_columns_of(json.loads(_ask(logdir, "runs", {"format": "json", "group_by": None}, flags))))
