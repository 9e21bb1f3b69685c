"""Calls into other units and libraries."""
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from harness.checks import REMARKS, Context
from harness.process import Run, require, require_same, run_program, tool
from harness.toolchain import TESTSUITE
from scripted.profiles import UNCACHED, warnings_in
from scripted.split import split

SAMPLES = Path(__file__).with_name("unit_samples")
FORCED = "threshold=0"

MAIN = """
#include <stdio.h>
long weigh(int n);
long out[400];
__attribute__((noinline)) static void fill(void) { for (int i = 0; i < 400; i++) out[i] = weigh(i); }
int main(void)
{
    fill();
    for (int i = 0; i < 400; i += 7) printf("%ld\\n", out[i]);
}
"""
WEIGH = "long step(long x); long weigh(int n) { long x = n; while (n--) x = step(x); return x; }\n"
STEP = "long step(long x) { return (x * 31 + 7) % 1000003; }\n"
COUNTING_STEP = "static long calls; long step(long x) { return (x * 31 + ++calls) % 1000003; }\n"
COUNTING_WEIGH = "static long calls; long weigh(int n) { return n + ++calls; }\n"


class Project:
    """Sources in a folder, each compiled by itself."""

    def __init__(self, context: Context, texts: Mapping[str, str], *flags: str) -> None:
        self.context, self.folder, self.flags, self.units = context, context.scratch, flags, list(texts)
        for name, text in texts.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    def driver(self, *words: str) -> str:
        compiler = self.context.toolchain.compilers[Path(self.units[0]).suffix]
        return tool([*compiler, "-O2", *self.flags, *words], self.folder, UNCACHED)

    def compile(self, unit: str, *flags: str) -> str:
        plugin = self.context.toolchain.plugin_flags(FORCED)
        return self.driver("-c", unit, "-o", f"{unit}.o", "-fchecking=2", REMARKS, *plugin, *flags)

    def link(self, *words: str) -> None:
        self.driver(*(f"{unit}.o" for unit in self.units), "-o", "app", "-lm", *words)

    def build(self, *flags: str) -> str:
        said = "".join(self.compile(unit, *flags) for unit in self.units)
        self.link(*flags)
        return said

    def train(self, stage: str = "-fprofile-generate") -> None:
        self.build(stage)
        run_program(self.folder / "app")

    def check(self, *shared: str, plain: list[str] | None = None) -> Run:
        """Compares the program with a plain build of `plain`. These functions must share their work;
        with none, fill() must not."""
        self.driver(*(plain or self.units), "-o", "plain", "-lm")
        run = run_program(self.folder / "app")
        require_same(run_program(self.folder / "plain"), run)
        found = run.shared_functions()
        require(found >= set(shared) if shared else "fill" not in found, f"these ran in parallel: {found}")
        return run


def three_units(context: Context, *flags: str) -> Project:
    return Project(context, {"main.c": MAIN, "lib/weigh.c": WEIGH, "lib/step.c": STEP}, *flags)


def test_raytrace_in_four_files_and_a_library(context: Context) -> None:
    folder = context.scratch / "project"
    split(TESTSUITE / "workloads/foreach/raytrace.c", folder,
          [["nearest_hit"], ["trace"], ["render", "to_byte"]], shared=["add", "sub", "scale", "dot", "unit"])

    def make_and_run(*flags: str) -> Run:
        compiler = " ".join(context.toolchain.compilers[".c"])
        tool(["make", "-B", "-j4", f"CC={compiler}", f"CFLAGS=-O2 {' '.join(flags)}"], folder, UNCACHED)
        return run_program(folder / "app", ["train"])

    plain = make_and_run()
    make_and_run("-fprofile-generate", *context.toolchain.plugin_flags())
    run = make_and_run("-fprofile-use", *context.toolchain.plugin_flags())
    require_same(plain, run)
    require("render" in run.shared_functions(), f"render stayed sequential: {run.sites}")


def check_sample(context: Context, stem: str, suffix: str, shared: str, *flags: str) -> None:
    names = [f"{stem}_library{suffix}", f"{stem}{suffix}"]
    project = Project(context, {name: (SAMPLES / name).read_text() for name in names}, *flags)
    project.train()
    said = project.build("-fprofile-use")
    require("warning" not in said, said)
    project.check(*shared.split())


C_SITES = "use_shapes use_names use_output use_scratch use_sorting use_recursion use_failure"


def test_code_of_every_kind(context: Context) -> None:
    check_sample(context, "kinds", ".c", C_SITES, "-g")


def test_code_of_every_kind_with_lto(context: Context) -> None:
    check_sample(context, "kinds", ".c", C_SITES, "-flto")


def test_cxx(context: Context) -> None:
    check_sample(context, "objects", ".cc", "score_all")


def test_fortran(context: Context) -> None:
    check_sample(context, "columns", ".f90", "fill")


def test_an_edited_unit_is_not_trusted(context: Context) -> None:
    project = three_units(context)
    project.train()
    project.build("-fprofile-use")
    project.check("fill")
    (project.folder / "lib/step.c").write_text(COUNTING_STEP)
    for flags in ("-fprofile-use -Wno-coverage-mismatch", ""):
        project.compile("lib/step.c", *flags.split())
        project.link()
        project.check()
    (project.folder / "lib/step.c").write_text(STEP)
    project.compile("lib/step.c", "-fprofile-use")
    project.link()
    project.check("fill")


