"""The program that most scripted tests build."""
from pathlib import Path

from harness.checks import Context, run_plain
from harness.process import Run, require, require_same, run_program

SAMPLE = Path(__file__).with_name("sample.c")
FUNCTION_OF_PATTERN = {"independent_calls": "two_calls", "for_each": "fill", "reduction": "total"}


def run_sample(context: Context, binary: Path, threads: int = 2) -> Run:
    run = run_program(binary, threads=threads)
    require_same(run_plain(context, SAMPLE, ["-O2"]), run)
    return run


def build_sample(context: Context, flags: list[str]) -> Path:
    binary = context.scratch / "app"
    context.toolchain.build(SAMPLE, binary, ["-O2", *flags])
    return binary


def require_parallel(context: Context, binary: Path) -> None:
    shared = run_sample(context, binary).shared_functions()
    require(shared >= set(FUNCTION_OF_PATTERN.values()), f"only these ran in parallel: {sorted(shared)}")
