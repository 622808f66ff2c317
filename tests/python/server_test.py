"""serve(), with nothing but the standard library."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path
from unittest import mock

import runboard_viewer
from logs import LogsTest
from records import scalar
from runboard_viewer import RunboardError, RunboardWarning, serve

fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)


def answers(url):
    try:
        with fetch(url + "data/runs") as answer:
            return json.load(answer)
    except OSError:
        return None


class ServerTest(LogsTest):
    def setUp(self):
        super().setUp()
        self.put_events("a", scalar(0, 1))

    def test_it_serves_until_it_is_stopped(self):
        with serve(self.logdir, port=0, path_prefix="/my_board") as server:
            wait_until(lambda: answers(server.url) == ["a"])
            self.assertRegex(server.url, r"^http://localhost:\d+/my_board/$")
        self.assertFalse(server.is_running)
        self.assertIsNone(answers(server.url))

    def test_it_outlives_the_thread_that_started_it(self):
        servers = []
        thread = threading.Thread(target=lambda: servers.append(serve(self.logdir, port=0)))
        thread.start()
        thread.join()
        with servers[0] as server:
            time.sleep(0.6)
            self.assertEqual(answers(server.url), ["a"])

    def test_it_ends_when_its_parent_is_killed_even_if_a_fork_lives_on(self):
        script = (
            "import os, sys, runboard_viewer\n"
            "print(runboard_viewer.serve(sys.argv[1], port=0).url, flush=True)\n"
            "if os.fork() == 0: print(flush=True)\n"
            "sys.stdin.read()"
        )
        command = [sys.executable, "-Wignore", "-c", script, self.logdir]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:
            url = parent.stdout.readline().strip()
            parent.stdout.readline()
            wait_until(lambda: answers(url) == ["a"])
            parent.send_signal(signal.SIGKILL)
            wait_until(lambda: answers(url) is None)

    def test_a_token_is_in_the_address_and_not_in_its_picture(self):
        with serve(self.logdir, port=0, auth=True) as server:
            base, _, token = server.url.partition("?token=")
            self.assertNotIn(token, repr(server))
            with self.assertRaises(urllib.error.HTTPError) as refusal:
                fetch(base)
            with refusal.exception:
                self.assertEqual(refusal.exception.code, 401)

    def test_errors_come_in_runboards_words(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            with self.assertRaisesRegex(RunboardError, f"{port}.*in use"):
                serve(self.logdir, host="127.0.0.1", port=port)
        with self.assertRaisesRegex(RunboardError, "--prot.*--port"):
            serve(self.logdir, prot=1)
        with self.assertRaisesRegex(RunboardError, "^no log directory was given"):
            serve()
        with mock.patch.dict(os.environ, RUNBOARD_BINARY="/nowhere"), self.assertRaisesRegex(RunboardError, "/nowhere"):
            serve(self.logdir)

    def test_a_warning_at_the_start_is_one_in_python(self):
        with self.assertWarnsRegex(RunboardWarning, "cannot read --plugin_dir"):
            serve(self.logdir, port=0, plugin_dir=self.home / "none").stop()

    def test_a_cache_that_cannot_be_used_costs_nothing_else(self):
        os.mkfifo(self.home / "pipe")
        (self.home / "file").touch()
        for cache in (self.home / "pipe", self.home / "file/below", Path("/proc/none")):
            with serve(self.logdir, port=0, cache_dir=cache) as server:
                wait_until(lambda: answers(server.url) == ["a"])

    def test_a_start_that_hangs_is_given_up(self):
        os.mkfifo(self.home / "token")
        with (
            mock.patch.object(runboard_viewer._server, "_START_SECONDS", 0.3),
            self.assertRaisesRegex(RunboardError, "did not listen"),
        ):
            serve(self.logdir, auth_token_file=self.home / "token")
