"""A real ClickHouse cluster on loopback, for the tests and benchmarks that need one."""

import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

from viewer import free_port

CLUSTER = "team"
PASSWORD = "pass word&<1>"

CONFIG = """<yandex>
  <logger><level>warning</level><log>{folder}/log</log><errorlog>{folder}/errors</errorlog></logger>
  <path>{folder}/data/</path>
  <listen_host>127.0.0.1</listen_host>
  <http_port>{http}</http_port>
  <tcp_port>{native}</tcp_port>
  <users_config>{folder}/users.xml</users_config>
  <mark_cache_size>5368709120</mark_cache_size>
  <remote_servers><{cluster}>{shards}</{cluster}></remote_servers>
  {more}
</yandex>"""
SHARD = "<shard><replica><host>127.0.0.1</host><port>{}</port></replica></shard>"
TLS = """<https_port>{port}</https_port>
  <openSSL><server>
    <certificateFile>{folder}/certificate.pem</certificateFile><privateKeyFile>{folder}/key.pem</privateKeyFile>
    <verificationMode>none</verificationMode>
  </server></openSSL>"""
USER = """<{0}><password><![CDATA[{1}]]></password><networks><ip>127.0.0.1</ip></networks>
    <profile>{0}</profile><quota>default</quota></{0}>"""
# "careless" and "stubborn" would take a part of the rows for all of them, and the second cannot change that.
PROFILES = {
    "default": "<log_queries>1</log_queries>",
    "reader": "<readonly>1</readonly>",
    "careless": "<skip_unavailable_shards>1</skip_unavailable_shards>",
    "stubborn": "<skip_unavailable_shards>1</skip_unavailable_shards><readonly>1</readonly>",
}


def ask(port: int, sql: str, rows: bytes = b"") -> str:
    url = f"http://127.0.0.1:{port}/?{urllib.parse.urlencode({'query': sql})}"
    try:
        with urllib.request.urlopen(url, rows) as answer:
            return str(answer.read().decode())
    except urllib.error.HTTPError as error:
        raise RuntimeError(error.read().decode()) from None


class Node:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.http, self.https, self.native = free_port(), free_port(), free_port()
        self.process: subprocess.Popen[bytes] | None = None

    def configure(self, shards: list["Node"]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        listed = "".join(SHARD.format(shard.native) for shard in shards)
        tls = TLS.format(port=self.https, folder=self.folder.parent)
        (self.folder / "config.xml").write_text(
            CONFIG.format(
                folder=self.folder, http=self.http, native=self.native, cluster=CLUSTER, shards=listed, more=tls
            )
        )
        profiles = "".join(f"<{name}>{settings}</{name}>" for name, settings in PROFILES.items())
        users = "".join(USER.format(name, "" if name == "default" else PASSWORD) for name in PROFILES)
        (self.folder / "users.xml").write_text(
            f"<yandex><profiles>{profiles}</profiles><users>{users}</users><quotas><default/></quotas></yandex>"
        )

    def start(self) -> None:
        command = ["/usr/sbin/clickhouse-server", f"--config-file={self.folder}/config.xml"]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                ask(self.http, "SELECT 1")
                return
            except OSError:
                time.sleep(0.05)
        raise RuntimeError(f"ClickHouse has ended: {(self.folder / 'errors').read_text()}")

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()


class Cluster:
    """Two shards, and no ZooKeeper. All accounts but "default" have PASSWORD."""

    def __init__(self, folder: Path) -> None:
        self.certificate = folder / "certificate.pem"
        self.nodes = [Node(folder / f"shard{number}") for number in range(2)]
        for node in self.nodes:
            node.configure(self.nodes)
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [*request.split(), "-keyout", folder / "key.pem", "-out", self.certificate], check=True, capture_output=True
        )

    def __enter__(self) -> "Cluster":
        for node in self.nodes:
            node.start()
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.kill()

    def add_shard(self) -> None:
        self.nodes.append(Node(self.certificate.parent / f"shard{len(self.nodes)}"))
        for node in self.nodes:
            node.stop()
            node.configure(self.nodes)
            node.start()

    def url(self, database: str) -> str:
        return f"clickhouse://{','.join(f'127.0.0.1:{node.http}' for node in self.nodes)}/{database}"

    def ask(self, sql: str) -> str:
        return ask(self.nodes[0].http, sql)
