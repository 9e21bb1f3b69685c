"""patterns.def alone decides which patterns exist."""
import re
import shutil
from dataclasses import replace
from pathlib import Path

from harness.checks import Context
from harness.process import require, tool
from harness.toolchain import TESTSUITE
from scripted.sample import build_sample, run_sample

TOP = TESTSUITE.parent


def without(names: str, patterns: str) -> str:
    return re.sub(rf"^pattern ({names})\b.*?^}}", "", patterns, flags=re.MULTILINE | re.DOTALL)


def copy_build_tree(context: Context) -> Path:
    """The copy keeps its times and its relative path to the sources, so make finds it up to date."""
    build_tree = context.toolchain.build_tree
    tree, top = (context.scratch / folder.relative_to("/") for folder in (build_tree, TOP))
    shutil.copytree(build_tree, tree, symlinks=True)
    top.mkdir(parents=True, exist_ok=True)
    for entry in TOP.iterdir():
        if not (top / entry.name).exists():
            (top / entry.name).symlink_to(entry)
    return tree


def test_editing_the_file(context: Context) -> None:
    tree = copy_build_tree(context)
    edited = replace(context.toolchain, plugin=tree / ".libs/libpar.so")
    original = (TOP / "patterns.def").read_text()

    def sites_with(patterns: str) -> set[tuple[str, str]]:
        (tree / "patterns.def").write_text(patterns)  # make prefers this one to the source folder's
        tool(["make", "libpar.la"], tree)
        run = run_sample(context, build_sample(context, edited.plugin_flags()))
        return {(site.pattern, site.function) for site in run.sites if site.tasks_elsewhere}

    left = sites_with(without("independent_calls|for_each", original))
    require(("reduction", "total") in left and not {"independent_calls", "for_each"} & dict(left).keys(),
            f"deleting two patterns leaves {left}")
    emptied = without(r"\w+", original)
    require(not sites_with(emptied), "something runs in parallel without any pattern")
    added = sites_with(emptied + "pattern every_loop {\n    match (l:loop)\n    apply share(l)\n}\n")
    require(added == {("every_loop", "fill")}, f"a new pattern gives {added}")
