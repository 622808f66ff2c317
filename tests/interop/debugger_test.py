import contextlib
import json
import unittest

from frameworks import board, program
from viewer import free_port

ROUTES = "/data/plugin/debugger/"


@contextlib.contextmanager
def debugging(framework, mode):
    port = free_port()
    flag = "--debugger_port" if mode == "interactive" else "--debugger_data_server_grpc_port"
    with (
        board(flag, str(port)) as (running, _),
        program(framework, "diverging.py", mode, f"127.0.0.1:{port}") as process,
    ):
        yield running, process


def run_to_first_nan(running):
    def session():
        return running.ask(ROUTES + "status")["session"]

    running.ask(ROUTES + "continue", {"until": "nan", "everywhere": 1})
    running.wait_until(lambda: session()["stop"])
    return session()


class TensorFlow1(unittest.TestCase):
    framework = "tensorflow1"

    def test_the_first_nan_is_found_and_traced_to_its_line(self):
        with debugging(self.framework, "interactive") as (running, process):
            session = run_to_first_nan(running)
            self.assertEqual(session["stop"]["node_name"], "root")
            self.assertEqual([run["count"] for run in session["runs"]], [1, 3])
            values = running.ask(ROUTES + "tensor_data?watch_key=root:0:DebugIdentity&slicing=[0]")
            self.assertEqual(values["tensor_data"], ["NaN"])
            path, line = running.ask(ROUTES + "source_code?mode=op_traceback&op_name=root")["op_traceback"]["root"][0]
            source = running.ask(f"{ROUTES}source_code?mode=content&file_path={path}")["content"][path]
            self.assertIn("tf.sqrt", source[line - 1])
            self.assertIsNone(process.poll())

    def test_lifting_all_breakpoints_in_the_middle_of_a_run_lets_it_finish(self):
        for state in ("disable", "watch"):
            with debugging(self.framework, "interactive") as (running, process):
                gates = run_to_first_nan(running)["gates"]
                keys = [[gate["node_name"], gate["output_slot"], gate["debug_op"]] for gate in gates]
                running.ask(ROUTES + "gates", {"state": state, "tensors": json.dumps(keys)})
                running.ask(ROUTES + "continue", {"runs": 100})
                self.assertEqual(process.communicate(timeout=60)[0], "finished\n")

    def test_stopping_runboard_releases_the_program(self):
        with debugging(self.framework, "interactive") as (running, process):
            run_to_first_nan(running)
            running.process.terminate()
            self.assertEqual(running.process.wait(10), 0)
            self.assertEqual(process.communicate(timeout=30)[0], "finished\n")

    def test_pills_show_where_the_nan_began(self):
        with debugging(self.framework, "pills") as (running, process):
            self.assertEqual(process.communicate(timeout=120)[0], "finished\n")
            first = running.ask(ROUTES + "pill_alerts")["alerts"][0]
            self.assertEqual((first["tensor_name"], first["first_step"], first["nan_event_count"]), ("root:0", 4, 1))


class TensorFlow2(TensorFlow1):
    framework = "tensorflow2"

    def test_a_dump_is_followed_while_it_grows(self):
        routes, run = "/data/plugin/debugger-v2/", "?run=__default_debugger_run__"
        with board() as (running, logdir), program(self.framework, "dumping.py", logdir) as process:
            self.assertEqual(process.stdout.readline(), "flushed\n")
            running.wait_until(lambda: (running.ask(f"{routes}execution/digests{run}") or {}).get("num_digests"))
            self.assertEqual(running.ask(f"{routes}alerts{run}")["num_alerts"], 0)
            print(file=process.stdin, flush=True)
            running.wait_until(lambda: running.ask(f"{routes}alerts{run}")["num_alerts"])
            self.assertEqual(running.ask(f"{routes}alerts{run}")["alerts"][0]["op_type"], "Sqrt")
