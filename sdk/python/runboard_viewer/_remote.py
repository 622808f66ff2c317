"""Asks a running server."""

from __future__ import annotations

import http.client
import json
import time
import urllib.error
import urllib.parse
import urllib.request
import warnings
from collections.abc import Mapping

from runboard_viewer._program import RunboardError, RunboardWarning, as_texts

_SILENCE_SECONDS = 60
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def _reason_in(error: urllib.error.HTTPError) -> str:
    with error:
        try:
            return str(json.load(error)["error"])
        except (ValueError, KeyError, TypeError):
            return f"{error.filename} answered {error.code} {error.reason}; is that runboard's address?"


class Remote:
    def __init__(self, address: str) -> None:
        """Takes the address of the page, with any token in it."""
        parts = urllib.parse.urlsplit(address)
        self._base = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
        self._token = dict(urllib.parse.parse_qsl(parts.query)).get("token")
        # $http_proxy would get the token, and could not reach this machine's loopback.
        proxies = urllib.request.ProxyHandler({} if parts.hostname in _THIS_MACHINE else None)
        self._opener = urllib.request.build_opener(proxies)

    def get(self, route: str, parameters: Mapping[str, object]) -> bytes:
        query = urllib.parse.urlencode({name: as_texts(given) for name, given in parameters.items()}, doseq=True)
        request = urllib.request.Request(f"{self._base}/data/{route}?{query}")
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(request, timeout=_SILENCE_SECONDS) as answer:
                return bytes(answer.read())
        except urllib.error.HTTPError as error:
            raise RunboardError(_reason_in(error)) from None
        except (OSError, http.client.HTTPException) as error:
            raise RunboardError(f"cannot read from {self._base}: {getattr(error, 'reason', error)}") from None

    def wait_until_loaded(self) -> None:
        """A server answers at once, with what it has read so far."""
        try:
            while (state := json.loads(self.get("changes", {})))["loading"]:
                time.sleep(0.05)
        except (ValueError, KeyError, TypeError):
            raise RunboardError(f"{self._base} does not answer as runboard does") from None
        faults = [each["message"] for each in state["problems"] if each["kind"] != "plugin"]
        faults += (f"{each['file']}: {each['reason']}" for run in state["runs"] for each in run["damage"])
        for fault in faults:
            warnings.warn(fault, RunboardWarning, stacklevel=4)
