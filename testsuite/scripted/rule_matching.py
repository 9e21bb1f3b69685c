"""Facts, edges and estimates, seen through the nodes that a rule matches."""
import re

from harness.checks import Context
from harness.process import require, tool
from scripted.rule_files import SAMPLES, build, compile_only, rule_flags

SHAPES = SAMPLES / "shapes.c"

# Each query, and a piece of each line of shapes.c on which it finds x.
FOUND = {
    "(x:loop) where x.iterations = 10 and x.bounded": ["i < 10;", "i <= 20"],
    "(x:loop) where x.iterations = 30 or x.iterations = 40": ["i != 0", "table + 40"],
    "(x:loop) where x.iterations = 50": ["++k"],
    "(x:loop) where not x.bounded and x.iterations = 100 and x.duration > 1000s and x.estimate < 1us":
        ["i < n"],
    "(x:loop) where x.duration > 300us and x.duration < 3ms": ["i < 1000"],
    "(x:loop) where x.carries_value and not x.stores": ["i < 1000", "j < 1000", "i < 3;"],
    '(f:function "checked") -[:contains]-> (x:call "nest") where f.duration < 10ns': ["    nest();"],
    '(:function "nest") -[:contains*]-> (x:loop) where x.depth = 1': ["j < 1000"],
    '(:call "slow") -[:flow*]-> (x:call)': ["slow(first", "slow(3)", "slow(seed)"],
    '(x:call) -[:flow*]-> (:loop)': ["slow(6)"],
    '(:call "slow") -[:data*]-> (x:call|loop)': ["slow(first", "i < 3;", "slow(seed)"],
    '(a:call "slow") -[:flow*]-> (x:call) where not (a) -[:data*]-> (x)': ["slow(3)"],
    '(f:function) -[:contains]-> (x:call) where f.recursive_calls = 2 and (f) -[:calls*]-> (f)':
        ["tree(n - 1)"],
    '(x:call) -[:calls*]-> (:function) -[:contains]-> (:loop)': ["    nest();"],
}


def test_queries(context: Context) -> None:
    lines = SHAPES.read_text().splitlines()
    for query, pieces in FOUND.items():
        expected = {number for number, line in enumerate(lines, 1) if any(piece in line for piece in pieces)}
        flags = rule_flags(context, f'match {query} apply before(x, "found", x.line)')
        outcome = compile_only(context, SHAPES, ["-fdump-tree-optimized=stdout", *flags])
        found = {int(line) for line in re.findall(r"\bfound\)? \((\d+)\)", outcome.text)}
        require(outcome.status == 0 and found == expected,
                f"{query} finds lines {found}, not {expected}\n{outcome.stderr.decode()}")


def test_short_loops_are_explained(context: Context) -> None:
    for threshold, explained in (("100us", 6), ("1s", 7), ("0", 0)):
        flags = ["-fopt-info-missed", f"-fplugin-arg-libpar-threshold={threshold}"]
        text = compile_only(context, SHAPES, flags).text
        remarks = re.findall(r"it takes about [\d.]+ [num]s, and the threshold is (?:100 us|1 s)", text)
        require(len(remarks) == explained, f"at {threshold}: {remarks}")


def test_a_profile_gives_trip_counts(context: Context) -> None:
    source = SAMPLES / "trips.c"
    tool([build(context, source, ["-fprofile-generate"])], context.scratch)
    for option, is_short in (("-fno-profile-use", False), ("-fprofile-use", True)):
        flags = ["-O2", "-fopt-info-missed", *context.toolchain.plugin_flags(), option]
        text = context.toolchain.build(source, context.scratch / "app", flags)
        require(("and the threshold is" in text) == is_short, f"with {flags}:\n{text}")
