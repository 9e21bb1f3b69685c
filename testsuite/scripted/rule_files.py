"""rules=FILE: reading and composing files, attributes, hooks and timers."""
import re
import tempfile
from pathlib import Path

from harness.checks import Context, run_plain
from harness.process import Outcome, execute, require, run_program, tool
from scripted.sample import SAMPLE, run_sample

SAMPLES = Path(__file__).with_name("rule_samples")
HOOKS = SAMPLES / "hooks.c"

# Each rule's body, and what hooks.c prints under it. Without rules that is "13 1.5".
HOOKED_OUTPUT = {
    'match (c:call "squ*") apply before(c, "show", c.argument(1))': "<2><3>13 1.5",
    'match (c:call "square") apply after(c, "show", c.result)': "<4><9>13 1.5",
    'match (c:call "half") apply after(c, "show_real", c.result)': "<1.5>13 1.5",
    'match (c:call "square") apply instead(c, "square_plus", 100)': "213 1.5",
    'match (c:call "square") where c.function = "main" apply instead(c, "square_plus", 1),'
    ' after(c, "show", c.result), before(c, "show", 0)': "<0><5><0><10>15 1.5",
    'match (f:function "half") apply before(f, "note", f.name, f.line), after(f, "show", 7)':
        "[half 11]<7>13 1.5",
    'match (l:loop) apply before(l, "show", l.iterations), after(l, "show", l.depth)': "<2><0>13 1.5",
    'match (w:write "level") apply after(w, "show", w.value)': "<4><13>13 1.5",
    'match (:loop) -[:contains]-> (r:read "level") apply after(r, "show", r.value)': "<0><4>13 1.5",
    'match (c:call) where c.argument(1) >= 0 apply before(c, "show", 1)': "13 1.5",
}


def rule_flags(context: Context, *bodies: str) -> list[str]:
    """Puts each body in a file of its own, as the rules r0, r1...

    The folder is new each time, since ccache goes by a rule file's name alone."""
    folder = Path(tempfile.mkdtemp(dir=context.scratch))
    paths = [folder / f"r{number}.rules" for number in range(len(bodies))]
    for path, body in zip(paths, bodies):
        path.write_text(f"rule {path.stem} {{ {body} }}\n")
    return [f"-fplugin-arg-libpar-rules={path}" for path in paths]


def as_cxx(context: Context, source: Path) -> Path:
    copy = context.scratch / f"{source.stem}.cc"
    copy.write_text(source.read_text())
    return copy


def build(context: Context, source: Path, flags: list[str]) -> Path:
    binary = context.scratch / "app"
    plugin = context.toolchain.plugin_flags()
    context.toolchain.build(source, binary, ["-O2", "-fchecking=2", *plugin, *flags])
    return binary


def compile_only(context: Context, source: Path, flags: list[str]) -> Outcome:
    flags = ["-c", *context.toolchain.plugin_flags(), *flags]
    return execute(context.toolchain.command(source, context.scratch / "unit.o", flags), context.scratch)


def require_error(outcome: Outcome, *parts: str) -> None:
    require(outcome.status == 1 and all(part in outcome.text for part in parts),
            f"no error with {parts}\n{outcome.text}")


def timer_counts(stderr: bytes) -> dict[str, int]:
    rows = re.findall(r"^ *(\d+) +[\d.]+ +[\d.]+  (.+)$", stderr.decode(), re.MULTILINE)
    return {name: int(count) for count, name in rows}


def test_hooks(context: Context) -> None:
    for body, expected in HOOKED_OUTPUT.items():
        for source, level in ((HOOKS, "-O0"), (HOOKS, "-O2"), (as_cxx(context, HOOKS), "-O2")):
            binary = build(context, source, [level, "-g", *rule_flags(context, body)])
            printed = tool([binary], context.scratch)
            require(printed.strip() == expected, f"{body} prints {printed!r} for {source.name} at {level}")


def test_files_compose_in_order(context: Context) -> None:
    flags = rule_flags(context, *(f'match (c:call "half") apply before(c, "show", {n})' for n in (1, 2)))
    for ordered, expected in ((flags, "<1><2>"), (flags[::-1], "<2><1>")):
        printed = tool([build(context, HOOKS, ordered)], context.scratch)
        require(printed.startswith(expected), f"{printed!r} does not start with {expected}")


def test_conflicts_name_both_rules(context: Context) -> None:
    for bodies in (['match (c:call "half") apply instead(c, "other")'] * 2,
                   [f'match (f:function "main") apply {no}parallelise(f)' for no in ("", "no_")]):
        outcome = compile_only(context, HOOKS, rule_flags(context, *bodies))
        require_error(outcome, "r0.rules:1:6", "r1.rules:1:6", "same site", "hooks.c:")


def test_mistakes(context: Context) -> None:
    for body, parts in {"match (c:call) aply time(c)": ["r0.rules:1:26", "expected", "'apply'", "^"],
                        'match (c:call) where c.name matches "(" apply time(c)': [":1:47", "regular expr"],
                        "match (c:call) apply computes(c, 5)": ["expected a duration"],
                        'match (c:call "half") apply before(c, "show", c.result)': ["'result'"],
                        'match (c:call "half") apply before(c, "show", c.argument(2))': ["scalar"]}.items():
        require_error(compile_only(context, HOOKS, rule_flags(context, body)), *parts)
    for name in ("absent", "absent.rules"):
        require_error(compile_only(context, HOOKS, [f"-fplugin-arg-libpar-rules={name}"]),
                      "absent.rules", "No such file")


