"""Input just past a limit that comes from another program: a debugged one, a profiled one, or a bucket's server."""

import contextlib
import gzip
import http.server
import json
import struct
import subprocess
import threading
import urllib.parse
from collections.abc import Callable, Iterable, Iterator

from limit_cases import FLOAT32, MIB, Case

import records
import viewer

DEBUGGER = "/data/plugin/debugger/"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PILLS, INTERACTIVE = "debugger_data_server_grpc_port", "debugger_port"


def framed(*messages: bytes) -> bytes:
    return b"".join(struct.pack(">BI", 0, len(message)) + message for message in messages)


def grpc_call(name: str, words: str, body: bytes, mode: str = PILLS, encoding: str = "identity") -> Case:
    """The refusal is read where a user sees it, among the tab's errors."""
    port = viewer.free_port()
    curl = ["curl", "--silent", "--noproxy", "*", "--max-time", "20", "--http2-prior-knowledge", "--data-binary", "@-"]
    for header in ("content-type: application/grpc", "te: trailers", f"grpc-encoding: {encoding}"):
        curl += ["--header", header]
    curl.append(f"http://127.0.0.1:{port}/tensorflow.EventListener/SendEvents")

    def send() -> None:
        subprocess.run(curl, input=body, stdout=subprocess.DEVNULL, check=False)

    return Case(name, DEBUGGER + "status", words, flags=(f"--{mode}={port}",), before=send)


def tensor_chunk(shape: Iterable[int] = (1,), node: bytes = b"n", chunks: int = 1, device: str = "cpu") -> bytes:
    dimensions = b"".join(records.field(2, records.field(1, size)) for size in shape)
    tensor = records.field(1, FLOAT32) + records.field(2, dimensions) + records.field(4, bytes(4))
    metadata = json.dumps({"device": device, "numChunks": chunks, "chunkIndex": 0}).encode()
    value = records.field(7, node + b":0:D") + records.field(8, tensor)
    return records.field(5, records.field(1, value + records.field(9, records.field(1, records.field(2, metadata)))))


def past_limits_on_streams() -> Iterator[Case]:
    yield grpc_call("a gRPC message of 256 MiB + 1", "the limit is 268435456", framed(bytes(256 * MIB + 1)))
    bomb = b"\x01" + framed(gzip.compress(bytes(1024 * MIB)))[1:]
    yield grpc_call("a gRPC message that inflates to 1 GiB", "the program went away", bomb, encoding="gzip")
    for name, words, chunk in (
        ("a streamed tensor of 2 GiB + 4", "has too many bytes", tensor_chunk([2**29 + 1])),
        ("a streamed tensor of 10^18 elements", "has too many bytes", tensor_chunk([10**9, 10**9])),
        ("a streamed tensor of 255 dimensions", "the limit is 254", tensor_chunk([1] * 255)),
        ("65,537 chunks", "the limit is 65536", tensor_chunk(chunks=65_537)),
        ("a watch key of 4,097 bytes", "watch key is too long", tensor_chunk(node=b"n" * 4093)),
        ("a device's name of 4,097 bytes", "name is too long", tensor_chunk(device="d" * 4097)),
    ):
        yield grpc_call(name, words, framed(chunk))
    unfinished = framed(*(tensor_chunk(node=b"n%d" % node, chunks=2) for node in range(1025)))
    yield grpc_call("1,025 tensors that lack chunks", "the limit is 1024", unfinished)
    graphs = framed(*(records.field(4, b"hash,%d,0|0|1|" % device) for device in range(1025)))
    yield grpc_call("graphs of 1,025 devices", "too many devices", graphs, INTERACTIVE)

    tensors = json.dumps([[f"n{node}", 0, "D"] for node in range(200_001)])
    form = urllib.parse.urlencode({"state": "break", "tensors": tensors}).encode()
    flags = (f"--{INTERACTIVE}={viewer.free_port()}",)
    yield Case("200,001 breakpoints", DEBUGGER + "gates", "at most 200000", body=form, headers=FORM, flags=flags)
    flags = (f"--{PILLS}={viewer.free_port()}",)
    yield Case("2,001 buckets of pills", DEBUGGER + "pill_history?node_name=n&buckets=2001", "to 2000", flags=flags)


def past_limits_on_captures() -> Iterator[Case]:
    """No worker is among those allowed, so none is called even if a limit fails to hold."""
    for name, query, words in (
        ("a capture of 1 hour + 1 ms", "duration=3600001", "to 3600000"),
        ("a delay of 1 hour + 1 ms", "delay=3600001", "to 3600000"),
        ("101 retries", "num_retry=101", "to 100"),
        ("257 workers", "worker_list=" + ",".join(f"localhost:{port}" for port in range(2, 258)), "at most 256"),
        ("a worker's name of 121 characters", "worker_list=" + "w" * 121, "at most 120"),
    ):
        target = f"/data/plugin/profile/capture_profile?service_addr=localhost:1&{query}"
        yield Case(name, target, words, flags=("--profile_capture_allow=none.invalid:1",))


@contextlib.contextmanager
def bucket_server(page_at: Callable[[int], bytes]) -> Iterator[str]:
    """Gives its endpoint. A page's continuation token is its number."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            query = urllib.parse.parse_qs(urllib.parse.urlsplit(self.path).query)
            body = page_at(int(query.get("continuation-token", ["0"])[0]))
            with contextlib.suppress(ConnectionError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def endless_listing(page: int) -> bytes:
    keys = range(page * 100_000, (page + 1) * 100_000)
    objects = b"".join(b"<Contents><Key>checkpoints/%d</Key><Size>1</Size></Contents>" % key for key in keys)
    more = b"<IsTruncated>true</IsTruncated><NextContinuationToken>%d</NextContinuationToken>" % (page + 1)
    return b"<ListBucketResult>%s%s</ListBucketResult>" % (objects, more)


def past_limits_on_buckets() -> Iterator[Case]:
    pages: tuple[tuple[str, str, Callable[[int], bytes], int], ...] = (
        ("a page of a listing of 32 MiB + 1", "limit of 32 MiB", lambda _: b" " * (32 * MIB + 1), 0),
        ("a listing nested 100,000 deep", "is not S3", lambda _: b"<ListBucketResult>" + b"<a>" * 100_000, 0),
        ("a listing without end", "limit of 5000000", endless_listing, 0),
        ("AWS's config of 4 MiB + 1", "limit of 4 MiB", endless_listing, 4 * MIB + 1),
    )
    for name, words, page_at, config_size in pages:
        with bucket_server(page_at) as endpoint:
            yield Case(
                name,
                "/data/changes",
                words,
                {".aws/config": config_size},
                flags=("--logdir=s3://bucket",),
                environment=(f"S3_ENDPOINT={endpoint}", "HOME=."),
            )


KINDS = (past_limits_on_streams, past_limits_on_captures, past_limits_on_buckets)
