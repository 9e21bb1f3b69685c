"""Both stages of a profile-guided build."""
import re
import shutil
import struct
from pathlib import Path
from random import Random

from harness.checks import REMARKS, Context, run_plain
from harness.process import execute, require, require_same, run_program, tool
from scripted.sample import SAMPLE, require_parallel

HEADER, ENTRY = struct.Struct("=8sIIQQQ"), struct.Struct("=QQQQ")
# ccache does not see our profile, and a hit writes no report.
UNCACHED = {"CCACHE_DISABLE": "1"}

# Sleeping takes the same time on any machine, however busy.
NAPS = """
#include <stdio.h>
#include <unistd.h>
__attribute__((noinline, par_independent)) static int nap(int ms) { usleep(ms * 1000); return ms; }
__attribute__((noinline)) static int slow(void) { int a = nap(300), b = nap(301); return a + b; }
__attribute__((noinline)) static int quick(void) { int a = nap(50), b = nap(51); return a + b; }
int main(void) { printf("%d\\n", slow()); printf("%d\\n", quick()); return 0; }
"""

# work() is called three times before the fork, twice by the child, and once more by the parent.
FORKS = """
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
volatile int sink;
__attribute__((noinline)) static void spin(int n) { while (n-- > 0) sink++; }
__attribute__((noinline)) static void work(int n) { spin(n); sink++; }
int main(int argc, char **argv)
{
    (void)argv;
    work(argc), work(argc), work(argc);
    if (fork() == 0) { work(argc), work(argc); _exit(0); }
    wait(0);
    work(argc);
    if (argc > 1) raise(SIGKILL);
    return 0;
}
"""

# The same nest twice. Three planes cannot fill a machine, and their rows can; 300 planes can.
LEVELS = """
long cells[900];
static long mix(long x) { for (int k = 0; k < 20000; k++) x = x * x % 1000003 + 1; return x; }
int main(int argc, char **argv)
{
    int few = argc + 2 + !argv, many = 100 * few;
    for (int plane = 0; plane < few; plane++)
        for (int row = 0; row < many; row++)
            cells[plane * many + row] = mix(plane + row);
    __asm__ volatile("" ::: "memory");
    for (int plane = 0; plane < many; plane++)
        for (int row = 0; row < few; row++)
            cells[plane * few + row] += mix(plane + row);
}
"""

THROWS = """
#include <cstdio>
volatile int sink;
__attribute__((noinline)) static int search(int n)
{ for (int i = 0;; i++) { sink = i; if (i == n) throw i; } }
__attribute__((noinline)) static int maybe(int n) { return n % 2 ? search(n) : n; }
int main()
{
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        try { sum += maybe(i); } catch (int found) { sum -= found; }
    std::printf("%ld\\n", sum);
}
"""


def write(context: Context, text: str, name: str = "app.c") -> Path:
    (context.scratch / name).write_text(text)
    return context.scratch / name


def build(context: Context, source: Path, stage: str, *arguments: str) -> str:
    """Names its output relatively, as a Makefile does."""
    flags = ["-O2", "-fchecking=2", REMARKS, stage, *context.toolchain.plugin_flags(*arguments)]
    said = tool(context.toolchain.command(source, Path("app.o"), ["-c", *flags]), context.scratch, UNCACHED)
    tool([*context.toolchain.compilers[source.suffix], "app.o", "-o", "app", stage], context.scratch)
    return said


def train(context: Context, source: Path, stage: str = "-fprofile-generate") -> str:
    build(context, source, stage)
    return tool(["./app"], context.scratch)


def runs_in(profile: Path) -> list[int]:
    return [entry[1] for entry in ENTRY.iter_unpack(profile.read_bytes()[HEADER.size:])]


def warnings_in(said: str) -> list[str]:
    return re.findall(r"warning: libpar: (.*)", said)


def test_two_stages(context: Context) -> None:
    build(context, SAMPLE, "-fprofile-generate", "threshold=0")
    require(not run_program(context.scratch / "app").sites, "the first stage has parallel sites")
    said = build(context, SAMPLE, "-fprofile-use")
    require("warning" not in said and said.count("ms in the profile") >= 3, f"not measured\n{said}")
    require_parallel(context, context.scratch / "app")


def test_threshold_applies_when_compiling(context: Context) -> None:
    source = write(context, NAPS)
    train(context, source)
    said = build(context, source, "-fprofile-use", "threshold=200")
    for pattern in (r"app.c:5:.* optimized: .*'nap' runs in parallel.*took \d{3,} ms .*threshold is 200 ms",
                    r"app.c:6:.* missed: .*'nap' stays sequential: it took [\d.]+ ms .*threshold is 200 ms"):
        require(re.search(pattern, said), f"no remark like {pattern}\n{said}")
    run = run_program(context.scratch / "app")
    require(run.outcome.stdout == b"601\n101\n", f"wrong output: {run.outcome.text}")
    require(run.shared_functions() == {"slow"} and all(site.function != "quick" for site in run.sites),
            f"wrong sites: {run.sites}")


