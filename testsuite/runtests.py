#!/usr/bin/env python3
"""Runs libpar's tests. doc/testing.md describes each kind."""
import argparse
import importlib
import os
import sys
import tempfile
import textwrap
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness.checks import Context, check_compilation, check_program
from harness.process import Failure, tool
from harness.toolchain import (TESTSUITE, Toolchain, add_toolchain_options, is_selected, load_toolchain,
                               name_of, positive, programs_under)

Test = Callable[[Context], object]

PROGRAM_ARGUMENTS = {"run": [], "traps": [], "workloads": ["train"]}
SHOWN_LINES = 40


def run_unit_test(program: str, context: Context) -> None:
    tree = context.toolchain.build_tree
    tool([tree / program], tree, {"srcdir": str(TESTSUITE.parent)})


def discover(unit_programs: list[str]) -> Iterator[tuple[str, Test]]:
    for program in unit_programs:
        yield program.removeprefix("testsuite/"), partial(run_unit_test, program)
    for script in sorted(TESTSUITE.glob("scripted/*.py")):
        for name, function in vars(importlib.import_module(f"scripted.{script.stem}")).items():
            if name.startswith("test_"):
                yield f"{name_of(script)}/{name.removeprefix('test_')}", function
    for source in programs_under(TESTSUITE / "compile"):
        yield name_of(source), partial(check_compilation, source)
    for folder, arguments in PROGRAM_ARGUMENTS.items():
        for source in programs_under(TESTSUITE / folder):
            yield name_of(source), partial(check_program, source, arguments)


def passes(toolchain: Toolchain, name: str, test: Test) -> bool:
    try:
        with tempfile.TemporaryDirectory(prefix="libpar-") as scratch:
            test(Context(toolchain, Path(scratch)))
    except Exception as error:  # one broken test must not hide the results of the others
        lines = (str(error) if isinstance(error, Failure) else traceback.format_exc()).splitlines()
        if len(lines) > SHOWN_LINES:
            lines[SHOWN_LINES // 2:-SHOWN_LINES // 2] = ["..."]
        print(f"FAIL {name}\n" + textwrap.indent("\n".join(lines), "    ") + "\n", end="", flush=True)
        return False
    print(f"ok   {name}\n", end="", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="NAME", help="run the tests whose names contain this")
    add_toolchain_options(parser)
    parser.add_argument("--unit", default="", metavar="PROGRAMS", help="the unit tests that make has built")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    toolchain = load_toolchain(options)

    tests = [entry for entry in discover(options.unit.split()) if is_selected(entry[0], options.filters)]
    if not tests:
        parser.error(f"no test's name contains {' or '.join(options.filters)}")
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda entry: passes(toolchain, *entry), tests))
    failed = [name for (name, _), passed in zip(tests, results) if not passed]
    if failed:
        print("\nFailed:", *failed, sep="\n  ")
    print(f"{len(tests) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
