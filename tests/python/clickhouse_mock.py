"""As much of ClickHouse as runboard uses for short series, in memory, with faults on request."""

import base64
import http.server
import re
import struct
import threading
import urllib.parse

NUMBERS = {"UInt8": "B", "UInt32": "I", "UInt64": "Q", "Int32": "i", "Int64": "q", "Float64": "d"}


def split_types(text):
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts]


def decode(kind, data, at):
    """Returns the value, and where it ends."""
    if kind in NUMBERS:
        return struct.unpack_from("<" + NUMBERS[kind], data, at)[0], at + struct.calcsize(NUMBERS[kind])
    if kind.startswith("Tuple"):
        kinds = split_types(kind[6:-1])
    else:
        length = shift = 0
        while True:
            length, shift, at = length | (data[at] & 0x7F) << shift, shift + 7, at + 1
            if data[at - 1] < 0x80:
                break
        if kind == "String":
            return data[at : at + length], at + length
        kinds = [kind[6:-1]] * length
    values = []
    for each in kinds:
        value, at = decode(each, data, at)
        values.append(value)
    return values, at


def text(value):
    return bytes([len(value)]) + value.encode()


class Table:
    def __init__(self, sql):
        columns, key = re.search(r"\((.*)\) ENGINE .* ORDER BY \((.*?)\)", sql).groups()
        self.types = dict(column.split(" ", 1) for column in split_types(columns))
        self.key = key.split(", ")
        self.rows = {}  # Each is its values and their bytes, by column.

    def insert(self, data):
        at = 0
        while at < len(data):
            values, raw = {}, {}
            for name, kind in self.types.items():
                values[name], end = decode(kind, data, at)
                raw[name], at = data[at:end], end
            key = tuple(values[name] for name in self.key)
            if key not in self.rows or self.rows[key][0]["revision"] <= values["revision"]:
                self.rows[key] = values, raw

    def select(self, columns, condition):
        if columns == ["count()", "sum(revision)"]:
            return [struct.pack("<QQ", len(self.rows), sum(row["revision"] for row, _ in self.rows.values()) % 2**64)]
        condition = re.sub(r"IN \((.*?)\)", r"in {\1}", re.sub(r" LIMIT \d+", "", condition or "1"))
        condition = re.sub(r"arrayExists\(id -> id in (.*), run_ids\)", r"\1 & set(run_ids)", condition)
        holds = compile(condition.lower().replace(" = ", " == "), "condition", "eval")
        return [b"".join(raw[name] for name in columns) for row, raw in self.rows.values() if eval(holds, {}, row)]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        parameters = dict(urllib.parse.parse_qsl(self.path[2:]))
        sql = parameters["query"] if "query" in parameters else body.decode()
        account = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
        with self.server.lock:
            self.server.requests.append((sql, parameters))
            if account != self.server.account:
                answer = 403, b"Code: 516. DB::Exception: Authentication failed."
            else:
                answer = self.server.fault(sql, lambda: self.server.answer(sql, body))
        if answer is not None:
            self.send_response(answer[0])
            self.send_header("Content-Length", str(len(answer[1])))
            self.end_headers()
            self.wfile.write(answer[1])

    def log_message(self, *_):
        pass


def no_fault(_sql, answer):
    return 200, answer()


class Mock(http.server.ThreadingHTTPServer):
    """`fault(sql, answer)` gives a status and a body, or None to hang up. `answer()` runs the statement."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"clickhouse://127.0.0.1:{self.server_port}/team"
        self.lock = threading.Lock()
        self.fault = no_fault
        self.account = "default:"
        self.settings = {"insert_distributed_sync": "0", "skip_unavailable_shards": "0"}
        self.version = 1
        self.tables = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients are killed in the middle of a request."""

    def answer(self, sql, body):
        name = re.search(r"`team`\.(\w+)|$", sql)[1]
        if sql.startswith("CREATE TABLE"):
            self.tables.setdefault(name, Table(sql))
        elif sql.startswith("CREATE VIEW"):
            self.tables.setdefault(name, None)
        elif sql.startswith("INSERT"):
            self.tables[name].insert(body)
        elif sql.startswith("SELECT 1, "):
            return b"".join(b"\1" + row for row in self.select(sql, name))
        return b""

    def select(self, sql, name):
        if "system.settings" in sql:
            return [text(key) + text(value) for key, value in self.settings.items()]
        if "system.tables" in sql:
            return [text(each) for each in self.tables]
        if name == "runboard_schema":
            return [struct.pack("<I", self.version) if "version" in sql else text("")]
        columns, condition = re.fullmatch(
            r"SELECT 1, (.*) FROM \S+ FINAL(?: WHERE (.*))? FORMAT RowBinary", sql
        ).groups()
        return self.tables[name].select(columns.split(", "), condition)
