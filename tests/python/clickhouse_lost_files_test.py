"""The database has the attempts and restarts that the logs would show, had none of their files been deleted."""

import json
import random
import shutil
import struct

import hard_logs
from answers import run
from clickhouse_case import RUNBOARD, PartialLogsCase
from clickhouse_mock import no_fault

import viewer
from records import field, record, scalar, summary

SESSION_START = field(7, field(1, 1))


def text(step, content, time):
    tensor = field(8, field(1, 7) + field(8, content))
    return summary(step, field(1, b"note") + tensor + field(9, field(1, field(1, b"text"))), time)


def session_start(step, time):
    return record(b"\x09" + struct.pack("<d", 1.7e9 + time) + field(2, step) + SESSION_START)


def training(steps, time, rank=0):
    """A loss each second, and for each ten steps a validation and a point that counts epochs."""
    for now, step in enumerate(steps, time):
        yield scalar(step, now % 7 + rank, b"loss", now + rank / 10)
        if step % 10 == 9 and rank == 0:
            yield scalar(step, now % 5, b"val/loss", now + 0.2) + scalar(step // 10, now % 3, b"epoch/loss", now + 0.3)


class LostFilesTest(PartialLogsCase):
    def write(self, opened, *events, host="node"):
        for logdir in (self.logdir, self.whole):
            (logdir / "a").mkdir(parents=True, exist_ok=True)
            with (logdir / f"a/events.out.tfevents.{1_700_000_000 + opened}.{host}").open("ab") as file:
                file.write(b"".join(events))

    def assert_exports_the_whole(self):
        self.assertEqual(run("export", self.source).stdout, run("export", f"--logdir={self.whole}").stdout)

    def test_a_job_goes_on_after_its_earlier_attempt_is_deleted(self):
        self.append(0, range(100))
        self.append(5000, range(40))
        self.push()
        self.delete(0)
        self.append(5000, range(40, 70))
        self.assertIn("sent 30 points", self.push())
        self.assert_holds_the_whole()
        self.append(9000, range(20))
        self.push()
        self.assert_holds_the_whole()

    def test_a_resumed_job_goes_on_after_its_first_file_is_deleted(self):
        self.append(0, range(300))
        self.append(1000, range(200, 260))
        self.push()
        self.delete(0)
        self.append(1000, range(260, 400))
        self.push()
        self.assert_holds_the_whole()
        self.append(2000, range(350, 380))
        self.push()
        self.assert_holds_the_whole()

    def test_images_and_texts_of_a_deleted_file_stay(self):
        def texts(*steps):
            return b"".join(text(step, b"at %d" % step, step) + scalar(step, 1) for step in steps)

        for logdir in (self.logdir, self.whole):
            (logdir / "a").mkdir(parents=True)
            (logdir / "a/events.out.tfevents.1700000000.node").write_bytes(texts(0, 1, 2))
            (logdir / "a/events.out.tfevents.1700000003.node").write_bytes(texts(3, 4))
        self.push()
        self.delete(0)
        for logdir in (self.logdir, self.whole):
            (logdir / "a/events.out.tfevents.1700000003.node").write_bytes(texts(3, 4, 5))
        self.push()
        with viewer.start([RUNBOARD, self.source], None) as server:
            server.wait_until_loaded()
            entries = server.ask("/data/plugin/text/text?run=a&tag=note&markdown=false")
        self.assertEqual([each["text"] for each in entries], [f"at {step}" for step in range(6)])

    def test_a_restart_that_only_a_deleted_file_shows(self):
        self.write(0, *training(range(300), 0))
        self.write(1000, *training([200], 1000))
        self.push()
        self.delete(0)
        self.write(1000, *training(range(201, 205), 1001))
        self.push()
        self.assert_holds_the_whole()
        self.assertIn("resumed at step 200", run("check", self.source).stdout)

    def test_a_resume_of_a_deleted_rerun_leaves_the_first_attempt_alone(self):
        self.write(0, *training(range(300), 0))
        self.write(1000, *training(range(100), 1000))
        self.put("a/hparams.yaml", "lr: 0.25")
        self.push()
        self.delete(1000)
        for logdir in (self.logdir, self.whole):
            (logdir / "a/hparams.yaml").write_text("lr: 0.5")
        self.write(2000, *training(range(80, 120), 2000))
        self.push()
        self.assert_holds_the_whole()

    def test_hparams_stay_with_their_attempt_though_the_logs_alone_are_in_another_order(self):
        self.write(0, *training(range(30), 0))
        self.write(1000, *training(range(15, 50), 1000))
        self.push()
        self.delete(0)  # The second file now looks like a resume of the third, on a machine whose clock is behind.
        self.write(2000, *training(range(30), 2000))
        for logdir in (self.logdir, self.whole):
            (logdir / "a/hparams.yaml").write_text("lr: 0.5")
        self.push()
        self.assert_holds_the_whole()

    def test_a_start_in_a_deleted_file_still_abandons_points(self):
        self.write(0, *training(range(100), 0))
        self.write(1000, session_start(60, 1000), *training([60], 1001))
        self.push()
        self.delete(1000)
        self.write(2000, *training(range(61, 70), 2000))
        self.push()
        self.assert_holds_the_whole()

    def test_a_deleted_file_with_only_a_start_still_abandons_points(self):
        self.write(0, *training(range(100), 0))
        self.write(1000, session_start(60, 1000))
        self.push()
        self.delete(1000)
        self.push()
        self.assert_exports_the_whole()

    def test_the_earlier_file_is_deleted_before_a_launch_has_a_point(self):
        self.write(0, *training(range(100), 0))
        self.write(1000, session_start(0, 1000))
        self.push()
        self.delete(0)
        self.write(1000, *training(range(20), 1001))
        self.push()
        self.assert_holds_the_whole()

    def test_a_job_that_is_resumed_on_a_new_disk_stays_one_job(self):
        self.write(0, text(0, b"first launch", 0), *training(range(300), 1))
        self.push()
        self.delete(0)
        self.write(1000, text(0, b"second launch", 1000), host="other")
        self.push()
        self.assertEqual(len(run("runs", "--format=csv", self.source).stdout.splitlines()), 3)
        self.write(1000, *training(range(200, 260), 1001), host="other")
        self.push()
        self.assert_holds_the_whole()

    def test_the_history_in_a_checkpoint_on_the_new_disk_is_not_counted_twice(self):
        def losses(steps, opened):
            return (scalar(step, 1 / step, b"train/loss", opened + step) for step in steps)

        self.write(0, *losses(range(10, 170, 10), 0))
        self.push()
        self.delete(0)
        history = [{"step": step, "loss": 1 / step} for step in range(10, 110, 10)]
        for logdir in (self.logdir, self.whole):
            (logdir / "a/checkpoint-100").mkdir()
            state = json.dumps({"global_step": 100, "max_steps": 300, "log_history": history})
            (logdir / "a/checkpoint-100/trainer_state.json").write_text(state)
        self.write(1000, *losses(range(110, 200, 10), 1000))
        self.push()
        self.assert_holds_the_whole()

    def test_a_resume_joins_only_the_last_job_of_its_name(self):
        for opened, steps in ((0, range(250)), (5000, range(300)), (6000, range(200, 260)), (6000, range(260, 270))):
            if steps.start != 260:
                shutil.rmtree(self.logdir)
            hard_logs.append(self.logdir / "a", opened, steps)
            self.push()
        self.assertEqual(self.points_by_job(), {"a": 250, "a (2)": 370})

    def test_a_later_job_of_the_same_name_stays_apart_if_there_is_any_doubt(self):
        later = {
            "a_curve_begins_anew": {"loss": range(200, 260), "val/loss": [9]},
            "it_logs_less_often": {"loss": range(100, 500, 100)},
            "it_begins_a_little_later": {"loss": range(20, 60)},
            "it_begins_far_beyond": {"loss": range(900, 960)},
            "its_hparams_differ": {"loss": range(200, 260)},
        }
        for name in [*later, "resumed"]:
            hard_logs.append(self.logdir / name, 0, range(300))
            hard_logs.append(self.logdir / name, 1, range(9, 300, 10), "val/loss")
            self.put(f"{name}/hparams.yaml", "lr: 0.1\nmax_epochs: 3\nout: /one")
        self.push()
        shutil.rmtree(self.logdir)
        for name, curves in (later | {"resumed": {"loss": range(200, 260)}}).items():
            for opened, (tag, steps) in enumerate(curves.items(), 1000):
                hard_logs.append(self.logdir / name, opened, steps, tag)
            self.put(f"{name}/hparams.yaml", f"lr: {0.5 if 'hparams' in name else 0.1}\nmax_epochs: 5\nout: /other")
        self.push()
        self.assertEqual({job for job in self.points_by_job() if "(" in job}, {f"{name} (2)" for name in later})

    def test_a_file_is_put_back_though_its_push_ended_before_the_row_of_the_job(self):
        self.write(0, *training(range(300), 0))
        self.push()
        self.write(1000, *training(range(60), 1000))
        refusal = 400, b"Code: 62. DB::Exception: Syntax error."
        self.engine.fault = lambda sql, answer: refusal if "INTO `team`.job_rows" in sql else (200, answer())
        self.assertEqual(self.try_push().returncode, 1)
        self.engine.fault = no_fault
        self.delete(1000)
        self.write(2000, *training(range(60, 80), 2000))
        self.push()
        self.assert_holds_the_whole()

    def test_a_job_whose_files_are_partly_deleted_has_news_besides_points(self):
        self.write(0, *training(range(100), 0))
        self.write(1000, *training(range(100, 120), 1000))
        self.push()
        self.delete(0)
        self.put("a/hparams.yaml", "lr: 0.25")
        self.push()
        self.assertIn("0.25", run("runs", "--format=json", self.source).stdout)

    def test_a_deleted_text_follows_its_file_to_another_attempt(self):
        self.write(0, text(0, b"first launch", 0), *training(range(100), 1))
        self.write(1000, text(0, b"died at once", 1000))
        self.push()
        self.assertIn('"rerun"', run("check", "--format=json", self.source).stdout)
        self.delete(1000)
        self.write(2000, *training(range(80, 120), 2000))
        self.push()
        self.assert_holds_the_whole()

    def test_a_follower_fetches_a_deleted_file_once(self):
        def fetches():
            return sum(sql.startswith("SELECT") and "point_rows" in sql for sql, _ in self.engine.requests)

        def inserts():
            return sum("INSERT INTO `team`.job_rows" in sql for sql in self.writes())

        self.append(0, range(300))
        self.push()
        self.delete(0)
        self.append(1000, range(200, 260))
        with self.follower():
            self.wait_until(lambda: self.points_by_job() == {"a": 360})
            fetched, inserted = fetches(), inserts()
            self.append(1000, range(260, 400))
            self.wait_until(lambda: inserts() > inserted)
            self.assertEqual(fetches(), fetched)
            self.wait_until(lambda: self.points_by_job() == {"a": 500})
        self.assert_holds_the_whole()

    def test_any_history_with_deletions(self):
        for seed in range(6):
            with self.subTest(seed=seed):
                self.engine.tables.clear()
                for logdir in (self.logdir, self.whole):
                    shutil.rmtree(logdir, ignore_errors=True)
                self.play_history(random.Random(seed))

    def play_history(self, chance):
        ranks = range(chance.choice([1, 1, 2]))
        launches, step, now = [0], 0, 0
        for _ in range(9):
            length = chance.choice([1, 3, 40, 40]) if now > 0 else 40
            for rank in ranks:
                self.write(launches[-1], *training(range(step, step + length), now, rank), host=f"rank{rank}")
            step, now = step + length, now + length
            self.push()
            self.assert_exports_the_whole()
            # Without a launch that has been pushed, a rerun would be another job.
            if len(launches) > 1 and chance.random() < 0.6:
                opened = launches.pop(chance.randrange(len(launches) - 1))
                for rank in ranks:
                    self.delete(opened, f"rank{rank}")
            if chance.random() < 0.6:
                now += 1000
                launches.append(now)
                step = chance.choice([0, step, max(0, step - 25)])
                if chance.random() < 0.3:
                    self.write(now, session_start(step, now), host="rank0")
