"""%runboard in IPython. tests/package has it in a real JupyterLab."""

import importlib.util
import re
import socket
import unittest

from logs import LogsTest
from records import scalar
from runboard_viewer import RunboardError, read

if HAS_IPYTHON := importlib.util.find_spec("IPython"):
    from IPython.core.error import UsageError
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config


@unittest.skipUnless(HAS_IPYTHON, "it comes from conda-forge")
class MagicTest(LogsTest):
    def setUp(self):
        super().setUp()
        self.put_events("my runs/a", scalar(0, 1))
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = InteractiveShell.instance(config=config, ipython_dir=str(self.home))
        self.shell.run_line_magic("load_ext", "runboard_viewer")
        self.addCleanup(self.shell.run_line_magic, "runboard", "stop")

    def address_shown_by(self, line):
        with capture_output() as captured:
            self.shell.run_line_magic("runboard", line)
        return re.fullmatch("runboard at (.*)", captured.outputs[0].data["text/plain"])[1]

    def test_a_cell_that_is_run_again_shows_the_same_server_until_that_is_stopped(self):
        line = f"--logdir '{self.logdir}/my runs' --port 0"
        address = self.address_shown_by(line)
        self.assertIn("?token=", address)
        self.assertEqual(list(read(address).run), ["a"])
        self.assertEqual(self.address_shown_by(line), address)
        self.assertNotIn("?token=", self.address_shown_by(line + " --noauth"))
        self.shell.run_line_magic("runboard", "stop")
        self.assertRaises(RunboardError, read, address)
        self.assertNotEqual(self.address_shown_by(line), address)

    def test_a_command_prints_into_the_cell(self):
        with capture_output() as captured:
            self.shell.run_line_magic("runboard", f"runs --logdir {self.logdir}")
        self.assertIn("my runs/a", captured.stdout)

    def test_a_fault_is_one_line_in_runboards_words(self):
        with socket.create_server(("127.0.0.1", 0)) as taken, self.assertRaisesRegex(UsageError, "in use"):
            self.address_shown_by(f"--logdir {self.logdir} --host 127.0.0.1 --port {taken.getsockname()[1]}")
        with self.assertRaisesRegex(UsageError, "give --logdir out"):
            self.address_shown_by("out")
