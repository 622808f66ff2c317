"""The build backend behind `pip install git+URL`. It runs `./dev package`, and needs nothing from a package index."""

import os
import platform
import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    pass


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("runboard has no source distribution; install from its repository, or build a wheel")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # The installer's settings for its own Python would reach the toolchain's.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    command = ["bash", "dev", "package", platform.machine()]
    made = subprocess.run(command, check=False, env=environment, stdout=subprocess.PIPE, text=True)
    if made.returncode != 0:
        raise SystemExit("runboard could not be built; the cause is above")
    wheel = next(path for path in map(Path, made.stdout.splitlines()) if path.name.startswith("runboard_viewer-"))
    shutil.copy(wheel, wheel_directory)
    return wheel.name
