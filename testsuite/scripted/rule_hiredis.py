"""rules=hiredis, against a Redis server of the test's own on a Unix socket."""
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.checks import Context
from harness.process import PROGRAM_SECONDS, execute, require
from scripted.rule_files import SAMPLES, as_cxx, build

REMOTE = SAMPLES / "remote.c"


def reads_so_far(address: Path) -> int:
    """The server reads once for each round trip."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address))
        connection.sendall(b"INFO stats\r\nQUIT\r\n")
        return int(re.findall(rb"total_reads_processed:(\d+)", connection.makefile("rb").read())[0])


@contextmanager
def redis_server(folder: Path) -> Iterator[Path]:
    address = folder / "redis.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", str(address), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            deadline = time.monotonic() + PROGRAM_SECONDS
            while not address.exists() and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            yield address
        finally:
            server.terminate()
            server.communicate()


def test_round_trips(context: Context) -> None:
    plain = context.scratch / "plain"
    context.toolchain.build(REMOTE, plain, ["-O2", "-lhiredis"])
    with redis_server(context.scratch) as address:
        for source, level in ((REMOTE, "-O0"), (REMOTE, "-O2"), (as_cxx(context, REMOTE), "-O2")):
            batched = build(context, source, [level, "-g", "-fplugin-arg-libpar-rules=hiredis", "-lhiredis"])
            for mode, status in (("keep", 0), ("lose", 3)):
                expected = execute([plain, address, mode], context.scratch)
                before = reads_so_far(address)
                got = execute([batched, address, mode], context.scratch)
                trips = reads_so_far(address) - before
                require(got.text == expected.text and got.status == expected.status == status, got.text)
                # 1400 commands: 1000 in windows of 64, and 100 times a batch of three and one that needs it.
                require(216 <= trips < 230, f"{trips} round trips")
