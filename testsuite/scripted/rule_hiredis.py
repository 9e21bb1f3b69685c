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
HIREDIS = ["-g", "-fplugin-arg-libpar-rules=hiredis", "-lhiredis"]
KEYS = range(128)

# The round trips of each shape of remote.c, of which most make 128 calls.
TRIPS = {"fill": 2, "successive": 2, "printing": 2, "printing_changes": 128, "summing": 2, "nested": 2,
         "branching": 8, "chasing": 128, "searching": 5, "stopping": 11, "fenced": 3, "interleaved": 9,
         "alternating": 8, "malformed": 1, "losing": 2, "wrapped": 2, "announcing": 128,
         "persisting": 0}


def ask(address: Path, *commands: str) -> bytes:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address))
        connection.sendall("".join(f"{command}\r\n" for command in (*commands, "QUIT")).encode())
        return connection.makefile("rb").read()


def visit(context: Context, address: Path, binary: Path, shape: str) -> tuple[tuple[str, int, bytes], int]:
    """What a run shows and leaves on the server, and how many times the server wrote to it."""
    ask(address, *(f"SET key:{key} {(key * 7 + 1) % len(KEYS)}" for key in KEYS), "CONFIG RESETSTAT")
    outcome = execute([binary, address, shape], context.scratch)
    writes = int(re.findall(rb"total_writes_processed:(\d+)", ask(address, "INFO stats"))[0])
    return (outcome.text, outcome.status, ask(address, *(f"GET key:{key}" for key in KEYS))), writes - 1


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
        expected = {shape: visit(context, address, plain, shape)[0] for shape in TRIPS}
        for source, level in ((REMOTE, "-O0"), (REMOTE, "-O2"), (as_cxx(context, REMOTE), "-O2")):
            batched = build(context, source, [level, *HIREDIS])
            visits = {shape: visit(context, address, batched, shape) for shape in TRIPS}
            for shape, (seen, _) in visits.items():
                require(seen == expected[shape], f"{shape} of {source.name} at {level}: {seen}")
            trips = {shape: count - 1 for shape, (_, count) in visits.items()}
            inlined = {"wrapped": 128} if level == "-O0" else {}
            require(trips == TRIPS | inlined, f"{source.name} at {level}: {trips}")


def test_fortran(context: Context) -> None:
    source, plain = SAMPLES / "remote.f90", context.scratch / "plain"
    context.toolchain.build(source, plain, ["-O2", "-lhiredis"])
    batched = build(context, source, HIREDIS)
    with redis_server(context.scratch) as address:
        expected, _ = visit(context, address, plain, "")
        got = visit(context, address, batched, "")
        require(got == (expected, 2), str(got))
