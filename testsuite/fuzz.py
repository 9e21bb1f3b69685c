#!/usr/bin/env python3
"""Compares generated programs, built with libpar at threshold=0, with their plain builds."""
import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from generator.check import check_seed
from generator.program import generate
from harness.checks import Context
from harness.process import Failure
from harness.toolchain import Toolchain, add_toolchain_options, load_toolchain, positive


def verdict(toolchain: Toolchain, flags: list[str], seed: int) -> str:
    try:
        with tempfile.TemporaryDirectory(prefix="libpar-") as scratch:
            shared = check_seed(Context(toolchain, Path(scratch)), seed, flags)
        return "parallel" if shared else "sequential"
    except Failure as failure:
        print(f"FAIL {failure}\n", end="", flush=True)
        return "failed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_toolchain_options(parser)
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed (default: 0)")
    parser.add_argument("--count", type=positive, default=200, help="how many programs (default: 200)")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags, for both builds")
    parser.add_argument("--show", type=int, metavar="SEED", help="only print this seed's program")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if options.show is not None:
        print(generate(options.show), end="")
        return 0

    seeds = range(options.first, options.first + options.count)
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = Counter(pool.map(partial(verdict, load_toolchain(options), options.flags), seeds))
    print(f"{verdicts['parallel']} of {len(seeds)} programs ran a kernel in parallel")
    print(f"{len(seeds) - verdicts['failed']} passed, {verdicts['failed']} failed")
    return 1 if verdicts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
