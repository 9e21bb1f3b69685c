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


def contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def kill_after_a_save(binary: Path, delay: float) -> None:
    saved = binary.with_name(SAVED)
    before, deadline = contents(saved), time.monotonic() + PROGRAM_SECONDS
    with subprocess.Popen([binary], cwd=binary.parent, stdout=subprocess.DEVNULL) as child:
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
    every_step = rule_flags(context, 'match (:function "simulate") -[:contains]-> (l:loop) '
                            f'apply checkpoint(l, 1, "{SAVED}", "state")')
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
