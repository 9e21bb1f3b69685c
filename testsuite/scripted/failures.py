"""A task's failure arrives where the sequential program's would, and a crash leads to the failing line."""
import json
import re
import signal
from itertools import product
from pathlib import Path

from harness.checks import Context
from harness.process import Failure, execute, require, require_same, run_program, tool

SAMPLES = Path(__file__).with_name("failure_samples")
POSITIONS = (0, 24, 47)
SOURCE = SAMPLES / "crash.c"
LINE = next(f"crash.c:{number}" for number, text in enumerate(SOURCE.read_text().splitlines(), 1)
            if "the failing line" in text)
TWO_THREADS = {"PAR_THREADS": "2"}
GDB = ["gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off", "-iex", "handle SIGBUS noprint"]


def require_failed_task(context: Context, command: list[str | Path], position: int) -> None:
    """Under threshold=0 the first task runs on another thread. It is not counted there if it fails."""
    stats = context.scratch / "stats.json"
    stats.unlink(missing_ok=True)
    execute(command, context.scratch, TWO_THREADS | {"PAR_STATS": str(stats)})
    sites = json.loads(stats.read_text())["sites"]
    require(any(site["bails"] == 1 and (site["tasks_elsewhere"] or position == 0) for site in sites),
            f"no task failed in a parallel run: {sites}")


def check_each_failure(context: Context, source: Path, kinds: int, flags: list[str]) -> None:
    plain, parallel = context.scratch / "plain", context.scratch / "parallel"
    context.toolchain.build(source, plain, flags)
    context.toolchain.build(source, parallel, flags + context.toolchain.plugin_flags("threshold=0"))
    for kind, position in product(range(kinds), POSITIONS):
        arguments = [str(kind), str(position)]
        try:
            for ending in (arguments, [*arguments, "caught"]):
                require_same(run_program(plain, ending), run_program(parallel, ending))
            require_failed_task(context, [parallel, *arguments, "caught"], position)
        except Failure as failure:
            raise Failure(f"with the arguments {arguments}: {failure}") from None


def test_each_kind_in_each_position(context: Context) -> None:
    check_each_failure(context, SAMPLES / "each_kind.cc", 10, ["-O2"])


def test_fortran_stops(context: Context) -> None:
    check_each_failure(context, SAMPLES / "stop.f90", 2, ["-O2", "-fno-backtrace"])


def build(context: Context) -> Path:
    binary = context.scratch / "crash"
    context.toolchain.build(SOURCE, binary, ["-O2", "-g", *context.toolchain.plugin_flags("threshold=0")])
    return binary


def trace_of(context: Context, binary: Path, how: str, iteration: int) -> tuple[str, list[str]]:
    """Returns the trace's heading, and the functions in it. Its first frame must be the failing line."""
    outcome = execute([binary, how, str(iteration)], context.scratch, TWO_THREADS | {"PAR_BACKTRACE": "1"})
    trace = outcome.stderr.decode()
    require(outcome.status == -signal.SIGSEGV, f"status {outcome.status}\n{trace}")
    frames = re.findall(r"#\d+ (\w+)\S* \(.*\+(0x\w+)\)", trace)
    require(frames and LINE in tool(["addr2line", "-e", binary, frames[0][1]], context.scratch), trace)
    return trace.splitlines()[0], [function for function, _ in frames]


def test_backtrace(context: Context) -> None:
    binary = build(context)
    for iteration in POSITIONS:
        heading, functions = trace_of(context, binary, "fill", iteration)
        require(re.fullmatch(r"libpar: SIGSEGV in a task of crash.c:\S+ fill", heading), heading)
        require(functions[:4] == ["convert", "fill", "fill", "main"], f"the task's stack is {functions}")
        heading, functions = trace_of(context, binary, "print", iteration)
        require(heading.endswith("the program's own code") and functions[:3] == ["convert", "print", "main"],
                f"{heading}: {functions}")
    quiet = execute([binary, "fill", "0"], context.scratch, TWO_THREADS)
    require(quiet.status == -signal.SIGSEGV and not quiet.stderr, f"unasked, it says {quiet.text}")


def test_gdb_and_core(context: Context) -> None:
    binary = build(context)
    for how in ("fill", "print"):
        live = tool([*GDB, "-ex", "run", "-ex", "bt", "-ex", "gcore dump", "--args", binary, how, "0"],
                    context.scratch, TWO_THREADS)
        dead = tool([*GDB, "-ex", "bt", binary, "dump"], context.scratch)
        for text in (live, dead):
            require(re.search(rf"#0 .*convert.* at \S*{LINE}\n#1 .* in {how}", text), text)
