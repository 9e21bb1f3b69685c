"""The kinds of test that need nothing but a source file."""
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.directives import DIAGNOSTICS, Directives
from harness.process import Failure, Run, execute, require, require_same, run_program
from harness.toolchain import Toolchain

REMARKS = "-fopt-info-optimized-missed"


@dataclass(frozen=True)
class Context:
    """What each test is given: the toolchain, and an empty folder of its own."""
    toolchain: Toolchain
    scratch: Path


def run_plain(context: Context, source: Path, flags: Sequence[str], arguments: Sequence[str] = ()) -> Run:
    binary = context.scratch / "plain"
    own_flags = [flag for flag in flags if not flag.startswith("-fplugin-arg-")]
    context.toolchain.build(source, binary, [*own_flags, "-Wno-attributes"])
    return run_program(binary, arguments)


def run_with_plugin(context: Context, source: Path, flags: Sequence[str], plain: Run,
                    arguments: Sequence[str] = ()) -> tuple[str, Run]:
    """Requires the behaviour of `plain`. Returns the compiler's diagnostics, and a run with statistics."""
    binary = context.scratch / "parallel"
    diagnostics = context.toolchain.build(source, binary, ["-fchecking=2", REMARKS, *flags])
    try:
        run = run_program(binary, arguments)
        require_same(plain, run)
        # With OpenMP's variables set, the runtime starts its threads in another way.
        require_same(plain, run_program(binary, arguments, threads=5, stats=False, openmp=True))
    except Failure as failure:
        raise Failure(f"with {' '.join(flags)}\n{failure}") from None
    return diagnostics, run


def check_program(source: Path, arguments: Sequence[str], context: Context) -> None:
    """Directives describe the first build. The other two only have to behave as the plain ones do."""
    directives, toolchain = Directives(source), context.toolchain
    forced = toolchain.plugin_flags(*directives.plugin_arguments())
    optimised, unoptimised = ([level, *directives.words("flags")] for level in ("-O2", "-O0"))

    plain = run_plain(context, source, optimised, arguments)
    diagnostics, run = run_with_plugin(context, source, forced + optimised, plain, arguments)
    directives.check_diagnostics(diagnostics)
    try:
        directives.check_behaviour(run)
    except Failure as failure:
        remarks = [line for line in diagnostics.splitlines() if "libpar:" in line]
        raise Failure("\n".join([str(failure), *remarks])) from None

    run_with_plugin(context, source, toolchain.plugin_flags() + optimised, plain, arguments)
    plain = run_plain(context, source, unoptimised, arguments)
    run_with_plugin(context, source, forced + unoptimised, plain, arguments)


def check_compilation(source: Path, context: Context) -> None:
    directives, toolchain = Directives(source), context.toolchain
    require(any(directives.values[key] for key in DIAGNOSTICS), "the test asserts nothing")
    flags = ["-c", "-O2", "-fchecking=2", REMARKS, *toolchain.plugin_flags(*directives.plugin_arguments()),
             *directives.words("flags")]
    outcome = execute(toolchain.command(source, context.scratch / "unit.o", flags), context.scratch)
    require(outcome.status == (1 if directives.values["error"] else 0)
            and "internal compiler error" not in outcome.text,
            f"the compiler's status is {outcome.status}\n{outcome.text}")
    require(directives.values["warning"] or "warning: " not in outcome.text,
            f"unexpected warning\n{outcome.text}")
    directives.check_diagnostics(outcome.text)
