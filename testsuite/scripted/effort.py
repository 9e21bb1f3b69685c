"""What the plugin leaves alone in a large unit."""
from harness.checks import REMARKS, Context
from harness.process import require, tool

PADDING = "unsigned long padding(unsigned long x)\n{\n" + "x = x * x ^ 3;\n" * 16000 + "return x;\n}\n"
CHEAP_LOOP = "void {}(int *cells, int n) {{ for (int i = 0; i < n; i++) cells[i] = i; }}\n"


def test_large_unit_keeps_dear_and_marked_loops(context: Context) -> None:
    source = context.scratch / "large.c"
    source.write_text(CHEAP_LOOP.format("cheap") + "__attribute__((parallelise)) "
                      + CHEAP_LOOP.format("marked")
                      + "void dear(double *cells, int n) { for (int i = 0; i < n; i++) "
                      "for (int j = 0; j < 999; j++) cells[i] = 1 / (cells[i] + j); }\n" + PADDING)
    flags = ["-S", "-O0", REMARKS, *context.toolchain.plugin_flags()]
    said = tool(context.toolchain.command(source, context.scratch / "large.s", flags), context.scratch)
    for line, words in enumerate(["in a unit of over", "runs in parallel", "runs in parallel"], 1):
        require(any(f"large.c:{line}:" in remark and words in remark for remark in said.splitlines()),
                f"line {line} lacks '{words}'\n{said}")
