"""Installing under a prefix, and the recipes of doc/building.md against such an installation."""
import re
import shlex
import shutil
from pathlib import Path

from harness.checks import Context
from harness.process import require, tool
from harness.toolchain import TESTSUITE
from scripted.sample import SAMPLE, build_sample, require_parallel, run_sample

RECIPES = TESTSUITE.parent / "doc/building.md"
SHIPPED_SUFFIXES = {".c", ".cc", ".h", ".f90", ".def", ".rules", ".py", ".txt", ".md", ".in", ".css"}


def make_in_prefix(context: Context, *arguments: str) -> Path:
    """Every folder is named, in case configure was given one outside its own prefix."""
    prefix = context.scratch / "prefix"
    folders = {"prefix": "", "exec_prefix": "", "bindir": "bin", "libdir": "lib", "datarootdir": "share",
               "datadir": "share", "mandir": "share/man"}
    tool(["make", *(f"{name}={prefix / path}" for name, path in folders.items()), *arguments],
         context.toolchain.build_tree)
    return prefix


def files_under(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir()]


def test_prefix(context: Context) -> None:
    gcc_folder = context.scratch / "gcc"
    gcc_folder.mkdir()
    prefix = make_in_prefix(context, "install", f"GCC_PLUGIN_DIR={gcc_folder}")
    require(not files_under(gcc_folder), "a private installation wrote into GCC's folder")
    binary = build_sample(context, [f"-fplugin={prefix}/lib/libpar.so"])
    require_parallel(context, binary)

    make_in_prefix(context, "uninstall")
    require(not files_under(prefix), f"uninstalling left {files_under(prefix)}")
    run_sample(context, binary)  # without its runtime, a program still works


def test_nothing_lands_outside_the_prefix(context: Context) -> None:
    stage = context.scratch / "stage"
    prefix = make_in_prefix(context, "install", f"DESTDIR={stage}")
    staged = stage / prefix.relative_to("/")
    require((staged / "lib/libpar.so").exists() and not prefix.exists(), "DESTDIR was ignored")
    require(files_under(stage) == files_under(staged), f"installed {files_under(stage)}")


def test_exported_symbols(context: Context) -> None:
    expected = {"libpar.so": {"plugin_init", "plugin_is_GPL_compatible"}, "libparrt.so.1": {"par_api_1"}}
    for library, symbols in expected.items():
        listing = tool(["nm", "-D", "--defined-only", "-j", library], context.toolchain.plugin.parent)
        require(set(listing.split()) == symbols, f"{library} exports\n{listing}")


def test_archive_hides_its_names(context: Context) -> None:
    """Any other global name could clash with one of the user's."""
    listing = tool(["nm", "-g", "--defined-only", "-j", "libparrt.a"], context.toolchain.plugin.parent)
    require(listing.split() == ["par_api_1"], f"libparrt.a defines\n{listing}")


def test_tarball_is_complete(context: Context) -> None:
    tree, top = context.scratch / "tree", TESTSUITE.parent
    tool(["make", "distdir", f"distdir={tree}"], context.toolchain.build_tree)
    sources = [path.relative_to(top) for folder in tree.iterdir() for path in (top / folder.name).rglob("*")
               if path.suffix in SHIPPED_SUFFIXES]
    missing = [str(path) for path in sources if not (tree / path).exists()]
    require(Path("abi/abi.h") in sources and not missing, f"'make dist' leaves out {missing}")


def follow_recipe(context: Context, heading: str, file_name: str | None, program: str) -> str:
    """Saves the section's first code block under `file_name`, if any, and runs its shell block."""
    section = RECIPES.read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    prefix, project = make_in_prefix(context, "install"), context.scratch / "project"
    project.mkdir()
    shutil.copy(SAMPLE, project / "app.c")
    if file_name:
        (project / file_name).write_text(next(iter(blocks.values())))
    # The recipes call gcc, which has to be the one that the plugin was built for.
    compiler = shlex.join(word for word in context.toolchain.compilers[".c"] if Path(word).name != "ccache")
    variables = {"CC": compiler, "CCACHE_DIR": str(context.scratch / "cache"),
                 "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"), "CMAKE_PREFIX_PATH": str(prefix)}
    output = tool(["sh", "-ec", re.sub(r"\bgcc\b", compiler, blocks["sh"])], project, variables)
    require_parallel(context, project / program)
    return output


def test_make(context: Context) -> None:
    follow_recipe(context, "Make", "Makefile", "app")


def test_cmake(context: Context) -> None:
    follow_recipe(context, "CMake", "CMakeLists.txt", "build/app")
    require_parallel(context, context.scratch / "project/build/app_static")


def test_meson(context: Context) -> None:
    follow_recipe(context, "Meson", "meson.build", "build/app")


def test_ccache(context: Context) -> None:
    output = follow_recipe(context, "ccache", None, "app")
    require(re.search(r"Hits: +1 /", output), f"the second compilation missed the cache\n{output}")


def test_static(context: Context) -> None:
    output = follow_recipe(context, "Static programs", None, "app")
    require(not output, f"the link is not silent\n{output}")
    require_parallel(context, context.scratch / "project/app_pie")
