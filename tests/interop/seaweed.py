"""A real S3 server on loopback, which checks signatures: SeaweedFS."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

import viewer

KEY, SECRET = "testkey", "test/secret+word"


def free_ports(count):
    """SeaweedFS also takes each port + 10000."""
    ports = []
    while len(ports) < count:
        port = viewer.free_port() - 20000
        with contextlib.suppress(OSError), socket.socket() as low, socket.socket() as high:
            low.bind(("127.0.0.1", port))
            high.bind(("127.0.0.1", port + 10000))
            if all(abs(port - other) not in (0, 10000) for other in ports):
                ports.append(port)
    return ports


class Store:
    def __init__(self, port):
        self.endpoint = f"http://127.0.0.1:{port}"
        self.environment = {"S3_ENDPOINT": self.endpoint, "AWS_ACCESS_KEY_ID": KEY, "AWS_SECRET_ACCESS_KEY": SECRET}

    def put(self, files):
        """Takes {"bucket/key": path}, and returns whether all went up. A bucket's name alone makes that bucket."""
        lines = []
        for key, path in files.items():
            lines.append(f'url = "{self.endpoint}/{urllib.parse.quote(key)}"\n')
            lines.append(f"upload-file = {json.dumps(str(path), ensure_ascii=False)}\n")
        command = ["curl", "--silent", "--fail", "--fail-early", "--globoff", "--noproxy", "*", "--config", "-"]
        command += ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", f"{KEY}:{SECRET}"]
        command += ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        return (
            subprocess.run(command, input="".join(lines), text=True, stdout=subprocess.DEVNULL, check=False).returncode
            == 0
        )

    def put_tree(self, folder, prefix):
        return self.put({f"{prefix}/{path.relative_to(folder)}": path for path in folder.rglob("*") if path.is_file()})


@contextlib.contextmanager
def store():
    """Yields one with the bucket "logs"."""
    master, volume, filer, s3 = free_ports(4)
    with tempfile.TemporaryDirectory() as folder:
        identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        Path(folder, "empty").touch()
        command = [Path(os.environ["RUNBOARD_FRAMEWORKS"], "seaweedfs/bin/weed"), "server", f"-dir={folder}"]
        command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", f"-master.port={master}"]
        command += [f"-volume.port={volume}", f"-filer.port={filer}", "-s3", f"-s3.port={s3}", "-s3.port.iceberg=0"]
        command += ["-s3.config=s3.json", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.preStopSeconds=0"]
        command += [f"-filer.localSocket={folder}/filer.sock", f"-s3.localSocket={folder}/s3.sock"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                running, deadline = Store(s3), time.monotonic() + 60
                while not running.put({"logs": Path(folder, "empty")}):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("SeaweedFS did not start")
                    time.sleep(0.2)
                yield running
            finally:
                process.kill()
