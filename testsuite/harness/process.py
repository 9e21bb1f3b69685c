"""Runs tools and test programs, and records what they leave behind."""
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

Command = Sequence[str | Path]

TOOL_SECONDS = 900
PROGRAM_SECONDS = 60
# The caller's settings for the runtime, or for an enclosing make, must not reach a test.
DROPPED_VARIABLES = ("PAR_", "OMP_", "GOMP_", "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "DESTDIR")


class Failure(Exception):
    """A test's verdict, as opposed to a fault in the harness."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: bytes
    seconds: float

    @property
    def text(self) -> str:
        return (self.stdout + self.stderr).decode(errors="replace")


def execute(command: Command, folder: Path, variables: Mapping[str, str] | None = None,
            limit: int = TOOL_SECONDS, executable: Path | None = None) -> Outcome:
    environment = {key: value for key, value in os.environ.items() if not key.startswith(DROPPED_VARIABLES)}
    environment |= {"LC_ALL": "C", **(variables or {})}
    start = time.perf_counter()
    with subprocess.Popen(command, executable=executable, cwd=folder, env=environment,
                          start_new_session=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            stdout, stderr = child.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            raise Failure(f"{executable or command[0]} was still running after {limit} s") from None
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
    return Outcome(child.wait(), stdout, stderr, time.perf_counter() - start)


def tool(command: Command, folder: Path, variables: Mapping[str, str] | None = None) -> str:
    """Runs a command that has to succeed, and returns all that it printed."""
    outcome = execute(command, folder, variables)
    require(outcome.status == 0,
            f"status {outcome.status} from {shlex.join(map(str, command))}\n{outcome.text}")
    return outcome.text


@dataclass(frozen=True)
class Site:
    """One entry of PAR_STATS."""
    function: str
    pattern: str
    parallel_runs: int
    tasks_elsewhere: int
    guard_failures: int
    commits: int
    retries: int
    seconds: dict[str, float]


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    files: dict[str, bytes]
    sites: list[Site] = field(default_factory=list)

    def shared_functions(self) -> set[str]:
        """The functions with a site that ran a task on another thread."""
        return {site.function for site in self.sites if site.tasks_elsewhere}


def read_sites(path: Path) -> list[Site]:
    # A program that never reaches a site does not load the runtime, and so writes no file.
    if not path.exists():
        return []
    return [Site(entry["site"].partition(" ")[2], entry["pattern"], entry["parallel_runs"],
                 entry["tasks_elsewhere"], entry["guard_failures"], entry["commits"], entry["retries"],
                 {part: entry[f"{part}_ns"] / 1e9 for part in ("time", "work", "span", "head", "tail")})
            for entry in json.loads(path.read_text())["sites"]]


def run_program(binary: Path, arguments: Sequence[str] = (), threads: int = 2, stats: bool = True,
                openmp: bool = False) -> Run:
    """Runs in an empty folder and under a fixed name, since messages such as assert's show the name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, stats_file = Path(scratch, "cwd"), Path(scratch, "stats.json")
        folder.mkdir()
        variables = {"PAR_THREADS": str(threads)}
        if openmp:
            variables["OMP_NUM_THREADS"] = str(threads)
        if stats:
            variables["PAR_STATS"] = str(stats_file)
        outcome = execute(["program", *arguments], folder, variables, PROGRAM_SECONDS, binary)
        files = {str(path.relative_to(folder)): path.read_bytes()
                 for path in folder.rglob("*") if path.is_file()}
        return Run(outcome, files, read_sites(stats_file))


def require_same_text(name: str, plain: bytes, got: bytes) -> None:
    for number, (want, have) in enumerate(zip_longest(plain.splitlines(True), got.splitlines(True)), 1):
        require(want == have, f"{name}, line {number}: {have!r:.200}, but the plain build has {want!r:.200}")


def require_same(plain: Run, got: Run) -> None:
    require(got.outcome.status == plain.outcome.status,
            f"status {got.outcome.status}, but the plain build has {plain.outcome.status}\n"
            + got.outcome.stderr[-500:].decode(errors="replace"))
    require_same_text("stdout", plain.outcome.stdout, got.outcome.stdout)
    require_same_text("stderr", plain.outcome.stderr, got.outcome.stderr)
    require(got.files.keys() == plain.files.keys(),
            f"wrote {sorted(got.files)}, but the plain build wrote {sorted(plain.files)}")
    for name, content in plain.files.items():
        require_same_text(name, content, got.files[name])
