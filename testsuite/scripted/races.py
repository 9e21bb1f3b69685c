"""The race finder, on the labelled programs under races/."""
import re
from collections.abc import Sequence
from pathlib import Path

from harness.checks import Context
from harness.process import Outcome, execute, require, tool
from harness.toolchain import TESTSUITE, name_of, programs_under

FOLDER = TESTSUITE / "races"
RACY, CLEAN = programs_under(FOLDER / "racy"), programs_under(FOLDER / "clean")
COUNTER = FOLDER / "racy/counter.c"
LEVELS = ("-O0", "-O2")
# It needs the parity of indices; doc/races.md lists it among the limits.
FALSE_ALARMS = {"races/clean/red_black_in_place"}
# A race shows only in some schedules.
SANITIZER_RUNS = 10


def compile_with(context: Context, source: Path, flags: Sequence[str]) -> Outcome:
    toolchain = context.toolchain
    flags = ["-S", *toolchain.plugin_flags("races"), *flags]
    return execute(toolchain.command(source, context.scratch / "unit.s", flags), context.scratch)


def racing_variables(context: Context, source: Path, level: str) -> list[str]:
    outcome = compile_with(context, source, [level])
    variables = re.findall(r"warning: .*data race on '(.*?)'", outcome.text)
    require(outcome.status == 0 and len(variables) == outcome.text.count("warning: "), outcome.text)
    return variables


def test_finds_each_race(context: Context) -> None:
    require(len(RACY) >= 20, "racy programs are missing")
    for source in RACY:
        (label,) = re.findall(r"race: (\w+)", source.read_text())
        for level in LEVELS:
            found = racing_variables(context, source, level)
            require(any(re.search(rf"\b{label}\b", variable) for variable in found),
                    f"{name_of(source)} at {level}: no race on '{label}' among {found}")


def test_spares_clean_programs(context: Context) -> None:
    require(len(CLEAN) >= 20, "clean programs are missing")
    for level in LEVELS:
        warned = {name_of(source) for source in CLEAN if racing_variables(context, source, level)}
        require(warned == FALSE_ALARMS, f"at {level} it warns about {sorted(warned)}")


def sanitizer_finds_race(context: Context, source: Path, runs: int) -> bool:
    binary = context.scratch / "sanitized"
    flags = [str(FOLDER / "c11_on_pthreads.c"), "-O0", "-fsanitize=thread"]
    tool(context.toolchain.command(source, binary, flags), context.scratch)
    for _ in range(runs):
        # This sanitizer cannot map its shadow memory under some kernels' address randomisation.
        outcome = execute(["setarch", "-R", binary], context.scratch, {"TSAN_OPTIONS": "atexit_sleep_ms=0"})
        if "ThreadSanitizer: data race" in outcome.text:
            return True
        require(outcome.status == 0 or source in RACY, f"{name_of(source)} fails\n{outcome.text}")
    return False


def test_sanitizer_confirms_labels(context: Context) -> None:
    for source in RACY:
        require(sanitizer_finds_race(context, source, SANITIZER_RUNS), f"{name_of(source)} shows no race")
    for source in CLEAN:
        require(not sanitizer_finds_race(context, source, 2), f"{name_of(source)} has a race")


def test_one_warning_with_its_notes(context: Context) -> None:
    text = compile_with(context, COUNTER, ["-O0"]).text
    lines = COUNTER.read_text().splitlines()
    said = [(kind, lines[int(line) - 1].strip()) for line, kind in re.findall(r":(\d+):\d+: (\w+): ", text)]
    require(said == [("warning", "counter++;"), ("note", "counter++;"),
                     ("note", "pthread_create(&a, NULL, count, NULL);"),
                     ("note", "pthread_create(&b, NULL, count, NULL);")], text)


def test_warning_flags(context: Context) -> None:
    fatal = compile_with(context, COUNTER, ["-Werror"])
    require(fatal.status == 1 and re.search(r"error: .*data race", fatal.text), f"-Werror\n{fatal.text}")
    silent = compile_with(context, COUNTER, ["-w"])
    require(silent.status == 0 and not silent.text, f"-w\n{silent.text}")


def test_only_when_asked(context: Context) -> None:
    flags = ["-S", *context.toolchain.plugin_flags()]
    text = tool(context.toolchain.command(COUNTER, context.scratch / "unit.s", flags), context.scratch)
    require(not text, text)


def test_licenses_nothing(context: Context) -> None:
    def assembly(source: Path, *flags: str) -> str:
        output = context.scratch / "unit.s"
        forced = context.toolchain.plugin_flags("threshold=0")
        tool(context.toolchain.command(source, output, ["-S", "-O2", "-w", *forced, *flags]), context.scratch)
        return output.read_text()

    for source in (FOLDER / "clean/matrix_bands.c", TESTSUITE / "workloads/recursion/mergesort.c"):
        plain = assembly(source)
        require("par_body" in plain, f"{name_of(source)} has no site")
        require(assembly(source, "-fchecking", "-fplugin-arg-libpar-races") == plain,
                f"looking for races changes the code of {name_of(source)}")
