"""Measures pushing to a ClickHouse cluster of two shards, and serving 100 million points from it."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import clickhouse

import viewer

RUNS = 10
CHART = "/data/plugin/scalars/chart?runs=0-9&width=1000&tag=m"
CHART_QUERY = "type = 2 AND is_initial_query AND query LIKE 'SELECT 1, series_id, count()%'"


def seconds_of(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def make_logs(build: Path, logdir: Path, tags: int, steps: int) -> Path:
    subprocess.run([build / "tests/bench/make_logs", logdir, *map(str, (RUNS, tags, steps, 0)), "torch"], check=True)
    return logdir


def push(build: Path, cluster: clickhouse.Cluster, logdir: Path, database: str) -> None:
    flags = [f"--logdir={logdir}", f"--to={cluster.url(database)}", f"--cluster={clickhouse.CLUSTER}", "--no_cache"]
    subprocess.run([build / "bin/runboard", "push", *flags], check=True, stderr=subprocess.DEVNULL)


def wait_for_merges(cluster: clickhouse.Cluster) -> None:
    while any(int(clickhouse.ask(node.http, "SELECT count() FROM system.merges")) for node in cluster.nodes):
        time.sleep(0.5)


def measure_push(build: Path, cluster: clickhouse.Cluster, folder: Path) -> None:
    logdir, rows = make_logs(build, folder / "small", 10, 100_000), folder / "rows"
    client = [
        "clickhouse-client",
        "--host=127.0.0.1",
        f"--port={cluster.nodes[0].native}",
        "--insert_distributed_sync=1",
    ]

    def insert() -> None:
        with rows.open("rb") as file:
            subprocess.run([*client, "--query=INSERT INTO rate.point_rows FORMAT RowBinary"], stdin=file, check=True)

    ours, theirs = [], []
    for _ in range(3):
        ours.append(seconds_of(lambda: push(build, cluster, logdir, "rate")))
        with rows.open("wb") as file:
            subprocess.run([*client, "--query=SELECT * FROM rate.point_rows FORMAT RowBinary"], stdout=file, check=True)
        count = int(cluster.ask("SELECT count() FROM rate.point_rows"))
        for node in cluster.nodes:
            clickhouse.ask(node.http, "TRUNCATE TABLE rate.point_rows_local")
        theirs.append(seconds_of(insert))
        for node in cluster.nodes:
            clickhouse.ask(node.http, "DROP DATABASE rate")
    rates = [count / statistics.median(each) / 1e6 for each in (ours, theirs)]
    print(f"million rows a second: push {rates[0]:.2f}, clickhouse-client {rates[1]:.2f}")


def measure_serving(build: Path, cluster: clickhouse.Cluster, folder: Path, steps: int) -> None:
    push(build, cluster, make_logs(build, folder / "large", 10, steps), "large")
    wait_for_merges(cluster)
    sizes = "SELECT sum(bytes_on_disk), sum(rows) FROM system.parts WHERE active AND table = 'point_rows_local'"
    disk, points = map(
        sum, zip(*(map(int, clickhouse.ask(each.http, sizes).split()) for each in cluster.nodes), strict=True)
    )
    print(f"{points:,} points take {disk / points:.1f} bytes each on disk")
    began = time.monotonic()
    with viewer.start([str(build / "bin/runboard"), f"--source={cluster.url('large')}"], None) as server:
        server.wait_until_loaded()
        print(f"the catalog is served after {time.monotonic() - began:.2f} s")

        def get(path: str) -> None:
            if server.fetch(path) is None:
                raise SystemExit(f"{path} failed")

        ours = statistics.median(seconds_of(lambda: get(f"{CHART}{tag}")) for tag in range(9))  # noqa: B023 - called at once
        cluster.ask("SYSTEM FLUSH LOGS")
        durations = cluster.ask(f"SELECT query_duration_ms FROM system.query_log WHERE {CHART_QUERY}").split()
        engine = statistics.median(map(int, durations)) / 1000
        print(f"a chart of {RUNS} runs: {ours:.3f} s; each of {len(durations)} queries for 9 charts: {engine:.3f} s")
        print(f"zoomed to a hundredth: {seconds_of(lambda: get(f'{CHART}0&from=0&to={steps // 100}')):.3f} s")
        print(f"smoothed: {seconds_of(lambda: get(f'{CHART}0&smoothing=0.6')):.1f} s")
        print(f"Health, on all points: {seconds_of(lambda: get('/data/plugin/health/findings')):.1f} s")
        print(f"runboard's peak: {server.peak_mib():.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=1_000_000, help="of each of the 100 series that are served")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, clickhouse.Cluster(Path(name)) as cluster:
        measure_push(options.build, cluster, Path(name))
        measure_serving(options.build, cluster, Path(name), options.steps)


if __name__ == "__main__":
    main()
