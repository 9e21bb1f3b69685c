#!/usr/bin/env python3
"""Times each workload with libpar, beside plain GCC, its OpenMP twin, GCC's autopar and Polly."""
import argparse
import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from harness.process import Failure, Run, require, require_same, run_program, tool
from harness.toolchain import (TESTSUITE, Toolchain, add_toolchain_options, is_selected, load_toolchain,
                               name_of, positive, programs_under)

Speedups = dict[str, float]

COLUMNS = ("libpar", "twin", "autopar", "polly")
MUST_MATCH_PLAIN = ("libpar", "twin")
CLANG = "clang-22"
POLLY_FLAGS = ["-mllvm", "-polly", "-mllvm", "-polly-parallel", "-ffp-contract=off", "-lgomp"]


def build_in_two_stages(toolchain: Toolchain, source: Path, binary: Path, flags: list[str],
                        variables: dict[str, str] | None = None) -> str:
    toolchain.build(source, binary, [*flags, "-fprofile-generate"])
    tool([binary, "train"], binary.parent, variables)
    return toolchain.build(source, binary, [*flags, "-fprofile-use"])


def show_retries(toolchain: Toolchain, source: Path, folder: Path) -> None:
    flags = ["-O2", "-fopt-info-optimized", *toolchain.plugin_flags()]
    said = build_in_two_stages(toolchain, source, folder / "app", flags, {"PAR_MINE_ALL": "1"})
    for pairs, sequences, write_sets in re.findall(
            r"of (\d+) iterations would commit and (\d+) retry.*write sets would retry (\d+)", said):
        show(source.stem, pairs, [write_sets, sequences])


def project(run: Run, cores: int, limits: Iterable[str]) -> float:
    """The run's seconds if each loop and recursion had more cores, and were held back only by `limits`."""
    seconds = run.outcome.seconds
    for site in run.sites:
        if site.tasks_elsewhere and site.pattern != "independent_calls":
            # A recursion's one task spans the whole run.
            held = [0.0 if site.pattern == "recursion" else site.seconds[limit] for limit in limits]
            seconds -= max(site.seconds["time"] - max(site.seconds["work"] / cores, *held), 0)
    return seconds


def show_projection(toolchain: Toolchain, source: Path, folder: Path) -> None:
    toolchain.build(source, folder / "plain", ["-O2"])
    build_in_two_stages(toolchain, source, folder / "app", ["-O2", *toolchain.plugin_flags()])
    plain = run_program(folder / "plain").outcome.seconds
    run = min((run_program(folder / "app") for _ in range(2)), key=lambda each: each.outcome.seconds)
    show(source.stem, f"{plain:.2f} s",
         [f"{plain / project(run, cores, limits):.1f}x" for cores in (8, 64)
          for limits in (["span", "head", "tail"], ["span"])])


def build_contenders(toolchain: Toolchain, source: Path, threads: int, two_stage: bool,
                     folder: Path) -> dict[str, Path]:
    recipes = {
        "plain": (toolchain, source, list[str]()),
        "libpar": (toolchain, source, toolchain.plugin_flags()),
        "autopar": (toolchain, source, [f"-ftree-parallelize-loops={threads}"]),
    }
    twin = source.with_suffix(".omp" + source.suffix)
    if twin.exists():
        recipes["twin"] = (toolchain, twin, ["-fopenmp"])
    if shutil.which(CLANG) and source.suffix == ".c":
        recipes["polly"] = (replace(toolchain, compilers={".c": [CLANG]}), source, POLLY_FLAGS)
    for name, (tools, path, flags) in recipes.items():
        if two_stage and name != "polly":
            build_in_two_stages(tools, path, folder / name, ["-O2", *flags])
        else:
            tools.build(path, folder / name, ["-O2", *flags])
    return {name: folder / name for name in recipes}


def best_times(binaries: dict[str, Path], size: str, threads: int, rounds: int) -> dict[str, float]:
    """Each round runs every contender once, so that a slow spell of the machine hits them all."""
    best = dict.fromkeys(binaries, math.inf)
    for _ in range(rounds):
        runs = {name: run_program(binary, [size], threads, stats=False, openmp=name != "libpar")
                for name, binary in binaries.items()}
        for name, run in runs.items():
            require(run.outcome.status == 0, f"the {name} build ended with status {run.outcome.status}")
            if name in MUST_MATCH_PLAIN:
                require_same(runs["plain"], run)
            best[name] = min(best[name], run.outcome.seconds)
    return best


def geomeans(rows: Iterable[Speedups]) -> Speedups:
    table = list(rows)
    columns = {name: [row[name] for row in table if name in row] for name in COLUMNS}
    return {name: geometric_mean(values) for name, values in columns.items() if values}


def show(title: str, plain: str, cells: Iterable[str]) -> None:
    print(f"{title:32}{plain:>9}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def show_speedups(title: str, row: Speedups, plain: str = "") -> None:
    show(title, plain, (f"{row[name]:.2f}x" if name in row else "-" for name in COLUMNS))


def summarise(rows: dict[Path, Speedups]) -> None:
    print()
    for folder in sorted({source.parent for source in rows}):
        show_speedups(f"geomean {folder.name}", geomeans(rows[s] for s in rows if s.parent == folder))
    show_speedups("geomean", geomeans(rows.values()))
    paired = geomeans(row for row in rows.values() if "twin" in row)
    if paired:
        print(f"Where there is a twin, libpar has {paired['libpar'] / paired['twin']:.0%} of its speed.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="NAME", help="time workloads whose names contain this")
    add_toolchain_options(parser)
    parser.add_argument("--runs", type=positive, default=3, help="take the best of this many (default: 3)")
    parser.add_argument("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--size", choices=("ref", "train"), default="ref")
    parser.add_argument("--two-stage", action="store_true", help="train GCC's builds, and use the profile")
    parser.add_argument("--retries", action="store_true", help="only count the retries of speculation")
    parser.add_argument("--project", action="store_true", help="only project to 8 and 64 cores")
    options = parser.parse_args()
    toolchain = load_toolchain(options)
    sources = [s for s in programs_under(TESTSUITE / "workloads") if is_selected(name_of(s), options.filters)]
    if not sources:
        parser.error(f"no workload's name contains {' or '.join(options.filters)}")

    if options.retries or options.project:
        show("workload", *(("pairs", ["by sets", "by seqs"]) if options.retries else
                           ("plain", ["at 8", "by span", "at 64", "by span"])))
        for source in sources:
            with tempfile.TemporaryDirectory(prefix="libpar-") as scratch:
                (show_retries if options.retries else show_projection)(toolchain, source, Path(scratch))
        return 0

    print(f"Speed-up over plain GCC at -O2, on {options.threads} threads, best of {options.runs}\n")
    show("workload", "plain", COLUMNS)
    rows: dict[Path, Speedups] = {}
    for source in sources:
        title = name_of(source).removeprefix("workloads/")
        try:
            with tempfile.TemporaryDirectory(prefix="libpar-") as scratch:
                binaries = build_contenders(toolchain, source, options.threads, options.two_stage,
                                            Path(scratch))
                times = best_times(binaries, options.size, options.threads, options.runs)
        except Failure as failure:
            print(f"FAIL {title}: {failure}")
            continue
        rows[source] = {name: times["plain"] / seconds for name, seconds in times.items()}
        show_speedups(title, rows[source], f"{times['plain']:.2f} s")
    summarise(rows)
    return 0 if len(rows) == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
