"""What only the user's word can tell: a library's effects, and a loop's private and reduction variables."""
from pathlib import Path

from harness.checks import Context, run_plain
from harness.process import require, run_program, tool
from scripted.rule_files import SAMPLES, as_cxx, build, compile_only, require_error, rule_flags

FORCED = ["-fplugin-arg-libpar-threshold=0"]
SMOOTH = ('match (c:call "smooth") apply reads(c, 1, c.argument(3), 8), fills(c, 2, c.argument(3), 8), '
          "computes(c, 20us)")


def shared_functions(context: Context, source: Path, flags: list[str], *bodies: str) -> set[str]:
    """Those that ran in parallel under these rules, in a run that must print what the plain build does."""
    run = run_program(build(context, source, [*FORCED, *rule_flags(context, *bodies), *flags]))
    plain = run_plain(context, source, ["-O2", *flags]).outcome
    require(run.outcome.text == plain.text and run.outcome.status == 0, f"{source.name}: {run.outcome.text}")
    return set(run.shared_functions()) - {"main", "client"}


def test_declared_effects(context: Context) -> None:
    vendor = context.scratch / "vendor.o"
    context.toolchain.build(SAMPLES / "vendor.c", vendor, ["-O2", "-c"])
    client, everything = SAMPLES / "client.c", {"rows", "through_scratch", "printing"}
    for source, bodies, expected in (
            (client, [SMOOTH, 'match (c:call "weigh") apply computes(c)'], everything),
            (as_cxx(context, client), [SMOOTH, 'match (c:call "weigh") apply computes(c)'], everything),
            (client, ['match (c:call "smooth") apply reads(c, 1, c.argument(3), 8)'], set()),
            (SAMPLES / "client.f90", [SMOOTH], {"rows"})):
        shared = shared_functions(context, source, [str(vendor)], *bodies)
        require(shared == expected, f"{source.name} shares {shared} under {bodies}")


def test_private_and_reduction(context: Context) -> None:
    rules = [f'match (:function "{function}") -[:contains]-> (l:loop) apply {action}(l, "{name}")'
             for function, action, name in (("dot", "reduction", "total"), ("stack", "private", "work"),
                                            ("accumulate", "reduction", "energy"),
                                            ("rescale", "private", "scale"))]
    named, everything = SAMPLES / "named.c", {"dot", "stack", "accumulate", "rescale"}
    marked = ["-fplugin-arg-libpar-scope=marked"]
    for source, expected in ((named, everything), (as_cxx(context, named), everything),
                             (SAMPLES / "named.f90", {"dot", "stack"})):
        run = run_program(build(context, source, [*FORCED, *marked, *rule_flags(context, *rules)]))
        require(run.outcome.text == run_plain(context, source, ["-O2"]).outcome.text, run.outcome.text)
        require(run.shared_functions() == expected, f"{source.name} shares {run.shared_functions()}")


def test_independent_loops_and_private_blocks(context: Context) -> None:
    """The word reaches neither an inlined loop, nor addresses that are known to meet."""
    source = SAMPLES / "vouched.c"
    rules = [f'match (:function "{function}") -[:contains]-> (l:loop) apply {action}'
             for function, action in (("extend", "independent(l)"), ("shift", "independent(l)"),
                                      ("look_around", 'private(l, "work")'))]
    plain = run_plain(context, source, ["-O2"]).outcome
    for flags in (["-fchecking=2"], ["-O0"]):
        run = run_program(build(context, source, [*FORCED, *rule_flags(context, *rules), *flags]))
        require(run.outcome.text == plain.text, f"{flags}: {run.outcome.text}")
        unchecked = {site.function for site in run.sites if site.tasks_elsewhere and not site.commits}
        require(unchecked - {"main", "extend_row"} == {"extend", "look_around"}, f"{flags}: {unchecked}")


def test_only_a_named_sum_is_regrouped(context: Context) -> None:
    source = context.scratch / "sums.c"
    source.write_text("""int printf(const char *, ...);
        int main(void) {
            double named = 0, exact = 0;
            for (int i = 1; i < 100000; i++) { named += i; exact += 1.0 / i; }
            printf("%a %a", named, exact);
        }""")
    flags = rule_flags(context, 'match (l:loop) apply reduction(l, "named")')
    printed = tool([build(context, source, [*FORCED, *flags])], context.scratch)
    require(printed == run_plain(context, source, ["-O2"]).outcome.stdout.decode(), printed)


def test_mistaken_words(context: Context) -> None:
    for bodies, parts in (
            (['match (c:call "smooth") apply reads(c, 3, 8)'], ["argument 3 is not a pointer"]),
            (['match (c:call "smooth") apply reads(c, 1, c.argument(4))'], ["factor 1"]),
            (['match (c:call "weigh") apply computes(c)'] * 2, ["r0.rules", "r1.rules", "same site"]),
            (['match (l:loop) apply private(l, "scrach")'], ["'scrach' names no variable"])):
        require_error(compile_only(context, SAMPLES / "client.c", rule_flags(context, *bodies)), *parts)
