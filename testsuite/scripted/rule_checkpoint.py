"""The checkpoint action, in programs that are killed."""
import random
import subprocess
import time
from pathlib import Path

from harness.checks import Context, run_plain
from harness.process import PROGRAM_SECONDS, execute, require
from scripted.rule_files import SAMPLES, build, compile_only, require_error, rule_flags

HEAT = SAMPLES / "heat.c"
SHIPPED = ["-fplugin-arg-libpar-rules=checkpoint"]
SAVED = "simulate.checkpoint"
STEPS = 'match (:function "simulate") -[:contains]-> (l:loop)'


def contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def kill_after_a_save(binary: Path, delay: float) -> None:
    saved = binary.with_name(SAVED)
    before, deadline = contents(saved), time.monotonic() + PROGRAM_SECONDS
    with (binary.with_name("log").open("ab") as log,
          subprocess.Popen([binary], cwd=binary.parent, stdout=log) as child):
        while contents(saved) == before and child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.0005)
        time.sleep(delay)
        child.kill()
    require(child.returncode <= 0, f"a resumed run ended with status {child.returncode}")


def interrupt(binary: Path) -> bytes:
    """Leaves a checkpoint. On a busy machine a run may finish before we can kill it."""
    for _ in range(20):
        kill_after_a_save(binary, 0)
        if saved := contents(binary.with_name(SAVED)):
            return saved
    raise AssertionError("no run left a checkpoint")


def test_resuming(context: Context) -> None:
    """Saving at every iteration, most kills land in the middle of a save."""
    chance = random.Random(1)
    every_step = rule_flags(context, f'{STEPS} apply checkpoint(l, 1, "{SAVED}", "state")')
    for source in (HEAT, SAMPLES / "wave.f90"):
        plain = run_plain(context, source, ["-O2"]).outcome.stdout
        for flags in (every_step, SHIPPED):
            binary = build(context, source, flags)
            for _ in range(8):
                kill_after_a_save(binary, chance.uniform(0, 0.005))
        interrupt(binary)
        last = execute([binary], context.scratch)
        require(last.status == 0 and last.stdout and plain.endswith(last.stdout), last.text)
        require(b"step 0\n" not in last.stdout, "the last run started again")
        require(not list(context.scratch.glob(SAVED + "*")), "a finished run left its checkpoint")


def test_state_behind_pointers(context: Context) -> None:
    """All the runs together must print every line of the plain one."""
    for source, names in (("rod.c", ', "now: 8 * cells", "next: cells * 8"'),
                          ("rod.cc", ', "cells: 8 * count"'), ("rod.f90", ', "Wear: 8 * n"')):
        plain = run_plain(context, SAMPLES / source, ["-O2"]).outcome.stdout.splitlines()
        flags = rule_flags(context, f'{STEPS} apply checkpoint(l, 20, "{SAVED}"{names})')
        binary = build(context, SAMPLES / source, ["-Werror", *flags])
        log = binary.with_name("log")
        log.unlink(missing_ok=True)
        for delay in (0, 0.001, 0.002):
            kill_after_a_save(binary, delay)
        interrupt(binary)
        last = execute([binary], context.scratch).stdout.splitlines()
        require(0 < len(last) < len(plain) and last == plain[-len(last):], f"{source} ends with {last[-1:]}")
        require(set(log.read_bytes().splitlines() + last) >= set(plain), f"{source} lost some output")


def test_unsaved_memory_is_named(context: Context) -> None:
    flags = rule_flags(context, f'{STEPS} apply checkpoint(l, 20, "{SAVED}")')
    for source, name in (("rod.cc", "cells"), ("rod.f90", "wear")):
        text = compile_only(context, SAMPLES / source, flags).text
        require(text.lower().count("warning") == 1 and f"through '{name}' that is not saved" in text, text)
    for source, names, cause in (("rod.c", "", "carries"), ("rod.c", ', "now"', "size is not known"),
                                 ("rod.c", ', "now: 8 * cell"', "'cell', in the size"),
                                 ("rod.cc", ', "cells"', "only pointers")):
        flags = rule_flags(context, f'{STEPS} apply checkpoint(l, 20, "{SAVED}"{names})')
        require_error(compile_only(context, SAMPLES / source, flags), cause)


def test_bad_files_are_refused(context: Context) -> None:
    binary = build(context, HEAT, SHIPPED)
    good = interrupt(binary)
    for damaged, cause in ((good[:-1], "cut short"), (b"", "cut short"), (good + b"x", "too long"),
                           (b"x" * len(good), "not a checkpoint"),
                           (good[:99] + bytes([good[99] ^ 1]) + good[100:], "checksum")):
        (context.scratch / SAVED).write_bytes(damaged)
        require_error(execute([binary], context.scratch), SAVED, cause)
    (context.scratch / SAVED).write_bytes(good)
    smaller = build(context, HEAT, [*SHIPPED, "-DCELLS=1000"])
    require_error(execute([smaller], context.scratch), "other variables")


def test_bad_requests_are_refused(context: Context) -> None:
    for depth, name, cause in ((0, "stat", "'stat' names no variable"), (1, "state", "outermost")):
        flags = rule_flags(context, f'match (l:loop) where l.depth = {depth} '
                           f'apply checkpoint(l, 5, "f", "{name}")')
        require_error(compile_only(context, HEAT, flags), cause)
