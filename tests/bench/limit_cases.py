"""Bad input, input just past a limit, and input that grows: what to write, what to ask, and the words to expect."""

import gzip
import json
import os
import struct
import urllib.parse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import records

DEEP = 100_000
MIB = 2**20
FLOAT32, STRING = 1, 7
EVENTS = "run/events.out.tfevents.1"
TRACE = "run/h.pt.trace.json"
ABOUT_TRACE = "/data/plugin/profile/about?run=run&host=h"
HISTOGRAMS = "/data/plugin/histograms/histograms?run=run&tag=t"
KERAS = "/data/plugin/graphs/graph?run=run&tag=t&conceptual=true"
SOUND = records.scalar(0, 1)
PROJECTOR = "/data/plugin/projector/"
EMBEDDING = "?run=.&name=e"
CONFIG = "projector_config.pbtxt"
DUMP = "tfdbg_events.1.host."

# A number stands for so many zeros, which take no room on disk.
Files = dict[str, bytes | Iterator[bytes] | int]


@dataclass(frozen=True)
class Case:
    name: str
    target: str  # Empty if runboard is to refuse to start.
    words: str  # That the answer must have.
    files: Files = field(default_factory=dict)
    body: bytes | None = None
    headers: dict[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # Run in the log directory.
    environment: tuple[str, ...] = ()  # All of it, as NAME=VALUE.
    before: Callable[[], None] = lambda: None  # Called once runboard is up.


def nested_graph() -> bytes:
    """A node's attribute holds a function, whose attribute holds a function."""
    heads, size = [], 0
    for number in (2, 2, 10) * (DEEP // 3):
        heads.append(records.varint(number << 3 | 2) + records.varint(size))
        size += len(heads[-1])
    return records.field(1, records.field(5, records.field(2, b"".join(reversed(heads)))))


def histogram_of(shape: list[int]) -> Files:
    return {EVENTS: records.tensor(b"histograms", FLOAT32, shape, records.field(5, bytes(4)))}


def trace_of(count: int) -> Files:
    events = (b'{"ph":"X","name":"op","pid":1,"tid":1,"ts":%d,"dur":1},' % (2 * index) for index in range(count))
    return {TRACE: b"[" + b"".join(events) + b"{}]"}


def bad_bytes() -> Iterator[Case]:
    claim = records.checksummed(struct.pack("<Q", 2**60))
    yield Case("a record of 2^60 bytes", "/data/changes", "more than the limit", {EVENTS: claim + SOUND})
    noise = (os.urandom(MIB) for _ in range(1024))
    yield Case("1 GiB of noise", "/data/changes", "nothing in it is an event record", {EVENTS: noise})
    bomb = gzip.compress(b'{"traceEvents":[') + gzip.compress(b" " * 64 * MIB) * 160
    yield Case("a gzip bomb of 10 GiB", ABOUT_TRACE, "inflates more than", {TRACE + ".gz": bomb})
    yield Case("a shape of 10^18 elements", HISTOGRAMS, "no record can hold", histogram_of([10**9, 10**9]))


def deep_nesting() -> Iterator[Case]:
    yield Case(
        "a trace nested 100,000 deep",
        ABOUT_TRACE,
        "nest",
        {TRACE: b'[{"ph":"X","args":' + b"[" * DEEP + b"]" * DEEP + b"}]"},
    )
    yield Case("a graph nested so", "/data/plugin/graphs/upload", "error", body=nested_graph())
    yield Case("a graph's text nested so", "/data/plugin/graphs/upload", "error", body=b"node { x " + b"{ x " * DEEP)
    config = records.tensor(b"graph_keras_model", STRING, [], records.field(8, b"[" * DEEP + b"]" * DEEP))
    yield Case("a Keras model nested so", KERAS, "error", {EVENTS: config})
    quotes = records.tensor(b"text", STRING, [], records.field(8, b">" * DEEP + b"deepest"))
    yield Case("Markdown nested so", "/data/plugin/text/text?run=run&tag=t", "deepest", {EVENTS: quotes})
    yield Case("a request's JSON nested so", "/data/plugin/hparams/session_groups", "error", body=b"[" * DEEP)
    config = b"embeddings { x " + b"{ x " * DEEP
    yield Case("a projector's config nested so", PROJECTOR + "index", "too deep", {CONFIG: config})


def past_limits_on_logs() -> Iterator[Case]:
    claim = records.checksummed(struct.pack("<Q", 2**31 + 1))
    yield Case("a record of 2 GiB + 1", "/data/changes", "more than the limit", {EVENTS: claim + SOUND})
    yield Case("folders 129 deep", "/data/changes", "more than 128 deep", {"d/" * 128 + EVENTS: SOUND})
    yield Case("255 dimensions", HISTOGRAMS, "the limit is 254", histogram_of([1] * 255))
    yield Case("a tensor to be filled in to 64 MiB + 4", HISTOGRAMS, "at most 64 MiB", histogram_of([16 * MIB + 2]))
    text = records.tensor(b"text", STRING, [], records.field(8, b"*a* " * (MIB // 4) + b"*last*"))
    yield Case("Markdown of over 1 MiB", "/data/plugin/text/text?run=run&tag=t", "*last*", {EVENTS: text})
    layer = json.dumps({"class_name": "Dense", "config": {"name": "n" * 1025}}).encode()
    model = b'{"class_name":"Sequential","config":{"name":"m","layers":[%s]}}' % layer
    config = records.tensor(b"graph_keras_model", STRING, [], records.field(8, model))
    yield Case("a Keras layer's name of 1,025 bytes", KERAS, "limit of 1024", {EVENTS: config})
    event = (b'[{"name":"' if part == 0 else b"x" * MIB for part in range(258))
    yield Case("a trace event of over 256 MiB", ABOUT_TRACE, "256 MiB", {TRACE: event})


def past_limits_on_embeddings() -> Iterator[Case]:
    config = b'embeddings { tensor_name: "e" tensor_path: "t" metadata_path: "m" bookmarks_path: "b" '
    sound: Files = {CONFIG: config + b'sprite { image_path: "s" } }', "t": b"1\t2\n3\t4\n"}
    yield Case("a config of 16 MiB + 1", PROJECTOR + "index", "limit of 16", {CONFIG: 16 * MIB + 1})
    for route, name in (("metadata", "m"), ("bookmarks", "b"), ("sprite_image", "s")):
        files = sound | {name: 256 * MIB + 1}
        yield Case(f"{route} of 256 MiB + 1", PROJECTOR + route + EMBEDDING, "limit of 256", files)
    line = sound | {"t": b"1\t" * 32 * MIB + b"1"}
    yield Case("a TSV line of 64 MiB + 1", f"{PROJECTOR}tensor{EMBEDDING}", "limit of 64", line)
    wide = sound | {"t": (b"1\t" * 2**18 + b"1\n") * 2}
    yield Case("PCA of 262,145 dimensions", f"{PROJECTOR}pca{EMBEDDING}", "limit for PCA", wide)
    yield Case("1,001 neighbours", f"{PROJECTOR}neighbors{EMBEDDING}&count=1001", "to 1000", sound)
    yield Case("101 neighbours for UMAP", f"{PROJECTOR}neighbor_graph{EMBEDDING}&count=101", "to 100", sound)


def past_limits_on_dumps() -> Iterator[Case]:
    def dump_of(trace: bytes) -> Files:
        metadata = records.record(records.field(3, records.field(1, b"2.19") + records.field(3, b"id")))
        return {DUMP + "metadata": metadata, DUMP + "graph_execution_traces": records.record(records.field(10, trace))}

    overview = "/data/plugin/debugger-v2/overview?run=__default_debugger_run__"
    yield Case("output 1,000,001 of an op", overview, "limit of 1000000", dump_of(records.field(3, 1_000_001)))
    shape = records.field(2, records.field(2, records.field(1, 1)) * 255)
    whole_tensor = records.field(4, 7) + records.field(5, records.field(1, FLOAT32) + shape)
    yield Case("a dumped tensor of 255 dimensions", overview, "limit of 254", dump_of(whole_tensor))
    yield Case("1,001 rows of a dump", overview.replace("overview", "rows") + "&count=1001", "most 1000", dump_of(b""))


def past_limits_on_requests() -> Iterator[Case]:
    yield Case("headers of 64 KiB + 1", "/data/runs", "limit of 64 KiB", headers={"X": "x" * 65537})
    yield Case(
        "a body of 64 MiB + 1", "/data/runs", "limit of 64 MiB", body=b"", headers={"Content-Length": str(64 * MIB + 1)}
    )
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    yield Case("200,001 parameters", "/data/runs", "at most 200000", body=b"a&" * 200_001, headers=form)
    yield Case("a chart 8,193 wide", "/data/plugin/scalars/chart?tag=loss&runs=0&width=8193", "from 1 to 8192")
    condition = urllib.parse.quote("(" * 2001)
    yield Case("a condition of 2,001 bytes", f"/data/plugin/hparams/table?where={condition}", "2,000 bytes")
    yield Case("101 metrics", "/data/plugin/hparams/table?" + "metric=last:loss&" * 101, "at most 100")
    surface = "/data/plugin/histograms/surface?run=run&tag=t&steps=1&width=2049"
    yield Case("a surface 2,049 wide", surface, "to 2048", histogram_of([1, 3]))
    window = "/data/plugin/profile/timeline/window?run=run&host=h&from=0&pixel=1"
    yield Case("a timeline 16,385 wide", f"{window}&to=16385&lanes=0:0:1", "at most 16384", trace_of(100))
    yield Case("a timeline of 513 rows", f"{window}&to=100&lanes=0:0:513", "at most 512", trace_of(100))


def past_limits_at_start() -> Iterator[Case]:
    yield Case("a flags file of 1 MiB + 1", "", "limit of 1 MiB", {"f": b"#" * (MIB + 1)}, flags=("--flagfile=f",))
    chain: Files = {f"f{number}": b"--flagfile=f%d" % (number + 1) for number in range(257)}
    yield Case("257 flags files", "", "more than 256", chain, flags=("--flagfile=f0",))
    yield Case("a token of 1,025 bytes", "", "limit of 1024", {"t": b"x" * 1025}, flags=("--auth_token_file=t",))
    module: Files = {"p/large.so": 1024 * MIB + 1}
    yield Case("a module of 1 GiB + 1", "/data/modules", "limit of 1024 MiB", module, flags=("--plugin_dir=p",))


KINDS = (
    bad_bytes,
    deep_nesting,
    past_limits_on_logs,
    past_limits_on_embeddings,
    past_limits_on_dumps,
    past_limits_on_requests,
    past_limits_at_start,
)


def growing() -> dict[str, Callable[[int], Case]]:
    def of_events(files: Files) -> Case:
        return Case("", "/data/plugin/scalars/tags", "loss", files)

    series = b"".join(records.scalar(step, 1) for step in range(100))
    return {
        "1,000 runs": lambda times: of_events({f"{run}{EVENTS}": series for run in range(1000 * times)}),
        "1,000 files in a run": lambda times: of_events({f"{EVENTS}.{part}": series for part in range(1000 * times)}),
        "10,000 tags": lambda times: of_events(
            {EVENTS: (records.scalar(0, 1, b"loss%d" % tag) for tag in range(10_000 * times))}
        ),
        "10,000 restarts": lambda times: Case(
            "", "/data/plugin/scalars/chart?tag=loss&runs=0&width=500", "restarts", {EVENTS: series * 10_000 * times}
        ),
        "200,000 trace events": lambda times: Case("", ABOUT_TRACE, "{", trace_of(200_000 * times)),
    }