def test_runs_merge(context: Context) -> None:
    build(context, write(context, FORKS), "-fprofile-generate")
    tool(["sh", "-c", "for i in 1 2 3 4 5 6 7 8; do ./app & done; wait"], context.scratch)
    profile = context.scratch / "app.partime"
    require(max(runs_in(profile)) == 8 * 6, f"eight runs at once gave {runs_in(profile)}")
    require(execute(["./app", "die"], context.scratch).status == -9, "the run was not killed")
    require(max(runs_in(profile)) == 9 * 6, f"a killed run left {runs_in(profile)}")
    require(not warnings_in(build(context, context.scratch / "app.c", "-fprofile-use")), "it is damaged")


def test_a_new_build_starts_afresh(context: Context) -> None:
    train(context, write(context, FORKS))
    train(context, write(context, FORKS + "int added;\n"))
    runs = runs_in(context.scratch / "app.partime")
    require(max(runs) == 6, f"runs of two versions were mixed: {runs}")


def test_exceptions_and_sampling(context: Context) -> None:
    source = write(context, THROWS, "app.cc")
    require(train(context, source) == "-500\n", "the timers changed the output")
    runs = runs_in(context.scratch / "app.partime")
    require(any(350 < count < 650 for count in runs), f"500 calls returned, but the profile has {runs}")
    require(not warnings_in(build(context, source, "-fprofile-use")), "the profile is refused")


def test_file_is_beside_the_gcda(context: Context) -> None:
    source = write(context, FORKS)
    train(context, source, f"-fprofile-generate={context.scratch}/deep/data")
    require(not warnings_in(build(context, source, "-fprofile-use=deep/data")), "the profile is not found")
    build(context, source, "-fprofile-generate")
    tool(["./app"], context.scratch, {"GCOV_PREFIX": f"{context.scratch}/moved", "GCOV_PREFIX_STRIP": "1"})
    counts, times = ({path.with_suffix("") for path in context.scratch.rglob(f"*.{suffix}")}
                     for suffix in ("gcda", "partime"))
    require(counts == times and len(times) == 2, f"{counts} against {times}")


def test_units_of_a_library(context: Context) -> None:
    """One of them never runs, and still has a profile."""
    units = {"main.c": "int used(int); int main(void) { return used(0); }",
             "used.c": "int used(int n) { return n; }", "idle.c": "int idle(int n) { return n + 1; }",
             "data.c": "int table[4];"}
    for name, text in units.items():
        write(context, text, name)
    for stage in ("-fprofile-generate", "-fprofile-use"):
        compiler = [*context.toolchain.compilers[".c"], "-O2", stage, *context.toolchain.plugin_flags()]
        said = tool([*compiler, "-shared", "-fPIC", "used.c", "idle.c", "data.c", "-o", "lib.so"],
                    context.scratch, UNCACHED)
        said += tool([*compiler, "-flto", "main.c", "./lib.so", "-o", "app"], context.scratch, UNCACHED)
        said += tool(["./app"], context.scratch)
        require(not warnings_in(said), f"under {stage}\n{said}")


def test_bad_profiles(context: Context) -> None:
    profile = context.scratch / "app.partime"
    train(context, write(context, FORKS, "other.c"))
    foreign = profile.read_bytes()
    (context.scratch / "app.gcda").unlink()
    source = Path(shutil.copy(SAMPLE, context.scratch))
    train(context, source)
    good = profile.read_bytes()

    def check(cause: str) -> None:
        warnings = warnings_in(build(context, source, "-fprofile-use"))
        require(len(warnings) == 1 and str(profile) in warnings[0] and cause in warnings[0],
                f"for '{cause}': {warnings}")

    for content, cause in ((b"", "truncated"), (good[:20], "truncated"), (good[:-1], "truncated"),
                           (good + b"\n", "damaged"), (b"some text", "not a libpar profile"),
                           (good[:8] + b"\x09" + good[9:], "version 9"), (foreign, "another source")):
        profile.write_bytes(content)
        check(cause)
    profile.write_bytes(good)
    source.write_text(source.read_text() + "int added;\n")
    check("stale")
    profile.unlink()
    check("missing")
    require_parallel(context, context.scratch / "app")


def test_the_level_that_saves_most_is_chosen(context: Context) -> None:
    source = write(context, LEVELS)
    train(context, source)
    shared = re.findall(r"app.c:(\d+):.* loop runs in parallel", build(context, source, "-fprofile-use"))
    require(sorted(shared) == ["11", "8"], f"these lines' loops were chosen: {shared}")


def test_damaged_entries_cannot_make_a_wrong_program(context: Context) -> None:
    train(context, SAMPLE)
    profile, rng = context.scratch / "app.partime", Random(4)
    good = profile.read_bytes()
    expected = run_plain(context, SAMPLE, ["-O2"])
    for _ in range(20):
        damaged = bytearray(good)
        for _ in range(rng.randint(1, 12)):
            place = rng.randrange(len(good) // 8) * 8
            damaged[place:place + 8] = rng.choice([bytes(8), b"\xff" * 8, rng.randbytes(8)])
        profile.write_bytes(damaged)
        require(len(warnings_in(build(context, SAMPLE, "-fprofile-use"))) <= 1, "more than one warning")
        require_same(expected, run_program(context.scratch / "app"))
