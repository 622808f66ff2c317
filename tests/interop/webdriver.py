"""As much of the WebDriver protocol as the tests need, for Firefox."""

import contextlib
import http.client
import json
import os
import subprocess
import time
from pathlib import Path

import viewer

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
PATIENCE = 30


class Browser:
    def __init__(self, port):
        self.port = port
        self.prefix = ""

    def call(self, path, body=None, method="POST"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, self.prefix + path, json.dumps(body or {}) if method == "POST" else None)
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        if answer.status != 200:
            raise AssertionError(value["message"])
        return value

    def open(self, url):
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": url})

    def find(self, xpath):
        return self.call("/element", {"using": "xpath", "value": xpath})[ELEMENT]

    def click(self, xpath):
        self.call(f"/element/{self.find(xpath)}/click")

    def type(self, xpath, text):
        self.call(f"/element/{self.find(xpath)}/value", {"text": text})

    def drag(self, xpath, pixels):
        origin = {ELEMENT: self.find(xpath)}
        moves = [{"type": "pointerMove", "origin": origin, "x": x, "y": 0} for x in (0, pixels // 2, pixels)]
        actions = [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:], {"type": "pointerUp", "button": 0}]
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def wait_for(self, expression):
        eventually(lambda: self.call("/execute/sync", {"script": f"return Boolean({expression})", "args": []}))


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while True:
        with contextlib.suppress(ConnectionRefusedError):
            if holds():
                return
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.05)


@contextlib.contextmanager
def firefox():
    tools = Path(os.environ["RUNBOARD_FRAMEWORKS"], "firefox/bin")
    browser = Browser(viewer.free_port())
    options = {"binary": str(tools / "FirefoxApp/firefox"), "args": ["-headless", "-width=1440", "-height=1000"]}
    capabilities = {"moz:firefoxOptions": options, "timeouts": {"implicit": 1000 * PATIENCE}}
    command = [tools / "geckodriver", f"--port={browser.port}", f"--websocket-port={viewer.free_port()}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as driver:
        try:
            eventually(lambda: browser.call("/status", method="GET")["ready"])
            session = browser.call("/session", {"capabilities": {"alwaysMatch": capabilities}})
            browser.prefix = f"/session/{session['sessionId']}"
            yield browser
        finally:
            if browser.prefix:
                browser.call("", method="DELETE")
            driver.terminate()
