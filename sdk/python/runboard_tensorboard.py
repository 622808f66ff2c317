"""Makes TensorBoard's launchers start runboard. Its writers, which PyTorch uses, stay as they are.

Every start of Python imports this module, so it imports next to nothing until TensorBoard is.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any


def _replace_program(module: Any) -> None:
    import runboard_viewer
    from runboard_viewer._program import as_arguments

    def configure(self: Any, argv: Sequence[str] = ("",), **flags: object) -> Sequence[str]:
        self._runboard_arguments = [*argv[1:], *as_arguments(flags)]
        module.absl_flags.FLAGS.mark_as_parsed()  # absl's launcher insists on it.
        return argv[:1]

    def launch(self: Any) -> str:
        return runboard_viewer.Server(self._runboard_arguments).url

    def main(self: Any, argv: object = None) -> None:
        os.execv(runboard_viewer.program(), ["tensorboard", *self._runboard_arguments])

    board = module.TensorBoard
    board.configure, board.launch, board.main = configure, launch, main


def _replace_binary(module: Any) -> None:
    import runboard_viewer

    os.environ.setdefault("TENSORBOARD_BINARY", str(runboard_viewer.program()))


_CHANGES = {"tensorboard.program": _replace_program, "tensorboard.manager": _replace_binary}


class _Finder:
    """Finds those modules as Python would, and changes each once it has run."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in _CHANGES:
            return None
        from importlib.machinery import PathFinder
        from importlib.util import find_spec

        spec = PathFinder.find_spec(name, path)
        if spec and find_spec("runboard_viewer"):
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_change(module: object) -> None:
                run(module)
                _CHANGES[name](module)

            loader.exec_module = run_and_change
        return spec


sys.meta_path.insert(0, _Finder())
