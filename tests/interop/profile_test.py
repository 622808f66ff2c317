import contextlib
import time
import unittest
import urllib.parse

from frameworks import board, program
from viewer import free_port

ROUTES = "/data/plugin/profile/"


@contextlib.contextmanager
def training(framework):
    port = free_port()
    with program(framework, "profiled.py", framework, port) as process:
        assert process.stdout.readline() == "training\n"
        yield f"127.0.0.1:{port}"


def capture(running, addresses, **options):
    """Gives a function from a tool's name to its data, for each host of the new run."""
    answer = running.ask(ROUTES + "capture_profile", {"service_addr": addresses, "num_retry": 5, **options})

    def ask(route, **query):
        return running.ask(f"{ROUTES}{route}?{urllib.parse.urlencode({'run': answer['run'], **query})}")

    return [lambda tag, host=host: ask("data", host=host, tag=tag) for host in ask("hosts", tag="trace_viewer")]


def names_in(data):
    return " ".join({event.get("name", "") for event in data("trace_viewer")["traceEvents"]})


class Capture(unittest.TestCase):
    def check_delayed_capture(self, framework, op):
        with board() as (running, _), training(framework) as address:
            began = time.monotonic()
            (data,) = capture(running, address, duration=500, delay=500)
            self.assertGreaterEqual(time.monotonic() - began, 1)
            self.assertIn(op, names_in(data))

    def test_capture_from_tensorflow1(self):
        self.check_delayed_capture("tensorflow1", "MatMul")

    def test_capture_from_tensorflow2(self):
        self.check_delayed_capture("tensorflow2", "MatMul")

    def test_capture_from_jax(self):
        self.check_delayed_capture("jax", "PjitFunction")

    def test_capture_from_two_workers_gives_one_run_with_the_steps_of_both(self):
        with board() as (running, _), training("tensorflow2") as first, training("jax") as second:
            hosts = capture(running, first, worker_list=second)
            self.assertEqual([data("steps")[0]["name"].split()[0] for data in hosts], ["train", "train"])

    def test_capture_with_the_python_tracer_has_python_calls(self):
        with board() as (running, _), training("jax") as address:
            (plain,) = capture(running, address, duration=300)
            (traced,) = capture(running, address, duration=300, python_tracer_level=1)
            self.assertNotIn("profiled.py", names_in(plain))
            self.assertIn("profiled.py", names_in(traced))
