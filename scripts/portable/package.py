"""Makes the archive and the wheels from a portable build, and prints their paths. Usage: package.py BUILD OUTPUT"""

import os
import re
import sys
import tempfile
from pathlib import Path

from bundle import Toolchain, bundle, output_of
from wheels import write_stand_in_wheel, write_viewer_wheel


def main() -> None:
    build, output = (Path(word).resolve() for word in sys.argv[1:])
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
    version, architecture = cache["CMAKE_PROJECT_VERSION"], cache["RUNBOARD_ARCHITECTURE"]
    os.umask(0o022)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as stage:
        tree = Path(stage, f"runboard-{version}-linux-{architecture}")
        output_of("cmake", "--install", build, "--prefix", tree)
        bundle(Toolchain(Path(cache["RUNBOARD_TOOLCHAIN_DIR"]), architecture), tree)
        archive = output / f"{tree.name}.tar.gz"
        output_of("tar", "-czf", archive, "--owner=0", "--group=0", "--numeric-owner", "--directory", stage, tree.name)
        print(archive, write_viewer_wheel(output, tree, version, architecture), sep="\n")
    print(write_stand_in_wheel(output, version))


if __name__ == "__main__":
    main()
