"""Holds a generated program against its plain build."""
from collections.abc import Sequence
from pathlib import Path
from random import Random

from generator.program import generate
from harness.checks import Context, run_plain, run_with_plugin
from harness.process import Failure

LEVELS = ["-O0", "-O1", "-O2", "-O2", "-O2", "-O3", "-Os"]


def write_program(seed: int, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / f"seed_{seed}.c"
    source.write_text(generate(seed))
    return source


def check_seed(context: Context, seed: int, extra: Sequence[str] = ()) -> bool:
    """Tells whether a kernel ran a task on another thread. A failing program is kept in the build tree."""
    level = Random(f"level {seed}").choice(LEVELS)
    source = write_program(seed, context.scratch)
    flags = [level, *extra, *context.toolchain.plugin_flags("threshold=0")]
    try:
        # Without further flags the level cannot matter, and -O0 compiles soonest.
        plain = run_plain(context, source, [level, *extra] if extra else ["-O0"])
        _, run = run_with_plugin(context, source, flags, plain)
    except Failure as failure:
        kept = write_program(seed, context.toolchain.build_tree / "failures")
        raise Failure(f"{kept} at {level}: {failure}") from None
    # The prelude's loops are the same in every program, so they do not count. A kernel may be inlined.
    return any(function.startswith(("kernel_", "trial_")) for function in run.shared_functions())
