"""The archives, on nothing but the oldest glibc."""

import shutil
import socket

import viewer
from packages import BUILD, DEMO, ROOT, PackageTest, package, run, sysroot

ENTER_ROOT = 'for each in proc dev; do mount --rbind /$each "$0/$each"; done && exec chroot "$0" "$@"'
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"
HTTP2_SETTINGS = 4


class ArchiveTest(PackageTest):
    def unpack(self, architecture, folder):
        folder.mkdir(parents=True)
        run("tar", "-xf", package(f"*-{architecture}.tar.gz"), "--strip-components=1", "--directory", folder)
        return folder

    def build_plugin(self, project, prefix, *options):
        run(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            project,
            "-B",
            self.scratch / "plugin",
            f"-DCMAKE_PREFIX_PATH={prefix}",
            *options,
        )
        run("cmake", "--build", self.scratch / "plugin")
        return self.scratch / "plugin"

    def test_it_serves_the_demo_with_every_plugin_and_takes_another(self):
        root = self.scratch / "root"
        prefix = self.unpack("x86_64", root / "opt")
        others = shutil.ignore_patterns("*.a", "*.o", "gconv", "locale", "libstdc++*", "libgcc_s*", "libz*")
        shutil.copytree(sysroot("x86_64") / "lib64", root / "lib64", symlinks=True, ignore=others)
        shutil.copytree(DEMO, root / "logs")
        for folder in ("proc", "dev", "tmp", "plugins"):
            (root / folder).mkdir()
        port = viewer.free_port()
        chroot = ["unshare", "--map-root-user", "--mount", "sh", "-c", ENTER_ROOT, root, "/opt/bin/runboard"]
        with self.serving(*chroot, "--plugin_dir=/plugins", f"--debugger_port={port}", logdir="/logs") as board:
            modules = board.ask("/data/modules")["modules"]
            self.assertEqual([each for each in modules if each["state"] not in {"active", "no data", "declined"}], [])
            self.assertEqual(len(modules), len(list((ROOT / "plugins").iterdir())))
            with socket.create_connection(("127.0.0.1", port)) as debugger:
                debugger.sendall(HTTP2_PREFACE)
                self.assertEqual(debugger.recv(9, socket.MSG_WAITALL)[3], HTTP2_SETTINGS)

            # This system's linker would ask for its own, newer glibc.
            compiler = sysroot("x86_64").parents[1] / "bin/x86_64-conda-linux-gnu-g++"
            built = self.build_plugin(
                prefix / "share/doc/runboard/examples/hello", prefix, f"-DCMAKE_CXX_COMPILER={compiler}"
            )
            shutil.copy(built / "hello.so", root / "plugins")
            board.wait_until(lambda: board.ask("/data/plugin/hello/greeting"))

    def test_arm64_exports_the_same(self):
        flags = ["export", "--logdir", DEMO, "--no_cache"]
        emulated = [
            "qemu-aarch64-static",
            "-L",
            sysroot("aarch64"),
            self.unpack("aarch64", self.scratch / "arm") / "bin/runboard",
        ]
        native = self.unpack("x86_64", self.scratch / "x86") / "bin/runboard"
        for kind in ("scalars", "histograms", "text"):
            expected = run(BUILD / "bin/runboard", *flags, "--kind", kind)
            self.assertGreater(expected.count("\n"), 1)
            self.assertTrue(run(native, *flags, "--kind", kind) == expected, kind)
            self.assertTrue(run(*emulated, *flags, "--kind", kind) == expected, kind)

    def test_a_plugin_may_link_the_systems_protobuf_and_our_static_libraries(self):
        prefix = self.unpack("x86_64", self.scratch / "runboard")
        plugin = self.build_plugin(ROOT / "tests/package/own_protobuf", prefix)
        with self.serving(prefix / "bin/runboard", "--plugin_dir", plugin) as board:
            self.assertEqual(board.ask("/data/plugin/own_protobuf/text"), "value: 42\n")
            self.assertTrue(board.ask("/data/plugin/graphs/info"))
