"""Runs the programs in programs/ under the real frameworks, which `./dev interop` installs."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import viewer


@contextlib.contextmanager
def board(*flags):
    """Yields a running runboard and its log directory."""
    with (
        tempfile.TemporaryDirectory() as logdir,
        viewer.start([os.environ["RUNBOARD_BINARY"], *flags], Path(logdir)) as running,
    ):
        running.wait_until(lambda: running.fetch("/data/plugins_listing"))
        yield running, Path(logdir)


@contextlib.contextmanager
def program(framework, name, *arguments, offline=False):
    """With `offline`, it has a network of its own with nothing but loopback, since trackers like to call home."""
    python = Path(os.environ["RUNBOARD_FRAMEWORKS"], framework, "bin/python")
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    environment.update(TF_CPP_MIN_LOG_LEVEL="3", PYTHONWARNINGS="ignore", JAX_PLATFORMS="cpu")
    command = [python, "-B", Path(__file__).parent / "programs" / name, *map(str, arguments)]
    if offline:
        command = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