def test_unmatched_rules_are_listed(context: Context) -> None:
    flags = rule_flags(context, *(f'match (c:call "{name}") apply time(c)' for name in ("half", "third")))
    text = compile_only(context, HOOKS, ["-fopt-info-missed", *flags]).text
    require(re.findall(r"rule '(\w+)'.* matches nothing", text) == ["r1"], text)


def test_make_dependencies(context: Context) -> None:
    compile_only(context, HOOKS, ["-MD", *rule_flags(context, "match (l:loop) apply time(l)")])
    require("r0.rules" in (context.scratch / "unit.d").read_text(), "the rule file is not a dependency")


def test_timers(context: Context) -> None:
    outcome = run_program(build(context, HOOKS, ["-fplugin-arg-libpar-rules=timers"])).outcome
    require(outcome.stdout == b"13 1.5\n" and outcome.status == 0, outcome.text)
    require(timer_counts(outcome.stderr) == {"square": 2, "half": 1, "printf": 1}, outcome.text)


def test_timers_without_their_library(context: Context) -> None:
    outcome = run_program(build(context, HOOKS, ["-fplugin-arg-libpar-rules=timers", "-static"])).outcome
    require(outcome.status == 127 and "cannot load libparsupport.so.1" in outcome.text, outcome.text)


def test_attributes(context: Context) -> None:
    common = ["-fplugin-arg-libpar-threshold=0"]
    marked = [*common, "-fplugin-arg-libpar-scope=marked"]
    for flags, body, expected in (
            (marked, 'match (f:function "fill") apply parallelise(f)', {"fill"}),
            (marked, 'match (:function "total") -[:contains]-> (l:loop) apply parallelise(l)', {"total"}),
            (common, 'match (f:function) where f.name != "fill" apply no_parallelise(f)', {"fill"})):
        binary = build(context, SAMPLE, [*flags, *rule_flags(context, body)])
        shared = run_sample(context, binary).shared_functions()
        require(shared == expected, f"{body} shares {shared}")


def test_fortran_dijkstra(context: Context) -> None:
    source = SAMPLES / "dijkstra.f90"
    flags = rule_flags(context, 'match (l:loop) -[:calls]-> (:function "dijkstra") apply parallelise(l)',
                       'match (c:call "all_pairs") apply time(c)')
    flags += ["-fplugin-arg-libpar-scope=marked", "-fplugin-arg-libpar-threshold=0"]
    run = run_program(build(context, source, flags))
    require(run.outcome.stdout == run_plain(context, source, ["-O2"]).outcome.stdout, run.outcome.text)
    require(timer_counts(run.outcome.stderr) == {"all_pairs": 1}, run.outcome.text)
    require(run.shared_functions() == {"all_pairs"}, f"shared: {run.sites}")


def test_specialise(context: Context) -> None:
    binary = build(context, SAMPLES / "powers.c",
                   ["-g", *rule_flags(context, 'match (c:call "power") apply specialise(c, 2)')])
    printed = tool([binary], context.scratch)
    require(printed == "fixed 12\nfixed 36\nfixed 24\nfree 3\n", printed)
    require(tool(["nm", binary], context.scratch).count("power.special") == 2, "not two clones")


def test_fortran_modules_hooks_and_constants(context: Context) -> None:
    flags = rule_flags(context,
                       'match (c:call) -[:calls]-> (f:function) where f.module = "Shapes" and c.module = "" '
                       'apply before(c, "NOTE", c.name, c.line)',
                       'match (w:write "LEVEL") where w.module like "shapes" apply after(w, "show", w.value)',
                       'match (c:call "Power") where c.argument(2) < 4 apply specialise(c, 2)',
                       'match (c:call "grow") apply instead(c, "grow_by", 10)')
    binary = build(context, SAMPLES / "modules.f90", ["-g", "-O1", "-fno-inline", *flags])
    printed = tool([binary], context.scratch).split()
    require(printed == ["grow@54", "<11>", "11", "1331", "1331", "14641"], str(printed))
    require(tool(["nm", binary], context.scratch).count("power_.special") == 1, "not one clone")


def test_cxx_namespaces(context: Context) -> None:
    flags = rule_flags(context,
                       'match (f:function) where f.module = "geometry::flat" apply time(f)',
                       'match (c:call "geometry::flat::Square::*") apply after(c, "trace::note", c.name)',
                       'match (c:call "repeat") apply specialise(c, 1)')
    binary = build(context, SAMPLES / "namespaces.cc", ["-g", "-O1", "-fno-inline", *flags])
    outcome = run_program(binary).outcome
    require(outcome.stdout == b"[geometry::flat::Square::area]9 caught ***\n", outcome.text)
    require(timer_counts(outcome.stderr) == {"body of geometry::flat::Square::area": 1}, outcome.text)
    require(".special" in tool(["nm", binary], context.scratch), "no clone")
