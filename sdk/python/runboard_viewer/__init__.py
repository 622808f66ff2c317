"""Reads and serves training logs with runboard. In a notebook, `%load_ext runboard_viewer` adds `%runboard`."""

from runboard_viewer._frames import read, runs
from runboard_viewer._notebook import load_ipython_extension
from runboard_viewer._program import RunboardError, RunboardWarning, program
from runboard_viewer._server import Server, serve

__all__ = ["RunboardError", "RunboardWarning", "Server", "load_ipython_extension", "program", "read", "runs", "serve"]
