"""A push never costs a point that was pushed before, and counts none twice, whatever has become of the logs."""

import json
import shutil

import hard_logs
from answers import run
from clickhouse_case import PartialLogsCase, points_in

from records import scalar


class MergeTest(PartialLogsCase):
    def test_followers_that_each_see_more_of_another_rank_push_one_job(self):
        views = [self.logdir, self.home / "other"]
        for turn in range(4):
            for view, logdir in enumerate(views):
                shutil.rmtree(logdir, ignore_errors=True)
                for rank in range(2):
                    length = 100 * turn + (60 if rank == view else 40)
                    hard_logs.append(logdir / "a", rank / 10, range(length), host=f"rank{rank}")
                self.push(logdir=logdir)
            self.assertEqual(self.points_by_job(), {"a": 2 * (100 * turn + 60)})
        hard_logs.append(self.whole / "a", 0, range(400), host="rank0")
        hard_logs.append(self.whole / "a", 0.1, range(400), host="rank1")
        self.push(logdir=self.whole)
        self.assert_holds_the_whole()

    def test_ranks_that_were_pushed_apart_become_one_job(self):
        for rank in range(2):
            hard_logs.append(self.home / f"view{rank}/a", rank / 10, range(50), host=f"rank{rank}")
            self.push(logdir=self.home / f"view{rank}")
            self.append(rank / 10, range(60), host=f"rank{rank}")
        self.assertEqual(self.points_by_job(), {"a": 50, "a (2)": 50})
        self.push()
        self.assert_holds_the_whole()

    def test_a_change_to_any_one_point_overwrites_nothing(self):
        for changed in (None, 137):
            self.put_events("a", *(scalar(step, 299.5 if step == changed else step) for step in range(400)))
            self.push()
        values = {point[4] for point in points_in(self.source) if point[2] == 137}
        self.assertEqual(values, {"137.0", "299.5"})

    def put_schedule(self, logdir, opened, steps):
        """Its values depend on the step alone, so they are the same in every attempt and on every machine."""
        path = logdir / f"a/events.out.tfevents.{1_700_000_000 + int(opened)}.node"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(scalar(step, 1 / (step + 3), b"train/lr", opened + step) for step in steps))

    def test_equal_values_in_a_later_attempt_replace_none(self):
        for opened in (0, 1000, 2000):
            for logdir in (self.logdir, self.whole):
                self.put_schedule(logdir, opened, range(30))
            if opened == 2000:
                self.delete(0)
            self.push()
        self.assert_holds_the_whole()

    def test_a_rerun_that_writes_over_a_table_takes_nothing_from_the_earlier_attempt(self):
        for opened in (0, 29.2):
            hard_logs.append(self.logdir / "a", opened, range(59))
            self.put("a/progress.csv", "step,iterations\n" + "".join(f"{n},{n}\n" for n in range(59)))
            self.push()
        self.assertEqual(self.points_by_job(), {"a": 4 * 59})

    def test_concurrent_jobs_with_the_same_values_stay_apart(self):
        for machine, (opened, length) in enumerate(((0, 30), (3.3, 60))):
            self.put_schedule(self.home / f"machine{machine}", opened, range(length))
            self.push(logdir=self.home / f"machine{machine}")
        self.assertEqual(self.points_by_job(), {"a": 30, "a (2)": 60})

    def test_a_lesser_format_that_is_ahead_is_replaced_by_the_event_file(self):
        def as_csv(tag, steps):
            return f"step,{tag}\n" + "".join(f"{step},{1 / (step + 3):.4f}\n" for step in steps)

        def as_json_lines(tag, steps):
            rows = ({"step": step, "timestamp": 1.7e9 + step + 0.01, tag: round(1 / (step + 3), 4)} for step in steps)
            return "".join(json.dumps(row) + "\n" for row in rows)

        for name, text_of in (("metrics.csv", as_csv), ("metrics.jsonl", as_json_lines)):
            for tag in ("train/lr", "lr", "rate"):
                with self.subTest(name=name, tag=tag):
                    self.engine.tables.clear()
                    shutil.rmtree(self.logdir)
                    for in_events, in_text in ((0, 5), (10, 20), (30, 30)):
                        self.put(f"a/{name}", text_of(tag, range(in_text)))
                        if in_events:
                            self.put_schedule(self.logdir, 0, range(in_events))
                        self.push()
                    self.assertEqual(points_in(self.source), points_in(f"--logdir={self.logdir}"))

    def test_a_lesser_format_does_not_replace_a_deleted_event_file(self):
        for logdir, length in ((self.logdir, 20), (self.whole, 25)):
            self.put_schedule(logdir, 0, range(20))
            (logdir / "a/metrics.csv").write_text(
                "step,train/lr\n" + "".join(f"{n},{1 / (n + 3)}\n" for n in range(length))
            )
        self.push()
        self.delete(0)
        shutil.copy(self.whole / "a/metrics.csv", self.logdir / "a")
        self.push()
        self.assertEqual(run("export", self.source).stdout, run("export", f"--logdir={self.whole}").stdout)

    def test_a_log_without_times_that_is_written_over_from_some_step_on_stays_one_job(self):
        for shift, length in ((0, 20), (100, 30)):
            self.put("a/metrics.csv", "step,loss\n" + "".join(f"{n},{n + shift * (n >= 10)}\n" for n in range(length)))
            self.push()
        self.assertEqual(self.points_by_job(), {"a": 40})

    def test_another_job_of_the_same_name_replaces_none(self):
        for opened, length in ((0, 10), (5000, 20)):
            shutil.rmtree(self.logdir)
            hard_logs.append(self.logdir / "a", opened, range(length))
            self.put("b/metrics.csv", "step,loss\n" + "".join(f"{step},{length}\n" for step in range(length)))
            self.push()
        self.push("--as=gpu7/")
        self.assertEqual(self.points_by_job(), {"a": 10, "a (2)": 20, "b": 10, "b (2)": 20, "gpu7/a": 20, "gpu7/b": 20})

    def test_jobs_that_begin_alike_and_then_differ_are_both_kept(self):
        for value, length in ((1, 500), (2, 110), (3, 600), (1, 500)):
            self.put_events("a", *(scalar(step, 0 if step < 100 else value) for step in range(length)))
            self.put("b/metrics.csv", f"step,epoch,metric{value}\n0,0,1\n")
            self.push()
        self.assertEqual(self.points_by_job(), {"a": 500, "a (2)": 110, "a (3)": 600, "b": 2, "b (2)": 2, "b (3)": 2})

    def test_files_that_are_deleted_take_nothing_away(self):
        for part in range(3):
            hard_logs.append(self.logdir / "a", 1000 * part, range(100 * part, 100 * part + 100))
        hard_logs.append(self.logdir / "b", 0, range(10))
        hard_logs.append(self.logdir / "b", 1, range(7), "accuracy")
        self.put("b/hparams.yaml", "lr: 0.25")
        self.push()
        for lost in (
            "a/events.out.tfevents.1700001000.node",
            "b/events.out.tfevents.1700000001.node",
            "b/hparams.yaml",
        ):
            (self.logdir / lost).unlink()
        hard_logs.append(self.logdir / "a", 2000, range(300, 450))
        hard_logs.append(self.logdir / "b", 0, range(10, 12))
        self.push()
        self.assertEqual(self.points_by_job(), {"a": 450, "b": 19})
        self.assertIn("0.25", run("runs", "--format=json", self.source).stdout)

    def test_an_older_copy_takes_nothing_away(self):
        hard_logs.append(self.logdir / "a", 0, range(10))
        shutil.copytree(self.logdir, self.home / "copy")
        hard_logs.append(self.logdir / "a", 0, range(10, 30))
        self.push()
        self.assertIn("has more of", self.push(logdir=self.home / "copy"))
        self.assert_holds_the_logs()

    def test_a_run_that_joins_a_job_is_not_counted_twice(self):
        hard_logs.append(self.logdir / "a/Loss_train", 1, range(10), "Loss")
        self.push()
        shutil.copytree(self.logdir, self.home / "copy")
        hard_logs.append(self.logdir / "a", 0, range(5))
        for logdir in (self.logdir, self.home / "copy"):
            self.push(logdir=logdir)
            self.assertEqual(self.points_by_job(), {"a": 15})

    def test_a_run_that_is_renamed_in_mlflow_stays_one_job(self):
        folder = self.logdir / "mlruns/7" / ("a" * 32)
        (folder / "metrics").mkdir(parents=True)
        for step, name in enumerate(("owl", "best", "elk", "owl")):
            (folder / "meta.yaml").write_text(
                f"run_id: {folder.name}\nlifecycle_stage: active\nrun_name: {name}\nstatus: 1\n"
            )
            with (folder / "metrics/loss").open("a") as metric:
                metric.write(f"{1_700_000_000_000 + step * 1000} {9 - step} {step}\n")
            self.push()
            self.assertEqual(self.points_by_job(), {f"mlruns/7/{name}": step + 1})
