"""patterns.def alone decides which patterns exist."""
import re
import shlex
from dataclasses import replace

from harness.checks import Context
from harness.process import require, tool
from scripted.sample import FUNCTION_OF_PATTERN, build_sample, run_sample


def definition(name: str) -> re.Pattern[str]:
    return re.compile(rf"^pattern {name}\b.*?^}}", re.MULTILINE | re.DOTALL)


def test_editing_the_file(context: Context) -> None:
    """Works on what 'make dist' would ship, so this also shows that the tarball builds."""
    toolchain, tree = context.toolchain, context.scratch / "tree"
    tool(["make", "distdir", f"distdir={tree}"], toolchain.build_tree)
    cc, cxx = (shlex.join(toolchain.compilers[suffix]) for suffix in (".c", ".cc"))
    tool(["./configure", "--disable-static", f"CC={cc}", f"CXX={cxx}", "CFLAGS=-O0", "CXXFLAGS=-O0"], tree)
    edited = replace(toolchain, plugin=tree / ".libs/libpar.so")
    original = (tree / "patterns.def").read_text()

    def sites_with(patterns: str) -> set[tuple[str, str]]:
        (tree / "patterns.def").write_text(patterns)
        tool(["make", "-j2"], tree)
        run = run_sample(context, build_sample(context, edited.plugin_flags("threshold=0")))
        return {(site.pattern, site.function) for site in run.sites if site.tasks_elsewhere}

    everything = sites_with(original)
    require(everything >= FUNCTION_OF_PATTERN.items(), f"the unedited file gives only {everything}")
    for name in FUNCTION_OF_PATTERN:
        left = sites_with(definition(name).sub("", original))
        require(all(pattern != name for pattern, _ in left), f"{name} applies after its deletion")
        require(left >= {site for site in everything if site[0] != name}, f"deleting {name} leaves {left}")

    emptied = definition(r"\w+").sub("", original)
    require(not sites_with(emptied), "something runs in parallel without any pattern")
    added = sites_with(emptied + "pattern every_loop {\n    match (l:loop)\n    apply share(l)\n}\n")
    require(added == {("every_loop", "fill")}, f"a new pattern gives {added}")