def test_a_weak_definition_may_be_overridden(context: Context) -> None:
    project = Project(context, {"main.c": MAIN, "weigh.c": WEIGH, "step.c": "__attribute__((weak)) " + STEP})
    project.train()
    project.build("-fprofile-use")
    project.check("fill")
    (project.folder / "other.c").write_text(COUNTING_STEP)
    project.link("other.c")
    project.check(plain=[*project.units, "other.c"])


def test_shared_libraries_and_interposition(context: Context) -> None:
    project = three_units(context, "-fPIC")
    library = ["libweigh.so", "-Wl,-rpath,$ORIGIN"]
    for stage in ("-fprofile-generate", "-fprofile-use"):
        project.build(stage)
        project.driver("-shared", "lib/weigh.c.o", "lib/step.c.o", "-o", "libweigh.so", stage)
        project.driver("main.c.o", *library, "-o", "app", stage)
        run_program(project.folder / "app")
    project.check("fill")
    for text in (COUNTING_STEP, COUNTING_WEIGH):
        (project.folder / "other.c").write_text(text)
        project.driver("main.c.o", "other.c", "-Wl,--no-as-needed", *library, "-o", "app")
        project.check(plain=["main.c", "other.c", *library])
    # The library keeps to its own step(), while the program has another.
    (project.folder / "other.c").write_text(COUNTING_STEP)
    project.driver("-shared", "-Wl,-Bsymbolic", "lib/weigh.c.o", "lib/step.c.o", "-o", "libweigh.so")
    project.driver("main.c.o", "other.c", *library, "-o", "app")
    project.check()


def test_profiles_may_move(context: Context) -> None:
    project = three_units(context)
    project.train(f"-fprofile-generate={project.folder}/first")
    shutil.move(project.folder / "first", project.folder / "second")
    project.build("-fprofile-use=second")
    project.check("fill")


def test_unusable_summaries(context: Context) -> None:
    project = three_units(context)
    project.train()
    project.build("-fprofile-use")
    summary = project.folder / "lib/weigh.c.parcode"
    whole = summary.read_bytes()
    faults = {"is truncated": whole[:200], "is damaged": whole.replace(b'"size":', b'"size":1'),
              "is from another version": whole.replace(b'"version":1', b'"version":9'), "is missing": None}
    for cause, content in faults.items():
        summary.unlink()
        if content:
            summary.write_bytes(content)
        said = warnings_in(project.compile("main.c", "-fprofile-use"))
        require(len(said) == 1 and f"weigh.c.parcode' {cause}" in said[0], f"not '{cause}': {said}")
    project.link()
    project.check()


def test_options_must_agree(context: Context) -> None:
    project = three_units(context)
    project.train()
    said = project.compile("main.c", "-fprofile-use", "-fwrapv")
    require(re.search("weigh.c.parcode' was made .* other options", said), said)


def test_interposable_functions_in_one_stage(context: Context) -> None:
    library = MAIN.replace("int main", "int run") + WEIGH + STEP
    project = Project(context, {"library.c": library}, "-fPIC")
    project.compile("library.c")
    project.driver("-shared", "library.c.o", "-o", "libweigh.so")
    for own, shared in (("", "fill"), (COUNTING_STEP, "")):
        (project.folder / "main.c").write_text(own + "int run(void); int main(void) { run(); }")
        project.driver("main.c", "libweigh.so", "-Wl,-rpath,$ORIGIN", "-o", "app")
        project.driver("-shared", "library.c", "-o", "libplain.so")
        project.check(*shared.split(), plain=["main.c", "libplain.so", "-Wl,-rpath,$ORIGIN"])


def test_make_learns_of_the_profile(context: Context) -> None:
    project = three_units(context)
    project.train()
    project.compile("main.c", "-fprofile-use", "-MD", "-MF", "main.d")
    require("main.c.partime" in (project.folder / "main.d").read_text(), "it is not a dependency")


def test_builtins_without_a_symbol(context: Context) -> None:
    step = """int flag;
long step(long x) { __sync_synchronize(); __atomic_store_n(&flag, 1, __ATOMIC_RELEASE); return x + 1; }"""
    project = Project(context, {"main.c": MAIN, "lib/weigh.c": WEIGH, "lib/step.c": step})
    project.train()
    project.build("-fprofile-use")
    project.check()


def test_borrowed_code_has_its_measured_odds(context: Context) -> None:
    step = "long step(long x) { return x % 8 ? x + 1 : (x * 31 + 9) % 1000 * 8 + 1; }\n"
    for updates in ("single", "atomic"):
        project = Project(context, {"main.c": MAIN, "weigh.c": WEIGH, "step.c": step},
                          f"-fprofile-update={updates}")
        project.train()
        project.compile("main.c", "-fprofile-use", "-fdump-ipa-all")
        lifted = next(context.scratch.glob("main.c*.libpar")).read_text()
        # Seven steps in eight only add one. GCC's own guess is even.
        require(re.search(r"odds 8[78]\d\b", lifted), lifted)
