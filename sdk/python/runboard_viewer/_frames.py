"""Points and jobs as DataFrames."""

from __future__ import annotations

import importlib.util
import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Union, overload

from runboard_viewer._program import Logdir, output_of
from runboard_viewer._remote import Remote
from runboard_viewer._server import Server

if TYPE_CHECKING:
    import pandas
    import polars

Source = Union[Logdir, Server]
Names = Union[str, Iterable[str], None]


def _ask(
    source: Source, plugin: str, command: str, parameters: Mapping[str, object], flags: Mapping[str, object]
) -> bytes:
    address = source.url if isinstance(source, Server) else source
    if not (isinstance(address, str) and address.startswith(("http://", "https://"))):
        return output_of(command, {"logdir": source, **parameters, **flags})
    server = Remote(address)
    server.wait_until_loaded()
    return server.get(f"plugin/{plugin}/{command}", {**parameters, **flags})


def _as_pattern(names: Names) -> str | None:
    if names is None or isinstance(names, str):
        return names
    quoted = (re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name) for name in names)
    return f"(?-i)^(?:{'|'.join(quoted)})$"


def _library(name: str | None) -> Any:
    if name not in (None, "pandas", "polars"):
        raise ValueError(f"the library must be pandas or polars, not {name!r}")
    for each in [name] if name else ["pandas", "polars"]:
        if importlib.util.find_spec(each):
            return importlib.import_module(each)
    raise ImportError(f"a DataFrame needs {name or 'pandas or polars'}, which is not installed")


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

    `logdir` is a folder or bucket, a list of them, or a server or its address. For `runs` and `tags`, a text is a
    regular expression that matches anywhere, in any case, and a list has exact names. `library` is pandas if that is
    installed, and otherwise polars. The other keywords are flags of `runboard export`, such as `points="main"`.
    """
    frames = _library(library)
    parameters = {"format": "parquet", "run": _as_pattern(runs), "tag": _as_pattern(tags)}
    points = _ask(logdir, "scalars", "export", parameters, flags)
    if frames.__name__ == "polars":
        return frames.read_parquet(points)
    import pyarrow.parquet

    # pandas.read_parquet() would copy the bytes, and take twice as long.
    return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(points)).read().to_pandas()


def _columns_of(rows: list[dict[str, Any]]) -> dict[str, list[object]]:
    nested = ("hparams", "metrics")
    own = dict.fromkeys(name for row in rows for name in row if name not in nested)
    columns = {name: [row.get(name) for row in rows] for name in own or ("run", "label", "status", "step")}
    for tag in dict.fromkeys(tag for row in rows for tag in row["metrics"]):
        # JSON has NaN and the infinities as texts.
        values = (row["metrics"].get(tag) for row in rows)
        columns[f"{tag} (metric)" if tag in columns else tag] = [
            None if each is None else float(each) for each in values
        ]
    for name in dict.fromkeys(name for row in rows for name in row["hparams"]):
        columns[f"{name} (hparam)" if name in columns else name] = [row["hparams"].get(name) for row in rows]
    return columns


@overload
def runs(logdir: Source, *, library: Literal["polars"], **flags: object) -> polars.DataFrame: ...
@overload
def runs(logdir: Source, *, library: Literal["pandas"] | None = ..., **flags: object) -> pandas.DataFrame: ...
def runs(logdir: Source, *, library: str | None = None, **flags: object) -> Any:
    """The run table: a row for each job, with its status, its step, each tag's last value and its hyperparameters.

    `logdir` and `library` are as for `read`. The other keywords are flags of `runboard runs`, such as `where="lr < 1"`.
    """
    if "group_by" in flags:
        raise TypeError("runs() has a row for each job; group the DataFrame instead")
    frames = _library(library)
    columns = _columns_of(json.loads(_ask(logdir, "hparams", "runs", {"format": "json"}, flags)))
    # A column of Polars has one type, so a hyperparameter with several becomes a text.
    return frames.DataFrame(columns, strict=False) if frames.__name__ == "polars" else frames.DataFrame(columns)
