"""The processes that the runtime finds itself in."""
import os
from pathlib import Path

from harness.checks import Context, run_plain
from harness.process import execute, require, run_program
from scripted.sample import FUNCTION_OF_PATTERN, SAMPLE, build_sample

HOST = Path(__file__).with_name("host.c")


def test_library_is_called_and_unloaded(context: Context) -> None:
    library = build_sample(context, ["-fPIC", "-shared", *context.toolchain.plugin_flags("threshold=0")])
    host = context.scratch / "host"
    context.toolchain.build(HOST, host, ["-fopenmp", "-pthread"])
    lines = run_plain(context, SAMPLE, ["-O2"]).outcome.stdout.splitlines()
    for way, calls in {"directly": 2, "threads": 6, "openmp": 6}.items():
        run = run_program(host, [way, str(library)])
        require(run.outcome.status == 0 and sorted(run.outcome.stdout.splitlines()) == sorted(lines * calls),
                f"{way}: status {run.outcome.status}\n{run.outcome.text}")
        require(run.shared_functions() >= set(FUNCTION_OF_PATTERN.values()), f"{way}: {run.sites}")


def test_scarce_resources(context: Context) -> None:
    """Under the lower memory limits there is no room for the runtime, or for its threads."""
    binary = build_sample(context, context.toolchain.plugin_flags("threshold=0"))
    plain = run_plain(context, SAMPLE, ["-O2"]).outcome
    limits = [["taskset", "-c", str(min(os.sched_getaffinity(0)))], ["prlimit", "--stack=131072"],
              *(["prlimit", f"--as={megabytes << 20}"] for megabytes in (4, 40, 200, 500, 1000))]
    for limit in limits:
        for threads in ("2", "64"):
            outcome = execute([*limit, binary], context.scratch, {"PAR_THREADS": threads})
            require((outcome.status, outcome.text) == (0, plain.text),
                    f"{limit}, {threads} threads: status {outcome.status}\n{outcome.text}")
