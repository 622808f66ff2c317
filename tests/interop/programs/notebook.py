"""Starts a viewer as %tensorboard does, and prints what became of it."""

import datetime
import json
import os
import signal
import sys
import time
import urllib.request

from tensorboard import manager

arguments = ["--logdir", sys.argv[1], "--port=0", "--window_title", 'é 😀 "q"', "--load_fast=false"]
first = manager.start(arguments, datetime.timedelta(seconds=20))
try:
    second = manager.start(arguments)
    request = urllib.request.Request(
        f"http://127.0.0.1:{first.info.port}/data/environment", headers={"Host": "hub.example"}
    )
    title = json.load(urllib.request.urlopen(request))["window_title"]
finally:
    os.kill(first.pid if isinstance(first, manager.StartTimedOut) else first.info.pid, signal.SIGTERM)
deadline = time.monotonic() + 10
while manager.get_all() and time.monotonic() < deadline:
    time.sleep(0.05)
print(json.dumps([type(first).__name__, type(second).__name__, title, len(manager.get_all())]))
