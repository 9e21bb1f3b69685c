"""A quick set from the program generator. fuzz.py runs any number."""
from generator.check import check_seed, write_program
from generator.program import generate
from harness.checks import Context, run_plain
from harness.process import require, require_same, tool


def test_quick_set(context: Context) -> None:
    seeds = range(40)
    parallel = sum(check_seed(context, seed) for seed in seeds)
    require(2 * parallel >= len(seeds), f"only {parallel} of {len(seeds)} programs ran in parallel")


def test_seed_decides_the_program(_: Context) -> None:
    require(generate(1) == generate(1), "one seed gave two programs")
    require(generate(1).partition("*/")[2] != generate(2).partition("*/")[2], "two seeds gave one program")


def test_behaviour_is_defined(context: Context) -> None:
    """A sanitizer's report, or a change from -O0 to -O3, would show in the comparison."""
    for seed in range(8):
        source = write_program(seed, context.scratch)
        checked = run_plain(context, source, ["-O0", "-fsanitize=address,undefined"])
        require_same(checked, run_plain(context, source, ["-O3"]))


def test_scheduling_is_bounded(context: Context) -> None:
    """isl's cuts never end on a nest of this program."""
    source = write_program(10247, context.scratch)
    flags = ["-S", "-O2", "-fopt-info-missed", *context.toolchain.plugin_flags("threshold=0")]
    said = tool(context.toolchain.command(source, context.scratch / "nests.s", flags), context.scratch)
    require("finding a better one would take too long" in said, said)
