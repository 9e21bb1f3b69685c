"""Loops that are independent only in practice: mining, retries and abstract relations."""
import re

from harness.checks import Context, run_plain
from harness.process import Run, Site, require, require_same, run_program, tool
from harness.toolchain import TESTSUITE
from scripted import profiles, rule_files

RELATIONS = ['match (f:function "has_edge") apply looks_up(f, "edge")',
             'match (f:function "add_edge") apply sets(f, "edge", 1)',
             'match (f:function "remove_edge") apply sets(f, "edge", 0)',
             'match (f:function "label_of") apply looks_up(f, "label")',
             'match (f:function "set_label") apply sets(f, "label")',
             *(f'match (f:function "{name}") apply parallelise(f)'
               for name in ("survey", "prune", "local_graphs"))]

# With an argument, every iteration needs the cell that the one before it wrote.
CELLS = """
#include <stdio.h>
static unsigned long mix(unsigned long x) { for (int k = 3000; k--;) x = x * x % 1000003 + k; return x; }
__attribute__((noinline)) static void update(unsigned long *cells, unsigned long spread)
{
    for (unsigned long i = 0; i < 3000; i++) {
        unsigned long *cell = &cells[mix(i) % spread];
        *cell = mix(*cell + i);
    }
}
int main(int argc, char **argv)
{
    static unsigned long cells[1 << 16], sum;
    update(cells, argc > 1 && argv ? 1 : 1 << 16);
    for (int i = 0; i < 1 << 16; i++) sum = sum * 31 + cells[i];
    printf("%lx\\n", sum);
}
"""


def site_in(run: Run, function: str) -> Site:
    found = [site for site in run.sites if site.function == function and site.tasks_elsewhere]
    require(found, f"'{function}' did not run in parallel: {run.sites}")
    return found[0]


def test_training_chooses_and_commits_validate(context: Context) -> None:
    source, app = profiles.write(context, CELLS), context.scratch / "app"
    require("(speculation)" not in profiles.build(context, source, "-O2"), "it speculates without a profile")
    profiles.train(context, source)
    said = profiles.build(context, source, "-fprofile-use", "report=plan")
    require(re.search(r"app.c:6:.*each commit validates '\*cell'; in training", said), said)
    clean, clashing = run_program(app), run_program(app, ["clash"])
    require_same(run_plain(context, source, ["-O2"]), clean)
    require_same(run_plain(context, source, ["-O2"], ["clash"]), clashing)
    site = site_in(clean, "update")
    require(site.commits > 2 * site.retries, f"clean input gave {site}")
    require(any(site.retries for site in clashing.sites), f"nothing was retried: {clashing.sites}")
    tool(["./app", "clash"], context.scratch, {"PAR_STATS": "stats.json", "PAR_THREADS": "2"})
    reporter = context.toolchain.build_tree / "par-report"
    shown = tool([reporter, "plan", "--stats", "stats.json"], context.scratch)
    require(re.search(r"speculation .* [1-9]\d* +[1-9]\d* +\*cell", shown), shown)


def test_conflicts_in_training_forbid_it(context: Context) -> None:
    source = profiles.write(context, CELLS)
    profiles.build(context, source, "-fprofile-generate")
    tool(["./app", "clash"], context.scratch)
    said = profiles.build(context, source, "-fprofile-use")
    require("(speculation)" not in said, said)


def test_sequences_are_recognised(context: Context) -> None:
    for name, sequence in (("reverse_delete_mst", "restored"), ("shared_context", "set before use")):
        source = TESTSUITE / "workloads" / "speculate" / f"{name}.c"
        profiles.build(context, source, "-fprofile-generate")
        tool(["./app", "train"], context.scratch)
        said = profiles.build(context, source, "-fprofile-use")
        require(re.search(rf"write sets would retry [1-9].*{sequence}: [1-9]", said), said)
        run = run_program(context.scratch / "app", ["train"])
        require_same(run_plain(context, source, ["-O2"], ["train"]), run)
        require(any(site.commits and site.tasks_elsewhere for site in run.sites), f"{name}: {run.sites}")
        (context.scratch / "app.gcda").unlink()


def test_abstract_relations(context: Context) -> None:
    source = rule_files.SAMPLES / "edge_set.c"
    plain = run_plain(context, source, ["-O2"])
    for level in ("-O1", "-O2"):
        flags = [level, "-fplugin-arg-libpar-threshold=0", *rule_files.rule_flags(context, *RELATIONS)]
        binary = rule_files.build(context, source, flags)
        for threads in (2, 5):
            run = run_program(binary, threads=threads)
            require_same(plain, run)
            require(site_in(run, "survey").retries == 0, f"restored edges conflict: {run.sites}")
            require(site_in(run, "prune").commits > 0, f"nothing was validated: {run.sites}")
            require("local_graphs" not in run.shared_functions(), "a task's own graph outlived it")
