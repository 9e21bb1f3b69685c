"""The processes that the runtime finds itself in."""
import os
import re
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


def test_results_of_an_inner_loop_are_bounded(context: Context) -> None:
    """The terms of the last row's sums would take more memory than there is, and no estimate can tell."""
    source, binary = context.scratch / "terms.c", context.scratch / "terms"
    source.write_text("""int printf(const char *, ...);
        long lengths[40], ends[40];
        int main(int argc, char **argv) {
            for (int row = 0; row < 40; row++) lengths[row] = row < 39 ? 100 : 12000000L * argc;
            double a = 0, b = 0, c = 0, d = 0;
            for (int row = 0; row < 40; row++) {
                unsigned long at = 1, x = row, length = lengths[row];
                for (; at / 2 < length; at++) {
                    x = x * 77777 % (at + 9) * 9999 / (at % 8 + 1) % (at + 5) + 3;
                    a += (double)x, b += (double)(x ^ at), c += (double)(x >> 2), d += (double)(x | 5);
                }
                ends[row] = at;
            }
            printf("%a %a %a %a %ld", a, b, c, d, ends[39]);
        }""")
    flags = ["-O2", "-fopt-info-optimized", *context.toolchain.plugin_flags("threshold=0")]
    said = context.toolchain.build(source, binary, flags)
    require(re.search(r"terms.c:6:.*runs in parallel", said), said)
    outcome = execute(["prlimit", f"--as={900 << 20}", binary], context.scratch, {"PAR_THREADS": "2"})
    require((outcome.status, outcome.text) == (0, run_plain(context, source, ["-O2"]).outcome.text),
            f"status {outcome.status}\n{outcome.text}")
