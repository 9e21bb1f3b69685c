"""The flags that users build with."""
from generator.check import write_program
from harness.checks import Context, run_plain, run_with_plugin
from harness.process import Failure, require, tool
from scripted.sample import SAMPLE, build_sample, require_parallel, run_sample

SHARING = ["-O0", "-Og", "-O1", "-O3", "-Ofast", "-Os", "-march=native", "-g -fcompare-debug", "-flto",
           "-fopenmp", "-D_FORTIFY_SOURCE=2", "-Wall -Wextra -Werror", "-fsanitize=leak", "-no-pie -fno-pie"]


def test_each_still_shares(context: Context) -> None:
    for flags in SHARING:
        try:
            binary = build_sample(context, [*context.toolchain.plugin_flags(), *flags.split()])
            require_parallel(context, binary)
        except Failure as failure:
            raise Failure(f"with {flags}: {failure}") from None


def test_sanitizers_see_the_original_code(context: Context) -> None:
    for sanitizer in ("address", "thread"):
        flags = [*context.toolchain.plugin_flags(), f"-fsanitize={sanitizer}", "-O2", "-S",
                 "-fopt-info-missed"]
        said = tool(context.toolchain.command(SAMPLE, context.scratch / "app.s", flags), context.scratch)
        require(f"nothing runs in parallel under -fsanitize={sanitizer}" in said, f"no remark in\n{said}")
        require("par_api" not in (context.scratch / "app.s").read_text(), f"a site under {sanitizer}")
    run_sample(context, build_sample(context, [*context.toolchain.plugin_flags(), "-fsanitize=undefined"]))


def test_objects_are_reproducible(context: Context) -> None:
    """The compiler's addresses differ from run to run, so an order that rests on them would show."""
    flags = ["-c", "-O2", "-g", "-w", *context.toolchain.plugin_flags("threshold=0")]
    for seed in range(4):
        source, objects = write_program(seed, context.scratch), set()
        for name in ("one.o", "other.o"):
            command = context.toolchain.command(source, context.scratch / name, flags)
            tool(command, context.scratch, {"CCACHE_DISABLE": "1"})
            objects.add((context.scratch / name).read_bytes())
        require(len(objects) == 1, f"seed {seed} gave two different objects")


def test_vectorised_tasks_keep_their_rounding(context: Context) -> None:
    """GCC 11 and 12 drop these conversions from vectors, so the reference is not optimised."""
    source = context.scratch / "rounding.c"
    source.write_text("""#include <stdio.h>
double given[2000], rounded[2000];
__attribute__((noinline)) static void pair(double *restrict to, const double *restrict from)
{ float x = from[0], y = from[1]; to[0] = x; to[1] = y; }
int main(void) {
    for (int i = 0; i < 2000; i++) given[i] = 1.0 / (i + 3);
    for (int i = 0; i < 2000; i += 2) pair(rounded + i, given + i);
    for (int i = 0; i < 2000; i += 333) printf("%a\\n", rounded[i]);
}""")
    flags = ["-O2", *context.toolchain.plugin_flags("threshold=0")]
    _, run = run_with_plugin(context, source, flags, run_plain(context, source, ["-O0"]))
    require("main" in run.shared_functions(), f"nothing ran in parallel: {run.sites}")
