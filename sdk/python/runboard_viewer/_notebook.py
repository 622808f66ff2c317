"""The magic %runboard."""

from __future__ import annotations

import html
import json
import shlex
import uuid
from pathlib import Path
from typing import Any

from runboard_viewer._program import RunboardError, output_of
from runboard_viewer._server import Server

_TOKEN_FLAGS = {"auth", "noauth", "auth_token_file"}
_PRINTING_FLAGS = {"help", "h", "version", "inspect", "print_flags"}

_servers: dict[tuple[str, ...], Server] = {}


def _server_for(arguments: list[str]) -> Server:
    key = (str(Path.cwd()), *arguments)
    if key not in _servers or not _servers[key].is_running:
        _servers[key] = Server(arguments)
    return _servers[key]


def _frame_of(server: Server) -> dict[str, str]:
    """Only the browser can tell by which way it reaches the server."""
    if not server.url.startswith("http"):
        server.stop()
        raise RunboardError("a notebook cannot show a server on a Unix socket; leave out --host")
    script = Path(__file__).with_name("frame.js").read_text()
    name = f"runboard-{uuid.uuid4().hex}"
    address = json.dumps(server.url).replace("<", r"\u003c")
    markup = (
        f'<div id="{name}"><a href="{html.escape(server.url)}" target="_blank">Open runboard in a tab</a></div>'
        f'<script>{{ {script} showRunboard(document.getElementById("{name}"), new URL({address})); }}</script>'
    )
    return {"text/html": markup, "text/plain": f"runboard at {server.url}"}


def load_ipython_extension(shell: Any) -> None:
    from IPython.core.error import UsageError
    from IPython.display import display

    def runboard(line: str) -> None:
        """Shows runboard in the cell, as in `%runboard --logdir runs`. `%runboard stop` ends this kernel's servers."""
        try:
            arguments = shlex.split(line)
            names = {word.lstrip("-").partition("=")[0] for word in arguments if word.startswith("-")}
            if arguments == ["stop"]:
                while _servers:
                    _servers.popitem()[1].stop()
            elif names & _PRINTING_FLAGS or arguments[:1] in (["runs"], ["plugins"]):
                print(output_of(arguments).decode(errors="replace"), end="")
            else:
                # With a token, any proxy may pass requests on. VS Code's frames would not keep its cookie.
                wants_token = not names & _TOKEN_FLAGS and "__vsc_ipynb_file__" not in shell.user_ns
                display(_frame_of(_server_for([*arguments, "--auth"] if wants_token else arguments)), raw=True)
        except (RunboardError, ValueError) as error:
            raise UsageError(str(error)) from None

    shell.register_magic_function(runboard)
